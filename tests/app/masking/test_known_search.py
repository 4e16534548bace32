"""A value that a later turn brings is masked in the earlier texts that hold it, and the rest are not read again."""

import random
import re
from pathlib import Path

import pytest

from nymgate.app.masking.conversation import Conversation
from nymgate.app.masking.draft import Text, render
from nymgate.detectors.known import KnownValues
from nymgate.detectors.pipeline import Pipeline
from nymgate.detectors.policy import Policy
from nymgate.detectors.view import View
from nymgate.detectors.word_index import WordIndex
from nymgate.language.spelling import latin
from nymgate.types import Span

PROMPTS = Path(__file__).parents[3] / "training" / "prompts"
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


def respelt(value, draw):
    at = draw.randrange(len(value))
    return draw.choice(
        [
            value.upper(),
            value.lower(),
            latin(value),
            value[:at] + value[at] + value[at:],
            value[:at] + " " + value[at:],
            value.replace(" ", draw.choice(["", "_", "\n", "\xa0"])),
            value.replace("е", "ё"),
            draw.choice(value.split()) + draw.choice(["", "у", "ой", "s", "Id"]),
            draw.choice(["get", "8", "\ud800"]) + value,
        ]
    )


def test_the_index_names_every_text_in_which_a_search_would_find_the_value():
    marked = "".join(path.read_text(encoding="utf-8") for path in sorted(PROMPTS.glob("*.txt")))
    draw, count = random.Random(1), 0
    for kind, value in draw.sample(re.findall(r"‹(\w+):([^›]+)›", marked), 200):
        known, index = KnownValues(), WordIndex()
        known.learn(kind, value)
        for _ in range(10):
            text = View(f"Ask {respelt(respelt(value, draw), draw)} today.").text
            index.add(text, text)
        found = {text for text in index.names if any(known.find(text, is_restored=True))}
        assert found <= known.texts_to_search(index)
        count += len(found)
    assert count > 500
