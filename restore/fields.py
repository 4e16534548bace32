"""Finds the name of the field that a placeholder fills: a JSON key, a form's label or a table's header."""

import re
from typing import NamedTuple

from nymgate.caches import remembered
from nymgate.restore.ahead import Ahead
from nymgate.restore.surroundings import Surroundings
from nymgate.types import EDGE

_LABEL = re.compile(
    r"""(?x)(?:(?P<label>[^\W\d][\w /,-]{0,40}?)["'*_]{0,3}\ ?(?:[:=]|\ [—–-])[*_]{0,2}\ {0,12}["'*]{0,2}
    |\b(?:name|id)=["'](?P<input>[\w-]{1,30})["']\ value=["']
    |<(?P<tag>[\w-]{1,40})>)\Z"""
)
_LABEL_END = re.compile(r"[:=—–>-]")  # far quicker to look for
_LABEL_ABOVE = re.compile(rf"[\n{EDGE}]\**(?P<label>[^\W\d]+(?: \w+)?)\**:\** *\r?\n\Z")
_BARE_LABEL = re.compile(r"\**(?P<label>Фамилия|Имя|Отчество|Индекс|Surname|(?:First|Last) name|Postcode)\** +")
_ROW_LABEL = re.compile(r"\A\s*\|(?P<label>[^|]{1,40})\|\s*\Z")
_IN_A_SENTENCE = re.compile(
    r"(?i)(?:\b(?P<label>surname|(?:first|middle|last|family) name|post ?code|town|city) is"
    r"|(?P<ending>\bend(?:ing|s)(?: in| with)?|(?:ока|зака)нчива\w+ на)"
    r"|(?P<bare>\bсери[яи]|\bномер|№)) \**\Z"
)
_REMARK = re.compile(r" ?\([^()]{1,30}\)")
_WITH_INITIALS = re.compile(r"(?<=амилия),? И\. ?О\.")
_SQL_ROW = re.compile(r"(?i)(?:values|\A|\),)\s*\((?P<cells>(?:(?:'[^']*+'|[^',()])++,)*+)\s*'\Z")
_SQL_CELL = re.compile(r"(?:'[^']*+'|[^',])++,")
_NEXT_FIELD = 60  # characters


class _Ambiguous(NamedTuple):
    """A label that means a part only beside the field for another part: «Имя» beside «Фамилия»."""

    label: str
    neighbour: str
    meaning: str
    may_follow: bool = True
    """Whether to wait for a neighbour after the value."""


_SURNAME_FIELD = r"""(?:surname|(?:last|family).?name)\\?["'*]{0,3} *[:=|,;>\t\n]"""
_AMBIGUOUS = (
    _Ambiguous(r"(?!.*(?:фамили|отчеств))(?:.*[\W_])?имя(?:[\W_].*)?", "фамили|отчеств", "first name"),
    _Ambiguous("first|given", r"\b(?:last|family)\W", "first name"),
    _Ambiguous("name", rf"(?s)\A(?:(?!first|given|forename).)*?{_SURNAME_FIELD}", "first name"),
    _Ambiguous("middle", r"\b(?:first|given)\W", "middle name", may_follow=False),
    _Ambiguous("last|family", r"\b(?:first|given)\W", "last name"),
    _Ambiguous(r"(?:passport[ _]?)?number|номер(?:[ _]паспорта)?|№", r"series|\bсери[яи]", "serial number", False),
)


def field_at(around: Surroundings, ahead: Ahead) -> str | None:
    """The field's name, or an empty string. None asks for more of what is `ahead`."""
    line = _WITH_INITIALS.sub(" инициалы", _REMARK.sub("", around.line[-120:]))
    before, after = around.before[-2 * _NEXT_FIELD :], ahead.written[:_NEXT_FIELD]
    is_complete = ahead.ended or len(after) == _NEXT_FIELD
    if around.in_json_string and not line and around.key:
        field = around.key
    elif _LABEL_END.search(line[-20:]) and (label := _LABEL.search(line[-60:])):
        field = label["label"] or label["input"] or label["tag"]
    elif column := _sql_column(around.line, around.columns):
        field, before, after, is_complete = column, around.columns + "\n", "", True
    elif column := _column(around.line, around.header):
        field = _WITH_INITIALS.sub(" инициалы", _REMARK.sub("", column))
        before, after, is_complete = around.header + "\n", "", True
    elif not line and (label := _LABEL_ABOVE.search(before)):
        field = label["label"]
    elif label := _BARE_LABEL.fullmatch(line):  # «Фамилия Иванова указана неверно» is a sentence
        if not (after or is_complete):
            return None
        field = label["label"] if after[:1] in "\r\n" else ""
    elif label := _ROW_LABEL.match(line) or _IN_A_SENTENCE.search(line[-30:]):
        field = "last4" if label.lastgroup == "ending" else label["label"] or label["bare"]
        if label.lastgroup == "bare" and field.lower().startswith("сери"):  # unless a number follows, it is all of it
            return "series" if "[PASSPORT" in after else "" if is_complete else None
    else:
        return ""
    field = field.strip(' *"`\n')
    if (rule := _ambiguous(field)) is None:
        return field
    if re.search(rule.neighbour, before + after * rule.may_follow, re.IGNORECASE):
        return rule.meaning
    return "" if is_complete or not rule.may_follow else None


@remembered(256)
def _ambiguous(field: str) -> _Ambiguous | None:
    return next((rule for rule in _AMBIGUOUS if re.fullmatch(rule.label, field, re.IGNORECASE)), None)


def _sql_column(line: str, columns: str) -> str:
    """The column of the string that `line` has just opened in a row of an INSERT."""
    if not columns or not (row := _SQL_ROW.search(line)):
        return ""
    return "".join(columns.split(",")[len(_SQL_CELL.findall(row["cells"])) :][:1])


def _column(line: str, header: str) -> str:
    """The header of the cell that `line` has just opened, unless that is the value column of a list of fields."""
    delimiter = max("|,;\t", key=header.count)
    *cells, opened = line.split(delimiter)
    names = header.split(delimiter)
    if opened.strip(' "*') or len(names) < 2 or len(cells) >= len(names):
        return ""
    return "" if re.search(r"(?i)value|значение|details|данные", names[len(cells)]) else names[len(cells)]
