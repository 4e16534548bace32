"""The training command, `python -m training.tagger CORPORA`: prepares the data, fits, exports and calibrates."""

import logging
from pathlib import Path

import click

from nymgate.detectors.tagger.lexicon import Lexicon
from training.tagger import samples
from training.tagger.calibrate import calibrate
from training.tagger.corpora import read_labelled
from training.tagger.export import export
from training.tagger.fit import fit, make_sampler
from training.tagger.fit_gate import fit_gate
from training.tagger.public import read_public_names
from training.tagger.start import build_start
from training.tagger.values import gather
from training.tagger.vectors import build_vectors
from training.tagger.vocabulary import build_lexicon
from training.tagger.written import read_written

_SHIPPED = Path(__file__).parents[2] / "detectors" / "tagger" / "data"
_ROUNDS = (700_000, 1_700_000)


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=click.Path(path_type=Path), default="build/tagger", show_default=True)
@click.option("--out", type=click.Path(path_type=Path), default=_SHIPPED, help="Where the model goes.")
@click.option("--seed", default=0, show_default=True)
@click.option(
    "--words", multiple=True, default=_ROUNDS, show_default=True, help="A round's length; repeat it for each."
)
@click.option("--stop-after", type=click.Choice(["prepare", "fit"]), help="For fitting on another machine.")
@click.option("--only-gate", is_flag=True, help="Fit only a new gate, for the network that is in --out.")
def main(
    corpora: Path, work: Path, out: Path, seed: int, words: tuple[int, ...], stop_after: str | None, only_gate: bool
) -> None:
    """Train the tagger. A step whose file is already in the work folder is skipped."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    work.mkdir(parents=True, exist_ok=True)
    _prepare(corpora, work)
    if stop_after == "prepare":
        return
    if only_gate:
        fit_gate(out, make_sampler(work, out), seed)
        return
    if not (weights := work / "start.pt").exists():
        build_start(work)
    sampler = make_sampler(work, work)
    for number, count in enumerate(words, 1):
        start, weights = weights, work / f"round-{number}.pt"
        if not weights.exists():
            fit(sampler, start, weights, count, f"{seed} {number}")
    if not stop_after:
        export(weights, work, out)
        fit_gate(out, sampler, seed)
        calibrate(out, sampler, seed)


def _prepare(corpora: Path, work: Path) -> None:
    if not (values := work / "values.json.xz").exists():
        samples.save(values, gather(corpora))
    if not (public := work / "public.json.xz").exists():
        samples.save(public, read_public_names(corpora))
    if not (path := work / "lexicon.npz").exists():
        build_lexicon(samples.load(values), samples.load(public)).save(path)
    if not (work / "vectors.npz").exists():
        build_vectors(corpora / "vectors", work)
    if not (path := work / "corpora.json.xz").exists():
        samples.save(path, read_labelled(corpora / "classic"))
    if not (path := work / "written.json.xz").exists():
        samples.save(path, read_written(corpora / "train", Lexicon.load(work / "lexicon.npz")))


if __name__ == "__main__":
    main()
