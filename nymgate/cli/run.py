"""`nymgate run`."""

import os
import shutil
import signal
import subprocess
from typing import TYPE_CHECKING, Any

import click

from nymgate.cli.clients import Client, client_of, environment_for
from nymgate.cli.options import config_option, given, profile_option
from nymgate.types import NymgateError

if TYPE_CHECKING:
    from nymgate.app.settings import Settings
    from nymgate.cli.background import Report

_SHADOW = "nymgate: Shadow mode is on, so nothing is protected. Requests reach the upstream unmasked."
_NOT_FOUND = 127  # as in a shell


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1, required=True, type=click.UNPROCESSED)
@click.option(
    "--upstream", metavar="URL", help="The model server's base URL.  [default: the one the program would use]"
)
@profile_option
@config_option
def run(command: tuple[str, ...], **flags: Any) -> None:
    """Run claude, codex, aider or any program through a proxy of its own.

    It deletes idle conversations only if you have set retention_days.

    Example: nymgate run -- claude --continue
    """
    from nymgate.cli.background import HOST, Report, proxy_for

    if (program := shutil.which(command[0])) is None:
        click.echo(f"Error: There is no program {command[0]!r} to run.", err=True)
        raise SystemExit(_NOT_FOUND)
    client, report = client_of(program, os.environ), Report()
    upstreams = _settings_by_vendor(client, given(flags))
    if is_shadow := upstreams[0].shadow:
        click.echo(_SHADOW, err=True)
    with proxy_for(upstreams, report) as ports:
        urls = {it: f"http://{HOST}:{port}{it.suffix}" for it, port in zip(client.vendors, ports, strict=True)}
        arguments = [program, *client.flags(urls[client.vendors[0]]), *command[1:]]
        status = _run_to_end(arguments, environment_for(urls, os.environ))
    click.echo(_SHADOW if is_shadow else _summary(report), err=True)
    raise SystemExit(status)


def _settings_by_vendor(client: Client, flags: dict[str, Any]) -> "list[Settings]":
    """An upstream that the user has set takes everything. Otherwise each vendor's requests go where they would have."""
    from nymgate.app.settings import load_settings

    flags |= {"show": False, "ui": False}
    settings = load_settings(**flags)
    if "retention_days" not in settings.model_fields_set:  # a server on the same vault may have a longer one
        flags["retention_days"] = 0
    if "upstream" in settings.model_fields_set:
        return [load_settings(**flags)] * len(client.vendors)
    if len(client.vendors) > 1:  # nothing says which of them a key would be for
        flags |= {"upstream_key": None, "upstream_key_command": None, "upstream_headers": {}}
    return [load_settings(**flags, upstream=vendor.upstream(os.environ)) for vendor in client.vendors]


def _run_to_end(arguments: list[str], environment: dict[str, str]) -> int:
    """The terminal sends Ctrl+C to the program itself, and the proxy must outlive it."""
    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    signal.signal(signal.SIGINT, lambda *_: None)
    try:
        child = subprocess.Popen(arguments, env=environment)
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        status = child.wait()
    except OSError as error:
        raise NymgateError(f"{arguments[0]} can't be run: {error.strerror}.") from None
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    return status if status >= 0 else 128 - status


def _summary(report: "Report") -> str:
    lines = [f"{text}{f' ({count} times)' * (count > 1)}" for text, count in report.warnings.items()]
    requests = f"{report.requests} request{'s' * (report.requests > 1)}"
    if not report.requests:
        lines.append("No request went through the proxy. If the program reached a model, nothing was masked.")
    elif report.masked:
        counts = ", ".join(f"{count} {kind}" for kind, count in report.masked.most_common())
        lines.append(f"Masked in {requests}: {counts}.")
    else:
        lines.append(f"Found nothing to mask in {requests}.")
    return "\n".join(f"nymgate: {line}" for line in lines)
