"""Conversations as append-only logs of records, found by anchors.

An anchor is a keyed digest, of a conversation's name or of the texts of a request, that points at a position in a
log. Committing at a position that is no longer the end of its log copies the log up to there, so a branch holds its
own ancestors and nothing else, and every conversation can be deleted on its own.
"""

import hashlib
import secrets
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol

from nymgate.vault.errors import Conflict
from nymgate.vault.records import Passage, decode, encode

_ANCHORS_A_QUERY = 200


class Execute(Protocol):
    def __call__(self, statement: str, parameters: Sequence[object] = ()) -> list[Any]: ...


class Database(Protocol):
    def transaction(self, writes: bool) -> AbstractContextManager[Execute]:
        """Commits durably on leaving, or rolls back. Its failures are `VaultError`."""

    def close(self) -> None: ...


class Position(NamedTuple):
    """A conversation as of its first `number` records."""

    conversation: str
    number: int


class Vault:
    def __init__(self, database: Database) -> None:
        self._database = database
        with database.transaction(writes=True) as execute:
            execute("INSERT INTO secrets VALUES ('digest', ?) ON CONFLICT DO NOTHING", [secrets.token_bytes(32)])
            [(self._secret,)] = execute("SELECT value FROM secrets WHERE name = 'digest'")

    def digest(self, *parts: str) -> str:
        """A hash that only this vault can compute, so a guess at a text or credential can't be checked against it."""
        digest = hashlib.blake2b(key=self._secret, digest_size=16)
        for part in parts:
            digest.update(f"{len(part)}:{part}".encode(errors="surrogatepass"))
        return digest.hexdigest()

    def locate(self, anchors: Sequence[str]) -> Position | None:
        """Where the last known one of `anchors` points."""
        with self._database.transaction(writes=False) as execute:
            for end in range(len(anchors), 0, -_ANCHORS_A_QUERY):
                batch = anchors[max(0, end - _ANCHORS_A_QUERY) : end]
                query = (
                    f"SELECT digest, conversation, number FROM anchors WHERE digest IN ({','.join('?' * len(batch))})"
                )
                known = {digest: Position(*position) for digest, *position in execute(query, batch)}
                if known:
                    return next(known[anchor] for anchor in reversed(batch) if anchor in known)
        return None

    def read(self, position: Position, after: int = 0) -> list[Passage]:
        """The passages of the records that follow record `after`, up to `position`."""
        with self._database.transaction(writes=False) as execute:
            bodies = _bodies(execute, position, after)
        return [passage for body in bodies for passage in decode(body)]

    def commit(
        self, caller: str, anchor: str, base: Position | None, passages: Sequence[Passage], *, may_branch: bool
    ) -> Position:
        """Append a record after `base` and point `anchor` at it. It is on disk when this returns."""
        bodies = [encode(passages)]
        with self._database.transaction(writes=True) as execute:
            pointed = execute("SELECT conversation, number FROM anchors WHERE digest = ?", [anchor])
            if not may_branch and pointed != ([base] if base else []):
                raise Conflict
            advance = "UPDATE conversations SET head = head + 1, updated = ? WHERE id = ? AND head = ? RETURNING head"
            if base and execute(advance, [time.time(), *base]):
                position = Position(base.conversation, base.number + 1)
            else:
                bodies[:0] = _bodies(execute, base, 0) if base else []
                position = Position(secrets.token_hex(8), len(bodies))
                execute(
                    "INSERT INTO conversations (id, caller, head, updated) VALUES (?, ?, ?, ?)",
                    [position.conversation, caller, position.number, time.time()],
                )
            for number, body in enumerate(bodies, position.number - len(bodies) + 1):
                execute("INSERT INTO records VALUES (?, ?, ?)", [position.conversation, number, body])
            execute(
                """INSERT INTO anchors VALUES (?, ?, ?) ON CONFLICT (digest)
                DO UPDATE SET conversation = excluded.conversation, number = excluded.number""",
                [anchor, *position],
            )
        return position

    def close(self) -> None:
        self._database.close()


def _bodies(execute: Execute, position: Position, after: int) -> list[bytes]:
    rows = execute(
        "SELECT body FROM records WHERE conversation = ? AND number <= ? AND number > ? ORDER BY number",
        [*position, after],
    )
    if len(rows) != position.number - after:  # deleted meanwhile
        raise Conflict
    return [body for (body,) in rows]
