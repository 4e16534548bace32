"""Looks up which word lists hold a word or a pair of words, and how frequent a word is."""

import re
import unicodedata
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntFlag, auto
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import regex
from numpy.typing import NDArray

_MARKS = regex.compile(r"(?<!и)\p{M}+")  # й is a letter of its own
_PLAIN_RUSSIAN = re.compile("[А-я]+")
_ENDING = regex.compile(r"(?<=\p{Cyrillic}{3})(?:[оеи]го|[ое]му|[аяыи]ми|[аеиоыя][мх]|[аеийоуыьюя]{1,2})$")
_LONGEST_ENDING = 3
_NAME_PART = regex.compile(r"[\p{L}\p{M}]+")


class Listed(IntFlag):
    """The lists that hold a word."""

    DICTIONARY = auto()
    GIVEN_NAME = auto()
    SURNAME = auto()
    RARE_NAME = auto()
    PATRONYMIC = auto()
    PLACE = auto()
    PROPER_NOUN = auto()
    FAMOUS = auto()
    BRAND = auto()
    MEDICINE = auto()
    CHARACTER = auto()
    NOTABLE = auto()
    COMPANY = auto()
    THING = auto()
    FOREIGN_GIVEN_NAME = auto()
    FOREIGN_SURNAME = auto()


LISTINGS = 1 << len(Listed)
BANDS = 8
"""Word frequencies are rounded to this many bands. Band 0 is for unknown words."""
OTHER_LANGUAGES = ("de", "fr", "es", "it", "pl", "uk")


def lexicon_key(word: str) -> str:
    """The word as the lexicon stores it: in lower case, without accents, and with е for ё."""
    if word.isascii() or _PLAIN_RUSSIAN.fullmatch(word):
        return word.lower()
    return unicodedata.normalize("NFC", _MARKS.sub("", unicodedata.normalize("NFKD", word).lower()))


def stem(folded: str) -> str:
    """The word without a Russian case ending, roughly."""
    ending = None if folded.isascii() else _ENDING.search(folded, max(0, len(folded) - _LONGEST_ENDING))
    return folded[: ending.start()] if ending else folded


def pair(first: str, second: str) -> str:
    """The lexicon's key for two folded words that follow each other in a listed name, in any Russian case."""
    return f"{stem(first)} {stem(second)}"


def full_name(name: str) -> tuple[str, str] | None:
    """The first and last words of a name, folded. None for one word or an initial."""
    parts = _NAME_PART.findall(name)
    if len(name.split()) < 2 or len(parts) < 2 or min(len(parts[0]), len(parts[-1])) < 2:
        return None
    return lexicon_key(parts[0]), lexicon_key(parts[-1])


def digest(folded: str) -> int:
    """A 32-bit hash that is the same in every process."""
    return zlib.crc32(folded.encode(errors="replace"))


@dataclass(frozen=True)
class HashTable:
    """Sorted hashes of strings, with an entry for each. An unknown string collides about once in 4,000 times."""

    keys: NDArray[np.uint32]
    entries: NDArray[Any]

    @classmethod
    def build(cls, strings: Iterable[str], entries: NDArray[Any]) -> Self:
        keys, firsts = np.unique(np.fromiter(map(digest, strings), np.uint32), return_index=True)
        return cls(keys, entries[firsts])

    @classmethod
    @cache
    def load(cls, path: Path) -> Self:
        """The tagger and the rules share one copy."""
        with np.load(path) as arrays:
            return cls(arrays["steps"].cumsum(dtype=np.uint32), arrays["entries"])

    def save(self, path: Path) -> None:
        # The steps between hashes compress; the hashes don't.
        np.savez_compressed(path, steps=np.diff(self.keys, prepend=np.uint32(0)), entries=self.entries)

    def get(self, string: str) -> Any:
        """The string's entry as a number or a list, or None."""
        key, keys = digest(string), self.keys.data  # a memoryview gives plain integers, which compare faster
        index = bisect_left(keys, key)
        return self.entries[index].tolist() if index < len(keys) and keys[index] == key else None

    def get_many(self, digests: NDArray[np.uint32]) -> NDArray[Any]:
        """The entry for each `digest` of a string, or 0. The entries must be numbers."""
        indices = np.minimum(self.keys.searchsorted(digests), len(self.keys) - 1)
        return np.where(self.keys[indices] == digests, self.entries[indices], 0)


class Entry(NamedTuple):
    frequency: int = 0
    """The word's frequency band in English or Russian."""
    listed: int = 0
    """Its `Listed` bits."""
    foreign: int = 0
    """If it is commoner in one of `OTHER_LANGUAGES`: that language's index times `BANDS`, plus its band there."""


class Lexicon(HashTable):
    """An `Entry` for each folded word, and for each `pair` of words in a well-known name."""

    @classmethod
    def of(cls, entries: Mapping[str, Entry]) -> Self:
        packed = [(foreign * BANDS + frequency) * LISTINGS + listed for frequency, listed, foreign in entries.values()]
        return cls.build(entries, np.array(packed, np.uint32))

    def look_up(self, folded: str) -> Entry:
        bands, listed = divmod(self.get(folded) or 0, LISTINGS)
        return Entry(bands % BANDS, listed, bands // BANDS)
