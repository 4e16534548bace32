"""Records each request in the log, the audit log, the metrics and the page's activity list. None holds a value."""

import logging
import os
import sys
from collections import deque
from collections.abc import Iterable
from datetime import UTC, datetime
from logging.handlers import WatchedFileHandler
from pathlib import Path

import orjson
from cachetools import LRUCache
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector

from nymgate.app.formats.base import Json
from nymgate.app.logs import log
from nymgate.app.settings import SettingError
from nymgate.app.visit import Visit
from nymgate.vault.store import Vault, chat_of

_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
_NOT_REFUSALS = ("ok", "client_left", "upstream_")
LOOK_UPS = ("/models", "/models/{model:path}", "/api/tags", "/api/ps", "/api/version")
"""Clients poll these routes, which would push the requests that matter out of the activity list."""
_WITHHELD = "Values left out of links to hosts that the user has not named (see the setting link_hosts): %d"
_RECENT_CALLERS, _RECENT_REQUESTS = 500, 50


class Audit:
    def __init__(self, vault: Vault, audit_log: Path | None) -> None:
        self._vault = vault
        self._audit = _open(audit_log) if audit_log else None
        self._recent: LRUCache[str, deque[Json]] = LRUCache(_RECENT_CALLERS)
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter("nymgate_requests", "Requests, by outcome.", ["outcome"], registry=registry)
        self._refusals = Counter("nymgate_refusals", "Requests that were not forwarded.", ["code"], registry=registry)
        self._masked = Counter("nymgate_masked", "Values masked, history included.", ["type"], registry=registry)
        self._would_mask = Counter(
            "nymgate_would_mask", "Values that shadow mode let through, history included.", ["type"], registry=registry
        )
        self._shadow = Counter(
            "nymgate_shadow_requests", "Requests that left unmasked.", ["would_refuse"], registry=registry
        )
        self._restored = Counter("nymgate_restored", "Placeholders restored.", registry=registry)
        self._invented = Counter("nymgate_invented", "Placeholders that the model made up.", registry=registry)
        self._added = Histogram(
            "nymgate_added_seconds", "Time until a request was ready to leave.", buckets=_BUCKETS, registry=registry
        )

    def record(self, visit: Visit, is_listed: bool) -> None:
        """A request that `is_listed` is also kept in memory, among its caller's recent ones."""
        self._measure(visit)
        if visit.route != "/metrics" or visit.outcome != "ok":
            log.info("%s %s: %s", visit.route or "-", visit.outcome, _summary(visit))
            if visit.withheld:
                log.warning(_WITHHELD, visit.withheld)
            if self._audit:
                self._audit.handle(logging.makeLogRecord({"msg": orjson.dumps(self._entry(visit)).decode()}))
            if is_listed and not (visit.route or "").endswith(LOOK_UPS):
                self._list(visit)

    def recent(self, callers: Iterable[str]) -> list[Json]:
        """The requests of these callers, the latest first."""
        listed = [entry for caller in callers for entry in self._recent.get(caller, ())]
        return sorted(listed, key=lambda entry: entry["time"], reverse=True)[:_RECENT_REQUESTS]

    def close(self) -> None:
        if self._audit:
            self._audit.close()

    def _measure(self, visit: Visit) -> None:
        self._requests.labels(visit.outcome).inc()
        if is_refusal(visit.outcome):
            self._refusals.labels(visit.outcome).inc()
        for kind, count in visit.masked.items():
            (self._would_mask if visit.is_shadow else self._masked).labels(kind).inc(count)
        if visit.is_shadow:
            self._shadow.labels(visit.would_refuse or "no").inc()
        self._restored.inc(visit.restored)
        self._invented.inc(visit.invented)
        if visit.added_seconds is not None:
            self._added.observe(visit.added_seconds)

    def _list(self, visit: Visit) -> None:
        more = {
            "would_mask" if visit.is_shadow else "masked": visit.new,
            "conversation": visit.position and chat_of(visit.position.conversation),
            "added_seconds": visit.added_seconds,
            "is_refusal": is_refusal(visit.outcome),
        }
        listed = self._recent.setdefault(self._vault.caller(visit.credential), deque(maxlen=_RECENT_REQUESTS))
        listed.appendleft(self._entry(visit) | more)

    def _entry(self, visit: Visit) -> Json:
        return {
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "request_id": visit.id,
            "key": visit.key and visit.key.name,
            "caller": self._vault.caller(visit.credential) if visit.route or visit.credential else None,
            "policy": visit.policy,
            **{name: getattr(visit, name) for name in ("route", "upstream", "masked", "new", "restored", "invented")},
            "withheld": visit.withheld,
            "status": visit.status,
            "outcome": visit.outcome,
            "shadow": visit.is_shadow,
        } | ({"masked": {}, "would_mask": visit.masked, "would_refuse": visit.would_refuse} if visit.is_shadow else {})


def _summary(visit: Visit) -> str:
    if visit.is_shadow:
        return f"sent unmasked in shadow mode, would have masked {visit.masked.total()}"
    return f"masked {visit.masked.total()}, restored {visit.restored}, invented {visit.invented}"


def is_refusal(outcome: str) -> bool:
    return not outcome.startswith(_NOT_REFUSALS)


def _open(path: Path) -> logging.Handler:
    if str(path) == "-":
        return logging.StreamHandler(sys.stdout)
    try:
        # A watched file is opened again after logrotate has moved it, which Windows doesn't allow.
        return (logging.FileHandler if os.name == "nt" else WatchedFileHandler)(path, encoding="utf-8")
    except OSError as error:
        raise SettingError(f"The audit_log {path} can't be opened: {error.strerror}.") from None
