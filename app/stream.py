"""A streamed reply: the upstream's bytes in, the client's bytes out. No I/O."""

from nymgate.app.events import ServerSentEvents, loads
from nymgate.app.failure import Failure
from nymgate.app.formats.base import Json, WireFormat
from nymgate.app.reply import Reply

_DONE = b"[DONE]"
CUT = Failure(502, "upstream_cut", "The upstream closed the stream before the reply was complete.")


class Stream:
    def __init__(self, wire: WireFormat, reply: Reply) -> None:
        self._wire = wire
        self._reply = reply
        self._framing = ServerSentEvents()
        self._is_complete = False
        self._goodbye = b""

    @property
    def is_over(self) -> bool:
        return bool(self._goodbye)

    def feed(self, data: bytes) -> bytes:
        return b"".join([self._relay(frame) for frame in self._framing.feed(data)])

    def end(self, failure: Failure | None) -> bytes:
        """The held text, then the error if the reply is not whole, or else the upstream's last word."""
        rest = self._framing.flush()
        data = self._framing.data(rest)
        output = self._relay(rest) if data == _DONE or loads(data) else b""
        output += self._encode(self._reply.flush())
        if self._goodbye or (self._is_complete and not failure):
            return output + self._goodbye
        return output + self._encode([self._wire.error(failure or CUT)])

    def _relay(self, frame: bytes) -> bytes:
        data = self._framing.data(frame)
        if data == _DONE:
            # A client may send its next turn as soon as it reads this, so it waits until the reply is remembered.
            self._goodbye = self._framing.unchanged(frame)
            return self._encode(self._reply.flush())
        if not data or (event := loads(data)) is None:
            return self._framing.unchanged(frame)
        ahead, changed = self._reply.restore(event)
        self._is_complete = self._is_complete or self._wire.is_last(event)
        output = self._framing.encode(event, frame) if changed else self._framing.unchanged(frame)
        return self._encode(ahead) + output if ahead else output

    def _encode(self, events: list[Json]) -> bytes:
        return b"".join(map(self._framing.encode, events))
