"""A value that a later turn brings is masked in the earlier texts that hold it, and the rest are not read again."""

import pytest

from nymgate.app.masking.conversation import Conversation
from nymgate.app.masking.draft import Text, render
from nymgate.detectors.known import KnownValues
from nymgate.detectors.pipeline import Pipeline
from nymgate.detectors.policy import Policy
from nymgate.types import Span

PIPELINE = Pipeline({}, Policy("default", {}, ()), "")


@pytest.mark.parametrize(
    ("kind", "value", "earlier"),
    [
        ("PERSON", "Orla Oakeshott", "Oakeshott"),
        ("PERSON", "Orla Oakeshott", "Oakeshitt"),
        ("PERSON", "Юрий Щукин", "Shchukin"),
        ("PHONE", "07911 123456", "44 79 11 12 34 56"),
        ("DOB", "4 March 1985", "1985-03-04"),
        ("SECRET", "Hunter-22", "Hunter-22"),
        ("ORG", "Harbottle Crane Ltd", "harbottle crane"),
    ],
)
def test_only_a_text_that_may_hold_a_new_value_is_searched_again(kind, value, earlier, monkeypatch):
    conversation, searched, find = Conversation(repr), [], KnownValues.find
    monkeypatch.setattr(
        KnownValues, "find", lambda known, text, *rest: searched.append(text) or find(known, text, *rest)
    )
    texts = {text: Text(text) for text in ("Hello there.", f"See {earlier} today.", "Thanks, 20 times.")}
    found = {"ann@example.org": [Span(0, 15, "EMAIL")], value: [Span(0, len(value), kind)]}
    conversation.mask(texts, PIPELINE, lambda _: [])
    for turn in found:
        searched.clear()
        texts[turn] = Text(turn)
        conversation.mask(texts, PIPELINE, found.get)
    assert searched == [f"See {earlier} today.", value]
    masked = render(searched[0], conversation.passages[searched[0]].marks)
    assert masked in (f"See [{kind}_1] today.", f"See [{kind}_2] today.")
