"""The rule-based detector, which finds every value that has a shape, a checksum or a label.

A `Document` finds the labels and the triggers once. A pattern runs only if the text has its trigger, and then only
near a cheap anchor. Every repetition is bounded or possessive, so time is linear in the text.
"""

from nymgate.detectors.rules import (
    accounts,
    addresses,
    after_names,
    codes,
    commands,
    credentials,
    dates,
    devices,
    digits,
    fields,
    network,
    organisations,
    people,
)
from nymgate.detectors.rules.document import Document
from nymgate.types import STRICT_KINDS, Span

__all__ = ["Rules"]

# The most certain first: of two equal spans, the first gives the kind.
_FINDERS = (
    credentials.find,
    commands.find,
    network.find,
    devices.find,
    accounts.find,
    codes.find,
    fields.find,
    digits.find,
    digits.find_in_words,
    addresses.find,
)
# These ask whether the finders above saw personal data nearby.
_LATER_FINDERS = (organisations.find, people.find, after_names.find)


class Rules:
    """Finds personal data by rule. It keeps no state, so threads can share it."""

    def find(self, text: str, *, with_dates: bool = True, beside_russian: bool = False) -> list[Span]:
        """Every span in `text`, the most certain first. Spans may overlap.

        Ordinary dates are left out unless `with_dates`. `beside_russian` says that the text is a section of a longer
        one that has Russian in it.
        """
        doc = Document(text, beside_russian)
        if doc.is_plain:
            return []
        spans = [span for find in _FINDERS for span in find(doc)]
        doc.personal_data = sorted(span.start for span in spans if span.kind not in STRICT_KINDS)
        spans += (span for find in _LATER_FINDERS for span in find(doc))
        spans += dates.find(doc) if with_dates else ()
        return list(dict.fromkeys(sorted(spans, key=lambda span: span.kind == "ID")))  # Any other kind says more.
