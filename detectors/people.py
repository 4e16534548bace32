"""Tells which mentions are one person, and finds further mentions of people who are known."""

from collections.abc import Iterator

from nymgate.detectors.phrases import WORD, Phrases, fold
from nymgate.types import Mention, Span


class People:
    """The people of one conversation. A person is a number, counted from 0."""

    def __init__(self) -> None:
        self._names: list[frozenset[str]] = []

    def identify(self, mention: Mention) -> int:
        """The one known person whom this can be, or else a new one. The fullest mentions should come first."""
        words = frozenset(WORD.findall(fold(mention.text)))
        same = [person for person, name in enumerate(self._names) if words == name]
        fitting = same or [person for person, name in enumerate(self._names) if words <= name]
        return fitting[0] if len(fitting) == 1 else self.add(mention)

    def add(self, mention: Mention, person: int | None = None) -> int:
        """Record a mention that is known to be of `person`, or of someone new."""
        if person is None:
            self._names.append(frozenset())
            person = len(self._names) - 1
        self._names[person] |= frozenset(WORD.findall(fold(mention.text)))
        return person


class KnownNames:
    """Finds the names that were learnt, and their parts."""

    def __init__(self) -> None:
        self._words = Phrases("seen elsewhere")

    def learn(self, name: str) -> None:
        for phrase in (name, *WORD.findall(name)):
            if len(phrase) > 2:
                self._words.add(phrase, "PERSON")

    def find(self, text: str) -> Iterator[Span]:
        return (span for span in self._words.find(text) if text[span.start].isupper())
