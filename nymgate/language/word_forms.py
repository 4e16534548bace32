"""Tells whether a Russian word is a case form of a listed one, whether or not a dictionary has them."""

import re
from collections.abc import Iterable

from nymgate.caches import remembered
from nymgate.language.lexicon import entries, morphology
from nymgate.language.spelling import fold, words_of

_WORD = re.compile("[а-я]{3,40}")
_PARADIGMS = [
    tuple(ending.strip("-") for ending in endings.split())
    for endings in (
        "- а у ом ем ым е",
        "а ы и е у ой ей ою ею",
        "я и е ю ей ею",
        "ь я ю ем е и ью",
        "й я ю ем е и",
        "о а у ом е",
        "е я а ю у ем и",
        "ы и ов ев ей - ам ям ами ями ах ях",
        "ый ий ой ого его ому ему ым им ом ем",
        "ая яя ой ей ую юю",
        "ое ее ого его ому ему ым им ом ем",
        "ые ие ых их ым им ыми ими",
    )
]
"""The endings of each declension."""
_ENDINGS = frozenset({"ени", "енем", "ери", "ерью", "ьев", "ья", "ье", "ьи"}.union(*_PARADIGMS))
_FLEETING = re.compile("[еояьй](?=[бвгджзклмнпрстфхцчшщ]$)")  # ветер and ветра, огонёк and огонька
_OBLIQUE = re.compile(r"(?:[уюеыи]|[оеыи]м|[ое]й|[ое]го|[аяыи]х)\b")
_NEVER_DECLINED = frozenset({"PREP", "CONJ", "PRCL", "NPRO"})


@remembered(8192)
def stems(word: str) -> tuple[str, ...]:
    """All that a folded word may be without its ending. The forms of one word share at least one of these."""
    if not _WORD.fullmatch(word):
        return ()
    cuts = (cut for cut in range(max(2, len(word) - 4), len(word) + 1) if word[cut:] in _ENDINGS)
    return tuple({_FLEETING.sub("", word[:cut]) for cut in cuts})


@remembered(4096)
def is_form_of(word: str, listed: str) -> bool:
    """Whether two folded words differ only in their case. The listed one need not be in the nominative.

    >>> [is_form_of(word, "ветер") for word in ("ветру", "ветрами", "ветви")], is_form_of("зорбике", "зорбик")
    ([True, False, False], True)
    """
    if word == listed or not (_WORD.fullmatch(word) and _WORD.fullmatch(listed)):
        return word == listed
    if not entries(listed):
        return _has_another_ending(word, listed)
    if _NEVER_DECLINED & entries(listed)[0].grammemes:
        return False
    # As a name, a word may decline in a way that the dictionary lacks.
    return word in _dictionary_forms(listed) or (not entries(word) and _has_another_ending(word, listed))


def is_russian_phrase(text: str) -> bool:
    """Whether it has a word that may decline, and no digit that would make it a code."""
    return not text.isascii() and not any(map(str.isdigit, text)) and any(map(stems, words_of(text)))


def likeliest_nominative(wordings: Iterable[str]) -> str:
    """Of several case forms of one phrase, the one whose endings look least like another case's."""
    return min(wordings, key=lambda text: (len(_OBLIQUE.findall(fold(text))), len(text)))


def are_two_words(one: str, other: str) -> bool:
    """Whether both are the nominatives of different words, as «александр» and «александра» are."""
    first, second = ({it.lemma for it in entries(word) if "nomn" in it.grammemes} for word in (one, other))
    return bool(first and second) and first.isdisjoint(second)


def _dictionary_forms(word: str) -> set[str]:
    """The forms that have the word's own number and gender."""
    parses = [parse for parse in morphology().parse(word) if parse.tag.case]
    if any({"nomn", "sing"} <= parse.tag.grammemes for parse in parses):
        parses = [parse for parse in parses if parse.tag.case == "nomn"]
    return {
        fold(form.word)
        for parse in parses
        for form in parse.lexeme
        if form.tag.case and (form.tag.number, form.tag.gender) == (parse.tag.number, parse.tag.gender)
    }


def _has_another_ending(word: str, listed: str) -> bool:
    """Whether one declension has the endings of both."""
    return any(not _stems_by(word, endings).isdisjoint(_stems_by(listed, endings)) for endings in _PARADIGMS)


def _stems_by(word: str, endings: tuple[str, ...]) -> set[str]:
    found = {word.removesuffix(ending) for ending in endings if word.endswith(ending)}
    if word in found:  # only a bare stem has a vowel that the other forms drop
        found.update(_FLEETING.sub(instead, word) for instead in ("", "ь", "й"))
    return {stem for stem in found if len(stem) > 2}
