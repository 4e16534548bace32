"""The training command, `python -m training.tagger CORPORA`: prepares the data, fits, exports and calibrates."""

import logging
from pathlib import Path

import click

from nymgate.detectors.tagger.lexicon import Lexicon
from training.tagger import samples
from training.tagger.calibrate import calibrate
from training.tagger.clusters import find_clusters
from training.tagger.corpora import read_labelled
from training.tagger.export import export
from training.tagger.fit import fit, load_network, make_sampler, sample_batch
from training.tagger.public import read_public_names
from training.tagger.teacher import copy_teacher
from training.tagger.values import gather
from training.tagger.vocabulary import build_lexicon
from training.tagger.written import read_written

_SHIPPED = Path(__file__).parents[2] / "detectors" / "tagger" / "data"
_WORDS = 250_000_000


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=click.Path(path_type=Path), default="build/tagger", show_default=True)
@click.option("--out", type=click.Path(path_type=Path), default=_SHIPPED, help="Where the model goes.")
@click.option("--seed", default=0, show_default=True)
@click.option("--words", default=_WORDS, show_default=True, help="How many words to fit on.")
@click.option("--stop-after", type=click.Choice(["prepare", "fit"]), help="For fitting on another machine.")
def main(corpora: Path, work: Path, out: Path, seed: int, words: int, stop_after: str | None) -> None:
    """Train the tagger. A step whose file is already in the work folder is skipped."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    work.mkdir(parents=True, exist_ok=True)
    _prepare(corpora, work)
    if stop_after == "prepare":
        return
    sampler = make_sampler(work)
    if not (work / "network.pt").exists():
        fit(sampler, work, words, seed)
    if not stop_after:
        export(load_network(work), sample_batch(sampler, seed), work, out)
        calibrate(out, sampler, seed)


def _prepare(corpora: Path, work: Path) -> None:
    if not (values := work / "values.json.xz").exists():
        samples.save(values, gather(corpora))
    if not (public := work / "public.json.xz").exists():
        samples.save(public, read_public_names(corpora))
    if not (path := work / "lexicon.npz").exists():
        build_lexicon(samples.load(values), samples.load(public)).save(path)
    if not (path := work / "clusters.json.xz").exists():
        samples.save(path, find_clusters(corpora / "vectors"))
    if not (work / "teacher.onnx").exists():
        copy_teacher(work)
    if not (path := work / "corpora.json.xz").exists():
        samples.save(path, read_labelled(corpora / "classic"))
    if not (path := work / "written.json.xz").exists():
        samples.save(path, read_written(corpora / "train", Lexicon.load(work / "lexicon.npz")))


if __name__ == "__main__":
    main()
