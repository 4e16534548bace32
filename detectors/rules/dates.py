"""Finds dates. One is a date of birth when a label on either side says so."""

import re
from collections.abc import Iterator
from functools import cache

from nymgate.detectors.rules.document import Document
from nymgate.detectors.rules.shapes import Shape, find_shapes
from nymgate.detectors.rules.values import Field
from nymgate.types import Span

EARLIEST_BIRTH = 1915
"""Anyone born earlier is history."""

_MONTH = r"""(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?
    |oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|(?:январ|феврал|апрел|июн|июл|сентябр|октябр|ноябр|декабр)[яье]
    |(?:март|август)[ае]?|ма[яйе]|янв|февр?|мар|апр|июн|июл|авг|сент?|окт|нояб?|дек
    |januar|februar|marz|mai|ju[nl]i|oktober|dezember|janvier|fevrier|mars|avril|juin|juillet|aout|(?:sept|nov|dec)embre
    |octobre|enero|febrero|marzo|abril|mayo|ju[nl]io|agosto|(?:sept|nov|dic)iembre|octubre|gennaio|febbraio|aprile
    |maggio|giugno|luglio|settembre|ottobre|dicembre|stycznia|lutego|marca|kwietnia|maja|czerwca|lipca|sierpnia
    |wrzesnia|pazdziernika|listopada|grudnia|сичня|лютого|березня|квитня|травня|червня|липня|серпня|вересня|жовтня
    |листопада|грудня)(?![^\W\d])"""
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_ORDINAL = rf"""[«"]?{_DAY}[»"]?(?:st|nd|rd|th|-?го|-?е|er|\.(?=[ ]))?"""
_YEAR = r"(?:1[6-9]|20)\d\d"
_END = r"(?!\d|[./:-]\d{1,3}(?![\d./]))"
_NUMERIC = rf"{_DAY}(?P<mark>[./-])[ ]?{_DAY}(?P=mark)[ ]?(?:{_YEAR}|\d\d) | {_YEAR}[./-][01]?\d[./-][0-3]?\d"
_DATE = rf"""(?:{_NUMERIC}
    | {_ORDINAL}(?:\s(?:day[ ])?of|[ ]de)?[\s./-]?{_MONTH}
        (?:\.?,?\s?(?:de[ ])?{_YEAR} | [/-](?:{_YEAR}|\d\d) | [ ]'?[3-9]\d(?![ ][a-zа-я]|:))?
    | {_MONTH}\.?,?[ ](?:{_YEAR} | (?:the[ ])?{_ORDINAL}(?:,?[ ]{_YEAR})?)){_END}"""

FULL_DATE = rf"(?ix)(?<![\w./])(?=\d)(?:{_NUMERIC} | {_ORDINAL}[ -]{_MONTH}\.?[ -]{_YEAR}){_END}"
"""A date with its day, month and year."""

_NUMERAL = r"""(?:(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty|one|two|three|four|five|six|seven|eight|nine|ten
    |eleven|twelve|thir|fif|eigh|oh|first|second|third|nin|twelf|twentie|thirtie|thousand|hundred
    |and(?=[ ][otfsen]))(?:teen)?(?:th)?
    |(?:перв|втор|трет|четверт|пят|шест|седьм|восьм|девят|десят|сороков|девяност|двухтысячн|\w{2,9}дцат|\w{3,6}десят)
        (?:ь|ого|ое|ьего|ье|ый|ой|ом|ий|о)?|сорок|тысяча|тысячи|одна|две|девятьсот)\b"""
_BIRTH_DATE = rf"""(?:{_DATE} | [0-3]\d[ ]?[01]\d[ ]?(?:19|20)?\d\d{_END} | (?:19|20)\d\d[01]\d[0-3]\d{_END}
        | {_DAY}[ .][ivx]{{1,4}}[ .]\d{{2,4}})(?:T00:00[\d:.]*Z?)?
    | (?:the[ ])?(?:(?:{_NUMERAL}[ -]){{1,2}}(?:of[ ])?(?:{_MONTH}|(?<=of[ ])the) | {_MONTH}(?:[ ]the)?(?=[ ][a-z]))
        (?:,?[ -]{_NUMERAL}){{0,6}}(?:,?[ ]{_YEAR})?"""
_TRAILING_LABEL = re.compile(r"(?i)г[ ./]*р|год\w* рожд\w*|рожд\w*|р[ .]*н")
_EVENT = re.compile(r"(?i)day|день|дня|^др$|born|^b$|^род|^birth$")
_ANOTHER_EVENT = re.compile(r"\b(?:and|but|died|before|after|since|between|until|party|и|но|до|после|умер\w*|с)\b")

_ORDINARY = Shape(
    "date",
    "DATE",
    r"[0-9](?:[0-9]|[./-][0-9]|[a-z]{0,2} [A-Za-zа-я]{3}|(?<=[a-z] .))",
    rf"""(?ix)(?<![\w./])(?=[\d«"jfmasondяфмаисонд]){_DATE}""",
    lambda doc, match: not re.fullmatch(r"\d\d?\.\d\.\d\d|\d+ may|may \d+", match[0]),
    reach=(15, 22),
    needs="[0-9]",
)


def find(doc: Document) -> list[Span]:
    """Every date, as an ordinary one."""
    return find_shapes(doc, [_ORDINARY] if doc.has_digits else [])


# These two take long to compile, and most texts never need them.
@cache
def _after_label() -> re.Pattern[str]:
    return re.compile(
        rf"""(?ix)(?:'s|[ ]?\([^()\n]{{1,20}}\))?(?P<context>(?:,?[ ][^\W\d_]{{1,20}}+(?:(?<!\w{{4}})\.)?){{0,4}}?)
        [\s:=,"'`*(>|—.?\\-]{{0,30}}?(?:(?:new[ ])?[\w.]{{4,24}}\(["'])?  # a constructor in code
        (?:(?P<value>{_BIRTH_DATE})|(?P<year>(?:19|20)\d\d)(?![./-]\d|\w))"""
    )


@cache
def _before_label() -> re.Pattern[str]:
    return re.compile(
        rf"(?ix)(?<![\w.])(?P<value>{_BIRTH_DATE}|(?:19|20)\d\d)(?:[ ]?(?:года?|г\.?))?[ (]{{0,2}}\Z",
    )


def read_birth(doc: Document, field: Field) -> Iterator[Span]:
    """The date on either side of a label such as "born" or «г. р.»."""
    start = field.label_start
    trails = _TRAILING_LABEL.fullmatch(field.label) or doc.text[start - 1 : field.start + 1] == f"({field.label})"
    if trails and not field.is_cell and (match := _before_label().search(doc.text, max(0, start - 70), start)):
        group = "value"
    elif (match := _after_label().match(doc.text, field.start, field.end)) and _is_the_birth(field, match):
        group = "value" if match["value"] else "year"
    else:
        return
    if all(int(year) >= EARLIEST_BIRTH for year in re.findall(r"\b1\d{3}\b", match[group])):
        yield Span(*match.span(group), "DOB", "label")


def _is_the_birth(field: Field, match: re.Match[str]) -> bool:
    context = match["context"].lower()
    is_event = _EVENT.search(field.label)  # "born in 1962" and "birthday dinner on 3 May" say less than a form does
    if _ANOTHER_EVENT.search(context) or (context and field.label.lower() in ("b", "род")):
        return False
    if match["year"]:
        return not is_event and not context
    if match["value"].isalpha():
        return False  # a bare month
    return not is_event or len(context.split()) < 3 or bool(re.search(r"\d{4}", match["value"]))
