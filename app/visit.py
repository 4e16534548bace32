"""The metadata of one request, for logs and metrics: its caller, counts and outcome. It holds none of its text."""

import secrets
import time
from collections import Counter
from contextvars import ContextVar
from dataclasses import dataclass, field

from nymgate.vault.callers import Key
from nymgate.vault.store import Position

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


@dataclass
class Visit:
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    started: float = field(default_factory=time.perf_counter)
    credential: str = ""
    """Owns the conversations. It is secret unless it comes from a gateway key."""
    key: Key | None = None
    user: str | None = None
    """The person's id, from `user_header` or a sign-in token. It is never logged."""
    group_policy: str | None = None
    route: str | None = None
    upstream: str | None = None
    masked: Counter[str] = field(default_factory=Counter)
    """Mentions, by type, the history's included."""
    new: Counter[str] = field(default_factory=Counter)
    """Different values, by type, without the history's."""
    position: Position | None = None
    """Where the request's conversation stands in the vault."""
    is_shadow: bool = False
    """The request left unchanged, and `masked` counts what would have been masked."""
    would_refuse: str | None = None
    """In shadow mode, the code of the error that the request would have got."""
    restored: int = 0
    invented: int = 0
    withheld: int = 0
    """Values that were not restored, because they stood in a link to a host that nobody had named."""
    may_miss_names: bool = False
    added_seconds: float | None = None
    """From the request's arrival until it was ready to leave."""
    status: int | None = None
    outcome: str = "client_left"
    """`ok`, `upstream_error`, or the code of the proxy's own error."""

    @property
    def policy(self) -> str | None:
        return self.group_policy or (self.key.policy if self.key else None)


def credential_of(key: Key) -> str:
    """No header can hold this character, so no client can pose as a key by sending its id."""
    return f"\0{key.id}"
