"""Replaces the settings while the proxy runs."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from starlette.types import ASGIApp, Receive, Scope, Send

from nymgate.app.failure import Failure
from nymgate.app.logs import log, log_failure
from nymgate.app.proxy.service import Service
from nymgate.app.proxy.shadow import shadow_notice
from nymgate.app.settings import SettingError, Settings
from nymgate.types import NymgateError

NEED_RESTART = frozenset(
    "host port tls_cert_file tls_key_file shutdown_timeout allow_anonymous log_level log_format audit_log "
    "data_dir vault_key vault_key_file database_url retention_days link_hosts".split()
)
"""The listener, the logs and the vault read these once, at the start."""
_WOULD_OPEN = (
    "Without oidc or a gateway key, anyone would be let in, and sign-in tokens would go upstream as API keys. "
    "Make a key first (`nymgate keys create NAME`)."
)


class Reloaded(NamedTuple):
    """The names of the settings that differ from those in force before."""

    changed: list[str]
    need_restart: list[str]
    """These keep their old values."""


class Gateway:
    """Hands each request to the web application of the latest settings. A running request stays with its own."""

    def __init__(
        self, service: Service, read_settings: Callable[[], Settings], build: Callable[[Service, "Gateway"], ASGIApp]
    ) -> None:
        self.service = service
        self._read_settings = read_settings
        self._build = build
        self._app = build(service, self)
        self._reloading = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, receive, send)

    async def reload(self) -> Reloaded:
        """Read the settings and the files that they name. They take effect together, or not at all."""
        async with self._reloading:
            old = self.service
            try:
                await old.pipelines.of(None)  # or the detectors that are still loading would be loaded again
                new, reloaded = await asyncio.to_thread(self._next_service)
                await new.pipelines.of(None)
                self.service, self._app = new, self._build(new, self)
            except Exception as error:
                raise _refusal(error) from None
            log.info("Reloaded the settings and terms files. Changed: %s.", ", ".join(reloaded.changed) or "no setting")
            if reloaded.need_restart:
                log.warning("These keep their old values until a restart: %s.", ", ".join(reloaded.need_restart))
            if notice := shadow_notice(new.settings):
                log.warning("%s", notice)
            await old.upstreams.close()
            return reloaded

    def _next_service(self) -> tuple[Service, Reloaded]:
        old, new = self.service.settings, self._read_settings()
        if old.oidc and not (new.oidc or self.service.keys.all()):
            raise SettingError(_WOULD_OPEN)
        differing = {name for name, value in new if _ordered(value) != _ordered(getattr(old, name))}
        settings = new.model_copy(update={name: getattr(old, name) for name in NEED_RESTART})
        reloaded = Reloaded(sorted(differing - NEED_RESTART), sorted(differing & NEED_RESTART))
        return self.service.with_settings(settings), reloaded


def fixed_settings() -> Settings:
    """For a proxy that another program has started with settings of its own."""
    raise SettingError("Only `nymgate serve` can read its settings again.")


def _ordered(value: object) -> object:
    """Order counts in a table: the first upstream that lists a model takes it."""
    return list(value.items()) if isinstance(value, dict) else value


def _refusal(error: Exception) -> Failure:
    """The text of an error that is not nymgate's own may quote a secret."""
    if not isinstance(error, NymgateError):
        log_failure(error)
    cause = error if isinstance(error, NymgateError) else f"Loading failed with {type(error).__name__}."
    return Failure(422, "reload_failed", f"Nothing was reloaded, and the old settings stay in force. {cause}")
