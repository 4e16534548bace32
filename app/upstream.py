"""The client that talks to the model's server."""

import re
import ssl
import urllib.request
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager

import httpx

from nymgate.app.failure import Failure
from nymgate.app.settings import OLLAMA, SettingError, Settings

CREDENTIAL_HEADERS = ("authorization", "api-key", "x-api-key")
_REQUEST_HEADERS = (*CREDENTIAL_HEADERS, "accept", "openai-organization", "openai-project", "openai-beta")
_QUERY_PARAMETERS = frozenset({"api-version"})
# These describe the hop to the upstream, or would act on the proxy's own origin.
_NOT_RELAYED = re.compile(
    rb"(?i)connection|keep-alive|transfer-encoding|content-length|content-encoding|date|server|set-cookie|alt-svc"
    rb"|strict-transport-security|etag|location|trailer|upgrade|(?:access-control|proxy|x-nymgate)-.*"
)
_CONNECT_SECONDS = 10
_MOST_IDLE = 128


class Upstream:
    """Holds one transport for each connection: httpx's own pool takes quadratic time with hundreds of streams.

    A bare transport also follows no redirect, and keeps no cookie from one caller for the next.
    """

    def __init__(self, settings: Settings) -> None:
        self._url = httpx.URL(settings.upstream)
        self._is_ollama = self._url.port == httpx.URL(OLLAMA).port
        self._key = settings.upstream_key
        self._headers = {*_REQUEST_HEADERS, *map(str.lower, settings.forward_headers)}
        self._seconds = settings.upstream_timeout
        self._proxy = settings.upstream_proxy or _system_proxy(self._url)
        self._tls = _tls_context(settings)
        self._idle: list[httpx.AsyncHTTPTransport] = []

    @property
    def address(self) -> str:
        """The URL without its credentials."""
        return str(self._url.copy_with(userinfo=b"", query=None))

    @asynccontextmanager
    async def call(
        self, method: str, path: str, headers: Mapping[str, str], query: Iterable[tuple[str, str]], body: bytes
    ) -> AsyncIterator[httpx.Response]:
        """Send a request with only the listed headers and parameters. Leaving the block ends the call."""
        request = httpx.Request(
            method,
            self._url.copy_with(path=self._url.path.rstrip("/") + path.removeprefix("/v1")),
            params=[*self._url.params.multi_items(), *(pair for pair in query if pair[0] in _QUERY_PARAMETERS)] or None,
            headers=self._outgoing(headers),
            content=body,
            extensions={"timeout": httpx.Timeout(self._seconds, connect=_CONNECT_SECONDS).as_dict()},
        )
        transport = self._idle.pop() if self._idle else httpx.AsyncHTTPTransport(verify=self._tls, proxy=self._proxy)
        try:
            response = await transport.handle_async_request(request)
            response.request = request
            try:
                yield response
            finally:
                await response.aclose()
        except httpx.RequestError as error:
            raise self.failure(error) from None
        finally:
            if len(self._idle) < _MOST_IDLE:
                self._idle.append(transport)
            else:
                await transport.aclose()

    def failure(self, error: httpx.RequestError) -> Failure:
        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError):
            return Failure(502, "upstream_unreachable", self._why_unreachable(error))
        if isinstance(error, httpx.TimeoutException):
            message = f"The upstream sent nothing for {self._seconds:g} seconds (the setting upstream_timeout)."
            return Failure(504, "upstream_timeout", message)
        return Failure(502, "upstream_cut", f"The upstream's reply broke off ({type(error).__name__}).")

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()

    def _why_unreachable(self, error: httpx.RequestError) -> str:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return f"The certificate of {self.address} is not trusted. For a company's own CA, set ca_bundle."
        if self._is_ollama:
            return f"Ollama is not running at {self.address}. Start it with `ollama serve`, or set another upstream."
        through = " through the HTTP proxy" if self._proxy else ""
        return f"The upstream {self.address} can't be reached{through}. If it is Ollama, start it with `ollama serve`."

    def _outgoing(self, incoming: Mapping[str, str]) -> httpx.Headers:
        headers = httpx.Headers(
            [(name.encode(), value.encode("latin-1")) for name, value in incoming.items() if name in self._headers]
        )
        if self._key:
            for name in CREDENTIAL_HEADERS:
                headers.pop(name, None)
            headers["authorization"] = f"Bearer {self._key.get_secret_value().strip()}"
        headers["content-type"] = incoming.get("content-type", "application/json")
        headers["user-agent"] = "nymgate"
        return headers


def relayed_headers(response: httpx.Response) -> list[tuple[bytes, bytes]]:
    """The headers that go on to the client: rate limits, `retry-after` and the vendor's own among them."""
    return [(name.lower(), value) for name, value in response.headers.raw if not _NOT_RELAYED.fullmatch(name)]


def _system_proxy(url: httpx.URL) -> str | None:
    if url.host in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(url.host):
        return None
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    return proxy if not proxy or "://" in proxy else f"http://{proxy}"


def _tls_context(settings: Settings) -> ssl.SSLContext:
    context = httpx.create_ssl_context()
    if settings.ca_bundle:
        try:
            context.load_verify_locations(settings.ca_bundle)
        except OSError as error:
            raise SettingError(f"The ca_bundle {settings.ca_bundle} can't be used: {error.strerror}.") from None
    return context
