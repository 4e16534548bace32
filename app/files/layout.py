"""Turns words and their positions into text in reading order: columns in turn, tables by row, wrapped lines joined.

PDF pages and OCR both give such words. No I/O.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import mean, median
from typing import NamedTuple

# Distances are in heights of a line.
_CELL_GAP = 1.25
_ALIGNED_CELL_GAP = 0.45
_PARAGRAPH_PITCH = 2.1
_TABLE_PITCH = 4.5
_PROSE_WORDS = 5  # in an average line of a column

_ENDS_A_LINE = re.compile(r"(?:[:;!?{}]|\w{5}\.|\))\Z")
_STARTS_A_LINE = re.compile(r"[-–—•●▪*#>$]\Z|\d{1,2}[.)]\Z")
_BROKEN_WORD = re.compile(r"\w-\Z|@[\w-]*\.?\w?\Z")


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def grown(self, x: float, y: float) -> "Box":
        return Box(self.left - x, self.top - y, self.right + x, self.bottom + y)

    def moved(self, x: float, y: float) -> "Box":
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def scaled(self, factor: float) -> "Box":
        return Box(*(edge * factor for edge in self))


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


class Word(NamedTuple):
    text: str
    box: Box
    is_upright: bool = True


class PageText(NamedTuple):
    text: str
    words: list[tuple[int, Word]]
    """Each word with its offset in the text."""


class _Run(NamedTuple):
    """Words of one line that are only a space apart."""

    words: list[Word]
    box: Box


_Line = list[_Run]
_Column = tuple[float, float]
_Tokens = Iterator[Word | str]


def arrange(words: Sequence[Word], keep_indents: bool = False, dividers: Sequence[Box] = ()) -> PageText:
    """`dividers` are the upright lines that may part the panes of a window.

    Words that are not upright, such as a note in the margin, come last.
    """
    panes = filter(None, _panes([word for word in words if word.is_upright], dividers))
    tokens = [token for pane in panes for token in ("\n", *_page(_lines(pane), keep_indents))][1:]
    tokens += [token for word in words if not word.is_upright for token in (word, " ")]
    text, placed = "", []
    for token in tokens:
        if isinstance(token, Word):
            placed.append((len(text), token))
        text += token.text if isinstance(token, Word) else token
    return PageText(text.rstrip(), placed)


def _panes(words: list[Word], dividers: Sequence[Box]) -> list[list[Word]]:
    """The lines of two panes are out of step with each other. Those of a table with rules are level."""
    for index, divider in enumerate(dividers):
        beside = [word for word in words if divider.top <= word.box.middle <= divider.bottom]
        left = [word for word in beside if word.box.left < divider.left]
        right = [word for word in beside if word.box.left >= divider.left]
        fewer, more = sorted(([_box(line) for line in _lines(side)] for side in (left, right)), key=len)
        level = sum(any(abs(box.middle - other.middle) < 0.3 * box.height for other in more) for box in fewer)
        if level < 0.7 * len(fewer):
            above = [word for word in words if word.box.middle < divider.top]
            below = [word for word in words if word.box.middle > divider.bottom]
            return [pane for part in (above, left, right, below) for pane in _panes(part, dividers[index + 1 :])]
    return [words]


def _lines(words: Sequence[Word]) -> list[_Line]:
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.middle):
        if rows and word.box.middle - rows[-1][0].box.middle < 0.4 * min(word.box.height, rows[-1][0].box.height):
            rows[-1].append(word)
        else:
            rows.append([word])
    rows = [sorted(row, key=lambda word: word.box.left) for row in rows]
    starts = [[run.box.left for run in _runs(row, ())[1:]] for row in rows]
    return [
        _runs(row, [left for near in starts[max(0, index - 3) : index + 4] for left in near])
        for index, row in enumerate(rows)
    ]


def _runs(row: list[Word], cell_starts: Sequence[float]) -> _Line:
    """A full cell leaves only a narrow gap, so one counts if cells of the lines nearby start at the same place."""
    groups = [[row[0]]]
    for before, word in pairwise(row):
        height = max(before.box.height, word.box.height)
        is_aligned = any(abs(word.box.left - left) < 0.1 * height for left in cell_starts)
        if word.box.left - before.box.right > height * (_ALIGNED_CELL_GAP if is_aligned else _CELL_GAP):
            groups.append([])
        groups[-1].append(word)
    return [_Run(group, around(word.box for word in group)) for group in groups]


def _box(line: _Line) -> Box:
    return around(run.box for run in line)


def _pitch(above: _Line, below: _Line) -> float:
    first, second = _box(above), _box(below)
    return (second.middle - first.middle) / max(1e-3, first.height, second.height)


def _merged(columns: Iterable[_Column], line: _Line) -> list[_Column]:
    merged: list[_Column] = []
    for left, right in sorted([*columns, *((run.box.left, run.box.right) for run in line)]):
        if merged and left <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(right, merged[-1][1])
        else:
            merged.append((left, right))
    return merged


def _bands(lines: list[_Line]) -> list[tuple[list[_Line], list[_Column]]]:
    """Groups of consecutive lines that have the same columns."""
    bands: list[tuple[list[_Line], list[_Column]]] = []
    for line in lines:
        band, columns = bands[-1] if bands else ([], [])
        merged = _merged(columns, line)
        if not band:
            belongs = False
        elif len(columns) == 1:
            belongs = len(line) == len(merged) == 1 or (len(merged) > 1 and _pitch(band[-1], line) < 0.9)
        else:
            belongs = len(merged) >= max(len(columns), len(line)) and _pitch(band[-1], line) < _TABLE_PITCH
        if belongs:
            band.append(line)
            bands[-1] = band, merged
        else:
            bands.append(([line], _merged((), line)))
    return bands


def _page(lines: list[_Line], keep_indents: bool) -> _Tokens:
    previous = None
    for band, columns in _bands(lines):
        if previous and _pitch(previous, band[0]) > _PARAGRAPH_PITCH:
            yield "\n"
        previous = band[-1]
        cells = [[[run for run in line if left <= run.box.left <= right] for left, right in columns] for line in band]
        if len(columns) > 1 and _is_table(cells):
            yield from _table(cells, columns)
            continue
        for index, column in enumerate(zip(*cells, strict=True)):
            yield "\n" * bool(index)
            yield from _paragraphs([line for line in column if line], keep_indents)


def _is_table(cells: list[list[_Line]]) -> bool:
    """The alternatives are columns of prose, and panes of a window whose lines have nothing to do with each other."""
    columns = [[cell for cell in column if cell] for column in zip(*cells, strict=True)]
    is_prose = [len(column) > 3 and mean(len(_words(cell)) for cell in column) >= _PROSE_WORDS for column in columns]
    full_rows = sum(map(all, cells))
    return not all(is_prose) and (not any(is_prose) or full_rows >= 0.8 * min(map(len, columns)))


def _table(cells: list[list[_Line]], columns: list[_Column]) -> _Tokens:
    lines = [[run for cell in line for run in cell] for line in cells]
    pitches = [_pitch(*pair) for pair in pairwise(lines)]
    row_pitch = max([pitch for pitch, line in zip(pitches, lines[1:], strict=True) if len(line) > 1], default=0)
    edges = [right for _, right in columns]
    rows = [[[cell] if cell else [] for cell in cells[0]]]
    for line, pitch in zip(cells[1:], pitches, strict=True):
        below = [(above, cell, edge) for above, cell, edge in zip(rows[-1], line, edges, strict=True) if cell]
        wraps = all(above and _overflows(above[-1], cell, edge) for above, cell, edge in below)
        is_partial = len(below) < sum(map(bool, rows[-1]))
        is_closer = pitch < 0.9 * row_pitch and pitch < 1.5
        if not (pitch < 0.9 or (wraps and (is_closer or (is_partial and pitch < 1.25)))):
            rows.append([[] for _ in columns])
        for above, cell in zip(rows[-1], line, strict=True):
            above += [cell] if cell else []
    for row in rows:
        for index, cell_lines in enumerate(row):
            yield "\t" * bool(index)
            yield from _joined(cell_lines)
        yield "\n"


def _paragraphs(lines: list[_Line], keep_indents: bool) -> _Tokens:
    whole = around(map(_box, lines))
    letter = median(word.box.width / len(word.text) for line in lines for word in _words(line)) or 1
    groups = [[lines[0]]]
    for above, line in pairwise(lines):
        if not _continues(above, line, whole.right):
            groups.append([])
        groups[-1].append(line)
    for index, group in enumerate(groups):
        if index and _pitch(groups[index - 1][-1], group[0]) > _PARAGRAPH_PITCH:
            yield "\n"
        indent = round((_box(group[0]).left - whole.left) / letter)
        yield " " * indent if keep_indents and 1 < indent <= 24 else ""
        yield from _joined(group)
        yield "\n"


def _continues(above: _Line, line: _Line, edge: float) -> bool:
    """Whether a line is the wrapped rest of the one above it."""
    first, second = _box(above), _box(line)
    return (
        _overflows(above, line, edge)
        and first.width > 10 * first.height
        and 0.7 * first.height < second.height < 1.4 * first.height
        and _pitch(above, line) < _PARAGRAPH_PITCH
        and not _ENDS_A_LINE.search(_words(above)[-1].text)
        and not _STARTS_A_LINE.match(_words(line)[0].text)
        and not any(word.text.endswith(":") for word in _words(line)[:3])
    )


def _overflows(above: _Line, line: _Line, edge: float) -> bool:
    """Whether the first word of a line would not have fitted at the end of the one above."""
    word = line[0].words[0].box
    return above[-1].box.right + 0.3 * word.height + word.width > edge


def _joined(lines: list[_Line]) -> _Tokens:
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        *words, last = _words(line)
        yield from (token for word in words for token in (word, " "))
        if following and _BROKEN_WORD.search(last.text):
            is_hyphenated = last.text[:-1].isalpha() and _words(following)[0].text[0].islower()
            yield last._replace(text=last.text[:-1]) if is_hyphenated and last.text.endswith("-") else last
        else:
            yield from (last, " " if following else "")


def _words(line: _Line) -> list[Word]:
    return [word for run in line for word in run.words]
