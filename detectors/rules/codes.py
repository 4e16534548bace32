"""Identifiers whose shape mixes letters, digits and punctuation."""

import re
from collections.abc import Callable, Iterator

from stdnum.iso7064 import mod_97_10

from nymgate.types import Span

from .page import Page, Shape

_PLATE_LETTER = "[АВЕКМНОРСТУХABEKMHOPCTYX]"
_IBAN = re.compile(r"\b[A-Za-z]{2}\d\d(?:[\s.-]{0,2}[A-Za-z0-9]){11,30}\b")
_TRIGGER = re.compile(r"\d\d")


def _near(*topics: str, reach: int = 60) -> Callable[[Page, re.Match[str]], bool]:
    return lambda page, match: not page.topics(match.start() - reach, match.end() + 25).isdisjoint(topics)


def _is_nino(page: Page, match: re.Match[str]) -> bool:
    """Unallocated prefixes such as QQ are masked too, but lower case needs its label."""
    return match[0].isupper() or match[0].isalnum() or _near("NINO")(page, match)


def _is_vin(page: Page, match: re.Match[str]) -> bool:
    """Only North American VINs have a check digit, so the mix of letters and digits has to do."""
    return sum(map(str.isalpha, match[0])) >= 3 and not re.fullmatch(r"[0-9A-F]+", match[0])


def _is_british_plate(page: Page, match: re.Match[str]) -> bool:
    words = r"(?:FY|CY|SS|AW|RS|AM|PM|NO|IN|ON|AT|TO|BY|OF)\d\d.*|.*(?:GBP|USD|EUR|UTC|GMT|BST|CPU|GPU|API|AND|THE|FOR)"
    if _near("PLATE")(page, match):
        return True
    return match[0].isupper() and not re.fullmatch(words, match[0])


def _is_russian_plate(page: Page, match: re.Match[str]) -> bool:
    """«с 100 на 150» has the same shape, and so have many hashes."""
    if re.fullmatch(r"[а-я] \d+ [а-я]+ \d+|[a-z0-9 ]+", match[0], re.IGNORECASE) and not match[0].isupper():
        return _near("PLATE")(page, match) or (page.is_russian(match.start()) and " " not in match[0])
    return not re.fullmatch("[0-9A-F]+", match[0]) or page.is_russian(match.start())


SHAPES = (
    Shape(
        "series and number",
        "LICENCE",
        _SERIES := re.compile(
            r"(?i)(?<![\w.-])(?P<value>\d\d ?(?:\d\d|[а-я]{2})?),?\s{1,2}(?:номер|ном\.|№|no?\.?)[ :]{0,2}"
            r"(?P<value2>\d{3} ?\d{3,4})(?![\w/-])"
        ),
        lambda page, match: "LICENCE" in page.topics(match.start() - 40, match.start()),
    ),
    Shape(
        "series and number",
        "PASSPORT",
        _SERIES,
        lambda page, match: _near("PASSPORT")(page, match) or "сери" in page.before(match.start(), 10).lower(),
    ),
    Shape(
        "passport",
        "PASSPORT",
        re.compile(r"(?<![\w.,-])(?:(?<!\d )|(?<=\.\d{4} ))(?:\d\d \d\d (?:№ ?)?\d{6}|\d{4} \d{6})(?![\w-]| \d{3})"),
        lambda page, match: page.is_russian(match.start()) and not _near("LICENCE", reach=40)(page, match),
    ),
    Shape("division code", "PASSPORT", re.compile(r"(?<![\w-])\d{3}-\d{3}(?![\w-])"), _near("PASSPORT", reach=160)),
    Shape("birth certificate", "ID", re.compile(r"\b[IVXLХ1]{1,5} ?- ?[А-Я]{2},? ?(?:№|номер|N)? ?\d{6}\b")),
    Shape("military ID", "ID", re.compile(r"\b[А-Я]{2} ?(?:№|номер)? ?\d{7}\b"), _near("ID")),
    Shape("cadastral number", "CADASTRE", re.compile(r"(?<![\d:])\d\d ?: ?\d\d ?: ?\d{6,7} ?: ?\d{1,6}(?!\d)")),
    Shape(
        "NI number",
        "NINO",
        re.compile(r"(?i)\b(?![a-f]{2}\d{6}[a-d](?-i:(?<=[a-d])))[a-z]{2}(?:[\s.-]?\d\d){3}[\s.-]?[a-d]\b"),
        _is_nino,
    ),
    Shape(
        "UK licence",
        "LICENCE",
        re.compile(r"(?i)\b[a-z][a-z9]{4} ?\d[0156]\d[0-3]\d\d ?[a-z][a-z9] ?\d[a-z]{2}(?: ?\d\d)?\b"),
    ),
    Shape(
        "sort code and account",
        "ACCOUNT",
        re.compile(r"(?<![\w-])(?:\d\d-\d\d-\d\d[ ,/]{1,3}\d{8}|\d{8}[ ,/]{1,3}\d\d-\d\d-\d\d)(?![\w-])"),
    ),
    Shape("part of a card", "CARD", re.compile(r"\b[2-6]\d{3} ?(?:\d\d)?[*xX•]{2}[*xX• ]{2,9}\d{4}\b")),
    Shape("VIN", "VIN", re.compile(r"\b[A-HJ-NPR-Z0-9]{13}\d{4}\b"), _is_vin),
    Shape(
        "Russian plate",
        "PLATE",
        re.compile(rf"(?i)\b{_PLATE_LETTER} ?\d{{3}} ?{_PLATE_LETTER}{{2}}(?:[ /|]?\d{{2,3}}(?: ?rus)?|(?<=\d..))\b"),
        _is_russian_plate,
    ),
    Shape(
        "UK plate",
        "PLATE",
        re.compile(r"(?i)(?<![\w/+-])[a-hj-pr-y]{2}[0-25-7]\d ?[a-hj-pr-z]{3}(?![\w/+=-])"),
        _is_british_plate,
    ),
)


def find(page: Page) -> Iterator[Span]:
    """Each identifier with a shape of its own."""
    windows = [window for window in page.near_digits if _TRIGGER.search(page.text, *window)]
    yield from _find_ibans(page, windows)
    for shape in SHAPES:
        yield from shape.find(page, windows)


def _find_ibans(page: Page, windows: list[tuple[int, int]]) -> Iterator[Span]:
    for position, end in windows:
        while match := _IBAN.search(page.text, position, end):
            position = match.start() + 4
            # The match may have run on into the next words: try each place where it could end.
            for group in reversed(list(re.finditer(r"\w+", match[0]))):
                if _is_iban(re.sub(r"\W", "", match[0][: group.end()]).upper()):
                    position = match.start() + group.end()
                    yield Span(match.start(), position, "IBAN", "IBAN")
                    break


def _is_iban(compact: str) -> bool:
    if re.fullmatch(r"GB\d\d[A-Z]{4}\d{14}", compact):
        return True
    if len(compact) < 15 or not compact.isascii() or not mod_97_10.is_valid(compact[4:] + compact[:4]):
        return False
    from stdnum import iban  # Slow to import, and most texts never need it.

    return bool(iban.is_valid(compact, check_country=False))
