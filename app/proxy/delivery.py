"""Reads the upstream's response, whole or as a stream, and writes it to the client with the values restored."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

import httpx

from nymgate.app.failure import Failure, as_failure
from nymgate.app.formats.base import dig
from nymgate.app.formats.framing import Framing, dumps, framing_of, loads
from nymgate.app.logs import log_failure
from nymgate.app.proxy.exchange import JSON_TYPE, UNBUFFERED, Exchange
from nymgate.app.proxy.prepare import PreparedRequest
from nymgate.app.proxy.reply import ReplyRestorer
from nymgate.app.proxy.service import Service
from nymgate.app.proxy.stream import Stream
from nymgate.app.upstream.client import relayed_headers

T = TypeVar("T")

_DRAIN_SECONDS = 1
_LONG_BYTES = 4096


async def deliver(service: Service, exchange: Exchange, prepared: PreparedRequest, response: httpx.Response) -> None:
    visit = exchange.visit
    visit.may_miss_names = prepared.masked.may_miss_names
    masked_tools = service.settings.under(visit.policy).masked_tools
    reply = exchange.reply = ReplyRestorer(prepared.wire, prepared.request, prepared.masked, masked_tools)
    failure: Failure | None
    try:
        if response.is_success and (framing := framing_of(response.headers.get("content-type", ""))):
            failure = await _stream(service, exchange, prepared, response, reply, framing)
        elif exchange.is_streaming_early:
            await exchange.fail(failure := _instead_of_a_stream(response, await response.aread()))
        else:
            failure = await _whole(service, exchange, prepared, response, reply)
        visit.outcome = failure.code if failure else visit.outcome
    finally:
        visit.restored, visit.invented = reply.restored, reply.invented
        visit.withheld = sum(text.matcher.withheld for text in reply.texts)


async def _whole(
    service: Service, exchange: Exchange, prepared: PreparedRequest, response: httpx.Response, reply: ReplyRestorer
) -> Failure | None:
    body, failure = await response.aread(), None
    status, headers = response.status_code, relayed_headers(response)
    is_list_of_errors = response.is_error and body.lstrip().startswith(b"[")
    if (event := loads(body)) is None and not is_list_of_errors and (body or not prepared.only_reads):
        failure = _not_json(response)
        headers = [*(pair for pair in headers if pair[0] != b"content-type"), JSON_TYPE]
        status, body = failure.status, dumps(prepared.wire.api.error(failure))
    elif event and response.is_success:
        _, changed = await _restore(service, partial(reply.restore, event), len(body))
        body = dumps(event) if changed else body
        await service.history.remember(prepared, reply)
    await exchange.whole(status, headers, body)
    return failure


async def _stream(
    service: Service,
    exchange: Exchange,
    prepared: PreparedRequest,
    response: httpx.Response,
    reply: ReplyRestorer,
    framing: Framing,
) -> Failure | None:
    # Our event numbers are not the upstream's, so a resumed stream is fetched from its start.
    resumed = exchange.request.query_params.get("starting_after", "")
    stream = Stream(prepared.wire, reply, framing, int(resumed) if resumed.isdecimal() else -1)
    failure, is_linked, unanswered = None, False, 0
    await exchange.start(response.status_code, [*relayed_headers(response), UNBUFFERED])
    pieces = response.aiter_bytes()
    try:
        async for data in pieces:
            unanswered += len(data)  # one long event comes in many pieces
            output = await _restore(service, partial(stream.feed, data), unanswered)
            if reply.stored_as and not is_linked and not stream.is_over:  # the client may leave and come back by it
                is_linked = True
                await service.history.link(prepared, frozenset(reply.stored_as))
            if output:
                unanswered = 0
                await exchange.write(output)
            if stream.is_over:
                break
    except asyncio.CancelledError:  # the user stopped the reply, and the client will send what it has as history
        reply.flush()
        await service.history.remember(prepared, reply)
        raise
    except httpx.RequestError as error:
        log_failure(failure := service.upstreams[prepared.upstream].failure(error))
    except Exception as error:
        log_failure(error)
        failure = as_failure(error)
    output = stream.end(failure)
    await service.history.remember(prepared, reply)
    await exchange.write(output, last=True)
    with suppress(TimeoutError, httpx.RequestError):  # a connection that is read to its end can be used again
        await asyncio.wait_for(anext(pieces, None), _DRAIN_SECONDS)
    return stream.failure


async def _restore(service: Service, work: Callable[[], T], size: int) -> T:
    """Restoring a long text would hold up the event loop, and handing a short one to a thread would cost more."""
    return await service.workers.finish(work) if size > _LONG_BYTES else work()


def _instead_of_a_stream(response: httpx.Response, body: bytes) -> Failure:
    error = dig(loads(body), "error")
    said = error if isinstance(error, str) else dig(error, "message") or "It sent no stream."
    status = response.status_code
    return Failure(
        status if response.is_error else 502, "upstream_error", f"The upstream answered HTTP {status}. {said}"
    )


def _not_json(response: httpx.Response) -> Failure:
    kind = "a web page" if "html" in response.headers.get("content-type", "") else "something that is not JSON"
    message = f"The upstream answered HTTP {response.status_code} with {kind}."
    if response.status_code < 500 and response.status_code not in (401, 403, 413, 429):
        message += " Check that the upstream URL is the API's base; it usually ends in /v1."
    return Failure(response.status_code if response.is_error else 502, "upstream_malformed", message)
