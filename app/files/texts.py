"""Collects the texts of a document, and writes each edit back to where its text is stored. No I/O."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import accumulate
from typing import Literal, NamedTuple

from nymgate.detectors.spans import spliced
from nymgate.pacing import checkpoint
from nymgate.types import NymgateError

SEAM = "\u2063"
"""Detectors read straight through this invisible character, but no placeholder may span it."""
BREAKS = frozenset(f"\t\r\n{SEAM}")
DELETED_TEXT = "Text that a tracked change deletes is left out."
CHARTS = "The data of charts is left out."

_MOST_CHARACTERS = 30_000_000
_MOST_UNPACKED = 200_000_000
_MOST_NESTED = 8
_INSIDE_A_CELL = str.maketrans("\t\n", "\r\r")

Pictures = Literal["text", "mask", "refuse"]
"""The values of the setting `pictures`."""

Writer = Callable[[], bytes]
"""Gives the document with its pieces as they now stand."""


class FileError(NymgateError):
    """A document can't be read or written. The message has neither its name nor its content."""


class TooLarge(FileError):
    """A limit is passed. The limits hold for a document together with all that is attached to it."""


class Role(Enum):
    BODY = auto()
    """What a reader of the document sees."""
    JSON = auto()
    ASIDE = auto()
    """Words outside the body: properties, alt text, deleted text."""
    AUTHOR = auto()
    """Each line names someone, whatever the detectors say."""
    LINK = auto()
    """Brackets are not allowed in it."""
    MARKUP = auto()
    """Names of styles and the like. They are only searched for values found elsewhere, and take no brackets."""


class Edit(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(slots=True, eq=False)
class Piece:
    """A string that is stored in one place: a run, a cell, an attribute."""

    text: str
    shown: str
    """What detectors read. Unless the piece is context, it is as long as the text was."""
    is_context: bool = False
    edits: Sequence[Edit] = ()
    """What was done to the text, by its offsets before."""

    @property
    def is_edited(self) -> bool:
        return bool(self.edits)


def piece(text: str) -> Piece:
    text = text.encode(errors="replace").decode()  # e-mail and PDF parsers can give lone surrogates
    return Piece(text, text)


def context(text: str, shown: str | None = None) -> Piece:
    """Text that is read with its neighbours, and never edited."""
    text = piece(text).text
    return Piece(text, text if shown is None else shown, is_context=True)


def joined(pieces: Iterable[Piece]) -> str:
    return "".join(item.text for item in pieces)


NEWLINE = context("\n")
TAB = context("\t")
# The matcher tells an entity's wordings apart by the text before each, so each kind of entry has a heading of its own.
_HEADINGS = {
    role: context("", sign * 10 + "\n")
    for role, sign in {Role.ASIDE: "·", Role.AUTHOR: "•", Role.LINK: "→", Role.MARKUP: "¶"}.items()
}


@dataclass
class Block:
    """Pieces that are read as one text."""

    role: Role
    pieces: list[Piece] = field(default_factory=list)
    is_plain: bool = False
    """It is one string, so a placeholder may span its lines."""
    is_picture: bool = False
    is_data: bool = False
    """A program will read it, so each value must be restored exactly as it was spelt."""

    @property
    def text(self) -> str:
        return "".join(item.shown for item in self.pieces)

    def edit(self, edits: Iterable[Edit]) -> None:
        """Apply sorted edits. One that spans pieces is written in the first, and clears its part of the rest."""
        starts = [0, *accumulate(len(item.shown) for item in self.pieces)]
        parts: defaultdict[int, list[Edit]] = defaultdict(list)
        for start, end, text in edits:
            index = bisect_right(starts, start) - 1
            while starts[index] < end:
                if self.pieces[index].shown and not self.pieces[index].is_context:
                    parts[index].append(Edit(max(0, start - starts[index]), end - starts[index], text))
                    text = ""
                index += 1
        for index, within in parts.items():
            item = self.pieces[index]
            item.text, item.edits = spliced(item.text, within), within


class Texts:
    """All the texts of a document and of its attachments."""

    def __init__(self, restoring: bool = False, pictures: Pictures = "text", is_text_only: bool = False) -> None:
        """With `is_text_only`, the document is read and will not be written."""
        self.restoring, self.pictures, self.is_text_only = restoring, pictures, is_text_only
        self.pictures_seen = 0
        self.warnings: dict[str, None] = {}
        self._blocks: list[Block] = []
        self._shared = {role: Block(role) for role in _HEADINGS}
        self._notes: dict[tuple[Role, str, str], Piece] = {}
        self._bindings: list[tuple[Piece, Callable[[str], object]]] = []
        self._characters = self._unpacked = self._depth = 0

    @property
    def blocks(self) -> list[Block]:
        return [block for block in [*self._blocks, *self._shared.values()] if block.pieces]

    def add(
        self, pieces: Iterable[Piece], role: Role = Role.BODY, is_picture: bool = False, is_data: bool = False
    ) -> None:
        """List running text."""
        listed = []
        for item in pieces:
            checkpoint()
            self.count(1 + len(item.shown))
            listed.append(item)
        if role in self._shared:
            self._shared[role].pieces += [_HEADINGS[role], *listed, NEWLINE]
        elif listed:
            heading = [context("", f"({len(self._blocks)})\n")] if self._blocks and role is Role.BODY else []
            self._blocks.append(Block(role, heading + listed, len(listed) == 1, is_picture, is_data))

    def note(self, text: str, role: Role = Role.ASIDE, label: str = "") -> Piece:
        """List a string that stands alone. Equal strings share a piece, so a name and its uses stay equal."""
        if (role, label, text) not in self._notes:
            self._notes[role, label, text] = item = piece(text)
            self.add([context(f"{label}: "), item] if label else [item], role)
        return self._notes[role, label, text]

    def table(self, rows: Iterable[Sequence[Sequence[Piece]]]) -> Iterator[Piece]:
        """Cells laid out so that detectors take a header as evidence: a line a row, tabs between, all equally wide."""
        filled = [row for row in rows if any(item.text.strip() for cell in row for item in cell)]
        width = max(map(len, filled), default=0)
        for row in filled:
            for index, cell in enumerate(row):
                if index:
                    yield TAB
                if "\n" in joined(cell).strip():  # its lines may be a form of their own, as in a contract's details
                    self.add([context("".join(item.shown for item in cell))], Role.ASIDE)
                for item in cell:
                    shown = item.shown.translate(_INSIDE_A_CELL)
                    yield item if shown == item.shown else _shown_as(item, shown)
            # A lone column gets a neighbour, or it would be read as prose.
            yield context("\t" * (width - len(row)) + "\n", "\t-\n" if width == 1 else None)

    def bind(self, item: Piece, put: Callable[[str], object]) -> Piece:
        """Have `put` called with the piece's new text, if it gets one."""
        self._bindings.append((item, put))
        return item

    def put_back(self) -> None:
        for item, put in self._bindings:
            if item.is_edited:
                put(item.text)

    def warn(self, message: str) -> None:
        self.warnings[message] = None

    def warn_if_text_only(self, message: str) -> None:
        """Name something that stays in the masked file, but is not part of its plain text."""
        if self.is_text_only:
            self.warn(message)

    def count(self, characters: int) -> None:
        self._characters += characters
        if self._characters > _MOST_CHARACTERS:
            raise TooLarge(f"The file holds more than {_MOST_CHARACTERS:,} characters of text. Split it.")

    def unpack(self, size: int) -> None:
        self._unpacked += size
        if self._unpacked > _MOST_UNPACKED:
            raise TooLarge(f"The file unpacks to more than {_MOST_UNPACKED // 10**6} MB. It may be a zip bomb.")

    def nested(self, read: Callable[[], Writer]) -> Writer:
        """Read a document that is attached to this one."""
        if self._depth == _MOST_NESTED:
            raise TooLarge(f"The file's attachments are nested more than {_MOST_NESTED} deep.")
        self._depth += 1
        try:
            return read()
        finally:
            self._depth -= 1


def _shown_as(item: Piece, shown: str) -> Piece:
    if item.is_context:
        return context(shown)
    item.shown = shown
    return item
