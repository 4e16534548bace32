"""Finds the tables in a text, with the offsets of their cells.

It reads CSV, TSV, Markdown, the output of SQL clients, columns aligned with spaces, rows in brackets (SQL's VALUES,
arrays of arrays) and records with the same keys (JSON, JSON Lines, Python). Each line is read a bounded number of
times.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from nymgate import pacing

Cell = tuple[int, int]
"""Where a cell's value starts and ends, without its quotes and padding."""
Row = list[Cell]


class Table(NamedTuple):
    rows: list[Row]
    syntax: Literal["delimited", "aligned", "brackets", "records"]
    has_header: bool = False
    """Whether the syntax shows the first row to be a header. If not, it may still be one."""


_MARKS = "|│\t;,"
# The csv module would do, but for the offsets.
_CELLS = {
    mark: re.compile(rf"""[ \n]*+(?:"((?:[^"]|"")*+)"|'((?:[^']|'')*+)'|([^{mark}]*+))[ \r\n]*+(?:[{mark}]|\Z)""")
    for mark in _MARKS
}
_LONGEST_ROW = 4000
_RULER = re.compile(r"[ +|:│├┼┤╞╪╡]*+[-=─═]{2}[-=─═ +|:│├┼┤╞╪╡\r]*+")
# A delimiter, a gutter or a ruler. It starts with one class, which is quicker to search for.
_DIVIDER = re.compile(r"[|│\t;, =─═-](?:(?<![ =─═-])|(?<=\S ) |(?<! )[-=─═])")
# An agent reads a file with its lines numbered. With no other delimiter after it, the number is a column of a TSV file.
_LINE_NUMBER = re.compile(r"(?m)^ {0,8}\d{1,6}(?:→|\t(?=[^\t\n]*+$)(?=.*?(?:[|;]|,\S|\S  |--)))")
_QUOTED_BREAK = re.compile(r'"(?<=[,;\t]")[^"\n]*+\n')
_OPEN_QUOTE = re.compile(r'(?:[^"]|"[^"]*+")*+(?<=[,;\t])"[^"]*+')
_ALIGNED_CELL = re.compile(r"\S++(?: \S++)*+")
_GUTTER = re.compile(r"\S  ++\S")

_BRACKET_ROW = re.compile(r"""[(\[]((?:[^()\[\]{}'"]|'[^'\n]{0,500}+'|"[^"\n]{0,500}+"|\(\)){3,2000}+)[)\]]""")
_NEXT_ROW = re.compile(r"[)\]]\s{0,40}+(?:,|(?i:values))\s{0,40}+(?=[(\[])")
_BETWEEN_ROWS = re.compile(r"\s*+(?:,|(?P<values>values))\s*+", re.IGNORECASE)
_PAIR = re.compile(
    r"""(?P<quote>["'])(?P<key>\w[\w .-]{0,40}+)(?P=quote):[ ]?
    (?:"(?P<double>[^"\n]{0,300}+)"|'(?P<single>[^'\n]{0,300}+)'|(?P<bare>[\w.+-]{1,40}+))(?=[,}\s])""",
    re.VERBOSE,
)
_BRACE = re.compile(r"[{}]")


def find_tables(text: str) -> list[Table]:
    """Every table of two rows or more."""
    tables = [*_bracketed(text), *_records(text)]
    if "\n" not in text:
        return tables
    lines = _lines(text)
    if ("\t" in text or "→" in text) and _LINE_NUMBER.search(text):
        lines = [(number.end() if (number := _LINE_NUMBER.match(text, *it)) else it[0], it[1]) for it in lines]
    marks = [mark for mark in _MARKS if mark in text]
    written = [text[start:end] for start, end in lines]
    openers = {index for mark in marks for index, line in enumerate(written) if mark in line}
    openers.update(index for index, line in enumerate(written) if "  " in line.strip())
    after = 0
    for index in sorted(openers - {len(lines) - 1}):
        may_be_rows = index >= after and _DIVIDER.search(text, *lines[index + 1])
        if may_be_rows and (found := _delimited(text, lines, index) or _aligned(text, lines, index)):
            table, after = found
            tables.append(table)
    return tables


def is_form_line(cells: Sequence[str]) -> bool:
    """Whether the cells are labels and their values in turn, and so no header: `Name:`, `Ann Rudd`, `Ward:`, `4`."""
    labels, values = cells[::2], cells[1::2]
    is_filled = len(cells) > 2 or any(" " in value for value in values)  # `Name:` and `Age` may be two titles
    return is_filled and all(it.endswith(":") for it in labels) and not any(it.endswith(":") for it in values)


def _lines(text: str) -> list[Cell]:
    """A line break inside a quoted cell does not end its line."""
    starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
    lines = [(start, after - 1) for start, after in pairwise(starts)]
    joined: list[Cell] = []
    done = 0
    for opening in _QUOTED_BREAK.finditer(text):
        index = bisect_right(starts, opening.start()) - 1
        start, end = lines[index]
        is_open = index >= done and text.count('"', start, end) % 2 and _OPEN_QUOTE.fullmatch(text, start, end)
        closing = text.find('"', end, end + 500) if is_open else -1
        if closing > 0 and text[closing + 1 : closing + 2] in ",;\t\r\n":
            last = bisect_right(starts, closing) - 1
            joined += [*lines[done:index], (start, lines[last][1])]
            done = last + 1
    return joined + lines[done:]


def _delimited(text: str, lines: list[Cell], first: int) -> tuple[Table, int] | None:
    """The table that starts at this line, and the line after it."""
    start, end = lines[first]
    line = text[start:end]
    mark = next((mark for mark in _MARKS if mark in line), None)
    if not mark or len(line) > _LONGEST_ROW or line.lstrip().startswith(("{", "(", '["', "['")):
        return None
    following = text[slice(*lines[first + 1])]
    slack = mark != ","
    may_fit = abs(following.count(mark) - line.count(mark)) <= slack or '"' in line or '"' in following
    if not (may_fit and mark in following) and not _RULER.fullmatch(following):
        return None
    rows, has_header, after = [_split(text, mark, start, end)], False, first + 1
    if sum(low < high for low, high in rows[0]) < 2 or _RULER.fullmatch(line):
        return None
    for index in range(first + 1, len(lines)):
        pacing.checkpoint()
        if _RULER.fullmatch(text, *lines[index]):
            has_header |= len(rows) == 1
        elif len(row := _split(text, mark, *lines[index])) > 1 and abs(len(row) - len(rows[0])) <= slack:
            rows.append(row)
        elif len(rows) > 2 and index == after and len(row) > 1:
            continue  # One ragged row does not end a table.
        else:
            break
        after = index + 1
    return (Table(rows, "delimited", has_header), after) if len(rows) > 1 else None


def _split(text: str, mark: str, start: int, end: int) -> Row:
    cells = []
    while start < end and (match := _CELLS[mark].match(text, start, end)):
        first, last = match.span(match.lastindex or 0)
        value = text[first:last]
        last = first + len(value.rstrip(" *`\r\n"))
        cells.append((min(last, first + len(value) - len(value.lstrip(" *`\n"))), last))
        start = match.end()
    return cells + [(end, end)] * (text[end - 1 : end] == mark)


def _aligned(text: str, lines: list[Cell], first: int) -> tuple[Table, int] | None:
    """Columns with two spaces or more between them. A cell starts or ends where the first row's does."""
    start, end = lines[first]
    if end - start > _LONGEST_ROW or text.find("  ", start, end) < 0 or not _GUTTER.search(text, start, end):
        return None
    rows = [[cell.span() for cell in _ALIGNED_CELL.finditer(text, start, end)]]
    starts = {low - start: number for number, (low, _) in enumerate(rows[0])}
    ends = {high - start: number for number, (_, high) in enumerate(rows[0])}
    has_header, after = False, first + 1
    for index in range(first + 1, len(lines)):
        start, end = lines[index]
        if _RULER.fullmatch(text, start, end):
            has_header |= len(rows) == 1
        else:
            cells = [cell.span() for cell in _ALIGNED_CELL.finditer(text, start, end)]
            placed = {starts.get(low - start, ends.get(high - start, -1)): (low, high) for low, high in cells}
            placed.pop(-1, None)
            if len(placed) < max(2, len(cells) - 1, len(starts) // 2):
                break
            rows.append([placed.get(number, (start, start)) for number in range(len(starts))])
        after = index + 1
    is_table = len(rows) > 2 - has_header and not _RULER.fullmatch(text, *lines[first])
    return (Table(rows, "aligned", has_header), after) if is_table else None


def _bracketed(text: str) -> Iterator[Table]:
    """Rows in brackets. INSERT statements that name the same columns make one table."""
    if not _NEXT_ROW.search(text):
        return
    inserted: dict[str, list[Row]] = {}
    runs: list[list[Row]] = []
    rows: list[Row] = []
    previous = None
    for match in _BRACKET_ROW.finditer(text):
        between = previous and _BETWEEN_ROWS.fullmatch(text, previous.end(), match.start())
        if previous and between and between["values"]:
            rows = inserted.setdefault(previous[1], [_split(text, ",", *previous.span(1))])
        elif previous and between and not rows:
            runs.append(rows := [_split(text, ",", *previous.span(1))])
        elif not between:
            rows = []
        if rows:
            rows.append(_split(text, ",", *match.span(1)))
        previous = match
    yield from (Table(rows, "brackets", has_header=True) for rows in inserted.values())
    yield from (Table(rows, "brackets") for rows in runs if len(rows[0]) > 1 and len(set(map(len, rows))) == 1)


def _records(text: str) -> Iterator[Table]:
    """Objects with the same keys in the same order. The first one's keys are the header."""
    if text.count("{") < 2 or ('":' not in text and "':" not in text):
        return
    records: list[list[re.Match[str]]] = []
    for pair in _PAIR.finditer(text):
        if not records or _BRACE.search(text, records[-1][-1].end(), pair.start()):
            records.append([])
        records[-1].append(pair)
    alike = defaultdict(list)
    for record in records:
        alike[tuple(pair["key"] for pair in record)].append(record)
    for group in alike.values():
        if len(group) > 1:
            rows = [[pair.span(pair.lastindex or 0) for pair in record] for record in group]
            yield Table([[pair.span("key") for pair in group[0]], *rows], "records", has_header=True)
