"""Reads corpora with labelled names. Where one doesn't say whether a name is well known, both are allowed."""

import json
import random
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from natasha import NewsEmbedding, NewsNERTagger

from nymgate.evaluation.generator import generate
from training.tagger.samples import Sample, from_spans

NAME_CODES = {
    "PER": "PF",
    "person": "PF",
    "ORG": "OW",
    "corporation": "OW",
    "group": "-OW",
    "PERSON": "PF",
    "ID": "I",
    "ADDRESS": "A",
    "EMAIL": "E",
    "PHONE": "T",
    "DATE": "-B",
    "NAME": "PFOWLA",
    "LOC": "LAOW",
    "LOCATION": "LAOW",
    "location": "LAOW",
}
_GENERATED = {
    "PERSON": "P",
    "ORG": "O",
    "ADDRESS": "A",
    "DOB": "B",
    "PHONE": "T",
    "EMAIL": "E",
    "USERNAME": "U",
    "IP": "U",
    "SECRET": "S",
    "LOCATION": "L",
    "DATE": "-",
    "REFERENCE": "X",
    "PUBLIC_PERSON": "F",
    "PUBLIC_ORG": "W",
}
OTHER_NAME = "-FWLO"
_UNLABELLED = re.compile(
    r"(?<!\S)\S*(?:@|://|www\.)\S*|\+?\(?\d[\d ()./-]{5,}\d|\b\d+ (?:[A-Z]\w* ){1,3}(?:St|Ave|R|Dr|Bl)\w*"
)
_PASSAGE = 700  # characters

Token = tuple[str, str, bool]
"""A word, its codes, and whether it begins a name."""


def read_labelled(folder: Path) -> dict[str, list[Sample]]:
    labelled = [sample for path in sorted((folder / "labelled").iterdir()) for sample in _labelled(path)]
    return {
        "labelled": labelled,
        "russian": list(_machine_labelled(_passages(folder / "russian"))),
        "generated": _generated(),
    }


def _generated() -> list[Sample]:
    """Documents from the evaluation generator's training templates, which leave well-known names unmarked."""
    rows = (row for language in ("en", "ru") for row in generate(language, 1000, seed=0, split="train"))
    return [
        from_spans(
            row["text"], [(e["start"], e["end"], _GENERATED.get(e["type"], "I")) for e in row["entities"]], "-FWL"
        )
        for row in rows
    ]


def _labelled(path: Path) -> Iterator[Sample]:
    """Runs of up to four sentences from a CoNLL, CoNLL-U or IOB2 file."""
    blocks = [block.splitlines() for block in re.split(r"\n\s*\n", path.read_text(encoding="utf-8")) if block.strip()]
    sentences = [_sentence(lines, path.suffix) for lines in blocks if "-DOCSTART-" not in lines[0]]
    rng, start = random.Random(0), 0
    while start < len(sentences):
        run = sentences[start : start + rng.randint(1, 4)]
        yield [part for sentence in run for part in [*sentence, (rng.choice("   \n"), "-")]][:-1]
        start += len(run)


def _sentence(lines: list[str], suffix: str) -> Sample:
    rows = [line.split("\t") if "\t" in line else line.split() for line in lines if not line.startswith("# ")]
    tokens = [_token(row, suffix) for row in rows if len(row) > 1]
    given = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    text = given[0] if given else re.sub(r" (?=[.,:;!?)]|'s\b|n't\b)|(?<=[(@]) ", "", " ".join(t[0] for t in tokens))
    spans: list[tuple[int, int, str]] = []
    end, previous = 0, "-"
    for word, codes, begins in tokens:
        if (start := text.find(word, end)) >= 0:
            end = start + len(word)
            if codes != "-":
                spans.append((spans.pop()[0] if codes == previous and not begins else start, end, codes))
            previous = codes
    return with_doubts(text, spans)


def _token(row: list[str], suffix: str) -> Token:
    if suffix == ".conllu":
        codes = "-" if row[3] not in {"PROPN", "X"} else "PF" if "Animacy=Anim" in row[5] else OTHER_NAME + "A"
        return row[1], codes, False
    word, tag = row[1:3] if suffix == ".iob2" else (row[0], row[-1])
    return word, "-" if tag == "O" else NAME_CODES.get(tag[2:], OTHER_NAME), tag.startswith("B")


def with_doubts(text: str, spans: list[tuple[int, int, str]], rest: str = "-") -> Sample:
    """These corpora label names only, so whatever looks like a contact detail is left out of the loss."""
    return from_spans(text, [*spans, *((*match.span(), "X") for match in _UNLABELLED.finditer(text))], rest)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _passages(folder: Path) -> Iterator[str]:
    """The running text in each JSON or JSON Lines file, cut between sentences."""
    for path in sorted(folder.iterdir()):
        text = path.read_text(encoding="utf-8")
        documents = text.split("\n") if path.suffix == ".jsonl" else [text]
        for string in _strings([json.loads(document) for document in documents if document]):
            if string.count(" ") >= 5:
                yield from _cut(re.split(r"(?<=\w{3}[.!?]\s)", string))


def _cut(pieces: list[str]) -> Iterator[str]:
    length = 0

    def passage(piece: str) -> int:
        nonlocal length
        length += len(piece)
        return (length - len(piece)) // _PASSAGE

    return (text for _, group in groupby(pieces, passage) if (text := "".join(group).strip()))


def _machine_labelled(texts: Iterator[str]) -> Iterator[Sample]:
    """Slovnet's labels. It misses some names, so other capitalised words are left out of the loss."""
    for markup in NewsNERTagger(NewsEmbedding()).map(list(texts)):
        spans = [(span.start, span.stop, NAME_CODES[span.type]) for span in markup.spans]
        capitals = re.finditer(r"(?<=[\w,] )[А-ЯЁ]\w*|(?<=«)[А-ЯЁ]\w*|[A-Z]\w*", markup.text)
        missed = [(*m.span(), "X") for m in capitals if not any(a < m.end() and m.start() < b for a, b, _ in spans)]
        yield with_doubts(markup.text, spans + missed)
