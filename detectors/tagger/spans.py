"""Joins the words that the network marks into possible values, and gathers the evidence on each."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

import regex

from nymgate.detectors.tagger.lexicon import BANDS, Lexicon, Listed, full_name, lexicon_key, pair
from nymgate.detectors.tagger.scores import LABELS, Calibration, Evidence, Thresholds
from nymgate.language.everyday import introduces_a_name
from nymgate.language.lexicon import entries
from nymgate.types import Span

_WELL_KNOWN = 0.05  # all labels but NONE must sum to this in the likeliest word of a well-known name
_CLEAR = 0.1  # and for a word at the edge of a value

_PRIVATE = [label for label in LABELS if label not in {"NONE", "PUBLIC_PERSON", "PUBLIC_ORG", "LOCATION"}]
_private_scores = itemgetter(*map(LABELS.index, _PRIVATE))
_well_known_scores = itemgetter(*(at for at, label in enumerate(LABELS) if label.startswith("PUBLIC")))
_CERTAINTY = 1e-4  # probabilities are kept this far from 0 and 1
_IN_DOUBT = {"PERSON": "PUBLIC_PERSON", "ORG": "PUBLIC_ORG", "ADDRESS": "LOCATION"}
_PLAIN_NAME = 0.5
"""The share of the threshold for what is plainly a name and names nobody well known: a short prompt shows little."""
_SHORTEST_NUMBER = 6
_NAMES = frozenset({"PERSON", "PUBLIC_PERSON"})
_GIVEN_NAMES = (Listed.GIVEN_NAME | Listed.FOREIGN_GIVEN_NAME).value
_THINGS = (Listed.BRAND | Listed.COMPANY | Listed.MEDICINE | Listed.THING).value
_PAIRS = {"»": "«", ")": "(", "”": "“", '"': '"'}
_POSSESSIVE = regex.compile(r"(?i)['’]s$")


class Guess(NamedTuple):
    """The network's outputs for the word at `text[start:end]`, whose neighbours' `number`s differ by one."""

    number: int
    start: int
    end: int
    scores: Sequence[float]


class Candidate(NamedTuple):
    private: Span | None
    public: Span | None
    """What it is if it isn't private. A doubtful name counts as well known, so the strict profile still hides it."""
    evidence: Evidence


def decode(candidates: Iterable[Candidate], calibration: Calibration, thresholds: Thresholds) -> Iterator[Span]:
    """Each candidate's private span if it is likely enough to be private, or else its public one."""
    for private, public, evidence in candidates:
        threshold = thresholds.people if evidence.person else thresholds.other
        if evidence.unlisted_full_name or evidence.first_name > 0.5:
            threshold *= _PLAIN_NAME
        if span := private if calibration.probability(evidence) >= threshold else public:
            yield span


def find_candidates(text: str, guesses: Iterable[Guess], lexicon: Lexicon) -> Iterator[Candidate]:
    """The possible values among `guesses`, which hold every word that reaches `FOUND`, in order."""
    runs = [run for run in _runs(text, guesses) if any(text[guess.start].isalnum() for guess in run)]
    cores = [_without_weak_edges(text, run) for run in runs]
    scores = [[guess.scores for guess in core if text[guess.start].isalnum()] for core in cores]
    private, public = (
        [max(map(sum, map(pick, it))) for it in scores] for pick in (_private_scores, _well_known_scores)
    )
    contexts = zip(_highest_of_others(private), _highest_of_others(public), strict=True)
    for run, core, own, privacy, context in zip(runs, cores, scores, private, contexts, strict=True):
        totals = own[0] if len(own) == 1 else list(map(sum, zip(*own, strict=True)))
        kind = _PRIVATE[_highest(_private_scores(totals))]
        span = _trim(text, core, kind)
        if span and privacy < _CLEAR and _is_function_words(text[span.start : span.end], lexicon):
            span = None
        clipped = min(max(privacy, _CERTAINTY), 1 - _CERTAINTY)
        spelling = _spelling(text[span.start : span.end], kind == "PERSON", lexicon) if span else {}
        if "first_name" in spelling:
            spelling["first_name"] *= 1 - context[1]
        evidence = Evidence(math.log(clipped / (1 - clipped)), *context, kind == "PERSON", kind == "ORG", **spelling)
        is_clear = min(it[0] for it in own) <= 1 - _WELL_KNOWN
        yield Candidate(span, _as_public(text, run, core, _likeliest_value(totals)) if is_clear else None, evidence)


def _as_public(text: str, run: list[Guess], core: list[Guess], label: str) -> Span | None:
    """The span that the strict profile hides. A public body's name has many ordinary words, so it keeps weak edges."""
    kind = _IN_DOUBT.get(label) if label in _PRIVATE else label
    return _trim(text, run if kind == "PUBLIC_ORG" else core, kind) if kind else None


def _highest(values: Sequence[float]) -> int:
    return values.index(max(values))


def _likeliest_value(scores: Sequence[float]) -> str:
    """The likeliest label other than NONE."""
    return LABELS[_highest(scores[1:-1]) + 1]


def _highest_of_others(values: Sequence[float]) -> list[float]:
    second, first = sorted([0, 0, *values])[-2:]
    return [second if value == first else first for value in values]


def _runs(text: str, guesses: Iterable[Guess]) -> Iterator[list[Guess]]:
    run: list[Guess] = []
    for guess in guesses:
        if run and (guess.number != run[-1].number + 1 or _begins(text, run[-1], guess)):
            yield run
            run = []
        run.append(guess)
    if run:
        yield run


def _without_weak_edges(text: str, run: list[Guess]) -> list[Guess]:
    """A weak word stays only between stronger ones, as "and" does in a firm's name."""
    if len(run) == 1:
        return run
    peak = max(1 - guess.scores[0] for guess in run if text[guess.start].isalnum())
    strong = [index for index, guess in enumerate(run) if 1 - guess.scores[0] >= min(_CLEAR, peak / 2)]
    return run[strong[0] : strong[-1] + 1]


def _begins(text: str, previous: Guess, guess: Guess) -> bool:
    # Cutting one name in two does more harm than joining two that only a space separates.
    if guess.scores[-1] > (0.7 if text[previous.end : guess.start] == " " else 0.5):
        return True
    return text.count("\n", previous.end, guess.start) > 1 and _likeliest_value(guess.scores) in _NAMES


def _spelling(value: str, is_a_name: bool, lexicon: Lexicon) -> dict[str, float]:
    """The fields of `Evidence` that the lexicon decides."""
    if value.isalnum() and _is_everyday(value, lexicon):
        return {"everyday_word": True}
    if _is_a_listed_thing(value, lexicon):
        return {"listed_thing": True}
    if not is_a_name:
        return {}
    if name := full_name(value):
        is_listed = lexicon.look_up(pair(*name)).listed == Listed.FAMOUS
        first, last = (lexicon.look_up(word).listed for word in name)
        is_plainly_a_name = bool(first & _GIVEN_NAMES or last & Listed.PATRONYMIC.value)
        return {"listed_full_name": is_listed, "unlisted_full_name": is_plainly_a_name and not is_listed}
    return {"first_name": value.istitle() and bool(lexicon.look_up(lexicon_key(value)).listed & _GIVEN_NAMES)}


def _is_function_words(value: str, lexicon: Lexicon) -> bool:
    """Whether it has only the very commonest words, such as "so", in lower case."""
    return value.islower() and all(lexicon.look_up(it).frequency == BANDS - 1 for it in lexicon_key(value).split())


def _is_a_listed_thing(value: str, lexicon: Lexicon) -> bool:
    words = lexicon_key(value).split()
    if len(words) == 1:
        listed = lexicon.look_up(words[0]).listed
        return bool(listed & _THINGS) and not listed & (_GIVEN_NAMES | Listed.SURNAME.value)
    return all(lexicon.look_up(pair(*both)).listed == Listed.THING for both in pairwise(words))


def _is_everyday(word: str, lexicon: Lexicon) -> bool:
    if word.isdigit():
        return len(word) < _SHORTEST_NUMBER
    if lexicon.look_up(lexicon_key(word)).listed == Listed.DICTIONARY:
        return True
    readings = () if word.isascii() else entries(word.lower())  # the lexicon lacks the rarer forms of Russian verbs
    return bool(readings) and all("VERB" in reading.grammemes for reading in readings)


def _trim(text: str, run: list[Guess], kind: str) -> Span | None:
    """The run without stray punctuation at its ends."""
    words = [guess for guess in run if text[guess.start].isalnum()]
    while kind in _NAMES and introduces_a_name(text[words[0].start : words[0].end], is_last=len(words) == 1):
        del words[0]
        if not words:
            return None
    start, end = words[0].start, words[-1].end
    if kind in _NAMES:
        if end - start > 2 and _POSSESSIVE.search(text, end - 2, end):
            end -= 2
        elif words[-1].end - words[-1].start == 1 and run[-1].end > end and text[end] == ".":
            end += 1  # an initial keeps its full stop
    else:
        sure = [guess for guess in run if guess.scores[0] < (1 - _CLEAR if kind == "SECRET" else 0.5)]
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
