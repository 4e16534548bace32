"""Separates writing from its background, whatever their colours, and measures its size and slant."""

from collections.abc import Iterable, Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from nymgate.app.files.layout import Box
from nymgate.pacing import checkpoint

Ink = NDArray[Any]
"""For each pixel, how far it is from the background around it: 0 is paper."""

_FAINTEST = 28
_FLAT = 12  # neighbouring pixels that differ less are of one colour
_GRAIN = 2  # how far the median pixel of a noisy scan is from its background
_REACH = 25  # pixels; the side of the square around a pixel that gives its background
_SMALLEST_LETTER = 4
_MOST_SAMPLES = 10_000

cv2.setNumThreads(1)  # its threads cost more CPU time than they save


def find_ink(pixels: Image.Image) -> tuple[Ink, float]:
    """The ink, and the height of a typical small letter."""
    colours = np.asarray(pixels)
    ink = _contrast(colours, _REACH)
    height = _letter_height(ink)
    is_grainy = height >= 10 and np.median(ink[::4, ::4]) >= _GRAIN
    if is_grainy:  # smoothing would harm the thin, sharp letters of a screenshot
        colours = cv2.GaussianBlur(cv2.medianBlur(colours, 3), (0, 0), height / 22)
    if is_grainy or height > 16:  # thick strokes need a wider look at the background
        ink = _contrast(colours, min(255, int(2.5 * height)))
        height = _letter_height(ink)
    if not is_grainy:
        _clear_badges(ink, colours, height)
    # Paper grain and compression noise fade out, and grey text becomes as dark as black.
    grain = 2.5 * float(np.median(ink[::4, ::4]))
    ink = cv2.subtract(ink, np.full_like(ink, min(grain, 60)))
    strongest = cv2.dilate(ink, block(2.5 * height, 0.5 * height))
    return cv2.divide(ink, np.maximum(strongest, 90), scale=255), height


def rough_letter_height(pixels: Image.Image) -> float:
    return _letter_height(_contrast(np.asarray(pixels), _REACH))


def letter_size(ink: Ink) -> tuple[float, float] | None:
    """The width and height of a typical small letter, or None if nothing has the size of one."""
    threshold, _ = cv2.threshold(ink, 0, 1, cv2.THRESH_OTSU)
    marked = ink > max(threshold, _FAINTEST)
    rows = marked.any(axis=1)
    labels, blots = find_blots(marked[rows | np.roll(rows, 1)])  # one empty row is enough between lines
    widths, heights = blots[:, 2], blots[:, 3]
    is_letter = (heights > _SMALLEST_LETTER) & (heights < 200) & (widths < 6 * heights)
    # The parts of a photograph or a bar code must not outvote the letters. Those stand in rows, or on a page that
    # lies on its side, in columns.
    in_line = _has_neighbour(labels, blots) | _has_neighbour(labels.T, blots[:, [1, 0, 3, 2]])
    if (likely := is_letter & in_line & (3 * widths > heights)).any():
        is_letter = likely
    if not is_letter.any():
        return None
    # Weighted by height, so that specks of dust don't outvote the letters.
    letters = np.sort(heights[is_letter])
    height = letters[np.searchsorted(np.cumsum(letters), 0.4 * letters.sum())]
    return float(np.median(widths[is_letter & (heights <= height)])), float(height)


def slant(ink: Ink) -> float:
    """The angle in degrees, up to 15 either way, by which to turn the picture so that its lines are level."""
    places = np.flatnonzero(ink > 128)
    rows, columns = np.divmod(places[:: 1 + len(places) // _MOST_SAMPLES], ink.shape[1])
    if len(rows) < 200:
        return 0

    def sharpness(angle: float) -> float:
        heights = rows * np.cos(np.radians(angle)) - columns * np.sin(np.radians(angle))
        return float(np.square(np.bincount(((heights - heights.min()) / 2).astype(int))).sum())

    rough = max(np.arange(-15, 15.1, 0.5), key=sharpness)
    best = float(max(rough + np.arange(-0.4, 0.41, 0.1), key=sharpness))
    return round(best, 1) if sharpness(best) > 1.05 * sharpness(0) else 0


def erase_rules(ink: Ink, height: float) -> None:
    """Remove the lines of tables and frames, which OCR takes for letters."""
    marked = (ink > 60).astype(np.uint8)
    for shape in block(7 * height, 1), block(1, 5 * height):
        ink[cv2.dilate(cv2.morphologyEx(marked, cv2.MORPH_OPEN, shape), block(3, 3)) > 0] = 0


def erase(ink: Ink, boxes: Iterable[Box]) -> None:
    for box in boxes:
        left, top, right, bottom = (max(0, round(edge)) for edge in box)
        ink[top : bottom + 1, left : right + 1] = 0


def writing(ink: Ink, height: float) -> Iterator[Box]:
    """The areas that have as many strokes side by side as writing has. An icon or a plain curve has fewer.

    The busy parts of a photograph count too, since a name badge or a number plate may be among them.
    """
    marked = (ink > 100).astype(np.uint8)
    labels, blots = find_blots(cv2.morphologyEx(marked, cv2.MORPH_CLOSE, block(height, 3)))
    for label, (left, top, width, tall) in enumerate(blots.tolist(), 1):
        if min(width, tall) < _SMALLEST_LETTER or max(width, tall) < 1.5 * min(height, 16):
            continue
        area = np.s_[top : top + tall, left : left + width]
        own = marked[area] & (labels[area] == label)
        strokes = np.count_nonzero(own[:, 1:] > own[:, :-1]) / tall
        is_icon = max(width, tall) < min(3 * height, 1.3 * min(width, tall))
        if strokes >= 1.5 and own.mean() > 0.04 and not is_icon:
            yield Box(left, top, left + width, top + tall)


def find_blots(marked: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Numbers each patch of touching pixels from 1, and gives its left, top, width and height."""
    if not marked.size:  # OpenCV would crash
        return marked.astype(int), np.zeros((0, 4), int)
    checkpoint()
    _, labels, statistics, _ = cv2.connectedComponentsWithStats(marked.view(np.uint8))
    return labels, statistics[1:, :4]


def block(width: float, height: float) -> NDArray[Any]:
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)


def _has_neighbour(labels: NDArray[Any], blots: NDArray[Any]) -> NDArray[Any]:
    """Whether each blot has another close to its right, of about its height and level with it."""
    lefts, tops, widths, heights = blots.T
    found = np.zeros(len(blots), bool)
    for distance in (0.1, 0.2, 0.3, 0.45, 0.6):
        columns = np.minimum(lefts + widths + (distance * heights).astype(int) + 1, labels.shape[1] - 1)
        other = labels[tops + heights // 2, columns] - 1
        is_level = np.abs(tops + heights - (tops + heights)[other]) <= 0.15 * heights + 1
        is_alike = np.abs(heights - heights[other]) <= 0.45 * heights
        found |= (other >= 0) & (other != np.arange(len(blots))) & is_level & is_alike
    return found


def _contrast(colours: NDArray[Any], reach: int) -> Ink:
    """The background is the median around a pixel. It is found from a sample of the pixels, which is far faster."""
    step = 2 if reach <= 2 * _REACH else reach // 12
    small = cv2.medianBlur(np.ascontiguousarray(colours[::step, ::step]), reach // step | 1)
    ground = cv2.resize(small, None, fx=step, fy=step, interpolation=cv2.INTER_NEAREST)
    ground = ground[: len(colours), : colours.shape[1]]
    # Where two backgrounds meet, the sample may put their border up to a step off.
    border = cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, block(2 * step - 1, 2 * step - 1))
    return _strength(cv2.subtract(cv2.absdiff(colours, ground), border))


def _strength(difference: NDArray[Any]) -> Ink:
    """A difference in colour counts too, even if the brightness is the same."""
    red, green, blue = cv2.split(difference)
    grey = cv2.cvtColor(difference, cv2.COLOR_RGB2GRAY)
    return cv2.max(grey, cv2.max(red, cv2.max(green, blue)) // 2)


def _clear_badges(ink: Ink, colours: NDArray[Any], height: float) -> None:
    """A filled label or button is too small to count as background, so its text is measured against its own colour."""
    edges = cv2.morphologyEx(cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY), cv2.MORPH_GRADIENT, block(3, 3))
    labels, blots = find_blots(edges < _FLAT)
    widths, heights = blots[:, 2], blots[:, 3]
    for index in np.flatnonzero((heights > 1.2 * height) & (heights < 5 * height) & (widths > 1.6 * heights)):
        left, top, width, tall = blots[index]
        area = np.s_[max(0, top - 2) : top + tall + 2, max(0, left - 2) : left + width + 2]
        is_fill = labels[area] == index + 1
        if min(is_fill[2].mean(), is_fill[-3].mean()) > 0.45:  # flat above and below, as bold letters are not
            outline = cv2.convexHull(cv2.findNonZero(is_fill.view(np.uint8)))
            inside = cv2.fillConvexPoly(np.zeros(is_fill.shape, np.uint8), outline, (1,))
            fill = np.median(colours[area][is_fill], axis=0)
            ink[area] = inside * _strength(np.abs(colours[area] - fill).astype(np.uint8))


def _letter_height(ink: Ink) -> float:
    return (letter_size(ink) or (10, 10))[1]
