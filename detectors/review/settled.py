"""Blanks out the rows of a long table that the tagger need not read, since its guesses would change nothing."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from nymgate import pacing
from nymgate.detectors.policy import Policy
from nymgate.detectors.review.columns import Column, columns_of, is_settled
from nymgate.detectors.spans import merge, spliced
from nymgate.detectors.tables import Cell, Row, Table
from nymgate.types import STRICT_KINDS, Span

_FEWEST_ROWS = 100
_ALWAYS_READ = 10  # rows, from the first


def without_settled_rows(text: str, tables: Iterable[Table], ruled: Iterable[Span], policy: Policy) -> str:
    """The text with spaces in place of each settled row. Its length stays.

    A row is settled if each of its cells is hidden already, or will stay visible whatever the tagger guesses.
    """
    long = [table for table in tables if len(table.rows) >= _FEWEST_ROWS]
    # In an ordinary column, a guess becomes a place or a well-known name. It counts if the policy hides those.
    if not long or any(policy.action(kind) != "keep" for kind in STRICT_KINDS):
        return text
    hidden = {(it.start, it.end) for it in merge(it for it in ruled if policy.action(it.kind) != "keep")}
    rows = merge(_extent(row) for table in long for row in _settled_rows(text, table, hidden))
    return spliced(text, ((row.start, row.end, " " * (row.end - row.start)) for row in rows))


def _extent(row: Row) -> Span:
    """The last cell may not end last: an aligned table puts an empty cell at the start of its line."""
    return Span(row[0][0], max(end for _, end in row), "")


def _settled_rows(text: str, table: Table, hidden: set[Cell]) -> Iterator[Row]:
    columns = columns_of(text, table)[:-1]
    usual = _between_cells(text, table.rows[1])
    counters = [_is_a_counter(column) for column in columns]
    for row in table.rows[_ALWAYS_READ:]:
        pacing.checkpoint()
        if len(row) != len(columns) or not _has_only_cells(_between_cells(text, row), usual):
            continue
        cells = zip(row, columns, counters, strict=True)
        if all(counts or is_settled(column, cell, cell in hidden) for cell, column, counts in cells):
            yield row


def _between_cells(text: str, row: Row) -> list[str]:
    return [text[left[1] : right[0]] for left, right in pairwise(row)]


def _has_only_cells(between: Sequence[str], usual: Sequence[str]) -> bool:
    """Whether the rest of a row is punctuation, or the same keys as in the first row, which is read."""
    return between == usual or not any(map(str.isalnum, "".join(between)))


def _is_a_counter(column: Column) -> bool:
    """Whether it has no telling title, and numbers the rows from 0 or 1."""
    first = 0 if "0" in column.values else 1
    return not column.subject and list(column.values) == list(map(str, range(first, first + len(column.cells))))
