"""The routes for operators: metrics, reloading the settings, and listing and deleting conversations."""

import asyncio

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from nymgate import caches
from nymgate.app.failure import Failure, bad_request
from nymgate.app.formats.framing import dumps
from nymgate.app.proxy.body import parse
from nymgate.app.proxy.erasure import describe, forget
from nymgate.app.proxy.exchange import JSON_TYPE, Exchange
from nymgate.app.proxy.service import Service
from nymgate.app.server.reloading import Gateway

_NOT_ADMIN = "This route needs an admin key: `nymgate keys create NAME --admin`."


async def metrics(service: Service, exchange: Exchange) -> None:
    """Open like every other route until the first key is made."""
    if exchange.visit.key:
        _check_admin(exchange)
    await exchange.whole(
        200, [(b"content-type", CONTENT_TYPE_LATEST.encode())], generate_latest(service.audit.registry)
    )


async def reload(gateway: Gateway, service: Service, exchange: Exchange) -> None:
    _check_admin(exchange)
    await exchange.whole(200, [JSON_TYPE], dumps((await gateway.reload())._asdict()))


async def list_conversations(service: Service, exchange: Exchange) -> None:
    _check_admin(exchange)
    listed = await asyncio.to_thread(describe, service.masker.vault, exchange.request.query_params.get("user", ""))
    await exchange.whole(200, [JSON_TYPE], dumps({"data": listed}))


async def forget_some(service: Service, exchange: Exchange) -> None:
    _check_admin(exchange)
    request = parse(exchange.body)
    if request.keys() - {"conversation", "caller", "user", "value"} or not all(
        isinstance(it, str) for it in request.values()
    ):
        raise bad_request(
            "The body may have the strings 'conversation', 'caller', 'user' and 'value', and nothing else."
        )
    forgotten = await asyncio.to_thread(forget, service.masker.vault, **request)
    caches.clear_all()
    await exchange.whole(200, [JSON_TYPE], dumps({"conversations": forgotten.conversations}))


def _check_admin(exchange: Exchange) -> None:
    if not (exchange.visit.key and exchange.visit.key.is_admin):
        raise Failure(403, "admin_key_needed", _NOT_ADMIN)
