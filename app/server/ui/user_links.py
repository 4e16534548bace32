"""Lets one user of a front end open the page without the front end's key, by a token that the vault signs."""

import hmac
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode

import orjson

from nymgate.app.failure import Failure
from nymgate.app.server.ui.paths import API, SEND
from nymgate.app.server.ui.tokens import HOURS
from nymgate.app.visit import Visit
from nymgate.vault import callers
from nymgate.vault.store import Vault

PREFIX = f"{callers.PREFIX}user."

# A link can't renew itself. Nor can it reach a model, since the user's groups are known only to the front end.
_CLOSED = frozenset({API + "link", SEND, API + "models"})


def issue(vault: Vault, visit: Visit, seconds: float = HOURS * 3600) -> str:
    if not (visit.key and visit.user and _key_in_force(vault, visit.key.id)):
        raise Failure(400, "user_needed", "A link needs a gateway key, and a user's id in the header user_header.")
    claims = orjson.dumps([visit.key.id, visit.user, visit.group_policy, int(time.time() + seconds)])
    return _signed(vault, urlsafe_b64encode(claims).decode().rstrip("="))


def admit(vault: Vault, token: str, path: str, visit: Visit) -> None:
    """Make the token's user the visit's caller, or refuse the request."""
    claims = token.removeprefix(PREFIX).partition(".")[0]
    if hmac.compare_digest(token.encode(), _signed(vault, claims).encode()):
        key_id, user, policy, expiry = orjson.loads(urlsafe_b64decode(claims + "=="))
        if time.time() < expiry and (key := _key_in_force(vault, key_id)):
            if not path.startswith(API) or path in _CLOSED:
                raise Failure(403, "link_only", "This link opens your own data on the page. It can't reach a model.")
            visit.key, visit.user, visit.group_policy = key, user, policy
            return
    raise Failure(401, "gateway_key_needed", "This link is not valid, or has expired. Ask for a new one.")


def _key_in_force(vault: Vault, key_id: str) -> callers.Key | None:
    return next((key for key, is_active in callers.Keys(vault).all() if is_active and key.id == key_id), None)


def _signed(vault: Vault, claims: str) -> str:
    return f"{PREFIX}{claims}.{vault.digest('user link', claims)}"
