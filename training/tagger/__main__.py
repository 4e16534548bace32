"""`python -m training.tagger CORPORA`: the whole of training, from public data to the files that ship."""

import logging
from pathlib import Path

import click

from training.tagger import samples

_SHIPPED = Path(__file__).parents[2] / "detectors" / "tagger" / "data"


@click.command()
@click.argument("corpora", type=click.Path(path_type=Path))
@click.option("--work", type=click.Path(path_type=Path), default="build/tagger", show_default=True)
@click.option("--out", type=click.Path(path_type=Path), default=_SHIPPED, help="Where the model goes.")
@click.option("--seed", default=0, show_default=True)
@click.option("--stop-after", type=click.Choice(["prepare", "fit"]), help="For fitting on another machine.")
def main(corpora: Path, work: Path, out: Path, seed: int, stop_after: str | None) -> None:
    """Train the tagger. A step whose file is already in the work folder is skipped."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    work.mkdir(parents=True, exist_ok=True)
    _prepare(corpora, work)
    if stop_after != "prepare" and not (work / "student.npz").exists():
        from training.tagger.fit import fit

        fit(work, seed)
    if not stop_after:
        from training.tagger.export import export

        export(work, out)


def _prepare(folder: Path, work: Path) -> None:
    """Each step imports its own libraries, so a machine that only fits needs none of them."""
    if not (lists := work / "values.json.xz").exists():
        from training.tagger.values import gather

        samples.save(lists, gather(folder))
    if not (path := work / "lexicon.npz").exists():
        from training.tagger.vocabulary import build_lexicon

        build_lexicon(samples.load(lists)).save(path)
    if not (work / "base.npz").exists():
        from training.tagger.vocabulary import prune_base

        prune_base(samples.load(lists), work)
    if not (path := work / "corpora.json.xz").exists():
        from training.tagger.corpora import read

        samples.save(path, read(folder))
    if not (path := work / "generated.json.xz").exists():
        from training.tagger.corpora import generated

        samples.save(path, {"generated": generated()})


if __name__ == "__main__":
    main()
