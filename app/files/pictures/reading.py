"""Reads a picture: prepares it for OCR, and tells the words that were read from the writing that was not."""

from collections.abc import Sequence
from statistics import mean, median

import numpy as np
from PIL import Image

from nymgate.app.files.layout import Box, Word, around
from nymgate.app.files.pictures import ink as inks
from nymgate.app.files.pictures.painting import Reading
from nymgate.app.files.pictures.shapes import find_codes, find_dividers
from nymgate.app.files.pictures.tesseract import Guess
from nymgate.app.files.pictures.words import ADDRESS, read_lines
from nymgate.pacing import checkpoint

_LARGE = 4_500_000  # pixels
_ENOUGH_HEIGHT = 14  # of a small letter
_NONSENSE = 35  # a line's mean confidence
_DOUBTFUL = 45  # a word's
_SURE = 75


def read_pixels(pixels: Image.Image, known: Sequence[Box] = ()) -> Reading:
    """`known` are the places of words that need no reading. With any, the picture is taken to be upright."""
    codes = find_codes(pixels)
    # A phone's photograph has far more pixels than its letters need.
    is_large = pixels.width * pixels.height > _LARGE
    factor = max(1, int(2 * inks.rough_letter_height(pixels.reduce(2)) / _ENOUGH_HEIGHT)) if is_large else 1
    ink, height = inks.find_ink(pixels.reduce(factor))
    inks.erase(ink, (box.scaled(1 / factor) for box in [*known, *codes]))
    best, sure = _read_turned(ink, height, 0, may_slant=not known)
    # A page may lie on its side or its head with no tag to say so.
    for turn in (90, 270, 180):
        covered_letters = sum(box.width * box.height for box in best.covered) / height**2
        read_letters = sum(len(word.text) for word in best.words)
        if known or covered_letters < 30 or sure > 0.4 * read_letters + 0.1 * covered_letters:
            break
        other, other_sure = _read_turned(ink, height, turn, may_slant=True)
        if other_sure > 2 * sure + 8:
            best, sure = other, other_sure
    return best.scaled(factor)._replace(codes=codes, dividers=[] if best.angle else find_dividers(pixels))


def _read_turned(ink: inks.Ink, height: float, turn: int, may_slant: bool) -> tuple[Reading, int]:
    """The reading, and the number of letters in the words that OCR was sure of."""
    angle = turn + (inks.slant(np.rot90(ink, turn // 90)) if may_slant else 0)
    ink = np.array(Image.fromarray(ink).rotate(angle, Image.Resampling.BICUBIC, expand=True))
    checkpoint()
    inks.erase_rules(ink, height)
    lines = read_lines(ink, height)
    sure = sum(_letters(it) for line in lines for it in line if it.confidence >= _SURE and _letters(it) > 2)
    lines = list(filter(_is_text, lines))
    words = [word for line in lines for word in _levelled(line)]
    doubtful = [it.box for line in lines for it in line if it.confidence < _DOUBTFUL and _letters(it) > 1]
    inks.erase(ink, (word.box.grown(0.3 * height, 0.2 * height) for word in words))
    unread = list(inks.writing(ink, height))
    return Reading(words, angle, unread, doubtful), sure


def _levelled(line: list[Guess]) -> list[Word]:
    """Gives the words of a line one top and bottom, as a font would. Tesseract's own are often far too tall."""
    usual = median(guess.box.height for guess in line if _letters(guess) or not any(map(_letters, line)))
    level = around(guess.box for guess in line if guess.box.height <= 1.45 * usual)
    return [Word(it.text, Box(it.box.left, level.top, it.box.right, level.bottom)) for it in line]


def _is_text(line: list[Guess]) -> bool:
    """Icons, dust and photographs come back as lone signs, or as short words that OCR has little confidence in."""
    if not any(_letters(guess) > 2 for guess in line):
        return any(guess.confidence >= _SURE and (_letters(guess) or guess.text[0] in "{}[]()") for guess in line)
    is_long = any(_letters(guess) > 5 for guess in line)
    return mean(guess.confidence for guess in line) >= (_NONSENSE if is_long else _DOUBTFUL) or _has_address(line)


def _letters(guess: Guess) -> int:
    return sum(map(str.isalnum, guess.text))


def _has_address(line: list[Guess]) -> bool:
    """OCR has little confidence in what is in no dictionary, even when it reads it rightly."""
    return any(_letters(guess) > 7 and ADDRESS.search(guess.text) for guess in line)
