"""Finds examples in plain text, where the form of a name, a noun or a pronoun shows its case."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from random import Random

from pymorphy3.analyzer import Parse

from nymgate.language.government.network import ORGANISATION
from nymgate.language.lexicon import CASE_GRAMMEMES, morphology
from nymgate.language.spelling import fold
from nymgate.types import EDGE
from training.government.examples import Example

Readings = dict[tuple[str, str], float]
"""How likely each pair of gender and case is."""

_CAPITALISED = r"[А-ЯЁ][а-яё]+(?:-[А-ЯЁ]?[а-яё]+)?"
_RUN = re.compile(rf"(?<![\w-])(?:[А-ЯЁ]\. ?){{0,2}}{_CAPITALISED}(?: {_CAPITALISED})*(?![\w-])")
_NOUN = re.compile(r"(?<![\w-])[а-яё]{3,}(?![\w-])")
_NEXT_WORD = re.compile(r" [«\"]?([\w-]+)")
_LAST_WORD = re.compile(r"(?<![\w-])([а-яёА-ЯЁ-]+) \Z")
_PRONOUNS = {
    "он": ("m", ["nomn"]),
    "она": ("f", ["nomn"]),
    "ему": ("m", ["datv"]),
    "ей": ("f", ["datv"]),
    "его": ("m", ["gent", "accs"]),
    "ее": ("f", ["gent", "accs"]),
}
_PRONOUN = re.compile(r"(?<![\w-])((?i:она?|ему|ей|его|е[её]))(?= ([а-яё]+))")
_ORGANISATIONS = frozenset(
    """организация компания банк фирма корпорация предприятие учреждение завод фабрика министерство ведомство агентство
    университет институт академия школа гимназия больница клиника госпиталь музей театр библиотека фонд партия клуб
    профсоюз прокуратура полиция администрация мэрия инспекция комитет комиссия департамент редакция издательство
    телеканал авиакомпания концерн холдинг товарищество кооператив парламент правительство суд""".split()
)
_AHEAD = 120  # the characters after a name that an example keeps
_NAME_PARTS = frozenset({"Name", "Surn", "Patr"})
_GENDERS = {"masc": "m", "femn": "f", "ms-f": "mf"}
_MANS_ENDINGS = {
    "": ["nomn"],
    "а": ["gent", "accs"],
    "у": ["datv"],
    "ом": ["ablt"],
    "ем": ["ablt"],
    "е": ["loct"],
}


def names(text: str, random: Random) -> Iterator[Example]:
    """Runs of name parts. In some texts the other names are placeholders, as they are in a reply."""
    surnames = _surnames(text)
    found = [name for run in _RUN.finditer(text) if (name := _name(run, surnames))]
    for number, (start, end, readings) in enumerate(found):
        before = text[max(0, start - 300) : start]
        if number and random.random() < 0.3 and 0 < start - found[number - 1][1] < 100:
            other_start, other_end, _ = found[number - 1]
            before = f"{text[max(0, start - 300) : other_start]}[PERSON_2]{text[other_end:start]}"
        yield from _example(before, text[end : end + _AHEAD], readings)


def nouns(text: str) -> Iterator[Example]:
    """Nouns for a person or an organisation, with their adjectives, that nothing after them depends on."""
    for match in _NOUN.finditer(text):
        if not (readings := _noun_readings(match[0])):
            continue
        following = _NEXT_WORD.match(text, match.end())
        if following and not (following[1].islower() and not _may_be(following[1], "gent")):
            continue
        before = text[max(0, match.start() - 300) : match.start()]
        while (last := _LAST_WORD.search(before, max(0, len(before) - 30))) and _is_adjective(last[1]):
            before = before[: last.start()]
        # "работал учителем" is a predicate, which a name seldom is.
        if {case for _, case in readings} != {"ablt"} or (
            last and _part_of_speech(last[1]) in {"PREP", "PRTF", "PRTS"}
        ):
            yield from _example(before, text[match.end() : match.end() + _AHEAD], readings)


def pronouns(text: str) -> Iterator[Example]:
    """A pronoun before its verb stands where a name could, and shows how the words after it decide the case."""
    for match in _PRONOUN.finditer(text):
        word, after = fold(match[1]), text[match.end() : match.end() + _AHEAD]
        gender, cases = _PRONOUNS[word]
        last = _LAST_WORD.search(text, max(0, match.start() - 30), match.start())
        if last and _part_of_speech(last[1]) not in {"CONJ", "ADVB", "PRCL", "NOUN"}:
            continue
        # Before anything but a verb, "его" is likely to mean "his".
        if "accs" not in cases or _part_of_speech(match[2]) in {"VERB", "PRED"}:
            yield Example(text[max(0, match.start() - 100) : match.start()], after + EDGE, gender, frozenset(cases))


def _example(before: str, after: str, readings: Readings) -> Iterator[Example]:
    weights: defaultdict[str, float] = defaultdict(float)
    for (gender, _), weight in readings.items():
        weights[gender] += weight
    if not weights:
        return
    gender, weight = max(weights.items(), key=lambda pair: pair[1])
    cases = frozenset(case for other, case in readings if other == gender)
    if weight > 0.8 * sum(weights.values()) and len(cases) < 5:
        yield Example(before, after + EDGE, gender, cases)


def _name(run: re.Match[str], surnames: dict[str, Readings]) -> tuple[int, int, Readings] | None:
    words = list(re.finditer(_CAPITALISED, run[0]))
    parts = [surnames.get(word[0]) or _name_readings(word[0]) for word in words]
    first = next((number for number, part in enumerate(parts) if part), None)
    if first is None or (first and not morphology().word_is_known(words[first - 1][0].lower())):
        return None
    # "главу Ростеха Сергея" is not one name, and neither is "передал Анне Иван".
    readings = _shared([part for part in parts[first:] if part])
    return run.start() + (words[first].start() if first else 0), run.end(), readings


def _shared(parts: list[Readings]) -> Readings:
    keys = [key for key in parts[0] if all(key in part for part in parts)] if parts else []
    return {key: min(part[key] for part in parts) for key in keys}


def _surnames(text: str) -> dict[str, Readings]:
    """The forms of men's surnames that the dictionary lacks, learnt from a mention with a first name."""
    forms: dict[str, Readings] = {}
    for first, last in re.findall(rf"(?=\b({_CAPITALISED}) ({_CAPITALISED})\b)", text):
        if (
            set(_name_readings(first)) == {("m", "nomn")}
            and last[-1] in "бвгдзклмнпрстфхцчш"
            and not _name_readings(last)
        ):
            forms |= {last + end: {("m", case): 1 for case in cases} for end, cases in _MANS_ENDINGS.items()}
    return forms


@cache
def _name_readings(word: str) -> Readings:
    parses = morphology().parse(word)
    proper = [parse for parse in parses if _NAME_PARTS & parse.tag.grammemes]
    is_trusted = parses[0].is_known or re.search(r"(ов|ев|ин|ск|вич|вн)[а-я]{0,3}\Z", word)
    return _readings(proper) if is_trusted and sum(parse.score for parse in proper) > 0.6 else {}


@cache
def _noun_readings(word: str) -> Readings:
    if not morphology().word_is_known(word):
        return {}
    parses = morphology().parse(word)
    if parses[0].normal_form in _ORGANISATIONS and parses[0].tag.number == "sing":
        return {(ORGANISATION, case): 1 for case in CASE_GRAMMEMES if any({"sing", case} in p.tag for p in parses)}
    people = [p for p in parses if {"NOUN", "anim", "sing"} in p.tag and not _NAME_PARTS & p.tag.grammemes]
    return _readings(people) if sum(parse.score for parse in people) > 0.9 else {}


def _readings(parses: list[Parse]) -> Readings:
    readings = Counter[tuple[str, str]]()
    for parse in parses:
        if parse.tag.number == "sing" and parse.tag.case in CASE_GRAMMEMES:
            for grammeme in sorted(parse.tag.grammemes & _GENDERS.keys()):
                readings.update({(gender, str(parse.tag.case)): parse.score for gender in _GENDERS[grammeme]})
    return dict(readings)


@cache
def _may_be(word: str, case: str) -> bool:
    return any(parse.tag.case == case and parse.score > 0.1 for parse in morphology().parse(word))


@cache
def _is_adjective(word: str) -> bool:
    tag = morphology().parse(word)[0].tag
    return word in {"его", "её", "ее", "их"} or (tag.POS == "ADJF" and not word.startswith("котор"))


@cache
def _part_of_speech(word: str) -> str:
    return str(morphology().parse(word)[0].tag.POS)
