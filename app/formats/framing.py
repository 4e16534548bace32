"""Splits a stream into events (server-sent events or JSON lines), and encodes them again. No I/O."""

import json

import orjson

from nymgate.app.failure import Failure
from nymgate.app.formats.base import Json

_LARGEST_EVENT = 64 * 2**20


def loads(data: bytes) -> Json | None:
    """The JSON object in `data`, if that is what it is."""
    try:
        value = json.loads(data)  # orjson would round an integer past 64 bits, and refuse half a surrogate pair
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def dumps(value: Json | str) -> bytes:
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:  # it refuses the same two
        return json.dumps(value, separators=(",", ":")).encode()


class ServerSentEvents:
    """Only CR and LF end a line: U+2028 and its like are text. Each byte is searched once."""

    filler = b": masking\n\n"
    """Bytes that a client skips."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []
        self._size = 0
        self._after_cr = False

    def feed(self, data: bytes) -> list[bytes]:
        """The frames that `data` completes, each without its closing blank line."""
        if not data:
            return []
        after_cr, self._after_cr = self._after_cr, data.endswith(b"\r")
        if after_cr:
            data = data.removeprefix(b"\n")
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if self._pieces and self._pieces[-1].endswith(b"\n"):  # the blank line may begin there
            self._pieces[-1], data = self._pieces[-1][:-1], b"\n" + data
        *frames, rest = data.split(b"\n\n")
        if frames:
            frames[0] = b"".join([*self._pieces, frames[0]])
            self._pieces, self._size = [], 0
        if rest:
            self._pieces.append(rest)
            self._size += len(rest)
        if self._size > _LARGEST_EVENT:
            raise _too_large()
        return frames

    def flush(self) -> bytes:
        """What is left of a frame that never ended."""
        rest, self._pieces = b"".join(self._pieces).rstrip(b"\n"), []
        return rest

    @staticmethod
    def data(frame: bytes) -> bytes:
        if frame.startswith(b"data: ") and b"\n" not in frame:
            return frame[6:]
        lines = frame.removeprefix(b"\xef\xbb\xbf").split(b"\n")
        return b"\n".join(line[5:].removeprefix(b" ") for line in lines if line.startswith(b"data:"))

    @staticmethod
    def unchanged(frame: bytes) -> bytes:
        return frame + b"\n\n"

    @staticmethod
    def encode(event: Json, frame: bytes = b"") -> bytes:
        """The event, with the other fields of the frame that it came in."""
        fields = b"".join(line + b"\n" for line in frame.split(b"\n") if line and b"data:" not in line[:8])
        if not frame and "type" in event:  # where events have types, clients go by the name of the frame
            fields = f"event: {event['type']}\n".encode()
        return fields + b"data: " + dumps(event) + b"\n\n"


class JsonLines:
    """One event a line. Each byte is searched once."""

    filler = b" "

    def __init__(self) -> None:
        self._held = bytearray()

    def feed(self, data: bytes) -> list[bytes]:
        *frames, rest = data.split(b"\n")
        if frames:
            frames[0] = self.flush() + frames[0]
        self._held += rest
        if len(self._held) > _LARGEST_EVENT:
            raise _too_large()
        return frames

    def flush(self) -> bytes:
        rest, self._held = bytes(self._held), bytearray()
        return rest

    @staticmethod
    def data(frame: bytes) -> bytes:
        return frame

    @staticmethod
    def unchanged(frame: bytes) -> bytes:
        return frame + b"\n"

    @staticmethod
    def encode(event: Json, frame: bytes = b"") -> bytes:
        return dumps(event) + b"\n"


Framing = ServerSentEvents | JsonLines


def framing_of(content_type: str) -> Framing | None:
    """None if the body is not a stream."""
    if "event-stream" in content_type:
        return ServerSentEvents()
    return JsonLines() if "ndjson" in content_type else None


def _too_large() -> Failure:
    return Failure(502, "upstream_malformed", "The upstream sent an event of over 64 MB.")
