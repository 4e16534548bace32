"""Finds the birth date or document number that follows a name with no label of its own."""

import re
from datetime import date

from nymgate.detectors.rules.dates import EARLIEST_BIRTH, FULL_DATE
from nymgate.detectors.rules.document import Document
from nymgate.detectors.rules.shapes import Shape, find_shapes
from nymgate.types import Span

_WORD = r"[A-ZА-Я][^\W\d_]{1,25}(?:[-'’][^\W\d_]{1,20})?"
_KIN = "дочь|сын|дочк[ауи]|сына|жена|муж|son|daughter|wife|husband"
_NAME_BEFORE = re.compile(
    rf"""(?<![\w-])(?:(?:{_KIN})[ ]{_WORD} | {_WORD},?[ ]{_WORD}(?:[ ]{_WORD})?(?:[ ](?:оглы|кызы|угли))?
        | {_WORD}[ ][А-Я]\.[ ]?(?:[А-Я]\.)?)(?:[,;][ ]?|[ ]\(|[ ]{{1,2}})\Z""",
    re.VERBOSE,
)
_NOT_A_NAME = re.compile(
    r"(?i)\b(?:date[ds]?|issued|signed|since|from|on|act|ltd|limited|от|с|дата|рф|россии|выдан)\W+\Z"
)
_PATRONYMIC = re.compile(r"(?:вич|вн)\w{0,2}\W+\Z")
_ITEM_END = re.compile(r"(?: ?г\.| года)?(?:[,;)]|\.?(?:\r?\n|\Z)|\. | [—–-] \d| +[A-Z]{0,2}\d{4})")
_CHILD = re.compile(
    r"(?i)\b(?:son|daughter|child|kids?|pupil|сын\w*|доч\w+|ребен\w+|дет(?:и|ей)|вну[кч]\w*|учени[кц]\w*)\b"
)
_YEARS_TO_ADULTHOOD = 14


def _is_birth(doc: Document, match: re.Match[str]) -> object:
    is_item = _ITEM_END.match(doc.text, match.end()) or doc.labels_between(match.end(), match.end() + 2)
    return is_item and _can_be_a_birth(doc, match) and _follows_a_name(doc, match)


def _can_be_a_birth(doc: Document, match: re.Match[str]) -> bool:
    """A recent date after a name is as likely a signature's or a visit's; an old one in words may be history's."""
    this_year = date.today().year
    if written := re.search(r"\d{4}", match[0]):
        year = int(written[0])
    else:
        year = this_year - (this_year - int(match[0][-2:])) % 100
    if not EARLIEST_BIRTH <= year < this_year - 1:
        return False
    if year > this_year - _YEARS_TO_ADULTHOOD:
        return bool(_CHILD.search(doc.before(match.start(), 60)))
    is_numeric = not any(map(str.isalpha, match[0]))
    return is_numeric or doc.has_personal_data(match.start()) or bool(_PATRONYMIC.search(doc.before(match.start(), 9)))


def _follows_a_name(doc: Document, match: re.Match[str]) -> bool:
    name = _NAME_BEFORE.search(doc.before(match.start(), 60))
    if not name or _NOT_A_NAME.search(name[0]):
        return False
    label = doc.label_before(match.start(), 3)
    return not label or label.topic not in ("impersonal", "REFERENCE")


_SHAPES = (
    Shape(
        "after a name",
        "DOB",
        r"[0-9](?:[./-][0-9]{1,2}[./-]|(?<=[ -][12])[09][0-9]{2})",
        FULL_DATE,
        _is_birth,
        (18, 12),
        needs=r"[0-9][./-][0-9]{1,2}[./-]|[ -][12][09][0-9]{2}",
    ),
    Shape(
        "after a name",
        "ID",
        r"[0-9][0-9]{5}",
        r"(?<=[ (,;])(?:[A-ZА-Я]{1,3}-?\d{6,9}|\d{4} \d{6})(?=[,;)\n]|\.?\Z|\. )",
        _follows_a_name,
    ),
)


def find(doc: Document) -> list[Span]:
    """Each birth date and document number that follows a name in a list or an aside."""
    return find_shapes(doc, _SHAPES if doc.has_digits else ())
