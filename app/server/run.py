"""Runs the proxy until it is stopped."""

import asyncio
import ipaddress
import signal
import socket
import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress

import uvicorn

from nymgate.app import logs
from nymgate.app.address import listen, origin_of
from nymgate.app.failure import Failure
from nymgate.app.proxy.service import Service
from nymgate.app.proxy.shadow import shadow_notice
from nymgate.app.server import memory
from nymgate.app.server.reloading import Gateway
from nymgate.app.server.routes import create_app
from nymgate.app.settings import Settings
from nymgate.detectors.pipeline import Pipeline
from nymgate.types import NymgateError

_BACKLOG = 2048
_KEEP_ALIVE_SECONDS = 75  # longer than load balancers keep an idle connection


def serve(read_settings: Callable[[], Settings], announce: Callable[[str], None]) -> None:
    settings = read_settings()
    logs.configure(settings.log_level, as_json=settings.log_format == "json")
    sys.setswitchinterval(0.001)  # a thread deep in a long document gives way to running streams sooner
    memory.before_loading()
    with _listen(settings.host, settings.port) as listener:
        service = Service(settings)
        is_local = ipaddress.ip_address(listener.getsockname()[0]).is_loopback
        if not (is_local or settings.allow_anonymous or settings.oidc or service.keys.all()):
            raise NymgateError(
                f"Anyone who can reach {settings.host} could use the proxy. Make a key first "
                "(`nymgate keys create NAME`), or set allow_anonymous if the network itself keeps others out."
            )
        gateway = create_app(service, read_settings)
        server = uvicorn.Server(_configure(gateway))
        if sys.platform != "win32":
            _reload_on_hangup(gateway, server)

        def loaded(pipelines: Future[dict[str | None, Pipeline]]) -> None:
            if pipelines.exception():
                server.should_exit = True
            else:
                memory.after_loading()
                announce(_ready_message(service, *listener.getsockname()[:2]))

        service.pipelines.loaded.add_done_callback(loaded)
        server.run([listener])
    if service.pipelines.loaded.done():
        service.pipelines.loaded.result()


def _reload_on_hangup(gateway: Gateway, server: uvicorn.Server) -> None:
    """Closing a terminal sends SIGHUP too, and that still stops a proxy which was logging to it."""
    had_terminal = sys.stderr.isatty()

    async def reload() -> None:
        try:
            await gateway.reload()
        except Failure as failure:
            logs.log.error("%s", failure)

    def hung_up(*_: object) -> None:
        if had_terminal and not sys.stderr.isatty():
            server.should_exit = True
            return
        with suppress(RuntimeError):  # no loop runs: the settings have only just been read, or the proxy has stopped
            loop = asyncio.get_running_loop()
            asyncio.run_coroutine_threadsafe(reload(), loop)

    signal.signal(signal.SIGHUP, hung_up)


def _configure(gateway: Gateway) -> uvicorn.Config:
    settings = gateway.service.settings
    config = uvicorn.Config(
        gateway,
        access_log=False,  # it would print query strings, which can hold personal data
        log_config=None,
        ws="none",
        server_header=False,
        backlog=_BACKLOG,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=settings.shutdown_timeout,
        ssl_certfile=settings.tls_cert_file,
        ssl_keyfile=settings.tls_key_file,
    )
    try:
        config.load()
    except OSError as error:
        raise NymgateError(f"tls_cert_file and tls_key_file can't be used: {error.strerror}.") from None
    return config


def _listen(host: str, port: int) -> socket.socket:
    try:
        return listen(host, port)
    except OSError as error:
        raise NymgateError(f"Can't listen on {host}, port {port}: {error.strerror}. Try another --port.") from None


def _ready_message(service: Service, host: str, port: int) -> str:
    origin = origin_of(host, port, is_tls=bool(service.settings.tls_cert_file))
    is_shadow = service.settings.shadow
    lines = [
        f"nymgate is ready{' in shadow mode' * is_shadow}. Set your client's base URL to {origin}/v1",
        f"{'Unmasked' if is_shadow else 'Masked'} requests go to {service.upstreams.default.address}",
    ]
    if notice := shadow_notice(service.settings):
        lines.append(notice)
    if service.settings.ui:
        flag = "" if port == Settings.model_fields["port"].default else f" --port {port}"
        lines.append(f"To see what the model sees, run `nymgate ui{flag}` in another terminal.")
    return "\n".join(lines)
