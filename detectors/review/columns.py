"""Judges a table by column: all of a column of people is hidden, and a column of towns or products stays."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from nymgate import pacing
from nymgate.detectors.review.titles import Subject, subject_of
from nymgate.detectors.rules.values import BLANKS, NOBODY, words
from nymgate.detectors.tables import Cell, Row, Table, is_form_line
from nymgate.detectors.words import WORD, has_full_name, look_up, split_words
from nymgate.types import STRICT_KINDS, Span

_FEWEST_ROWS = 4  # to judge a column by its cells alone
_MOST = 0.7
_MAJORITY = 0.6
_SOME = 0.3
_LONGEST_CELL = 7  # words; a longer cell is prose
_RECENT_YEARS = 14

_DATE = re.compile(r"(?:\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{2,4})")
_MEASURE = re.compile(
    r"""[-+(]?[£$€₽]?[ ]?(?:\d{1,5}|\d{1,3}(?:,\d{3})+|\d[\d ,]{0,14}[.,]\d{1,2}|\d{1,3}[ ]\d{3})
        [ ]?(?:[%£$€₽)]|руб\.?)?
    | (?:ord|inv|po|so|sku|txn|арт|зак)[-_ ]?[\d/-]{2,14}
    | (?:[\d./-]{8,10}[T ])?\d\d?:\d\d[\d:.,]*(?:Z|[ ]?[+-][\d:]{2,5}|[ ]?[AP]M|[ ]UTC)?
    | [0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12} | [yntf]|yes|no|true|false|да|нет""",
    re.IGNORECASE | re.VERBOSE,
)
_NAME = re.compile(r"(?:[^\W\d_]+[ .,'’-]{0,2}+){1,7}")
_SOMEONE = re.compile(r"(?i)\b(?:for|to|from|by|with|ask|call|cc|для|от|у|с|к)\s")
_TO_SOMEONE = re.compile(rf"{_SOMEONE.pattern}\Z")
_TOTALS = words("total subtotal average unassigned vacant итого всего вакансия")
_NO_NAME = NOBODY | _TOTALS
_DEMOTED = {"PERSON": "PUBLIC_PERSON", "ORG": "PUBLIC_ORG", "ADDRESS": "LOCATION", "DOB": "DATE"}
"""What a needless guess becomes, so that the strict profile still hides it."""
_NEVER_BY_CHANCE = ("EMAIL", "SECRET", "CARD", "IBAN", "PERSON", "ORG", "USERNAME", "IP")


@dataclass(eq=False)
class Column:
    """The cells of one column, and what its title says that they are."""

    text: str
    cells: list[Cell]
    subject: Subject = ""
    is_header: bool = False
    table: Sequence["Column"] = ()
    neighbours: Sequence["Column"] = ()

    @cached_property
    def values(self) -> Counter[str]:
        """How often each value occurs, blanks aside."""
        values = (self.text[start:end] for start, end in self.cells)
        return Counter(it for it in values if any(map(str.isalnum, it)) and it.lower() not in ("null", "none", "n/a"))

    def share(self, test: Callable[[str], object]) -> float:
        """The share of its distinct values that pass a test."""
        return sum(bool(test(value)) for value in self.values) / max(1, len(self.values))

    @cached_property
    def has_first_names(self) -> bool:
        return len(self.values) > 2 and self.share(lambda it: it.isalpha() and look_up(it).is_given_name) >= _MOST

    @cached_property
    def is_beside_first_names(self) -> bool:
        return any(column.has_first_names for column in self.neighbours)

    @cached_property
    def usual_outline(self) -> str:
        return Counter(map(_outline, self.values)).most_common(1)[0][0] if self.values else ""

    @cached_property
    def ordinary(self) -> Subject:
        """Whether it holds "places" or other "things" that are nobody's. It depends on the text alone."""
        if self.subject == "dates":  # The title "Date" may stand for "Date of birth".
            return "" if self.share(lambda it: _DATE.fullmatch(it) and not _is_recent(it)) >= _MOST else "things"
        if self.subject:
            return self.subject if self.subject in ("places", "things") else ""
        if self.is_header or self.values.total() < _FEWEST_ROWS:
            return ""
        if self.share(lambda it: _MEASURE.fullmatch(it) or _is_recent(it)) >= 0.9:
            return "things"
        if self.share(_is_place) >= _MOST and not self.has_first_names and not self.is_beside_first_names:
            return "places"
        return "things" if self.share(_is_thing) >= _MAJORITY else ""


class Columns:
    """The columns of all the tables in one text."""

    def __init__(self, text: str, tables: Iterable[Table]) -> None:
        self._text = text
        self._tables = [columns for table in tables if (columns := columns_of(text, table))]
        placed = {cell: it for columns in self._tables for it in columns for cell in it.cells if cell[0] < cell[1]}
        self._cells: list[Cell] = []
        for cell in sorted(placed, key=lambda cell: (cell[1], -cell[0])):  # Of nested cells, the inner one counts.
            if not self._cells or cell[0] >= self._cells[-1][1]:
                self._cells.append(cell)
        self._starts, self._ends = [start for start, _ in self._cells], [end for _, end in self._cells]
        self._columns = placed

    def cut(self, spans: list[Span]) -> list[Span]:
        """The spans, cut where they run from one cell into the next."""
        return [part for span in spans for part in self._parts(span)] if self._cells else spans

    def judge(self, ruled: list[Span], guessed: list[Span]) -> tuple[list[Span], list[Span], list[Span]]:
        """The rules' spans and the tagger's cut ones as their columns leave them, and the cells to hide as well."""
        if not self._cells:
            return ruled, guessed, []
        whole = set(ruled)
        ruled = self.cut(ruled)
        votes = self._votes([*ruled, *guessed])
        ruled = [span for span in ruled if not self._is_chance(span, votes, was_cut=span not in whole)]
        hidden = [span for columns in self._tables for span in self._private_cells(columns, votes)]
        taken = {(span.start, span.end) for span in hidden}
        guessed = [kept for span in guessed if self._cell(span) not in taken and (kept := self._weigh(span, votes))]
        return ruled, guessed, hidden

    def is_coincidence(self, span: Span) -> bool:
        """Whether a value that is known from elsewhere is only a word or an amount in an ordinary column."""
        if not (cell := self._cell(span)) or not self._columns[cell].ordinary:
            return False
        if span.kind in ("PERSON", "ORG"):
            return self._text[span.start : span.end].isalpha() and self._is_ordinary_cell(span, cell)
        return bool(_MEASURE.fullmatch(self._text, *cell)) and cell != (span.start, span.end)

    def _cell(self, span: Span) -> Cell | None:
        """The cell that holds all of a span."""
        index = bisect_right(self._starts, span.start) - 1
        return self._cells[index] if index >= 0 and span.end <= self._cells[index][1] else None

    def _parts(self, span: Span) -> Iterator[Span]:
        first = bisect_right(self._ends, span.start)
        last = bisect_left(self._starts, span.end)
        is_in_one_cell = first + 1 == last and self._starts[first] <= span.start and span.end <= self._ends[first]
        if span.kind == "SECRET" or first >= last or is_in_one_cell:
            yield span
            return
        position = span.start
        for low, high in [*self._cells[first:last], (span.end, span.end)]:
            if low > position and (stray := re.search(r"(?s)[^\W_](?:.*[^\W_])?", self._text[position:low])):
                yield replace(span, start=position + stray.start(), end=position + stray.end())
            if max(low, span.start) < (position := min(high, span.end)):
                yield replace(span, start=max(low, span.start), end=position)

    def _votes(self, spans: Iterable[Span]) -> dict[Column, Counter[str]]:
        """For each column and type, the number of cells that are mostly one private value of that type."""
        voted = {
            (cell, span.kind)
            for span in spans
            if span.kind not in STRICT_KINDS
            and (cell := self._cell(span))
            and (span.end - span.start) * 2 >= cell[1] - cell[0]
        }
        votes: dict[Column, Counter[str]] = defaultdict(Counter)
        for cell, kind in sorted(voted):
            votes[self._columns[cell]][kind] += 1
        return votes

    def _is_chance(self, span: Span, votes: dict[Column, Counter[str]], *, was_cut: bool) -> bool:
        """Whether a rule matched one order number or article among many like it, under a title that says so."""
        if not (cell := self._cell(span)) or span.kind in STRICT_KINDS:
            return False
        column = self._columns[cell]
        value = self._text[slice(*cell)]
        if was_cut and column.ordinary and span.source in ("checksum", "phone"):  # numbers that stand side by side
            return bool(column.subject) or cell != (span.start, span.end) or not value.isdigit()
        if not (column.subject and column.ordinary) or span.kind in _NEVER_BY_CHANCE:
            return False
        if was_cut:
            return span.kind == "ADDRESS" and column.ordinary == "places" and not any(map(str.isdigit, value))
        is_rare = votes[column][span.kind] < _SOME * column.values.total()
        return span.source == "after a name" or (is_rare and _outline(value) == column.usual_outline)

    def _private_cells(self, columns: list[Column], votes: dict[Column, Counter[str]]) -> Iterator[Span]:
        kinds = {column: _voted_kind(column, votes[column]) for column in columns}
        is_about_people = any(kinds.values())
        for column in columns:
            kind = kinds[column] or ("PERSON" if _has_names(column, votes[column], is_about_people) else "")
            for start, end in column.cells if kind else ():
                pacing.checkpoint()
                span = Span(start, end, kind, "like its column")
                if self._cell(span) == (start, end) and _fits(self._text[start:end], kind, column):
                    yield span

    def _weigh(self, span: Span, votes: dict[Column, Counter[str]]) -> Span | None:
        """What becomes of a guess."""
        if span.kind in STRICT_KINDS or not (cell := self._cell(span)):
            return span
        pacing.checkpoint()
        column, value = self._columns[cell], self._text[slice(*cell)]
        if column.is_header:
            return None if subject_of(value) or _is_plain(value) else span
        if not column.ordinary:
            return None if value.lower() in _TOTALS else span
        if (not column.subject and _is_backed(span.kind, column, votes)) or not self._is_ordinary_cell(span, cell):
            return span
        kind = "LOCATION" if column.ordinary == "places" else _DEMOTED.get(span.kind)
        return replace(span, kind=kind) if kind else None

    def _is_ordinary_cell(self, span: Span, cell: Cell) -> bool:
        """An ordinary column may still hold a stray name, phone or remark."""
        column, value = self._columns[cell], self._text[slice(*cell)]
        if _MEASURE.fullmatch(value) or _DATE.fullmatch(value):
            return True
        if len(value.split()) > _LONGEST_CELL or _TO_SOMEONE.search(self._text, cell[0], span.start):
            return False
        is_repeated = column.values[value] > 1
        if column.ordinary == "places" and (_is_place(value) or (is_repeated and _NAME.fullmatch(value))):
            return True
        if has_full_name(value):
            return False
        if span.kind == "ADDRESS":
            return not any(map(str.isdigit, self._text[span.start : span.end]))
        if span.kind in ("PERSON", "ORG"):  # With no title, a cell that occurs once may be a note: "Dave off sick".
            is_first_name = value.isalpha() and look_up(value).is_given_name and not look_up(value).is_word
            is_a_category = is_repeated and not is_first_name
            return bool(column.subject) or is_a_category or _is_plain(self._text[span.start : span.end])
        if span.kind == "EMAIL" or not column.subject:
            is_words = _is_plain(value) or (is_repeated and " " in value and span.kind != "EMAIL")
            return is_words and not any(map(str.isdigit, value))
        return not re.search(r"\d{3}", value) or _outline(value) == column.usual_outline


def columns_of(text: str, table: Table) -> list[Column]:
    """The table's columns, and then its header as one more."""
    header, *rows = table.rows
    subjects = [subject_of(text[start:end].rpartition(": ")[2]) for start, end in header]
    if not table.has_header and not _is_header(text, header, rows, subjects):
        is_a_list = table.syntax == "delimited" and text[header[1][0] - 2 : header[1][0]] in (", ", "; ")
        if is_a_list or len(table.rows) < 3:
            return []  # Lines of prose or of addresses may have as many commas.
        header, rows, subjects = [], table.rows, [""] * len(header)
    columns = [
        Column(text, [row[number] for row in rows if number < len(row)], subject)
        for number, subject in enumerate(subjects)
    ]
    for number, column in enumerate(columns):
        column.table = columns
        column.neighbours = [*columns[max(0, number - 1) : number], *columns[number + 1 : number + 2]]
    return [*columns, Column(text, header, is_header=True)]


def is_settled(column: Column, cell: Cell, is_hidden: bool) -> bool:
    """Whether a cell fares the same whatever the tagger guesses in it. `is_hidden` says that a rule found all of it."""
    value = column.text[cell[0] : cell[1]]
    if value not in column.values:
        return True
    if not column.ordinary:
        return is_hidden or (column.subject == "people" and _fits(value, "PERSON", column))
    if not column.subject:  # The guesses may show what the column is.
        return False
    if _MEASURE.fullmatch(value) or _DATE.fullmatch(value):
        return True
    may_name_someone = "." in value or _SOMEONE.search(value) or has_full_name(value)  # as "ann.rudd" does
    return bool(_NAME.fullmatch(value)) and not may_name_someone


def _is_header(text: str, first: Row, rows: list[Row], subjects: list[Subject]) -> bool:
    titles = [text[start:end].rpartition(": ")[2] for start, end in first]
    if is_form_line(titles):
        return False
    if any("@" in title or re.search(r"=|\w\(\W|\d{5}|\d[./:-]\d|\A\d{1,3}\Z", title) for title in titles):
        return False
    if sum(len(title.split()) > 5 for title in titles) * 3 > len(titles):
        return False
    known = sum(map(bool, subjects))
    has_numbers_below = any(text[start:end][:1].isdigit() for start, end in rows[0])
    return known * 2 > sum(map(bool, titles)) or (known > 0 and has_numbers_below)


def _voted_kind(column: Column, votes: Counter[str]) -> str:
    """The type that most of a column's cells were found to be. Of organisations, some are public and some not."""
    if column.subject == "people":
        return "PERSON"
    if not votes or column.is_header or column.ordinary:
        return ""
    kind, count = votes.most_common(1)[0]
    return kind if kind != "ORG" and count >= max(3, _MAJORITY * column.values.total()) else ""


def _is_backed(kind: str, column: Column, votes: dict[Column, Counter[str]]) -> bool:
    """With no title, short numbers may be PINs, recent dates birthdays, places surnames, and things firms."""
    if kind == "ADDRESS" and any(votes[neighbour][kind] for neighbour in column.neighbours):
        return True
    has_other_people = any(not other.ordinary and votes[other][kind] > 2 for other in column.table)
    if kind == "PERSON" and (has_other_people or len(column.values) < column.values.total()):
        return False
    if kind == "ORG" and column.share(str.islower) >= 0.2:
        return False
    if kind in ("ID", "SECRET") and column.share(lambda it: it.isdigit() and len(it) > 3) < _MOST:
        return False
    return votes[column][kind] >= (_SOME if kind == "ORG" else _MAJORITY) * column.values.total()


def _has_names(column: Column, votes: Counter[str], is_about_people: bool) -> bool:
    """The lexicon knows names that the tagger passed over. But they may be authors or players, so it needs support."""
    if column.is_header or column.ordinary or column.values.total() < 3:
        return False
    if not is_about_people and votes["PERSON"] < _SOME * column.values.total():
        return False
    if column.has_first_names or column.share(has_full_name) >= _MAJORITY:
        return True
    is_surname = column.share(lambda it: it.istitle() and _NAME.fullmatch(it) and not look_up(it).is_plain)
    return column.is_beside_first_names and is_surname >= _MOST


def _fits(value: str, kind: str, column: Column) -> bool:
    """Whether a cell can be one more value of its column's type."""
    if value.lower() in (_NO_NAME if kind in ("PERSON", "USERNAME") else BLANKS) or value not in column.values:
        return False
    if kind == "PERSON":
        is_remark = column.subject != "people" and _is_plain(value)
        return bool(_NAME.fullmatch(value)) and not is_remark and not re.search(r"(?i)\b(?:ltd|llc|ооо|ао)\b", value)
    if kind in ("EMAIL", "IP"):
        return kind == "EMAIL" and "@" in value and " " not in value
    if kind in ("USERNAME", "SECRET"):
        return " " not in value
    return len(value.split()) <= 2 * _LONGEST_CELL and sum(map(str.isdigit, value)) >= (1 if kind == "ADDRESS" else 3)


def _outline(value: str) -> str:
    return re.sub(r"[^\W\d]", "a", re.sub(r"\d", "0", value))


def _is_recent(value: str) -> bool:
    year = _DATE.fullmatch(value) and re.search(r"\d{4}", value)
    return bool(year and int(year[0]) > date.today().year - _RECENT_YEARS)


def _is_place(value: str) -> bool:
    if not _NAME.fullmatch(value) or not value[0].isupper():
        return False
    return look_up(value).is_place or all(look_up(word).is_place for word in WORD.findall(value) if word[0].isupper())


def _is_plain(value: str) -> bool:
    parts = split_words(value)
    return bool(parts) and all(look_up(word).is_plain for word in parts)


def _is_thing(value: str) -> bool:
    """Whether it is a short phrase with an everyday word that is not written as a name."""
    parts = [word for word in WORD.findall(value) if len(word) > 2]
    is_everyday = (look_up(it).is_plain or (it.islower() and " " in value and look_up(it).is_word) for it in parts)
    return len(parts) <= 4 and any(is_everyday) and not has_full_name(value) and not re.search(r"\d{4}", value)
