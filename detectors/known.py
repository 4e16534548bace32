"""Finds further mentions of values that were already detected in a conversation."""

from collections.abc import Iterator
from datetime import date
from itertools import chain, islice

from nymgate.detectors.known_names import SEEN_ELSEWHERE, KnownNames
from nymgate.detectors.phrases import Phrases, occurrences
from nymgate.detectors.view import plain
from nymgate.detectors.word_index import DIGIT_GROUPS, DIGITS, FEWEST_DIGITS, WordIndex, date_key, number_key
from nymgate.language.dates import find_dates, read_birth_date
from nymgate.language.everyday import is_everyday_phrase
from nymgate.language.organisations import core_of, declined, short_names
from nymgate.language.spelling import WORD, fold
from nymgate.types import OWN_TEXT, Span

_MANY = 200  # values
_MOST_DIGITS = 24
_SHORTEST_SECRET = 4
_PHONE_PREFIXES = ("", "0", "44", "7", "8")


class KnownValues:
    """A search index of the values detected in one conversation."""

    def __init__(self) -> None:
        self._names = KnownNames()
        self._phrases = Phrases(SEEN_ELSEWHERE)
        self._handles = Phrases(SEEN_ELSEWHERE)
        self._short = Phrases(SEEN_ELSEWHERE)
        self._numbers: dict[str, str] = {}
        self._number_beginnings: set[str] = set()
        self._birth_dates: set[date] = set()
        self._secrets: dict[str, set[str]] = {}
        self._learnt: dict[tuple[str, str], None] = {}

    def __len__(self) -> int:
        return len(self._learnt)

    def since(self, count: int) -> "KnownValues":
        """An index of the values learnt after the first `count`, for a text already searched for the others."""
        if not count or len(self) - count > max(count, _MANY):  # Learning most of them again would cost more.
            return self
        newer = KnownValues()
        for kind, value in reversed(list(islice(reversed(self._learnt), len(self) - count))):
            newer.learn(kind, value)
        return newer

    def learn(self, kind: str, value: str) -> None:
        if kind == OWN_TEXT or (kind, value) in self._learnt:
            return
        self._learnt[kind, value] = None
        value = plain(value)
        compact = "".join(WORD.findall(value))
        if (kind == "SECRET" or compact.isdigit()) and len(compact) < FEWEST_DIGITS:
            self._short.add(value, kind)
        if kind == "DOB" and (born := read_birth_date(value, date.today())):
            self._birth_dates.add(born)
        if kind == "PERSON":
            self._names.learn(value)
        elif kind == "SECRET":
            if len(value) >= _SHORTEST_SECRET and (first := WORD.search(value)):
                self._secrets.setdefault(first[0], set()).add(value)
        elif compact.isdigit():
            for prefix in _PHONE_PREFIXES if kind == "PHONE" and len(compact) >= 10 else ():
                self._learn_number(prefix + compact[-10:], kind)
            self._learn_number(compact, kind)
        elif len(compact) > 2:
            for phrase in {value, *(_other_names(value) if kind == "ORG" else [compact])}:
                if len(phrase) > 2:
                    (self._handles if kind == "USERNAME" else self._phrases).add(phrase, kind)

    def find(self, text: str, is_restored: bool = False) -> Iterator[Span]:
        """Finds the known values. Short numbers and codes are matched only in a restored reply (`is_restored`)."""
        yield from self._short.find(text) if is_restored else ()
        for phrases in (self._phrases, self._handles):
            for span in phrases.find(text):
                if not is_everyday_phrase(text, span.start, span.end, capital_counts=phrases is self._phrases):
                    yield span
        yield from self._find_numbers(text)
        yield from self._find_birth_dates(text)
        yield from self._find_secrets(text)
        yield from self._names.find(text)

    def texts_to_search(self, index: WordIndex) -> set[str]:
        """The indexed texts in which `find` may find something."""
        phrases = chain(self._phrases, self._handles, self._short)
        return index.holding(
            chain(
                (min(phrase.split(), key=index.count) for phrase in phrases),
                map(number_key, self._numbers),
                map(date_key, self._birth_dates),
                map(fold, self._secrets),
                self._names.keys(index),
            )
        )

    def _learn_number(self, digits: str, kind: str) -> None:
        if FEWEST_DIGITS <= len(digits) <= _MOST_DIGITS:
            self._numbers.setdefault(digits, kind)
            self._number_beginnings.add(digits[:FEWEST_DIGITS])

    def _find_numbers(self, text: str) -> Iterator[Span]:
        """Finds known numbers, however their digits are grouped."""
        for run in DIGIT_GROUPS.finditer(text) if self._numbers else ():
            if run.end() - run.start() < FEWEST_DIGITS:
                continue
            groups = list(DIGITS.finditer(text, *run.span()))
            for index, first in enumerate(groups):
                digits = ""
                for group in groups[index : index + _MOST_DIGITS]:
                    digits += group[0]
                    if len(digits) >= FEWEST_DIGITS and digits[:FEWEST_DIGITS] not in self._number_beginnings:
                        break
                    if digits in self._numbers:
                        yield Span(first.start(), group.end(), self._numbers[digits], SEEN_ELSEWHERE)

    def _find_birth_dates(self, text: str) -> Iterator[Span]:
        """Finds known birth dates in any layout."""
        for start, end, meant in find_dates(text, date.today()) if self._birth_dates else ():
            if not self._birth_dates.isdisjoint(meant):
                yield Span(start, end, "DOB", SEEN_ELSEWHERE)

    def _find_secrets(self, text: str) -> Iterator[Span]:
        """Finds exact occurrences of known secrets."""
        for word in occurrences(text, self._secrets):
            for secret in self._secrets[word[0]]:
                start = word.start() - secret.index(word[0])
                end = start + len(secret)
                if start >= 0 and text.startswith(secret, start) and not text[end : end + 1].isalnum():
                    yield Span(start, end, "SECRET", SEEN_ELSEWHERE)


def _other_names(organisation: str) -> set[str]:
    names = {core_of(organisation), *short_names(organisation)}
    return names.union(*map(declined, names))
