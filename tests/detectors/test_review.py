"""The structure of a text corrects the tagger. A scripted one guesses what is marked in the first text of each row."""

import json
import re

import pytest

from nymgate.detectors.known import KnownValues
from nymgate.detectors.pipeline import Pipeline
from nymgate.detectors.policy import Policy
from nymgate.detectors.rules import Rules
from nymgate.detectors.view import View
from nymgate.types import Span
from tests.marking import mark, remark, unmark

UUID = "7c1e52b9-83fd-4a06-b2d7-e94a0c36f158"
HASH = "9fceb02d0ae598e95dc970b74767f19372d61af8"


class Guesser:
    def __init__(self, **guesses):
        self._guesses = guesses

    def find(self, text):
        return [
            Span(*match.span(), kind) for kind, pattern in self._guesses.items() for match in re.finditer(pattern, text)
        ]


def pipeline(name="tagger", profile="default", **guesses):
    return Pipeline({"rules": Rules(), name: Guesser(**guesses)}, Policy(profile, {}, ()), "")


def reviewed(guessed):
    guesses = {kind: re.escape(value) for kind, value in re.findall("‹([A-Z]+):([^›]+)›", guessed)}
    text = unmark(guessed)
    return mark(text, pipeline(**guesses).find(View(text)), kinds=True)


@pytest.mark.parametrize(
    "guessed",
    [
        "see ‹USERNAME:https://www.example.com/›",
        "head -n ‹SECRET:20› notes.txt",
        "‹PERSON:BEGIN›;\nDELETE FROM notes;",
        "https://news.example.org/2024/03/‹ID:1932847›.html",
        "https://example.org/docs/‹PERSON:jenkins›/install",
        "https://www.youtube.com/watch?v=‹SECRET:dQ4w9WgXcQ1›",
        f"task ‹ID:{UUID}› failed",
        f"commit ‹SECRET:{HASH}›",
        "‹ID:9fceb02› Fix the build",
        "at ‹DOB:2024-03-11› 09:12:44",
        '"started_at_ms": ‹ID:1710148364217›',
        "call ‹ORG:QueueCreate› first",
        "‹EMAIL:send› it today",
        "the ‹PHONE:office› is shut",
        "name: ‹PERSON:sleep›",
        "token‹SECRET:_limit›",
        "from <‹EMAIL:no-reply@example.com›>",
        "order,total\nORD-839162,1.50\nORD-2,ORD-89161\n234567,2.00",
        '{"trace_id": "‹SECRET:4be07a›", "seconds": ‹PHONE:0.481920375›}',
        "<‹PERSON:li›>one</li>",
        "each session gives ‹PERSON:Claude› a tool",
        "‹ADDRESS:请帮我把这句话改得更自然›。",
    ],
)
def test_a_needless_guess_is_dropped(guessed):
    assert reviewed(guessed) == unmark(guessed)


@pytest.mark.parametrize(
    "guessed",
    [
        "https://example.org/team/‹PERSON:fiona-trewick›",
        "https://example.org/find?surname=‹PERSON:trewick›&page=2",
        "https://docs.example.org/d/‹SECRET:1aB9xK3mQ7zR2vT8wY4nL6pC›/edit",
        "https://‹USERNAME:fionatrewick›.co.uk",
        "my website is ‹USERNAME:https://clayandkiln.example›",
        f"the session cookie ‹SECRET:{UUID}›",
        f"use ‹SECRET:{HASH}› to sign in",
        "I work at ‹ORG:BrightPath›",
        "name: ‹PERSON:rose›",
        "my uncle ‹PERSON:Claude› is ill",
        "‹PERSON:Chase Robert Miller› was born here",
        "please write to ‹PERSON:王伟› about it",
    ],
)
def test_a_sound_guess_is_kept(guessed):
    assert reviewed(guessed) == guessed


@pytest.mark.parametrize(
    ("guessed", "expected"),
    [
        ("‹EMAIL:refund ann@example.org›", "refund ‹EMAIL:ann@example.org›"),
        ("‹EMAIL:Fiona Trewick ft@example.org›", "‹PERSON:Fiona Trewick› ‹EMAIL:ft@example.org›"),
        ("‹PERSON:Thank Fiona Trewick› warmly", "Thank ‹PERSON:Fiona Trewick› warmly"),
        ("‹PERSON:Bill Fiona Trewick› for it", "Bill ‹PERSON:Fiona Trewick› for it"),
        ("‹ADDRESS:Fiona Trewick, 3 Mill Lane›", "‹PERSON:Fiona Trewick›, ‹ADDRESS:3 Mill Lane›"),
        ("‹PERSON:Fiona Trewick 3› Mill Lane", "‹PERSON:Fiona Trewick› ‹ADDRESS:3 Mill Lane›"),
        ("‹PERSON:Welcome› Fiona Trewick", "Welcome Fiona Trewick"),
        ("2\ttel. ‹PHONE:8 903 715 44 09.\n3›\tnext", "2\ttel. ‹PHONE:8 903 715 44 09›.\n3\tnext"),
        ("redis://:‹SECRET:Zx81kLm42@cache:6379›/0", "redis://:‹SECRET:Zx81kLm42›@cache:6379/0"),
        ("ring ‹PHONE:0113 496 0123 latr›", "ring ‹PHONE:0113 496 0123› latr"),
        ("ring ‹PHONE:0113 496 012 three›", "ring ‹PHONE:0113 496 012 three›"),
        ("paid ‹ID:K48213 1204.50›", "paid ‹ID:K48213› 1204.50"),
    ],
)
def test_a_guess_is_cut_to_its_value(guessed, expected):
    assert reviewed(guessed) == expected


def test_another_detector_is_not_corrected():
    assert pipeline("terms", ID=UUID).find(View(f"task {UUID}")) == [Span(5, 41, "ID")]


HEADER = ["who", "city", "item", "total"]
ROWS = [
    ["‹Fiona Trewick›", "Lincoln", "Oak desk", "120.50"],
    ["‹Tom Lincoln›", "Bristol", "Victoria sponge", "4.20"],
    ["‹Ade Okonjo›", "Lincoln", "Olive oil", "18204.00"],
    ["‹Sunny Day›", "Glasgow", "Victoria sponge", "7.00"],
    ["‹Ann Rudd›", "Norwich", "Oak desk", "99.99"],
]
GUESSES = {"PERSON": "Fiona Trewick|Tom Lincoln|Ade Okonjo|Ann Rudd|Victoria|Glasgow", "ID": r"18204\.00"}


def padded(row, gap):
    return gap.join(cell + " " * (16 - len(unmark(cell))) for cell in row)


SYNTAXES = {
    "CSV": lambda rows: "\n".join(map(",".join, rows)),
    "quoted": lambda rows: "\r\n".join(";".join(f'"{cell}"' for cell in row) for row in rows),
    "TSV": lambda rows: "\n".join(map("\t".join, rows)),
    "Markdown": lambda rows: "\n".join(f"| {' | '.join(row)} |" for row in rows).replace(
        "total |\n", "total |\n|---|---|\n"
    ),
    "psql": lambda rows: "\n".join(padded(row, " | ") for row in rows).replace(
        "total           \n", "total\n---+---\n"
    ),
    "numbered": lambda rows: "\n".join(f"{number:6}\t{','.join(row)}" for number, row in enumerate(rows, 1)),
    "aligned": lambda rows: "\n".join(padded(row, "  ") for row in rows),
    "SQL": lambda rows: "VALUES " + ", ".join(str(tuple(row)) for row in rows),
    "arrays": lambda rows: json.dumps(rows, ensure_ascii=False, indent=1),
    "records": lambda rows: json.dumps([dict(zip(HEADER, it, strict=True)) for it in rows[-5:]], ensure_ascii=False),
}


@pytest.mark.parametrize("header", [[HEADER], []], ids=["header", "no header"])
@pytest.mark.parametrize("write", SYNTAXES.values(), ids=SYNTAXES)
def test_a_table_is_judged_by_column(write, header):
    marked, known, detectors = write([*header, *ROWS]), KnownValues(), pipeline(**GUESSES)
    known.learn("PERSON", "Tom Lincoln")

    def find(text):
        return [*detectors.find(View(text)), *detectors.select(View(text), known.find(text))]

    assert remark(marked, find) == marked


def test_the_strict_profile_still_hides_a_town():
    text = unmark(SYNTAXES["CSV"]([HEADER, *ROWS]))
    spans = pipeline(profile="strict", **GUESSES).find(View(text))
    assert ("Glasgow", "LOCATION") in [(text[span.start : span.end], span.kind) for span in spans]


@pytest.mark.parametrize(
    "guessed",
    [
        "item,total\nGift for ‹PERSON:Dave›,4.00\nLamp,9.00",
        "item,total\n‹PERSON:Fiona Trewick›,4.00\nLamp,9.00",
        "product owner,total\n‹PERSON:Dave›,4.00\n-,9.00",
        "1,‹PERSON:Dave› off sick\n2,left message\n3,no answer\n4,wrong number",
        "1,‹ORG:Harbour Foods›\n2,‹ORG:Harbour Foods›\n3,Oak Joinery\n4,Oak Joinery",
        "a;‹ID:FA4418209›\nb;ID2871141\nc;AB7730916\nd;PO3317843",
        "ref;date\n1;‹DOB:22.07.1991›\n2;09.01.1986",
        "surname,total\n‹PERSON:王›,4.00\n‹PERSON:de la cruz›,9.00",
    ],
)
def test_a_name_in_a_table_stays_hidden(guessed):
    assert reviewed(guessed) == guessed
