"""The HTTP exchange with the client: its request, and the response that is written to it."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress

from starlette.requests import Request
from starlette.types import Send

from nymgate.app.failure import Failure
from nymgate.app.formats.apis import Api, api_of
from nymgate.app.formats.base import WireFormat
from nymgate.app.formats.framing import dumps, framing_of
from nymgate.app.proxy.body import parse
from nymgate.app.proxy.reply import ReplyRestorer
from nymgate.app.visit import Visit

MASKED_HEADER = "x-nymgate-masked"
WARNING_HEADER = "x-nymgate-warning"
WOULD_MASK_HEADER = "x-nymgate-would-mask"
JSON_TYPE = (b"content-type", b"application/json")
UNBUFFERED = (b"x-accel-buffering", b"no")
_QUIET_SECONDS = 5
_FILLER_SECONDS = 2
Headers = list[tuple[bytes, bytes]]


class Exchange:
    def __init__(self, request: Request, send: Send) -> None:
        self.request = request
        self.visit: Visit = request.scope["visit"]
        self.send = send
        self.body = b""
        self.reply: ReplyRestorer | None = None
        """Set once the upstream has begun to answer a masked request."""
        self._started = self._ended = False
        self._error_event: Callable[[Failure], bytes] | None = None

    @property
    def api(self) -> Api:
        return api_of(self.request.scope["path"])

    @property
    def is_streaming_early(self) -> bool:
        """Whether a stream was begun during a long masking, so that no other status or headers can be sent."""
        return self._error_event is not None

    @contextmanager
    def kept_alive(self, wire: WireFormat) -> Iterator[None]:
        """If the block takes long, begins the stream that the client has asked for, so that it doesn't time out."""
        filling = asyncio.create_task(self._send_filler(wire))
        try:
            yield
        finally:
            filling.cancel()

    async def _send_filler(self, wire: WireFormat) -> None:
        await asyncio.sleep(_QUIET_SECONDS)
        with suppress(Failure):  # masking reports a bad body
            content_type = await asyncio.to_thread(lambda: wire.stream_type(parse(self.body)) or "")
            if framing := framing_of(content_type):
                self._started, self._error_event = True, lambda failure: framing.encode(wire.stream_error(failure))
                headers = [(b"content-type", content_type.encode()), UNBUFFERED]
                await self.send({"type": "http.response.start", "status": 200, "headers": headers})
                while True:
                    await self.write(framing.filler)
                    await asyncio.sleep(_FILLER_SECONDS)

    async def while_connected(self, work: Coroutine[None, None, None]) -> None:
        """Run `work`, and cancel it if the client leaves before its reply is complete."""
        task = asyncio.create_task(work)
        left = asyncio.ensure_future(self.request.receive())  # the body is read, so only a disconnect can follow
        try:
            await asyncio.wait([task, left], return_when=asyncio.FIRST_COMPLETED)
        finally:
            left.cancel()
            if not self._ended:
                task.cancel()
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()

    async def fail(self, failure: Failure) -> None:
        if self._error_event and not self._ended:
            await self.write(self._error_event(failure), last=True)
        elif not self._started:  # otherwise the server cuts the connection, which no client takes for a whole reply
            await self.whole(failure.status, [JSON_TYPE], dumps(self.api.error(failure)))
        self.visit.outcome = failure.code

    async def whole(self, status: int, headers: Headers, body: bytes) -> None:
        await self.start(status, [*headers, (b"content-length", b"%d" % len(body))])
        await self.write(body, last=True)

    async def start(self, status: int, headers: Headers) -> None:
        if self.is_streaming_early:
            return
        self._started = True
        count = b"%d" % self.visit.masked.total()
        headers = [*headers, (MASKED_HEADER.encode(), b"0" if self.visit.is_shadow else count)]
        if self.visit.is_shadow:
            headers.append((WOULD_MASK_HEADER.encode(), count))
            headers.append((WARNING_HEADER.encode(), b"shadow mode: nothing is protected"))
        if self.visit.may_miss_names:
            headers.append((WARNING_HEADER.encode(), b"unsupported script: names may have been missed"))
        await self.send({"type": "http.response.start", "status": status, "headers": headers})

    async def write(self, data: bytes, last: bool = False) -> None:
        self._ended = last
        if last:
            self.visit.outcome = "ok" if (self.visit.status or 0) < 400 else "upstream_error"
        await self.send({"type": "http.response.body", "body": data, "more_body": not last})
