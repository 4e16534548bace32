"""What the back ends share. These tests need none of their libraries."""

import sys
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nymgate.detectors import registry
from nymgate.detectors.backends.huggingface import read_tags, whole_words
from nymgate.detectors.backends.labels import kind_of
from nymgate.detectors.backends.loading import cached_first
from nymgate.detectors.backends.windows import windows
from nymgate.types import NymgateError


@settings(derandomize=True, deadline=None)
@given(st.text("aя, \n", max_size=400), st.integers(2, 60), st.integers(1, 100))
def test_windows_fit_and_cover_the_text(text, most_bytes, longest):
    ranges = list(windows(text, longest, lambda window: len(window.encode()) <= most_bytes))
    assert {index for start, end in ranges for index in range(start, end)} == set(range(len(text)))
    assert all(len(text[start:end].encode()) <= most_bytes and end - start <= longest for start, end in ranges)


def test_windows_overlap_and_keep_words_whole():
    text = "word " * 200
    ranges = list(windows(text, 101, lambda _: True))
    assert all(end - start >= 20 for (_, end), (start, _) in pairwise(ranges))
    assert {word for start, end in ranges for word in text[start:end].split()} == {"word"}


def test_a_window_that_holds_nothing_is_an_error():
    with pytest.raises(NymgateError, match="too small"):
        list(windows("some text", 100, lambda _: False))


@pytest.mark.parametrize(
    ("label", "kind"),
    [("PER", "PERSON"), ("last name", "PERSON"), ("blood-group", "BLOOD_GROUP"), ("ФИО", "ID"), ("text", "ID")],
)
def test_every_label_has_a_type(label, kind):
    assert kind_of(label) == kind


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ("Ann/B-PER | Lee/I-PER | left/O", ["Ann Lee"]),
        ("Ann/B-PER | Bob/B-PER", ["Ann", "Bob"]),
        ("Ann/I-PER | and/O | Bob/I-PER", ["Ann", "Bob"]),
        ("Ok/B-PER |on/B-PER |kwo/O", ["Okonkwo"]),
        ("Ok/O |on/I-PER |kwo/O", ["Okonkwo"]),
        ("Ann/B-FIRST_NAME | Lee/B-LAST_NAME", ["Ann Lee"]),
        ("Lee/B-PER |-/O |Hale/B-PER", ["Lee-Hale"]),
        ("Lee/B-PER | -/O | Hale/B-PER", ["Lee", "Hale"]),
        ("Ann/S-PER | Acme/I-ORG", ["Ann", "Acme"]),
    ],
)
def test_tokens_become_whole_words(tokens, expected):
    pieces, names = zip(*(token.split("/") for token in tokens.split(" |")), strict=True)
    tags = read_tags(dict(enumerate([*names, "O"])), {})
    text = "".join(pieces)
    tagged = [(len("".join(pieces[:n])), len("".join(pieces[: n + 1])), tag) for n, tag in tags.items()]
    assert [text[span.start : span.end] for span in whole_words(text, tagged)] == expected


def test_nameless_labels_must_be_mapped():
    names = {0: "LABEL_0", 1: "LABEL_1"}
    with pytest.raises(NymgateError, match="ordinary text"):
        read_tags(names, {})
    with pytest.raises(NymgateError, match="no label LABEL_2"):
        read_tags(names, {"LABEL_2": "PERSON"})
    assert [tag.kind for tag in read_tags(names, {"LABEL_0": "O", "LABEL_1": "PERSON"}).values()] == ["PERSON"]


@pytest.mark.parametrize(("cached", "expected"), [(True, [True]), (False, [True, False])])
def test_the_hub_is_asked_only_for_what_is_not_cached(cached, expected):
    calls = []

    def load(source, offline):
        calls.append(offline)
        if offline and not cached:
            raise FileNotFoundError
        return source

    assert cached_first("team/model", load) == "team/model"
    assert calls == expected


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("gliner", {}, r"nymgate\[gliner\]"),
        ("huggingface", {"model": "team/model"}, r"nymgate\[huggingface\]"),
        ("pii-guard", {}, "github.com/redmadrobot-rnd/pii-guard"),
        ("huggingface", {}, "model: Missing"),
        ("gliner", {"device": "gpu"}, "device: .*'cuda'"),
        ("gliner", {"treshold": 0.3}, "treshold: Unexpected"),
        ("gliner", {"threshold": 50}, "threshold"),
        ("gliner", {"labels": {}}, "labels"),
        ("gliner", {"labels": {"person": "name"}}, "Latin capitals"),
        ("pii-guard", {"url": "localhost:8080"}, "url"),
        ("pii-guard", {"api_key": "hunter2"}, "not both"),
        ("pii-guard", {"api_key": ["hunter2"]}, "api_key"),
    ],
)
def test_a_failed_start_names_its_cause(name, options, message, monkeypatch):
    for library in ("gliner", "torch", "transformers", "pii_guard"):
        monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(NymgateError, match=message) as caught:
        registry.load(name, options)
    assert "hunter2" not in str(caught.value)
