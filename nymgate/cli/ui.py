"""`nymgate ui`: opens the running proxy's page in a browser."""

from typing import Any

import click

from nymgate.cli.options import config_option, given


@click.command()
@click.option("--host", help="The address that the proxy listens on.  [default: 127.0.0.1]")
@click.option("--port", type=int, help="The port that the proxy listens on.  [default: 8787]")
@click.option("--no-open", is_flag=True, help="Only print the link.")
@config_option
def ui(no_open: bool, **flags: Any) -> None:
    """Open the running proxy's page, to see what the model sees."""
    from nymgate.app.server.ui import opening, tokens
    from nymgate.app.settings import load_settings

    settings = load_settings(**given(flags))
    link = opening.link(settings)
    click.echo(link)
    advice = f"The link works for {tokens.HOURS} hours. Keep it to yourself."
    click.echo(advice if "#" in link else "The page will ask for your gateway key or sign-in token.", err=True)
    if not (no_open or opening.browse(link)):
        click.echo("No browser could be opened, so paste the link into one.", err=True)
