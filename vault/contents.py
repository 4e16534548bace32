"""The values that a conversation holds, for showing it to its owner."""

from collections.abc import Iterable
from contextlib import suppress

from nymgate.caches import MEGABYTE, Cache
from nymgate.types import OWN_TEXT, Placeholder
from nymgate.vault.errors import Conflict
from nymgate.vault.store import Position, Vault

Values = dict[Placeholder, str]

_FIRST_RECORDS, _FIRST_VALUES = 8, 5

_openings: Cache[Position, Values] = Cache(4 * MEGABYTE, lambda it: sum(200 + 2 * len(text) for text in it.values()))


def values_at(vault: Vault, position: Position) -> Values:
    """The first wording of each entity, in the order of their appearance. A deleted conversation has none."""
    values: Values = {}
    with suppress(Conflict):
        for passage in vault.read(position):
            for mark in passage.marks:
                if mark.mention and mark.placeholder.kind != OWN_TEXT:
                    values.setdefault(mark.placeholder, mark.mention.text)
    return values


def first_values(vault: Vault, position: Position) -> Values:
    """A few, which tell a conversation from others. Only the beginning of its log is read, and only once."""
    opening = position._replace(number=min(position.number, _FIRST_RECORDS))
    if (known := _openings.get(opening)) is not None:
        return known
    return _openings.put(opening, dict(list(values_at(vault, opening).items())[:_FIRST_VALUES]))


def wordings(vault: Vault, logs: Iterable[Position]) -> set[str]:
    """Every way in which these logs spell a value, in lower case."""
    found: set[str] = set()
    for log in logs:
        with suppress(Conflict):
            found.update(mark.mention.text.lower() for it in vault.read(log) for mark in it.marks if mark.mention)
    return found
