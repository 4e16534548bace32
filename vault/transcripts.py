"""The messages of conversations that are held on the page. A client's messages are never stored."""

import secrets
import time
from collections.abc import Callable
from typing import Any

import orjson

from nymgate.vault.database import Execute
from nymgate.vault.store import Vault

Message = dict[str, Any]
"""Has the `pieces` that its text is cut into, each with a `text`. The other fields are the page's own."""


def append(vault: Vault, conversation: str, message: Message) -> None:
    """Add a message to a conversation, unless the conversation has been deleted meanwhile."""
    key = secrets.token_hex(8)
    body = vault.database.seal(orjson.dumps(message), "messages", conversation, key)
    with vault.database.transaction(writes=True) as execute:
        if execute("UPDATE conversations SET updated = ? WHERE id = ? RETURNING 1", [time.time(), conversation]):
            execute("INSERT INTO messages VALUES (?, ?, ?, ?)", [conversation, key, time.time(), body])


def read(vault: Vault, conversation: str) -> list[Message]:
    """The earliest first."""
    with vault.database.transaction(writes=False) as execute:
        rows = execute("SELECT id, body FROM messages WHERE conversation = ? ORDER BY made", [conversation])
    return [orjson.loads(vault.database.unseal(body, "messages", conversation, key)) for key, body in rows]


def erase(vault: Vault, holds: Callable[[str], bool]) -> set[str]:
    """Delete all messages of each conversation in which one `holds` a value. Returns those conversations."""
    with vault.database.transaction(writes=False) as execute:
        conversations = [key for (key,) in execute("SELECT DISTINCT conversation FROM messages")]
    found = {key for key in conversations if any(holds(text_of(message)) for message in read(vault, key))}
    with vault.database.transaction(writes=True) as execute:
        for key in found:
            execute("DELETE FROM messages WHERE conversation = ?", [key])
    return found


def move(vault: Vault, execute: Execute, source: str, target: str, unless: Callable[[str], bool]) -> None:
    """Give a conversation's messages to another, within a transaction. None is moved if `unless` holds for one."""
    rows = execute("SELECT id, body FROM messages WHERE conversation = ?", [source])
    bodies = {key: vault.database.unseal(body, "messages", source, key) for key, body in rows}
    if not any(unless(text_of(orjson.loads(body))) for body in bodies.values()):
        update = "UPDATE messages SET conversation = ?, body = ? WHERE conversation = ? AND id = ?"
        for key, body in bodies.items():
            execute(update, [target, vault.database.seal(body, "messages", target, key), source, key])


def text_of(message: Message) -> str:
    return "".join(piece["text"] for piece in message["pieces"])
