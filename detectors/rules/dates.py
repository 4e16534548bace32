"""Dates: a date of birth when a label on either side says so, and otherwise an ordinary one."""

import re
from collections.abc import Iterator

from nymgate.types import Span

from .page import Page
from .values import Field

_MONTH = r"""(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?
    |nov(?:ember)?|dec(?:ember)?|(?:январ|феврал|апрел|июн|июл|сентябр|октябр|ноябр|декабр)[яье]|(?:март|август)[ае]?|ма[яйе]
    |(?<=[ ./-])(?:xi{0,2}|i[xv]|vi{0,3}|i{2,3})(?=[ ./-]\d\d)|янв|февр?|мар|апр|июн|июл|авг|сент?|окт|нояб?|дек)(?![^\W\d])"""
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_ORDINAL = rf"[«\"]?{_DAY}[»\"]?(?:st|nd|rd|th|-?го|-?е)?"
_YEAR = r"(?:1[6-9]|20)\d\d"
_FULL = rf"""{_DAY}(?P<mark>[./-])[ ]?{_DAY}(?P=mark)[ ]?(?:{_YEAR}|\d\d) | {_YEAR}[./-][01]?\d[./-][0-3]?\d
    | {_ORDINAL}(?:\s(?:day[ ])?of)?[\s./-]?{_MONTH}(?:\.?,?\s?{_YEAR}(?!\d)|[/-](?:{_YEAR}|\d\d)|[ ]'?[3-9]\d(?![ ][a-zа-я]|:))?
    | {_MONTH}\.?[ ](?:the[ ])?{_ORDINAL}(?:,?[ ]{_YEAR})? | {_MONTH}\.?,?[ ]{_YEAR}"""
_END = r"(?![\d]|[./:-]\d{1,3}(?![\d./]))"
_DATE = re.compile(rf"(?<![\w./])(?=[\d«\"jfmasondяфмаисонд])(?:{_FULL}){_END}", re.IGNORECASE | re.VERBOSE)
FULL_DATE = re.compile(
    rf"""(?<![\w./])(?=\d)(?:{_DAY}(?P<mark>[./-]){_DAY}(?P=mark)(?:{_YEAR}|\d\d) | {_YEAR}-[01]\d-[0-3]\d
    | {_ORDINAL}[ -]{_MONTH}\.?[ -]{_YEAR}){_END}""",
    re.IGNORECASE | re.VERBOSE,
)
"""A date with its day, month and year."""

_NUMERAL = r"""(?:(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|one|two|three|four|five|six|seven|eight|nine|ten
    |eleven|twelve|thir|fif|eigh|oh|first|second|third|nin|twelf|twentie|thirtie|thousand|hundred|and(?=[ ][otfsen]))(?:teen)?(?:th)?
    |(?:перв|втор|трет|четверт|пят|шест|седьм|восьм|девят|десят|сороков|девяност|двухтысячн|\w{2,7}дцат|\w{3,6}десят)
        (?:ь|ого|ое|ьего|ье|ый|ой|ом|ий|о)?|сорок|тысяча|тысячи|одна|две|девятьсот)\b"""
_BIRTH_DATE = rf"""(?:{_FULL} | [0-3]\d[ ]?[01]\d[ ]?(?:19|20)?\d\d | (?:19|20)\d\d[01]\d[0-3]\d)(?:T00:00[\d:.]*Z?)?{_END}
    | (?:the[ ])?(?:{_NUMERAL}[ -]){{1,2}}(?:of[ ])?{_MONTH}(?:,?[ ]{_YEAR}|(?:,?[ -]{_NUMERAL}){{0,6}})
    | {_NUMERAL}(?:[ -]{_NUMERAL})?[ ]of[ ]the(?:,?[ -]{_NUMERAL}){{2,5}}
    | {_MONTH}[ ](?:the[ ])?{_NUMERAL}(?:,?[ -]{_NUMERAL}){{0,5}}(?:,?[ ]{_YEAR})?"""
_AFTER_LABEL = re.compile(
    rf"""(?:'s|[ ]?\([^()\n]{{1,20}}\))?(?P<context>(?:,?[ ][^\W\d_]{{1,20}}+\.?){{0,4}}?)[\s:=,"'`*(>|—–.?\\-]{{0,30}}?
    (?:(?:new[ ])?[\w.]{{4,24}}\(["'])?  # a constructor in code
    (?:(?P<value>{_BIRTH_DATE})|(?P<year>(?:19|20)\d\d)(?![\d./-]\d|\w))""",
    re.IGNORECASE | re.VERBOSE,
)
_BEFORE_LABEL = re.compile(
    rf"(?<![\w.])(?P<value>{_BIRTH_DATE}|(?:19|20)\d\d)(?:[ ]?(?:года?|г\.?))?[ (]{{0,2}}\Z", re.IGNORECASE | re.VERBOSE
)
_TRAILING_LABEL = re.compile(r"(?i)г[ ./]*р|год\w* рожд\w*|рожд\w*|д[ ./]*р|dob|d\.o\.b|date of birth")
EARLIEST_BIRTH = 1915  # Anyone born earlier is history.


def find(page: Page) -> Iterator[Span]:
    """Every date, as an ordinary one."""
    for match in page.scan(_DATE, page.near_digits):
        if not re.fullmatch(r"\d\d?\.\d\.\d\d|\d+ may|may \d+", match[0]):
            yield Span(*match.span(), "DATE", "date")


def read_birth(page: Page, field: Field) -> Iterator[Span]:
    """The date on either side of a label such as "born" or «г. р.»."""
    if not field.is_cell and _TRAILING_LABEL.fullmatch(field.label):
        label_start = field.start - len(field.label)
        leads = not field.label.lower().startswith(("г", "рожд")) and page.before(label_start, 1) != "("
        if not leads and (match := _BEFORE_LABEL.search(page.text, max(0, label_start - 70), label_start)):
            if _is_recent(match["value"]):
                yield Span(*match.span("value"), "DOB", "label")
            return
    match = _AFTER_LABEL.match(page.text, field.start, field.end)
    if not match or not _is_recent(match[0]):
        return
    context = match["context"].lower()
    if re.search(r"\b(?:and|but|died|before|after|since|between|until|party|и|но|до|после|умер\w*|с)\b|\w{4}\.", context):
        return
    if field.label.lower() in ("b", "род") and (context or not page.text.startswith(".", field.start)):
        return
    is_event = re.search(r"(?i)day|день|дня|^др$|born|^b$|^род|^birth$", field.label)
    if match["year"]:
        if not is_event and not context:
            yield Span(*match.span("year"), "DOB", "label")
    elif not is_event or len(context.split()) < 3 or re.search(r"\d{4}", match["value"]):
        yield Span(*match.span("value"), "DOB", "label")


def _is_recent(date: str) -> bool:
    return not any(1000 < int(year) < EARLIEST_BIRTH for year in re.findall(r"\b\d{4}\b", date))
