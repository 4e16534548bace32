"""Cuts a long text into overlapping pieces that a model reads whole."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import regex

from nymgate.detectors.spans import merge
from nymgate.types import NymgateError, Span

CHARACTERS_A_TOKEN = 6
"""A generous guess, from which a window shrinks until it fits."""

# Tokenizers drop these, which shifts a model's offsets, or fail on them.
_UNREADABLE = regex.compile(r"[^\P{C}\t\n\r]|\ufffd")
_LAST_SPACE = regex.compile(r"(?r)\s")


def find_in_windows(
    text: str, longest: int, fits: Callable[[str], bool], find: Callable[[str], Iterable[Span]]
) -> list[Span]:
    """What `find` gives for each window, as spans of the text. Overlapping spans of one type are joined."""
    text = _UNREADABLE.sub(" ", text)
    found: dict[str, list[Span]] = {}
    for start, end in windows(text, longest, fits):
        if not text[start:end].isspace():
            for span in find(text[start:end]):
                found.setdefault(span.kind, []).append(replace(span, start=start + span.start, end=start + span.end))
    return [span for spans in found.values() for span in merge(spans)]


def windows(text: str, longest: int, fits: Callable[[str], bool]) -> Iterator[tuple[int, int]]:
    """Ranges that cover the text, each sharing about its last quarter with the next.

    `fits` judges the very string that the model will get, so no estimate of its size can be wrong.
    """
    start = end = 0
    while end < len(text):
        end = len(text) if len(text) - start <= longest else _cut(text, start, longest)
        while not fits(text[start:end]):
            if end - start == 1:
                raise NymgateError("The model's window is too small to read this text.")
            end = _cut(text, start, (end - start) * 7 // 8)
        yield start, end
        start = _cut(text, start, max(1, (end - start) * 3 // 4))


def _cut(text: str, start: int, length: int) -> int:
    """Where a piece of at most this length ends: after a space, if there is one near."""
    space = _LAST_SPACE.search(text, start + length * 7 // 8, start + length)
    return space.end() if space else start + length
