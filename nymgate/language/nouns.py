"""Declines Russian adjectives and the names of places."""

import re
from typing import Literal

from nymgate.caches import remembered
from nymgate.language.declension import Forms
from nymgate.language.lexicon import CASES, case_forms, entries
from nymgate.language.names import keep_spelling
from nymgate.language.spelling import fold, is_cyrillic

Gender = Literal["m", "f", "n"]

_ADJECTIVES: dict[Gender, tuple[str, ...]] = {
    "f": ("ая ой ой ую ой ой", "яя ей ей юю ей ей", "ая ей ей ую ей ей"),
    "m": ("ый ого ому ый ым ом", "ий ого ому ий им ом", "ий его ему ий им ем", "ой ого ому ой им ом"),
    "n": ("ое ого ому ое ым ом", "ое ого ому ое им ом", "ее его ему ее им ем"),
}
_NOUNS = (
    ("ия", "ия ии ии ию ией ии"),
    ("(?<=[гкх])а", "а и е у ой е"),
    ("а", "а ы е у ой е"),
    ("(?<=[бвгдзклмнпрстфх])", "- а у - ом е"),
)
_WORD = re.compile(r"[^\W\d_]+")
_ACCUSATIVE = CASES.index("acc")
_VELARS = ("к", "г", "х")


def adjective(word: str, gender: Gender) -> Forms | None:
    """The six cases of an adjective that is written in any of them."""
    folded = fold(word)
    for endings in map(str.split, _ADJECTIVES[gender]):
        stem = next((folded.removesuffix(it) for it in endings if folded.endswith(it)), "")
        is_soft = endings[1][0] == "е"
        if len(stem) > 2 and (gender == "f" or stem.endswith(_VELARS) == (endings[4] == "им" and not is_soft)):
            return tuple(keep_spelling(word, stem + ending) for ending in endings)
    return None


def by_ending(word: str) -> Forms:
    """The six cases of a noun that no dictionary has, taken to be in the nominative."""
    for ending, endings in _NOUNS:
        if match := re.search(rf"{ending}\Z", word):
            return tuple(word[: match.start()] + it.strip("-") for it in endings.split())
    return (word,) * len(CASES)


def _known_forms(word: str) -> Forms | None:
    """The dictionary's forms of a word, unless they misread a place: «Муром» is not a form of «Мур»."""
    forms = case_forms(word)
    is_a_place = any({"Geox", "nomn"} <= entry.grammemes for entry in entries(word))
    return None if forms and is_a_place and forms[0] != word else forms


@remembered(2048)
def declined(name: str) -> Forms:
    """A name in the six cases: its first noun changes, and the adjectives before that. Others stay as they are."""
    forms, position = [""] * len(CASES), 0
    for word in _WORD.finditer(name) if is_cyrillic(name) else ():
        if name.startswith("-", word.end()) and not name.startswith(("-на-", "-На-"), word.end()):
            continue  # «Санкт-Петербург», but «Ростов-на-Дону»
        known = None if word[0].isupper() else _known_forms(fold(word[0]))
        cases = [keep_spelling(word[0], form) for form in known] if known else by_ending(word[0])
        if word[0] not in cases:
            break
        forms = [form + name[position : word.start()] + case for form, case in zip(forms, cases, strict=True)]
        position = word.end()
        if not any("ADJF" in entry.grammemes for entry in entries(fold(word[0]))[:1]):
            if cases[_ACCUSATIVE] == cases[0]:  # a thing, so its adjectives are as in the nominative too
                forms[_ACCUSATIVE] = forms[0]
            break
    whole = tuple(form + name[position:] for form in forms)
    return whole if name in whole else (name,) * len(CASES)
