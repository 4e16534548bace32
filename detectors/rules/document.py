"""Holds one text with its labels and triggers, which are found once and shared by all the rules."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from nymgate.detectors.rules.labels import Label, find_labels
from nymgate.detectors.rules.triggers import find_triggers, trigger
from nymgate.detectors.scripts import UNSPACED
from nymgate.language.spelling import CYRILLIC, is_cyrillic

Window = tuple[int, int]

_DIGIT, _LATIN = trigger("[0-9]"), trigger("[A-Za-z]{2}")
_MISREAD = re.compile(r"[OОЗ](?<=\d.)(?=\d)")  # what a scanner makes of 0 and 3
_ACCENTED = re.compile("[À-ÖØ-öø-žёЁіІїЇєЄґҐ–]")
_PLAIN = dict(zip("ёЁіІїЇєЄґҐ–łŁßøØđĐı", "еЕиИиИеЕгГ-lLsoOdDi", strict=True))


def simplify(text: str) -> str:
    """The text as the rules' patterns expect it, letter for letter.

    Latin letters lose their accents, ё and Ukraine's own letters become their nearest Russian ones, and scripts that
    are written without spaces become spaces.
    """
    if not text.isascii():
        text = _ACCENTED.sub(lambda it: _PLAIN.get(it[0]) or unicodedata.normalize("NFD", it[0])[0], text)
        text = UNSPACED.sub(lambda run: " " * len(run[0]), text)
    return _MISREAD.sub(lambda letter: "3" if letter[0] == "З" else "0", text)


class Document:
    """One text under examination, simplified letter for letter, so that its offsets are those of the original."""

    def __init__(self, text: str, beside_russian: bool = False) -> None:
        self.original = text
        self.text = simplify(text)
        self.has_russian = beside_russian or is_cyrillic(self.text)
        self.triggers = find_triggers(self.text)
        self.has_latin, self.has_digits = _LATIN in self.triggers, _DIGIT in self.triggers
        self.labels = list(find_labels(self.text))
        self.is_plain = not self.labels and self.triggers <= {_LATIN}
        """Whether no rule can match."""
        self._label_ends = [label.end for label in self.labels]
        self._anchors: dict[str, list[Window]] = {}
        self.personal_data: list[int] = []  # where the values found so far start, in order

    def around(self, anchor: re.Pattern[str], before: int, after: int) -> list[Window]:
        """The stretches of text near a cheap pattern, so that a slow one can skip the rest. They never overlap."""
        if anchor.pattern not in self._anchors:  # Many shapes share one anchor.
            self._anchors[anchor.pattern] = [match.span() for match in anchor.finditer(self.text)]
        windows: list[Window] = []
        for first, last in self._anchors[anchor.pattern]:
            start, end = max(0, first - before), last + after
            if windows and start <= windows[-1][1]:
                start = windows.pop()[0]
            windows.append((start, end))
        return windows

    def scan(self, pattern: re.Pattern[str], windows: Iterable[Window]) -> Iterator[re.Match[str]]:
        """Each match inside the windows."""
        for start, end in windows:
            yield from pattern.finditer(self.text, start, end)

    def before(self, position: int, length: int) -> str:
        """Up to `length` characters that end at `position`."""
        return self.text[max(0, position - length) : position]

    def label_before(self, position: int, reach: int) -> Label | None:
        """The last label that ends at most `reach` characters before `position`."""
        index = bisect_right(self._label_ends, position) - 1
        return self.labels[index] if index >= 0 and position - self.labels[index].end <= reach else None

    def labels_between(self, start: int, end: int) -> list[Label]:
        """The labels that start at or after `start` and before `end`."""
        return self.labels[bisect_left(self.labels, (start,)) : bisect_left(self.labels, (end,))]

    def topics(self, start: int, end: int) -> set[str]:
        """The topics of the labels that end between two offsets."""
        ends = self._label_ends
        return {label.topic for label in self.labels[bisect_left(ends, start) : bisect_right(ends, end)]}

    def has_personal_data(self, position: int) -> bool:
        """Whether a value was found within a few sentences, which shows that the text is about a party."""
        return bisect_left(self.personal_data, position - 250) < bisect_left(self.personal_data, position + 250)

    def is_russian(self, position: int) -> bool:
        """Whether there is Cyrillic near `position`."""
        return self.has_russian and bool(CYRILLIC.search(self.text, max(0, position - 80), position + 80))
