"""Runs the proxy until it is stopped."""

import socket
import sys
from collections.abc import Callable
from concurrent.futures import Future

import uvicorn

from nymgate.app import logs
from nymgate.app.routes import create_app
from nymgate.app.service import Service
from nymgate.app.settings import Settings
from nymgate.detectors.pipeline import Pipeline
from nymgate.types import NymgateError

_BACKLOG = 2048


def serve(settings: Settings, announce: Callable[[str], None]) -> None:
    logs.configure(settings.log_level)
    sys.setswitchinterval(0.001)  # a thread deep in a long document gives way to running streams sooner
    with _listen(settings.host, settings.port) as listener:
        service = Service(settings)
        # uvicorn's access log would print query strings, which can hold personal data.
        config = uvicorn.Config(
            create_app(service), access_log=False, log_level="warning", ws="none", server_header=False, backlog=_BACKLOG
        )
        server = uvicorn.Server(config)

        def loaded(pipeline: Future[Pipeline]) -> None:
            if pipeline.exception():
                server.should_exit = True
            else:
                announce(
                    f"nymgate is ready. Set your client's base URL to {_base_url(listener)}\n"
                    f"Masked requests go to {service.upstreams.default.address}"
                )

        service.pipeline.add_done_callback(loaded)
        server.run([listener])
    if service.pipeline.done():
        service.pipeline.result()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise NymgateError(f"Can't listen on {host}, port {port}: {error.strerror}. Try another --port.") from None


def _base_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/v1" if ":" in host else f"http://{host}:{port}/v1"
