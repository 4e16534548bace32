"""Finds the identifiers that have a layout in the table, and IBANs."""

import re
from collections.abc import Iterator

from nymgate.detectors.rules.document import Document
from nymgate.detectors.rules.languages import language_at
from nymgate.detectors.rules.shapes import Check, Shape, find_shapes, near
from nymgate.detectors.rules.triggers import trigger
from nymgate.detectors.words import look_up
from nymgate.identifiers import IDENTIFIERS, Layout
from nymgate.identifiers.checksums import is_iban
from nymgate.identifiers.row import SIX_DIGITS
from nymgate.types import Span

_CAR = re.compile(
    r"""(?ix)\b(?:car|van|vehicle|parked|driver|driving|estate|hatchback|saloon|registration|mot|motorbike|lorry|dvla
    |auto|wagen|fahrzeug|voiture|vehicule|coche|vehiculo|matricula|macchina|samochod\w*|авто\w*|машин\w+)\b"""
)
_NOT_A_PLATE = re.compile(
    r"(?i)(?:FY|CY|SS|AW|AM|PM|NO|ON|AT|TO|BY|OF)[0-2]\d.*|.*(?:GBP|USD|EUR|UTC|GMT|BST|CPU|GPU|API|AND|THE|FOR|WAS)"
)


def _is_nino(doc: Document, match: re.Match[str]) -> object:
    """Unallocated prefixes such as QQ are masked too. In lower case it may be words or a hash."""
    is_plain = match[0].isupper() or (match[0].isalnum() and not re.fullmatch("[0-9a-f]+", match[0]))
    return is_plain or near("NINO")(doc, match)


def _is_british_plate(doc: Document, match: re.Match[str]) -> object:
    is_plain = not _NOT_A_PLATE.fullmatch(match[0])
    is_a_car = near("PLATE")(doc, match) or _CAR.search(doc.before(match.start(), 60))
    return (is_plain or is_a_car) if match[0].isupper() else (is_plain and is_a_car)


def _is_other_plate(doc: Document, match: re.Match[str]) -> object:
    """Models and ratings have these shapes too ("PSU 650W"), but their numbers are round and their letters known."""
    if "-" in match[0] and language_at(doc, match.start()) in ("de", "fr") and not match[0].endswith("00"):
        return "impersonal" not in doc.topics(match.start() - 12, match.start())
    if near("PLATE")(doc, match) or _CAR.search(doc.text, max(0, match.start() - 50), match.end() + 40):
        return not re.search(r"(?:00|\b(?:19|20)\d\d)(?!\d)|BHP|RPM|MPG|TD[IC]|[AF]WD|AMG|GTI|CDI", match[0])
    return match["suffix"] and match[0][-2] not in "05" and not look_up(match[0][:3]).is_common


def _is_russian_plate(doc: Document, match: re.Match[str]) -> object:
    """«с 100 на 150» has the same shape, and so have many hashes."""
    if near("PLATE")(doc, match):
        return True
    if match[0].isupper() and not re.fullmatch("[0-9A-F]+", match[0]):
        return match[0][-1].isdigit() or doc.is_russian(match.start())
    return doc.is_russian(match.start()) and match[0][1] != " "


def _is_licence(doc: Document, match: re.Match[str]) -> bool:
    """A Russian driving licence is written like a passport: the nearer label tells which it is."""
    labels = doc.labels_between(match.start() - 50, match.start())
    return [label.topic for label in labels if label.topic in ("LICENCE", "PASSPORT")][-1:] == ["LICENCE"]


def _is_passport(doc: Document, match: re.Match[str]) -> object:
    is_announced = near("PASSPORT")(doc, match) or "сери" in doc.before(match.start(), 10).lower()
    return is_announced and not _is_licence(doc, match)


def _is_bare_passport(doc: Document, match: re.Match[str]) -> bool:
    others = ("LICENCE", "INN", "PHONE", "ACCOUNT", "ID", "impersonal")
    return doc.is_russian(match.start()) and doc.topics(match.start() - 25, match.start()).isdisjoint(others)


def _is_case(doc: Document, match: re.Match[str]) -> bool:
    """A tax year and a blood pressure look like a short application number."""
    return not re.fullmatch(r"(?:(?:19|20)\d\d|\d{3})/\d\d", match[0]) or "no" in doc.before(match.start(), 6)


_CONTEXT_CHECKS: dict[tuple[str, str], Check] = {
    ("LICENCE", "series and number"): _is_licence,
    ("PASSPORT", "series and number"): _is_passport,
    ("PASSPORT", "passport"): _is_bare_passport,
    ("PASSPORT", "series"): lambda doc, match: not _is_licence(doc, match),
    ("NINO", "NI number"): _is_nino,
    ("PLATE", "Russian plate"): _is_russian_plate,
    ("PLATE", "UK plate"): _is_british_plate,
    ("PLATE", "older or foreign plate"): _is_other_plate,
    ("ID", "national number"): lambda doc, match: "impersonal" not in doc.topics(match.start() - 8, match.start()),
    ("REFERENCE", "OGRN"): lambda doc, match: doc.has_russian,
    ("REFERENCE", "case number"): _is_case,
}
"""For the layouts that other things share: what the words around a match must show, by type and layout."""


def _shape(kind: str, layout: Layout) -> Shape:
    checks = [near(kind, reach=layout.label_within)] if layout.label_within else []
    if is_valid := layout.is_valid:
        checks.append(lambda doc, match: is_valid(re.sub(r"[\W_]", "", match[0]).upper()))
    if in_context := _CONTEXT_CHECKS.get((kind, layout.name)):
        checks.append(in_context)

    def accepts(doc: Document, match: re.Match[str]) -> bool:
        return all(check(doc, match) for check in checks)

    return Shape(layout.name, kind, layout.anchor, layout.pattern, accepts, layout.reach, layout.needs)


_SHAPES = sorted(  # so that neighbours share the search for an anchor
    (_shape(row.kind, layout) for row in IDENTIFIERS for layout in row.layouts), key=lambda it: it.anchor != SIX_DIGITS
)
_IBAN_START = re.compile(r"[0-9](?<=\b[A-Za-z]{2}\d)\d(?=(?:[\s.-]{0,2}[A-Za-z0-9]){11})")
_HAS_IBAN = trigger(r"\b[A-Za-z]{2}\d\d")
_IBAN_GROUP = re.compile(r"[\s.-]{0,2}([A-Za-z0-9]{1,34}+)")


def find(doc: Document) -> Iterator[Span]:
    """Each identifier with a shape of its own."""
    if doc.has_digits:
        yield from _find_ibans(doc)
        yield from find_shapes(doc, _SHAPES)


def _find_ibans(doc: Document) -> Iterator[Span]:
    """Words after an IBAN look like more of its groups, so it ends where the checksum says."""
    for opening in _IBAN_START.finditer(doc.text) if _HAS_IBAN in doc.triggers else ():
        start = end = opening.start() - 2
        compact = ""
        while len(compact) < 34 and (group := _IBAN_GROUP.match(doc.text, end)):
            compact += group[1].upper()
            end = group.end()
            if is_iban(compact):
                yield Span(start, end, "IBAN", "IBAN")
                break
