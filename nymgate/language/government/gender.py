"""Finds a person's gender in the words around a name that doesn't show it, such as «Саша Бондарь»."""

from nymgate.language.government.context import split_tokens, tokens_before
from nymgate.language.government.words import lexicon
from nymgate.language.lexicon import CASE_GRAMMEMES, CASES, Case, Gender, entries
from nymgate.language.spelling import fold

_GENDERS: dict[str, Gender] = {"masc": "m", "femn": "f"}
_POSSESSIVES = frozenset({"мой", "наш", "ваш", "твой", "свой"})
_PERSONAL: dict[str, Gender] = {"ему": "m", "него": "m", "нему": "m", "ей": "f", "нее": "f", "ней": "f"}
_SUBJECTS: dict[str, Gender] = {"он": "m", "она": "f"}  # these stand for things as often as for people
_LIKELY = 0.1
_MOST_TOKENS = 12


def shown_gender(before: str, after: str, case: Case) -> Gender | None:
    """The gender that the context gives to a name in this case, or None if it gives none."""
    left = [fold(token) for token in tokens_before(before)[:-1]]
    right = [fold(token) for token in split_tokens(after)[:_MOST_TOKENS]]
    gender = _of_apposition(left, case) or _of_attribute(left[-1], case)
    if not gender and case == "nom":
        gender = _of_predicate(right) or _of_predicate(left[::-1])
    return gender or _of_pronoun(left, right)


def _readings(word: str) -> list[frozenset[str]]:
    return [entry.grammemes for entry in entries(word) if entry.share > _LIKELY]


def _only_gender(readings: list[frozenset[str]]) -> Gender | None:
    """The gender that all the readings share."""
    return next((gender for tag, gender in _GENDERS.items() if readings and all(tag in it for it in readings)), None)


def _of_apposition(left: list[str], case: Case) -> Gender | None:
    """Reads «сотруднице», «моему брату» and «нашей коллеге». A masculine role, such as «врач», says nothing."""
    adjective, noun = ["", "", *(left[:-1] if left[-1] == "," and case != "nom" else left)][-2:]
    wanted = {"sing", CASE_GRAMMEMES[CASES.index(case)]}
    people = [entry for entry in entries(noun) if wanted | {"NOUN", "anim"} <= entry.grammemes]
    if not people or {"Name", "Surn", "Patr"} & people[0].grammemes:
        return None
    lemma, grammemes, _ = people[0]
    attributes = [entry for entry in entries(adjective) if wanted | {"ADJF"} <= entry.grammemes]
    is_relative = lemma in map(fold, lexicon()["relative"])
    if is_relative and case == "gen" and not any(entry.lemma in _POSSESSIVES for entry in attributes):
        return None  # «у сестры Саши» may be about Sasha's sister
    if "ms-f" in grammemes:
        genders = {_GENDERS[tag] for entry in attributes for tag in entry.grammemes & _GENDERS.keys()}
        return genders.pop() if len(genders) == 1 else None
    if "femn" in grammemes:
        return "f"
    return "m" if is_relative and lemma in map(fold, lexicon()["man"]) else None


def _of_attribute(word: str, case: Case) -> Gender | None:
    """Reads «юную» and «нашему». Pronouns such as «которой» belong to another noun."""
    found = [it for it in entries(word) if it.share > _LIKELY / 2]
    if not all("ADJF" in it.grammemes and ("Apro" not in it.grammemes or it.lemma in _POSSESSIVES) for it in found):
        return None
    wanted = {"sing", CASE_GRAMMEMES[CASES.index(case)]}
    return _only_gender([it.grammemes for it in found if wanted <= it.grammemes and "neut" not in it.grammemes])


def _of_predicate(words: list[str]) -> Gender | None:
    """Reads the verb or the short adjective that stands next to its subject, or beyond some adverbs."""
    for word in words:
        readings = _readings(word)
        if predicates := [it for it in readings if {"VERB", "ADJS", "PRTS"} & it and "neut" not in it]:
            return _only_gender(predicates)
        if not any({"ADVB", "PRCL"} & it for it in readings):
            break
    return None


def _of_pronoun(left: list[str], right: list[str]) -> Gender | None:
    """Reads the first pronoun after the name, unless it may stand for something else."""
    for position, word in enumerate(right):
        if gender := _PERSONAL.get(word) or _SUBJECTS.get(word):
            others = left + right[:position]
            nouns = [it for other in others for it in _readings(other) if {"NOUN", "sing"} <= it]
            rivals = [it for it in nouns if ("anim" in it or word in _SUBJECTS) and _only_gender([it]) == gender]
            return None if rivals or "[person]" in others else gender
    return None
