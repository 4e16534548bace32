"""Separates writing from its background, whatever their colours, and measures its size and slant."""

from collections.abc import Iterable, Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from nymgate.app.files.layout import Box

Ink = NDArray[Any]
"""For each pixel, how far it is from the background around it: 0 is paper."""

_FAINTEST = 28
_GRAIN = 2  # how far the median pixel of a noisy scan is from its background
_SMALLEST_LETTER = 4
_MOST_SAMPLES = 20_000


def find_ink(pixels: Image.Image) -> tuple[Ink, float]:
    """The ink, without rules and frames, and the height of a typical small letter."""
    colours = np.asarray(pixels)
    ink = _contrast(colours, 25)
    height = _letter_height(ink)
    is_grainy = height >= 10 and np.median(ink[::4, ::4]) >= _GRAIN
    if is_grainy:  # smoothing would harm the thin, sharp letters of a screenshot
        colours = cv2.GaussianBlur(cv2.medianBlur(colours, 3), (0, 0), height / 22)
    if is_grainy or height > 16:  # thick strokes need a wider look at the background
        ink = _contrast(colours, min(255, int(2.5 * height)))
        height = _letter_height(ink)
    _clear_badges(ink, colours, height)
    # Paper grain and compression noise fade out, and grey text becomes as dark as black.
    grain = 2.5 * float(np.median(ink[::4, ::4]))
    ink = cv2.subtract(ink, np.full_like(ink, min(grain, 60)))
    strongest = cv2.dilate(ink, block(int(2.5 * height), int(0.5 * height)))
    return cv2.divide(ink, np.maximum(strongest, 90), scale=255), height


def slant(ink: Ink) -> float:
    """The angle in degrees, up to 15 either way, by which to turn the picture so that its lines are level."""
    rows, columns = np.nonzero(ink > 128)
    step = 1 + len(rows) // _MOST_SAMPLES
    rows, columns = rows[::step], columns[::step]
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
    for shape in block(int(7 * height), 1), block(1, int(5 * height)):
        ink[cv2.dilate(cv2.morphologyEx(marked, cv2.MORPH_OPEN, shape), block(3, 3)) > 0] = 0


def erase(ink: Ink, boxes: Iterable[Box]) -> None:
    for box in boxes:
        left, top, right, bottom = (max(0, round(edge)) for edge in box)
        ink[top : bottom + 1, left : right + 1] = 0


def writing(ink: Ink, height: float) -> Iterator[Box]:
    """The areas that have as many strokes side by side as writing has. An icon or a plain curve has fewer."""
    marked = (ink > 100).astype(np.uint8)
    joined = cv2.morphologyEx(marked, cv2.MORPH_CLOSE, block(int(height), 3))
    _, labels, areas, _ = cv2.connectedComponentsWithStats(joined)
    for label, (left, top, width, tall, _) in enumerate(areas[1:].tolist(), 1):
        if min(width, tall) < _SMALLEST_LETTER or max(width, tall) < 1.5 * height:
            continue
        area = np.s_[top : top + tall, left : left + width]
        own = marked[area] & (labels[area] == label)
        strokes = np.count_nonzero(own[:, 1:] > own[:, :-1]) / tall
        is_icon = max(width, tall) < min(3 * height, 1.3 * min(width, tall))
        if strokes >= 1.5 and own.mean() > 0.04 and not is_icon:
            yield Box(left, top, left + width, top + tall)


def _contrast(colours: NDArray[Any], reach: int) -> Ink:
    """The background is the median around a pixel. It is found at half size, which is four times as fast."""
    small = cv2.medianBlur(np.ascontiguousarray(colours[::2, ::2]), reach // 2 | 1)
    ground = cv2.resize(small, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)[: len(colours), : colours.shape[1]]
    # Where two backgrounds meet, the half size may put their border a pixel off.
    border = cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, block(3, 3))
    return _strength(cv2.subtract(cv2.absdiff(colours, ground), border))


def _strength(difference: NDArray[Any]) -> Ink:
    """A difference in colour counts too, even if the brightness is the same."""
    red, green, blue = cv2.split(difference)
    grey = cv2.cvtColor(difference, cv2.COLOR_RGB2GRAY)
    return cv2.max(grey, cv2.max(red, cv2.max(green, blue)) // 2)


def _clear_badges(ink: Ink, colours: NDArray[Any], height: float) -> None:
    """A filled label or button is too small to count as background, so its text is measured against its own colour."""
    areas = cv2.connectedComponentsWithStats((ink > _FAINTEST).astype(np.uint8))[2][1:]
    widths, heights = areas[:, 2], areas[:, 3]
    for left, top, width, tall, _ in areas[(heights > 1.4 * height) & (heights < 5 * height) & (widths > heights)]:
        area = np.s_[top : top + tall, left : left + width]
        fill = np.median(colours[area], axis=(0, 1))
        own = _strength(np.abs(colours[area] - fill).astype(np.uint8))
        is_filled = own < _FAINTEST
        if is_filled.mean() > 0.5 and is_filled[[1, -2]].mean() > 0.6 and ink[area][is_filled].mean() > _FAINTEST / 2:
            inside = np.zeros_like(own)
            cv2.fillConvexPoly(inside, cv2.convexHull(cv2.findNonZero(is_filled.astype(np.uint8))), 1)
            ink[area] = own * cv2.erode(inside, block(3, 3), borderValue=0)


def letter_size(ink: Ink) -> tuple[float, float] | None:
    """The width and height of a typical small letter, or None if nothing has the size of one."""
    threshold, _ = cv2.threshold(ink, 0, 1, cv2.THRESH_OTSU)
    areas = cv2.connectedComponentsWithStats((ink > max(threshold, _FAINTEST)).astype(np.uint8))[2][1:]
    widths, heights = areas[:, 2], areas[:, 3]
    is_letter = (heights > _SMALLEST_LETTER) & (heights < 200) & (widths < 6 * heights)
    if not is_letter.any():
        return None
    # Weighted by height, so that specks of dust don't outvote the letters.
    letters = np.sort(heights[is_letter])
    height = letters[np.searchsorted(np.cumsum(letters), 0.4 * letters.sum())]
    return float(np.median(widths[is_letter & (heights <= height)])), float(height)


def _letter_height(ink: Ink) -> float:
    return (letter_size(ink) or (10, 10))[1]


def block(width: int, height: int) -> NDArray[Any]:
    return np.ones((height | 1, width | 1), np.uint8)
