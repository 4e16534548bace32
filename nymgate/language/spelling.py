"""Normalises and compares spellings: letter case, transliteration and typos."""

import re
import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, filterfalse
from os.path import commonprefix

WORD = re.compile(r"[^\W\d_]+|\d+")
_UPPER = "".join(letter for letter in map(chr, range(0x1F00)) if letter.isupper())
_LOWER = rf"[^\W\d_{_UPPER}]"
TOKEN = re.compile(rf"[{_UPPER}]+(?!{_LOWER})|[^\W\d_]{_LOWER}*")
"""A word, or one hump of camelCase."""
CYRILLIC = re.compile("[а-яёА-ЯЁ]")
SHORTEST_MISTYPED = 6
"""The shortest word in which typos are recognised. In a shorter one, a changed letter makes another name."""

_LATIN = "a b v g d e zh z i i k l m n o p r s t u f h c ch sh sh - i - e iu ia".replace("-", "").split(" ")
_TO_LATIN = str.maketrans(
    dict(zip("абвгдежзийклмнопрстуфхцчшщъыьэюя", _LATIN, strict=True))
    | {"y": "i", "j": "i", "w": "v", "x": "ks"}
    | dict.fromkeys(map(chr, range(0x300, 0x370)), "")
)
_SPELT = "a b v g d e e zh z i y k l m n o p r s t u f kh ts ch sh shch - y - e yu ya".replace("-", "").split(" ")
_TRANSLITERATION = str.maketrans(
    {
        letter: spelt.capitalize() if letter.isupper() else spelt
        for small, spelt in zip("абвгдеёжзийклмнопрстуфхцчшщъыьэюя", _SPELT, strict=True)
        for letter in (small, small.upper())
    }
)
_SAME_SOUND = {
    "shch": "sh",
    "sch": "sh",
    "kh": "h",
    "ts": "c",
    "tz": "c",
    "ph": "f",
    "ie": "e",
    "io": "e",
    "nder": "ndr",
}
_DOUBLED = re.compile(r"([a-z])\1+")
_MOST_NEIGHBOURS = 36


def fold(text: str) -> str:
    """Lower case, with ё as е. The length stays, so offsets still hold."""
    if text.isascii():
        return text.lower()
    return text.replace("İ", "i").lower().replace("ё", "е").replace("ς", "σ")


def words_of(text: str) -> list[str]:
    """The text's runs of letters and of digits, folded."""
    return WORD.findall(fold(text))


def distinct_words(text: str) -> set[str]:
    """The text's runs of letters and of digits. A long text repeats itself, so repeats are dropped first."""
    chunks = set(text.split())
    plain = set(filter(str.isalpha, chunks))
    return plain.union(WORD.findall(" ".join(chunks - plain)))


def words_and_humps(text: str) -> set[str]:
    """The text's distinct words, and the parts of those in camelCase, folded."""
    written = distinct_words(text)
    mixed = [word for word in filterfalse(str.islower, written) if not (word.istitle() or word.isupper())]
    return set(fold(" ".join([*written, *TOKEN.findall(" ".join(mixed))])).split())


def is_cyrillic(text: str) -> bool:
    return not text.isascii() and CYRILLIC.search(text) is not None


def phonetic_key(folded: str) -> str:
    """A key that is equal for a Russian word and its usual transliterations.

    >>> phonetic_key("юрий"), phonetic_key("yury"), phonetic_key("iurii")
    ('iuri', 'iuri', 'iuri')
    """
    latin = unicodedata.normalize("NFD", folded.translate(_TO_LATIN))
    latin = latin if latin.isascii() else latin.translate(_TO_LATIN)
    for spelt, plain in _SAME_SOUND.items():
        latin = latin.replace(spelt, plain)
    return _DOUBLED.sub(lambda match: match[1], latin)


def latin(text: str) -> str:
    """Transliterates Russian letters into Latin ones.

    >>> latin("Юлия Щукина")
    'Yuliya Shchukina'
    """
    return text.translate(_TRANSLITERATION)


def shared_start(one: str, other: str) -> int:
    return len(commonprefix((one, other)))  # noqa: RUF071 (these are words, not paths)


def typo_kind(one: str, other: str) -> str | None:
    """The kind of single typo that turns one word into the other ("swap", "length" or "letter"), or None.

    The first and last letters must match, because they distinguish Petrov from Vetrov and from Petrova.
    """
    short, long = (one, other) if len(one) <= len(other) else (other, one)
    if len(long) - len(short) > 1 or len(long) < SHORTEST_MISTYPED or one[0] != other[0] or one == other:
        return None
    at = shared_start(short, long)
    if len(short) < len(long):
        return "length" if at < len(short) and short[at:] == long[at + 1 :] else None
    if short[at + 1 :] == long[at + 1 :]:
        return "letter" if at < len(short) - 1 else None
    return "swap" if short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :] else None


class TypoIndex:
    """Finds indexed words that are one typo away from a word. A look-up compares a bounded number of them."""

    def __init__(self) -> None:
        self._similar: defaultdict[str, deque[str]] = defaultdict(partial(deque, maxlen=_MOST_NEIGHBOURS))

    def add(self, word: str) -> None:
        # A typo leaves intact either the first three letters, or the two that follow the fourth, give or take a place.
        if len(word) >= SHORTEST_MISTYPED:
            for key in {word[:3], *(f"{word[0]}.{word[start : start + 2]}" for start in (3, 4, 5))}:
                self._similar[key].append(word)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self._similar.values())

    def suspects(self, words: Iterable[str]) -> list[str]:
        """A quick filter: the words for which `meant` may find something."""
        keys, shortest = self._similar, SHORTEST_MISTYPED - 1
        return [w for w in words if len(w) >= shortest and (w[:3] in keys or f"{w[0]}.{w[4:6]}" in keys)]

    def meant(self, word: str) -> list[str]:
        similar = (*self._similar.get(word[:3], ()), *self._similar.get(f"{word[0]}.{word[4:6]}", ()))
        middle = len(word) // 2
        start, end = word[:middle], word[middle + 1 :]  # one of them is intact too
        return [
            it for it in dict.fromkeys(similar) if (it.startswith(start) or it.endswith(end)) and typo_kind(word, it)
        ]
