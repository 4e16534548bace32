"""`<nomask>Leeds</nomask>` in the user's own message sends that one occurrence as it is, without the tags."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from nymgate.app.masking.draft import Text
from nymgate.detectors.policy import EXCUSABLE, Policy
from nymgate.types import Span

TAG = "<nomask>"
# Short and on one line, so that tags in two pasted documents can't uncover what lies between them.
_TAGGED = re.compile(r"<nomask>((?:(?!</?nomask>).){1,200})</nomask>")


def without_tags(text: Text) -> Text:
    """The text without its tags, and with the places that they marked. Only a user's own message has any."""
    if TAG not in text.value or text.is_instruction or not text.is_the_users():
        return text
    value, visible = "", []
    for index, piece in enumerate(_TAGGED.split(text.value)):
        visible += [(len(value), len(value) + len(piece))] * (index % 2)
        value += piece
    return text._replace(value=value, visible=tuple(visible))


def outside_visible(text: Text, spans: Iterable[Span], policy: Policy) -> Iterator[Span]:
    """What is left of the spans. A type that is blocked or redacted is never uncovered."""
    for span in spans:
        pieces, start = [], span.start
        for low, high in text.visible if policy.action(span.kind) in EXCUSABLE else ():
            if low < span.end and span.start < high:
                pieces.append((start, low))
                start = high
        if not pieces:
            yield span
            continue
        for low, high in [*pieces, (start, span.end)]:
            if words := re.search(r"(?s)\w(?:.*\w)?", text.value[low:high]):
                yield replace(span, start=low + words.start(), end=low + words.end())
