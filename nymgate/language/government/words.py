"""Turns a token into the network's input features, using the dictionary and the government lexicon."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from nymgate.caches import remembered
from nymgate.language.lexicon import GENDERS, morphology

Vector = NDArray[np.float32]

_GRAMMEMES = (
    "NOUN ADJF ADJS COMP VERB INFN PRTF PRTS GRND NUMR ADVB NPRO PRED PREP CONJ PRCL LATN UNKN "
    "nomn gent datv accs ablt loct sing plur masc femn neut ms-f anim inan tran intr perf impf "
    "past pres futr impr 1per 2per 3per actv pssv Name Surn Patr Geox Orgn Abbr Fixd Apro Impe"
).split()
_COLUMNS = {grammeme: column for column, grammeme in enumerate(_GRAMMEMES)}
_PROPER = frozenset({"Name", "Surn", "Patr", "Geox"})
_LONGEST_WORD = 40
_LAST_LETTER = "\u052f"  # of Cyrillic; pymorphy3 fails on a letter that has no Unicode name


@dataclass(frozen=True, slots=True)
class Word:
    lemma: str
    """Empty for a proper name, which the network knows only by its grammar."""
    features: Vector
    gender: str
    """The word shows "m" or "f" only in the singular; otherwise this is empty."""

    def agreement(self, referent: str | None) -> int:
        """0 if either gender is unknown, 1 if they agree, 2 if they differ."""
        return 1 + (referent != self.gender) if referent in GENDERS and self.gender else 0


@cache
def lexicon() -> dict[str, list[str]]:
    """The lemmas of each class."""
    text = (files(__package__) / "data" / "lexicon.txt").read_text(encoding="utf-8")
    parts = re.split(r"\[(.+)\]", re.sub(r"#.*", "", text))[1:]
    return {name: lemmas.split() for name, lemmas in zip(parts[::2], parts[1::2], strict=True)}


@cache
def _classes() -> dict[str, list[int]]:
    classes: dict[str, list[int]] = {}
    for number, lemmas in enumerate(lexicon().values()):
        for lemma in lemmas:
            classes.setdefault(lemma.replace("ё", "е"), []).append(number)
    return classes


@remembered(8192)
def read_word(token: str) -> Word:
    """The features of a token. Each grammeme gives two: its probability, and whether it is possible at all."""
    lower = token[:_LONGEST_WORD].lower()
    parses = morphology().parse(lower) if token[0].isalpha() and max(lower) <= _LAST_LETTER else []
    if token.islower():
        parses = [parse for parse in parses if not _PROPER & parse.tag.grammemes] or parses
    if parses and parses[0].tag.POS in {"PREP", "CONJ", "PRCL"}:
        parses = [parse for parse in parses if "Abbr" not in parse.tag.grammemes] or parses
    total = sum(parse.score for parse in parses) or 1
    likely, classes = [0.0] * len(_GRAMMEMES), [0.0] * len(lexicon())
    for parse in parses:
        for grammeme in parse.tag.grammemes & _COLUMNS.keys():
            likely[_COLUMNS[grammeme]] += parse.score / total
    for lemma in [lower, *(parse.normal_form for parse in parses if parse.score / total > 0.1)]:
        for number in _classes().get(lemma.replace("ё", "е"), ()):
            classes[number] = 1
    shape = [token.istitle(), token.isupper(), lower.endswith(("ся", "сь")), bool(parses) and parses[0].is_known]
    features = np.array([*likely, *(share > 0 for share in likely), *classes, *shape], dtype=np.float32)
    if not parses:
        return Word(token, features, "")
    tag = parses[0].tag
    lemma = "" if _PROPER & tag.grammemes else parses[0].normal_form.replace("ё", "е")
    return Word(lemma, features, {"masc": "m", "femn": "f"}.get(str(tag.gender), "") if tag.number == "sing" else "")
