"""`nymgate mask` and `nymgate restore`."""

from typing import Any

import click

import nymgate
from nymgate.cli.options import config_option, given, profile_option

_conversation_option = click.option(
    "--conversation", default="default", show_default=True, metavar="NAME", help="Whose placeholders to use."
)


@click.command()
@_conversation_option
@click.option("--explain", is_flag=True, help="Also list, on stderr, which detector found what.")
@profile_option
@config_option
def mask(conversation: str, explain: bool, **flags: Any) -> None:
    """Mask the text on stdin."""
    with nymgate.Gate(**given(flags)) as gate:
        text = _read()
        _write(gate.mask(text, conversation=conversation))
        for span in gate.detect(text) if explain else ():
            click.echo(
                f"{span.start}-{span.end}\t{span.kind}\t{span.source}\t{text[span.start : span.end]!r}", err=True
            )


@click.command()
@_conversation_option
@config_option
def restore(conversation: str, **flags: Any) -> None:
    """Put the values back into the text on stdin."""
    with nymgate.Gate(**given(flags)) as gate:
        _write(gate.restore(_read(), conversation=conversation))


def _read() -> str:
    """Bytes in and out keep line endings as they are, and ignore the console's code page."""
    try:
        return click.get_binary_stream("stdin").read().decode()
    except UnicodeDecodeError as error:
        raise nymgate.NymgateError(f"The input is not UTF-8 (at byte {error.start}).") from None


def _write(text: str) -> None:
    click.echo(text.encode(), nl=False)
