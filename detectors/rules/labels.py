"""Finds the vocabulary's labels in a text, with one pass over its words."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, groupby
from operator import add
from typing import NamedTuple

from nymgate.detectors.rules.vocabulary import LABELS, NUMBER_WORD

_HUMP = re.compile(r"([A-ZА-Я])(?:(?<=[a-zа-я].)|(?<=[A-ZА-Я].)(?=[a-zа-я]))")  # A word also starts here.
_PREFIX = re.compile(r"[A-ZА-Яa-zа-я][a-zа-я]{1,2}|[A-ZА-Я]{1,3}(?![a-zа-я])|[a-zа-я]")  # its first three letters
_LONGEST_STEM = 8
_SIGNS = {" ": "[ _./-]{0,3}", ".": "(?![a-zа-я])"}
_WORD_END = r"(?-i:(?![^\W\d_])|(?<=[a-zа-я])(?=[A-ZА-Я])|(?=[A-Z][a-z])|(?<=[№#]))"
_IN_A_HASH = re.compile(r"(?<=[0-9-])[a-f]{2,3}(?:\d+[a-f]|(?<=\d...)[\d-])")  # "acc" in 4acc-91f2


class Label(NamedTuple):
    """A label at `text[start:end]`."""

    start: int
    end: int
    topic: str


def _index() -> dict[str, list[tuple[str, str]]]:
    index: dict[str, list[tuple[str, str]]] = {}
    for topic, entries in LABELS.items():
        for entry in map(str.strip, entries.split(";")):
            index.setdefault(re.split(r"[\W_]", entry)[0][:3], []).append((entry, topic))
    return index


_ENTRIES = _index()


@cache
def _pattern(prefix: str) -> re.Pattern[str]:
    """Tries every entry at once: group n ends where entry n does. Compiled on first use, to keep the import quick."""
    entries = [_expand(entry) + _WORD_END for entry, _ in _ENTRIES[prefix]]
    return re.compile("".join(f"(?:(?=({entry})))?" for entry in entries), re.IGNORECASE)


def compile_labels() -> None:
    for prefix in _ENTRIES:
        _pattern(prefix)


def _expand(entry: str) -> str:
    spaced = re.sub(r" \??", "[ _./-]{0,2}", entry)
    return spaced.replace("NO", NUMBER_WORD).replace("~", "(?-i:[а-я]{0,7}|[А-Я]{0,7})")


def _stem(entry: str) -> str:
    """The plain letters and spaces with which an entry begins, and a full stop if a word must end after them."""
    plain = re.split(r"[^a-zа-я ]|.[?*]", entry)[0]
    first = re.split(r"[\W_]", entry)[0]
    if plain == entry or (len(first) < 3 and " " not in plain):
        plain = f"{plain}."
    return max(first[:3], plain[:_LONGEST_STEM].rstrip(), key=len)


def _tree(stems: list[str], depth: int = 0) -> str:
    """A pattern for sorted stems that tries no letter twice. A word may have a hump after its third letter."""
    if len(stems[0]) == depth:
        return ""
    branches = [
        _SIGNS.get(sign, sign) + _tree(list(alike), depth + 1) for sign, alike in groupby(stems, lambda it: it[depth])
    ]
    return f"{' ?' * (depth > 2)}(?:{'|'.join(branches)})"


@cache
def _stem_pattern() -> re.Pattern[str]:
    stems = sorted({_stem(entry) for entries in _ENTRIES.values() for entry, _ in entries})
    return re.compile(f"[^a-zа-я](?=[a-zа-я])(?={_tree(stems)})")


def _candidates(text: str) -> list[int]:
    """Where a word or a hump begins with a stem. Few do, so the search spares most words a step in Python."""
    pieces = _HUMP.split(text)
    spaced = " ".join(["", pieces[0], *map(add, pieces[1::2], pieces[2::2])])
    starts = [it.start() for it in _stem_pattern().finditer(spaced.lower())]
    if len(pieces) == 1:
        return starts
    gaps = list(accumulate((len(piece) + 2 for piece in pieces[2:-1:2]), initial=len(pieces[0]) + 1))
    return [start - bisect_right(gaps, start) for start in starts]


def find_labels(text: str) -> Iterator[Label]:
    """The longest label at each word, in order and without overlaps. `text` has е for ё."""
    taken = 0
    for start in _candidates(text):
        if start < taken or not (word := _PREFIX.match(text, start)) or (prefix := word[0].lower()) not in _ENTRIES:
            continue
        match = _pattern(prefix).match(text, start)
        if match and match.lastindex and not _IN_A_HASH.match(text, start):
            ends = [end for _, end in match.regs[1:]]
            taken = max(ends)
            yield Label(start, taken, _ENTRIES[prefix][ends.index(taken)][1])
