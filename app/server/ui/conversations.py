"""The page's routes for the caller's recent requests and stored conversations."""

import asyncio

from nymgate import caches
from nymgate.app.failure import Failure, bad_request
from nymgate.app.formats.base import Json
from nymgate.app.proxy.exchange import Exchange
from nymgate.app.proxy.service import Service
from nymgate.app.server.ui.calls import answer, strings
from nymgate.vault import upkeep
from nymgate.vault.contents import Values, first_values, values_at, wordings
from nymgate.vault.store import chat_of
from nymgate.vault.stored_replies import STORED_REPLY
from nymgate.vault.upkeep import Summary

_PAGE_SIZE = 100
_LONGEST_TITLE = 200


async def activity(service: Service, exchange: Exchange) -> None:
    """Lists the conversations whose names start with `prefix`, a page at a time.

    `after` is the `next` of the previous page. It names a time and an id, so a deletion shifts no page.
    The answer holds no value, unless `values=1` asks for the first few of each conversation.
    """

    def work() -> Json:
        chats = upkeep.latest_branches(_own_logs(service, exchange))
        rest = [chat for chat in chats if chat.name.startswith(prefix) and (not after or _cursor(chat) < after)]
        page, older = rest[:_PAGE_SIZE], rest[_PAGE_SIZE:]
        listed = [_described(chat, first_values(service.masker.vault, chat.end) if values else {}) for chat in page]
        return {"conversations": listed, "older": len(older), "next": _cursor(page[-1]) if older else None}

    after, prefix, values = (exchange.request.query_params.get(name, "") for name in ("after", "prefix", "values"))
    stored = await asyncio.to_thread(work)
    await answer(exchange, {"requests": service.audit.recent(_callers(service, exchange)), **stored})


async def conversation(service: Service, exchange: Exchange) -> None:
    """One conversation, by its `id` or its `name`, with all its values."""

    def work() -> Json:
        chat = _find(_own_logs(service, exchange), query.get("id", ""), query.get("name", ""))
        return _described(chat, values_at(service.masker.vault, chat.end))

    query = exchange.request.query_params
    await answer(exchange, await asyncio.to_thread(work))


async def rename(service: Service, exchange: Exchange) -> None:
    def work() -> None:
        upkeep.set_title(service.masker.vault, _find(_own_logs(service, exchange), chosen).id, " ".join(title.split()))

    chosen, title = strings(exchange.body, "id", "title")
    if len(title) > _LONGEST_TITLE:
        raise bad_request(f"A title may have {_LONGEST_TITLE} characters at most.")
    await asyncio.to_thread(work)
    await answer(exchange, {})


async def forget(service: Service, exchange: Exchange) -> None:
    """Deletes a conversation with its branches, and answers with the caller's others that hold some of its values.

    A client that sends no name and edits its first message starts what looks like another conversation.
    """

    def work() -> list[Json]:
        vault, logs = service.masker.vault, _own_logs(service, exchange)
        _find(logs, chosen)
        gone = wordings(vault, [log.end for log in logs if chat_of(log.id) == chosen])
        upkeep.forget(vault, [chosen])
        holders = {chat_of(log.id) for log in logs if gone and gone & wordings(vault, [log.end])}
        others = [chat for chat in upkeep.latest_branches(logs) if chat.id in holders]
        caches.clear_all()
        return [_described(chat, first_values(vault, chat.end)) for chat in others]

    [chosen] = strings(exchange.body, "id")
    await answer(exchange, {"also_in": await asyncio.to_thread(work)})


def _callers(service: Service, exchange: Exchange) -> set[str]:
    """Without gateway keys, the page's own conversations belong to no key, so they are shown whichever is entered."""
    visit = exchange.visit
    return set(map(service.masker.vault.caller, [visit.credential, visit.credential if visit.key else ""]))


def _own_logs(service: Service, exchange: Exchange) -> list[Summary]:
    """A key's digest is the start of its users' digests, and their conversations are not the key's."""
    vault, callers = service.masker.vault, _callers(service, exchange)
    own = [log for caller in callers for log in upkeep.logs(vault, caller) if log.caller == caller]
    return [log for log in own if log.name != STORED_REPLY]


def _find(logs: list[Summary], chat_id: str, name: str = "") -> Summary:
    for chat in upkeep.latest_branches(logs):
        if chat.id == chat_id or (name and chat.name == name):
            return chat
    raise Failure(404, "conversation_not_found", "This key has no such conversation in the vault.")


def _cursor(chat: Summary) -> str:
    """Sorts as the conversations do."""
    return f"{chat.updated:022.9f}-{chat.id}"


def _described(chat: Summary, values: Values) -> Json:
    listed = [{"placeholder": str(key), "kind": key.kind, "text": text} for key, text in values.items()]
    return {"id": chat.id, "name": chat.name, "title": chat.title, "updated": chat.updated, "values": listed}
