"""Trains the case network and writes it into the package."""

import argparse
import bz2
import io
import json
import subprocess
from collections.abc import Callable, Iterable
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random

import numpy as np
import torch

from nymgate.language import government
from training.government import corpora, harvest
from training.government.examples import Example
from training.government.fit import Arrays, Model, arrays, export, fit
from training.government.table import Table
from training.government.writing import Writer, sentences

_SEED = 6
_ROUNDS = 22
_START = "027a30f:nymgate/language/government/data/network.npz"
_PATTERN_FILLINGS, _ORGANISATION_FILLINGS = 60_000, 10_000
_OF_A_BOOK = slice(-70_000, -25_000)  # the start has learnt from what follows
# What is looked for in each genre, the share that is kept of the nominatives, and the weight of an example.
_OUTSIDE = (
    ("news", "names", 1, 3),
    ("news", "nouns", 0.5, 1),
    ("news", "pronouns", 0.3, 1.5),
    ("everyday", "names", 0.4, 2),
    ("everyday", "nouns", 0.5, 1),
    ("everyday", "pronouns", 0.2, 1.5),
    ("prompts", "names", 1, 3),
    ("prompts", "nouns", 1, 1.5),
    ("prompts", "pronouns", 1, 2),
    ("answers", "nouns", 0.5, 1),
    ("books", "names", 0.4, 1.5),
    ("books", "nouns", 0.4, 1),
    ("books", "pronouns", 0.2, 1),
)

Sources = list[tuple[list[Example], float]]
"""Groups of examples, each with the weight of one example."""


def outside(clones: Path, work: Path, exclude: list[Path]) -> Sources:
    if not (saved := work / "texts.json.bz2").exists():
        work.mkdir(parents=True, exist_ok=True)
        found = corpora.texts(clones, corpora.Overlap(exclude))
        saved.write_bytes(bz2.compress(json.dumps(found, ensure_ascii=False).encode()))
    texts, random = json.loads(bz2.decompress(saved.read_bytes())), Random(_SEED)
    texts["books"] = [book[_OF_A_BOOK] for book in texts["books"]]
    finders: dict[str, Callable[[str], Iterable[Example]]] = {
        "names": partial(harvest.names, random=random),
        "nouns": harvest.nouns,
        "pronouns": harvest.pronouns,
    }
    sources: Sources = []
    for genre, kind, nominatives, weight in _OUTSIDE:
        examples = (example for text in texts[genre] for example in finders[kind](text))
        sources.append(([it for it in examples if "nomn" not in it.cases or random.random() < nominatives], weight))
    return sources


def written() -> Sources:
    writer = Writer(Random(_SEED))
    # A line is filled once for each of its words, because a longer one has more alternatives and more to teach.
    fillings = [line for line in sentences() for _ in line.split()]
    replies = [example for line in fillings for example in writer.examples(line, vary=True)]
    patterns = ["$TEXT"] * _PATTERN_FILLINGS + ["o $ORG"] * _ORGANISATION_FILLINGS
    return [(replies, 2.5), ([example for pattern in patterns for example in writer.examples(pattern)], 1)]


def train(table: Table, weights: torch.Tensor, start: Arrays, member: int) -> Arrays:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(_SEED + member)
    model = Model(table, start, member)
    fit(model, weights, _ROUNDS)
    return arrays(model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", type=Path, default=Path("build/clones"), help="where repositories are cloned")
    parser.add_argument("--work", type=Path, default=Path("build/government"), help="keeps the outside texts")
    parser.add_argument("--exclude", type=Path, nargs="*", default=[], help="evaluation sets (JSONL) to keep out")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    sources = written() + outside(arguments.clones, arguments.work, arguments.exclude)
    print("examples:", *(len(examples) for examples, _ in sources), flush=True)
    start = dict(np.load(io.BytesIO(subprocess.check_output(["git", "show", _START], cwd=Path(__file__).parent))))
    lemmas = start["lemmas"].tobytes().decode().split("\0")
    table = Table([example for some, _ in sources for example in some], lemmas, Random(_SEED))
    weights = torch.tensor([weight for some, weight in sources for _ in some])[table.kept]
    members = range(len(start["table"]))
    with get_context("fork").Pool(len(members)) as pool:
        trained = pool.starmap(train, [(table, weights, start, member) for member in members])
    export(trained, table.lemmas, Path(government.__file__).with_name("data") / "network.npz")


if __name__ == "__main__":
    main()
