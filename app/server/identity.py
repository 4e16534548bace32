"""Finds out who is calling: the key or sign-in token, the person behind a front end, and their policy."""

import asyncio
from urllib.parse import unquote_to_bytes

from starlette.datastructures import Headers
from starlette.types import Scope

from nymgate.app.failure import Failure
from nymgate.app.proxy.body import token_of
from nymgate.app.proxy.service import Service
from nymgate.app.server.ui import paths, tokens, user_links
from nymgate.app.settings import Settings
from nymgate.app.upstream.client import CREDENTIAL_HEADERS
from nymgate.app.visit import Visit, credential_of
from nymgate.vault.callers import PREFIX, Key

_PAGE_SECRETS = frozenset({tokens.HEADER.encode()})
_OUR_SECRETS = _PAGE_SECRETS.union(name.encode() for name in CREDENTIAL_HEADERS)
_OPERATOR_PATHS = (paths.ROOT, "/admin/", "/metrics")
_MODEL_LISTS = ("/models", "/api/tags", "/api/ps", "/api/version")
_SIGNED_IN = "(oidc)"  # `nymgate keys create` allows no such name


async def identify(service: Service, scope: Scope, visit: Visit) -> None:
    """Fill in the visit's caller or refuse the request, and take the proxy's own secrets out of its headers."""
    settings, headers = service.settings, Headers(scope=scope)
    token = token_of(headers)
    if settings.oidc and service.issuer and token.count(".") == 2 and not token.startswith(PREFIX):
        # People who sign in are like those behind one front end, whose key stands for the issuer.
        subject, groups = await service.issuer.verify(token)
        visit.user = subject.encode().decode("latin-1")  # as it would arrive in a header
        visit.key, visit.group_policy = Key(_SIGNED_IN, id=settings.oidc.issuer), settings.policy_of(groups)
    elif token.startswith(user_links.PREFIX):
        await asyncio.to_thread(user_links.admit, service.masker.vault, token, scope["path"], visit)
    else:
        visit.key = await _gateway_key(service, token, headers, scope["path"])
        _name_person(settings, headers, scope, visit)
    if visit.policy and visit.policy not in settings.policies:
        raise Failure(403, "unknown_policy", "This key's policy is not in the gateway's configuration.")
    ours = _OUR_SECRETS if visit.key else _PAGE_SECRETS
    scope["headers"] = [pair for pair in scope["headers"] if pair[0] not in ours]
    visit.credential = (credential_of(visit.key) if visit.key else token) + (f"\n{visit.user}" if visit.user else "")


def lists_models(scope: Scope) -> bool:
    """Front ends ask for the models by themselves, and not always on behalf of a person."""
    return bool(scope["method"] == "GET" and scope["path"].endswith(_MODEL_LISTS))


async def _gateway_key(service: Service, token: str, headers: Headers, path: str) -> Key | None:
    """None if the proxy needs no key. The page's own codes tell it what to ask for."""
    key, has_keys = await asyncio.to_thread(service.keys.look_up, token)
    if key:
        return key
    is_required = has_keys or service.issuer is not None
    if path.startswith(paths.API):
        if is_required:
            raise Failure(401, "gateway_key_needed", "The page needs a valid key of this gateway.")
        if not tokens.is_valid(service.masker.vault, headers.get(tokens.HEADER, "")):
            raise Failure(401, "page_token_needed", "The page's token is missing or has expired. Run `nymgate ui`.")
    if is_required or token.startswith(PREFIX):
        needed = "one of its own keys or a sign-in token" if service.issuer else "one of its own keys"
        raise Failure(401, "invalid_api_key", f"This gateway needs {needed}, and this is not a valid one.")
    return None


def _name_person(settings: Settings, headers: Headers, scope: Scope, visit: Visit) -> None:
    """Read the user and group headers.

    Any key may name a user, which only divides its own conversations. Only a front end may name a group, since that can
    loosen the policy.
    """
    visit.user = headers.get(settings.user_header or "") or None
    is_front_end = visit.key is None or visit.key.name in settings.front_end_keys
    is_exempt = (scope["path"].startswith(_OPERATOR_PATHS) and scope["path"] != paths.SEND) or lists_models(scope)
    if settings.require_user_header and (is_front_end or not settings.front_end_keys) and not (visit.user or is_exempt):
        message = f"This gateway needs the header {settings.user_header} to say who is asking (require_user_header)."
        raise Failure(403, "user_header_needed", message)
    if not settings.group_header:
        return
    groups = _groups_in(headers.getlist(settings.group_header))
    if groups and not is_front_end:
        message = f"Only a key that is listed in front_end_keys may send the header {settings.group_header}."
        raise Failure(403, "group_header_not_allowed", message)
    if is_front_end:
        visit.group_policy = settings.policy_of(groups)


def _groups_in(lines: list[str]) -> list[str]:
    """Names between commas, in UTF-8, percent-encoded or not."""
    names = (unquote_to_bytes(name.encode("latin-1")).strip() for line in lines for name in line.split(","))
    return [name.decode(errors="replace") for name in names if name]
