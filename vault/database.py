"""The interface that the vault needs from a database, and the copying used by backups, moves and rekeying."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from nymgate.vault.errors import VaultError
from nymgate.vault.schema import LASTING, MIGRATIONS, Table

_PAGE = 500


class Execute(Protocol):
    def __call__(self, statement: str, parameters: Sequence[object] = ()) -> list[Any]: ...


class Database(Protocol):
    version: int
    """Of the schema."""

    def transaction(self, writes: bool) -> AbstractContextManager[Execute]:
        """Commits durably on leaving, or rolls back. One that only reads sees one moment. Fails as `VaultError`."""

    def seal(self, body: bytes, *row: object) -> bytes:
        """`body` as it may be stored in this row: a table's name and a key."""

    def unseal(self, sealed: bytes, *row: object) -> bytes: ...

    def purge(self) -> None:
        """Make deleted rows as hard to recover as this database allows."""

    def check_space(self) -> None:
        """Raise `VaultError` if the disk is known to be full."""

    def close(self) -> None: ...


def migrate(execute: Execute, version: int, up_to: int | None = None) -> int:
    """Bring the schema from `version` up to date, or no further than `up_to`. Returns the version that it then has."""
    check_version(version)
    steps = MIGRATIONS[version:up_to]
    for step in steps:
        for statement in step:
            execute(statement)
    return version + len(steps)


def check_version(version: int) -> None:
    if version > len(MIGRATIONS):
        raise VaultError(f"The vault was written by a newer nymgate (schema {version}). Upgrade nymgate.")


def rows_of(execute: Execute, table: Table, unseal: Callable[..., bytes]) -> Iterator[list[Any]]:
    """Every row, with its body in the clear, in bounded memory."""
    key, size = ", ".join(table.key), len(table.key)
    last: Sequence[object] = ()
    while True:
        onward = f"WHERE ({key}) > ({', '.join('?' * size)})" if last else ""
        page = execute(
            f"SELECT {key}, {', '.join(table.others)} FROM {table.name} {onward} ORDER BY {key} LIMIT {_PAGE}", last
        )
        for row in map(list, page):
            if table.others[-1] == "body":
                row[-1] = unseal(row[-1], table.name, *row[:size])
            yield row
        if len(page) < _PAGE:
            return
        last = page[-1][:size]


def copy(source: Database, target: Database) -> None:
    """Copy a vault as it is at one moment into an empty one: all of it, or nothing."""
    tables = [table for table in LASTING if table.since <= source.version]
    with source.transaction(writes=False) as read, target.transaction(writes=True) as write:
        if any(write(f"SELECT 1 FROM {table.name} LIMIT 1") for table in tables if table.name != "secrets"):
            raise VaultError("The vault to copy into is not empty, so nothing was copied.")
        write("DELETE FROM secrets")
        for table in tables:
            columns = table.key + table.others
            insert = f"INSERT INTO {table.name} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
            for row in rows_of(read, table, source.unseal):
                if columns[-1] == "body":
                    row[-1] = target.seal(row[-1], table.name, *row[: len(table.key)])
                write(insert, row)
