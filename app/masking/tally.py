"""Counts the values that a request adds to its conversation, for the audit log and the page."""

from collections import Counter
from collections.abc import Sequence

from nymgate.app.masking.draft import Text
from nymgate.app.masking.masker import MaskedTexts
from nymgate.app.visit import Visit


def new_values(masked: MaskedTexts, history: Sequence[Text], others: Sequence[Text] = ()) -> Counter[str]:
    """The different values, by type, in what follows the model's last reply. In a first request, those in all of it."""
    end = len(history)
    while end and history[end - 1].by_model:  # the beginning of a reply that the model is to finish
        end -= 1
    start = next((index + 1 for index in reversed(range(end)) if history[index].by_model), 0)
    values = {
        (mark.placeholder, "" if mark.mention else text.value[mark.start : mark.end])  # redacted ones share a number
        for text in (history[start:] if start else [*history, *others])
        for mark in masked.passages[text].marks
    }
    return Counter(placeholder.kind for placeholder, _ in values)


def tally(visit: Visit, masked: MaskedTexts, texts: Sequence[Text]) -> None:
    """Note on the visit what was masked in a request that consists of these texts."""
    visit.masked.update(mark.placeholder.kind for text in texts for mark in masked.passages[text].marks)
    visit.new, visit.position = new_values(masked, texts), masked.position
