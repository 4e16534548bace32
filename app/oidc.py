"""Checks tokens of the company's OpenID Connect issuer. No message quotes a token or one of its claims."""

import asyncio
import math
import time
from typing import Any, NamedTuple

import httpx

from nymgate.app.failure import Failure
from nymgate.app.formats.base import Json, dig
from nymgate.app.formats.framing import loads
from nymgate.app.logs import log_failure
from nymgate.app.settings import Oidc, SettingError, Settings, is_private_url
from nymgate.app.upstream.connection import Connector, is_untrusted

try:
    import jwt
except ImportError:
    raise SettingError('The setting oidc needs the oidc extra: pip install ".[oidc]"') from None

_FETCH_SECONDS = 5
_FRESH_SECONDS = 300
_USABLE_SECONDS = 3600  # while the issuer can't be reached
_PAUSE_SECONDS = 1  # between fetches, so that made-up key ids can't flood the issuer
_CLOCK_SKEW_SECONDS = 30
# The first that fits names the cause.
_CAUSES: dict[type[Exception], str] = {
    jwt.ExpiredSignatureError: "it has expired",
    jwt.ImmatureSignatureError: "it is not valid yet, so check the clocks",
    jwt.InvalidAudienceError: "it is for another audience (the setting oidc.audience)",
    jwt.InvalidIssuerError: "it is from another issuer (the setting oidc.issuer)",
    jwt.InvalidAlgorithmError: "its algorithm is not among oidc.algorithms",
    jwt.MissingRequiredClaimError: "it lacks one of the claims iss, aud, exp and sub",
    jwt.InvalidSignatureError: "its signature is wrong",
    Exception: "it is malformed",
}


class Person(NamedTuple):
    subject: str
    groups: list[str]


class Issuer:
    """Keeps the issuer's public keys, and fetches them again when they are old or a token names a new one."""

    def __init__(self, settings: Settings, oidc: Oidc) -> None:
        self._settings = settings.model_copy(update={"upstream_proxy": None})
        self._oidc = oidc
        self._keys: list[jwt.PyJWK] = []
        self._failure: Failure | None = None
        self._fetched_at = self._tried_at = -math.inf
        self._fetching = asyncio.Lock()

    async def verify(self, token: str) -> Person:
        try:
            claims = await self._claims(token)
        except (jwt.PyJWTError, TypeError) as error:  # TypeError: the key is not of the algorithm's kind
            raise _invalid(next(cause for kind, cause in _CAUSES.items() if isinstance(error, kind))) from None
        if not (claims["sub"] and claims["sub"].isprintable()):
            raise _invalid("its subject is empty, or is not one line of text")
        return Person(claims["sub"], self._groups(claims))

    async def fetch_keys(self) -> list[jwt.PyJWK]:
        """The signing keys that the issuer publishes now."""
        issuer = self._oidc.issuer
        discovery = await self._fetch(f"{issuer.rstrip('/')}/.well-known/openid-configuration")
        if (named := discovery.get("issuer")) != issuer:
            raise _unavailable(f"calls itself {named!r:.200}, and oidc.issuer must be exactly that")
        if not is_private_url(url := str(discovery.get("jwks_uri"))):
            raise _unavailable("names no https:// address for its keys")
        try:
            keys = jwt.PyJWKSet.from_dict(await self._fetch(url)).keys
        except jwt.PyJWTError:
            keys = []
        if not (keys := [key for key in keys if key.key_type != "oct" and key.public_key_use in (None, "sig")]):
            raise _unavailable("publishes no usable signing key")
        return keys

    async def _claims(self, token: str) -> Json:
        oidc, unverified = self._oidc, jwt.decode_complete(token, options={"verify_signature": False})
        # These are checked twice, since they need no key and so no call to the issuer.
        if unverified["header"].get("alg") not in oidc.algorithms:
            raise jwt.InvalidAlgorithmError
        if unverified["payload"].get("iss") != oidc.issuer:
            raise jwt.InvalidIssuerError
        key = await self._key(unverified["header"].get("kid"))
        return jwt.decode(
            token,
            key.key,
            oidc.algorithms,
            {"require": ["iss", "aud", "exp", "sub"]},
            issuer=oidc.issuer,
            audience=oidc.audience,
            leeway=_CLOCK_SKEW_SECONDS,
        )

    def _groups(self, claims: Json) -> list[str]:
        name = self._oidc.groups_claim
        if dig(claims, "_claim_names", name):  # as Entra ID does for a person in very many groups
            raise _invalid("it only points to its groups, so its policy is unknown")
        groups: Any = claims.get(name) or dig(claims, *name.split(".")) or []
        return list(map(str, groups if isinstance(groups, list | dict) else [groups]))

    async def _key(self, key_id: str | None) -> jwt.PyJWK:
        asked_at = time.monotonic()
        is_due = asked_at - self._tried_at > _FRESH_SECONDS and not self._fetching.locked()
        if is_due or not self._known(key_id):
            async with self._fetching:
                if self._tried_at < asked_at:  # otherwise a fetch began while this request waited
                    await self._refresh()
        if key := self._known(key_id):
            return key
        raise self._failure.with_traceback(None) if self._failure else _invalid("the issuer has no such signing key")

    def _known(self, key_id: str | None) -> jwt.PyJWK | None:
        """A token need not name its key if the issuer has only one."""
        fitting = [key for key in self._keys if key_id in (key.key_id, None)]
        return fitting[0] if len(fitting) == 1 and time.monotonic() - self._fetched_at < _USABLE_SECONDS else None

    async def _refresh(self) -> None:
        await asyncio.sleep(max(0, self._tried_at + _PAUSE_SECONDS - time.monotonic()))
        self._tried_at = time.monotonic()
        try:
            self._keys, self._fetched_at, self._failure = await self.fetch_keys(), self._tried_at, None
        except Failure as failure:
            log_failure(failure)
            self._failure = failure

    async def _fetch(self, url: str) -> Json:
        # Making a transport reads the certificates from disk.
        transport = await asyncio.to_thread(lambda: Connector(self._settings, httpx.URL(url)).transport())
        try:
            async with asyncio.timeout(_FETCH_SECONDS), httpx.AsyncClient(transport=transport) as client:
                response = await client.get(url)
        except (httpx.RequestError, TimeoutError) as error:
            untrusted = "has a certificate that is not trusted. For a company's own CA, set ca_bundle"
            raise _unavailable(untrusted if is_untrusted(error) else f"can't be reached at {url}") from None
        if not response.is_success or (document := loads(response.content)) is None:
            raise _unavailable(f"has no JSON document at {url} (HTTP {response.status_code})")
        return document


def _invalid(cause: str) -> Failure:
    return Failure(401, "invalid_token", f"The sign-in token is refused: {cause}.")


def _unavailable(cause: str) -> Failure:
    return Failure(503, "issuer_unavailable", f"The OpenID Connect issuer {cause}.", retry_after=_FETCH_SECONDS)
