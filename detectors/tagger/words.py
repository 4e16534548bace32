"""Splits text into words, and describes each by the row of numbers that the network reads. Training uses it too."""

import json
import struct
import zlib
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from nymgate.caches import remembered
from nymgate.detectors.tagger.lexicon import (
    BANDS,
    LISTINGS,
    OTHER_LANGUAGES,
    HashTable,
    Lexicon,
    Listed,
    digest,
    lexicon_key,
    stem,
)
from nymgate.detectors.tagger.pieces import WORD_START, Pieces

WINDOW = 192
"""The most words that the network reads at once."""
WORD = regex.compile(
    r"""([\p{Latin}\p{Cyrillic}\d][\p{Latin}\p{Cyrillic}\d\p{M}]*+
    | [[\p{L}\p{M}]--[\p{Latin}\p{Cyrillic}]]++  # other scripts may touch a name without a space
    | \\[nrt](?![a-z])                            # an escape in a string literal is not part of the next word
    | (\S)\2{0,255})""",
    regex.VERBOSE | regex.VERSION1,
)
PIECES = 5
"""A row starts with this many ids of word pieces, padded with 0."""
VECTOR_BYTES = 16
"""The word's compressed vector follows the pieces."""
FEATURES = {
    "listed": LISTINGS,
    "frequency": BANDS,
    "shape": 32,
    "length": 21,
    "ending": 4096,
    "foreign": len(OTHER_LANGUAGES) * BANDS,
    "vector": 6,
    "gap": 8,
    "column": 16,
    "pair": 3,
}
"""The rest of a row, with the number of values that each feature takes.

`vector` is 0 for a word with no vector, 5 for a Russian one, and 1 to 4 for an English one that is mostly written in
lower case, with a capital, in capitals or in mixed case. `pair` is 1 if the word and the one before it are in a
well-known person's name, and 2 if they are in another listed name.
"""
SPELLING = PIECES + VECTOR_BYTES + list(FEATURES).index("gap")
"""This many numbers of a row depend on the word alone. The others are its context."""
_LONGEST_WORD = 40
_LAST_COLUMN = FEATURES["column"] - 1
_NEW_LINE, _FIRST_WORD = 4, FEATURES["gap"] - 1
_INSIDE_NAMES = frozenset("-'’&.")
_NO_VECTOR = (0,) * (1 + VECTOR_BYTES)
_CYRILLIC = regex.compile(r"\p{Cyrillic}")
_PACKED = struct.Struct(f"{SPELLING + 2}i")

Numbers = NDArray[np.int64]


class Words(NamedTuple):
    """The words, numbers and punctuation marks of some texts, one text after another."""

    spellings: NDArray[np.int32]
    """The first part of the row of each distinct word."""
    spelling_of: Numbers
    """Each word's index in `spellings`."""
    contexts: Numbers
    """The rest of each word's row."""
    reach: Numbers
    """How many words of its text come before each word, and how many after."""
    starts: Numbers
    ends: Numbers
    """Where each word is in its own text."""
    bounds: list[int]
    """The index of each text's first word, and then the number of words."""

    def rows(self) -> Numbers:
        return np.column_stack([self.spellings[self.spelling_of], self.contexts])


class Reader:
    """Splits text with the word pieces, the lexicon and the word vectors of one model.

    Python code runs once for each distinct word. What depends on a word's place is worked out in arrays.
    """

    def __init__(self, folder: Path, remembered_words: int = 1 << 15) -> None:
        self._pieces = Pieces(json.loads((folder / "pieces.json").read_bytes()))
        self.lexicon = Lexicon.load(folder / "lexicon.npz")
        self._vectors = HashTable.load(folder / "vectors.npz")
        self._describe = remembered(remembered_words)(self._features)

    def read(self, texts: Sequence[str]) -> Words:
        gaps: list[str] = []
        words: list[str] = []
        bounds = [0]
        for text in texts:
            parts = WORD.split(text, concurrent=False)
            gaps += parts[:-1:3]
            words += parts[1::3]
            bounds.append(len(words))
        distinct, spelling_of = _number(words)
        spaces, space_of = _number(gaps)
        described = list(map(self._describe, distinct))
        table = np.frombuffer(b"".join([packed for packed, _ in described]), np.int32).reshape(-1, SPELLING + 2)
        separators, is_inside_names = table[spelling_of, SPELLING:].T
        gap, tabs = np.array(list(map(_gap, spaces)), np.int64).reshape(-1, 2)[space_of].T

        reach = _reach(np.array(bounds, np.int64))
        is_first = reach[:, 0] == 0
        gap[is_first] = _FIRST_WORD
        # The column lets attention pair a table's cell with its header.
        column = np.minimum(_running_totals(separators + tabs, gap >= _NEW_LINE), _LAST_COLUMN)
        previous = _latest((is_inside_names == 0) | is_first)[:-1]
        pair = np.zeros(len(words), np.int64)
        pair[1:] = self._pairs([it for _, it in described], spelling_of[previous], spelling_of[1:]) * (gap[1:] < 2)

        lengths = _lengths(distinct)[spelling_of]
        ends = _running_totals(lengths + _lengths(spaces)[space_of], is_first)
        contexts = np.column_stack([gap, column, pair])
        return Words(table[:, :SPELLING], spelling_of, contexts, reach, ends - lengths, ends, bounds)

    def _pairs(self, stems: list[bytes], firsts: Numbers, seconds: Numbers) -> Numbers:
        """The `pair` feature of each two words, which are given as indices of `stems`."""
        has_stem = _lengths(stems) > 0
        both = np.flatnonzero(has_stem[firsts] & has_stem[seconds])
        pairs = zip(firsts[both].tolist(), seconds[both].tolist(), strict=True)
        digests = [zlib.crc32(b"%b %b" % (stems[first], stems[second])) for first, second in pairs]
        listed = np.zeros(len(firsts), np.int64)
        listed[both] = self.lexicon.get_many(np.array(digests, np.uint32))
        return np.where(listed == Listed.FAMOUS.value, 1, 2 * (listed == Listed.THING.value))

    def _features(self, word: str) -> tuple[bytes, bytes]:
        """What depends on the word alone: packed numbers, and its stem if it is made of letters.

        The numbers are its spelling, how many columns it ends, and whether it may stand inside a name.
        """
        if len(word) > _LONGEST_WORD:
            word = word[: _LONGEST_WORD // 2] + word[-_LONGEST_WORD // 2 :]
        folded = lexicon_key(word) or word
        pieces = self._pieces.split(WORD_START + folded if word[0].isalnum() else folded)
        if len(pieces) > PIECES:
            pieces = pieces[: PIECES - 2] + pieces[-2:]
        frequency, listed, foreign = self.lexicon.look_up(folded)
        vector, *codes = self._vectors.get(folded) or _NO_VECTOR
        ending = digest(folded[-3:]) % FEATURES["ending"] if folded.isalpha() else 0
        length = min(len(word), FEATURES["length"] - 1)
        padding = [0] * (PIECES - len(pieces))
        spelling = (*pieces, *padding, *codes, listed, frequency, _shape(word), length, ending, foreign, vector)
        packed = _PACKED.pack(*spelling, len(word) * (word[0] in ",;|"), word in _INSIDE_NAMES)
        return packed, stem(folded).encode() if folded.isalpha() else b""


def _number(strings: list[str]) -> tuple[list[str], Numbers]:
    """The distinct strings, and each string's index among them."""
    indices = dict(zip(dict.fromkeys(strings), count()))
    return list(indices), np.fromiter(map(indices.__getitem__, strings), np.int64, len(strings))


def _lengths(strings: Iterable[str | bytes]) -> Numbers:
    return np.fromiter(map(len, strings), np.int64)


def _reach(bounds: Numbers) -> Numbers:
    places, lengths = np.arange(bounds[-1]), bounds[1:] - bounds[:-1]
    return np.column_stack([places - bounds[:-1].repeat(lengths), bounds[1:].repeat(lengths) - 1 - places])


def _latest(is_marked: NDArray[np.bool_]) -> Numbers:
    """For each place, the nearest marked one at or before it."""
    return np.maximum.accumulate(np.arange(len(is_marked)) * is_marked)


def _running_totals(values: Numbers, restarts: NDArray[np.bool_]) -> Numbers:
    totals: Numbers = values.cumsum()
    return totals - (totals - values)[_latest(restarts)]


def _shape(word: str) -> int:
    """Letter case, then the alphabet or the presence of digits."""
    if not word[0].isalnum():
        return 0
    if word.isdigit():
        return 1
    case = (word.islower(), word.isupper(), word.istitle(), word[0].isupper(), word[0].islower(), True).index(True)
    digits = any(map(str.isdigit, word))
    alphabet = (digits, word.isascii(), bool(_CYRILLIC.match(word)), True).index(True)
    return 2 + case * 4 + alphabet


def _gap(space: str) -> tuple[int, int]:
    """The `gap` feature, and how many columns the gap moves on.

    After 0 for nothing and 1 for a space come spaces, a tab, a new line, an indented line and a blank line.
    """
    if breaks := space.count("\n"):
        return 6 if breaks > 1 else _NEW_LINE if space.endswith("\n") else 5, 0
    return 3 if "\t" in space else min(len(space), 2), space.count("\t")
