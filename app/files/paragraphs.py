"""Running text in Office XML: paragraphs of runs, tables, text boxes, tracked changes and field codes."""

from collections.abc import Iterator
from functools import partial

from nymgate.app.files.elements import Element, name_of
from nymgate.app.files.texts import DELETED_TEXT, NEWLINE, SEAM, TAB, Piece, Role, Texts, context, piece
from nymgate.pacing import checkpoint

RUN_TEXTS = frozenset({"t", "delText", "instrText", "delInstrText"})
"""The elements whose text this module lists."""

_SIGNS = {"tab": TAB, "ptab": TAB, "br": NEWLINE, "cr": NEWLINE}
_ENDS_A_LINE = frozenset({"p", "comment"})
_FLOATING = frozenset({"drawing", "pict", "object", "AlternateContent"})
_ADDED, _REMOVED = ("ins", "moveTo"), ("del", "moveFrom")
_MOST_COLUMNS = 63  # in a Word table
_SEAM = context("", SEAM)


def set_text(element: Element, text: str) -> None:
    element.text = text
    if "drawingml" not in element.tag:
        element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")


def read_paragraphs(root: Element, texts: Texts, role: Role) -> None:
    pieces = list(_Reader(texts).paragraph(root))
    if any(not item.is_context for item in pieces):
        texts.add(pieces, role)


class _Reader:
    """Yields the text as it reads with all changes accepted. The rest is listed aside."""

    def __init__(self, texts: Texts) -> None:
        self._texts = texts
        self._floating: list[Element] = []
        self._codes: list[Piece] = []
        self._removed: set[Piece] = set()
        self._added: set[Piece] = set()

    def children(self, parent: Element) -> Iterator[Piece]:
        for element in parent:
            name = name_of(element)
            if name in RUN_TEXTS or name == "noBreakHyphen":
                yield from self._run(element, name)
            elif name in _SIGNS and name_of(parent) not in ("tabs", "tabLst"):
                yield _SIGNS[name]
            elif name in _ENDS_A_LINE:
                yield from _Reader(self._texts).paragraph(element)
            elif name == "tbl":
                yield from self._table(element)
            elif name in _FLOATING and name_of(parent) == "r":
                self._floating.append(element)  # it may be anchored in the middle of a word
            elif name in _ADDED or name in _REMOVED:
                changed = list(self.children(element))
                (self._added if name in _ADDED else self._removed).update(i for i in changed if not i.is_context)
                yield from [_SEAM, *changed, _SEAM] if changed else ()
            else:
                self._codes += [NEWLINE] * (name == "fldChar")
                yield from self.children(element)

    def _run(self, element: Element, name: str) -> Iterator[Piece]:
        if name == "noBreakHyphen":
            yield self._texts.bind(piece("-"), partial(_replace_hyphen, element))
        elif element.text:
            item = self._texts.bind(piece(element.text), partial(set_text, element))
            if name.lower().endswith("instrtext"):
                self._codes.append(item)
            else:
                yield item

    def paragraph(self, paragraph: Element) -> Iterator[Piece]:
        checkpoint()
        pieces = list(self.children(paragraph))
        if self._removed:
            self._texts.warn_if_text_only(DELETED_TEXT)
            before = [item for item in pieces if item not in self._added or item in self._removed]
            self._texts.add([item if item in self._removed else context(item.shown) for item in before], Role.ASIDE)
        if self._codes:
            self._texts.add(self._codes, Role.LINK)
        yield from (item for item in pieces if item not in self._removed)
        yield NEWLINE
        for element in self._floating:
            yield from _Reader(self._texts).paragraph(element)

    def _table(self, table: Element) -> Iterator[Piece]:
        rows: list[list[list[Piece]]] = []
        for row in _within(table, "tr"):
            rows.append([])
            for cell in _within(row, "tc"):
                pieces = list(self.children(cell))
                span = cell.find("{*}tcPr/{*}gridSpan")
                width = 1 if span is None else min(int(span.values()[0]), _MOST_COLUMNS)
                rows[-1] += [pieces[:-1] if pieces[-1:] == [NEWLINE] else pieces] + [[]] * (width - 1)
        yield from self._texts.table(rows)
        yield NEWLINE


def _within(parent: Element, name: str) -> Iterator[Element]:
    """The rows of a table or the cells of a row, which content controls may wrap."""
    for element in parent:
        if name_of(element) == name:
            yield element
        elif name_of(element) in RUN_TEXTS:
            element.text = None  # no reader shows text between cells
        else:
            yield from _within(element, name)


def _replace_hyphen(element: Element, text: str) -> None:
    run = element.getparent()
    wrapper = None if run is None else run.getparent()
    is_deleted = wrapper is not None and name_of(wrapper) == "del"
    element.tag = element.tag.replace("noBreakHyphen", "delText" if is_deleted else "t")
    set_text(element, text)
