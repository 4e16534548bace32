"""Values that a caller wants always masked, or never. They don't expire."""

import secrets
import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

import orjson

from nymgate.vault.store import Vault

Verdict = Literal["mask", "allow"]


class Correction(NamedTuple):
    id: str
    """Never used again, so the ids alone tell whether a caller's list has changed."""
    action: Verdict
    kind: str
    text: str


class CorrectionStore:
    """An owner is a caller's digest."""

    def __init__(self, vault: Vault) -> None:
        self._database = vault.database

    def ids(self, *owners: str) -> tuple[str, ...]:
        query = f"SELECT id FROM corrections WHERE owner IN ({','.join('?' * len(owners))}) ORDER BY id"
        with self._database.transaction(writes=False) as execute:
            return tuple(key for (key,) in execute(query, owners))

    def owners(self) -> list[str]:
        with self._database.transaction(writes=False) as execute:
            return [owner for (owner,) in execute("SELECT DISTINCT owner FROM corrections")]

    def all(self, owner: str) -> list[Correction]:
        """The latest first."""
        with self._database.transaction(writes=False) as execute:
            rows = execute("SELECT id, body FROM corrections WHERE owner = ? ORDER BY made DESC", [owner])
        return [
            Correction(key, *orjson.loads(self._database.unseal(body, "corrections", owner, key))) for key, body in rows
        ]

    def add(self, owner: str, action: Verdict, kind: str, text: str) -> Correction:
        key = secrets.token_hex(16)
        body = self._database.seal(orjson.dumps([action, kind, text]), "corrections", owner, key)
        with self._database.transaction(writes=True) as execute:
            [(latest,)] = execute("SELECT max(made) FROM corrections")
            made = max(time.time(), (latest or 0) + 0.001)  # it is the latest, whatever this replica's clock says
            execute("INSERT INTO corrections VALUES (?, ?, ?, ?)", [owner, key, made, body])
        return Correction(key, action, kind, text)

    def remove(self, owner: str, ids: Sequence[str]) -> int:
        with self._database.transaction(writes=True) as execute:
            delete = "DELETE FROM corrections WHERE owner = ? AND id = ? RETURNING 1"
            removed = sum(len(execute(delete, [owner, key])) for key in ids)
        if removed:
            self._database.purge()
        return removed
