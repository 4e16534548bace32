"""The page's routes that need no model: read a file, mask a text, and restore an answer to it."""

import asyncio
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from nymgate.app.failure import Failure, bad_request
from nymgate.app.formats.base import Json
from nymgate.app.masking.draft import Text
from nymgate.app.masking.masker import ConversationRef
from nymgate.app.masking.tally import tally
from nymgate.app.proxy.body import conversation_of
from nymgate.app.proxy.exchange import Exchange
from nymgate.app.proxy.notes import notes_for
from nymgate.app.proxy.service import Service
from nymgate.app.server.mask_api import stored
from nymgate.app.server.ui import pieces
from nymgate.app.server.ui.calls import answer, strings, within_limit
from nymgate.app.visit import Visit
from nymgate.detectors.pipeline import Pipeline
from nymgate.detectors.scripts import has_unreadable_script
from nymgate.types import NymgateError
from nymgate.vault.records import Passage

_turns: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
_turns_lock = threading.Lock()


async def preview(service: Service, exchange: Exchange) -> None:
    """Called as the user types, so it stores nothing."""

    def work(pipeline: Pipeline) -> Json:
        text, ref = _read(exchange)
        with _one_at_a_time(exchange.visit):
            return _shown(service, ref, pipeline, text, service.masker.preview(ref, pipeline, text))

    await answer(exchange, await service.mask(work, len(exchange.body), exchange.visit))


async def mask(service: Service, exchange: Exchange) -> None:
    """Like the preview, but the conversation is stored, so that an answer can be restored."""

    def work(pipeline: Pipeline) -> Json:
        text, ref = _read(exchange)
        masked = service.masker.mask(ref, pipeline, [text])
        tally(exchange.visit, masked, [text])
        return _shown(service, ref, pipeline, text, masked.passages[text])

    await answer(exchange, await service.mask(work, len(exchange.body), exchange.visit))


async def restore(service: Service, exchange: Exchange) -> None:
    def work(_: Pipeline) -> list[Json]:
        text, ref = _read(exchange)
        masked = stored(service, ref)
        matcher = masked.matcher()
        return pieces.of_reply(matcher.feed(text.value) + matcher.flush(), matcher.restored, masked)

    shown = await service.mask(work, len(exchange.body), exchange.visit)
    exchange.visit.restored = sum("kind" in piece for piece in shown)
    exchange.visit.invented = sum(piece.get("left") == "invented" for piece in shown)
    await answer(exchange, {"pieces": shown})


async def read_file(service: Service, exchange: Exchange) -> None:
    """The page gives only the file's extension, since its name may be personal."""

    def work() -> Json:
        from nymgate.app.files.readers import extract  # its parsers load slowly

        extension, headers = exchange.request.query_params.get("extension", ""), exchange.request.headers
        try:
            text, omissions = extract(
                exchange.body, extension, headers.get("content-type", ""), service.settings.pictures
            )
        except NymgateError as error:
            raise Failure(415, "file_unreadable", str(error)) from None
        return {"text": within_limit(text), "omissions": omissions}

    await answer(exchange, await asyncio.to_thread(work))


def _read(exchange: Exchange) -> tuple[Text, ConversationRef]:
    [text], ref = strings(exchange.body, "text"), conversation_of(exchange.request)
    if ref.name is None:
        raise bad_request("The header x-conversation-id is missing.")
    return Text(text), ref


def _shown(service: Service, ref: ConversationRef, pipeline: Pipeline, text: Text, passage: Passage) -> Json:
    return {
        "pieces": pieces.of_request(text.value, passage.marks, service.masker.detect(ref, pipeline, text)),
        "note": notes_for([(0, passage)], service.settings).get(0, ""),
        "may_miss_names": has_unreadable_script(text.value),
    }


@contextmanager
def _one_at_a_time(visit: Visit) -> Iterator[None]:
    """Work that a key's limits don't count may still take only one thread for each key."""
    with _turns_lock:
        turn = _turns.setdefault(visit.key.id if visit.key else visit.id, threading.Lock())
    if not turn.acquire(blocking=False):
        raise Failure(429, "page_busy", "This key's previous text is still being read.", retry_after=1)
    try:
        yield
    finally:
        turn.release()
