"""Swaps unmarked words. If only the values varied, any unfamiliar word would be taken for one."""

import re
from collections import defaultdict

from training.tagger.inventor import Inventor, cyrillise
from training.tagger.samples import language_of

_WORD = re.compile(r"[^\W\d_]{3,}")
_FREQUENT = 1500  # words that carry a sentence's structure, and so mostly stay
_SWAPPED = 0.3


class Decoys:
    def __init__(self, inventor: Inventor) -> None:
        self._invent, lists = inventor, inventor.lists
        self._products = {*lists["en listed products"], *lists["ru listed products"]}
        self._frequent = {*lists["en word"][:_FREQUENT], *lists["ru word"][: 2 * _FREQUENT]}
        self._dictionary = {*lists["en word"], *lists["ru word"]}
        self._surnames = set(lists["en surname"])
        # Words with one ending are mostly in one grammatical form, so they can stand in for each other.
        self._alike: defaultdict[str, list[str]] = defaultdict(list)
        for word in lists["en word"] + lists["ru word"]:
            self._alike[word[-2:]].append(word)

    def swap(self, text: str) -> str:
        return _WORD.sub(self._other, text)

    def _other(self, match: re.Match[str]) -> str:
        word, lower, invent = match[0], match[0].lower(), self._invent
        if word in self._products:
            return invent.pick(f"{language_of(word)} listed products")
        if not invent.chance(_SWAPPED / 10 if lower in self._frequent else _SWAPPED):
            return word
        alike = self._alike.get(lower[-2:], [lower])
        new = alike[int(len(alike) * invent.rng.random() ** 2)]
        if lower not in self._dictionary:
            new = self._jargon(word, new)
        return new.lower() if word.islower() else new.upper() if word.isupper() else new.title()

    def _jargon(self, word: str, rhyme: str) -> str:
        """Another eponym, abbreviation, drug, product or piece of slang."""
        invent, language = self._invent, language_of(word)
        if word in self._surnames:
            return invent.pick("en surname")
        if word.isupper() and len(word) < 6:
            return "".join(invent.initial(language) for _ in word)
        if language == "en":
            return invent.blend(invent.word("en", 1), invent.one_of(rhyme, word))
        return cyrillise(invent.word("en"))[:7] + word[-2:]
