"""Merges spans, and edits a text at their offsets."""

from collections.abc import Iterable, Iterator, Sequence

from nymgate.types import Span


def merge(spans: Iterable[Span]) -> list[Span]:
    """Sorted spans with overlaps joined. A joined span has the type of its longest part, or of the first of equals."""
    merged: list[Span] = []
    best = (0, 0)
    for order, span in sorted(enumerate(spans), key=lambda pair: pair[1].start):
        rank = (span.end - span.start, -order)
        if not merged or span.start >= merged[-1].end:
            merged.append(span)
            best = rank
        else:
            winner = span if rank > best else merged[-1]
            start, end = merged[-1].start, max(span.end, merged[-1].end)
            is_whole = winner.start == start and winner.end == end
            merged[-1] = winner if is_whole else Span(start, end, winner.kind, winner.source)
            best = max(best, rank)
    return merged


def spliced(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """The text with each of the sorted, disjoint ranges replaced."""
    pieces, position = [], 0
    for start, end, new in edits:
        pieces += [text[position:start], new]
        position = end
    return "".join([*pieces, text[position:]])


def gaps(ranges: Sequence[tuple[int, int]], length: int) -> Iterator[tuple[int, int]]:
    """The stretches of a text around sorted, disjoint ranges."""
    position = 0
    for start, end in (*ranges, (length, length)):
        if position < start:
            yield position, start
        position = end
