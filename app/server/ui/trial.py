"""The page's routes that need no model: mask a text, and restore an answer to it."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from weakref import WeakValueDictionary

from nymgate.app.failure import Failure
from nymgate.app.formats.base import Json
from nymgate.app.masking.draft import Text
from nymgate.app.masking.masker import ConversationRef, MaskedTexts
from nymgate.app.masking.tally import tally
from nymgate.app.proxy.body import parse
from nymgate.app.proxy.exchange import Exchange
from nymgate.app.proxy.notes import first_asking_for_russian, notes_for
from nymgate.app.proxy.service import Service
from nymgate.app.server.mask_api import stored
from nymgate.app.server.ui import pieces, transcript
from nymgate.app.server.ui.calls import answer, strings, users_text
from nymgate.app.visit import Visit
from nymgate.detectors.pipeline import Pipeline
from nymgate.detectors.scripts import has_unreadable_script
from nymgate.restore.matcher import Restored
from nymgate.vault.records import Passage

_turns: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
_turns_lock = threading.Lock()


async def preview(service: Service, exchange: Exchange) -> None:
    """Called as the user types, so it stores nothing."""

    def work(pipeline: Pipeline) -> Json:
        with _one_at_a_time(exchange.visit):
            return _shown(service, ref, pipeline, text, service.masker.preview(ref, pipeline, text))

    text, ref = _draft(service, exchange), transcript.ref_of(exchange)
    await answer(exchange, await service.mask(work, len(exchange.body), exchange.visit))


async def mask(service: Service, exchange: Exchange) -> None:
    """Like the preview, but the text joins the conversation, so that an answer can be restored."""

    def work(pipeline: Pipeline) -> Json:
        masked = service.masker.mask(ref, pipeline, [text])
        tally(exchange.visit, masked, [text])
        passage = masked.passages[text]
        shown = _shown(service, ref, pipeline, text, passage)
        kept = pieces.to_store(text.value, passage.marks)
        transcript.keep(service.masker.vault, masked, "copied", kept, note=shown["note"])
        return shown

    text, ref = _draft(service, exchange), transcript.ref_of(exchange)
    await answer(exchange, await service.mask(work, len(exchange.body), exchange.visit, ref.name))


async def restore(service: Service, exchange: Exchange) -> None:
    """The answer joins the conversation, unless it has `rivals`. `is_confirmed` says that it belongs here."""

    def work(_: Pipeline) -> Json:
        masked = stored(service, ref)
        shown, restored = _restored(masked, text)
        rivals = [] if is_confirmed else list(_rivals(service, ref, text, shown))
        if not rivals:
            # The conversation learns how the answer words its values, such as the town of an address. The label keeps
            # the answer from counting as a model's own reply when it is history, which no detector would read.
            whole = Text("".join(piece["text"] for piece in shown), "pasted", by_model=True)
            service.masker.remember(masked, [(whole, restored)])
            transcript.keep(service.masker.vault, masked, "pasted", shown)
            visit.restored = sum("kind" in piece for piece in shown)
            visit.invented = sum(piece.get("left") == "invented" for piece in shown)
        visit.position = masked.position
        return {"pieces": shown, "rivals": rivals}

    visit, ref = exchange.visit, transcript.ref_of(exchange)
    [text] = strings(exchange.body, "text", flag="is_confirmed")
    is_confirmed = parse(exchange.body).get("is_confirmed") is True
    await answer(exchange, await service.mask(work, len(exchange.body), visit, ref.name))


def _restored(masked: MaskedTexts, text: str) -> tuple[list[Json], Sequence[Restored]]:
    matcher = masked.matcher()
    return pieces.of_reply(matcher.feed(text) + matcher.flush(), matcher.restored, masked), matcher.restored


def _rivals(service: Service, ref: ConversationRef, text: str, shown: list[Json]) -> Iterator[Json]:
    """The other conversations that await an answer, and would put other values into this one."""
    for chat in transcript.also_awaiting(service.masker.vault, ref):
        there, _ = _restored(service.masker.open(ref._replace(name=chat.name)), text)
        if any("kind" in piece and piece not in shown for piece in there):
            yield {"name": chat.name, "title": chat.title, "pieces": there}


def _draft(service: Service, exchange: Exchange) -> Text:
    [text] = strings(exchange.body, "text")
    return users_text(text, service.settings, exchange.visit.policy)


def _shown(service: Service, ref: ConversationRef, pipeline: Pipeline, text: Text, passage: Passage) -> Json:
    return {
        "pieces": pieces.of_request(text.value, passage.marks, service.masker.detect(ref, pipeline, text)),
        "note": notes_for([(0, passage)], service.settings, first_asking_for_russian([(0, text)])).get(0, ""),
        "may_miss_names": has_unreadable_script(text.value),
    }


@contextmanager
def _one_at_a_time(visit: Visit) -> Iterator[None]:
    """Refuses a caller's second preview while one is running, since a key's limits don't count previews."""
    with _turns_lock:
        turn = _turns.setdefault(visit.credential if visit.key else visit.id, threading.Lock())
    if not turn.acquire(blocking=False):
        raise Failure(429, "page_busy", "This key's previous text is still being read.", retry_after=1)
    try:
        yield
    finally:
        turn.release()
