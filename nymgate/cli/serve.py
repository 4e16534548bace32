"""`nymgate serve`."""

from contextlib import suppress
from typing import Any

import click

from nymgate.cli.options import config_option, given, profile_option


@click.command()
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option("--port", type=int, help="The port to listen on.  [default: 8787]")
@click.option("--upstream", metavar="URL", help="The model server's base URL.  [default: a local Ollama]")
@click.option("--show", is_flag=True, default=None, help="Print the masked text as it leaves.")
@profile_option
@config_option
def serve(**flags: Any) -> None:
    """Run the proxy."""
    from nymgate.app import server
    from nymgate.app.settings import load_settings

    with suppress(KeyboardInterrupt):
        server.serve(load_settings(**given(flags)), click.echo)
