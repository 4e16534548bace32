"""Serves the page's files, and puts its security headers on everything under its path."""

from functools import cache
from importlib.resources import files

import orjson
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nymgate.app.server.ui.paths import ROOT, is_page
from nymgate.identifiers import IDENTIFIERS

# Not `mimetypes`: on Windows it reads the registry, which may call a script plain text.
_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "cache-control": "no-store",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
}


def asset_routes(is_on: bool) -> list[Route]:
    if not is_on:
        off = PlainTextResponse("The page is switched off (the setting ui).", 404)
        return [Route("/ui", off), Route(ROOT + "{rest:path}", off)]
    return [Route("/ui", RedirectResponse("ui/")), Route(ROOT, _asset), Route(ROOT + "{name}", _asset)]


async def _asset(request: Request) -> Response:
    name = request.path_params.get("name", "index.html")
    if name not in _assets():
        return PlainTextResponse("The page has no such file.", 404)
    return Response(_assets()[name], media_type=_MEDIA_TYPES[name.rpartition(".")[2]])


@cache
def _assets() -> dict[str, bytes]:
    folder = files(__package__) / "data"
    stored = {file.name: file.read_bytes() for file in folder.iterdir() if file.name.rpartition(".")[2] in _MEDIA_TYPES}
    titles = {language: {row.kind: row.titles[n] for row in IDENTIFIERS} for n, language in enumerate(("en", "ru"))}
    return stored | {"identifiers.js": b"export default " + orjson.dumps(titles) + b";"}


class PageHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await self._app(scope, receive, send_with_headers if is_page(scope.get("path", "")) else send)
