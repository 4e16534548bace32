"""Loads the detectors in the background, and builds a pipeline from them for each policy."""

import asyncio
import threading
from concurrent.futures import Future

from nymgate.app.masking.conversation import Conversation
from nymgate.app.masking.draft import Text
from nymgate.app.pipelines import Loaded, build_pipelines, load_detectors
from nymgate.app.settings import Settings
from nymgate.detectors.pipeline import Pipeline
from nymgate.detectors.rules.labels import compile_labels
from nymgate.detectors.rules.shapes import compile_shapes
from nymgate.detectors.view import View
from nymgate.restore.matcher import Matcher

_SAMPLE = """ФИО: Иванов Иван Иванович, 01.02.1980 г.р., паспорт 45 10 123456, тел. +7 900 123-45-67
ООО «Пример», г. Москва, ул. Лесная, д. 1, кв. 2
Mr John Smith, Example Ltd, 1 High Street, Leeds LS1 1AA, john@example.com, password: x1y2z3w4"""


class Pipelines:
    """It takes over those detectors of an `earlier` one whose options have not changed."""

    def __init__(self, settings: Settings, earlier: "Pipelines | None" = None) -> None:
        self.loaded: Future[dict[str | None, Pipeline]] = Future()
        self.loaded.set_running_or_notify_cancel()  # so that no client can cancel it by leaving
        self._detectors: Loaded = earlier._detectors if earlier else {}
        threading.Thread(target=self._load, args=[settings], daemon=True).start()

    @property
    def is_ready(self) -> bool:
        return self.loaded.done() and not self.loaded.exception()

    async def of(self, policy: str | None) -> Pipeline:
        """Waits until the detectors are loaded, and raises what stopped them from loading."""
        return (self.loaded.result() if self.loaded.done() else await asyncio.wrap_future(self.loaded))[policy]

    def _load(self, settings: Settings) -> None:
        try:
            self._detectors = load_detectors(settings, self._detectors)
            pipelines = build_pipelines(settings, self._detectors)
            _warm_up(pipelines[None])
            self.loaded.set_result(pipelines)
        except Exception as error:
            self.loaded.set_exception(error)


def _warm_up(pipeline: Pipeline) -> None:
    """Dictionaries and patterns load on first use, which should not be a user's first request."""
    compile_labels()
    compile_shapes()
    found = pipeline.find(View(_SAMPLE))
    conversation, text = Conversation(str), Text(_SAMPLE)
    allowed = [span for span in found if pipeline.policy.action(span.kind) != "block"]
    [passage] = conversation.mask({"": text}, pipeline, lambda _: allowed)
    matcher = Matcher(conversation.entities, conversation.kinds, stand_ins=conversation.substitution.stand_ins)
    matcher.feed(" ".join(f"Ответ для {mark.sent} готов." for mark in passage.marks))
