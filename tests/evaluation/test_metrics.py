import pytest

from nymgate.evaluation.metrics import Mistake, Score, score_spans, score_tokens
from tests.evaluation.marked import sentence

TABLE = [sentence("‹PERSON «Ada» Quill› met «Friday» at ‹ORG «Elm»›.")]


def test_tokens():
    scores = score_tokens(TABLE, beta=2)
    assert scores.by_type == {"ORG": Score(1, 0, 0, None, 0, 0), "PERSON": Score(2, 3, 1, 1 / 3, 1 / 2, 5 / 11)}
    assert scores.overall == Score(3, 3, 1, 1 / 3, 1 / 3, 1 / 3)
    assert scores.confusion == {"O": {"O": 3, "PERSON": 1}, "ORG": {"PERSON": 1}, "PERSON": {"O": 1, "PERSON": 1}}
    assert (scores.misses, scores.false_alarms) == ([Mistake("Quill", "PERSON", 1)], [Mistake("Friday", "PERSON", 1)])


@pytest.mark.parametrize(
    ("marked", "overlap", "counts"),
    [
        ("‹PERSON «Ada Quill»›", 1, (1, 1, 1)),
        ("‹PERSON Ada «Quill»›", 0.5, (1, 1, 1)),
        ("‹PERSON Ada «Quill»›", 0.6, (1, 1, 0)),
        ("‹PERSON «Ada» «Quill»›", 0.1, (1, 2, 1)),
        ("«‹PERSON Ada› ‹PERSON Quill›»", 0.1, (2, 1, 1)),
        ("‹PERSON Ada›«Quill»", 0, (1, 1, 0)),
        ("‹ORG «Elm»›", 0.5, (1, 1, 0)),
    ],
)
def test_spans(marked, overlap, counts):
    overall = score_spans([sentence(marked)], 1, overlap).overall
    assert (overall.annotated, overall.predicted, overall.correct) == counts
