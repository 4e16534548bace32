"""Tells names from ordinary words and places, by the tagger's lexicon."""

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from nymgate.caches import remembered
from nymgate.language.names import TITLES

WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]{2,})?")
_HUMP = re.compile(r"(?<=[a-zа-яё])(?=[A-ZА-ЯЁ])|(?<=[A-Z])(?=[A-Z][a-z])")
_COMMON = 3  # the lowest frequency band of an everyday word


class Listing(NamedTuple):
    """What the lexicon knows of a word."""

    is_word: bool
    is_given_name: bool
    is_surname: bool
    is_place: bool
    is_common: bool
    is_famous: bool

    @property
    def is_plain(self) -> bool:
        """Whether it is a dictionary word that hardly anyone is called."""
        return self.is_word and not self.is_given_name and not self.is_surname


@cache
def _lexicon() -> Callable[[str], Listing]:
    from nymgate.detectors.tagger import lexicon  # It loads numpy and onnxruntime, which most commands never need.

    table, lists = lexicon.Lexicon.load(Path(lexicon.__file__).parent / "data" / "lexicon.npz"), lexicon.Listed

    def read(word: str) -> Listing:
        frequency, listed = table.look_up(lexicon.lexicon_key(word))[:2]
        kinds = (lists.DICTIONARY, lists.GIVEN_NAME, lists.SURNAME | lists.PATRONYMIC, lists.PLACE)
        is_word, is_given_name, is_surname, is_place = (bool(listed & kind) for kind in kinds)
        return Listing(is_word, is_given_name, is_surname, is_place, frequency >= _COMMON, bool(listed & lists.FAMOUS))

    return read


@remembered(8192)
def look_up(word: str) -> Listing:
    """What the lexicon knows of a word, in any letter case."""
    return _lexicon()(word)


def is_famous(first: str, last: str) -> bool:
    """Whether a well-known person has this first name and surname."""
    from nymgate.detectors.tagger.lexicon import lexicon_key, pair

    return look_up(pair(lexicon_key(first), lexicon_key(last))).is_famous


def split_words(text: str) -> list[str]:
    """The words of a text, with identifiers such as `firstName` and `first_name` taken apart."""
    return WORD.findall(_HUMP.sub(" ", text))


def has_full_name(text: str) -> bool:
    """Whether two neighbouring words are a first name, an initial or a title, and a surname."""
    return any(_is_full_name(first, second) for first, second in pairwise(split_words(text)))


def _is_full_name(first: str, second: str) -> bool:
    if len(second) < 2 or first[0].isupper() != second[0].isupper():
        return False
    one, other = look_up(first), look_up(second)
    if first.lower() in TITLES or (len(first) == 1 and first.isupper()):
        return other.is_surname or not other.is_word
    if one.is_given_name and (first[0].isupper() or not (one.is_word and other.is_word)):
        return other.is_surname or not other.is_word
    return one.is_surname and not one.is_word and other.is_given_name
