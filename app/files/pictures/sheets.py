"""Cuts the writing out of a picture, and pastes it on sheets for OCR, one strip below another.

Tesseract's time grows with the length of each line, gaps included. It also misreads a line that runs through several
panes or sizes of type. On a sheet each line is short, and all have one size.
"""

from bisect import bisect
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from nymgate.app.files.layout import Box
from nymgate.app.files.pictures.ink import Ink, block, find_blots, letter_size

_LETTER_HEIGHT = 16  # pixels; Tesseract reads small letters of this height well
_LETTER_SHAPE = 0.65  # width to height; wider letters are squeezed, since they take longer and are read no better
_NARROWEST = 0.7
_MARGIN = 14
_SHEET_HEIGHT = 1500
_LONGEST_SIDE = 8000
_GAP = 2.4  # in letter heights; a wider gap ends a strip


class Strip(NamedTuple):
    """A line, a cell, or a paragraph whose lines touch."""

    source: Box
    """Its place in the picture."""
    target: Box
    """Its place on the sheet."""


class Sheet(NamedTuple):
    pixels: Image.Image
    strips: list[Strip]

    def source_of(self, box: Box) -> tuple[Strip, Box]:
        """The strip that holds a box of the sheet, and the place of that box in the picture."""
        after = bisect(self.strips, box.middle, key=lambda strip: strip.target.top - _MARGIN / 2)
        strip = self.strips[max(0, after - 1)]
        source, target = strip
        xs = np.interp((box.left, box.right), (target.left, target.right), (source.left, source.right)).tolist()
        ys = np.interp((box.top, box.bottom), (target.top, target.bottom), (source.top, source.bottom)).tolist()
        return strip, Box(xs[0], ys[0], xs[1], ys[1])


def make_sheets(ink: Ink, height: float) -> list[Sheet]:
    """`height` is that of the picture's typical small letter."""
    groups: list[list[tuple[Strip, Image.Image]]] = []
    top = _SHEET_HEIGHT
    # Column by column: a column is usually in one language, and Tesseract tries the last one first.
    for source, cut in sorted(_cuttings(ink, height), key=lambda it: (it[0].left // (4 * height), it[0].top)):
        if top >= _SHEET_HEIGHT:
            groups.append([])
            top = _MARGIN
        groups[-1].append((Strip(source, Box(_MARGIN, top, _MARGIN + cut.width, top + cut.height)), cut))
        top += cut.height + _MARGIN
    return list(map(_pasted, groups))


def _cuttings(ink: Ink, height: float) -> Iterator[tuple[Box, Image.Image]]:
    """Each stretch of ink with its place, in black on white and at the size that OCR reads best."""
    letter_width, letter_height = letter_size(ink) or (1, 1)
    squeeze = min(1, max(_NARROWEST, _LETTER_SHAPE * letter_height / letter_width))
    reach = block(_GAP * height, max(5, 0.6 * height))  # high enough to take in dots and underscores
    labels, blots = find_blots(cv2.dilate((ink > 70).view(np.uint8), reach))
    for label, (left, top, width, tall) in enumerate(blots.tolist(), 1):
        area = np.s_[top : top + tall, left : left + width]
        own = ink[area] * (labels[area] == label)
        if not (size := letter_size(own)):
            continue
        # Capitals and digits are half as tall again as small letters, so only a greater difference is another size.
        own_height = height if 0.8 * height < size[1] < 1.55 * height else max(size[1], min(0.6 * height, 8))
        _erase_icon(own, own_height)
        scale = min(_LETTER_HEIGHT / own_height, _LONGEST_SIDE / max(width, tall))
        wanted = max(1, round(width * scale * squeeze)), max(1, round(tall * scale))
        cut = Image.fromarray(255 - own).resize(wanted, Image.Resampling.BICUBIC)
        yield Box(left, top, left + width, top + tall), cut


def _erase_icon(ink: Ink, height: float) -> None:
    """OCR would read a large square shape before a label as an initial."""
    columns = np.flatnonzero((ink > 100).any(axis=0))
    if not (gaps := np.flatnonzero(np.diff(columns) > 1)).size:
        return
    first, last, following = columns[0], columns[gaps[0]], columns[gaps[0] + 1]
    width, tall = last - first + 1, np.count_nonzero((ink[:, : last + 1] > 100).any(axis=1))
    if min(width, tall) >= 1.5 * height and 0.75 < width / tall < 1.33 and following - last > 0.9 * height:
        ink[:, : last + 3] = 0


def _pasted(group: list[tuple[Strip, Image.Image]]) -> Sheet:
    size = max(cut.width for _, cut in group) + 2 * _MARGIN, int(group[-1][0].target.bottom) + _MARGIN
    pixels = Image.new("L", size, "white")
    for strip, cut in group:
        pixels.paste(cut, (_MARGIN, int(strip.target.top)))
    return Sheet(pixels, [strip for strip, _ in group])
