"""How long `nymgate eval score` takes on 10,000 documents, detection aside.

    python benchmarks/eval_speed.py [COUNT]

The predictions are the labels with one in ten dropped and one in ten cut short, so that the report has misses to show.
"""

import random
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from nymgate.cli.evaluate import evaluate
from nymgate.evaluation.documents import Document
from nymgate.evaluation.formats import read_documents, write_documents, write_rows
from nymgate.evaluation.generator import generate

LIMIT_SECONDS = 60


def spoiled(document: Document, dice: random.Random) -> Document:
    kept = [span for span in document.spans if dice.random() > 0.1]
    spans = (replace(span, end=(span.start + span.end + 1) // 2) if dice.random() < 0.1 else span for span in kept)
    return replace(document, spans=tuple(spans))


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else 10_000
    with tempfile.TemporaryDirectory() as folder:
        gold, predictions = Path(folder, "set.jsonl"), Path(folder, "predictions.jsonl")
        write_rows(gold, (row for lang in ("ru", "en") for row in generate(lang, count // 2, seed=1)), None, "bio")
        documents, dice = read_documents(gold), random.Random(1)
        write_documents(predictions, (spoiled(document, dice) for document in documents))

        started = time.process_time()
        arguments = ["score", str(gold), "--tool", str(predictions), "--out", folder, "--fail-on", "never"]
        evaluate.main(arguments, standalone_mode=False)
        seconds = time.process_time() - started

    characters = sum(len(document.text) for document in documents)
    print(f"{len(documents):,} documents, {characters:,} characters: {seconds:.1f} CPU seconds")
    if seconds > LIMIT_SECONDS * count / 10_000:
        raise SystemExit(f"Slower than {LIMIT_SECONDS} seconds for 10,000 documents")


if __name__ == "__main__":
    main()
