"""`nymgate vault`: lists and deletes conversations, and backs up, rekeys or moves the vault."""

from contextlib import closing
from pathlib import Path

import click

from nymgate.cli.options import config_option, opened_vault, print_table

_EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group()
def vault() -> None:
    """List, delete, back up and move what the vault holds."""


@vault.command("list")
@click.option("--user", default="", metavar="ID", help="Only this user's, by the id that the front end sends.")
@config_option
def list_conversations(user: str, config: Path | None) -> None:
    """List the conversations, without their values."""
    from nymgate.app.proxy.erasure import describe

    with opened_vault(config) as opened:
        print_table(describe(opened, user))


@vault.command()
@click.option("--conversation", default="", metavar="ID|NAME", help="Delete this conversation.")
@click.option("--caller", default="", metavar="KEY|DIGEST", help="Delete all of this caller's conversations.")
@click.option("--user", default="", metavar="ID", help="Delete all of this user's, by the id that the front end sends.")
@click.option("--value", default="", help="Erase this name or value everywhere. With -, it is read from stdin.")
@config_option
def forget(conversation: str, caller: str, user: str, value: str, config: Path | None) -> None:
    """Delete a conversation, a caller, a user or a value. Their placeholders can never be restored again."""
    from nymgate.app.proxy import erasure

    with opened_vault(config) as opened:
        forgotten = erasure.forget(opened, conversation, caller, input() if value == "-" else value, user)
    if not any(forgotten):
        raise click.ClickException("No conversation in the vault matches.")
    click.echo(f"Conversations {'changed' if value else 'deleted'}: {forgotten.conversations}")
    if forgotten.corrections:
        click.echo(f"Corrections deleted: {forgotten.corrections}")


@vault.command()
@click.option("--days", type=click.FloatRange(0, min_open=True), required=True, help="How long they have been idle.")
@click.option("--trust-clock", is_flag=True, help="Even if the clock is far ahead of the vault's last use.")
@config_option
def expire(days: float, trust_clock: bool, config: Path | None) -> None:
    """Delete idle conversations for good, as a running server does by retention_days."""
    from nymgate.vault import retention

    with opened_vault(config) as opened:
        outcome = retention.apply(opened, days, trust_clock)
    click.echo(f"Conversations and branches deleted: {outcome.deleted}")
    if outcome.postponed:
        click.echo(
            f"Kept for now: {outcome.postponed}. The clock is far ahead of the vault's last use. "
            "If it is right, add --trust-clock."
        )


@vault.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@config_option
def backup(file: Path, config: Path | None) -> None:
    """Copy the vault to a new SQLCipher FILE, under the same key. The proxy may keep running."""
    from nymgate.app.masking.storage import back_up
    from nymgate.app.settings import load_settings

    back_up(load_settings(config), file)
    click.echo(f"Wrote {file}. It opens only with the present key, so keep that too, somewhere else.")


@vault.command()
@click.option("--new-key-file", type=_EXISTING_FILE, help="Use the key in this file instead of making one.")
@config_option
def rekey(new_key_file: Path | None, config: Path | None) -> None:
    """Encrypt the vault under a new key. An interruption at any point loses nothing."""
    from nymgate.app.masking.storage import change_key
    from nymgate.app.settings import load_settings

    file = change_key(load_settings(config), new_key_file)
    click.echo(f"The vault now opens with the key in {file}. Earlier backups still need the old one.")
    if not new_key_file:
        click.echo(f"That is kept as {file.name}.until-TIME beside it. Delete it when nothing needs it any more.")


@vault.command()
@click.argument("file", type=_EXISTING_FILE, required=False)
@config_option
def move(file: Path | None, config: Path | None) -> None:
    """Copy a SQLCipher FILE into the configured vault, which must be empty.

    With database_url set, FILE is by default the local vault. A backup is restored the same way.
    """
    from nymgate.app.masking.storage import open_database, vault_file, vault_key
    from nymgate.app.settings import load_settings
    from nymgate.vault.database import copy
    from nymgate.vault.sqlcipher import snapshot

    settings = load_settings(config)
    file = file or vault_file(settings)
    if not file.exists() or (not settings.database_url and file.resolve() == vault_file(settings).resolve()):
        raise click.UsageError("Give a FILE to copy, or set database_url to move the local vault to PostgreSQL.")
    with snapshot(file, vault_key(settings)) as source, closing(open_database(settings)) as target:
        copy(source, target)
    click.echo(f"Copied {file}, which was left as it is. Delete it when you no longer need it.")
