"""Reads the words in a picture's ink, and mends the mistakes that OCR makes between its two alphabets."""

import re
from collections import defaultdict
from collections.abc import Iterable

from PIL import ImageOps

from nymgate.app.files.layout import around
from nymgate.app.files.pictures.ink import Ink
from nymgate.app.files.pictures.sheets import Sheet, Strip, make_sheets
from nymgate.app.files.pictures.tesseract import Guess, Line, recognise

ADDRESS = re.compile(r"@\w|://|[a-z]\.[a-z]")
"""A sign of an e-mail or web address."""

_LATIN, _CYRILLIC = "ABCEHKMOPTXaceopxy", "АВСЕНКМОРТХасеорху"
_TO_CYRILLIC, _TO_LATIN = str.maketrans(_LATIN, _CYRILLIC), str.maketrans(_CYRILLIC, _LATIN)
_WORD = re.compile(r"\w+")
_DOMAIN = re.compile(r"@[\w-]+\.\w")
_EMAIL_IN_CYRILLIC = re.compile(r"(?i)(?=.*[а-я])(?!.*\.(?:рф|рус)\b).+@.")
_MARGIN = 10


def read_lines(ink: Ink, height: float) -> list[list[Guess]]:
    """The words of each line or cell, with their places in the picture."""
    sheets = make_sheets(ink, height)
    lines = [line._replace(words=_with_whole_emails(line.words)) for line in recognise([it.pixels for it in sheets])]
    _reread_emails(lines, sheets)
    placed: defaultdict[tuple[int, Strip], list[Guess]] = defaultdict(list)
    for number, line in enumerate(lines):
        for guess in line.words:
            strip, box = sheets[line.page].source_of(guess.box)
            placed[number, strip].append(guess._replace(box=box))
    lean = _lean(guess.text for line in lines for guess in line.words)
    return [_in_one_script(words, lean) for words in placed.values()]


def _with_whole_emails(words: list[Guess]) -> list[Guess]:
    """OCR often sees a space beside the @."""
    joined = words[:1]
    for word in words[1:]:
        last = joined[-1]
        if (
            _DOMAIN.match("@" * last.text.endswith("@") + word.text)
            and word.box.left - last.box.right < last.box.height
        ):
            confidence = min(last.confidence, word.confidence)
            joined[-1] = Guess(last.text + word.text, around([last.box, word.box]), confidence)
        else:
            joined.append(word)
    return joined


def _reread_emails(lines: list[Line], sheets: list[Sheet]) -> None:
    """An address that came out in Cyrillic letters would pass the detectors, so it is read again as English."""
    misread = [(line, at) for line in lines for at, it in enumerate(line.words) if _EMAIL_IN_CYRILLIC.match(it.text)]
    cuttings = [sheets[line.page].pixels.crop(line.words[at].box.grown(2, 2)) for line, at in misread]
    for page, words in recognise([ImageOps.expand(it, _MARGIN, "white") for it in cuttings], ("eng",)):
        line, at = misread[page]
        if _DOMAIN.search(text := "".join(word.text for word in words)):
            line.words[at] = line.words[at]._replace(text=text)


def _in_one_script(line: list[Guess], picture_lean: int) -> list[Guess]:
    """OCR mixes up the Latin and Cyrillic letters that look the same. The other letters tell which are meant."""
    line_lean = _lean(guess.text for guess in line) or picture_lean

    def mended(run: re.Match[str]) -> str:
        side = _lean([run[0]]) or line_lean
        return run[0].translate(_TO_CYRILLIC if side > 0 else _TO_LATIN) if side else run[0]

    return [
        it._replace(text=it.text.translate(_TO_LATIN) if _is_latin_address(it.text) else _WORD.sub(mended, it.text))
        for it in line
    ]


def _is_latin_address(text: str) -> bool:
    return bool(ADDRESS.search(text)) and _lean(_WORD.findall(text)) <= 0


def _lean(words: Iterable[str]) -> int:
    """How many more letters can only be Cyrillic than can only be Latin. E-mail addresses don't count."""
    letters = (letter for word in words if "@" not in word for letter in word if letter.isalpha())
    return sum(1 if letter > "Ѐ" else -1 for letter in letters if letter not in _LATIN + _CYRILLIC)
