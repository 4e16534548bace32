"""The web application: every route that the proxy serves."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial
from itertools import product

from fastapi import FastAPI, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.exceptions import HTTPException
from starlette.routing import BaseRoute, Route

from nymgate.app.address import GREETING
from nymgate.app.failure import Failure
from nymgate.app.formats.apis import OPENAI_API
from nymgate.app.formats.registry import FORMATS
from nymgate.app.proxy.exchange import MASKED_HEADER, WARNING_HEADER, WOULD_MASK_HEADER
from nymgate.app.proxy.relay import relay_unmasked
from nymgate.app.proxy.service import Service
from nymgate.app.proxy.shadow import relay
from nymgate.app.server import admin, mask_api
from nymgate.app.server.auth import Authentication
from nymgate.app.server.endpoint import Endpoint, Handler, refuse
from nymgate.app.server.models import list_models
from nymgate.app.server.origins import OriginCheck
from nymgate.app.server.reloading import Gateway, fixed_settings
from nymgate.app.server.ui import account, conversations, sending, transcript, trial, uploads
from nymgate.app.server.ui.assets import PageHeaders, asset_routes
from nymgate.app.server.ui.paths import API
from nymgate.app.settings import Settings
from nymgate.vault.errors import VaultError

_MODEL_ROUTES: dict[str, Handler] = {"GET /models": list_models, "GET /models/{model:path}": relay_unmasked}
_OTHER_ROUTES: dict[str, Handler] = {
    "GET /api/tags": list_models,
    "GET /api/ps": relay_unmasked,
    "GET /api/version": relay_unmasked,
    "POST /mask": mask_api.mask,
    "POST /restore": mask_api.restore,
    "GET /metrics": admin.metrics,
    "GET /admin/conversations": admin.list_conversations,
    "POST /admin/forget": admin.forget_some,
}
_PAGE_ROUTES: dict[str, Handler] = {
    "GET session": account.session,
    "GET activity": conversations.activity,
    "GET conversation": conversations.conversation,
    "POST rename": conversations.rename,
    "POST forget": conversations.forget,
    "POST link": account.link,
    "GET corrections": account.corrections,
    "POST correct": account.correct,
    "POST undo": account.undo,
    "GET transcript": transcript.show,
    "POST file": uploads.read_file,
    "POST preview": trial.preview,
    "POST mask": trial.mask,
    "POST restore": trial.restore,
    "GET models": sending.models,
    "POST send": sending.send,
}


def create_app(service: Service, read_settings: Callable[[], Settings] = fixed_settings) -> Gateway:
    """A reload calls `read_settings`."""
    return Gateway(service, read_settings, _application)


def _routes(service: Service, gateway: Gateway) -> list[BaseRoute]:
    tables: list[tuple[Sequence[str], Mapping[str, Handler]]] = [
        ([API], _PAGE_ROUTES),
        *((wire.api.roots, dict.fromkeys(wire.routes, partial(relay, wire))) for wire in FORMATS),
        (OPENAI_API.roots, _MODEL_ROUTES),
        ([""], _OTHER_ROUTES),
        ([""], {"POST /admin/reload": partial(admin.reload, gateway)}),
        ([""], {f"GET POST {path}": relay_unmasked for path in service.settings.unmasked_routes}),
    ]
    routes: list[BaseRoute] = [*asset_routes(service.settings.ui)]
    for roots, table in tables:
        for root, (route, handler) in product(roots, table.items()):
            *methods, path = route.split()
            routes.append(Route(root + path, Endpoint(service, handler, root + path), methods=methods))
    return routes


def _application(service: Service, gateway: Gateway) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        tidying = asyncio.create_task(service.keep_tidy())
        yield
        tidying.cancel()
        await gateway.service.close()

    settings = service.settings
    app = FastAPI(routes=_routes(service, gateway), lifespan=lifespan, openapi_url=None, redirect_slashes=False)

    @app.api_route("/", methods=["GET", "HEAD"])
    async def root() -> Response:
        """Ollama's clients ask here whether the server is up."""
        return PlainTextResponse(GREETING)

    @app.get("/healthz")
    async def healthz() -> Response:
        return JSONResponse({"status": "ok"})

    @app.get("/readyz")
    async def readyz() -> Response:
        try:
            await asyncio.to_thread(service.masker.vault.check_writable)
        except VaultError:
            return JSONResponse({"status": "vault unavailable"}, 503)
        return (
            JSONResponse({"status": "ready"})
            if service.pipelines.is_ready
            else JSONResponse({"status": "loading"}, 503)
        )

    @app.exception_handler(HTTPException)
    async def unknown_route(request: Request, error: HTTPException) -> Response:
        message = (
            "nymgate can't mask this route or method, so it is not forwarded. "
            "The base URL should end in /v1 for OpenAI's clients, and not for Anthropic's or Ollama's."
        )
        return refuse(request.scope, Failure(error.status_code, "unknown_route", message))

    app.add_middleware(Authentication, service=service)
    if settings.allowed_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.allowed_origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=[MASKED_HEADER, WARNING_HEADER, WOULD_MASK_HEADER],
        )
    app.add_middleware(OriginCheck, settings=settings)
    app.add_middleware(PageHeaders)
    return app
