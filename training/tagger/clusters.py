"""Groups English and Russian words by their pretrained vectors, so that augmentation can swap similar ones."""

import json
from collections import defaultdict
from pathlib import Path

import msgpack
import numpy as np
import regex
from natasha import NewsEmbedding
from numpy.typing import NDArray

from nymgate.detectors.tagger.lexicon import lexicon_key

Matrix = NDArray[np.float32]

_DIMENSIONS = 64
_ENGLISH_WORDS = 220_000  # the vectors of rarer words are mostly noise
_CLUSTERS = 2000


def find_clusters(folder: Path) -> list[list[str]]:
    """`folder` is the `vocab` folder of a spaCy model, which has the English vectors."""
    rng = np.random.default_rng(0)
    clusters: list[list[str]] = []
    for words, vectors in (_english(folder), _russian()):
        members = defaultdict(list)
        for word, cluster in zip(words, _cluster(_reduced(vectors), rng).tolist(), strict=True):
            members[cluster].append(word)
        clusters += members.values()
    return clusters


def _english(folder: Path) -> tuple[list[str], Matrix]:
    row_of = msgpack.unpackb((folder / "key2row").read_bytes(), strict_map_key=False)
    strings = filter(regex.compile(r"\p{Latin}{2,24}").fullmatch, json.loads((folder / "strings.json").read_bytes()))
    spelt = {_spacy_hash(word): word for word in strings}
    commonest: dict[str, tuple[str, int]] = {}
    for key, row in row_of.items():  # in order of frequency
        if (word := spelt.get(key)) and len(commonest) < _ENGLISH_WORDS:
            commonest.setdefault(lexicon_key(word), (word, row))
    words, rows = map(list, zip(*commonest.values(), strict=True))
    return words, np.load(folder / "vectors", mmap_mode="r")[rows]


def _spacy_hash(word: str) -> int:
    """MurmurHash64A with seed 1, by which spaCy keys its vectors."""
    factor, mask, data = 0xC6A4A7935BD1E995, (1 << 64) - 1, word.encode()
    state, whole = 1 ^ (len(data) * factor & mask), len(data) // 8 * 8
    for at in range(0, whole, 8):
        block = int.from_bytes(data[at : at + 8], "little") * factor & mask
        state = (state ^ ((block ^ block >> 47) * factor & mask)) * factor & mask
    if data[whole:]:
        state = (state ^ int.from_bytes(data[whole:], "little")) * factor & mask
    state = (state ^ state >> 47) * factor & mask
    return state ^ state >> 47


def _russian() -> tuple[list[str], Matrix]:
    navec = NewsEmbedding()
    rows = [row for row, word in enumerate(navec.vocab.words) if regex.fullmatch(r"[а-яё]{2,24}", word)]
    return [navec.vocab.words[row] for row in rows], navec.pq.unpack()[rows]


def _reduced(full: Matrix) -> Matrix:
    """The principal components, half whitened."""
    full /= np.linalg.norm(full, axis=1, keepdims=True).clip(1e-6)
    full -= full.mean(axis=0)
    variances, axes = np.linalg.eigh(full[:120_000].T @ full[:120_000])
    points = full @ (axes[:, -_DIMENSIONS:] / variances[-_DIMENSIONS:] ** 0.25).astype(np.float32)
    return np.asarray(points / np.linalg.norm(points, axis=1, keepdims=True).clip(1e-6) * _DIMENSIONS**0.5)


def _cluster(points: Matrix, rng: np.random.Generator) -> NDArray[np.intp]:
    """For every point, the nearest of the centres that k-means finds in a sample."""
    sample = points[rng.choice(len(points), 30 * _CLUSTERS, replace=False)]
    centres = sample[:_CLUSTERS].copy()
    for _ in range(8):
        nearest, sums = _nearest(sample, centres), np.zeros_like(centres)
        np.add.at(sums, nearest, sample)
        sizes = np.bincount(nearest, minlength=_CLUSTERS)[:, None]
        centres = np.where(sizes, sums / sizes.clip(1), centres).astype(np.float32)
    return _nearest(points, centres)


def _nearest(points: Matrix, centres: Matrix) -> NDArray[np.intp]:
    halves = np.square(centres).sum(axis=1) / 2
    blocks = np.array_split(points, len(points) // 500 + 1)
    return np.concatenate([(block @ centres.T - halves).argmax(axis=1) for block in blocks])
