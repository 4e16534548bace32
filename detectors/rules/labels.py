"""Find the vocabulary's labels in a text, with one pass over its words."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from .vocabulary import LABELS, NUMBER_WORD

# A word also starts at the hump of a camelCase key. The group is its first three letters.
_WORD = re.compile(
    r"([A-ZА-Яa-zа-я][a-zа-я]{1,2})[a-zа-я]*+|([A-ZА-Я]{1,3}(?![a-zа-я]))(?:[A-ZА-Я](?![a-zа-я]))*+|([a-zа-я])"
)
_WORD_END = r"(?-i:(?![^\W\d_])|(?<=[a-zа-я])(?=[A-ZА-Я])|(?=[A-Z][a-z])|(?<=[№#]))"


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
def _patterns(prefix: str) -> list[tuple[re.Pattern[str], str]]:
    """Compiled on first use: compiling all of them would double the time to import."""
    return [(re.compile(_expand(entry) + _WORD_END, re.IGNORECASE), topic) for entry, topic in _ENTRIES[prefix]]


def _expand(entry: str) -> str:
    spaced = re.sub(r" \??", "[ _./-]{0,2}", entry)
    return spaced.replace("NO", NUMBER_WORD).replace("~", "(?-i:[а-я]{0,7}|[А-Я]{0,7})")


def find_labels(text: str) -> Iterator[Label]:
    """The longest label at each word, in order and without overlaps. `text` has е for ё."""
    taken = 0
    for word in _WORD.finditer(text):
        prefix = word[word.lastindex or 0].lower()
        if prefix in _ENTRIES and (start := word.start()) >= taken:
            best = None
            for pattern, topic in _patterns(prefix):
                if (match := pattern.match(text, start)) and match.end() > taken:
                    taken = match.end()
                    best = Label(start, taken, topic)
            if best:
                yield best
