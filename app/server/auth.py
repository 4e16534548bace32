"""Assigns request ids, authenticates the caller, and limits concurrency."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nymgate.app.failure import Failure, as_failure
from nymgate.app.logs import log_failure
from nymgate.app.proxy.body import token_of
from nymgate.app.proxy.service import Service
from nymgate.app.server.endpoint import refuse
from nymgate.app.server.ui import paths, tokens
from nymgate.app.upstream.client import CREDENTIAL_HEADERS
from nymgate.app.visit import Visit, credential_of, request_id
from nymgate.types import NymgateError
from nymgate.vault.callers import LEASE_SECONDS, PREFIX, Key, OverLimit

_OPEN_PATHS = frozenset({"/", "/healthz", "/readyz"})
_PAGE_SECRETS = frozenset({tokens.HEADER.encode()})
_OUR_SECRETS = _PAGE_SECRETS.union(name.encode() for name in CREDENTIAL_HEADERS)


class Authentication:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app = app
        self._settings = service.settings
        self._keys = service.keys
        self._vault = service.masker.vault
        self._audit = service.audit
        self._running = service.running

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or self._is_open(scope["path"]):
            return await self._app(scope, receive, send)
        visit = scope["visit"] = Visit()
        request_id.set(visit.id)

        held, is_identified, is_quiet = AsyncExitStack(), False, scope["path"] in paths.QUIET

        async def send_with_id(message: Message) -> None:
            if message["type"] == "http.response.body" and not message.get("more_body"):
                await held.aclose()  # first, or the client's next request could still find its own slot taken
            if message["type"] == "http.response.start":
                visit.status = message["status"]
                message["headers"] = [*message["headers"], (b"x-nymgate-request-id", visit.id.encode())]
            await send(message)

        try:
            async with held:
                held.enter_context(self._slot(visit))
                await self._identify(scope, visit)
                is_identified = True
                await held.enter_async_context(self._lease(None if is_quiet else visit.key))
                await self._app(scope, receive, send_with_id)
        except Exception as error:
            log_failure(error)
            if visit.status is None:
                await refuse(scope, as_failure(error))(scope, receive, send_with_id)
        finally:
            if not (is_quiet and is_identified):
                self._audit.record(visit, is_listed=is_identified and self._is_listed(scope["path"]))

    def _is_open(self, path: str) -> bool:
        """The page's files hold no data, and a page that is switched off has only a 404."""
        is_page_data = self._settings.ui and path.startswith(paths.API)
        return path in _OPEN_PATHS or (paths.is_page(path) and not is_page_data)

    def _is_listed(self, path: str) -> bool:
        return self._settings.ui and path not in paths.UNLISTED

    @contextmanager
    def _slot(self, visit: Visit) -> Iterator[None]:
        if len(self._running) >= self._settings.max_requests:
            raise Failure(503, "overloaded", "The proxy is at its limit (the setting max_requests).", retry_after=1)
        self._running.add(visit.id)
        try:
            yield
        finally:
            self._running.remove(visit.id)

    async def _identify(self, scope: Scope, visit: Visit) -> None:
        headers = Headers(scope=scope)
        token = token_of(headers)
        visit.key, is_required = await asyncio.to_thread(self._keys.look_up, token)
        if visit.key is None and scope["path"].startswith(paths.API):
            self._admit_to_page(headers, is_required)
        if visit.key is None and (is_required or token.startswith(PREFIX)):
            raise Failure(
                401, "invalid_api_key", "This gateway needs one of its own keys, and this is not a valid one."
            )
        if visit.policy and visit.policy not in self._settings.policies:
            raise Failure(403, "unknown_policy", "This key's policy is not in the gateway's configuration.")
        ours = _OUR_SECRETS if visit.key else _PAGE_SECRETS  # they go no further
        scope["headers"] = [pair for pair in scope["headers"] if pair[0] not in ours]
        visit.credential = credential_of(visit.key) if visit.key else token
        if user := headers.get(self._settings.user_header or ""):
            visit.credential += f"\n{user}"

    def _admit_to_page(self, headers: Headers, are_keys_required: bool) -> None:
        """For a caller with no gateway key. The codes tell the page what to ask for."""
        if are_keys_required:
            raise Failure(401, "gateway_key_needed", "The page needs a valid key of this gateway.")
        if not tokens.is_valid(self._vault, headers.get(tokens.HEADER, "")):
            raise Failure(401, "page_token_needed", "The page's token is missing or has expired. Run `nymgate ui`.")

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
