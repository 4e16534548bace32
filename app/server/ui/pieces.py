"""Cuts a text into the pieces that the page shows, so that the page never counts offsets. No I/O.

Every piece has its `text`. A value also has its `kind`, and what was `sent` in its place. A placeholder that could
not be restored says why it was `left`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from nymgate.app.formats.base import Json
from nymgate.app.masking.draft import spans_of
from nymgate.app.masking.masker import MaskedTexts
from nymgate.restore.matcher import Restored
from nymgate.restore.spelling import spellings
from nymgate.types import KINDS, Placeholder, Span
from nymgate.vault.records import Mark

_Marked = tuple[int, int, Json]
_REDACTED = re.compile(r"\[REDACTED_[A-Z_]{1,60}\]")
_UNFINISHED = re.compile(r"(?:\[[^\[\]\n]{0,72}|\w{1,72})\Z")
# The model may make up the type too, or translate it.
_OF_ANY_TYPE = re.compile(
    r"\[(?=[A-ZА-ЯЁ])(?P<kind>\w{1,60})_(?P<number>[0-9]{1,7})(?:\.\w{1,24}){0,4}\]|\b[А-ЯЁ]{2}[А-ЯЁ_]{0,58}_[0-9]{1,7}\b"
)


def of_request(text: str, marks: Sequence[Mark], found: Iterable[Span]) -> list[Json]:
    marked = (
        (span.start, span.end, {"kind": span.kind, "sent": mark.sent, "source": span.source})
        for mark, span in zip(marks, spans_of(marks, found), strict=True)
    )
    return list(_cut(text, marked))


def to_store(text: str, marks: Sequence[Mark]) -> list[Json]:
    """The pieces of a request, without its redacted values, which are never stored."""
    marked = (
        (it.start, it.end, {"kind": it.placeholder.kind, "sent": it.sent, **({} if it.mention else {"text": it.sent})})
        for it in marks
    )
    return list(_cut(text, marked))


def of_reply(text: str, restored: Iterable[Restored], masked: MaskedTexts, offset: int = 0) -> list[Json]:
    """`text` is what a matcher has put out, from `offset` on."""
    marked = (
        (it.start - offset, it.start - offset + len(it.text), {"kind": it.placeholder.kind, "sent": it.written})
        for it in restored
    )
    return [
        part
        for piece in _cut(text, marked)
        for part in ([piece] if "kind" in piece else _cut(piece["text"], sorted(_left(piece["text"], masked), key=_at)))
    ]


def joined(streamed: Iterable[Json]) -> list[Json]:
    """The pieces of a stream, with each run of plain text as one piece."""
    runs = groupby(streamed, lambda piece: piece.keys() == {"text"})
    return [it for is_plain, run in runs for it in ([{"text": "".join(p["text"] for p in run)}] if is_plain else run)]


def settled(text: str, start: int) -> int:
    """How much of a growing text can be cut: all but an unfinished bracket or word after `start`."""
    match = _UNFINISHED.search(text, start)
    return match.start() if match else len(text)


def _left(text: str, masked: MaskedTexts) -> Iterator[_Marked]:
    def why(placeholder: Placeholder) -> Json:
        return {"left": "withheld" if placeholder in masked.entities else "invented"}

    for token in spellings(masked.kinds.union(KINDS)).find(text):
        if token.bracketed or f"{token.placeholder.kind}_" in text[token.start : token.end]:
            yield token.start, token.end, why(token.placeholder)
    for match in _OF_ANY_TYPE.finditer(text):
        yield *match.span(), why(Placeholder(match["kind"] or "", int(match["number"] or 0)))
    for match in _REDACTED.finditer(text):
        yield *match.span(), {"left": "redacted"}


def _at(marked: _Marked) -> int:
    return marked[0]


def _cut(text: str, marked: Iterable[_Marked]) -> Iterator[Json]:
    """Of marks that overlap, the first counts."""
    position = 0
    for start, end, fields in marked:
        if start > position:
            yield {"text": text[position:start]}
        if start >= position:
            yield {"text": text[start:end], **fields}
            position = end
    if position < len(text):
        yield {"text": text[position:]}
