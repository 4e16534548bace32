"""Lists and deletes conversations by name, caller, user or value."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import NamedTuple

from nymgate.app.failure import bad_request
from nymgate.app.visit import credential_of
from nymgate.detectors.known import KnownValues
from nymgate.detectors.phrases import Phrases
from nymgate.detectors.view import plain
from nymgate.language.spelling import words_of
from nymgate.vault import upkeep
from nymgate.vault.callers import Keys
from nymgate.vault.corrections import CorrectionStore
from nymgate.vault.store import Vault, as_header
from nymgate.vault.stored_replies import STORED_REPLY

_SHORTEST = 8  # of a caller's digest, so that a slip can't name many callers


class Forgotten(NamedTuple):
    conversations: int
    """Deleted, or changed by erasing a value."""
    corrections: int


def describe(vault: Vault, user: str = "") -> list[dict[str, str]]:
    """Every conversation, or those of one user of a front end, without their values."""
    owners, is_chosen = _owners(vault), _selector(vault, "", user)
    return [
        {
            "id": summary.id,
            "updated": datetime.fromtimestamp(summary.updated, UTC).isoformat(timespec="seconds"),
            "caller": summary.caller,
            "key": owners.get(summary.caller.partition(".")[0], ""),
            "name": summary.name,
        }
        for summary in upkeep.conversations(vault)
        if summary.name != STORED_REPLY and is_chosen(summary.caller)
    ]


def forget(vault: Vault, conversation: str = "", caller: str = "", value: str = "", user: str = "") -> Forgotten:
    """Delete a value everywhere, or the conversations that match all the other arguments that are given.

    `conversation` is an id or a name, `caller` a key's name or a digest, and `user` an id as the front end sends it.
    The corrections of a caller or a user go too, and so do those that hold the value.
    """
    if bool(value) == bool(conversation or caller or user):
        raise bad_request("Name a conversation, a caller, a user or several of these; or else a value.")
    corrections = CorrectionStore(vault)
    if value:
        holds = _finder(value)
        removed = sum(
            corrections.remove(owner, [it.id for it in corrections.all(owner) if holds(it.text)])
            for owner in corrections.owners()
        )
        return Forgotten(upkeep.erase(vault, holds), removed)
    is_chosen = _selector(vault, caller, user)
    chosen = [
        summary
        for summary in upkeep.conversations(vault)
        if is_chosen(summary.caller) and (not conversation or conversation in (summary.id, summary.name))
    ]
    if conversation and len({summary.caller for summary in chosen}) > 1:
        raise bad_request("Several callers have a conversation of that name. Give its id, or the caller too.")
    upkeep.forget(vault, [summary.id for summary in chosen])
    owners = [] if conversation else filter(is_chosen, corrections.owners())
    removed = sum(corrections.remove(owner, corrections.ids(owner)) for owner in owners)
    return Forgotten(sum(summary.name != STORED_REPLY for summary in chosen), removed)


def user_digests(vault: Vault, user: str) -> set[str]:
    """What follows the dot in this user's caller digests. A header may have had the id in UTF-8 or in Latin-1."""
    return {vault.caller(it) for it in (user.strip(), as_header(user.strip()))}


def _selector(vault: Vault, caller: str, user: str) -> Callable[[str], bool]:
    """Tells whether a caller's digest belongs to this key and to this user. An empty argument matches all."""
    prefixes = tuple(digest for digest, name in _owners(vault).items() if name == caller) or (caller,)
    if 0 < len(prefixes[0]) < _SHORTEST:
        raise bad_request("The caller is neither a key's name nor a digest from the list of conversations.")
    users = user_digests(vault, user)
    return lambda digest: digest.startswith(prefixes) and (not user or digest.partition(".")[2] in users)


def _owners(vault: Vault) -> dict[str, str]:
    return {vault.caller(credential_of(key)): key.name for key, _ in Keys(vault).all()}


def _finder(value: str) -> Callable[[str], bool]:
    """Tells whether a text holds the value: a number in any grouping, or all of a name's words in any case form."""
    words = words_of(plain(value))
    if sum(map(len, words)) < 3:
        raise bad_request("The value is too short to tell from others.")
    whole, known = Phrases(), KnownValues()
    whole.add(plain(value), "ID")
    if "".join(words).isdigit():
        known.learn("PHONE", value)
    parts = [KnownValues() for _ in words] if all(map(str.isalpha, words)) and "@" not in value else []
    for part, word in zip(parts, words, strict=False):
        part.learn("PERSON", word.title())

    def holds(text: str) -> bool:
        text = plain(text)
        if any(whole.find(text)) or any(known.find(text)):
            return True
        return bool(parts) and all(any(part.find(text.title())) for part in parts)

    return holds
