"""The long-lived parts behind the routes, and the threads that keep their work off the event loop."""

import asyncio
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor

from nymgate.app.assembly import build_pipeline, open_vault
from nymgate.app.conversation import Conversation
from nymgate.app.draft import Text, render
from nymgate.app.failure import Failure
from nymgate.app.formats.base import WireFormat
from nymgate.app.logs import log_failure, printable
from nymgate.app.masker import Masked, Masker, Scope
from nymgate.app.outbound import Outbound, prepare
from nymgate.app.reply import Reply
from nymgate.app.settings import Settings
from nymgate.app.upstream import Upstream
from nymgate.detectors.pipeline import Pipeline
from nymgate.detectors.view import View
from nymgate.restore.matcher import Matcher

_THREADS = 32
_SLOWEST_DETECTOR = 500  # bytes a second
_SAMPLE = """ФИО: Иванов Иван Иванович, 01.02.1980 г.р., паспорт 45 10 123456, тел. +7 900 123-45-67
ООО «Пример», г. Москва, ул. Лесная, д. 1, кв. 2
Mr John Smith, Example Ltd, 1 High Street, Leeds LS1 1AA, john@example.com, password: x1y2z3w4"""


class Service:
    """Opens the vault at once, so that a wrong key stops the start, and loads the detectors in the background."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.upstream = Upstream(settings)
        self.masker = Masker(open_vault(settings))
        self.pipeline: Future[Pipeline] = Future()
        self.pipeline.set_running_or_notify_cancel()  # so that no client can cancel it by leaving
        self._threads = ThreadPoolExecutor(_THREADS, "masking")
        threading.Thread(target=self._load, daemon=True).start()

    @property
    def is_ready(self) -> bool:
        return self.pipeline.done() and not self.pipeline.exception()

    async def prepare(self, body: bytes, wire: WireFormat, scope: Scope) -> Outbound:
        pipeline = self.pipeline.result() if self.pipeline.done() else await asyncio.wrap_future(self.pipeline)
        seconds = self.settings.detector_timeout + len(body) / _SLOWEST_DETECTOR
        work = self._threads.submit(prepare, body, wire, scope, self.masker, pipeline, self.settings)
        try:
            outbound = await asyncio.wait_for(asyncio.wrap_future(work), seconds)
        except TimeoutError:
            message = f"Masking took over {seconds:.0f} seconds (the setting detector_timeout). Nothing was forwarded."
            raise Failure(503, "detector_timeout", message) from None
        if self.settings.show:
            _show(outbound.masked)
        return outbound

    async def remember(self, masked: Masked, reply: Reply) -> None:
        """A reply that can't be remembered is still delivered: as history it is then masked like any other text."""
        if reply.finished:
            try:
                await asyncio.shield(
                    asyncio.wrap_future(self._threads.submit(self.masker.remember, masked, reply.finished))
                )
            except Exception as error:
                log_failure(error)

    async def close(self) -> None:
        await self.upstream.close()
        self._threads.shutdown(wait=False, cancel_futures=True)
        self.masker.vault.close()

    def _load(self) -> None:
        try:
            pipeline = build_pipeline(self.settings)
            _warm_up(pipeline)
            self.pipeline.set_result(pipeline)
        except Exception as error:
            self.pipeline.set_exception(error)


def _warm_up(pipeline: Pipeline) -> None:
    """Dictionaries and patterns load on first use, which should not be a user's first request."""
    found = pipeline.find(View(_SAMPLE))
    conversation, text = Conversation(str), Text(_SAMPLE)
    allowed = [span for span in found if pipeline.policy.action(span.kind) != "block"]
    [passage] = conversation.mask({"": text}, pipeline, lambda _: allowed)
    matcher = Matcher(conversation.entities, conversation.kinds)
    matcher.feed(" ".join(f"Ответ для {mark.sent} готов." for mark in passage.marks))


def _show(masked: Masked) -> None:
    """Print what is new in this request, as the model gets it. Unmasked field values would only be noise."""
    for text in masked.fresh:
        marks = masked.passages[text].marks
        if marks or " " in text.value:
            sys.stdout.write(f"--> {printable(render(text.value, marks))}\n")
    sys.stdout.flush()
