"""A trigger only saves work: with every trigger taken as present, the rules find the same."""

import re
from pathlib import Path

import pytest

from nymgate.detectors.rules import Rules, document, triggers
from nymgate.detectors.view import View

PROMPTS = Path(__file__).parents[2] / "training" / "prompts"


def test_triggers_lose_no_value(monkeypatch):
    files = [path.read_text(encoding="utf-8") for path in sorted(PROMPTS.glob("*.txt"))]
    texts = [re.sub(r"‹\w+:|›", "", text) for listed in files for text in listed.split("\n%%\n")][::8]
    found = list(map(Rules().find, texts))
    monkeypatch.setattr(document, "find_triggers", lambda _: set(triggers._patterns.values()))
    assert sum(map(len, found)) > 300
    assert [text for text, spans in zip(texts, found, strict=True) if Rules().find(text) != spans] == []


@pytest.mark.parametrize("text", ["I live at 12 Tanner STreet", "plate А१२३ВС", "ping fenella#৪৫৮৮ on Discord"])
def test_an_odd_spelling_that_a_rule_accepts_sets_off_its_trigger(text):
    assert Rules().find(View(text).text)


@pytest.mark.parametrize(
    ("pattern", "text"), [(r"@\w+\.", "@почта.рф"), (r"[\w.]{3}!", "ёжё!"), (r"ой\b", "ой!"), (r"1\s2", "1\u20282")]
)
def test_a_trigger_knows_every_alphabet(pattern, text, monkeypatch):
    monkeypatch.setattr(triggers, "_patterns", {})
    monkeypatch.setattr(triggers, "_automata", triggers._automata.__wrapped__)
    number = triggers.trigger(pattern)
    assert (triggers.find_triggers(f"\ud800{text}"), triggers.find_triggers("other")) == ({number}, set())
