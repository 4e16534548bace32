"""`nymgate report`: writes the audit log as an HTML page and a CSV file."""

from datetime import UTC, date, datetime, tzinfo
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import click

from nymgate.cli.options import config_option, opened_vault

_EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_NEW_FILE = click.Path(dir_okay=False, path_type=Path)
_DAY = click.DateTime(["%Y-%m-%d"])


def _zone(_: click.Context, __: click.Parameter, name: str) -> tzinfo:
    try:
        return UTC if name == "UTC" else ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise click.BadParameter("give a name such as Europe/London") from None


@click.command()
@click.argument("logs", nargs=-1, type=_EXISTING_FILE)
@click.option("-o", "--out", type=_NEW_FILE, default="nymgate-report.html", show_default=True, help="The page.")
@click.option("--csv", "table", type=_NEW_FILE, help="The CSV file.  [default: beside the page]")
@click.option("--since", type=_DAY, metavar="YYYY-MM-DD", help="The first day to count.")
@click.option("--until", type=_DAY, metavar="YYYY-MM-DD", help="The last day to count.")
@click.option("--period", type=click.Choice(["day", "week", "month"]), help="[default: by the length of the log]")
@click.option("--timezone", default="UTC", callback=_zone, show_default=True, metavar="NAME", help="Where days begin.")
@click.option("--users", type=_EXISTING_FILE, help="A CSV file of user ids and names, to show names. Needs the vault.")
@config_option
def report(
    logs: tuple[Path, ...],
    out: Path,
    table: Path | None,
    since: datetime | None,
    until: datetime | None,
    period: Literal["day", "week", "month"] | None,
    timezone: tzinfo,
    users: Path | None,
    config: Path | None,
) -> None:
    """Sum up audit LOGS by period, person, type and upstream, without any value.

    By default the log is the setting audit_log. The rotated files beside a log are read too.
    """
    from nymgate.app.report.people import read_users
    from nymgate.app.report.reading import Reader, with_rotated
    from nymgate.app.report.totals import add_up
    from nymgate.app.report.writing import as_csv, as_html

    source = Reader(file for log in logs or [_configured_log(config)] for file in with_rotated(log))
    table = table or out.with_suffix(".csv")
    inputs = {file.resolve() for file in (*source.files, users) if file}
    if len({out.resolve(), table.resolve()} - inputs) < 2:
        raise click.UsageError("The page and the CSV file need names of their own, which no input file has.")
    names: dict[str, str] = {}
    if users:
        with opened_vault(config) as vault:
            names = read_users(users, vault)
    summed = add_up(
        source, names, timezone, period, since.date() if since else date.min, until.date() if until else date.max
    )
    for problem in source.problems:
        click.echo(problem, err=True)
    if summed is None:
        raise click.ClickException(f"The audit log has no request{' on those days' if since or until else ''}.")
    if users and not any(group.caller.partition(".")[2] in names for group in summed.groups):
        click.echo(f"No id in {users} is in the log. Names need the settings of the server that wrote it.", err=True)
    try:
        out.write_bytes(as_html(summed, source).encode())
        table.write_bytes(as_csv(summed).encode())
    except OSError as error:
        raise click.ClickException(f"{error.filename or out} can't be written: {error.strerror}.") from None
    click.echo(
        f"Wrote {out} and {table}. Requests: {summed.total.requests.total():,}, {summed.first} to {summed.last}."
    )


def _configured_log(config: Path | None) -> Path:
    from nymgate.app.settings import load_settings

    log = load_settings(config).audit_log
    if log is None or str(log) == "-":
        raise click.UsageError("The setting audit_log names no file. Give the server's settings, or name the LOGS.")
    return log
