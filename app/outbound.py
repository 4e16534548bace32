"""A request made ready to leave: masked, committed, and with the notes that the model needs."""

from collections import Counter
from copy import deepcopy
from dataclasses import dataclass

from nymgate.app.draft import Text, render
from nymgate.app.events import dumps
from nymgate.app.formats.base import Json, WireFormat
from nymgate.app.intake import parse
from nymgate.app.masker import Masked, Masker, Scope
from nymgate.app.notes import notes_for
from nymgate.app.settings import Settings
from nymgate.app.walker import Walker
from nymgate.detectors.pipeline import Pipeline


@dataclass(frozen=True)
class Outbound:
    wire: WireFormat
    request: Json
    """Masked, and without the notes."""
    masked: Masked
    notes: dict[int, str]
    counts: Counter[str]
    """Masked values, by type."""

    def body(self, notes_first: bool = False) -> bytes:
        """A note goes where it first applies, so earlier turns stay the same bytes; some models want all on top."""
        request = deepcopy(self.request) if self.notes else self.request
        if self.notes:
            self.wire.add_notes(request, {0: " ".join(self.notes.values())} if notes_first else self.notes)
        return dumps(request)


def prepare(
    body: bytes, wire: WireFormat, scope: Scope, masker: Masker, pipeline: Pipeline, settings: Settings
) -> Outbound:
    request = parse(body)
    wire.check(request)
    history: list[tuple[int, Text]] = []
    others: list[Text] = []

    def collect(text: Text, item: int | None) -> str:
        if item is None:
            others.append(text)
        else:
            history.append((item, text))
        return text.value

    walker = Walker(wire.layout, settings.allow_media)
    walker.convert(request, collect)
    texts = [text for _, text in history]
    masked = masker.mask(scope, pipeline, texts, others)
    return Outbound(
        wire,
        walker.convert(request, lambda text, _: render(text.value, masked.passages[text].marks)),
        masked,
        notes_for([(item, masked.passages[text]) for item, text in history], settings),
        Counter(mark.placeholder.kind for text in (*texts, *others) for mark in masked.passages[text].marks),
    )
