"""The vault's database as one SQLCipher file."""

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import sqlcipher3

from nymgate.vault.errors import VaultError
from nymgate.vault.store import Execute

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE secrets (name TEXT PRIMARY KEY, value BLOB NOT NULL)",
        """CREATE TABLE conversations (
            id TEXT PRIMARY KEY, caller TEXT NOT NULL, head INTEGER NOT NULL, updated REAL NOT NULL)""",
        """CREATE TABLE records (
            conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
            number INTEGER NOT NULL, body BLOB NOT NULL, PRIMARY KEY (conversation, number))""",
        """CREATE TABLE anchors (
            digest TEXT PRIMARY KEY, conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
            number INTEGER NOT NULL) WITHOUT ROWID""",
        "CREATE INDEX anchors_by_conversation ON anchors (conversation)",
    ),
)
"""The schema's version is the number of steps applied. A released step never changes: add one."""


class SqlCipherDatabase:
    """One connection that threads take turns on. Other processes may open the same file."""

    def __init__(self, path: Path, key: str) -> None:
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
        self._migrate()

    @contextmanager
    def transaction(self, writes: bool) -> Iterator[Execute]:
        with self._lock:
            try:
                self._connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                with self._connection:
                    yield self._execute
            except sqlcipher3.Error as error:
                raise VaultError(f"The vault failed: {error}.") from None

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _execute(self, statement: str, parameters: Sequence[object] = ()) -> list[Any]:
        return list(self._connection.execute(statement, parameters))

    def _migrate(self) -> None:
        with self.transaction(writes=True) as execute:
            [(version,)] = execute("PRAGMA user_version")
            for number, step in enumerate(MIGRATIONS[version:], version + 1):
                for statement in (*step, f"PRAGMA user_version = {number}"):
                    execute(statement)


def _connect(path: Path, key: str, mode: str) -> sqlcipher3.Connection:
    connection = sqlcipher3.connect(
        f"{path.resolve().as_uri()}?mode={mode}", uri=True, timeout=10, isolation_level=None, check_same_thread=False
    )
    connection.execute("PRAGMA cipher_log_level = NONE")
    # 64 hex digits are the key itself, which skips the slow derivation that a passphrase needs.
    literal = f"x'{key}'" if re.fullmatch(r"[0-9a-fA-F]{64}", key) else key
    connection.execute("PRAGMA key = '{}'".format(literal.replace("'", "''")))
    return connection


def _verify(path: Path, key: str) -> None:
    """Read the whole file through a connection that can't write, so that a bad start changes nothing."""
    with closing(_connect(path, key, "ro")) as connection:
        try:
            [(version,)] = connection.execute("PRAGMA user_version")
        except sqlcipher3.DatabaseError:
            raise VaultError(
                f"The vault {path} does not open: the key is wrong or the file is damaged. It was left as it is."
            ) from None
        if version > len(MIGRATIONS):
            raise VaultError(f"The vault {path} was written by a newer nymgate (schema {version}). Upgrade nymgate.")
        try:
            intact = list(connection.execute("PRAGMA quick_check(1)")) == [("ok",)]
        except (sqlcipher3.DatabaseError, MemoryError):  # SQLCipher reports some unreadable pages as lack of memory
            intact = False
        if not intact:
            raise VaultError(
                f"The vault {path} is damaged. It was left as it is: restore a backup, or move it away to start anew."
            )
