"""Converts numbers written in Russian or English words to digits."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SERIES = (
    (range(10), "zero|oh|nought one two three four five six seven eight nine"),
    (range(10, 20), "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"),
    (range(20, 100, 10), "twenty thirty forty fifty sixty seventy eighty ninety"),
    (range(10), "ноль|нуль|ноля|нуля|нолей|нулей один|одна два|две три четыре пять шесть семь восемь девять"),
    (range(10, 15), "десять одиннадцать двенадцать тринадцать четырнадцать"),
    (range(15, 20), "пятнадцать шестнадцать семнадцать восемнадцать девятнадцать"),
    (range(20, 100, 10), "двадцать тридцать сорок пятьдесят шестьдесят семьдесят восемьдесят девяносто"),
    (range(100, 1000, 100), "сто двести триста четыреста пятьсот шестьсот семьсот восемьсот девятьсот"),
)
_VALUES = {
    word: value
    for values, words in _SERIES
    for value, spellings in zip(values, words.split(), strict=True)
    for word in spellings.split("|")
}
_REPEATS = {"double": 2, "treble": 3, "triple": 3}
_COUNTED_ZEROS = frozenset({"ноля", "нуля", "нолей", "нулей"})
_SCALES = {"hundred": 100, "thousand": 1000, "тысяча": 1000, "тысячи": 1000, "тысяч": 1000}

NUMBER_WORDS = (*_VALUES, *_REPEATS, *_SCALES)
_WORD = rf"(?:{'|'.join(NUMBER_WORDS)})\b"
# It opens with the gap before the word, and minds case: the search is several times faster so.
_PHRASE = re.compile(rf"\W({_WORD}(?:(?:(?<=hundred) and)?[\s,-]{{1,3}}+{_WORD})*+)")


class Spoken(NamedTuple):
    """A number in words at `text[start:end]`."""

    start: int
    end: int
    digits: str


def find_spoken(text: str) -> Iterator[Spoken]:
    """Finds each unbroken run of number words."""
    lower = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    for match in _PHRASE.finditer(f" {lower}"):
        if digits := to_digits(match[1]):
            yield Spoken(match.start(1) - 1, match.end(1) - 1, digits)


def to_digits(phrase: str) -> str:
    """The digits of a dictated number. Other words are skipped.

    >>> to_digits("oh seven double one"), to_digits("восемь девятьсот двадцать семь ноль пять")
    ('0711', '892705')
    """
    groups: list[int] = []
    room = 0  # The next word joins the last group if it is below this: 100 after "двести", 10 after "twenty".
    repeat = 1
    for word in re.findall(r"\w+", phrase.lower()):
        if word in _REPEATS:
            repeat = _REPEATS[word]
        elif word in _SCALES:
            room = _SCALES[word]
            count = groups[-1] % room if groups else 0
            if count:
                groups[-1] += count * room - count
            else:
                groups.append(room)
        elif word in _COUNTED_ZEROS and groups and groups[-1] < 10:
            groups += [0] * groups.pop()
            room = 0
        elif word in _VALUES:
            value = _VALUES[word]
            if repeat == 1 and 0 < value < room:
                groups[-1] += value
            else:
                groups += [value] * repeat
            room = 100 if value >= 100 else 10 if value >= 20 else 0
            repeat = 1
    return "".join(map(str, groups))
