"""Runs the proxy in a thread for as long as another program needs it, and counts what it masks."""

import asyncio
import logging
import socket
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import copy
from typing import Any

import uvicorn

from nymgate.app.address import listen
from nymgate.app.logs import log
from nymgate.app.proxy.prepare import PreparedRequest, Preparer
from nymgate.app.proxy.service import Service
from nymgate.app.server.routes import create_app
from nymgate.app.settings import Settings
from nymgate.app.upstream.client import Upstreams

HOST = "127.0.0.1"


class Report(logging.Handler):
    """Keeps the proxy's warnings until the end too, since the program owns the terminal."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.requests = 0
        self.masked: Counter[str] = Counter()
        """Distinct values, by type."""
        self.warnings: Counter[str] = Counter()
        self._seen: set[int] = set()
        self._counting = threading.Lock()

    def emit(self, record: logging.LogRecord) -> None:
        if record.name == log.name:
            self.warnings[record.getMessage()] += 1

    def count(self, prepared: PreparedRequest) -> None:
        """A value counts once, however it is spelt in one conversation and however many have it."""
        position = prepared.masked.position
        with self._counting:
            self.requests += 1
            for text, passage in prepared.masked.passages.items():
                for mark in passage.marks:
                    names = {hash(text.value[mark.start : mark.end])}
                    if position and mark.mention:
                        names.add(hash((position.conversation, mark.placeholder)))
                    if self._seen.isdisjoint(names):
                        self.masked[mark.placeholder.kind] += 1
                    self._seen |= names


class _CountingPreparer(Preparer):
    def __init__(self, service: Service, report: Report) -> None:
        super().__init__(service.masker, service.settings)
        self._report = report

    def prepare(self, *args: Any, **kwargs: Any) -> PreparedRequest:
        prepared = super().prepare(*args, **kwargs)
        self._report.count(prepared)
        return prepared


@contextmanager
def proxy_for(upstreams: Sequence[Settings], report: Report) -> Iterator[list[int]]:
    """Gives a free port for each of these settings, which differ only in their upstream.

    They share the vault and the detectors. With a port each, no vendor can be sent another's key.
    """
    logging.getLogger().addHandler(report)
    first = Service(upstreams[0])
    first.preparer = _CountingPreparer(first, report)
    services = [first, *(_with_upstream(first, settings) for settings in upstreams[1:])]
    servers = [uvicorn.Server(_configure(service)) for service in services]
    with ExitStack() as stack:
        stack.callback(logging.getLogger().removeHandler, report)
        listeners = [stack.enter_context(listen(HOST, 0)) for _ in services]
        thread = threading.Thread(target=asyncio.run, args=[_serve(services, servers, listeners)], daemon=True)
        thread.start()
        try:
            first.pipelines.loaded.result()
            yield [listener.getsockname()[1] for listener in listeners]
        finally:
            for server in servers:
                server.should_exit = True
            thread.join()


def _with_upstream(service: Service, settings: Settings) -> Service:
    other = copy(service)
    other.settings, other.upstreams = settings, Upstreams(settings)
    return other


def _configure(service: Service) -> uvicorn.Config:
    return uvicorn.Config(
        create_app(service),
        lifespan="off",
        access_log=False,
        log_config=None,
        ws="none",
        timeout_keep_alive=75,
        timeout_graceful_shutdown=2,
    )


async def _serve(services: list[Service], servers: list[uvicorn.Server], listeners: list[socket.socket]) -> None:
    tidying = asyncio.create_task(services[0].keep_tidy())
    await asyncio.gather(*(server.serve([listener]) for server, listener in zip(servers, listeners, strict=True)))
    tidying.cancel()
    for service in services[1:]:
        await service.upstreams.close()
    await services[0].close()
