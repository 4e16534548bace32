"""Values with no label that their neighbour explains: the date or long number straight after a name."""

import re
from collections.abc import Iterator
from datetime import date

from nymgate.types import Span

from .dates import EARLIEST_BIRTH, FULL_DATE
from .page import Page
from .values import UNIT

_WORD = r"[A-ZА-Я][^\W\d_]{1,25}(?:[-'’][^\W\d_]{1,20})?"
_NAME_BEFORE = re.compile(
    rf"""(?<![\w-])(?:(?:(?:дочь|сын|дочк[ауи]|сына|жена|муж|son|daughter|wife|husband)[ ](?P<kin>{_WORD}))
        |{_WORD},?[ ]{_WORD}(?:[ ]{_WORD})?(?:[ ](?:оглы|кызы|угли))?|{_WORD}[ ][А-Я]\.[ ]?(?:[А-Я]\.)?)(?:,[ ]?|;[ ]?|[ ]\(|[ ]{{1,2}})\Z""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"(?<=[ (,;])(?:[A-ZА-Я]{1,3}-?\d{6,9}|\d{4} \d{6})(?=[,;)\n]|\.?\Z|\. )")
_ITEM_END = re.compile(r"(?: ?г\.| года)?(?:[,;)]|\.?(?:\r?\n|\Z)|\. | [—–-] \d| +[A-Z]{0,2}\d{4})")
_CHILD = re.compile(r"(?i)\b(?:son|daughter|child|kids?|pupil|сын\w*|доч\w+|реб[е]н\w+|дет(?:и|ей)|вну[кч]\w*|учени[кц]\w*)\b")
_YEARS_TO_ADULTHOOD = 14


def find(page: Page) -> Iterator[Span]:
    """Each birth date and document number that follows a name in a list or an aside."""
    for match in page.scan(FULL_DATE, page.near_digits):
        if _ITEM_END.match(page.text, match.end()) and _can_be_a_birth(page, match) and _follows_a_name(page, match):
            yield Span(*match.span(), "DOB", "after a name")
    for match in page.scan(_NUMBER, page.near_digits):
        if not UNIT.match(page.text, match.end()) and _follows_a_name(page, match):
            yield Span(*match.span(), "ID", "after a name")


def _can_be_a_birth(page: Page, match: re.Match[str]) -> bool:
    """A recent date after a name is as likely a signature's or a visit's; an old one in words may be history's."""
    this_year = date.today().year
    if written := re.search(r"\d{4}", match[0]):
        year = int(written[0])
    else:
        year = this_year - (this_year - int(match[0][-2:])) % 100
    if not EARLIEST_BIRTH <= year < this_year - 1:
        return False
    if year > this_year - _YEARS_TO_ADULTHOOD:
        return bool(_CHILD.search(page.before(match.start(), 60)))
    return not re.search(r"[^\W\d]", match[0]) or page.has_personal_data(match.start()) or bool(re.search(r"(?:вич|вн)\w{0,2}\W+\Z", page.before(match.start(), 9)))


def _follows_a_name(page: Page, match: re.Match[str]) -> bool:
    name = _NAME_BEFORE.search(page.before(match.start(), 60))
    if not name or re.search(r"(?i)\b(?:date[ds]?|issued|signed|since|from|on|act|от|с|дата|рф|россии|выдан|ltd|limited)\W+\Z", name[0]):
        return False
    label = page.label_before(match.start(), 3)
    return not label or label.topic not in ("impersonal", "REFERENCE")
