"""Forwards a request to the upstream, masked or as it is, and hands the response to the client."""

import re
import time
from contextlib import AbstractAsyncContextManager
from functools import partial

import httpx
from starlette.requests import Request

from nymgate.app.formats.base import NotePlace, WireFormat
from nymgate.app.proxy.body import conversation_of
from nymgate.app.proxy.console import show
from nymgate.app.proxy.delivery import deliver
from nymgate.app.proxy.exchange import UNBUFFERED, Exchange
from nymgate.app.proxy.service import Service
from nymgate.app.upstream.client import DEFAULT, Upstream, relayed_headers
from nymgate.app.upstream.routing import by_model, check_access

# How providers and chat templates refuse a system message, or one that is not the first.
_REFUSES_SYSTEM_MESSAGE = re.compile(
    rb"(?i)(?:system|developer) (?:message|role|instruction)|role .?(?:system|developer)|roles must alternate"
    rb"|message role|not support .?system"
)


async def relay_masked(wire: WireFormat, service: Service, exchange: Exchange) -> None:
    request, visit = exchange.request, exchange.visit
    ref = conversation_of(request)
    prepare = partial(
        service.preparer.prepare,
        wire,
        exchange.body,
        ref,
        policy=visit.policy,
        stored_id=request.path_params.get("id"),
        deployment=request.path_params.get("deployment"),
    )
    with exchange.kept_alive(wire):
        prepared = await service.mask(prepare, len(exchange.body), visit, ref.name)
    if service.settings.show:
        show(prepared.masked)
    visit.masked, visit.upstream = prepared.counts, prepared.upstream or "default"
    visit.new, visit.position = prepared.new, prepared.masked.position
    visit.added_seconds = time.perf_counter() - visit.started
    upstream = service.upstreams[prepared.upstream]
    places: list[NotePlace] = ["turn", "system", "user"] if upstream.takes_system_messages else ["system", "user"]
    bodies = prepared.bodies(places)
    body = next(bodies)
    while True:
        async with call(upstream, request, body) as response:
            is_refused = response.is_error and _REFUSES_SYSTEM_MESSAGE.search(await response.aread())
            if not is_refused or (other := next(filter(body.__ne__, bodies), None)) is None:
                return await deliver(service, exchange, prepared, response)
        body = other


async def relay_unmasked(service: Service, exchange: Exchange) -> None:
    request, body = exchange.request, exchange.body
    model = request.path_params.get("model")
    name = by_model(service.settings, model) if model else DEFAULT
    if model or body:  # what a body asks for is unread, so a key that is held to some models may not send one
        check_access(service.settings, exchange.visit.policy, [model], name)
    upstream, exchange.visit.upstream = service.upstreams[name], name or "default"
    await pass_through(exchange, call(upstream, request, body, request.headers.get("content-type", "application/json")))


async def pass_through(exchange: Exchange, calling: AbstractAsyncContextManager[httpx.Response]) -> None:
    """Hand the upstream's response to the client as it arrives, unchanged."""
    async with calling as response:
        await exchange.start(response.status_code, [*relayed_headers(response), UNBUFFERED])
        async for data in response.aiter_bytes():
            await exchange.write(data)
    await exchange.write(b"", last=True)


def call(
    upstream: Upstream, request: Request, body: bytes, content_type: str = "application/json", may_resume: bool = False
) -> AbstractAsyncContextManager[httpx.Response]:
    headers, query = {**request.headers, "content-type": content_type}, request.query_params.multi_items()
    return upstream.call(request.method, request.scope["path"], headers, query, body, may_resume)
