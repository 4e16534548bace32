"""Reads the outside texts, leaving out every passage that an evaluation set also has."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

from nymgate.language.spelling import fold
from training.corpora.readers import json_fields, jsonl_fields
from training.corpora.repositories import read_files

_PROMPTS = Path(__file__).parents[1] / "prompts"
_MARK = re.compile(r"‹(\w):([^›]*)›")
_MASKED = {"O": "ORG", "A": "ADDRESS", "T": "PHONE", "E": "EMAIL", "I": "ID"}
_SHINGLE = 6
_RUSSIAN = re.compile("[а-я]{2}")
_WRAPPED = re.compile(r"(?<![.!?…:»\"\n])\n(?!\n)|\n(?=[а-яё])")
_OPEN_MODELS = "T-Tech-* t-lite-* qwen2.5-* mistral-nemo-* vikhr-nemo-*"
_TOM = re.compile(r"\bТом(?=(?:а|у|ом|е)?\b)")


class Overlap:
    """Tells whether a text shares six words in a row with the JSONL files given."""

    def __init__(self, paths: Iterable[Path]) -> None:
        rows = [json.loads(line) for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
        texts = [row.get("before", "") + row["expected"] + row.get("after", "") for row in rows]
        self._shingles = {shingle for text in texts for shingle in _shingles(text)}

    def without(self, text: str) -> str:
        return "\n".join(line for line in text.splitlines() if self._shingles.isdisjoint(_shingles(line)))


def texts(clones: Path, overlap: Overlap) -> dict[str, list[str]]:
    """The texts of each genre."""
    genres = {
        "news": _news(clones),
        "everyday": _everyday(clones),
        "prompts": _prompts(),
        "answers": _answers(clones),
        "books": _books(clones),
    }
    return {genre: [overlap.without(text) for text in dict.fromkeys(found)] for genre, found in genres.items()}


def _news(clones: Path) -> Iterator[str]:
    """News and Wikipedia."""
    yield from read_files(clones, "nerel-ds/NEREL@8f07d3e410f3", "NEREL-v1.1/*/*.txt")
    tables = read_files(clones, "RussianNLP/RuBLiMP@9f0d8dfa993b", "datasets/*.csv")
    rows = (row for table in tables for row in csv.DictReader(io.StringIO(table)))
    # Its third source, a library of modern books, is not under an open licence.
    yield from (row["source_sentence"] for row in rows if row["domain"].startswith("wiki"))
    yield from read_files(clones, "MicrosoftTranslator/NTREX@8561f6a622db", "NTREX-128/*.rus.txt")
    for file in read_files(clones, "google-deepmind/xquad@7d30520c7175", "xquad.ru.json"):
        yield from map(str, json_fields("data.paragraphs.context data.paragraphs.qas.question")(file))
    for file in read_files(clones, "UniversalNER/UNER_Russian-PUD@6f5acd6d728f", "*.iob2"):
        yield from re.findall("# text = (.*)", file)


def _everyday(clones: Path) -> Iterator[str]:
    """Tatoeba's sentences. Many are about Tom, whom the dictionary takes for a pronoun."""
    for file in read_files(clones, "Helsinki-NLP/OPUS-MT-testsets@ac0f19c0be3c", "*/tatoeba-*.rus"):
        yield from _TOM.sub("Иван", file).splitlines()


def _prompts() -> Iterator[str]:
    """The tagger's prompts, with most values other than names masked as a reply would have them."""
    random = Random(0)

    def masked(mark: re.Match[str]) -> str:
        return f"[{_MASKED[mark[1]]}_1]" if mark[1] in _MASKED and random.random() < 0.8 else mark[2]

    for path in sorted(_PROMPTS.glob("ru-*.txt")):
        yield from _MARK.sub(masked, path.read_text(encoding="utf-8")).split("\n%%\n")


def _answers(clones: Path) -> Iterator[str]:
    """What language models under the Apache licence answered, without its code."""
    paths = " ".join(f"data/arena-hard-v0.1/model_answer/{model}" for model in _OPEN_MODELS.split())
    for file in read_files(clones, "VikhrModels/ru_llm_arena@501ab65d54bc", paths):
        for answer in jsonl_fields("choices.turns.content")(file):
            yield "\n".join(filter(_RUSSIAN.search, str(answer).splitlines()))


def _books(clones: Path) -> Iterator[str]:
    for book in read_files(clones, "d0rj/RusLit@450968042872", "prose/*/*.txt"):
        yield _WRAPPED.sub(" ", "\n".join(" ".join(line.split()) for line in book.splitlines()))


def _shingles(text: str) -> Iterator[tuple[str, ...]]:
    words = re.findall(r"\w+", fold(text))
    return zip(*(words[start:] for start in range(_SHINGLE)), strict=False)
