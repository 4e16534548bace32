"""Remembers which words, numbers and dates each text of a conversation has.

When a later turn brings a new value, only the few earlier texts that may hold it are then searched again.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date

from nymgate.language.dates import find_dates
from nymgate.language.lexicon import is_ordinary
from nymgate.language.spelling import SHORTEST_MISTYPED, phonetic_key, words_and_humps

DIGIT_GROUPS = re.compile(r"\d(?:[\s()./_-]{0,3}+\d)*+")
"""Digits that may be one number."""
DIGITS = re.compile(r"\d+")
FEWEST_DIGITS = 6
"""Shorter numbers turn up by chance."""
SHORTEST_TRANSLITERATED = 4


def number_key(digits: str) -> str:
    return f"#{digits[:FEWEST_DIGITS]}"


def date_key(day: date) -> str:
    return day.isoformat()


def sound_key(phonetic: str, in_cyrillic: bool) -> str:
    return f"{'~' if in_cyrillic else '='}{phonetic}"


class WordIndex:
    """Maps keys to the texts that have them. A key is a folded word, or a `number_key`, `date_key` or `sound_key`."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        """The names of the indexed texts."""
        self._in_order: list[str] = []
        self._texts: dict[str, int] = {}
        """For each key, one bit for each text that has it."""
        self._by_initial_and_length: defaultdict[tuple[str, int], list[str]] = defaultdict(list)

    def __len__(self) -> int:
        """The number of keys."""
        return len(self._texts)

    def add(self, name: str, text: str) -> None:
        """Indexes the plain reading of a text under a name of the caller's choice."""
        words = words_and_humps(text)
        for word in words.difference(self._texts):
            if len(word) >= SHORTEST_MISTYPED - 1:
                self._by_initial_and_length[word[0], len(word)].append(word)
        keys = {*words, *_sounds(words), *_numbers(text)}
        keys.update(date_key(day) for _, _, meant in find_dates(text, date.today()) for day in meant)
        texts, bit = self._texts, 1 << len(self._in_order)
        texts.update({key: texts[key] | bit if key in texts else bit for key in keys})
        self._in_order.append(name)
        self.names.add(name)

    def count(self, key: str) -> int:
        """How many texts have the key."""
        return self._texts.get(key, 0).bit_count()

    def holding(self, keys: Iterable[str]) -> set[str]:
        """The names of the texts that have any of the keys."""
        bits = 0
        for key in keys:
            bits |= self._texts.get(key, 0)
        return {self._in_order[one.start()] for one in re.finditer("1", f"{bits:b}"[::-1])}

    def words_like(self, words: Iterable[str]) -> list[str]:
        """The indexed words that may be typos of these: they have the same first letter, and nearly the same length."""
        groups = {(word[0], len(word) + more) for word in words for more in (-1, 0, 1)}
        return [word for group in groups for word in self._by_initial_and_length.get(group, ())]


def _sounds(words: set[str]) -> Iterator[str]:
    long = [it for it in words if len(it) >= SHORTEST_TRANSLITERATED and (it >= "а" or not is_ordinary(it))]
    for word, phonetic in zip(long, phonetic_key(" ".join(long)).split(" "), strict=False):
        yield sound_key(phonetic, word >= "а")


def _numbers(text: str) -> Iterator[str]:
    """A number may begin at any group of a run of digits."""
    for run in DIGIT_GROUPS.findall(text):
        if len(run) >= FEWEST_DIGITS:
            groups = DIGITS.findall(run)
            yield from (number_key("".join(groups[at : at + FEWEST_DIGITS])) for at in range(len(groups)))
