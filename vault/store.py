"""Conversations as append-only logs of records, found by anchors.

An anchor is a keyed digest, of a conversation's name or of the texts of a request, that points at a position in a
log. Committing at a position that is no longer the end of its log copies the log up to there, so a branch holds its
own ancestors and nothing else. A branch's id starts with its chat's, so that a chat is listed and deleted as one.
"""

import hashlib
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from nymgate.vault.database import Database, Execute
from nymgate.vault.errors import Conflict, VaultError
from nymgate.vault.records import Passage, decode, encode

_ANCHORS_AT_FIRST = 8  # a request usually adds a few texts to the one before
_ANCHORS_A_QUERY = 200
_LARGE_WRITE = 128 * 1024
_BEFORE_TITLE = b"\xff"  # which UTF-8 never has


class Position(NamedTuple):
    """A conversation as of its first `number` records."""

    conversation: str
    number: int


class Label(NamedTuple):
    """What listings call a conversation."""

    name: str = ""
    """By which its client names it in each request."""
    title: str = ""
    """Given by its owner on the page."""

    def encode(self) -> bytes:
        return self.name.encode() + (_BEFORE_TITLE + self.title.encode() if self.title else b"")

    @classmethod
    def decode(cls, body: bytes) -> "Label":
        name, _, title = body.partition(_BEFORE_TITLE)
        return cls(from_header(name.decode()), title.decode())


def as_header(name: str) -> str:
    """A name that was sent as UTF-8, as it reads in a header."""
    return name.encode(errors="replace").decode("latin-1")


def from_header(name: str) -> str:
    """Undoes `as_header`. A header's bytes are read as Latin-1, which garbles any other letters."""
    try:
        return name.encode("latin-1").decode()
    except UnicodeError:
        return name


def chat_of(conversation: str) -> str:
    """The id that a log shares with its branches."""
    return conversation.partition(".")[0]


class Vault:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._has_failed = False
        with database.transaction(writes=True) as execute:
            fresh = database.seal(secrets.token_bytes(32), "secrets", "digest")
            execute("INSERT INTO secrets VALUES ('digest', ?) ON CONFLICT DO NOTHING", [fresh])
            [(sealed,)] = execute("SELECT body FROM secrets WHERE name = 'digest'")
        self._secret = database.unseal(sealed, "secrets", "digest")

    def digest(self, *parts: str) -> str:
        """A hash that only this vault can compute, so a guess at a text or credential can't be checked against it."""
        digest = hashlib.blake2b(key=self._secret, digest_size=16)
        for part in parts:
            digest.update(f"{len(part)}:{part}".encode(errors="surrogatepass"))
        return digest.hexdigest()

    def caller(self, credential: str) -> str:
        """Returns `<key hash>.<user hash>`, one hash for each line, so that a prefix selects a key's users."""
        return ".".join(self.digest("caller", line)[:24] for line in credential.split("\n"))

    def locate(self, anchors: Sequence[str]) -> Position | None:
        """Where the last known one of `anchors` points."""
        found = self.last_known(anchors)
        return found[1] if found else None

    def last_known(self, anchors: Sequence[str]) -> tuple[int, Position] | None:
        """The index of the last known one of `anchors`, and where it points."""
        end, size = len(anchors), _ANCHORS_AT_FIRST
        while end > 0:
            if known := self.positions(anchors[max(0, end - size) : end]):
                return next((index, known[anchors[index]]) for index in reversed(range(end)) if anchors[index] in known)
            end, size = end - size, _ANCHORS_A_QUERY
        return None

    def positions(self, anchors: Sequence[str]) -> dict[str, Position]:
        """Where the known ones of a few hundred anchors at most point."""
        if not anchors:
            return {}
        query = f"SELECT digest, conversation, number FROM anchors WHERE digest IN ({','.join('?' * len(anchors))})"
        with self.database.transaction(writes=False) as execute:
            return {digest: Position(*position) for digest, *position in execute(query, anchors)}

    def read(self, position: Position, after: int = 0) -> list[Passage]:
        """The passages of the records that follow record `after`, up to `position`."""
        with self.database.transaction(writes=False) as execute:
            bodies = self.bodies(execute, position, after)
        return [passage for body in bodies for passage in decode(body)]

    def commit(
        self,
        caller: str,
        anchor: str,
        base: Position | None,
        passages: Sequence[Passage],
        *,
        may_branch: bool,
        name: str = "",
        also: Sequence[str] = (),
        is_new_chat: bool = False,
    ) -> Position:
        """Append a record after `base` and point `anchor` at it. It is on disk when this returns.

        Unless it may branch, the anchor must still point at `base`. `name` is what listings call a new conversation.
        The anchors in `also` are pointed at it wherever they pointed before. A branch belongs to the chat of `base`,
        unless it `is_new_chat`.
        """
        bodies = [encode(passages)]
        with self._writing() as execute:
            advance = "UPDATE conversations SET head = head + 1, updated = ? WHERE id = ? AND head = ? RETURNING head"
            if base and execute(advance, [time.time(), *base]):
                position = Position(base.conversation, base.number + 1)
                self._append(execute, position, bodies)
            else:
                ancestors = self.bodies(execute, base) if base else []
                chat = chat_of(base.conversation) if base and not is_new_chat else ""
                label = self.label(execute, base.conversation) if base and chat else Label(name)
                position = self.create(execute, caller, label, [*ancestors, *bodies], time.time(), chat)
            point = """INSERT INTO anchors VALUES (?, ?, ?) ON CONFLICT (digest)
                DO UPDATE SET conversation = excluded.conversation, number = excluded.number
                WHERE ? OR (anchors.conversation = ? AND anchors.number = ?) RETURNING 1"""
            if not execute(point, [anchor, *position, may_branch, *(base or ("", 0))]):
                raise Conflict
            for other in sorted(also):
                execute(point, [other, *position, True, "", 0])
        return position

    def create(
        self, execute: Execute, caller: str, label: Label, bodies: Sequence[bytes], updated: float, chat: str = ""
    ) -> Position:
        position = Position(f"{chat}.{secrets.token_hex(8)}".lstrip("."), len(bodies))
        sealed = self.database.seal(label.encode(), "conversations", position.conversation)
        execute(
            "INSERT INTO conversations (id, head, caller, updated, body) VALUES (?, ?, ?, ?, ?)",
            [*position, caller, updated, sealed],
        )
        self._append(execute, position, bodies)
        return position

    def label(self, execute: Execute, log: str) -> Label:
        for (body,) in execute("SELECT body FROM conversations WHERE id = ?", [log]):
            return Label.decode(self.database.unseal(body, "conversations", log))
        raise Conflict  # deleted meanwhile

    def bodies(self, execute: Execute, position: Position, after: int = 0) -> list[bytes]:
        rows = execute(
            "SELECT number, body FROM records WHERE conversation = ? AND number <= ? AND number > ? ORDER BY number",
            [*position, after],
        )
        if len(rows) != position.number - after:  # deleted meanwhile
            raise Conflict
        return [self.database.unseal(body, "records", position.conversation, number) for number, body in rows]

    def check_writable(self) -> None:
        """Raise `VaultError` unless a request could be stored now. After a failed commit, that takes a large write."""
        self.database.check_space()
        name, size = secrets.token_hex(8), _LARGE_WRITE if self._has_failed else 1
        with self._writing() as execute:
            execute("INSERT INTO secrets VALUES (?, ?)", [name, secrets.token_bytes(size)])
            execute("DELETE FROM secrets WHERE name = ?", [name])
        self._has_failed = False

    def close(self) -> None:
        self.database.close()

    @contextmanager
    def _writing(self) -> Iterator[Execute]:
        try:
            with self.database.transaction(writes=True) as execute:
                yield execute
        except VaultError as error:
            self._has_failed |= not isinstance(error, Conflict)
            raise

    def _append(self, execute: Execute, end: Position, bodies: Sequence[bytes]) -> None:
        for number, body in enumerate(bodies, end.number - len(bodies) + 1):
            sealed = self.database.seal(body, "records", end.conversation, number)
            execute("INSERT INTO records VALUES (?, ?, ?)", [end.conversation, number, sealed])
