"""Loads the word lists that stand-ins are drawn from, and invents words when a list runs out."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any, NamedTuple

import yaml

from nymgate.caches import remembered
from nymgate.language.declension import Forms
from nymgate.language.lexicon import is_word
from nymgate.language.spelling import fold

LISTED_ATTEMPTS = 20
"""After so many listed words turn out to be taken, words are made up."""

_ENDING = re.compile(r"(?:[аеиоуыэюяйь]|ий|ок)\Z")
_LONGEST_ENDING = 3
_COMPOUNDS = {True: ("surname heads", "surname tails"), False: ("surname heads latin", "surname tails latin")}
_SOUNDS = {True: ("бвгдзклмнрст", "аеиоа"), False: ("bdfhlmnrstv", "aeioa")}


class Town(NamedTuple):
    name: str
    region: str
    postcode: str


@cache
def _pools() -> dict[str, Any]:
    return dict(yaml.safe_load(files(__package__).joinpath("data", "pools.yaml").read_text(encoding="utf-8")))


@cache
def words(pool: str) -> list[str]:
    return str(_pools()[pool]).split()


@cache
def towns(is_russian: bool) -> dict[str, Town]:
    return {row[0]: Town(*row) for row in _pools()["towns" if is_russian else "towns latin"]}


@cache
def main_towns() -> dict[str, str]:
    return dict(pair.split("=") for pair in words("areas"))


@cache
def translations(pool: str) -> dict[str, list[str]]:
    """Reads a list of `word=one,another`, in which an underscore stands for a space."""
    pairs = (pair.replace("_", " ").split("=") for pair in words(pool))
    return {word: spellings.split(",") for word, spellings in pairs}


@cache
def _stems() -> frozenset[str]:
    names = [pool for pool in _pools() if re.fullmatch(r"given.*|patronymic|surname(?: latin)?", pool)]
    listed = [*(word for pool in names for word in words(pool)), *towns(True), *towns(False)]
    return frozenset(_ENDING.sub("", fold(word).removesuffix("ич")) for word in listed)


def listed_among(folded: Iterable[str]) -> tuple[str, ...]:
    """Those of these folded words that may be a form of a listed one."""
    stems = _stems()
    return tuple(word for word in folded if any(word[: len(word) - cut] in stems for cut in range(_LONGEST_ENDING + 2)))


def compound(rng: Random, is_russian: bool) -> str:
    """Invents a surname or its stem. Real words such as Stanford are avoided, since a model may write them anyway."""
    heads, tails = _COMPOUNDS[is_russian]
    while is_word(fold(word := rng.choice(words(heads)) + rng.choice(words(tails)))):
        pass
    return word


def invented(rng: Random, is_russian: bool) -> str:
    """Invents a pronounceable word that ends in a consonant."""
    consonants, vowels = _SOUNDS[is_russian]
    return "".join(rng.choice(vowels if place % 2 else consonants) for place in range(7)).capitalize()


def pattern(forms: Forms) -> tuple[int, ...]:
    """Which forms of a word are spelt alike."""
    folded = [fold(form) for form in forms]
    return tuple(map(folded.index, folded))


def places_of(written: str, forms: Forms) -> list[int]:
    """The indexes of the forms that equal `written`."""
    return [index for index, form in enumerate(forms) if fold(form) == fold(written)]


def declining_like(rng: Random, candidates: Sequence[Forms], real: Forms) -> Forms:
    """Picks a candidate that declines in the same pattern as `real`, or any candidate if none does."""
    wanted = pattern(real)
    return rng.choice([forms for forms in candidates if _pattern(forms) == wanted] or candidates)


_pattern = remembered(4096)(pattern)
