"""Finds any of a great many phrases in one pass over the words of a text."""

import re
from collections.abc import Collection, Iterator

from nymgate.language.spelling import WORD, distinct_words, fold, is_cyrillic
from nymgate.language.word_forms import is_form_of, stems
from nymgate.types import Span

_WIDEST_GAP = 4
_FEW = 32  # up to this many words, searching for each is quicker than splitting the text
_LONGEST = 40  # words; a longer phrase is known by its beginning
_QUOTES = {"»": "«", "“": "„", "”": "“", '"': '"'}


class Phrases:
    """Phrases match whole words in any letter case, with any short run of spaces or signs between the words.

    If they are `declined`, Russian words match in any grammatical case too. A search costs one set look-up for each
    distinct word, and at most `_LONGEST` more where a phrase may begin.
    """

    def __init__(self, source: str = "terms", declined: bool = False) -> None:
        self._source, self._declined = source, declined
        self._kinds: dict[str, str] = {}
        self._beginnings: set[str] = set()
        self._first_words: set[str] = set()
        self._by_stem: dict[str, tuple[str, ...]] = {}

    def add(self, phrase: str, kind: str) -> None:
        words = WORD.findall(fold(phrase))[:_LONGEST]
        if words:
            self._kinds.setdefault(" ".join(words), kind)
            self._first_words.add(words[0])
            self._beginnings.update(" ".join(words[:count]) for count in range(1, len(words)))
        for word in words if self._declined and not phrase.isascii() else ():
            for stem in stems(word):
                if word not in (listed := self._by_stem.get(stem, ())):
                    self._by_stem[stem] = (*listed, word)

    def __iter__(self) -> Iterator[str]:
        """The phrases, folded and with one space between their words."""
        return iter(self._kinds)

    def find(self, text: str) -> Iterator[Span]:
        """The longest phrase at each place, from left to right."""
        if not self._kinds:
            return
        folded, position = fold(text), 0
        for word in occurrences(folded, self._openings(folded)):
            if word.start() >= position and (span := self._longest(folded, word)):
                position = span.end
                yield span

    def listed_as(self, phrase: str) -> list[str]:
        """The phrases, as `__iter__` gives them, that match the whole of this one."""
        found = [""]
        for word in WORD.findall(fold(phrase)):
            longer = (f"{start} {it}".lstrip() for it in self._readings(word) for start in found)
            found = [it for it in longer if it in self._beginnings or it in self._kinds]
        return [it for it in found if it in self._kinds]

    def _openings(self, folded: str) -> Collection[str]:
        """The words with which a phrase may begin in this text."""
        if self._by_stem and is_cyrillic(folded):
            return {it for it in distinct_words(folded) if not self._first_words.isdisjoint(self._readings(it))}
        return self._first_words

    def _readings(self, word: str) -> list[str]:
        """The word, and then the listed words of which it is a form."""
        if not self._by_stem or word.isascii():
            return [word]
        alike = sorted({it for stem in stems(word) if stem in self._by_stem for it in self._by_stem[stem]})
        return [word, *(it for it in alike if it != word and is_form_of(word, it))]

    def _longest(self, folded: str, first: re.Match[str]) -> Span | None:
        found, phrases, end = None, self._readings(first[0]), first.end()
        while True:
            if kind := next(filter(None, map(self._kinds.get, phrases)), None):
                stop = _after_quote(folded, first.start(), end) if self._declined else end
                found = Span(first.start(), stop, kind, self._source)
            phrases = [phrase for phrase in phrases if phrase in self._beginnings]
            word = phrases and WORD.search(folded, end, end + _WIDEST_GAP + 1)
            if not word or not (whole := WORD.match(folded, word.start())):
                return found
            phrases, end = [f"{phrase} {it}" for it in self._readings(whole[0]) for phrase in phrases], whole.end()


def occurrences(text: str, words: Collection[str]) -> Iterator[re.Match[str]]:
    """Each place where one of the words stands whole, in order."""
    if len(words) > _FEW:
        words = {word for word in distinct_words(text) if word in words}
    if len(words) > _FEW:
        return (word for word in WORD.finditer(text) if word[0] in words)
    found = []
    for word in words:
        start = text.find(word)
        while start >= 0:
            whole, left = WORD.match(text, start), start and WORD.match(text, start - 1)
            if whole and whole[0] == word and not (left and left.end() > start):
                found.append(whole)
            start = text.find(word, whole.end() if whole else start + 1)
    return iter(sorted(found, key=re.Match.start))


def _after_quote(text: str, start: int, end: int) -> int:
    """The end of a phrase, with the mark that closes a Russian quotation which opens inside it."""
    opening = _QUOTES.get(text[end : end + 1])
    return end + bool(opening and text.count(opening, start, end) % 2 and is_cyrillic(text[start:end]))
