import pytest

from nymgate.evaluation.figures import load_thresholds
from nymgate.evaluation.privacy import inspect, score_privacy
from nymgate.evaluation.words import digit_runs
from tests.evaluation.marked import sentence


@pytest.mark.parametrize(
    ("marked", "hidden", "leaks"),
    [
        # Service words and initials may stay.
        ("‹PERSON Mr A. «Quill»›", True, False),
        ("‹ADDRESS ул. «Ивовая», д. «4»›", True, False),
        ("‹ADDRESS ул. «Ивовая», д. 4›", False, False),
        ("‹ADDRESS 4 Elm Row›", False, True),
        ("‹PERSON «Qui»ll›", False, False),
        ("‹LOCATION Leeds›", True, False),
        # Surnames count in any case form.
        ("‹PERSON «Ada» Quill›", False, True),
        ("‹PERSON «Ada Quill»› and QUILL", True, True),
        ("‹PERSON «Quill, Ada»› of Quill's", True, True),
        ("‹PERSON «Ada Price»› asked the price", True, False),
        ("‹PERSON «Зоя Лапшина»› и дело лапшиной", True, True),
        ("‹PERSON «Олегу Рябинскому»› с Рябинским", True, True),
        ("‹PERSON «Олег Лапшин»› ест лапшу", True, False),
        # A first name counts only beyond its ordinary uses.
        ("‹PERSON «April Quill»› starts in April", True, False),
        ("‹PERSON April «Quill»› starts in April", False, True),
        ("‹PERSON «Вера Лапшина»›. Вера в успех", True, False),
        # Numbers count across separators and in words.
        ("‹CARD «4000 1234 5678»› or 4000-1234 - 5678", True, True),
        ("‹CARD «4000 1234 5678»› or 4000 1234 then 5678", True, False),
        ("‹PHONE «770091»› is double seven oh oh nine one", True, True),
        ("‹PHONE «девятьсот пять сто двадцать три»›, то есть 905123", True, True),
        ("‹CARD 4000 «1234» 5678›", False, False),
        ("‹SECRET «123»› in order 912345", True, False),
        ("‹USERNAME «april_q»› joined in April", True, False),
        ("‹EMAIL «ada@post.example»› or ADA@post.example", True, True),
    ],
)
def test_hidden_and_leaking(marked, hidden, leaks):
    found = inspect(sentence(marked), may_stay={"LOCATION"})
    assert (not found.missed, found.leaks) == (hidden, leaks)


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("12.34 - 56 -- 78", ["123456", "78"]),
        ("двести одиннадцать сорок ноль семь", ["2114007"]),
        ("twenty-one, twenty twelve", ["212012"]),
        ("someone 1 a 2", ["1", "2"]),
    ],
)
def test_digit_runs(text, runs):
    assert digit_runs(text) == runs


def test_figures():
    marked = ["‹PERSON «Ada»› «ran» to ‹LOCATION «Leeds»›", "‹NHS 1234567› ‹ORG «Elm» Mill›", "nothing"]
    privacy = score_privacy([sentence(line) for line in marked], load_thresholds())
    assert {name: (figure.count, figure.total) for name, figure in privacy.figures.items()} == {
        "leaking_documents": (1, 3),
        "strict_count": (1, 3),
        "identifier_recall": (0, 1),
        "name_recall": (1, 2),
        "masking_precision": (3, 4),
    }
    assert [document.leaks for document in privacy.faults] == [True, False]
