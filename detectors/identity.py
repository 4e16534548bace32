"""Tells which mentions are one entity."""

import re
from collections.abc import Hashable
from dataclasses import replace

from nymgate.detectors.people import People
from nymgate.detectors.phrases import WORD, fold
from nymgate.detectors.view import plain
from nymgate.language.organisations import core_of
from nymgate.types import Mention, Placeholder

_EXACT_KINDS = frozenset({"SECRET", "TEXT"})
_SIGNS_MATTER = frozenset({"EMAIL", "USERNAME", "IP"})
_WORDY_KINDS = frozenset({"ADDRESS", "DOB", "DATE"})
_NATIONAL_PREFIX = re.compile(r"^(?:(?:00)?(?:440?|7)|8|0)(?=\d{10}$)")


class Identities:
    """The entities of one conversation, each under a key, and the placeholders that they have been given."""

    def __init__(self) -> None:
        self.placeholders: dict[Hashable, Placeholder] = {}
        self._people = People()
        self._person_of: dict[Placeholder, int] = {}

    def key(self, kind: str, mention: Mention) -> Hashable:
        """The key of the entity that a new mention names. Longer mentions should be asked about first."""
        if kind == "PERSON":
            return self._people.identify(replace(mention, text=plain(mention.text)))
        return _value_key(kind, mention.text)

    def bind(self, key: Hashable, placeholder: Placeholder) -> None:
        self.placeholders.setdefault(key, placeholder)
        if isinstance(key, int):
            self._person_of[placeholder] = key

    def recall(self, placeholder: Placeholder, mention: Mention) -> None:
        """Take in a mention that was stored with its placeholder."""
        if placeholder.kind == "PERSON":
            known = self._person_of.get(placeholder)
            self.bind(self._people.add(replace(mention, text=plain(mention.text)), known), placeholder)
        else:
            self.bind(_value_key(placeholder.kind, mention.text), placeholder)


def _value_key(kind: str, value: str) -> tuple[str, str]:
    if kind in _EXACT_KINDS:
        return kind, value
    folded = fold(plain(value))
    words = WORD.findall(folded)
    if kind in _SIGNS_MATTER or not words:
        return kind, folded
    if kind == "ORG":
        return kind, " ".join(WORD.findall(core_of(folded))) or folded
    if kind in _WORDY_KINDS:
        return kind, " ".join(words)
    compact = "".join(words)
    return kind, _NATIONAL_PREFIX.sub("", compact) if kind == "PHONE" else compact
