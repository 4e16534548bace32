"""`POST /mask` and `/restore`, for programs that want only the masking."""

import asyncio
import secrets

from nymgate.app.failure import Failure, bad_request
from nymgate.app.formats.framing import dumps
from nymgate.app.formats.walker import too_much_text
from nymgate.app.masking.draft import Text, render
from nymgate.app.masking.masker import ConversationRef, MaskedTexts
from nymgate.app.masking.tally import tally
from nymgate.app.proxy.body import conversation_of, parse
from nymgate.app.proxy.exchange import JSON_TYPE, Exchange
from nymgate.app.proxy.service import Service
from nymgate.detectors.pipeline import Pipeline


async def mask(service: Service, exchange: Exchange) -> None:
    def work(pipeline: Pipeline) -> bytes:
        masked = service.masker.mask(ref, pipeline, [Text(text)])
        marks, exchange.visit.may_miss_names = masked.passages[Text(text)].marks, masked.may_miss_names
        tally(exchange.visit, masked, [Text(text)])
        return dumps({"text": render(text, marks), "conversation": ref.name})

    text, ref = await asyncio.to_thread(_read, service, exchange)
    ref = ref._replace(name=ref.name or secrets.token_hex(16))
    await exchange.whole(200, [JSON_TYPE], await service.mask(work, len(exchange.body), exchange.visit, ref.name))


async def restore(service: Service, exchange: Exchange) -> None:
    def work(_: Pipeline) -> bytes:
        return dumps({"text": stored(service, ref).restore(text), "conversation": ref.name})

    text, ref = await asyncio.to_thread(_read, service, exchange)
    if ref.name is None:
        raise bad_request("'conversation' is missing. Give the one that /mask answered with.")
    await exchange.whole(200, [JSON_TYPE], await service.mask(work, len(exchange.body), exchange.visit, ref.name))


def stored(service: Service, ref: ConversationRef) -> MaskedTexts:
    """The caller's named conversation, which must be in the vault."""
    masked = service.masker.open(ref)
    if masked.position is None:
        raise Failure(404, "conversation_not_found", "This key has no conversation of that name in the vault.")
    return masked


def _read(service: Service, exchange: Exchange) -> tuple[str, ConversationRef]:
    request, ref = parse(exchange.body), conversation_of(exchange.request)
    text, name = request.pop("text", None), request.pop("conversation", None)
    if not isinstance(text, str) or not isinstance(name, str | None) or request:
        raise bad_request("The body must have a string 'text', may have a string 'conversation', and nothing else.")
    if len(text) > service.settings.max_characters:
        raise too_much_text(service.settings.max_characters)
    return text, ref._replace(name=name or ref.name)
