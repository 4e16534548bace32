"""Opens the vault that the settings name, backs it up, and changes its key."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from nymgate.app.logs import log, log_failure
from nymgate.app.settings import SettingError, Settings
from nymgate.vault import key, retention, sqlcipher
from nymgate.vault.errors import VaultError, WrongKey
from nymgate.vault.sqlcipher import SqlCipherDatabase
from nymgate.vault.store import Vault

if TYPE_CHECKING:
    from nymgate.vault.postgres import PostgresDatabase

_POSTPONED = (
    "The clock is far ahead of the vault's last use. In case it is wrong, expired conversations (%d) are kept for up "
    "to a day. `nymgate vault expire` can delete them now."
)


def open_vault(settings: Settings) -> Vault:
    """Opening deletes nothing."""
    return Vault(open_database(settings))


def apply_retention(vault: Vault, settings: Settings) -> None:
    """The server's regular pass. A failure is logged, and the next pass makes up for it."""
    try:
        if postponed := retention.apply(vault, settings.retention_days).postponed:
            log.warning(_POSTPONED, postponed)
    except VaultError as error:
        log_failure(error)


def back_up(settings: Settings, file: Path) -> None:
    """The vault is not upgraded, and its copy has the same schema, so the release that wrote it can open both."""
    if settings.database_url:
        exists = inspect_vault(settings, vault_key(settings)) is not None
    else:
        exists = vault_file(settings).exists()
    if not exists:
        place = "the database" if settings.database_url else vault_file(settings)
        raise VaultError(f"There is no vault in {place} to back up. Give this command the server's settings.")
    with closing(open_database(settings, up_to=0)) as database:
        sqlcipher.back_up(database, file, vault_key(settings))


def open_database(settings: Settings, up_to: int | None = None) -> "SqlCipherDatabase | PostgresDatabase":
    try:
        return _connect(settings, vault_key(settings), up_to)
    except WrongKey:
        if settings.vault_key or not (waiting := next_key_file(settings)).exists():
            raise
    # A change of key was interrupted after the vault took the new one.
    database = _connect(settings, key.read(waiting), up_to)
    waiting.replace(key_file(settings))
    return database


def vault_key(settings: Settings) -> str:
    """One is made only while there is no vault that it would fail to open, and never for replicas to disagree on."""
    return existing_key(settings) or key.from_file(key_file(settings), vault_file(settings))


def existing_key(settings: Settings) -> str | None:
    """None if the first run is yet to make one."""
    if settings.vault_key:
        return key.checked(settings.vault_key.get_secret_value(), "the setting vault_key")
    file = key_file(settings)
    if not settings.database_url:
        return key.existing(file, vault_file(settings))
    if not file.exists():
        raise SettingError("With database_url, every replica needs the same key: set vault_key or vault_key_file.")
    return key.read(file)


def inspect_vault(settings: Settings, secret: str) -> bool | None:
    """Whether the vault has ever had a gateway key, or None if it is yet to be made. This writes nothing."""
    if not settings.database_url:
        return sqlcipher.inspect(vault_file(settings), secret)
    with _postgres_extra():
        from nymgate.vault import postgres
    return postgres.inspect(settings.database_url.get_secret_value(), secret)


def vault_file(settings: Settings) -> Path:
    return settings.data_dir / "vault.db"


def change_key(settings: Settings, supplied: Path | None) -> Path:
    """Put the vault under a new key, and return the file that holds it. The key is on disk before it is used."""
    if settings.vault_key and not supplied:
        raise SettingError("The key comes from the setting vault_key, so give the new one with --new-key-file.")
    with closing(open_database(settings)) as database:
        try:
            if supplied:
                database.rekey(key.read(supplied))
                return supplied
            present, waiting = key_file(settings), next_key_file(settings)
            if not waiting.exists():
                key.create(waiting)
            # Backups, and any other vault of this user, still need the old key.
            shutil.copy(present, f"{present}.until-{datetime.now(UTC):%Y%m%dT%H%M%S%fZ}")
            database.rekey(key.read(waiting))
            return waiting.replace(present)
        except OSError as error:
            raise VaultError(f"The key was not changed all the way: {error.strerror}. Nothing is lost.") from None


def _connect(settings: Settings, secret: str, up_to: int | None) -> "SqlCipherDatabase | PostgresDatabase":
    if not settings.database_url:
        return SqlCipherDatabase(vault_file(settings), secret, up_to)
    with _postgres_extra():
        from nymgate.vault.postgres import PostgresDatabase
    return PostgresDatabase(settings.database_url.get_secret_value(), secret, up_to)


@contextmanager
def _postgres_extra() -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise SettingError('database_url needs the postgres extra: pip install ".[postgres]"') from None


def key_file(settings: Settings) -> Path:
    return settings.vault_key_file or platformdirs.user_config_path("nymgate", False) / "vault.key"


def next_key_file(settings: Settings) -> Path:
    return key_file(settings).with_name(f"{key_file(settings).name}.next")
