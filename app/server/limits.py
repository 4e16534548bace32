"""Counts each request against the rate and concurrency limits of its key and of its person."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from starlette.types import Scope

from nymgate.app.failure import Failure
from nymgate.app.proxy.service import Service
from nymgate.app.server.identity import lists_models
from nymgate.app.server.ui import paths
from nymgate.app.visit import Visit
from nymgate.types import NymgateError
from nymgate.vault.callers import LEASE_SECONDS, Keys, Lease, Limit, OverLimit


@asynccontextmanager
async def within_limits(service: Service, scope: Scope, visit: Visit) -> AsyncIterator[None]:
    if not (limits := _limits(service, scope, visit)):
        yield
        return
    try:
        lease = await asyncio.to_thread(service.keys.lease, *limits)
    except OverLimit as error:
        raise Failure(429, "rate_limit_exceeded", str(error), retry_after=error.seconds) from None
    renewing = asyncio.create_task(_keep_renewed(service.keys, lease))
    try:
        yield
    finally:
        renewing.cancel()
        with suppress(NymgateError):  # then it lapses by itself
            await asyncio.to_thread(service.keys.release, lease)


def _limits(service: Service, scope: Scope, visit: Visit) -> list[Limit]:
    if scope["path"] in paths.QUIET:
        return []
    limits = [visit.key.limit] if visit.key else []
    if visit.user and not lists_models(scope):
        settings, person = service.settings.under(visit.policy), service.masker.vault.caller(visit.credential)
        limits.append(Limit("Each person", person, settings.user_rate, settings.user_concurrency))
    return [limit for limit in limits if limit.requests_a_minute or limit.concurrency]


async def _keep_renewed(keys: Keys, lease: Lease) -> None:
    while True:
        await asyncio.sleep(LEASE_SECONDS / 3)
        with suppress(NymgateError):
            await asyncio.to_thread(keys.renew, lease)
