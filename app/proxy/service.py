"""Builds the long-lived parts that the routes share, and closes them."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import TYPE_CHECKING, Self, TypeVar

from nymgate import caches
from nymgate.app.failure import Failure
from nymgate.app.masking.corrections import Corrections
from nymgate.app.masking.masker import ConversationRef, Masker
from nymgate.app.masking.storage import apply_retention, open_vault
from nymgate.app.proxy.audit import Audit
from nymgate.app.proxy.history import History
from nymgate.app.proxy.loading import Pipelines
from nymgate.app.proxy.prepare import Preparer
from nymgate.app.proxy.workers import Workers
from nymgate.app.settings import Settings
from nymgate.app.upstream.client import Upstreams
from nymgate.app.visit import Visit
from nymgate.detectors.pipeline import Pipeline
from nymgate.vault.callers import Keys
from nymgate.vault.errors import VaultError

if TYPE_CHECKING:
    from nymgate.app.oidc import Issuer

T = TypeVar("T")

_TIDYING_SECONDS = 300
_SLOWEST_DETECTOR = 500  # bytes a second


class Service:
    """The vault, detectors, upstreams and threads that serve requests under one version of the settings.

    A reload makes another service, and a running request keeps the one it began with.
    The vault is opened at once, so that a wrong key stops the start.
    """

    def __init__(self, settings: Settings) -> None:
        self.masker = Masker(open_vault(settings), settings.link_hosts)
        apply_retention(self.masker.vault, settings)
        self.keys = Keys(self.masker.vault)
        self.audit = Audit(self.masker.vault, settings.audit_log)
        self.workers = Workers()
        self.history = History(self.masker, self.workers)
        self.running: set[str] = set()
        """The ids of the requests under way."""
        self.issuer = _issuer(settings)
        self._configure(settings, None)

    def with_settings(self, settings: Settings) -> Self:
        """Another service, which shares this one's vault, audit log, threads and loaded detectors."""
        other = copy(self)
        if (settings.oidc, settings.ca_bundle) != (self.settings.oidc, self.settings.ca_bundle):
            other.issuer = _issuer(settings)
        other._configure(settings, self.pipelines)
        return other

    def _configure(self, settings: Settings, earlier: Pipelines | None) -> None:
        self.settings = settings
        self.upstreams = Upstreams(settings)
        self.corrections = Corrections(self.masker.vault, settings)
        self.preparer = Preparer(self.masker, settings)
        self.pipelines = Pipelines(settings, earlier)

    async def mask(self, work: Callable[[Pipeline], T], size: int, visit: Visit, conversation: str | None = None) -> T:
        """Do `work` in a thread, with the pipeline of the caller's policy and corrections.

        It gets the time that `size` bytes may take. Work on one named `conversation` takes turns.
        """
        pipeline, ref = await self.pipelines.of(visit.policy), ConversationRef(visit.credential, conversation)
        seconds = self.settings.detector_timeout + size / _SLOWEST_DETECTOR
        try:
            async with asyncio.timeout(seconds):
                return await self.workers.run(lambda: work(self.corrections.applied(pipeline, visit)), ref)
        except TimeoutError:
            message = f"Masking took over {seconds:.0f} seconds (the setting detector_timeout). Nothing was forwarded."
            raise Failure(503, "detector_timeout", message) from None

    async def keep_tidy(self) -> None:
        """Drop idle caches and expired conversations, for as long as the proxy runs."""
        while True:
            await asyncio.sleep(_TIDYING_SECONDS)
            caches.drop_idle()
            await asyncio.to_thread(apply_retention, self.masker.vault, self.settings)
            with suppress(VaultError):  # the next round will do it
                await asyncio.to_thread(self.keys.drop_old_leases)

    async def close(self) -> None:
        self.audit.close()
        await self.upstreams.close()
        self.workers.close()
        self.masker.vault.close()


def _issuer(settings: Settings) -> "Issuer | None":
    if not settings.oidc:
        return None
    from nymgate.app.oidc import Issuer  # it needs an extra

    return Issuer(settings, settings.oidc)
