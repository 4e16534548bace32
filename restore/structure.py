"""Tells code and structured data from prose, by the look of a line or of a whole text."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from nymgate.escapes import is_json

_FENCE = re.compile(r"\s*(?:```|~~~)")
_CODE = re.compile(
    r"""(?x)
      [\w\])]\ ?[=!:+]?=\ ?["'\[({]  |  ^\s*(?:export\ )?[A-Za-z_][\w.-]*\ ?=      # an assignment or a comparison
    | \w\(["'\[)]  |  \w\(\w+[_.(=]  |  \w\)(?:\ ?\{|:\s*$)                        # a call or a definition
    | "\ ?:\ ?["\d\[{]  |  ["'],\ ?["'\d].*[\])}]  |  ^\s*["'].*["'],\s*$  |  \{\s*$  # a literal
    | </\w+>  |  <\w+\ [\w-]+=                                                     # markup
    | ^\s*(?:\$\ \w|SELECT\ |INSERT\ INTO\ |UPDATE\ \w+\ SET\ |WHERE\ |VALUES\ ?\()  # a command or a query
    | ^\s*\|.*\|  |  \S\t.*\t                                                      # a row of a table
    """
)
_YAML = re.compile(r"\s*(?:- )?[a-z_][a-zA-Z0-9_.-]*:(?: |$)")
_COMMENT_OR_NESTED = re.compile(r"\s*(?:#|//|/\*|--)|[ \t]{2,}\S")
_DELIMITER = re.compile(r"[,;](?![ \xa0])(?!(?<=\d,)\d)|\t| \| ")
_LONGEST_LINE = 2000  # of a longer line only the start is judged


def is_in_identifier(before: str, after: str) -> bool:
    """Whether the text between `before` and `after` is part of a name in code, a path or a link."""
    return before.endswith(("_", "/", "\\", "=")) or after.startswith(("_", "\\", "("))


def is_data_line(line: str) -> bool:
    """Whether a line, even an unfinished one, is code or a record."""
    line = line[:_LONGEST_LINE]
    return bool(_CODE.search(line) or _YAML.match(line) or _DELIMITER.search(line))


class Structure:
    """Says which places of a text are code or data. A line that could be prose counts only among others like it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._is_json = is_json(text)
        self._lines = [] if self._is_json else text.split("\n")
        self._starts = list(accumulate((len(line) + 1 for line in self._lines), initial=0))
        has_fences = "```" in text or "~~~" in text
        self._fences = [number for number, line in enumerate(self._lines) if _FENCE.match(line)] if has_fences else []
        self._judged: dict[int, bool] = {}

    def is_data(self, start: int, end: int) -> bool:
        if self._is_json:
            return True
        if (number := bisect_right(self._starts, start) - 1) not in self._judged:
            self._judged[number] = self._judge(number)
        if self._judged[number]:
            return True
        before = self._text[max(self._starts[number], start - _LONGEST_LINE) : start]
        return before.count("`") % 2 == 1 or is_in_identifier(before, self._text[end : end + 1])

    def _judge(self, number: int) -> bool:
        """Only lines with a value are judged, since a long file has few of them."""
        line = self._line(number)
        if bisect_right(self._fences, number) % 2 or _CODE.search(line) or (_YAML.match(line) and self._has_yaml):
            return True
        around = _DELIMITER.findall(self._line(number - 1)) + _DELIMITER.findall(self._line(number + 1))
        if not set(around).isdisjoint(_DELIMITER.findall(line)):
            return True
        return bool(_COMMENT_OR_NESTED.match(line)) and self._has_code

    def _line(self, number: int) -> str:
        return self._lines[number][:_LONGEST_LINE] if 0 <= number < len(self._lines) else ""

    @cached_property
    def _has_yaml(self) -> bool:
        return sum(bool(_YAML.match(line, 0, _LONGEST_LINE)) for line in self._lines) > 1

    @cached_property
    def _has_code(self) -> bool:
        return any(_CODE.search(line, 0, _LONGEST_LINE) for line in self._lines) or self._has_yaml
