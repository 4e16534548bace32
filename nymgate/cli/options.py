"""Options that several commands share."""

from pathlib import Path
from typing import Any

import click

config_option = click.option(
    "--config", type=click.Path(dir_okay=False, path_type=Path), help="A YAML file of settings."
)
profile_option = click.option(
    "--profile", type=click.Choice(["default", "strict"]), help="strict also masks public names, places and dates."
)


def given(flags: dict[str, Any]) -> dict[str, Any]:
    """The flags that were used, so that the others don't hide a variable or the file."""
    return {name: value for name, value in flags.items() if value is not None}
