"""Computes the keyed digests by which the vault knows texts."""

import sys
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from nymgate.app.masking.draft import Text
from nymgate.caches import MEGABYTE, Cache
from nymgate.detectors.scripts import has_unreadable_script
from nymgate.escapes import unescape
from nymgate.vault.store import Vault

_LINK_BYTES = 200
_FEWEST_CACHED = 16


class Digested(NamedTuple):
    digest: str
    may_hide_names: bool
    """The text is in a script that only the rules can read."""
    size: int


class Digests:
    """Clients send the whole history with every turn, so what was computed for it is cached."""

    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._texts: Cache[tuple[str, Text], Digested] = Cache(10 * MEGABYTE, lambda it: 300 + it.size)
        self._chains: Cache[tuple[str, ...], tuple[list[str], list[str]]] = Cache(
            2 * MEGABYTE, lambda it: _LINK_BYTES * len(it[0])
        )

    def of(self, caller: str, text: Text) -> str:
        # A tool's result and a message with the same words are masked differently. Other data differs in its flags.
        is_bare_data = text.is_data and not (text.by_model or text.must_parse or text.label)
        place = f"{text.by_model:d}{text.is_identifier:d}{text.must_parse:d}{text.label}"
        return self._vault.digest(caller, place, text.value, *["data"] * is_bare_data, *map(str, text.visible))

    def of_all(self, caller: str, texts: Sequence[Text]) -> list[Digested]:
        if len(texts) < _FEWEST_CACHED:
            return [self._read(caller, text) for text in texts]
        cached = self._texts.get
        return [cached((caller, text)) or self._texts.put((caller, text), self._read(caller, text)) for text in texts]

    def chain(self, start: str, digests: list[str]) -> list[str]:
        """`start`, and then for each of the digests one that stands for it and all before it."""
        key = start, *digests[:_FEWEST_CACHED]
        earlier, chain = self._chains.get(key) or ([], [start])
        if digests[: len(earlier)] != earlier:
            earlier, chain = [], [start]
        chain = [*chain[:-1], *accumulate(digests[len(earlier) :], self._vault.digest, initial=chain[-1])]
        if len(digests) >= _FEWEST_CACHED:
            self._chains.put(key, (digests, chain))
        return chain

    def _read(self, caller: str, text: Text) -> Digested:
        may_hide_names = not text.by_model and has_unreadable_script(unescape(text.value))
        return Digested(self.of(caller, text), may_hide_names, sys.getsizeof(text.value))
