"""A long text is read by section: nothing is lost at a cut, and only what changed is read again."""

import base64
import json
import random
import re
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

from nymgate import caches, pacing
from nymgate.detectors import sections
from nymgate.detectors.pipeline import Pipeline, Subject
from nymgate.detectors.policy import Policy
from nymgate.detectors.rules import Rules
from nymgate.detectors.view import View
from nymgate.types import Span


def filler(length, gap="\n", seed=1):
    draw = random.Random(seed)
    words = "lorem ipsum dolor sit amet sed magna aliqua enim minim veniam quis".split()
    return gap.join(" ".join(draw.choices(words, k=9)) for _ in range(length // 45))[:length]


class Counter:
    """Stands for the tagger, and notes what it is given."""

    def __init__(self):
        self.batches = []

    def find(self, text):
        raise AssertionError("find_many is preferred")

    def find_many(self, texts):
        self.batches.append(texts)
        return [[] for _ in texts]

    def take_characters(self):
        batches, self.batches = self.batches, []
        return sum(len(text) for batch in batches for text in batch)


def pipeline(**detectors):
    return Pipeline({"rules": Rules(), **detectors}, Policy("default", {}, ()), "")


def values(text):
    return [text[span.start : span.end] for span in pipeline().find(View(text))]


@pytest.mark.parametrize("gap", ["\n", "\r\n", "\n\n", " "])
def test_a_changed_line_costs_only_its_surroundings(gap):
    tagger, text = Counter(), filler(120_000, gap)
    detectors = pipeline(tagger=tagger)
    detectors.find(View(text))
    assert len(text) < tagger.take_characters() < 1.1 * len(text)
    changed = f"{text[:50_000]} ann@example.org {text[50_000:]}"
    found = detectors.find(View(changed))
    assert 0 < tagger.take_characters() < len(text) / 8
    caches.clear_all()
    assert found == detectors.find(View(changed)) != []


def test_callers_share_no_section():
    tagger, subject = Counter(), Subject(View(filler(20_000)))
    detectors, costs = pipeline(tagger=tagger), []
    for caller in ("ann", "ann", "bob"):
        list(detectors.find_many([subject], caller))
        costs.append(tagger.take_characters())
    assert costs[1] == 0 < costs[0] == costs[2]


def test_a_retry_goes_on_where_the_work_was_stopped():
    tagger, view = Counter(), View(filler(40_000))
    detectors = pipeline(tagger=tagger)

    def pace():
        if len(tagger.batches) == 4:
            raise pacing.Stopped

    with pacing.paced_by(pace), pytest.raises(pacing.Stopped):
        detectors.find(view)
    detectors.find(view)
    assert len(tagger.batches) == len(sections.find_cuts(view.text)) + 1


@pytest.mark.parametrize(
    ("before", "value"),
    [
        ("Surname:\n", "Oakeshott"),
        ("my password for the router is ", "quince4jelly"),
        ("Post it to ", "Flat 9, Kestrel House,\n220 Plumstead High Street,\nLondon SE18 1JH"),
        ("card ", "4111 1111\n1111 1111"),
    ],
)
def test_a_value_is_whole_wherever_the_cut_falls(before, value, monkeypatch):
    text = f"{filler(3000)}\n{before}{value}\n{filler(3500)}"
    for cut in range(3000, 3002 + len(before + value), 3):
        monkeypatch.setattr(sections, "find_cuts", lambda _, cut=cut: [cut])
        assert values(text) == [value]


@pytest.mark.parametrize("gap", ["\n", "\r\n", "\n    ", " ", "\r\n\r\n"])
def test_a_key_that_is_longer_than_a_section_is_one_value(gap):
    lines = textwrap.wrap(base64.b64encode(random.Random(1).randbytes(9600)).decode(), 64)
    key = gap.join(["-----BEGIN " + "PRIVATE KEY-----", *lines, "-----END PRIVATE KEY-----"])
    assert values(f"{filler(2500)}\n{key}\n{filler(5000)}") == [key]


def test_a_header_labels_the_rows_of_every_section():
    numbers = [f"M{number * 7919 % 100_000:05}" for number in range(1, 900)]
    table = "\n".join(["membership no,plan", *(f"{number},standard" for number in numbers)])
    assert values(f"{filler(7000)}\n\n{table}\n\n{filler(7000)}") == numbers


def test_russian_in_one_section_counts_in_the_others():
    log = f"{filler(15_000)} 500100732259 {filler(3000)}"
    assert (values(log), values(f"Что в этом журнале?\n{log}")) == ([], ["500100732259"])


def test_other_detectors_get_the_whole_text():
    plug_in, text = Counter(), filler(20_000)
    pipeline(badges=plug_in).find(View(text))
    assert plug_in.batches == [[text]]


def test_short_texts_are_read_in_batches_and_answered_in_order():
    tagger = Counter()
    texts = [f"{'x' * (number % 5)} u{number}@example.org" for number in range(300)]
    texts.insert(100, filler(7000))
    detectors, subjects = pipeline(tagger=tagger), [Subject(View(text), "note") for text in texts]
    found = list(detectors.find_many(subjects))
    assert len(tagger.batches) < 10
    assert found == [detectors.find(subject.view, subject.label) for subject in subjects]


def customers(write):
    rows = [[str(n), "Ann Rudd", f"u{n}@example.org", "Leeds", f"{n}.50"] for n in range(1, 301)]
    rows[150][3], rows[200][3], rows[250][2] = "Gift for Dave", "Edna Scrivens", "ask Bev"
    return write(["id", "full name", "email", "town", "amount"], rows)


def as_csv(header, rows):
    return "\n".join(map(",".join, [header, *rows]))


def as_json_lines(header, rows):
    return "\n".join(json.dumps(dict(zip(header, row, strict=True))) for row in rows)


@pytest.mark.parametrize("write", [as_csv, as_json_lines])
def test_the_tagger_reads_only_the_rows_of_a_long_table_that_are_in_doubt(write):
    tagger = Counter()
    found = pipeline(tagger=tagger).find(View(customers(write)))
    read = "".join(text for [text] in tagger.batches)
    assert set(re.findall(r"u(\d+)@", read)) == {*map(str, range(1, 10)), "151", "201"}
    assert "ask Bev" in read
    assert sum(span.kind == "PERSON" for span in found) == 300


class Spotter:
    """Stands for a tagger that knows one value."""

    def __init__(self, value, kind="PERSON"):
        self.value, self.kind = value, kind

    def find(self, text):
        return [Span(*match.span(), self.kind) for match in re.finditer(re.escape(self.value), text)]


def test_a_skipped_row_that_ends_in_an_empty_cell_moves_no_later_value():
    rows = [f"{number:>4}  {'Leeds':>6}  {'paid' if number % 2 else ''}" for number in range(1, 500)]
    text = "\n".join([f"{'id':>4}  {'town':>6}  status", *rows, "", "Send it to Fenella Drax today."])
    [span] = pipeline(tagger=Spotter("Fenella Drax")).find(View(text))
    assert text[span.start : span.end] == "Fenella Drax"


@pytest.mark.parametrize(
    ("header", "usual", "odd", "value", "kind", "actions"),
    [
        ("surname,town", "-,Leeds", "{},Leeds", "van der berg ap rhys bin ali", "PERSON", {}),  # no rule finds it
        ("login,town", "-,Leeds", "{},Leeds", "Oakeshott", "PERSON", {"USERNAME": "keep"}),
        ("town,status", "Leeds,paid", "Leeds,{}", "fen.drax", "EMAIL", {}),
    ],
)
def test_a_value_deep_in_a_long_table_is_hidden_as_in_a_short_one(header, usual, odd, value, kind, actions):
    detectors = Pipeline({"rules": Rules(), "tagger": Spotter(value, kind)}, Policy("default", actions, ()), "")
    for rows in (20, 1000):
        text = "\n".join([header, *[usual] * rows, odd.format(value), usual])
        assert [text[span.start : span.end] for span in detectors.find(View(text))] == [value]


def test_under_the_strict_profile_the_tagger_reads_every_row():
    tagger, text = Counter(), customers(as_csv)
    Pipeline({"rules": Rules(), "tagger": tagger}, Policy("strict", {}, ()), "").find(View(text))
    assert len(set(re.findall(r"u(\d+)@", "".join(text for [text] in tagger.batches)))) == 299


def test_a_request_that_is_paused_inside_a_table_holds_up_no_other():
    detectors, answered = pipeline(), []

    def pace():
        if len(answered) < 5:
            answered.append(other.submit(detectors.find, View("ann@example.org")).result(timeout=20))

    with ThreadPoolExecutor(1) as other, pacing.paced_by(pace):
        detectors.find(View(customers(as_csv)))
    assert [len(spans) for spans in answered] == [1] * 5
