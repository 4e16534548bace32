"""One request's way through the proxy: masked, forwarded, and answered."""

import asyncio
import re
from collections.abc import Coroutine
from contextlib import AbstractAsyncContextManager, suppress

import httpx
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from nymgate.app.events import dumps, loads
from nymgate.app.failure import Failure, as_failure
from nymgate.app.formats.base import WireFormat
from nymgate.app.intake import read_body, scope_of
from nymgate.app.logs import log, log_failure
from nymgate.app.outbound import Outbound
from nymgate.app.reply import Reply
from nymgate.app.service import Service
from nymgate.app.stream import Stream
from nymgate.app.upstream import relayed_headers

MASKED_HEADER = "x-nymgate-masked"
_DRAIN_SECONDS = 1
# How chat templates refuse a system message that is not the first.
_WANTS_NOTES_FIRST = re.compile(rb"(?i)system (?:message|role)|role .?system|roles must alternate")


def error_response(wire: WireFormat, failure: Failure) -> Response:
    return Response(dumps(wire.error(failure)), failure.status, {MASKED_HEADER: "0"}, "application/json")


class Relay:
    """The ASGI endpoint of one wire format. With `masks` off, the body goes as it is."""

    def __init__(self, service: Service, wire: WireFormat, masks: bool = True) -> None:
        self._service = service
        self._wire = wire
        self._masks = masks

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        exchange = _Exchange(self._service, self._wire, request, send)
        try:
            body = await read_body(request, self._service.settings.max_body_mb)
            await exchange.while_connected(exchange.masked(body) if self._masks else exchange.unmasked(body))
        except ClientDisconnect:
            pass
        except Exception as error:
            log_failure(error)
            await exchange.fail(as_failure(error))


class _Exchange:
    def __init__(self, service: Service, wire: WireFormat, request: Request, send: Send) -> None:
        self._service = service
        self._wire = wire
        self._request = request
        self._send = send
        self._count = 0
        self._started = self._ended = False

    async def while_connected(self, work: Coroutine[None, None, None]) -> None:
        """Run `work`, and cancel it if the client leaves before its reply is complete."""
        task = asyncio.create_task(work)
        left = asyncio.ensure_future(self._request.receive())  # the body is read, so only a disconnect can follow
        try:
            await asyncio.wait([task, left], return_when=asyncio.FIRST_COMPLETED)
        finally:
            left.cancel()
            if not self._ended:
                task.cancel()
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()

    async def masked(self, body: bytes) -> None:
        outbound = await self._service.prepare(body, self._wire, scope_of(self._request))
        self._count = outbound.counts.total()
        headers = {**self._request.headers, "content-type": "application/json"}
        for notes_first in (False, True):
            async with self._call(headers, outbound.body(notes_first)) as response:
                may_retry = not notes_first and any(outbound.notes) and response.is_error
                if not (may_retry and _WANTS_NOTES_FIRST.search(await response.aread())):
                    return await self._answer(response, outbound)
        return None

    async def unmasked(self, body: bytes) -> None:
        headers = dict(self._request.headers)
        async with self._call(headers, body if self._request.method != "GET" else b"") as response:
            await self._start(response.status_code, relayed_headers(response))
            async for data in response.aiter_bytes():
                await self._write(data)
        await self._write(b"", last=True)

    async def fail(self, failure: Failure) -> None:
        if not self._started:  # otherwise the server cuts the connection, which no client takes for a whole reply
            await self._whole(
                failure.status, [(b"content-type", b"application/json")], dumps(self._wire.error(failure))
            )

    def _call(self, headers: dict[str, str], body: bytes) -> AbstractAsyncContextManager[httpx.Response]:
        request = self._request
        query = request.query_params.multi_items()
        return self._service.upstream.call(request.method, request.scope["path"], headers, query, body)

    async def _answer(self, response: httpx.Response, outbound: Outbound) -> None:
        reply = Reply(self._wire, outbound.request, outbound.masked)
        if response.is_success and "event-stream" in response.headers.get("content-type", ""):
            await self._answer_stream(response, outbound, reply)
        else:
            await self._answer_whole(response, outbound, reply)
        counts = self._count, reply.restored, reply.invented
        log.info("HTTP %d: masked %d, restored %d, invented %d", response.status_code, *counts)

    async def _answer_whole(self, response: httpx.Response, outbound: Outbound, reply: Reply) -> None:
        body = await response.aread()
        status, headers = response.status_code, relayed_headers(response)
        if (event := loads(body)) is None and not (response.is_error and body.lstrip().startswith(b"[")):
            failure = _not_json(response)
            headers = [pair for pair in headers if pair[0] != b"content-type"] + [
                (b"content-type", b"application/json")
            ]
            status, body = failure.status, dumps(self._wire.error(failure))
        elif event and response.is_success:
            _, changed = reply.restore(event)
            body = dumps(event) if changed else body
            await self._service.remember(outbound.masked, reply)
        await self._whole(status, headers, body)

    async def _answer_stream(self, response: httpx.Response, outbound: Outbound, reply: Reply) -> None:
        stream, failure = Stream(self._wire, reply), None
        await self._start(response.status_code, [*relayed_headers(response), (b"x-accel-buffering", b"no")])
        pieces = response.aiter_bytes()
        try:
            async for data in pieces:
                if output := stream.feed(data):
                    await self._write(output)
                if stream.is_over:
                    break
        except Exception as error:
            failure = (
                self._service.upstream.failure(error) if isinstance(error, httpx.RequestError) else as_failure(error)
            )
            log_failure(failure if isinstance(error, httpx.RequestError) else error)
        output = stream.end(failure)
        await self._service.remember(outbound.masked, reply)
        await self._write(output, last=True)
        with suppress(TimeoutError, httpx.RequestError):  # a connection that is read to its end can be used again
            await asyncio.wait_for(anext(pieces, None), _DRAIN_SECONDS)

    async def _whole(self, status: int, headers: list[tuple[bytes, bytes]], body: bytes) -> None:
        await self._start(status, [*headers, (b"content-length", b"%d" % len(body))])
        await self._write(body, last=True)

    async def _start(self, status: int, headers: list[tuple[bytes, bytes]]) -> None:
        self._started = True
        headers = [*headers, (MASKED_HEADER.encode(), b"%d" % self._count)]
        await self._send({"type": "http.response.start", "status": status, "headers": headers})

    async def _write(self, data: bytes, last: bool = False) -> None:
        self._ended = last
        await self._send({"type": "http.response.body", "body": data, "more_body": not last})


def _not_json(response: httpx.Response) -> Failure:
    kind = "a web page" if "html" in response.headers.get("content-type", "") else "something that is not JSON"
    message = f"The upstream answered HTTP {response.status_code} with {kind}."
    if response.status_code < 500 and response.status_code not in (401, 403, 413, 429):
        message += " Check that the upstream URL is the API's base; it usually ends in /v1."
    return Failure(response.status_code if response.is_error else 502, "upstream_malformed", message)
