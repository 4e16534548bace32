"""Which upstream a request goes to, and whether its key may use that one. No I/O."""

from collections.abc import Set

from nymgate.app.failure import Failure
from nymgate.app.formats.base import Json
from nymgate.app.settings import Settings, is_among
from nymgate.app.upstream.client import DEFAULT


def by_model(settings: Settings, model: str) -> str:
    return next((name for name, upstream in settings.upstreams.items() if is_among(model, upstream.models)), DEFAULT)


def by_types(settings: Settings, kinds: Set[str]) -> str | None:
    return next((name for name, upstream in settings.upstreams.items() if not kinds.isdisjoint(upstream.types)), None)


def models_asked_for(request: Json, deployment: str | None) -> list[str | None]:
    """Every model that an upstream could take from the request. None stands for one of the upstream's own choice."""
    models = [request.get("model") or deployment, deployment or request.get("model")]
    # Servers that are written in Go, such as Ollama, ignore the case of a key.
    models += [str(value) for key, value in request.items() if key != "model" and key.lower() == "model"]
    return [*models, None] if request.get("models") or request.get("fallbacks") else models


def check_access(settings: Settings, policy: str | None, models: list[str | None], upstream: str) -> None:
    if policy and not settings.policies[policy].permits(models, upstream):
        raise Failure(403, "model_not_allowed", "This key's policy does not allow that model or upstream.")
