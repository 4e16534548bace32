"""The way in: every request gets an id, a caller and a place among those running, or a quick refusal."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nymgate.app.failure import Failure, as_failure
from nymgate.app.intake import token_of
from nymgate.app.logs import log_failure
from nymgate.app.relay import refuse
from nymgate.app.service import Service
from nymgate.app.upstream import CREDENTIAL_HEADERS
from nymgate.app.visit import Visit, credential_of, request_id
from nymgate.types import NymgateError
from nymgate.vault.callers import LEASE_SECONDS, PREFIX, Key, OverLimit

_OPEN_PATHS = frozenset({"/", "/healthz", "/readyz"})
_CREDENTIALS = frozenset(name.encode() for name in CREDENTIAL_HEADERS)


class Door:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app = app
        self._settings = service.settings
        self._keys = service.keys
        self._ledger = service.ledger
        self._running = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in _OPEN_PATHS:
            return await self._app(scope, receive, send)
        visit = scope["visit"] = Visit()
        request_id.set(visit.id)

        held = AsyncExitStack()

        async def send_with_id(message: Message) -> None:
            if message["type"] == "http.response.body" and not message.get("more_body"):
                await held.aclose()  # first, or the client's next request could still find its own place taken
            if message["type"] == "http.response.start":
                visit.status = message["status"]
                message["headers"] = [*message["headers"], (b"x-nymgate-request-id", visit.id.encode())]
            await send(message)

        try:
            async with held:
                held.enter_context(self._place())
                await self._identify(scope, visit)
                await held.enter_async_context(self._lease(visit.key))
                await self._app(scope, receive, send_with_id)
        except Exception as error:
            log_failure(error)
            if visit.status is None:
                await refuse(scope, as_failure(error))(scope, receive, send_with_id)
        finally:
            self._ledger.enter(visit)

    @contextmanager
    def _place(self) -> Iterator[None]:
        if self._running >= self._settings.max_requests:
            raise Failure(503, "overloaded", "The proxy is at its limit (the setting max_requests).", retry_after=1)
        self._running += 1
        try:
            yield
        finally:
            self._running -= 1

    async def _identify(self, scope: Scope, visit: Visit) -> None:
        headers = Headers(scope=scope)
        token = token_of(headers)
        visit.key, is_required = await asyncio.to_thread(self._keys.look_up, token)
        if visit.key is None and (is_required or token.startswith(PREFIX)):
            raise Failure(
                401, "invalid_api_key", "This gateway needs one of its own keys, and this is not a valid one."
            )
        if visit.policy and visit.policy not in self._settings.policies:
            raise Failure(403, "unknown_policy", "This key's policy is not in the gateway's configuration.")
        if visit.key:  # a gateway key goes no further
            scope["headers"] = [pair for pair in scope["headers"] if pair[0] not in _CREDENTIALS]
        visit.credential = credential_of(visit.key) if visit.key else token
        if user := headers.get(self._settings.user_header or ""):
            visit.credential += f"\n{user}"

    @asynccontextmanager
    async def _lease(self, key: Key | None) -> AsyncIterator[None]:
        if not (key and (key.requests_a_minute or key.concurrency)):
            yield
            return
        try:
            lease = await asyncio.to_thread(self._keys.lease, key)
        except OverLimit as error:
            raise Failure(429, "rate_limit_exceeded", str(error), retry_after=error.seconds) from None
        renewing = asyncio.create_task(self._keep_renewed(lease))
        try:
            yield
        finally:
            renewing.cancel()
            with suppress(NymgateError):  # then it lapses by itself
                await asyncio.to_thread(self._keys.release, lease)

    async def _keep_renewed(self, lease: str) -> None:
        while True:
            await asyncio.sleep(LEASE_SECONDS / 3)
            with suppress(NymgateError):
                await asyncio.to_thread(self._keys.renew, lease)
