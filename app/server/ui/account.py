"""The page's routes for the caller's own settings and corrections."""

import asyncio
from typing import cast

from nymgate.app.formats.base import Json
from nymgate.app.proxy.exchange import Exchange
from nymgate.app.proxy.service import Service
from nymgate.app.server.ui import tokens, user_links
from nymgate.app.server.ui.calls import answer, strings
from nymgate.detectors.policy import Policy
from nymgate.types import KINDS
from nymgate.vault.corrections import Verdict
from nymgate.vault.store import from_header


async def session(service: Service, exchange: Exchange) -> None:
    key, settings = exchange.visit.key, service.settings.under(exchange.visit.policy)
    policy = Policy(settings.profile, settings.types, ())
    kinds = dict.fromkeys([*KINDS, *settings.terms, *settings.patterns])
    maskable = [kind for kind in kinds if policy.action(kind) not in ("keep", "block", "redact")]
    await answer(
        exchange,
        {
            "key": key and key.name,
            "user": exchange.visit.user and from_header(exchange.visit.user),
            "user_header": settings.user_header,
            "shadow": settings.shadow,
            "kinds": maskable,
            "may_allow": service.corrections.may_allow(exchange.visit),
            "unallowable": service.corrections.unallowable(exchange.visit),
        },
    )


async def link(service: Service, exchange: Exchange) -> None:
    """For the holder of a front end's key: a token that opens the page for the user whom the request names."""
    token = await asyncio.to_thread(user_links.issue, service.masker.vault, exchange.visit)
    await answer(exchange, {"key": token, "hours": tokens.HOURS})


async def corrections(service: Service, exchange: Exchange) -> None:
    def work() -> Json:
        listed = [correction._asdict() for correction in service.corrections.all(exchange.visit)]
        return {"corrections": listed, "inherited": service.corrections.inherited(exchange.visit)}

    await answer(exchange, await asyncio.to_thread(work))


async def correct(service: Service, exchange: Exchange) -> None:
    action, text, kind = strings(exchange.body, "action", "text", "kind")
    added = await asyncio.to_thread(service.corrections.add, exchange.visit, cast(Verdict, action), text, kind)
    await answer(exchange, added._asdict())


async def undo(service: Service, exchange: Exchange) -> None:
    [chosen] = strings(exchange.body, "id")
    await answer(exchange, {"undone": await asyncio.to_thread(service.corrections.remove, exchange.visit, chosen)})
