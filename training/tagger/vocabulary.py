"""Builds the lexicon, and cuts the pretrained encoder down to the word pieces that Russian and English need."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import regex
import safetensors.numpy
import wordfreq
from huggingface_hub import hf_hub_download

from nymgate.detectors.tagger.lexicon import LISTINGS, Lexicon, Listed, fold, full_name
from nymgate.detectors.tagger.words import WORD_START, split
from training.tagger import weights
from training.tagger.samples import word_list
from training.tagger.values import Values

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_PIECE_COUNT = 40_000
_SPELLABLE = regex.compile(r"▁?[a-zа-я0-9]+|▁|[\p{P}\p{S}\p{Latin}\p{Cyrillic}]|\.\.\.|--+")
_FREQUENT_WORDS = {"en": 150_000, "ru": 250_000}

# Each list, how much of it is taken, and its bit. Tails stay out, so that training meets unlisted names.
_LISTS = (
    ("en word", None, Listed.DICTIONARY),
    ("ru word", None, Listed.DICTIONARY),
    ("en given", None, Listed.GIVEN_NAME),
    ("ru known given", None, Listed.GIVEN_NAME),
    ("ru given m", 1200, Listed.GIVEN_NAME),
    ("ru given f", 1200, Listed.GIVEN_NAME),
    ("ru pet", None, Listed.GIVEN_NAME),
    ("en surname", 15_000, Listed.SURNAME),
    ("ru known surname", None, Listed.SURNAME),
    ("ru surname m", 6000, Listed.SURNAME),
    ("ru surname f", 6000, Listed.SURNAME),
    ("en surname", 70_000, Listed.RARE_NAME),
    ("en foreign given", None, Listed.RARE_NAME),
    ("en foreign surname", None, Listed.RARE_NAME),
    ("ru given m", None, Listed.RARE_NAME),
    ("ru given f", None, Listed.RARE_NAME),
    ("ru surname m", 25_000, Listed.RARE_NAME),
    ("ru surname f", 25_000, Listed.RARE_NAME),
    ("ru known patronymic", None, Listed.PATRONYMIC),
    ("ru patronymic m", 1000, Listed.PATRONYMIC),
    ("ru patronymic f", 1000, Listed.PATRONYMIC),
    ("en proper", None, Listed.PROPER_NOUN),
    ("ru proper", None, Listed.PROPER_NOUN),
    ("en town", None, Listed.PLACE),
    ("en place", 8000, Listed.PLACE),
    ("ru town", None, Listed.PLACE),
    ("ru known place", None, Listed.PLACE),
)


def _words(entries: Iterable[str]) -> list[str]:
    return [fold(word) for entry in entries for word in regex.findall(r"\w{2,}", entry)]


def build_lexicon(values: Values) -> Lexicon:
    listed: defaultdict[str, int] = defaultdict(int)
    famous = [form for name in values["ru famous"] + word_list("famous.txt") for form in name.split("|")]
    brands = [name for name in word_list("bodies.txt") + word_list("products.txt") if " " not in name]
    brands += [name.rstrip("аь") + end for name in brands if not name.isascii() for end in ("а", "у", "е", "ом", "и")]
    lists = [([name for name in values[key][:count] if " " not in name], bit) for key, count, bit in _LISTS]
    for entries, bit in [*lists, ([name.split()[-1] for name in famous], Listed.FAMOUS), (brands, Listed.BRAND)]:
        for word in _words(entries):
            listed[word] |= bit.value
    listed.update(dict.fromkeys(filter(None, map(full_name, famous)), Listed.FAMOUS.value))
    bands: dict[str, int] = {}
    for language, count in _FREQUENT_WORDS.items():
        for word in filter(str.isalpha, wordfreq.top_n_list(language, count)):
            band = min(7, max(1, int((wordfreq.zipf_frequency(word, language) - 1) * 1.4)))
            bands[fold(word)] = max(band, bands.get(fold(word), 0))
    return Lexicon.build({word: bands.get(word, 0) * LISTINGS + listed[word] for word in {*listed, *bands}})


def prune_base(values: Values, work: Path) -> None:
    """Writes pieces.json and base.npz. Pieces that differ only in case merge: case is a feature of its own."""
    vocabulary = json.loads(Path(hf_hub_download(BASE, "tokenizer.json")).read_bytes())["model"]["vocab"]
    variants: defaultdict[str, list[int]] = defaultdict(list)
    for index, (piece, _) in enumerate(vocabulary):
        if _SPELLABLE.fullmatch(folded := piece.lower().replace("ё", "е")):
            variants[folded].append(index)
    odds = np.exp([score for _, score in vocabulary])
    scores = {piece: round(float(np.log(odds[indices].sum())), 2) for piece, indices in variants.items()}
    kept = _most_used(scores, values)
    (work / "pieces.json").write_text(json.dumps({p: scores[p] for p in kept}, ensure_ascii=False), encoding="utf-8")

    tensors = safetensors.numpy.load_file(hf_hub_download(BASE, "model.safetensors"))
    table = tensors["embeddings.word_embeddings.weight"]
    rows = [np.average(table[variants[piece]], axis=0, weights=odds[variants[piece]]) for piece in kept]
    padding, unknown, opening = np.zeros_like(table[0]), table[3], table[0]
    tensors["embeddings.word_embeddings.weight"] = np.array([padding, unknown, *rows, opening], np.float32)
    weights.save(work / "base.npz", {k: v for k, v in tensors.items() if not regex.search("pooler|_ids", k)}, levels=63)


def _most_used(scores: dict[str, float], values: Values) -> list[str]:
    pieces = list(scores)
    table = {piece: (index, score) for index, (piece, score) in enumerate(scores.items())}
    words = {str(number): 1.0 for number in range(2040)}
    words |= dict.fromkeys(_words(values["en given"] + values["en surname"][:20_000] + values["en town"]), 0.3)
    words |= dict.fromkeys(_words(word_list("famous.txt") + word_list("bodies.txt") + word_list("products.txt")), 5.0)
    for language in _FREQUENT_WORDS:
        for word in filter(str.isalpha, wordfreq.top_n_list(language, 100_000)):
            words[fold(word)] = words.get(fold(word), 0) + (wordfreq.word_frequency(word, language) * 1e6) ** 0.7
    uses: defaultdict[str, float] = defaultdict(float)
    for word, weight in words.items():
        for index in split(WORD_START + word, table):
            uses[pieces[index]] += weight
    for piece in pieces:
        if len(piece.removeprefix(WORD_START)) < 2 or not piece[-1].isalnum():
            uses[piece] = np.inf if piece < "\u2800" else 0
    return [piece for piece, _ in Counter(uses).most_common(_PIECE_COUNT)]
