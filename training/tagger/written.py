"""Reads the text that people wrote, as `python -m training.corpora` lays it out, and labels what is safe to label."""

import json
import random
import re
from collections.abc import Iterator
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import Any

import regex

from nymgate.detectors.tagger.lexicon import Lexicon, Listed, lexicon_key, pair
from training.tagger.corpora import NAME_CODES, OTHER_NAME, with_doubts
from training.tagger.samples import NOT_PRIVATE, Sample, text_of

_WORD = re.compile(r"[^\W\d_]+")
_FULL_NAME = regex.compile(r"\b(?=(\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+))")
_FULL_NAME_WHOLE = regex.compile(r"\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)+")
_CODE_PASSAGE = re.compile(r"(?s)\S.{100,900}\n")
_PASSAGE = re.compile(r"(?s).{1,450}(?:\Z|\n|(?<=[.!?]) )|.{1,450}\s")
_CREDIT = re.compile(r"(?i)author|copyright|maintainer|thanks to|written by|passw|secret|token|\buser|автор|парол")
_NAMES = Listed.GIVEN_NAME | Listed.SURNAME | Listed.RARE_NAME | Listed.FOREIGN_GIVEN_NAME | Listed.FOREIGN_SURNAME
_MOST_ROWS, _MOST_PASSAGES_A_ROW = 12_000, 4
_PACKAGES = ("fsspec", "huggingface_hub", "jinja2", "networkx", "numpy", "onnx", "onnxruntime", "sympy", "torch")
_FILES_A_PACKAGE = 600


def read_written(folder: Path, lexicon: Lexicon) -> dict[str, list[list[Sample]]]:
    """The samples of each file and language, under `named` if its names are labelled and under `unlabelled` if not."""
    sources: dict[str, list[list[Sample]]] = {"named": [], "unlabelled": []}
    for path in sorted(folder.glob("*.jsonl")):
        with path.open(encoding="utf-8") as lines:
            rows = list(map(json.loads, islice(lines, _MOST_ROWS)))
        if any("entities" in row for row in rows):
            sources["named"].append([_named(row) for row in rows])
        else:
            for language in sorted({row["lang"] for row in rows}):
                spoken = (row for row in rows if row["lang"] == language)
                sources["unlabelled"].append([sample for row in spoken for sample in _unlabelled(row, lexicon)])
    return sources


def read_code(lexicon: Lexicon) -> list[list[Sample]]:
    """The Python code of some packages that training needs anyway. All have permissive licences."""
    collections = []
    for package in _PACKAGES:
        paths = sorted(Path(str(files(package))).rglob("*.py"))
        texts = [
            it.read_text("utf-8", "replace") for it in random.Random(0).sample(paths, len(paths))[:_FILES_A_PACKAGE]
        ]
        collections.append([_code(passage, lexicon) for text in texts for passage in _CODE_PASSAGE.findall(text)[:12]])
    return collections


def _code(text: str, lexicon: Lexicon) -> Sample:
    """An unknown word in code is an identifier, but a listed name, or any word near a credit, counts neither way."""
    if _CREDIT.search(text):
        return [(text, "X")]
    words = [(word, lexicon.look_up(lexicon_key(word[0])).listed) for word in _WORD.finditer(text)]
    names = [
        word for word, listed in words if listed & _NAMES and (word[0].istitle() or not listed & Listed.DICTIONARY)
    ]
    return with_doubts(text, [(*it.span(), "X") for it in [*_FULL_NAME_WHOLE.finditer(text), *names]], NOT_PRIVATE)


def _named(row: dict[str, Any]) -> Sample:
    """A handle's name is labelled as a person in tweets, so it is left out of the loss."""
    text = row["text"]
    spans = [(it["start"], it["end"], NAME_CODES.get(it["type"], OTHER_NAME)) for it in row.get("entities", [])]
    spans = [(start, end, "X" if "@" in text[max(0, start - 2) : end] else codes) for start, end, codes in spans]
    return with_doubts(text, spans, "-" if row["private"] else NOT_PRIVATE)


def _unlabelled(row: dict[str, Any], lexicon: Lexicon) -> Iterator[Sample]:
    """Nothing in it is private, but where the source may name private people, a possible name counts neither way."""
    for text in islice(_PASSAGE.findall(row["text"]), _MOST_PASSAGES_A_ROW):
        doubts = [(*name.span(1), "X") for name in _FULL_NAME.finditer(text) if _is_little_known(name[1], lexicon)]
        if row["private"] or _CREDIT.search(text):
            doubts = [(*word.span(), "X") for word in _WORD.finditer(text) if _may_be_a_name(word[0], lexicon)]
        if text_of(sample := with_doubts(text, doubts, NOT_PRIVATE)).strip():
            yield sample


def _is_little_known(name: str, lexicon: Lexicon) -> bool:
    """Quiz questions name many people whom the network can't tell from private ones."""
    first, last = map(lexicon_key, name.split())
    is_a_name = lexicon.look_up(first).listed & _NAMES and not lexicon.look_up(last).listed & Listed.FAMOUS
    return bool(is_a_name) and not lexicon.look_up(pair(first, last)).listed


def _may_be_a_name(word: str, lexicon: Lexicon) -> bool:
    frequency, listed, foreign = lexicon.look_up(lexicon_key(word))
    if word.islower():
        return not listed & Listed.DICTIONARY and bool(listed & _NAMES or not (frequency or foreign or listed))
    return bool(listed & _NAMES) or not listed & (Listed.DICTIONARY | Listed.BRAND | Listed.MEDICINE | Listed.THING)
