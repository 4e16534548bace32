"""Assigns request ids, authenticates the caller, and limits concurrency."""

from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nymgate.app.failure import Failure, as_failure
from nymgate.app.logs import log_failure
from nymgate.app.proxy.service import Service
from nymgate.app.server.endpoint import refuse
from nymgate.app.server.identity import identify
from nymgate.app.server.limits import within_limits
from nymgate.app.server.ui import paths
from nymgate.app.visit import Visit, request_id

_OPEN_PATHS = frozenset({"/", "/healthz", "/readyz"})


class Authentication:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app = app
        self._service = service
        self._settings = service.settings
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
                await identify(self._service, scope, visit)
                is_identified = True
                await held.enter_async_context(within_limits(self._service, scope, visit))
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
