"""Reads a picture: prepares it for OCR, and tells the words that were read from the writing that was not."""

from collections.abc import Sequence
from statistics import mean, median

import numpy as np
from PIL import Image

from nymgate.app.files.layout import Box, Word, around
from nymgate.app.files.pictures import ink as inks
from nymgate.app.files.pictures.painting import Reading
from nymgate.app.files.pictures.shapes import find_codes
from nymgate.app.files.pictures.tesseract import Guess
from nymgate.app.files.pictures.words import ADDRESS, read_lines
from nymgate.pacing import checkpoint

_NONSENSE = 35  # a line's mean confidence
_DOUBTFUL = 45  # a word's
_SURE = 75


def read_pixels(pixels: Image.Image, known: Sequence[Box] = ()) -> Reading:
    """`known` are the places of words that need no reading. With any, the picture is taken to be upright."""
    ink, height = inks.find_ink(pixels)
    checkpoint()
    codes = find_codes(pixels)
    inks.erase(ink, [*known, *codes])
    best, sureness = _read_turned(ink, height, 0, may_slant=not known)
    # A page may lie on its side or its head with no tag to say so.
    for turn in (90, 270, 180):
        if known or sureness > 0.4 or sum(box.width * box.height for box in best.covered) < 30 * height**2:
            break
        other, other_sureness = _read_turned(ink, height, turn, may_slant=True)
        if other_sureness > max(0.4, sureness):
            best, sureness = other, other_sureness
    return best._replace(codes=codes)


def _read_turned(ink: inks.Ink, height: float, turn: int, may_slant: bool) -> tuple[Reading, float]:
    """The reading, and the share of its letters that OCR was sure of."""
    angle = turn + (inks.slant(np.rot90(ink, turn // 90)) if may_slant else 0)
    ink = np.array(Image.fromarray(ink).rotate(angle, Image.Resampling.BICUBIC, expand=True))
    checkpoint()
    inks.erase_rules(ink, height)
    lines = read_lines(ink, height)
    guesses = [guess for line in lines for guess in line]
    lines = [line for line in lines if mean(guess.confidence for guess in line) >= _NONSENSE or _has_address(line)]
    words = [word for line in lines if _is_text(line) for word in _levelled(line)]
    doubtful = [it.box for line in lines for it in line if it.confidence < _DOUBTFUL and _letters(it) > 1]
    inks.erase(ink, (word.box.grown(0.3 * height, 0.2 * height) for word in words))
    unread = list(inks.writing(ink, height))
    sureness = sum(_letters(it) for it in guesses if it.confidence >= _SURE) / max(1, sum(map(_letters, guesses)))
    return Reading(words, angle, unread, doubtful), sureness


def _levelled(line: list[Guess]) -> list[Word]:
    """Gives the words of a line one top and bottom, as a font would. Tesseract's own are often far too tall."""
    usual = median(guess.box.height for guess in line if _letters(guess) or not any(map(_letters, line)))
    level = around(guess.box for guess in line if guess.box.height <= 1.45 * usual)
    return [Word(it.text, Box(it.box.left, level.top, it.box.right, level.bottom)) for it in line]


def _is_text(line: list[Guess]) -> bool:
    """Icons, corners and dust come back as a few lone signs."""
    if any(_letters(guess) > 2 for guess in line):
        return True
    return any(guess.confidence >= _SURE and (_letters(guess) or guess.text[0] in "{}[]()") for guess in line)


def _letters(guess: Guess) -> int:
    return sum(map(str.isalnum, guess.text))


def _has_address(line: list[Guess]) -> bool:
    """OCR has little confidence in what is in no dictionary, even when it reads it rightly."""
    return any(_letters(guess) > 7 and ADDRESS.search(guess.text) for guess in line)
