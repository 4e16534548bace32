"""Checks the token scores against presidio-evaluator's, on tables that `nymgate eval score` exported.

pip install presidio-evaluator
python benchmarks/eval_against_presidio.py FOLDER/table.csv...
"""

import math
import sys
from pathlib import Path

import pandas as pd
from presidio_evaluator.evaluation import TokenEvaluator

from nymgate.evaluation.documents import split_tag
from nymgate.evaluation.labels import LEVELS, Mapper
from nymgate.evaluation.metrics import score_tokens
from nymgate.evaluation.table import COLUMNS, Table, read_table


def frame(table: Table) -> pd.DataFrame:
    rows = [
        (sentence.id, token, split_tag(truth)[1], split_tag(guess)[1], start)
        for sentence in table
        for token, truth, guess, start in zip(
            sentence.tokens, sentence.annotation, sentence.prediction, sentence.starts, strict=True
        )
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def main() -> None:
    # By default it forgives errors on stop words, and lets a generic label such as ID match any type.
    plain, lenient = TokenEvaluator(skip_words=[], generic_entities=["none"]), TokenEvaluator()
    compared = different = 0
    for path in map(Path, sys.argv[1:]):
        mapped = Mapper().apply(read_table(path))
        for level in LEVELS:
            table = mapped.at(level)
            ours, theirs = score_tokens(table, beta=2), plain.calculate_score_on_df(frame(table), beta=2)
            for kind in ours.by_type.keys() | theirs.per_type.keys():
                for name in ("precision", "recall", "f_beta"):
                    mine, other = getattr(ours.by_type[kind], name), getattr(theirs.per_type[kind], name)
                    compared += 1
                    # Its F-score is undefined where no token is right; ours is 0.
                    different += bool(mine) if math.isnan(other) else mine is None or not math.isclose(mine, other)
        binary = score_tokens(mapped.at("binary"), beta=2).overall
        default = lenient.calculate_score_on_df(frame(mapped.at("detailed")), beta=2)
        print(
            f"{path}: binary precision {binary.precision:.3f} and recall {binary.recall:.3f};"
            f" with presidio-evaluator's defaults, {default.pii_precision:.3f} and {default.pii_recall:.3f}"
        )
    print(f"{compared} scores compared, {different} differ")
    raise SystemExit(bool(different))


if __name__ == "__main__":
    main()
