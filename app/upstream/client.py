"""The client that talks to the model's server."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from functools import partial
from urllib.parse import quote

import httpx
from socksio import SOCKSError

from nymgate.app.failure import Failure
from nymgate.app.formats.apis import Host, api_of
from nymgate.app.formats.walker import UUID
from nymgate.app.settings import OLLAMA, Settings
from nymgate.app.upstream.connection import Connector, is_untrusted, keep_alive, keep_alive_async
from nymgate.app.upstream.key_command import KeyCommand

DEFAULT = ""
"""The name of the setting `upstream` among the others. Stored replies in the vault hold it; users write `default`."""
CREDENTIAL_HEADERS = ("authorization", "api-key", "x-api-key")
_ACCOUNT_HEADERS = (
    *CREDENTIAL_HEADERS,
    *"openai-organization openai-project chatgpt-account-id anthropic-workspace-id x-folder-id".split(),
)
_PROTOCOL_HEADERS = ("accept", "openai-beta", "anthropic-version", "anthropic-beta", "x-data-logging-enabled")
# Providers keep a prompt cache by these. Only a random id is forwarded: a name could say who the user is.
_SESSION_HEADERS = ("x-claude-code-session-id", "session-id", "session_id", "thread-id", "x-session-id")
_QUERY_PARAMETER = re.compile(
    r"api-version=[\w.-]+|(?:beta|stream|include_obfuscation)=(?:true|false)|limit=\d{1,4}|order=(?:asc|desc)"
    r"|include(?:\[\])?=[a-z_.]+|(?:after|before)(?:_id)?=[\w.:-]+",
    re.ASCII,
)
_RESUMING = re.compile(r"starting_after=[0-9]{1,9}")
_ANTHROPIC, _ANTHROPIC_VERSION = "api.anthropic.com", "2023-06-01"
_AZURE_HOST = re.compile(r".*\.(?:azure\.(?:com|us|cn)|azure-api\.net)")
_OPENAI_HOST = re.compile(r"(?:.*\.)?api\.openai\.com|chatgpt\.com|.*\.openai\.azure\.(?:com|us|cn)")
# These describe the hop to the upstream, or would act on the proxy's own origin.
_NOT_RELAYED = re.compile(
    rb"(?i)connection|keep-alive|transfer-encoding|content-length|content-encoding|date|server|set-cookie|alt-svc"
    rb"|strict-transport-security|etag|location|trailer|upgrade|(?:access-control|proxy|x-nymgate)-.*"
)
_CONNECT_SECONDS = 10
_STALE_SECONDS = 2  # after a longer wait, a model may have been working on the request
_MOST_IDLE = 128


class Upstream:
    """Holds one transport for each connection: httpx's own pool takes quadratic time with hundreds of streams.

    A bare transport also follows no redirect, and keeps no cookie from one caller for the next.
    """

    def __init__(self, settings: Settings, name: str = DEFAULT) -> None:
        """One of `settings.upstreams`, or with no name the default one, which alone gets what names the client."""
        named = settings.upstreams[name] if name else None
        self._url = httpx.URL(named.url if named else settings.upstream)
        if self._url.host == _ANTHROPIC and self._url.path == "/":  # its SDKs add /v1 themselves
            self._url = self._url.copy_with(path="/v1")
        self._is_ollama = self._url.port == httpx.URL(OLLAMA).port
        key = named.key if named else settings.upstream_key
        self._key = key.get_secret_value().strip() if key else None
        command = named.key_command if named else settings.upstream_key_command
        setting = f"upstreams.{name}.key_command" if name else "upstream_key_command"
        self._key_command = KeyCommand(command.get_secret_value(), setting) if command else None
        self._own_headers = named.headers if named else settings.upstream_headers
        self._system_messages = named.system_messages if named else settings.upstream_system_messages
        self._headers = set(_PROTOCOL_HEADERS)
        if not named:
            self._headers.update(_ACCOUNT_HEADERS, map(str.lower, settings.forward_headers))
        self._seconds = settings.upstream_timeout
        self._connector = Connector(settings, self._url)
        self._idle: list[httpx.AsyncHTTPTransport] = []
        self._is_closed = False

    @property
    def takes_system_messages(self) -> bool:
        """Whether it reads every system message. Others refuse a second one, or silently keep only one."""
        if self._system_messages:
            return self._system_messages == "many"
        return bool(_OPENAI_HOST.fullmatch(self._url.host))

    @property
    def address(self) -> str:
        """The URL without its credentials."""
        return str(self._url.copy_with(userinfo=b"", query=None))

    @property
    def proxy_address(self) -> str | None:
        """The proxy on the way, without its credentials."""
        proxy = self._connector.proxy
        return proxy and proxy.rpartition("@")[2].rpartition("://")[2].rstrip("/")

    @asynccontextmanager
    async def call(
        self,
        method: str,
        path: str,
        headers: Mapping[str, str],
        query: Iterable[tuple[str, str]],
        body: bytes,
        may_resume: bool = False,
    ) -> AsyncIterator[httpx.Response]:
        """Send a request with only the listed headers and parameters. Leaving the block ends the call.

        `may_resume` is for a client that sees the upstream's own event numbers.
        """
        patterns = [_QUERY_PARAMETER, _RESUMING] if may_resume else [_QUERY_PARAMETER]
        listed = [pair for pair in query if any(pattern.fullmatch("=".join(pair)) for pattern in patterns)]
        build = partial(self._request, method, path, headers, listed, body, keep_alive_async)
        command = self._key_command
        key = await asyncio.to_thread(command.key) if command else self._key
        was_idle = bool(self._idle)
        transport = self._idle.pop() if was_idle else self._connector.transport()
        try:
            response = await _send(transport, request := build(key), was_idle)
            try:
                if (
                    command
                    and response.status_code == 401
                    and (new := await asyncio.to_thread(command.key, key)) != key
                ):
                    await response.aclose()
                    response = await transport.handle_async_request(request := build(new))
                response.request = request
                yield response
            finally:
                await response.aclose()
        except (httpx.RequestError, SOCKSError) as error:
            raise self.failure(error) from None
        finally:
            if len(self._idle) < _MOST_IDLE and not self._is_closed:
                self._idle.append(transport)
            else:
                await transport.aclose()

    def fetch(self, method: str, path: str, body: bytes = b"") -> httpx.Response:
        """A whole exchange on nymgate's own behalf, in the calling thread."""
        command = self._key_command
        key = command.key() if command else self._key
        response = self._fetch(self._request(method, path, {}, (), body, keep_alive, key))
        if command and response.status_code == 401 and (new := command.key(key)) != key:
            return self._fetch(self._request(method, path, {}, (), body, keep_alive, new))
        return response

    def failure(self, error: Exception) -> Failure:
        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError | SOCKSError):
            return Failure(502, "upstream_unreachable", self._why_unreachable(error))
        if isinstance(error, httpx.TimeoutException):
            message = f"The upstream sent nothing for {self._seconds:g} seconds (the setting upstream_timeout)."
            return Failure(504, "upstream_timeout", message)
        return Failure(502, "upstream_cut", f"The upstream's reply broke off ({type(error).__name__}).")

    async def close(self) -> None:
        """Running and later calls still work, and each closes its connection when it ends."""
        self._is_closed = True
        while self._idle:
            await self._idle.pop().aclose()

    def _fetch(self, request: httpx.Request) -> httpx.Response:
        try:
            with self._connector.blocking_transport() as transport:
                response = transport.handle_request(request)
                response.request = request
                response.read()
        except (httpx.RequestError, SOCKSError) as error:
            raise self.failure(error) from None
        return response

    def _request(
        self,
        method: str,
        path: str,
        headers: Mapping[str, str],
        query: Iterable[tuple[str, str]],
        body: bytes,
        trace: Callable[..., object],
        key: str | None,
    ) -> httpx.Request:
        return httpx.Request(
            method,
            self._url.copy_with(path=quote(self._path(path), safe="/:@")),
            params=[*self._url.params.multi_items(), *(pair for pair in query if pair[0] not in self._url.params)]
            or None,
            headers=self._outgoing(path, headers, key),
            content=body,
            extensions={"timeout": httpx.Timeout(self._seconds, connect=_CONNECT_SECONDS).as_dict(), "trace": trace},
        )

    def _why_unreachable(self, error: Exception) -> str:
        if is_untrusted(error):
            return f"The certificate of {self.address} is not trusted. For a company's own CA, set ca_bundle."
        if "WRONG_VERSION_NUMBER" in str(error) or "RECORD_LAYER_FAILURE" in str(error):
            return f"The upstream {self.address} does not speak HTTPS. If it is on your own network, try http://."
        if self._is_ollama:
            return f"Ollama is not running at {self.address}. Start it with `ollama serve`, or set another upstream."
        through = " through the proxy" if self._connector.proxy else ""
        return f"The upstream {self.address} can't be reached{through}. If it is Ollama, start it with `ollama serve`."

    def _path(self, path: str) -> str:
        """Where the upstream serves what the client asked for at `path`."""
        if {".", ".."} & set(path.split("/")):
            raise Failure(404, "unknown_route", "A path may not have . or .. in it.")
        return api_of(path).upstream_path(self._url.path.rstrip("/"), path)

    def _outgoing(self, path: str, incoming: Mapping[str, str], key: str | None) -> httpx.Headers:
        headers = httpx.Headers(
            [
                (name.encode(), value.encode("latin-1"))
                for name, value in incoming.items()
                if name in self._headers or (name in _SESSION_HEADERS and UUID.fullmatch(value))
            ]
        )
        if key or not self._own_headers.keys().isdisjoint(CREDENTIAL_HEADERS):
            for name in CREDENTIAL_HEADERS:
                headers.pop(name, None)
        if key:
            headers.update(api_of(path).key_headers(key, self._host, self._path(path)))
        if self._host == "anthropic":  # it lists no models without this, which OpenAI's clients don't send
            headers.setdefault("anthropic-version", _ANTHROPIC_VERSION)
        headers["content-type"] = incoming.get("content-type", "application/json")
        headers["user-agent"] = "nymgate"
        headers.update({name: value.get_secret_value() for name, value in self._own_headers.items()})
        return headers

    @property
    def _host(self) -> Host:
        if self._url.host == _ANTHROPIC:
            return "anthropic"
        return "azure" if _AZURE_HOST.fullmatch(self._url.host) else "other"


async def _send(transport: httpx.AsyncHTTPTransport, request: httpx.Request, was_idle: bool) -> httpx.Response:
    """A server may close an idle connection just as it is used again. The request then goes on a new one."""
    started = time.monotonic()
    try:
        return await transport.handle_async_request(request)
    except (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError):
        if not was_idle or time.monotonic() - started > _STALE_SECONDS:
            raise
    return await transport.handle_async_request(request)


class Upstreams(dict[str, Upstream]):
    def __init__(self, settings: Settings) -> None:
        super().__init__({name: Upstream(settings, name) for name in (DEFAULT, *settings.upstreams)})
        self.default = self[DEFAULT]

    async def close(self) -> None:
        for upstream in self.values():
            await upstream.close()


def relayed_headers(response: httpx.Response) -> list[tuple[bytes, bytes]]:
    """The headers that go on to the client: rate limits, `retry-after` and the vendor's own among them."""
    return [(name.lower(), value) for name, value in response.headers.raw if not _NOT_RELAYED.fullmatch(name)]
