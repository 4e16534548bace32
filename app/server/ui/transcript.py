"""The messages of the page's own conversations, which the vault keeps so that the user can return to them.

A message has a `role`, its `pieces`, its `time`, and `how` it came about: `sent` to the upstream or `replied` by it,
`copied` for a chat site or `pasted` from one.
"""

import asyncio
import time
from collections.abc import Iterator
from itertools import groupby, islice

from nymgate.app.failure import bad_request
from nymgate.app.formats.base import Json
from nymgate.app.masking.masker import ConversationRef, MaskedTexts
from nymgate.app.proxy.body import conversation_of
from nymgate.app.proxy.exchange import Exchange
from nymgate.app.proxy.service import Service
from nymgate.app.server.ui.calls import answer
from nymgate.vault import transcripts, upkeep
from nymgate.vault.store import Vault
from nymgate.vault.transcripts import text_of
from nymgate.vault.upkeep import Summary

_PREFIX = "page-"
_MOST_COMPARED = 20  # conversations
_ROLES = {"sent": "user", "copied": "user", "replied": "assistant", "pasted": "assistant"}


async def show(service: Service, exchange: Exchange) -> None:
    """A conversation that is not in the vault has no `id`."""

    def work() -> Json:
        if (chat := _chats(vault, ref).get(ref.name)) is None:
            return {"id": None, "title": "", "messages": []}
        return {"id": chat.id, "title": chat.title, "messages": transcripts.read(vault, chat.end.conversation)}

    vault, ref = service.masker.vault, ref_of(exchange)
    await answer(exchange, await asyncio.to_thread(work))


def ref_of(exchange: Exchange) -> ConversationRef:
    """The conversation that the request names.

    Without gateway keys, the page's own conversations belong to no API key, so that entering one doesn't restart their
    numbering. This then clears the visit's credential too.
    """
    ref = conversation_of(exchange.request)
    if ref.name is None:
        raise bad_request("The header x-conversation-id is missing.")
    if is_the_pages(ref.name) and not exchange.visit.key:
        exchange.visit.credential = ""
    return ref._replace(credential=exchange.visit.credential)


def keep(vault: Vault, masked: MaskedTexts, how: str, pieces: list[Json], **details: object) -> None:
    """Add a message to the conversation, if that is one of the page's own."""
    if masked.position and is_the_pages(masked.ref.name):
        message = {"role": _ROLES[how], "how": how, "time": time.time(), "pieces": pieces, **details}
        transcripts.append(vault, masked.position.conversation, message)


def chat_messages(vault: Vault, ref: ConversationRef, text: str) -> list[Json]:
    """The conversation so far, and then `text`. Roles alternate, since some models accept nothing else."""
    chat = _chats(vault, ref).get(ref.name)
    earlier = transcripts.read(vault, chat.end.conversation) if chat else []
    said = [*((it["role"], text_of(it)) for it in earlier if text_of(it).strip()), ("user", text)]
    messages = []
    for role, run in groupby(said, lambda pair: pair[0]):
        parts = [{"type": "text", "text": text} for _, text in run]
        messages.append({"role": role, "content": parts if len(parts) > 1 else parts[0]["text"]})
    return messages


def also_awaiting(vault: Vault, ref: ConversationRef) -> Iterator[Summary]:
    """The other conversations that an answer from a chat site may belong to.

    Each was copied from since this one last got an answer, and either later than this one, or with no answer yet.
    """
    chats = _chats(vault, ref)
    if own := chats.get(ref.name):
        copied, answered = _last_copied_and_answered(vault, own)
        for chat in islice(chats.values(), _MOST_COMPARED):
            other_copied, other_answered = _last_copied_and_answered(vault, chat)
            if chat is not own and other_copied > max(answered, min(copied, other_answered)):
                yield chat


def _last_copied_and_answered(vault: Vault, chat: Summary) -> tuple[float, float]:
    """A conversation with no messages has given out a masked file, which counts as a copy."""
    messages = transcripts.read(vault, chat.end.conversation)
    latest = {message["how"]: message["time"] for message in messages} or {"copied": chat.updated}
    return latest.get("copied", 0), latest.get("pasted", 0)


def _chats(vault: Vault, ref: ConversationRef) -> dict[str | None, Summary]:
    """The caller's conversations on the page, by name, the latest first."""
    caller = vault.caller(ref.credential)
    listed = upkeep.conversations(vault, caller)
    return {chat.name: chat for chat in listed if chat.caller == caller and is_the_pages(chat.name)}


def is_the_pages(name: str | None) -> bool:
    return name is not None and name.startswith(_PREFIX)
