"""From each word's probabilities to spans. A miss costs more than a needless mask, so the bar is low."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from nymgate.types import Span

LABELS = (
    "NONE",
    "PERSON",
    "PUBLIC_PERSON",
    "ORG",
    "PUBLIC_ORG",
    "ADDRESS",
    "LOCATION",
    "DOB",
    "ID",
    "PHONE",
    "EMAIL",
    "USERNAME",
    "SECRET",
)
"""The network's classes. One more output follows them: whether the word begins a value."""

FOUND = 0.25
"""A word is part of a value when all labels but NONE sum to this."""
JOINED = 0.1
"""A word this likely goes with a value that it touches."""
PRIVATE = 0.7
"""A value is private when the private labels hold this share in any of its words. Training already leans that way."""

_IS_PRIVATE = np.array([label not in {"NONE", "PUBLIC_PERSON", "PUBLIC_ORG", "LOCATION"} for label in LABELS])
_IS_PUBLIC = ~_IS_PRIVATE & (np.arange(len(LABELS)) > 0)
_NAMES = frozenset({"PERSON", "PUBLIC_PERSON"})
_PAIRS = {"»": "«", ")": "(", "”": "“", '"': '"'}
_POSSESSIVE = regex.compile(r"(?i)['’]s$")


class Guess(NamedTuple):
    """The network's outputs for the word at `text[start:end]`, which is the `number`th of the text."""

    number: int
    start: int
    end: int
    scores: NDArray[np.float32]


def decode(text: str, guesses: Iterable[Guess]) -> Iterator[Span]:
    """The spans among `guesses`, which hold every word that reaches `JOINED`, in order."""
    for run in _runs(text, guesses):
        scores = np.array([guess.scores[:-1] for guess in run])
        kind = _kind(scores[[text[guess.start].isalnum() for guess in run]])
        if kind and (span := _trim(text, run, kind)):
            yield span


def _runs(text: str, guesses: Iterable[Guess]) -> Iterator[list[Guess]]:
    run: list[Guess] = []
    for guess in guesses:
        if run and (guess.number != run[-1].number + 1 or _begins(text, run[-1], guess)):
            yield run
            run = []
        run.append(guess)
    if run:
        yield run


def _begins(text: str, previous: Guess, guess: Guess) -> bool:
    if guess.scores[-1] > 0.5:
        return True
    return LABELS[guess.scores[1:-1].argmax() + 1] in _NAMES and text.count("\n", previous.end, guess.start) > 1


def _kind(scores: NDArray[np.float32]) -> str | None:
    scores = scores[scores[:, 0] <= 1 - FOUND]
    if not len(scores):
        return None
    private = (scores[:, _IS_PRIVATE].sum(axis=1) / scores[:, 1:].sum(axis=1)).max() >= PRIVATE
    return LABELS[(scores.sum(axis=0) * (_IS_PRIVATE if private else _IS_PUBLIC)).argmax()]


def _trim(text: str, run: list[Guess], kind: str) -> Span | None:
    """The run without stray punctuation at its ends."""
    words = [guess for guess in run if text[guess.start].isalnum()]
    start, end = words[0].start, words[-1].end
    if kind in _NAMES:
        if end - start > 2 and _POSSESSIVE.search(text, end - 2, end):
            end -= 2
        elif words[-1].end - words[-1].start == 1 and run[-1].end > end and text[end] == ".":
            end += 1  # an initial keeps its full stop
    else:
        sure = [guess for guess in run if guess.scores[0] < (1 - FOUND if kind == "SECRET" else 0.5)]
        if sure:
            start, end = min(start, sure[0].start), max(end, sure[-1].end)
        if kind != "SECRET":
            start, end = _balance(text, start, end)
    return Span(start, end, kind, "tagger") if start < end else None


def _balance(text: str, start: int, end: int) -> tuple[int, int]:
    """Takes in a closing quote or bracket whose partner is inside, and drops a trailing separator."""
    while text[end - 1] in ",;:-–— \n":
        end -= 1
    if (opening := _PAIRS.get(closing := text[end : end + 1])) is not None:
        opened = text.count(opening, start, end)
        end += opened % 2 if opening == closing else opened > text.count(closing, start, end)
    return start, end
