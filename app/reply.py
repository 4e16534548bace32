"""Restores one reply, whole or event by event. No I/O."""

import re
from collections.abc import Iterable, Sequence

from nymgate.app.draft import Text
from nymgate.app.formats.base import Channel, Json, Slot, WireFormat
from nymgate.app.masker import Masked
from nymgate.restore.matcher import Matcher, Restored
from nymgate.types import Placeholder

_PLACEHOLDER = re.compile(r"\[([A-Z][A-Z_]{0,60})_([0-9]{1,7})\]")


class _Running:
    """One text of the reply, from its first piece to its last."""

    def __init__(self, masked: Masked, slot: Slot) -> None:
        self.matcher = Matcher(masked.entities, masked.kinds, slot.is_json)
        self.is_arguments = slot.is_arguments
        self.pieces: list[str] = []
        self.latest: Json = {}


class Reply:
    def __init__(self, wire: WireFormat, request: Json, masked: Masked) -> None:
        self.finished: list[tuple[Text, Sequence[Restored]]] = []
        """Each text as the client has it, and so as it will come back in the history."""
        self.restored = 0
        self.invented = 0
        self._wire = wire
        self._request = request
        self._masked = masked
        self._running: dict[Channel, _Running] = {}

    def restore(self, event: Json) -> tuple[list[Json], bool]:
        """Restore `event` in place. Returns the events that must go ahead of it, and whether it changed."""
        closing = self._wire.closes(event)
        changed = False
        for slot in list(self._wire.reply_texts(self._request, event)):
            piece = slot.holder[slot.key]
            if slot.channel is None:
                running = _Running(self._masked, slot)
            elif (known := self._running.get(slot.channel)) is None:
                running = self._running[slot.channel] = _Running(self._masked, slot)
            else:
                running = known
            running.latest = event
            running.pieces.append(text := running.matcher.feed(piece))
            if slot.channel is None:
                text += self._finish(running)
            elif closing and _is_among(slot.channel, closing):
                text += self._finish(self._running.pop(slot.channel))
            if text != piece:
                slot.holder[slot.key], changed = text, True
        return self.flush(closing) if closing else [], changed

    def flush(self, closing: Iterable[Channel] = ((),)) -> list[Json]:
        """End these channels, by default all. Returns the events that deliver what they still held."""
        events = []
        for channel in [channel for channel in self._running if _is_among(channel, closing)]:
            running = self._running.pop(channel)
            if rest := self._finish(running):
                events.append(self._wire.carrier(channel, rest, running.latest))
        return events

    def _finish(self, running: _Running) -> str:
        rest = running.matcher.flush()
        if whole := "".join(running.pieces) + rest:
            self.finished.append(
                (Text(whole, by_model=True, must_parse=running.is_arguments), running.matcher.restored)
            )
            self.restored += len(running.matcher.restored)
            left = (Placeholder(kind, int(number)) for kind, number in _PLACEHOLDER.findall(whole))
            self.invented += sum(it not in self._masked.entities and it not in self._masked.reserved for it in left)
        return rest


def _is_among(channel: Channel, groups: Iterable[Channel]) -> bool:
    return any(channel[: len(group)] == group for group in groups)
