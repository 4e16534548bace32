"""`nymgate eval`: measures detection, leaks and restoration on labelled data."""

import os
from collections.abc import Iterable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nymgate.cli.judges import judge, mask

if TYPE_CHECKING:
    from nymgate.evaluation.figures import Figure
    from nymgate.evaluation.scoring import Run

EXIT_NOT_MET, EXIT_UNDETERMINED = 3, 4

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _pairs(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [text.rpartition("=") for text in given]
    if not all(name and value for name, _, value in pairs):
        raise click.BadParameter("expected NAME=VALUE")
    return {name.strip(): value.strip() for name, _, value in pairs}


_out_file = click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="File to write.")
_out_folder = click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="Folder for the reports."
)
_format = click.option(
    "--format",
    "file_format",
    type=click.Choice(["jsonl", "conll", "presidio"]),
    help="Format to write. By default the file's ending decides: .jsonl, .conll, .json.",
)
_scheme = click.option(
    "--scheme", type=click.Choice(["io", "bio", "biluo"], case_sensitive=False), default="bio", help="Tags in CoNLL."
)
_profile = click.option("--profile", help="nymgate's profile.")
_config = click.option("--config", type=_FILE, help="nymgate's configuration file.")
_thresholds = click.option("--thresholds", type=_FILE, help="YAML file of thresholds and of types that may stay.")
_map = click.option(
    "--map", "overrides", multiple=True, callback=_pairs, metavar="LABEL=TYPE", help="Map a label; O leaves it out."
)
_level = click.option(
    "--level",
    type=click.Choice(["binary", "branch", "detailed"]),
    default="branch",
    help="Level shown in the terminal. The files hold all three.",
)
_fail_on = click.option(
    "--fail-on",
    type=click.Choice(["not-met", "undetermined", "never"]),
    default="not-met",
    help=f"Exit with {EXIT_NOT_MET} when a threshold is not met; or also with {EXIT_UNDETERMINED} when undetermined.",
)
_TOOLS = "nymgate, one detector's name (rules, tagger), presidio"


@click.group("eval", commands=[mask, judge], context_settings={"show_default": True})
def evaluate() -> None:
    """Measure what leaks and what comes back."""
    if find_spec("faker") is None:
        raise click.ClickException("nymgate eval needs faker: install the extra, nymgate[eval]")


@evaluate.command()
@click.option("--lang", required=True, type=click.Choice(["ru", "en"]))
@click.option("--count", type=click.IntRange(min=1), default=1000, help="Number of documents.")
@click.option("--seed", default=0, help="The same seed gives the same documents.")
@click.option("--split", type=click.Choice(["train", "validation", "test"]), default="test")
@click.option("--templates", multiple=True, type=click.Path(exists=True, path_type=Path), help="Your own templates.")
@click.option("--values", multiple=True, type=click.Path(exists=True, path_type=Path), help="Your own values.")
@_out_file
@_format
@_scheme
def generate(out: Path, file_format: str | None, scheme: str, **choices: Any) -> None:
    """Write labelled documents with invented people."""
    from nymgate.evaluation import formats, generator

    formats.write_rows(out, generator.generate(**choices), file_format, scheme)


@evaluate.command()
@click.argument("file", type=_FILE)
@_out_file
@_format
@_scheme
def convert(file: Path, out: Path, file_format: str | None, scheme: str) -> None:
    """Write FILE's documents in another format."""
    from nymgate.evaluation import formats

    formats.write_documents(out, formats.read_documents(file), file_format, scheme)


@evaluate.command()
@click.argument("file", type=_FILE)
@click.option("--tool", default="nymgate", help=f"{_TOOLS}.")
@_out_file
@_profile
@_config
def predict(file: Path, tool: str, out: Path, profile: str | None, config: Path | None) -> None:
    """Save a tool's predictions on FILE, to score later."""
    from nymgate.evaluation import formats, scoring

    file_format, documents = formats.format_of(out), formats.read_documents(file)
    if out.exists() and out.samefile(file):
        raise click.UsageError("--out would overwrite the labels in FILE")
    found = zip(documents, scoring.predict(documents, tool, **_settings(profile, config)), strict=True)
    formats.write_documents(out, (replace(document, spans=tuple(spans)) for document, spans in found), file_format)


@evaluate.command()
@click.argument("file", type=_FILE)
@_out_folder
@click.option("--tool", "tools", multiple=True, help=f"{_TOOLS}, or a file of predictions. Repeat to compare.")
@_profile
@_config
@_thresholds
@_map
@_level
@click.option("--beta", type=click.FloatRange(0, 100, min_open=True), default=2.0, help="Weight of recall in F-beta.")
@click.option("--overlap", type=click.FloatRange(0, 1), default=0.5, help="Least overlap of spans that match.")
@_fail_on
def score(
    file: Path,
    out: Path,
    tools: tuple[str, ...],
    profile: str | None,
    config: Path | None,
    thresholds: Path | None,
    overrides: dict[str, str],
    level: str,
    beta: float,
    overlap: float,
    fail_on: str,
) -> None:
    """Score tools on the labelled documents in FILE, or score a token table (.csv).

    The first tool, by default nymgate, decides the exit status.
    """
    from nymgate.evaluation import figures, formats, labels, scoring, table

    scorer = scoring.Scorer(labels.Mapper(overrides), figures.load_thresholds(thresholds), beta, overlap)
    runs = []
    if file.suffix.lower() in (".csv", ".tsv"):
        if tools:
            raise click.UsageError("A token table holds its own predictions, so it takes no --tool")
        runs.append(scorer.score(table.read_table(file), file.stem, file.name))
    else:
        documents = formats.read_documents(file)
        for number, tool in enumerate(tools or ["nymgate"], 1):
            filled = scorer.tabulate(documents, scoring.predict(documents, tool, **_settings(profile, config)))
            table.write_table(out / ("table.csv" if number == 1 else f"table-{number}.csv"), filled)
            name = Path(tool).parent.name if Path(tool).stem == file.stem else Path(tool).stem  # presidio/SET.jsonl
            runs.append(scorer.score(filled, name or tool, file.name))
    _publish(runs, out, level)
    _exit_by(runs[0].privacy.figures.values(), fail_on)


@evaluate.command()
@click.argument("reports", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@_out_folder
@_level
def compare(reports: tuple[Path, ...], out: Path, level: str) -> None:
    """Put earlier runs of `score` side by side. REPORTS are their folders."""
    from nymgate.evaluation.scoring import read_report

    files = [path / "report.json" if path.is_dir() else path for path in reports]
    runs = [replace(run, tool=f"{file.parent.name} {run.tool}") for file in files for run in read_report(file).runs]
    _publish(runs, out, level)


@evaluate.command("table")
@click.option("--generated", multiple=True, type=_FILE, help="A set of generated or model-written text.")
@click.option("--public", multiple=True, type=_FILE, help="A set of real text.")
@click.option(
    "--tool",
    "tools",
    multiple=True,
    default=["nymgate", "presidio"],
    help=f"{_TOOLS}, or the path of a folder of predictions, in files named like the sets.",
)
@click.option(
    "--profile", "profiles", multiple=True, callback=_pairs, metavar="SET=PROFILE", help="nymgate's profile for a set."
)
@_config
@_thresholds
@_map
def comparison(
    generated: tuple[Path, ...],
    public: tuple[Path, ...],
    tools: tuple[str, ...],
    profiles: dict[str, str],
    config: Path | None,
    thresholds: Path | None,
    overrides: dict[str, str],
) -> None:
    """Print one Markdown table of several tools on several sets."""
    from nymgate.evaluation import comparison, figures, labels, scoring

    settings = {path: _settings(profiles.get(path.stem), config) for path in (*public, *generated)}
    if not settings:
        raise click.UsageError("Name a set with --public or --generated")
    if unknown := profiles.keys() - {path.stem for path in settings}:
        raise click.UsageError(f"--profile: no set is named {min(unknown)}; give a file's name without its ending")
    scorer = scoring.Scorer(labels.Mapper(overrides), figures.load_thresholds(thresholds))
    groups = {"Public text": public, "Generated text": generated}
    click.echo("\n".join(comparison.comparison_table(groups, tools, settings, scorer)))


@evaluate.command("labels")
def show_labels() -> None:
    """Show the label hierarchy, and what it covers of HIPAA's identifiers."""
    from nymgate.evaluation import terminal

    terminal.show_labels()


@evaluate.command()
@click.argument("file", type=_FILE)
@_out_folder
@click.option("--upstream", required=True, metavar="URL", help="The model's server, as http://host/v1.")
@click.option("--model", required=True, help="The model's name there.")
@click.option("--api-key-env", metavar="NAME", help="Environment variable that holds the server's key.")
@click.option("--limit", type=click.IntRange(min=1), help="Take only the first documents.")
@click.option("--max-tokens", type=click.IntRange(min=1), default=300, help="Longest reply.")
@_profile
@_thresholds
@_fail_on
def roundtrip(
    file: Path,
    out: Path,
    upstream: str,
    model: str,
    api_key_env: str | None,
    limit: int | None,
    max_tokens: int,
    profile: str | None,
    thresholds: Path | None,
    fail_on: str,
) -> None:
    """Send FILE's documents through the proxy to a model, and score restoration.

    Run it again with the same --out to resume.
    """
    from nymgate.app.settings import load_settings
    from nymgate.evaluation import figures, files, formats, page, recording_proxy, roundtrip, terminal

    if not upstream.startswith(("http://", "https://")):
        raise click.UsageError("--upstream must start with http:// or https://")
    if api_key_env and not os.environ.get(api_key_env):
        raise click.UsageError("--api-key-env must be the name of a variable that is set")
    if (settings := load_settings()).mode == "substitute" or "substitute" in settings.types.values():
        raise click.UsageError("roundtrip scores placeholders, not stand-ins: take `substitute` out of mode and types")
    limits, documents = figures.load_thresholds(thresholds), formats.read_documents(file)[:limit]
    target = recording_proxy.Target(
        upstream, model, max_tokens, profile, os.environ[api_key_env] if api_key_env else None
    )
    records = roundtrip.collect(documents, out / "exchanges.jsonl", target)
    report = roundtrip.RoundTrip(model, file.name, roundtrip.score_records(records, limits))
    files.write_json(out / "roundtrip.json", report)
    page.write_page(out / "roundtrip.html", report)
    terminal.show_roundtrip(report)
    click.echo(f"Report: {out / 'roundtrip.html'}")
    _exit_by([figure for result in report.languages.values() for figure in result.figures.values()], fail_on)


def _settings(profile: str | None, config: Path | None) -> dict[str, Any]:
    return {name: value for name, value in (("profile", profile), ("config", config)) if value}


def _publish(runs: list["Run"], out: Path, level: str) -> None:
    from nymgate.evaluation import files, page, scoring, terminal

    if len({run.tool for run in runs}) < len(runs):
        runs = [replace(run, tool=f"{run.tool} ({number})") for number, run in enumerate(runs, 1)]
    report = scoring.Report(runs)
    files.write_json(out / "report.json", report)
    page.write_page(out / "report.html", report)
    terminal.show_report(report, level)
    click.echo(f"Report: {out / 'report.html'}")


def _exit_by(figures: Iterable["Figure"], fail_on: str) -> None:
    from nymgate.evaluation.figures import NOT_MET, UNDETERMINED

    verdicts = {figure.verdict for figure in figures} - {None}
    if NOT_MET in verdicts and fail_on != "never":
        raise SystemExit(EXIT_NOT_MET)
    if (UNDETERMINED in verdicts or not verdicts) and fail_on == "undetermined":
        raise SystemExit(EXIT_UNDETERMINED)
