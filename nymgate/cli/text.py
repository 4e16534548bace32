"""`nymgate mask` and `nymgate restore`: convert stdin, a file or a folder."""

import os
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import click

import nymgate
from nymgate.cli.options import config_option, given, profile_option, read_stdin, write_stdout


def _shared_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.argument("path", required=False, type=click.Path(exists=True, path_type=Path)),
        click.option("--out", metavar="PATH", help="The file or folder to write. Needed with PATH."),
        click.option("--force", is_flag=True, help="Replace files at --out. The originals are never replaced."),
        click.option(
            "--conversation", default="default", show_default=True, metavar="NAME", help="The conversation to use."
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@_shared_options
@click.option("--explain", is_flag=True, help="Also list, on stderr, which detector found what in the text on stdin.")
@profile_option
@config_option
def mask(path: Path | None, out: str | None, force: bool, conversation: str, explain: bool, **flags: Any) -> None:
    """Mask a file or a folder, or else the text on stdin.

    Text, e-mail and office files keep their format. A PDF or a picture becomes text, unless --out names a PDF or a
    picture: then the values are painted over.
    """
    if path or out:
        if explain:
            raise click.UsageError("--explain works only with the text on stdin.")
        _convert(path, out, force, conversation, flags, restoring=False)
        return
    with nymgate.Gate(**given(flags)) as gate:
        text = read_stdin()
        write_stdout(gate.mask(text, conversation=conversation))
        for span, _ in gate.explain(text, conversation=conversation) if explain else ():
            click.echo(
                f"{span.start}-{span.end}\t{span.kind}\t{span.source}\t{text[span.start : span.end]!r}", err=True
            )


@click.command()
@_shared_options
@config_option
def restore(path: Path | None, out: str | None, force: bool, conversation: str, **flags: Any) -> None:
    """Put the values back into a file or a folder, or else into the text on stdin."""
    if path or out:
        _convert(path, out, force, conversation, flags, restoring=True)
        return
    with nymgate.Gate(**given(flags)) as gate:
        write_stdout(gate.restore(read_stdin(), conversation=conversation))


def _convert(
    path: Path | None, out: str | None, force: bool, conversation: str, flags: dict[str, Any], restoring: bool
) -> None:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, SpinnerColumn

    from nymgate.app.files.batch import Batch
    from nymgate.app.files.converter import Masking, Restoring
    from nymgate.app.masking.corrections import Corrections
    from nymgate.app.masking.masker import ConversationRef, Masker
    from nymgate.app.masking.storage import open_vault
    from nymgate.app.pipelines import build_pipeline
    from nymgate.app.settings import load_settings
    from nymgate.app.visit import Visit

    if not (path and out):
        raise click.UsageError("PATH and --out go together. With neither, stdin is read and stdout is written.")
    settings = load_settings(**given(flags))
    batch = Batch(path, Path(out), out.endswith(("/", os.sep)), force, settings.pictures)
    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    columns = SpinnerColumn(), *Progress.get_default_columns(), MofNCompleteColumn()
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with closing(open_vault(settings)) as vault, bar:
        task = bar.add_task("Restoring" if restoring else "Masking", total=len(batch.sources))
        masker, ref = Masker(vault), ConversationRef(name=conversation)
        pipeline = None if restoring else Corrections(vault, settings).applied(build_pipeline(settings), Visit())
        converter = Masking(masker, pipeline, ref) if pipeline else Restoring(masker, ref)
        for outcome in batch.run(converter):
            bar.advance(task)
            name = click.format_filename(outcome.source)
            for warning in outcome.warnings:
                console.print(f"Warning: {name}: {warning}")
            if outcome.error:
                console.print(f"Error: {name}: {outcome.error}")
    for target in batch.written:
        click.echo(click.format_filename(target))
    if failed := len(batch.sources) - len(batch.written):
        if len(batch.sources) > 1:
            console.print(f"Error: {failed} of {len(batch.sources)} files were not written.")
        raise SystemExit(1)
