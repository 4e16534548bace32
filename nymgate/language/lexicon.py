"""Looks up folded words in the dictionaries and name lists, which are loaded on first use."""

from collections import defaultdict
from functools import cache
from importlib.resources import files
from itertools import compress, product
from typing import Any, Literal, NamedTuple, get_args

import pymorphy3

from nymgate.caches import remembered
from nymgate.language.spelling import fold, is_cyrillic, latin, phonetic_key

Gender = Literal["m", "f"]
GENDERS: tuple[Gender, ...] = ("m", "f")
Case = Literal["nom", "gen", "dat", "acc", "ins", "loc"]
CASES: tuple[Case, ...] = get_args(Case)
CASE_GRAMMEMES = ("nomn", "gent", "datv", "accs", "ablt", "loct")
"""The same cases, as OpenCorpora calls them."""

MONTHS = frozenset("january february march april may june july august september october november december".split())
# Everyday words in code and in dates, which a spelling dictionary leaves out or counts as rare.
_ALSO_COMMON = MONTHS | frozenset(
    """max min admin administrator root dev src app api config guest demo info ubuntu postgres www localhost deploy
    jenkins git docker nginx runner bot sudo var val sys lib bin del len str int num col temp tmp env prod ops mac
    jan mar apr jun aug sun mon sat monday friday sunday""".split()
)
_PROPER = frozenset({"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"})
# Readings that nearly every name has by accident: "катя" is a gerund, "морозов" a plural, "петров" a possessive.
_CHANCE_READINGS = ({"GRND"}, {"Poss"}, {"plur", "gent"}, {"plur", "accs", "anim"}, {"Arch"}, {"Abbr"}, {"impr"})
_MOSTLY_A_NAME = 0.75
_GENDERS_IF = {listed: frozenset(compress(GENDERS, listed)) for listed in product((False, True), repeat=2)}


class Entry(NamedTuple):
    """One way to read a Russian word, with the grammemes of OpenCorpora."""

    lemma: str
    grammemes: frozenset[str]
    share: float


@cache
def morphology() -> pymorphy3.MorphAnalyzer:
    return pymorphy3.MorphAnalyzer()


def _parses(word: str) -> list[Any]:
    """The dictionary's parses of a word. pymorphy3's guesses at unknown words are left out: they corrupt names."""
    return list(morphology().parse(word)) if is_cyrillic(word) and morphology().word_is_known(word) else []


@remembered(12_000)
def entries(word: str) -> tuple[Entry, ...]:
    return tuple(Entry(fold(parse.normal_form), parse.tag.grammemes, parse.score) for parse in _parses(word))


@remembered(4096)
def case_forms(word: str) -> tuple[str, ...] | None:
    """A Russian noun or adjective of the dictionary in the six cases, in the number that it has."""
    parses = [parse for parse in _parses(word) if parse.tag.case]
    if not parses:
        return None
    best = next((parse for parse in parses if parse.tag.case == "nomn" and parse.score > 0.2), parses[0])
    # One pass over the paradigm: `inflect` would build it anew for each case.
    wanted = best.tag.grammemes - {best.tag.case}
    forms = sorted(best.lexeme, key=lambda form: len(wanted ^ (form.tag.grammemes - {form.tag.case})))
    return tuple(fold(next((form for form in forms if form.tag.case == case), best).word) for case in CASE_GRAMMEMES)


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(_read(name).split())


def _read(name: str) -> str:
    return files("nymgate.language").joinpath("data", f"{name}.txt").read_text(encoding="utf-8")


def is_ordinary(word: str) -> bool:
    """Whether, in lower case, this is more likely an everyday word than anybody's name."""
    if not is_cyrillic(word):
        return word in _ALSO_COMMON or word in _listed("english-common")
    common = [entry for entry in entries(word) if _PROPER.isdisjoint(entry.grammemes)]
    meant = [entry for entry in common if not any(chance <= entry.grammemes for chance in _CHANCE_READINGS)]
    return bool(meant) and sum(entry.share for entry in common) > 1 - _MOSTLY_A_NAME


def is_word(word: str) -> bool:
    """Whether any dictionary holds it, as a word or as a name."""
    if is_cyrillic(word):
        return bool(entries(word))
    return is_ordinary(word) or word in _listed("english-rare") or bool(given_genders(word))


def given_genders(word: str) -> frozenset[Gender]:
    """The genders of an English first name. Empty if it is not listed."""
    return _GENDERS_IF[word in _listed("given-male"), word in _listed("given-female")]


def is_transliteration(word: str, russian: str) -> bool:
    """Whether a word in Latin letters spells a Russian one. An English name that only sounds alike does not.

    >>> is_transliteration("andreyev", "андреев"), is_transliteration("andrew", "андреев")
    (True, False)
    """
    if phonetic_key(word) != phonetic_key(russian):
        return False
    is_first_name = any(russian in familiar_names(gender) for gender in GENDERS)
    return is_first_name or word == latin(russian) or not given_genders(word)


@cache
def familiar_names(gender: Gender) -> dict[str, str]:
    """The first names that are common among speakers of Russian, from the folded form to the one with ё."""
    return {fold(name): name for name in _read("russian-male" if gender == "m" else "russian-female").split()}


@cache
def _name_variants() -> dict[str, frozenset[str]]:
    variants: defaultdict[str, frozenset[str]] = defaultdict(frozenset)
    for full, *short_forms in map(str.split, _read("short-names").splitlines()):
        variants[full] |= frozenset(short_forms)
        for short in short_forms:
            variants[short] |= {full, *short_forms} - {short}
    return dict(variants)


def name_variants(given: str) -> frozenset[str]:
    """The short forms of a first name; for a short form, the full names and their other short forms."""
    return _name_variants().get(given, frozenset())
