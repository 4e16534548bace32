"""Tells when a reply repeats the source, and which mention it has come to."""

from bisect import bisect_right
from collections import defaultdict

from nymgate.restore.surroundings import unescape
from nymgate.types import EDGE, Entity, Mention

_ENOUGH = 10  # shared characters that are no coincidence
_MOST_COMPARED = 64


class Echo:
    """Follows one entity's mentions through one reply. A look-up compares a bounded number of them."""

    def __init__(self, entity: Entity) -> None:
        self._mentions = entity.mentions
        self._contexts = [unescape(mention.before) for mention in entity.mentions]
        self._by_ending: defaultdict[str, list[int]] = defaultdict(list)
        for index, context in enumerate(self._contexts):
            self._by_ending[context[-_ENOUGH:]].append(index)
        self._last = -1

    def repeated(self, before: str) -> Mention | None:
        """The mention that followed these same words in the source."""
        indexes = self._by_ending.get(before[-_ENOUGH:])
        if not indexes:
            return None
        # Among equals, a reply that starts as a message did repeats the latest; otherwise it moves on in order.
        if before.startswith(EDGE) and self._last < 0:
            latest = [index for index in indexes[-_MOST_COMPARED:] if self._contexts[index] == before]
            self._last = latest[-1] - 1 if latest else -1
        onward = bisect_right(indexes, self._last)
        candidates = (indexes[onward : onward + _MOST_COMPARED] + indexes[:_MOST_COMPARED])[:_MOST_COMPARED]
        self._last = max(candidates, key=lambda index: _shared_ending(before, self._contexts[index]))
        return self._mentions[self._last]


def _shared_ending(one: str, other: str) -> int:
    if one.endswith(other):
        return len(other)
    pairs = enumerate(zip(reversed(one), reversed(other), strict=False))
    return next((count for count, (a, b) in pairs if a != b), len(one))
