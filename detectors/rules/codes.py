"""Identifiers whose shape mixes letters, digits and punctuation."""

import re
from collections.abc import Iterator

from nymgate.detectors.rules.checksums import is_iban
from nymgate.detectors.rules.page import Page
from nymgate.detectors.rules.shapes import Shape, find_shapes, near
from nymgate.types import Span

_CAR = re.compile(r"(?i)\b(?:car|van|vehicle|parked|driver|driving|estate|hatchback|saloon|registration|mot)\b")
_NOT_A_PLATE = re.compile(
    r"(?i)(?:FY|CY|SS|AW|AM|PM|NO|ON|AT|TO|BY|OF)[0-2]\d.*|.*(?:GBP|USD|EUR|UTC|GMT|BST|CPU|GPU|API|AND|THE|FOR|WAS)"
)
_PLATE_LETTER = "[АВЕКМНОРСТУХABEKMHOPCTYX]"
_SERIES = r"""(?ix)(?<![\w.-])(?P<value>\d\d[ .-]?(?:\d\d|[а-я]{2})?),?\s{1,2}(?:номер|ном\.|№|no?\.?)[\s:]{0,2}
    (?P<value2>\d(?:[\s.-]?\d){5,6})(?![\w/-])"""
_SERIES_ANCHOR = r"[нНnN№](?<=\s.)[^\s\d]{0,5}[\s:]{0,2}\d"
_SIX_DIGITS = "[0-9][0-9]{5}"
_SORT_CODE = r"\d\d[\s.-]\d\d[\s.-]\d\d"


def _is_nino(page: Page, match: re.Match[str]) -> object:
    """Unallocated prefixes such as QQ are masked too. In lower case it may be words or a hash."""
    is_plain = match[0].isupper() or (match[0].isalnum() and not re.fullmatch("[0-9a-f]+", match[0]))
    return is_plain or near("NINO")(page, match)


def _is_vin(page: Page, match: re.Match[str]) -> bool:
    """Only North American VINs have a check digit, so the mix of letters and digits has to do."""
    return sum(map(str.isalpha, match[0])) >= 3 and not re.fullmatch(r"[0-9A-F]+", match[0])


def _is_british_plate(page: Page, match: re.Match[str]) -> object:
    is_plain = not _NOT_A_PLATE.fullmatch(match[0])
    is_a_car = near("PLATE")(page, match) or _CAR.search(page.before(match.start(), 60))
    return (is_plain or is_a_car) if match[0].isupper() else (is_plain and is_a_car)


def _is_russian_plate(page: Page, match: re.Match[str]) -> object:
    """«с 100 на 150» has the same shape, and so have many hashes."""
    if near("PLATE")(page, match):
        return True
    if match[0].isupper() and not re.fullmatch("[0-9A-F]+", match[0]):
        return match[0][-1].isdigit() or page.is_russian(match.start())
    return page.is_russian(match.start()) and match[0][1] != " "


def _is_licence(page: Page, match: re.Match[str]) -> bool:
    """A Russian driving licence is written like a passport: the nearer label tells which it is."""
    labels = page.labels_between(match.start() - 50, match.start())
    return [label.topic for label in labels if label.topic in ("LICENCE", "PASSPORT")][-1:] == ["LICENCE"]


def _is_passport(page: Page, match: re.Match[str]) -> object:
    return near("PASSPORT")(page, match) or "сери" in page.before(match.start(), 10).lower()


def _is_bare_passport(page: Page, match: re.Match[str]) -> bool:
    others = ("LICENCE", "INN", "PHONE", "ACCOUNT", "ID", "impersonal")
    return page.is_russian(match.start()) and page.topics(match.start() - 25, match.start()).isdisjoint(others)


_SHAPES = (
    Shape("series and number", "LICENCE", _SERIES_ANCHOR, _SERIES, _is_licence),
    Shape("series and number", "PASSPORT", _SERIES_ANCHOR, _SERIES, _is_passport),
    Shape(
        "passport",
        "PASSPORT",
        _SIX_DIGITS,
        r"(?<![\w.,-])(?:(?<!\d )|(?<=\.\d{4} ))\d\d ?\d\d (?:№ ?)?\d{6}(?![\w-]| \d{3})",
        _is_bare_passport,
    ),
    Shape(
        "series",
        "PASSPORT",
        "[еЕ][рР][иИ][яиЯИ]",
        r"(?i)\bсери[яи][\s:]{1,2}(?P<value>\d\d[\s.-]?\d\d)(?![\w.]\d|\w)",
        lambda page, match: near("PASSPORT")(page, match) and not _is_licence(page, match),
    ),
    Shape("birth certificate", "ID", _SIX_DIGITS, r"\b[IVXLХІ1]{1,5} ?- ?[А-Я]{2},? ?(?:№|номер|N)? ?\d{6}\b"),
    Shape("military ID", "ID", _SIX_DIGITS, r"\b[А-Я]{2} ?(?:№|номер)? ?\d{7}\b", near("ID")),
    Shape("cadastral number", "CADASTRE", _SIX_DIGITS, r"(?<![\d:])\d\d ?: ?\d\d ?: ?\d{6,7} ?: ?\d{1,6}(?!\d)"),
    Shape(
        "sort code and account",
        "ACCOUNT",
        _SIX_DIGITS,
        rf"(?<![\w.-])(?:{_SORT_CODE}[\s,./-]{{1,3}}\d{{8}}|\d{{8}}[ ,/]{{1,3}}\d\d-\d\d-\d\d)(?![\w-])",
    ),
    Shape(
        "UK licence",
        "LICENCE",
        _SIX_DIGITS,
        r"(?i)\b[a-z][a-z9]{4} ?\d[0156]\d[0-3]\d\d ?[a-z][a-z9] ?\d[a-z]{2}(?: ?\d\d)?\b",
    ),
    Shape(
        "mistyped IBAN",
        "IBAN",
        r" [0-9]{4} [0-9]{4}",
        r"\b[A-Z]{2}\d\d (?:[A-Z]{4}|\d{4})(?: \d{4}){2,6}+(?: \d{1,3})?\b",
        reach=(12, 30),
    ),
    Shape("VIN", "VIN", r"[0-9][0-9]{3}(?<=[A-Z\d]{12})", r"\b[A-HJ-NPR-Z0-9]{13}\d{4}\b", _is_vin),
    Shape("sort code", "ACCOUNT", "ort[ _]?[Cc]ode|ORT.CODE", rf"(?i)sort.?code\W{{1,4}}(?P<value>{_SORT_CODE})(?!\d)"),
    Shape("division code", "PASSPORT", r"-\d{3}\b", r"(?<![\w-])\d{3}-\d{3}(?![\w-])", near("PASSPORT", reach=160)),
    Shape("part of a card", "CARD", r"[*xX•][*xX•] ?\d{4}", r"\b[2-6]\d{3} ?(?:\d\d)?[*xX•]{2}[*xX• ]{2,9}\d{4}\b"),
    Shape(
        "NI number",
        "NINO",
        r"[0-9][\s.-]?[A-Da-d]\b",
        r"(?i)\b[a-z]{2}(?:[\s.-]?\d){6}[\s.-]?[a-d]\b",
        _is_nino,
        reach=(16, 2),
    ),
    Shape(
        "Russian plate",
        "PLATE",
        rf"[0-9](?<=\d{{3}}) ?(?i:{_PLATE_LETTER}){{2}}(?![^\W\d])",
        rf"(?i)\b{_PLATE_LETTER} ?\d{{3}} ?{_PLATE_LETTER}{{2}}(?:[ /|]?\d{{2,3}}(?: ?rus)?|(?<=\d..))\b",
        _is_russian_plate,
        reach=(6, 12),
    ),
    Shape(
        "UK plate",
        "PLATE",
        r"[0-9](?<=[A-Za-z]\d)\d ?[A-Za-z]{3}\b",
        r"(?i)(?<![\w/+-])[a-hj-pr-y]{2}[0-25-7]\d ?[a-hj-pr-z]{3}(?![\w/+=-])",
        _is_british_plate,
        reach=(3, 2),
    ),
)
_IBAN_START = re.compile(r"[0-9](?<=\b[A-Za-z]{2}\d)\d(?=(?:[\s.-]{0,2}[A-Za-z0-9]){11})")
_IBAN_GROUP = re.compile(r"[\s.-]{0,2}([A-Za-z0-9]{1,34}+)")


def find(page: Page) -> Iterator[Span]:
    """Each identifier with a shape of its own."""
    if page.near_digits:
        yield from _find_ibans(page)
        yield from find_shapes(page, _SHAPES)


def _find_ibans(page: Page) -> Iterator[Span]:
    """Words after an IBAN look like more of its groups, so it ends where the checksum says."""
    for opening in _IBAN_START.finditer(page.text):
        start = end = opening.start() - 2
        compact = ""
        while len(compact) < 34 and (group := _IBAN_GROUP.match(page.text, end)):
            compact += group[1].upper()
            end = group.end()
            if is_iban(compact):
                yield Span(start, end, "IBAN", "IBAN")
                break
