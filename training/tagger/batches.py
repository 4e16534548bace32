"""Draws augmented samples from the sources, and packs them into batches of rows of `WINDOW` words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from nymgate.detectors.tagger.lexicon import Listed
from nymgate.detectors.tagger.words import PIECES, WINDOW, Reader
from training.tagger.augment import Augmenter
from training.tagger.inventor import Inventor
from training.tagger.network import COLUMNS
from training.tagger.records import Records
from training.tagger.samples import CODES, NOT_PRIVATE, Sample, text_of

ANY = (1 << len(CODES)) - 1
_BEGINS, _CONTINUES, _UNKNOWN = 1, 0, -1
_PUBLIC_LISTS = Listed.FAMOUS | Listed.BRAND | Listed.MEDICINE | Listed.CHARACTER | Listed.NOTABLE | Listed.THING
_CHARACTERS_A_WORD = 4.5
_SCRAPS = 0.25  # the share of samples that also give a scrap
_IDENTIFIER, _CHUNK = re.compile(r"\w+"), re.compile(r"\S+")

Labelled = NDArray[np.int32]
"""Each word's row, followed by its allowed labels and whether it begins a value."""


class Batch(NamedTuple):
    """Each tensor's first dimension is the word."""

    rows: torch.Tensor
    """All zeros for padding."""
    allowed: torch.Tensor
    """A bit for each label that would be right."""
    begins: torch.Tensor
    reach: torch.Tensor

    @classmethod
    def of(cls, packed: torch.Tensor) -> "Batch":
        words = packed.long()
        return cls(words[:, :-4], words[:, -4], words[:, -3], words[:, -2:])


@cache
def bits(codes: str) -> int:
    return ANY if codes == "X" else sum(1 << CODES.index(code) for code in codes)


def encode(samples: Sequence[Sample], reader: Reader) -> list[Labelled]:
    words = reader.read(list(map(text_of, samples)))
    parts = [part for sample in samples for part in sample]
    offsets = np.cumsum([0] + [len(text_of(sample)) for sample in samples])[:-1].repeat(np.diff(words.bounds))
    owners = np.cumsum([len(text) for text, _ in parts]).searchsorted(words.starts + offsets, "right")
    allowed = np.array([bits(codes) for _, codes in parts])[owners]
    begins = np.where(allowed & 1, _UNKNOWN, np.where(np.diff(owners, prepend=-1), _BEGINS, _CONTINUES))
    labelled = np.column_stack([words.rows(), allowed, begins]).astype(np.int32)
    return [labelled[start:end] for start, end in pairwise(words.bounds) if start < end]


def pack(windows: Sequence[Labelled]) -> NDArray[np.int32]:
    """[row, word, number]: the windows with their words' reach added. Each goes into the fullest row that it fits."""
    rows: list[list[Labelled]] = []
    by_room: list[list[list[Labelled]]] = [[] for _ in range(WINDOW + 1)]
    for window in sorted(windows, key=len, reverse=True):
        room = next((room for room in range(len(window), WINDOW) if by_room[room]), WINDOW)
        if room == WINDOW:
            rows.append([])
        row = rows[-1] if room == WINDOW else by_room[room].pop()
        row.append(window)
        by_room[room - len(window)].append(row)
    packed = np.zeros((len(rows), WINDOW, windows[0].shape[1] + 2), np.int32)
    packed[..., -4], packed[..., -3] = ANY, _UNKNOWN
    for target, row in zip(packed, rows, strict=True):
        start = 0
        for window in row:
            place, before = target[start : start + len(window)], np.arange(len(window))
            place[:, :-2], place[:, -2], place[:, -1] = window, before, before[::-1]
            start += len(window)
    return packed


class Sampler:
    """A source is a list of collections of samples. The source `records` is generated."""

    def __init__(self, inventor: Inventor, clusters: list[list[str]], reader: Reader) -> None:
        self.sources: dict[str, list[list[Sample]]] = {}
        self.reader, self.rng = reader, inventor.rng
        self.augmenter, self._records = Augmenter(inventor, clusters), Records(inventor)

    def rows(self, shares: Mapping[str, float], words: int) -> NDArray[np.int32]:
        """About `words` words, of which each source gives its share, in shuffled rows."""
        drawn = [it for source, share in shares.items() for it in self._samples(source, share * words)]
        packed = pack([self._window(it) for it in encode(drawn, self.reader)])
        draws = np.random.default_rng(self.rng.getrandbits(64))
        _forget(packed.reshape(-1, packed.shape[-1]), draws)
        return draws.permutation(packed)

    def _samples(self, source: str, words: float) -> Iterator[Sample]:
        rng = self.rng
        while words > 0:
            sample = self._varied(source)
            if rng.random() < _SCRAPS:
                yield self._scrap(sample, is_code=source == "code")
            while rng.random() < 0.2:
                other = self._varied(rng.choice((source, "prompts")))
                sample = [*sample, (rng.choice(("\n", "\n\n", "\n\n", " ")), "-"), *other]
            words -= min(WINDOW, 1 + len(text_of(sample)) / _CHARACTERS_A_WORD)
            yield sample

    def _varied(self, source: str) -> Sample:
        """A collection's chance grows with the square root of its size."""
        if source == "records":
            return self._records.make()
        collections = self.sources[source]
        [collection] = self.rng.choices(collections, [len(it) ** 0.5 for it in collections])
        return self.augmenter.vary(self.rng.choice(collection))

    def _scrap(self, sample: Sample, is_code: bool) -> Sample:
        """A few words alone, like a short string in JSON.

        Without their context the labels may not hold, so only the teacher judges them. A scrap of code is still code.
        """
        text, codes = self.rng.choice(sample) if is_code else (text_of(sample), "X")
        words = (_IDENTIFIER if is_code else _CHUNK).findall(text) or [""]
        start = self.rng.randrange(len(words))
        scrap = " ".join(words[start : start + (1 if is_code else self.rng.choice((1, 1, 2, 3, 5, 8)))])
        return [(scrap, NOT_PRIVATE if codes == NOT_PRIVATE and (scrap.islower() or scrap.isupper()) else "X")]

    def _window(self, words: Labelled) -> Labelled:
        length = WINDOW if self.rng.random() < 0.95 else self.rng.randint(12, 60)
        start = min(max(0, self.rng.randint(-length // 2, len(words))), max(0, len(words) - length))
        return words[start : start + length]


def _forget(words: NDArray[np.int32], rng: np.random.Generator) -> None:
    """Hides some of what the lists know, since real text has more unlisted names than text made from the lists."""
    listed, vector = COLUMNS["listed"], COLUMNS["vector"]
    draws, is_person = rng.random(len(words)), words[:, -4] == bits("P")
    words[(draws < 0.1) & is_person, listed] &= Listed.DICTIONARY.value
    words[(draws < 0.04) & is_person, PIECES:listed] = words[(draws < 0.04) & is_person, vector] = 0
    words[(draws < 0.15) & ~is_person, listed] &= ~_PUBLIC_LISTS.value
    words[(draws < 0.1) & ~is_person, COLUMNS["pair"]] = 0
    words[draws < 0.01, listed] = 0
