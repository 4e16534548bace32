"""What the word lists say of a word, in a table small enough to ship."""

import unicodedata
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntFlag, auto
from pathlib import Path
from typing import Self

import numpy as np
import regex
from numpy.typing import NDArray

_MARKS = regex.compile(r"(?<!и)\p{M}+")  # й is a letter of its own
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


LISTINGS = 1 << len(Listed)


def fold(word: str) -> str:
    """The word in lower case, without accents, and with е for ё."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", _MARKS.sub("", unicodedata.normalize("NFKD", word).lower()))


def full_name(name: str) -> str | None:
    """The first and last words of a name, which are its key in the lexicon. None for one word or an initial."""
    parts = _NAME_PART.findall(name)
    if len(name.split()) < 2 or len(parts) < 2 or min(len(parts[0]), len(parts[-1])) < 2:
        return None
    return fold(f"{parts[0]} {parts[-1]}")


def digest(folded: str) -> int:
    """A 32-bit hash that is the same in every process."""
    return zlib.crc32(folded.encode(errors="replace"))


@dataclass(frozen=True)
class Lexicon:
    """Sorted hashes of folded words and famous full names, each with `frequency * LISTINGS + listed`.

    Collisions are 1 in 4,000.
    """

    keys: NDArray[np.uint32]
    entries: NDArray[np.uint16]

    @classmethod
    def build(cls, entries: Mapping[str, int]) -> Self:
        hashed = {digest(word): entry for word, entry in sorted(entries.items())}
        keys = sorted(hashed)
        return cls(np.array(keys, np.uint32), np.array([hashed[key] for key in keys], np.uint16))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(arrays["steps"].cumsum(dtype=np.uint32), arrays["entries"])

    def save(self, path: Path) -> None:
        # The steps between hashes compress; the hashes don't.
        np.savez_compressed(path, steps=np.diff(self.keys, prepend=np.uint32(0)), entries=self.entries)

    def look_up(self, folded: str) -> tuple[int, int]:
        """The word's frequency band (0 if unknown) and its `Listed` bits."""
        key = np.uint32(digest(folded))
        index = self.keys.searchsorted(key)
        if index == len(self.keys) or self.keys[index] != key:
            return 0, 0
        return divmod(int(self.entries[index]), LISTINGS)
