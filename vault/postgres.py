"""The vault's database on a PostgreSQL server that replicas share. The server never sees a value."""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import psycopg
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCMSIV
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from psycopg_pool import ConnectionPool, PoolTimeout

from nymgate.vault.database import Execute, check_version, migrate, rows_of
from nymgate.vault.errors import VaultError, WrongKey
from nymgate.vault.schema import LASTING

_NONCE = 12
_SECONDS = 5
_MOST_CONNECTIONS = 16
_LOCK = 0x6E796D67  # every write shares this advisory lock; a migration or a new key takes it alone
_CONNECTION = {
    "autocommit": True,
    "connect_timeout": _SECONDS,
    "tcp_user_timeout": 4000 * _SECONDS,
    "keepalives_idle": 60,  # firewalls drop a silent connection without telling either end
    "prepare_threshold": None,  # a pooler such as PgBouncer gives each transaction another session
}


class _Cipher:
    """AES-GCM-SIV, which stays safe with random nonces however many rows there are."""

    def __init__(self, key: str, salt: bytes) -> None:
        self.salt = salt
        self._cipher = AESGCMSIV(Scrypt(salt, length=32, n=2**15, r=8, p=1).derive(key.encode()))

    def seal(self, body: bytes, *row: object) -> bytes:
        nonce = secrets.token_bytes(_NONCE)
        return nonce + self._cipher.encrypt(nonce, b"\1" + body, "/".join(map(str, row)).encode())

    def unseal(self, sealed: bytes, *row: object) -> bytes:
        """The first byte is the version of this format."""
        try:
            return self._cipher.decrypt(sealed[:_NONCE], sealed[_NONCE:], "/".join(map(str, row)).encode())[1:]
        except (InvalidTag, ValueError):
            raise WrongKey("The database does not open: the vault key is wrong, or a row was altered.") from None


class PostgresDatabase:
    def __init__(self, url: str, key: str, up_to: int | None = None) -> None:
        """The schema is brought up to date, or no further than version `up_to`."""
        with _guarded(), _connect(url) as connection, connection.transaction():
            self._cipher, self.version = _prepare(partial(_execute, connection), key, up_to)
        self.seal, self.unseal = self._cipher.seal, self._cipher.unseal
        self._pool = ConnectionPool(
            url,
            min_size=1,
            max_size=_MOST_CONNECTIONS,
            kwargs=_CONNECTION,
            timeout=_SECONDS,
            reconnect_timeout=_SECONDS,  # or its back-off would go on refusing long after the server is back
            open=True,
        )

    @contextmanager
    def transaction(self, writes: bool) -> Iterator[Execute]:
        with _guarded(), ExitStack() as stack:
            try:
                execute = stack.enter_context(self._begin(writes))
            except PoolTimeout:
                raise
            except psycopg.OperationalError:  # nothing has been done yet, so it is safe to try again
                self._pool.check()  # what cut this idle connection has probably cut the others too
                execute = stack.enter_context(self._begin(writes))
            if writes and execute("SELECT salt FROM vault") != [(self._cipher.salt,)]:
                raise VaultError("The vault's key was changed. Restart this process with the new one.")
            yield execute

    def purge(self) -> None:
        """Dead rows are left to autovacuum. They hold only ciphertext, which a new key makes unreadable for good."""

    def check_space(self) -> None:
        """Only a write can tell."""

    def rekey(self, key: str) -> None:
        """Seal every row anew, in one transaction. This closes the database."""
        cipher = _Cipher(key, secrets.token_bytes(16))
        with self.transaction(writes=True) as execute:
            execute(f"SELECT pg_advisory_xact_lock({_LOCK})")
            for table in (table for table in LASTING if table.others[-1] == "body"):
                update = f"UPDATE {table.name} SET body = ? WHERE {' AND '.join(f'{name} = ?' for name in table.key)}"
                for row in rows_of(execute, table, self.unseal):
                    place = row[: len(table.key)]
                    execute(update, [cipher.seal(row[-1], table.name, *place), *place])
            execute("UPDATE vault SET salt = ?, proof = ?", [cipher.salt, cipher.seal(b"", "vault")])
        self.close()

    def close(self) -> None:
        self._pool.close()

    @contextmanager
    def _begin(self, writes: bool) -> Iterator[Execute]:
        with self._pool.connection() as connection, connection.transaction():
            execute = partial(_execute, connection)
            execute(
                f"SELECT pg_advisory_xact_lock_shared({_LOCK})"
                if writes
                else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            yield execute


def inspect(url: str, key: str) -> bool | None:
    """Whether the vault has ever had a gateway key, or None if it is yet to be made. This writes nothing."""
    with _guarded(), _connect(url) as connection, connection.transaction():
        execute = partial(_execute, connection)
        execute(f"SET TRANSACTION READ ONLY; SET LOCAL statement_timeout = '{_SECONDS}s'")
        if execute("SELECT current_setting('default_transaction_read_only')::bool OR pg_is_in_recovery()")[0][0]:
            raise VaultError("The database is read-only.")
        if not execute("SELECT to_regclass('vault')")[0][0]:
            if not execute("SELECT has_schema_privilege(current_schema(), 'CREATE')")[0][0]:
                raise VaultError("The user in database_url may not create tables: grant it CREATE on the schema.")
            return None
        for version, salt, proof in execute("SELECT version, salt, proof FROM vault"):
            _Cipher(key, salt).unseal(proof, "vault")
            check_version(version)
            return bool(execute("SELECT 1 FROM keys LIMIT 1"))
        return None


def _connect(url: str) -> psycopg.Connection[Any]:
    try:
        return psycopg.connect(url, **_CONNECTION)  # type: ignore[arg-type]
    except psycopg.OperationalError:
        if re.search("://.*[/@].*@", url):  # a piece of the password was taken for the host, and would be quoted
            raise VaultError("The database can't be reached. In its password, write @ as %40 and / as %2F.") from None
        raise


def _prepare(execute: Execute, key: str, up_to: int | None) -> tuple[_Cipher, int]:
    """Check the key before anything is changed, then migrate. A schema that is up to date needs no right to create."""
    execute(f"SELECT pg_advisory_xact_lock({_LOCK})")
    if not execute("SELECT 1 FROM pg_tables WHERE tablename = 'vault' AND schemaname = ANY(current_schemas(false))"):
        execute("CREATE TABLE vault (version INTEGER NOT NULL, salt BYTEA NOT NULL, proof BYTEA NOT NULL)")
    if rows := execute("SELECT version, salt, proof FROM vault"):
        [(version, salt, proof)] = rows
        cipher = _Cipher(key, salt)
        cipher.unseal(proof, "vault")
    else:
        version, cipher = 0, _Cipher(key, secrets.token_bytes(16))
        execute("INSERT INTO vault VALUES (0, ?, ?)", [cipher.salt, cipher.seal(b"", "vault")])
    if (latest := migrate(execute, version, up_to)) != version:
        execute("UPDATE vault SET version = ?", [latest])
    return cipher, latest


def _execute(connection: psycopg.Connection[Any], statement: str, parameters: Sequence[object] = ()) -> list[Any]:
    cursor = connection.execute(statement.replace("?", "%s").encode(), parameters)
    return cursor.fetchall() if cursor.description else []


@contextmanager
def _guarded() -> Iterator[None]:
    try:
        yield
    except psycopg.errors.InsufficientPrivilege as error:
        raise VaultError(
            f"The database refused: {error.diag.message_primary}. The user in database_url needs SELECT, INSERT, "
            "UPDATE and DELETE on the vault's tables, and CREATE on the schema for the first start of each release."
        ) from None
    except psycopg.ProgrammingError as error:  # a malformed URL is quoted back, password and all
        raise VaultError(
            f"The database refused a statement, or database_url is malformed ({type(error).__name__})."
        ) from None
    except psycopg.Error as error:
        raise VaultError(f"The database failed: {str(error).partition(chr(10))[0]}.") from None
