"""Gateway keys, stored as keyed hashes, and limits on rate and concurrency that hold across replicas."""

import math
import secrets
import time
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

import orjson

from nymgate.types import NymgateError
from nymgate.vault.store import Vault

PREFIX = "nym-"
LEASE_SECONDS = 30
"""A lease that is not renewed lapses after this long, so a replica that dies keeps no key waiting."""
_MINUTE = 60
# Writing a row of the holder's own makes replicas take turns.
_TAKE_TURN = "INSERT INTO leases VALUES (?, '', ?, 0) ON CONFLICT (id) DO UPDATE SET started = excluded.started"
_RECENT = "SELECT count(*), min(started) FROM leases WHERE holder = ? AND started >= ?"
_RUNNING = "SELECT count(*) FROM leases WHERE holder = ? AND expires > ?"

Lease = list[str]
"""The ids of a running request's rows, one for each limit."""


class Limit(NamedTuple):
    who: str
    """How a refusal names the holder."""
    holder: str
    requests_a_minute: int | None
    concurrency: int | None


@dataclass(frozen=True)
class Key:
    name: str
    policy: str | None = None
    is_admin: bool = False
    requests_a_minute: int | None = None
    concurrency: int | None = None
    created: float = field(default_factory=time.time)
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    """Owns the conversations, so a later key of the same name inherits none."""

    @property
    def limit(self) -> Limit:
        return Limit("This key", self.id, self.requests_a_minute, self.concurrency)


class OverLimit(NymgateError):
    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.seconds = seconds


class Keys:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._database = vault.database

    def create(self, key: Key) -> str:
        """Store the key, and return its token, which is never available again."""
        token = PREFIX + secrets.token_urlsafe(32)
        digest = self._vault.digest("key", token)
        row = [
            digest,
            self._vault.digest("key name", key.name),
            self._database.seal(orjson.dumps(asdict(key)), "keys", digest),
        ]
        with self._database.transaction(writes=True) as execute:
            if not execute("INSERT INTO keys VALUES (?, ?, ?) ON CONFLICT DO NOTHING RETURNING 1", row):
                raise NymgateError("A key of that name exists. Revoke it first, or choose another name.")
        return token

    def revoke(self, name: str) -> None:
        """The row stays: a gateway that has ever had a key never opens to everyone again."""
        revoke = "UPDATE keys SET active_name = NULL WHERE active_name = ? RETURNING 1"
        with self._database.transaction(writes=True) as execute:
            if not execute(revoke, [self._vault.digest("key name", name)]):
                raise NymgateError("There is no active key of that name.")

    def all(self) -> list[tuple[Key, bool]]:
        """Each key that has ever existed, oldest first, and whether it is in force."""
        with self._database.transaction(writes=False) as execute:
            rows = execute("SELECT digest, body, active_name FROM keys")
        return sorted(
            ((self._key(digest, body), bool(active)) for digest, body, active in rows), key=lambda it: it[0].created
        )

    def look_up(self, token: str) -> tuple[Key | None, bool]:
        """The key in force with this token, and whether keys are required."""
        digest = self._vault.digest("key", token)
        query = """SELECT (SELECT body FROM keys WHERE digest = ? AND active_name IS NOT NULL),
            EXISTS (SELECT 1 FROM keys)"""
        with self._database.transaction(writes=False) as execute:
            [(body, are_required)] = execute(query, [digest])
        return self._key(digest, body) if body else None, bool(are_required)

    def lease(self, *limits: Limit) -> Lease:
        """Count a request against all of these limits, or against none and raise `OverLimit`.

        The widest comes first: a key's limit, and then that of a person behind the key.
        """
        lease, now = [secrets.token_hex(8) for _ in limits], time.time()
        with self._database.transaction(writes=True) as execute:
            execute(_TAKE_TURN, [limits[0].holder, now])
            for row, limit in zip(lease, limits, strict=True):
                [(recent, oldest)] = execute(_RECENT, [limit.holder, now - _MINUTE])
                if limit.requests_a_minute and recent >= limit.requests_a_minute:
                    wait = max(1, math.ceil(oldest + _MINUTE - now))
                    raise OverLimit(f"{limit.who} may make {limit.requests_a_minute} requests a minute.", wait)
                [(running,)] = execute(_RUNNING, [limit.holder, now])
                if limit.concurrency and running >= limit.concurrency:
                    raise OverLimit(f"{limit.who} may have {limit.concurrency} requests running at once.", 1)
                execute("INSERT INTO leases VALUES (?, ?, ?, ?)", [row, limit.holder, now, now + LEASE_SECONDS])
        return lease

    def renew(self, lease: Lease) -> None:
        self._set_expiry(lease, time.time() + LEASE_SECONDS)

    def release(self, lease: Lease) -> None:
        self._set_expiry(lease, 0)

    def drop_old_leases(self) -> None:
        """Delete those that no limit counts any more."""
        now = time.time()
        with self._database.transaction(writes=True) as execute:
            execute("DELETE FROM leases WHERE started < ? AND expires < ?", [now - _MINUTE, now])

    def _set_expiry(self, lease: Lease, expires: float) -> None:
        with self._database.transaction(writes=True) as execute:
            for row in lease:
                execute("UPDATE leases SET expires = ? WHERE id = ? AND expires > 0", [expires, row])

    def _key(self, digest: str, body: bytes) -> Key:
        return Key(**orjson.loads(self._database.unseal(body, "keys", digest)))
