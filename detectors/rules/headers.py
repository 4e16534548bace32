"""Reads a table's header, so that each title labels every cell below it."""

import re
from collections.abc import Iterator

from nymgate.detectors.rules.document import Document
from nymgate.detectors.rules.labels import Label
from nymgate.detectors.rules.values import PERSONAL_TOPICS, Field
from nymgate.detectors.tables import Row, find_tables, is_form_line

_NOT_A_TITLE = re.compile(r"[=@{]|\d{5}|\w\(|[a-z]{2}\.[a-z]{2}|^(?:from|import|def|return) ")
_DIVIDER = re.compile(r"[|│\t;,]|\S  +\S")
_CODE = re.compile(r"[={]|\A\s*(?:from|import|def|return) ")
_NUMBER_COLUMN = re.compile(r"(?i)[ _.]*(?:id|no|number|num|ref|номер|№|#)?[ _.]*")

Column = tuple[str, str] | None
"""The topic and the title of a column whose title is a label."""


def find_fields(doc: Document) -> Iterator[Field]:
    """Each cell under a title that is a label. A record's keys stand beside their values, and are read there."""
    for table in find_tables(doc.text) if any(_may_be_a_title(doc, label) for label in doc.labels) else ():
        columns: list[Column] = []
        for row in table.rows if table.syntax != "records" else ():
            if any(columns):
                yield from _fields(columns, row)
            elif doc.labels_between(row[0][0], row[-1][1]):
                columns = _header(doc, row)


def _may_be_a_title(doc: Document, label: Label) -> bool:
    """Whether its line has a delimiter or a gutter, and nothing that only code has. Most texts need no parsing."""
    line = doc.before(label.start, 80).rpartition("\n")[2] + doc.text[label.start : label.end + 80].partition("\n")[0]
    return label.topic != "impersonal" and bool(_DIVIDER.search(line)) and not _CODE.search(line)


def _header(doc: Document, cells: Row) -> list[Column]:
    if len(cells) < 2:
        return []
    titles = [doc.text[start:end].rpartition(": ")[2] for start, end in cells]
    is_wrapped_list = doc.text.startswith(",", cells[-1][0] - 1) and not titles[-1]
    is_long = [len(title.split()) > 5 for title in titles]
    is_prose = sum(is_long) * 3 > len(titles) or any(map(_NOT_A_TITLE.search, titles))
    if is_wrapped_list or is_prose or is_form_line(titles) or sum(map(bool, titles)) < 2:
        return []
    columns = [
        None if long else _column(doc, end - len(title), end)
        for title, long, (_, end) in zip(titles, is_long, cells, strict=True)
    ]
    if not any(column and column[0] in PERSONAL_TOPICS for column in columns):
        return [None if column and column[0] == "name" else column for column in columns]
    return columns


def _column(doc: Document, start: int, end: int) -> Column:
    labels = [label for label in doc.labels_between(start, end) if label.end <= end]
    if not labels or any(label.topic == "impersonal" for label in labels):
        return None
    label = max(labels, key=lambda label: (label.topic.isupper(), label.topic != "ref"))
    if label.topic in ("ref", "code"):
        return None
    rest = doc.text[start : label.start] + doc.text[label.end : end]
    if label.topic in ("name", "party", "holding", "user") and not _NUMBER_COLUMN.fullmatch(rest):
        return None  # "Client type", "Product name"
    return label.topic, doc.text[start:end]


def _fields(columns: list[Column], cells: Row) -> Iterator[Field]:
    for column, (start, end) in zip(columns, cells, strict=False):
        if column and start < end:
            yield Field(*column, start, end, is_cell=True)
