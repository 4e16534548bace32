"""The vault's database as one SQLCipher file."""

import os
import re
import shutil
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote_from_bytes

import sqlcipher3

from nymgate.vault.database import Database, Execute, check_version, copy, migrate
from nymgate.vault.errors import VaultError, WrongKey

_BUSY_SECONDS = 10
_LEAST_FREE_BYTES = 256 * 1024


class SqlCipherDatabase:
    """One connection that threads take turns on. Other processes may open the same file."""

    def __init__(self, path: Path, key: str, up_to: int | None = None) -> None:
        """The schema is brought up to date, or no further than version `up_to`."""
        self._path = path
        self._lock = threading.Lock()
        try:
            if path.exists():
                _verify(path, key)
            else:
                path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                path.touch(mode=0o600)
            self._connection = _connect(path, key, "rw")
            for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
                self._connection.execute(f"PRAGMA {pragma}")
        except (OSError, sqlcipher3.Error) as error:
            raise VaultError(f"The vault {path} can't be opened: {error}.") from None
        with self.transaction(writes=True) as execute:
            [(version,)] = execute("PRAGMA user_version")
            self.version = migrate(execute, version, up_to)
            if self.version != version:
                execute(f"PRAGMA user_version = {self.version}")

    @contextmanager
    def transaction(self, writes: bool) -> Iterator[Execute]:
        with self._guarded():
            self._connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            try:
                yield self._execute
                self._connection.commit()
            finally:
                self._connection.rollback()

    def seal(self, body: bytes, *row: object) -> bytes:
        return body  # the whole file is encrypted

    def unseal(self, sealed: bytes, *row: object) -> bytes:
        return sealed

    def purge(self) -> None:
        """Deleted rows are already zeroed in their pages; this drops the older copies in the write-ahead log."""
        with self._guarded():
            self._execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def check_space(self) -> None:
        """Small writes can succeed on a full disk for a while, in space that the files already have."""
        try:
            free = shutil.disk_usage(self._path.parent).free
        except OSError as error:
            raise VaultError(f"The vault's folder can't be read: {error.strerror}.") from None
        if free < _LEAST_FREE_BYTES:
            raise VaultError("The vault's disk is full.")

    def rekey(self, key: str) -> None:
        """Replace the file, in one step, with a copy under `key`. This closes the database."""
        try:
            self._execute("PRAGMA busy_timeout = 1000")
            self._execute("PRAGMA locking_mode = EXCLUSIVE")
            self._connection.executescript("BEGIN EXCLUSIVE; COMMIT")
        except sqlcipher3.OperationalError:
            raise VaultError("The vault is in use. Stop the proxy before changing the key.") from None
        draft = _draft_of(self, self._path, key)
        self.close()
        draft.replace(self._path)

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlcipher3.Error as error:
                raise VaultError(f"The vault failed: {error}.") from None

    def _execute(self, statement: str, parameters: Sequence[object] = ()) -> list[Any]:
        return list(self._connection.execute(statement, parameters))


def inspect(path: Path, key: str) -> bool | None:
    """Whether the vault has ever had a gateway key, or None if it is yet to be made. This writes nothing."""
    if not path.exists() or path.with_name(f"{path.name}-journal").exists():
        return None
    # Even a reader would leave a write-ahead log behind. Where there is none, no process has the vault open.
    mode = "ro" if path.with_name(f"{path.name}-wal").exists() else "ro&immutable=1"
    try:
        with closing(_connect(path, key, mode)) as connection:
            return bool(list(connection.execute("SELECT 1 FROM keys LIMIT 1"))) if _check(connection, path) else None
    except sqlcipher3.Error as error:
        raise VaultError(f"The vault {path} can't be opened: {error}.") from None


@contextmanager
def snapshot(path: Path, key: str) -> Iterator[SqlCipherDatabase]:
    """Opens a temporary copy of the file. Even a reader of the file itself would write beside it."""

    def state() -> list[tuple[Path, int, int]]:
        files = [path.with_name(path.name + ending) for ending in ("", "-wal", "-journal")]
        return [(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.exists()]

    path = path.resolve()
    with tempfile.TemporaryDirectory() as folder:
        try:
            for file, *_ in (before := state()):
                shutil.copyfile(file, Path(folder, file.name))
            if state() != before:
                raise VaultError(f"{path} is being written to. Stop the proxy that uses it, or move a backup.")
            database = SqlCipherDatabase(Path(folder, path.name), key)
        except OSError as error:
            raise VaultError(f"{path} can't be copied to a temporary folder: {error.strerror}.") from None
        except VaultError as error:
            raise type(error)(str(error).replace(folder, str(path.parent))) from None
        with closing(database):
            if not _has_vault(database):
                raise VaultError(f"{path} is empty, so nothing was copied.")
            yield database


def _has_vault(database: Database) -> bool:
    with database.transaction(writes=False) as execute:
        return bool(execute("SELECT 1 FROM secrets"))


def back_up(source: Database, path: Path, key: str) -> None:
    """Write any vault to a new SQLCipher file of the same schema, which appears whole or not at all."""
    if path.exists():
        raise VaultError(f"{path} exists. A backup never overwrites a file.")
    _draft_of(source, path, key).replace(path)


def _draft_of(source: Database, path: Path, key: str) -> Path:
    draft = path.with_name(f"{path.name}.draft")
    for ending in ("", "-wal", "-shm", "-journal"):  # what an interrupted attempt left
        draft.with_name(draft.name + ending).unlink(missing_ok=True)
    with closing(SqlCipherDatabase(draft, key, source.version)) as target:
        copy(source, target)
        target.purge()
    return draft


def file_uri(path: PurePath) -> str:
    """SQLite refuses a URI that names a host, so a network share's server goes in the path: `file:////server/share`."""
    if path.drive.startswith("\\\\"):
        return f"file://{quote_from_bytes(os.fsencode(path.as_posix()))}"
    return path.as_uri()


def _connect(path: Path, key: str, mode: str) -> sqlcipher3.Connection:
    address = f"{file_uri(path.resolve())}?mode={mode}"
    connection = sqlcipher3.connect(address, _BUSY_SECONDS, uri=True, isolation_level=None, check_same_thread=False)
    connection.execute("PRAGMA cipher_log_level = NONE")
    # 64 hex digits are the key itself, which skips the slow derivation that a passphrase needs.
    literal = f"x'{key}'" if re.fullmatch(r"[0-9a-fA-F]{64}", key) else key
    connection.execute("PRAGMA key = '{}'".format(literal.replace("'", "''")))
    return connection


def _verify(path: Path, key: str) -> None:
    """Read the whole file through a connection that can't write, so that a bad start changes nothing."""
    # A journal is left only by a crash while the file was being made, and it takes a writer to undo that.
    mode = "rw" if path.with_name(f"{path.name}-journal").exists() else "ro"
    with closing(_connect(path, key, mode)) as connection:
        _check(connection, path)


def _check(connection: sqlcipher3.Connection, path: Path) -> int:
    """The schema's version, if the key is right and every page is sound."""
    try:
        [(version,)] = connection.execute("PRAGMA user_version")
    except sqlcipher3.OperationalError:
        raise
    except sqlcipher3.DatabaseError:
        raise WrongKey(
            f"The vault {path} does not open: the key is wrong or the file is damaged. It was left as it is."
        ) from None
    check_version(version)
    try:
        intact = list(connection.execute("PRAGMA quick_check(1)")) == [("ok",)]
    except (sqlcipher3.DatabaseError, MemoryError):  # SQLCipher reports some unreadable pages as lack of memory
        intact = False
    if not intact:
        raise VaultError(
            f"The vault {path} is damaged. It was left as it is: restore a backup, or move it away to start anew."
        )
    return int(version)
