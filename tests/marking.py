"""Helpers for table tests whose answer is ‹marked› inside the text, or ‹KIND:marked› with its kind."""

import re

from nymgate.types import KINDS, STRICT_KINDS, Span

_KIND = re.compile(rf"‹(?:{'|'.join(KINDS)}):")


def unmark(marked):
    """The text without its marks."""
    return re.sub("[‹›]", "", _KIND.sub("", marked))


def merge(spans):
    """Overlapping spans as their union, with the kind of the longest (the first on a tie)."""
    clusters = []
    end = 0
    for order, span in sorted(enumerate(spans), key=lambda pair: pair[1].start):
        if span.start >= end:
            clusters.append([])
        clusters[-1].append((span.start - span.end, order, span))
        end = max(end, span.end)
    return [Span(c[0][2].start, max(span.end for *_, span in c), min(c)[2].kind, min(c)[2].source) for c in clusters]


def mark(text, spans, *, kinds=False):
    """The text with each span marked."""
    for span in reversed(merge(spans)):
        kind = f"{span.kind}:" if kinds else ""
        text = f"{text[: span.start]}‹{kind}{text[span.start : span.end]}›{text[span.end :]}"
    return text


def remark(marked, find, *, strict=False):
    """What `find` makes of a marked text, in the same notation: equal to `marked` when `find` is right."""
    text = unmark(marked)
    spans = [span for span in find(text) if strict or span.kind not in STRICT_KINDS]
    return mark(text, spans, kinds=bool(_KIND.search(marked)))
