"""Finds postal addresses, each as one span: by their country's layout, or in any layout after a label."""

import re
from collections.abc import Iterator

from nymgate.detectors.rules import addresses_ru, addresses_uk, addresses_world
from nymgate.detectors.rules.document import Document
from nymgate.detectors.rules.shapes import find_shapes
from nymgate.detectors.rules.values import ASSIGNMENT, BLANKS, UNIT, Field
from nymgate.types import Span

_LABELLED = re.compile(rf"""(?P<sign>{ASSIGNMENT})?(?:\\?["'])?(?P<value>[^\n|;"<\\]{{3,160}}+)""")
_PLAIN_ADDRESS = re.compile(r"(?:[^\W_]{1,25}+(?:[ ,./'’№-]{1,3}+|\Z)){2,18}")
_POSTAL_CODE = re.compile(
    rf"""(?:(?P<sign>{ASSIGNMENT})|[ ])?["']?(?P<value>\d{{5,6}}(?:-\d{{4}})?|\d\d-\d{{3}}|(?i:{addresses_uk.POSTCODE})
    |(?P<short>\d{{4}}(?:[ ]?[A-Z]{{2}})?(?![.,:/-]\d)))(?!\w)""",
    re.VERBOSE,
)


def find(doc: Document) -> Iterator[Span]:
    """Each address with a shape of its own."""
    if doc.has_digits:
        cyrillic = (*addresses_ru.SHAPES, addresses_world.UKRAINIAN) if doc.has_russian else ()
        latin = addresses_uk.SHAPES + addresses_world.SHAPES if doc.has_latin else ()
        yield from find_shapes(doc, latin + cyrillic)


def read_address(doc: Document, field: Field) -> Iterator[Span]:
    """An address of any form, when it is all that follows its label."""
    match = _LABELLED.match(doc.text, field.start, field.end)
    if not match or not (field.is_cell or match["sign"]):
        return
    value = match["value"].rstrip(" \r.,'")
    start, end = match.start("value"), match.start("value") + len(value)
    names = re.findall(r"[^\W\d]{3,}", value)
    is_prose = sum(name.islower() for name in names) > 2 or re.search(r"[а-яa-z]{5}\. |\d\.[ \d]|0x", value)
    is_named = any(name[0].isupper() and name.lower() not in BLANKS for name in names)
    runs_on = any(label.topic.isupper() and label.topic != "ADDRESS" for label in doc.labels_between(start + 1, end))
    has_house = " " in value and re.search(r"\b\d{1,4}[^\W\d]?\b", value)
    if is_named and has_house and not is_prose and not runs_on and _PLAIN_ADDRESS.fullmatch(value):
        yield Span(start, end, "ADDRESS", "label")


def read_postcode(doc: Document, field: Field) -> Iterator[Span]:
    """A postal code of any country."""
    match = _POSTAL_CODE.match(doc.text, field.start, field.end)
    label = field.label.lower()
    if not match or (label == "индекс" and len(match["value"]) != 6):
        return
    is_an_archive = label == "zip" and not (match["sign"] or field.is_cell)  # "zip 2000 files"
    if not (match["short"] and (is_an_archive or UNIT.match(doc.text, match.start("value") + 4))):
        yield Span(*match.span("value"), "ADDRESS", "label")
