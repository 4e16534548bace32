"""The commands. Each imports what it needs when it runs, so that `--help` answers at once."""

import os
from typing import Any

import click

from nymgate.cli.doctor import doctor
from nymgate.cli.evaluate import evaluate
from nymgate.cli.keys import keys
from nymgate.cli.report import report
from nymgate.cli.rewrite import rewrite
from nymgate.cli.run import run
from nymgate.cli.serve import serve
from nymgate.cli.text import mask, restore
from nymgate.cli.ui import ui
from nymgate.cli.vault import vault
from nymgate.types import NymgateError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except NymgateError as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=_Commands,
    commands={
        "serve": serve,
        "run": run,
        "ui": ui,
        "doctor": doctor,
        "mask": mask,
        "restore": restore,
        "rewrite": rewrite,
        "keys": keys,
        "vault": vault,
        "report": report,
        "eval": evaluate,
    },
)
@click.version_option(package_name="nymgate")
def main() -> None:
    """Mask personal data before a language model sees it, and restore it in the reply."""
    # numpy sees only tiny matrices here, for which a pool of threads costs more than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
