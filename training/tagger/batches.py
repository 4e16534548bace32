"""An endless, seeded stream of augmented batches."""

import random
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from nymgate.detectors.tagger.lexicon import Listed
from nymgate.detectors.tagger.model import WINDOW
from nymgate.detectors.tagger.words import PIECES, Reader
from training.tagger.augment import Augmenter
from training.tagger.inventor import Inventor
from training.tagger.records import Records
from training.tagger.samples import CODES, Sample, text_of

ANY = (1 << len(CODES)) - 1
_BEGINS, _CONTINUES, _UNKNOWN = 1, 0, -1
_MOST_PIECES = 319  # a few longer windows would double the teacher's padding
_POOL_WORDS, _FEWEST_POOLED = 40_000, 8  # batches are sorted by length together, so that little is padding


class Batch(NamedTuple):
    rows: torch.Tensor
    """[sample, word, feature]. Padding is all zeros."""
    allowed: torch.Tensor
    """[sample, word]: a bit for each label that would be right."""
    begins: torch.Tensor
    pieces: torch.Tensor
    """[sample, piece]: the same words as a sequence of pieces, for the teacher."""
    owners: torch.Tensor
    """[sample, piece]: the word of each piece."""
    firsts: torch.Tensor
    """[sample, word]: the first piece of each word."""


@cache
def _bits(codes: str) -> int:
    return ANY if codes == "X" else sum(1 << CODES.index(code) for code in codes)


def encode(sample: Sample, reader: Reader) -> NDArray[np.int32]:
    """Each word's row, followed by its allowed labels and whether it begins a value."""
    words = list(reader.read(text_of(sample)))
    owners = np.cumsum([len(text) for text, _ in sample]).searchsorted([word.start for word in words], "right")
    allowed = np.array([_bits(codes) for _, codes in sample])[owners]
    begins = np.where(allowed & 1, _UNKNOWN, np.where(np.diff(owners, prepend=-1), _BEGINS, _CONTINUES))
    return np.column_stack([np.array([word.row for word in words], np.int32), allowed, begins]).astype(np.int32)


def collate(samples: list[NDArray[np.int32]]) -> Batch:
    length = -(-max(map(len, samples)) // 8) * 8
    words = np.zeros((len(samples), length, samples[0].shape[1]), np.int32)
    words[..., -2:] = ANY, _UNKNOWN
    for index, sample in enumerate(samples):
        words[index, : len(sample)] = sample
    present = words[..., :PIECES] > 0
    counts = present.sum(axis=2)
    firsts = counts.cumsum(axis=1) - counts
    pieces, owners = np.zeros((2, len(samples), (counts.sum(axis=1).max() // 8 + 1) * 8 - 1), np.int32)
    sample_at, word_at, piece_at = present.nonzero()
    places = sample_at, firsts[sample_at, word_at] + piece_at
    pieces[places], owners[places] = words[sample_at, word_at, piece_at], word_at
    arrays = words[..., :-2], words[..., -2], words[..., -1], pieces, owners, firsts * (counts > 0)
    return Batch(*(torch.from_numpy(np.ascontiguousarray(array, np.int32)) for array in arrays))


class Stream(torch.utils.data.IterableDataset[Batch]):
    """`shares` gives each source's share of the words; the source `records` is generated."""

    def __init__(self, sources: Mapping[str, list[Sample]], inventor: Inventor, reader: Reader) -> None:
        self._sources, self._reader, self._rng = sources, reader, inventor.rng
        self._augmenter, self._records = Augmenter(inventor), Records(inventor)
        self.shares: Mapping[str, float] = {}
        self.batch_words = self.seed = 0

    def __iter__(self) -> Iterator[Batch]:
        worker = torch.utils.data.get_worker_info()
        self._rng.seed(f"{self.seed} {worker and worker.id}")
        noise = np.random.default_rng(self._rng.getrandbits(64))
        count = max(_FEWEST_POOLED, _POOL_WORDS // self.batch_words)
        while True:
            pool = []
            for source, share in self.shares.items():
                wanted = share * self.batch_words * count
                while wanted > 0:
                    pool.append(self._window(source, noise))
                    wanted -= len(pool[-1])
            yield from map(collate, _group(pool, count, self._rng))

    def _draw(self, source: str) -> Sample:
        if source == "records":
            return self._records.make()
        return self._augmenter.vary(self._rng.choice(self._sources[source]))

    def _window(self, source: str, noise: np.random.Generator) -> NDArray[np.int32]:
        rng, sample = self._rng, self._draw(source)
        while rng.random() < 0.2:
            sample = [*sample, (rng.choice(("\n", "\n\n", "\n\n")), "-"), *self._draw(rng.choice((source, "prompts")))]
        if not text_of(sample).strip():
            return self._window(source, noise)
        words = encode(sample, self._reader)
        length = WINDOW if rng.random() < 0.95 else rng.randint(12, 60)
        start = min(max(0, rng.randint(-length // 2, len(words))), max(0, len(words) - length))
        words = words[start : start + length]
        words = words[np.count_nonzero(words[:, :PIECES], axis=1).cumsum() <= _MOST_PIECES]
        if source == "plain":  # unlabelled, but a word that only the dictionary holds is hardly ever private there
            words[(words[:, PIECES] == Listed.DICTIONARY) & (words[:, -2] == ANY), -2] = _bits("-FWL")
        # Real names are missing from the lexicon more often than the names that we draw from it.
        draws = noise.random(len(words))
        words[(draws < 0.1) & (words[:, -2] == _bits("P")), PIECES] &= Listed.DICTIONARY.value
        words[(draws < 0.15) & (words[:, -2] == _bits("F")), PIECES] &= ~Listed.FAMOUS.value
        words[draws < 0.01, PIECES] = 0
        return np.asarray(words)


def _group(pool: list[NDArray[np.int32]], count: int, rng: random.Random) -> list[list[NDArray[np.int32]]]:
    """`count` batches of about as many pieces each, from samples of similar length."""
    sizes = np.array([np.count_nonzero(sample[:, :PIECES]) for sample in pool])
    order = sizes.argsort(kind="stable")
    ends = sizes[order].cumsum().searchsorted(np.arange(1, count) * sizes.sum() / count)
    groups = [[pool[index] for index in group] for group in np.split(order, ends) if len(group)]
    return rng.sample(groups, len(groups))
