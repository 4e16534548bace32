"""Trains the case network and writes it into the package. README.md says how to lay out the texts."""

import argparse
from pathlib import Path
from random import Random

import torch

from nymgate.language import government
from training.government import corpora, harvest
from training.government.examples import Example
from training.government.fit import Model, Table, Trainer, export
from training.government.writing import Writer, sentences

_SEED = 5
_MEMBERS = 2
_STEADY_ROUNDS, _COOLING_ROUNDS = 16, 20
_SENTENCE_FILLINGS = 8
_PATTERN_FILLINGS = 130_000


def gather(texts: Path, overlap: corpora.Overlap, random: Random) -> list[tuple[list[Example], int]]:
    """Each source of examples, and its weight."""
    news = [overlap.without(text) for text in corpora.news(texts)]
    books = [overlap.without(text) for text in corpora.books(texts)]
    # Dialogue fills the books with nominatives that teach little.
    old = [example for text in books for example in harvest.names(text, random) if _keep(example, 0.5, random)]
    old += [example for text in books for example in harvest.nouns(text) if _keep(example, 0.3, random)]
    pronouns = [example for text in news + books for example in harvest.pronouns(text) if _keep(example, 0.3, random)]
    return [
        ([example for text in news for example in harvest.names(text, random)], 4),
        ([example for text in news for example in harvest.nouns(text)], 1),
        (old, 1),
        (pronouns, 1),
        (list(corpora.prompts(Path(__file__).parents[1] / "prompts", random)), 3),
    ]


def write(marked: list[str], random: Random) -> list[tuple[list[Example], int]]:
    writer = Writer(random)
    replies = [example for line in marked * _SENTENCE_FILLINGS for example in writer.examples(line, vary=True)]
    return [(replies, 2), ([example for _ in range(_PATTERN_FILLINGS) for example in writer.examples("$TEXT")], 1)]


def train(table: Table, weights: torch.Tensor, seed: int) -> Model:
    torch.manual_seed(seed)
    trainer = Trainer(table)
    trainer.run(weights, _STEADY_ROUNDS, cool=False)
    trainer.run(weights, _COOLING_ROUNDS, cool=True)
    return trainer.model


def _keep(example: Example, share_of_nominatives: float, random: Random) -> bool:
    return "nomn" not in example.cases or random.random() < share_of_nominatives


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, help="the folder of outside texts and word vectors")
    parser.add_argument("--exclude", type=Path, nargs="*", default=[], help="evaluation sets (JSONL) to keep out")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    written = write(sentences(), Random(_SEED))
    sources = gather(arguments.texts, corpora.Overlap(arguments.exclude), Random(_SEED)) + written
    print("examples:", *(len(examples) for examples, _ in sources), flush=True)
    examples = [example for some, _ in sources for example in some]
    table = Table(examples, arguments.texts / "navec.tar", Random(_SEED))
    weights = torch.tensor([float(weight) for some, weight in sources for _ in some])
    models = [train(table, weights, _SEED + member) for member in range(_MEMBERS)]
    export(models, Path(government.__file__).with_name("data") / "network.npz")


if __name__ == "__main__":
    main()
