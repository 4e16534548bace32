"""Whatever the text, the rules give sound spans."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nymgate.detectors.rules import Rules
from nymgate.detectors.rules.labels import find_labels
from nymgate.detectors.rules.vocabulary import LABELS
from nymgate.types import KINDS

PIECES = [
    *("ФИО", "name", "dob", "password", "token", "ИНН", "address", "отчество", "ул.", "ООО", "Ltd"),
    *("Ann", "Иван", "İ", "ё", "two", "12.05.1984", "4510", "123456", "a1B2"),
    *" \n\r\t,;|:=\"'«»()@+-/.\\",
    ": ",
    ", ",
    ") values (",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text(max_size=40))
def test_spans_lie_in_the_text_and_have_a_known_kind(text):
    for span in Rules().find(text):
        assert 0 <= span.start < span.end <= len(text)
        assert span.kind in KINDS
        assert span.source


@pytest.mark.parametrize("filler", ["word " * 2000, "a,b;c" * 300, "1 " * 3000, "password=" * 500, "a@" * 2000])
def test_a_value_after_long_filler_is_found(filler):
    text = f"{filler}\nSurname: Rudd"
    assert "Rudd" in [text[span.start : span.end] for span in Rules().find(text)]


@pytest.mark.parametrize("prefix", ["Bearer ", "token=", 'api_key: "'])
def test_a_long_token_is_masked_to_its_end(prefix):
    token = "a1B2" * 2000
    assert [(span.start, span.end) for span in Rules().find(prefix + token)] == [(len(prefix), len(prefix + token))]


def test_every_plain_label_is_read_as_its_topic():
    entries = [(entry.strip(), topic) for topic, listed in LABELS.items() for entry in listed.split(";")]
    plain = [(entry.replace("~", "").replace("NO", "number"), topic) for entry, topic in entries]
    plain = [(entry, topic) for entry, topic in plain if entry.replace(" ", "").isalpha()]
    assert [(entry, [label.topic for label in find_labels(entry)]) for entry, _ in plain] == [
        (entry, [topic]) for entry, topic in plain
    ]
