"""`nymgate serve`: runs the proxy."""

from contextlib import suppress
from functools import partial
from typing import Any

import click

from nymgate.cli.options import config_option, given, host_option, port_option, profile_option, upstream_option


@click.command()
@host_option
@port_option
@upstream_option
@click.option("--show", is_flag=True, default=None, help="Print the masked text as it leaves.")
@profile_option
@config_option
def serve(**flags: Any) -> None:
    """Run the proxy. SIGHUP makes it read its settings again."""
    from nymgate.app.server import run
    from nymgate.app.settings import load_settings

    with suppress(KeyboardInterrupt):
        run.serve(partial(load_settings, **given(flags)), click.echo)
