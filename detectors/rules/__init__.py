"""The detector for everything that has a shape, a checksum or a label."""

from collections.abc import Iterator

from nymgate.types import Span

from . import codes, digits, network
from .page import Page

__all__ = ["Rules"]

# The most certain first: of two equal spans, the first gives the kind.
_FINDERS = (network.find, codes.find, digits.find, digits.find_in_words)


class Rules:
    """Finds personal data by rule. It keeps no state, so threads can share it."""

    def find(self, text: str) -> Iterator[Span]:
        """Every span in `text`, the most certain first. Spans may overlap."""
        page = Page(text)
        for find in _FINDERS:
            yield from find(page)
