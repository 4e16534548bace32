"""Chooses the upstream of a request."""

from collections.abc import Set
from fnmatch import fnmatchcase

from nymgate.app.failure import Failure
from nymgate.app.settings import Settings
from nymgate.app.upstream import Upstream

DEFAULT = ""


class Upstreams(dict[str, Upstream]):
    def __init__(self, settings: Settings) -> None:
        super().__init__({name: Upstream(settings, name) for name in (DEFAULT, *settings.upstreams)})
        self.default = self[DEFAULT]

    async def close(self) -> None:
        for upstream in self.values():
            await upstream.close()


def by_model(settings: Settings, model: str) -> str:
    """The first upstream with a pattern that fits. Ollama lists as `name:latest` what is asked for as `name`."""
    for name, upstream in settings.upstreams.items():
        if any(
            fnmatchcase(it, pattern) for pattern in upstream.models for it in (model, model.removesuffix(":latest"))
        ):
            return name
    return DEFAULT


def by_types(settings: Settings, kinds: Set[str]) -> str | None:
    return next((name for name, upstream in settings.upstreams.items() if not kinds.isdisjoint(upstream.types)), None)


def check_access(settings: Settings, policy: str | None, model: str | None, upstream: str) -> None:
    if policy and not settings.policies[policy].permits(model, upstream):
        raise Failure(403, "model_not_allowed", "This key's policy does not allow that model or upstream.")
