"""Listing and deleting what the vault holds."""

import math
import secrets
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from nymgate.types import Placeholder
from nymgate.vault import transcripts
from nymgate.vault.errors import Conflict
from nymgate.vault.records import Mark, Passage, decode, encode
from nymgate.vault.store import Label, Position, Vault, chat_of

_BATCH = 200  # conversations deleted in one transaction, so that requests are not kept waiting
_ATTEMPTS = 5


class Summary(NamedTuple):
    id: str
    caller: str
    name: str
    title: str
    updated: float
    end: Position
    """Of its latest branch."""


def conversations(vault: Vault, caller: str = "") -> list[Summary]:
    """The chats of every caller whose digest starts with `caller`, the latest first."""
    return latest_branches(logs(vault, caller))


def logs(vault: Vault, caller: str = "") -> list[Summary]:
    """Like `conversations`, but with a row for each branch, in no order."""
    query = "SELECT id, caller, body, updated, head FROM conversations WHERE substr(caller, 1, ?) = ?"
    with vault.database.transaction(writes=False) as execute:
        rows = execute(query, [len(caller), caller])
    unseal = vault.database.unseal
    return [
        Summary(key, owner, *Label.decode(unseal(label, "conversations", key)), updated, Position(key, head))
        for key, owner, label, updated, head in rows
    ]


def latest_branches(listed: Iterable[Summary]) -> list[Summary]:
    """One row for each chat, under the chat's id, the latest first."""
    chats: dict[str, Summary] = {}
    for log in sorted(listed, key=lambda log: (log.updated, log.id), reverse=True):
        chats.setdefault(chat_of(log.id), log._replace(id=chat_of(log.id)))
    return list(chats.values())


def set_title(vault: Vault, chat: str, title: str) -> None:
    """Each branch has the title, since they expire one by one."""
    with vault.database.transaction(writes=True) as execute:
        for (log,) in execute("SELECT id FROM conversations WHERE substr(id, 1, ?) = ?", [len(chat), chat]):
            label = vault.label(execute, log)._replace(title=title)
            sealed = vault.database.seal(label.encode(), "conversations", log)
            execute("UPDATE conversations SET body = ? WHERE id = ?", [sealed, log])


def forget(vault: Vault, chats: Sequence[str]) -> int:
    """Delete chats with all their branches. Returns how many there were."""
    with vault.database.transaction(writes=False) as execute:
        ids = [key for (key,) in execute("SELECT id FROM conversations")]
    chosen = set(chats) & set(map(chat_of, ids))
    _delete(vault, [log for log in ids if chat_of(log) in chosen])
    return len(chosen)


def _delete(vault: Vault, ids: Sequence[str], idle_since: float = math.inf) -> int:
    """With `idle_since`, one that a request has continued meanwhile is kept."""
    deleted = 0
    for start in range(0, len(ids), _BATCH):
        batch = ids[start : start + _BATCH]
        delete = f"DELETE FROM conversations WHERE id IN ({','.join('?' * len(batch))}) AND updated < ? RETURNING 1"
        with vault.database.transaction(writes=True) as execute:
            deleted += len(execute(delete, [*batch, idle_since]))
    if deleted:
        vault.database.purge()
    return deleted


def expire(vault: Vault, seconds: float) -> int:
    """Delete the conversations, and the branches, that have been idle for this long."""
    cutoff = time.time() - seconds
    with vault.database.transaction(writes=False) as execute:
        idle = execute("SELECT id FROM conversations WHERE updated < ?", [cutoff])
    return _delete(vault, [key for (key,) in idle], cutoff)


def erase(vault: Vault, holds: Callable[[str], bool]) -> int:
    """Remove every entity with a wording that `holds` a value, from all conversations. Returns how many had one."""
    changed = set(map(chat_of, transcripts.erase(vault, holds)))
    for _ in range(_ATTEMPTS):  # until a pass finds nothing: requests may extend or branch a conversation meanwhile
        found = {chat_of(log.id) for log in logs(vault) if _erase_in(vault, log, holds)}
        if not found:
            vault.database.purge()
            return len(changed)
        changed |= found
    raise Conflict


def _erase_in(vault: Vault, summary: Summary, holds: Callable[[str], bool]) -> bool:
    """Erase the value from one log, and return whether it had it.

    What remains moves to a new id, so that no process goes on using a copy that it has in memory.
    """
    position = summary.end
    try:
        with vault.database.transaction(writes=False) as execute:
            records = [decode(body) for body in vault.bodies(execute, position)]
    except Conflict:
        return False
    marks = [mark for record in records for passage in record for mark in passage.marks]
    gone = {mark.placeholder for mark in marks if mark.mention and holds(mark.mention.text)}
    cleaned = [[_without(passage, gone, holds) for passage in record] for record in records]
    wordings = {mark.mention.text.lower() for mark in marks if mark.mention and mark.placeholder in gone}

    def mentions(text: str) -> bool:
        """Also by a shorter wording of the same entity, such as a first name."""
        return holds(text) or any(wording in text.lower() for wording in wordings)

    label = Label("" if holds(summary.name) else summary.name, "" if mentions(summary.title) else summary.title)
    if cleaned == records and label == (summary.name, summary.title):
        return False
    with vault.database.transaction(writes=True) as execute:
        if execute("UPDATE conversations SET head = head WHERE id = ? AND head = ? RETURNING 1", position):
            bodies = list(map(encode, cleaned))
            successor = vault.create(execute, summary.caller, label, bodies, summary.updated, chat_of(summary.id))
            execute("UPDATE anchors SET conversation = ? WHERE conversation = ?", [successor.conversation, summary.id])
            transcripts.move(vault, execute, summary.id, successor.conversation, unless=mentions)
            execute("DELETE FROM conversations WHERE id = ?", [summary.id])
    return True


def _without(passage: Passage, gone: set[Placeholder], holds: Callable[[str], bool]) -> Passage:
    marks = tuple(_out_of_context(mark, holds) for mark in passage.marks if mark.placeholder not in gone)
    if passage.spelt:
        passage = replace(passage, spelt=tuple(word for word in passage.spelt if not holds(word)))
    if len(marks) == len(passage.marks):
        return replace(passage, marks=marks)
    # With a new digest the text counts as unseen, and is masked afresh if it comes again. Its numbers stay taken.
    taken = {*passage.reserved, *(mark.placeholder for mark in passage.marks if mark.placeholder in gone)}
    return replace(passage, digest=secrets.token_hex(16), masked_digest="", marks=marks, reserved=tuple(taken))


def _out_of_context(mark: Mark, holds: Callable[[str], bool]) -> Mark:
    """Another value's context may hold the erased one, if that was not known to be personal at the time."""
    if mark.swaps:  # an e-mail address borrows those of its owner's name
        mark = replace(mark, swaps=tuple(swap for swap in mark.swaps if not holds("\n".join([swap.topic, *swap.real]))))
    if mark.mention and holds(f"{mark.mention.before}\n{mark.mention.after}"):
        return replace(mark, mention=replace(mark.mention, before="", after=""))
    return mark
