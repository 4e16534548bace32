"""Draws augmented samples from the sources, and packs them into batches."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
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
from training.tagger.samples import CODES, Sample, text_of

ANY = (1 << len(CODES)) - 1
_BEGINS, _CONTINUES, _UNKNOWN = 1, 0, -1
_PUBLIC_LISTS = Listed.FAMOUS | Listed.BRAND | Listed.MEDICINE | Listed.CHARACTER | Listed.NOTABLE | Listed.THING

Words = NDArray[np.int32]
"""Each word's row, followed by its allowed labels and whether it begins a value."""


class Batch(NamedTuple):
    rows: torch.Tensor
    """[sample, word, feature]. Padding is all zeros."""
    allowed: torch.Tensor
    """[sample, word]: a bit for each label that would be right."""
    begins: torch.Tensor


@cache
def bits(codes: str) -> int:
    return ANY if codes == "X" else sum(1 << CODES.index(code) for code in codes)


def encode(sample: Sample, reader: Reader) -> Words:
    words = reader.read([text_of(sample)])
    owners = np.cumsum([len(text) for text, _ in sample]).searchsorted(words.starts, "right")
    allowed = np.array([bits(codes) for _, codes in sample])[owners]
    begins = np.where(allowed & 1, _UNKNOWN, np.where(np.diff(owners, prepend=-1), _BEGINS, _CONTINUES))
    return np.column_stack([words.rows(), allowed, begins]).astype(np.int32)


def collate(samples: Sequence[Words]) -> Batch:
    words = torch.zeros(len(samples), max(map(len, samples)), samples[0].shape[1], dtype=torch.long)
    words[..., -2], words[..., -1] = ANY, _UNKNOWN
    for index, sample in enumerate(samples):
        words[index, : len(sample)] = torch.from_numpy(sample)
    return Batch(words[..., :-2], words[..., -2], words[..., -1])


def by_length(samples: Sequence[Words], batch_words: int) -> Iterator[list[int]]:
    """The indices of batches of about `batch_words` words. Each has samples of similar length, so little is padding."""
    order = sorted(range(len(samples)), key=lambda index: len(samples[index]))
    batch: list[int] = []
    for index in order:
        batch.append(index)
        if len(batch) * len(samples[index]) >= batch_words or index == order[-1]:
            yield batch
            batch = []


class Sampler:
    """A source is a list of collections of samples. The source `records` is generated."""

    def __init__(self, inventor: Inventor, clusters: list[list[str]], reader: Reader) -> None:
        self.sources: dict[str, list[list[Sample]]] = {}
        self.reader, self.rng = reader, inventor.rng
        self.augmenter, self._records = Augmenter(inventor, clusters), Records(inventor)

    def batches(self, shares: Mapping[str, float], words: int, batch_words: int) -> list[Batch]:
        pool = list(self.windows(shares, words))
        batches = [collate([pool[index] for index in batch]) for batch in by_length(pool, batch_words)]
        return self.rng.sample(batches, len(batches))

    def windows(self, shares: Mapping[str, float], words: int) -> Iterator[Words]:
        """About `words` words, of which each source gives its share."""
        for source, share in shares.items():
            wanted = share * words
            while wanted > 0:
                yield (window := self._window(source))
                wanted -= len(window)

    def draw(self, source: str) -> Sample:
        """A sample as it is stored. A collection's chance grows with the square root of its size."""
        if source == "records":
            return self._records.make()
        collections = self.sources[source]
        return self.rng.choice(self.rng.choices(collections, [len(it) ** 0.5 for it in collections])[0])

    def _varied(self, source: str) -> Sample:
        return self.draw(source) if source == "records" else self.augmenter.vary(self.draw(source))

    def _window(self, source: str) -> Words:
        rng, sample = self.rng, self._varied(source)
        while rng.random() < 0.1:
            other = self._varied(rng.choice((source, "new prompts")))
            sample = [*sample, (rng.choice(("\n", "\n\n", "\n\n")), "-"), *other]
        if not text_of(sample).strip():
            return self._window(source)
        words = encode(sample, self.reader)
        length = WINDOW if rng.random() < 0.95 else rng.randint(12, 60)
        start = min(max(0, rng.randint(-length // 2, len(words))), max(0, len(words) - length))
        return self._forgetting(words[start : start + length])

    def _forgetting(self, words: Words) -> Words:
        """Hides some of what the lists know, since real text has more unlisted names than text made from the lists."""
        listed, vector = COLUMNS["listed"], COLUMNS["vector"]
        draws = np.random.default_rng(self.rng.getrandbits(64)).random(len(words))
        is_person = words[:, -2] == bits("P")
        words[(draws < 0.1) & is_person, listed] &= Listed.DICTIONARY.value
        words[(draws < 0.04) & is_person, PIECES:listed] = words[(draws < 0.04) & is_person, vector] = 0
        words[(draws < 0.15) & ~is_person, listed] &= ~_PUBLIC_LISTS.value
        words[(draws < 0.1) & ~is_person, COLUMNS["pair"]] = 0
        words[draws < 0.01, listed] = 0
        return words
