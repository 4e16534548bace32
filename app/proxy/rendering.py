"""Works out what follows from a history's marks: the texts as they leave, the counts of values, and the notes."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from nymgate.app.masking.draft import Text, render
from nymgate.app.masking.masker import MaskedTexts
from nymgate.app.proxy.notes import Notes, first_asking_for_russian
from nymgate.app.settings import Settings
from nymgate.caches import MEGABYTE, Cache
from nymgate.vault.records import Passage

Marked = tuple[int, Text, Passage]
"""A text that has marks, with the index of its item in the history."""

_SHORTEST_CACHED = 4


class Rendering:
    """It is built text by text, so that a conversation's next request can go on from it."""

    def __init__(self, settings: Settings, russian_from: int | None) -> None:
        self.marked: list[Marked] = []
        self.sent: dict[Text, str] = {}
        self.counts: Counter[str] = Counter()
        self.notes = Notes(settings, russian_from)
        self.size = 0

    def extend(self, marked: Sequence[Marked]) -> None:
        self.marked += marked
        for item, text, passage in marked:
            self.sent[text] = render(text.value, passage.marks)
            self.counts.update(mark.placeholder.kind for mark in passage.marks)
            self.notes.add(max(item, 0), passage, text.value if text.is_the_users() else "")
            self.size += 400 + 2 * sys.getsizeof(text.value)


class Renderings:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._latest: Cache[str, Rendering] = Cache(6 * MEGABYTE, lambda rendering: rendering.size)

    @contextmanager
    def of(self, history: Sequence[tuple[int, Text]], masked: MaskedTexts) -> Iterator[Rendering]:
        """The rendering is this thread's until the block ends."""
        passages, russian_from = masked.passages, first_asking_for_russian(history)
        marked = [(item, text, it) for item, text in history if (it := passages[text]).marks or it.withheld]
        conversation = masked.position.conversation if masked.position else ""
        rendering = self._latest.pop(conversation)
        if not (
            rendering
            and rendering.notes.russian_from == russian_from
            and rendering.marked == marked[: len(rendering.marked)]
        ):
            rendering = Rendering(self._settings, russian_from)
        rendering.extend(marked[len(rendering.marked) :])
        yield rendering
        if conversation and len(marked) >= _SHORTEST_CACHED:
            self._latest.put(conversation, rendering)
