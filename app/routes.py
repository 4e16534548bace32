"""The web application: every route that the proxy serves."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.routing import BaseRoute, Route

from nymgate.app.failure import Failure
from nymgate.app.formats.chat import Chat
from nymgate.app.guard import Guard
from nymgate.app.relay import MASKED_HEADER, Relay, error_response
from nymgate.app.service import Service


def create_app(service: Service) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        await service.close()

    settings, chat = service.settings, Chat()
    routes: list[BaseRoute] = [
        Route("/v1/chat/completions", Relay(service, chat), methods=["POST"]),
        Route("/v1/models", Relay(service, chat, masks=False), methods=["GET"]),
        *(Route(path, Relay(service, chat, masks=False), methods=["GET", "POST"]) for path in settings.unmasked_routes),
    ]
    app = FastAPI(routes=routes, lifespan=lifespan, openapi_url=None, redirect_slashes=False)

    @app.get("/healthz")
    async def healthz() -> Response:
        return JSONResponse({"status": "ok"})

    @app.get("/readyz")
    async def readyz() -> Response:
        return JSONResponse({"status": "ready"}) if service.is_ready else JSONResponse({"status": "loading"}, 503)

    @app.exception_handler(HTTPException)
    async def refuse(_: Request, error: HTTPException) -> Response:
        message = "nymgate can't mask this route or method, so it is not forwarded. The base URL should end in /v1."
        return error_response(chat, Failure(error.status_code, "unknown_route", message))

    if settings.allowed_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.allowed_origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=[MASKED_HEADER],
        )
    app.add_middleware(Guard, settings=settings)
    return app
