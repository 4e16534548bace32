"""Shadow mode: a request and its reply pass unchanged, and what would have been masked is only counted."""

import asyncio
import time
from collections import Counter
from contextlib import suppress
from functools import partial

from nymgate.app.failure import Failure, as_failure
from nymgate.app.formats.base import Json, WireFormat
from nymgate.app.formats.walker import Walker
from nymgate.app.logs import log, log_failure
from nymgate.app.masking.masker import ConversationRef
from nymgate.app.masking.tally import new_values
from nymgate.app.proxy.body import parse
from nymgate.app.proxy.exchange import Exchange
from nymgate.app.proxy.prepare import read_texts
from nymgate.app.proxy.relay import call, pass_through, relay_masked
from nymgate.app.proxy.service import Service
from nymgate.app.settings import Settings
from nymgate.app.upstream.routing import by_model, check_access, models_asked_for
from nymgate.detectors.pipeline import Pipeline
from nymgate.types import NymgateError


async def relay(wire: WireFormat, service: Service, exchange: Exchange) -> None:
    """Forward a request masked, or unchanged if the caller is in shadow mode."""
    is_shadow = service.settings.under(exchange.visit.policy).shadow
    await (_relay_unchanged if is_shadow else relay_masked)(wire, service, exchange)


def shadow_notice(settings: Settings) -> str:
    """Says whose requests are not protected. It is empty if everyone's are."""
    protected = [name for name in settings.policies if not settings.under(name).shadow]
    exposed = [name for name in settings.policies if name not in protected]
    if settings.shadow:
        scope = f", except under these policies: {', '.join(protected)}" if protected else ""
    elif exposed:
        scope = f" under these policies: {', '.join(exposed)}"
    else:
        return ""
    return f"Shadow mode is on, so nothing is protected{scope}. Requests reach the upstream unmasked."


async def _relay_unchanged(wire: WireFormat, service: Service, exchange: Exchange) -> None:
    visit = exchange.visit
    name = await asyncio.to_thread(_route, wire, service.settings, exchange)
    visit.is_shadow, visit.upstream = True, name or "default"
    try:
        if exchange.body:
            count = partial(_count, wire, service, exchange)
            visit.masked, visit.new = await service.mask(count, len(exchange.body), visit)
    except Exception as error:
        visit.would_refuse = as_failure(error).code
        log.warning("Shadow mode forwards a request that would have been refused: %s", visit.would_refuse)
        if not isinstance(error, NymgateError):  # the text of our own errors may say that nothing was forwarded
            log_failure(error)
    visit.added_seconds = time.perf_counter() - visit.started
    await pass_through(exchange, call(service.upstreams[name], exchange.request, exchange.body, may_resume=True))


def _route(wire: WireFormat, settings: Settings, exchange: Exchange) -> str:
    """Choose the upstream by the model alone. A policy's limits on models and upstreams hold in shadow mode too."""
    request: Json = {}
    with suppress(Failure):  # the upstream will say what is wrong with the body
        request = parse(exchange.body)
    deployment = exchange.request.path_params.get("deployment")
    name = by_model(settings, deployment or request.get("model") or "")
    models = models_asked_for(request, deployment)
    check_access(settings, exchange.visit.policy, models if exchange.body and wire.memory != "stored" else [], name)
    return name


def _count(
    wire: WireFormat, service: Service, exchange: Exchange, pipeline: Pipeline
) -> tuple[Counter[str], Counter[str]]:
    """The values by type in the whole request, and in its new turn.

    A copy of the request is masked outside any conversation, so that nothing is stored.
    """
    settings, visit, request = service.settings, exchange.visit, parse(exchange.body)
    wire.check(request)
    history, others, *_ = read_texts(
        wire, request, Walker(wire.layout, settings.allow_media), settings, visit.policy, visit.credential
    )
    turns = [text for _, text in history]
    masked = service.masker.mask_apart(ConversationRef(visit.credential), pipeline, [*turns, *others])
    counts = Counter(mark.placeholder.kind for text in (*turns, *others) for mark in masked.passages[text].marks)
    return counts, new_values(masked, turns, others)
