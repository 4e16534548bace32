"""CSV and TSV. Only the cells that change are written again, which the csv module can't do."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from nymgate.app.files.plain import decode
from nymgate.app.files.texts import Piece, Texts, Writer, piece
from nymgate.pacing import checkpoint

_DELIMITERS = "\t;,|"  # on a tie the earlier wins: commas are common inside cells
_CELL = {
    mark: re.compile(rf'(?P<cell>[ ]*+"(?P<quoted>(?:[^"]++|"")*+)"[ ]*+|[^{mark}\r\n]*+)(?P<end>[{mark}]|\r\n?|\n|\Z)')
    for mark in _DELIMITERS
}
_ROWS_SAMPLED = 200
# A phone number or a handle starts like a formula, but can call nothing.
_FORMULA = re.compile(r"\s*+(?![+-][\d\s().-]*\Z|@\w+\Z)[=+@-]")


def read(data: bytes, texts: Texts) -> Writer:
    text, encode = decode(data)
    delimiter = max(_DELIMITERS, key=lambda mark: _regularity(text, mark))
    cells: list[tuple[re.Match[str], Piece]] = []
    rows = []
    for row in _rows(text, delimiter):
        checkpoint()
        cells += [(cell, piece(_value(cell))) for cell in row]
        rows.append([[item] for _, item in cells[-len(row) :]])
    texts.add(texts.table(rows))

    def written(cell: re.Match[str], item: Piece) -> str:
        if not item.is_edited:
            return cell[0]
        value = f"'{item.text}" if texts.restoring and _FORMULA.match(item.text) else item.text
        needs_quotes = value.startswith('"') or any(sign in value for sign in f"{delimiter}\r\n")
        if cell["quoted"] is not None or needs_quotes:
            value = '"' + value.replace('"', '""') + '"'
        return value + cell["end"]

    return lambda: encode("".join(written(*cell) for cell in cells))


def _rows(text: str, delimiter: str) -> Iterator[list[re.Match[str]]]:
    row = []
    for cell in _CELL[delimiter].finditer(text):
        row.append(cell)
        if cell["end"] != delimiter:
            yield row
            row = []


def _value(cell: re.Match[str]) -> str:
    return cell["cell"] if cell["quoted"] is None else cell["quoted"].replace('""', '"')


def _regularity(text: str, delimiter: str) -> int:
    """How many rows have the same number of cells. A title above the header misleads `csv.Sniffer`, but not this."""
    widths = Counter(len(row) for row in islice(_rows(text, delimiter), _ROWS_SAMPLED) if len(row) > 1)
    return max(widths.values(), default=0)
