"""Finds further mentions of known people, skipping ordinary words that are spelt like their names."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import filterfalse, permutations

from nymgate import pacing
from nymgate.detectors.word_index import SHORTEST_TRANSLITERATED, WordIndex, sound_key
from nymgate.language.declension import paradigms
from nymgate.language.everyday import is_used_as_a_name
from nymgate.language.lexicon import is_ordinary, is_transliteration, is_word, name_variants
from nymgate.language.mentions import NAME_ROLES, plausible
from nymgate.language.names import PARTICLES, Word, readings
from nymgate.language.spelling import TOKEN, TypoIndex, fold, is_cyrillic, phonetic_key, words_and_humps
from nymgate.types import Span

SEEN_ELSEWHERE = "seen elsewhere"
"""The source of a span that was found because its value was known."""

_LETTERS = re.compile(r"[^\W\d_]+")
_WITHIN_A_NAME = re.compile(r"(?:[ \xa0_'’-]|\.[ \xa0]?|)")
_INITIAL = r"(?<![^\W\d_])[A-ZА-ЯЁ]\."
_INITIALS_BEFORE = re.compile(rf"{_INITIAL} ?{_INITIAL} ?\Z")
_INITIALS_AFTER = re.compile(rf" {_INITIAL} ?{_INITIAL}")
_HAS_INITIAL = re.compile(_INITIAL)
_CAPITALISED_BEFORE = re.compile(r"[A-ZА-ЯЁ]\w+ \Z")
_POSSESSIVE_SURNAME = re.compile(r"(.*(?:ов|ев|ин|ын))а?")
_ADJECTIVE_SURNAME = re.compile(r"(.*[сц]к)(?:ий|ая)")
_RUSSIAN_ENDINGS = ("", "a", "u", "e", "om", "em", "im", "i", "oi", "ia", "iu")
_BETWEEN_NAMES = PARTICLES | {"jr", "jnr", "sr", "snr", "mc", "дж"}
_MOST_TOKENS = 8
_FEW = 64  # up to this many words, searching for each is quicker than reading every line


class KnownNames:
    """Finds known names and their parts. A text without any costs only one split into words."""

    def __init__(self) -> None:
        self._parts: defaultdict[str, set[str]] = defaultdict(set)
        """For each folded spelling, the parts of names that it spells."""
        self._minor: set[str] = set()
        """Initials and particles, which count only beside the rest of their name."""
        self._pairs: set[tuple[str, str]] = set()
        self._lower_case: set[str] = set()
        self._by_phonetic_key: dict[bool, dict[str, str]] = {True: {}, False: {}}
        """Parts by phonetic key: under True those to find in Cyrillic text, under False in Latin text."""
        self._surnames = TypoIndex()
        self._words: set[tuple[str, tuple[str, ...]]] = set()

    def learn(self, name: str) -> None:
        names = plausible(readings(name))
        for reading in names:
            for word in reading.words:
                if word.role in NAME_ROLES and (word.role, word.forms) not in self._words:
                    self._words.add((word.role, word.forms))
                    self._learn_word(word)
        parts = self._learn_as_written(name, names[0].words)
        initials = [lemma[0] for lemma in names[0].lemmas("given", "patronymic")] if len(parts) > 1 else []
        initials += names[0].lemmas("initial")
        initials.append("".join(initials))
        self._minor.update(initials)
        self._pairs.update(permutations(parts[:_MOST_TOKENS], 2))
        self._pairs.update(permutations([*initials, *names[0].lemmas("surname")][-_MOST_TOKENS:], 2))
        for token in filter(str.islower, _LETTERS.findall(name)):
            self._lower_case.update(self._parts.get(fold(token), ()))
        if len(parts) > 1 and name.isascii():
            first, last = parts[0], parts[-1]
            for handle in (first + last, last + first, first[0] + last, last + first[0]):
                if len(handle) > SHORTEST_TRANSLITERATED + 1 and not is_word(handle):
                    self._parts[handle].add(handle)

    def find(self, text: str) -> Iterator[Span]:
        hits = self._hits(text) if self._parts else {}
        start = end = 0
        for token, is_joined in self._accepted(text, hits) if hits else ():
            if not (is_joined and end):
                if end:
                    yield _with_initials(text, start, end)
                start = token.start()
            end = token.end() + (self._is_clipped(token) and text.startswith(".", token.end()))
        if end:
            yield _with_initials(text, start, end)

    def keys(self, index: WordIndex) -> Iterator[str]:
        """Keys of the index, of which a text must have one for `find` to find anything in it."""
        yield from self._parts
        yield from self._mistyped(index.words_like(self._surnames))
        for in_cyrillic, sounds in self._by_phonetic_key.items():
            yield from (sound_key(sound, in_cyrillic) for sound in sounds)

    def _learn_word(self, word: Word) -> None:
        """Indexes every form of a word under its nominative."""
        for pieces in zip(*(form.split("-") for form in word.forms), strict=True):
            part = pieces[0]
            spellings = {*pieces, *_related(part, word.role)}
            for spelling in spellings if len(part) > 2 else pieces[:1] if len(part) > 1 else ():
                self._parts[spelling].add(part)
            for spelling in set(pieces) if word.role == "surname" else ():
                self._surnames.add(spelling)
            key = phonetic_key(part)
            if len(part) >= SHORTEST_TRANSLITERATED - 1:
                endings = ("",) if is_cyrillic(part) else _RUSSIAN_ENDINGS
                for stem in {key, key.rstrip("ai")} if len(endings) > 1 else (key,):
                    self._by_phonetic_key[not is_cyrillic(part)].update({stem + ending: part for ending in endings})

    def _learn_as_written(self, name: str, words: tuple[Word, ...]) -> list[str]:
        """The parts of the name in order, split as a text will be: McKay is two."""
        parts = []
        for word in words or (Word(0, len(name), "surname", (fold(name),)),):
            tokens = [fold(token) for token in TOKEN.findall(name, word.start, word.end)]
            nominatives = word.forms[0].split("-")
            for token, part in zip(tokens, nominatives if len(nominatives) == len(tokens) else tokens, strict=True):
                if word.role in NAME_ROLES and len(token) > 1 + (len(tokens) > 1):
                    self._parts[token].add(part)
                    parts.append(part)
                elif word.role != "title":
                    self._minor.add(token)
                    parts.append(token)
        return parts

    def _hits(self, text: str) -> dict[str, set[str]]:
        """The folded words of the text that may be parts of known names."""
        words = set(filterfalse(str.isdecimal, words_and_humps(text)))
        hits = {word: self._parts[word] for word in self._parts.keys() & words}
        hits |= self._mistyped(words - hits.keys())
        for in_cyrillic, sounds in self._by_phonetic_key.items():
            if (
                sounds
                and not (in_cyrillic and text.isascii())
                and (others := [w for w in words if (w >= "а") == in_cyrillic and w not in hits])
            ):
                for word, key in zip(others, phonetic_key(" ".join(others)).split(" "), strict=True):
                    is_alike = key in sounds and len(word) >= SHORTEST_TRANSLITERATED and not is_ordinary(word)
                    if is_alike and (in_cyrillic or is_transliteration(word, sounds[key])):
                        hits[word] = {sounds[key]}
        return hits

    def _mistyped(self, words: Iterable[str]) -> dict[str, set[str]]:
        """Those of the words that are one typo away from a known surname."""
        return {
            word: self._parts.get(meant[0], set())
            for word in self._surnames.suspects(words)
            if (meant := self._surnames.meant(word)) and not is_word(word)
        }

    def _accepted(self, text: str, hits: dict[str, set[str]]) -> Iterator[tuple[re.Match[str], bool]]:
        """Each token that is part of a name, and whether it continues the one before."""
        for run in self._runs(text, hits):
            pacing.checkpoint()
            words = [word for word in (fold(token[0]) for token in run) if word in hits]
            is_whole = len(set(words)) > 1
            if is_whole or any(
                is_used_as_a_name(
                    text, *token.span(), self._was_lower_case(hits[fold(token[0])]), is_paired=len(run) > 1
                )
                for token in run
                if fold(token[0]) in hits
            ):
                yield from ((token, index > 0) for index, token in enumerate(run))

    def _was_lower_case(self, parts: set[str]) -> bool:
        return not parts.isdisjoint(self._lower_case)

    def _runs(self, text: str, hits: dict[str, set[str]]) -> Iterator[list[re.Match[str]]]:
        """Neighbouring tokens that belong to one known name."""
        run: list[re.Match[str]] = []
        seen: list[set[str]] = []
        for token in (it for line in _lines_with(text, hits) for it in TOKEN.finditer(text, *line)):
            word = fold(token[0])
            parts = hits.get(word) or ({word} if word in self._minor and _may_be_minor(token) else None)
            if run and not (parts and self._is_next(run[-1], token) and self._continues(seen, parts)):
                yield run
                run, seen = [], []
            if parts:
                run.append(token)
                seen.append(parts)
        yield run

    def _is_clipped(self, token: re.Match[str]) -> bool:
        """Whether the token is an initial or an abbreviation, so that a full stop after it is part of the name."""
        return fold(token[0]) in self._minor and fold(token[0]) not in self._parts

    def _is_next(self, left: re.Match[str], right: re.Match[str]) -> bool:
        gap = _WITHIN_A_NAME.fullmatch(left.string, left.end(), right.start())
        return gap is not None and (not gap[0].startswith(". ") or self._is_clipped(left))

    def _continues(self, seen: list[set[str]], parts: set[str]) -> bool:
        is_new = len(seen) < _MOST_TOKENS and (parts not in seen or parts <= self._minor)
        return is_new and any((one, other) in self._pairs for one in seen[-1] for other in parts)


def _lines_with(text: str, words: Collection[str]) -> list[tuple[int, int]]:
    """Stretches of whole lines, in order, that hold every occurrence of these folded words."""
    if len(words) > _FEW:
        return [(0, len(text))]
    folded, ends = fold(text) + "\n", set()
    for word in words:
        position = 0
        while (position := folded.find(word, position)) >= 0:
            ends.add(position := folded.index("\n", position))
    return [(text.rfind("\n", 0, end) + 1, end) for end in sorted(ends)]


def _related(part: str, role: str) -> Iterator[str]:
    """Other words that reveal the name: nicknames, and the surname's feminine, masculine and plural forms."""
    if not is_cyrillic(part):
        yield from name_variants(part) if role == "given" else () if is_word(f"{part}s") else (f"{part}s",)
    elif role == "given":
        for name in (part, *name_variants(part)):
            yield from paradigms(name, "given", "m")[0] if name != part else ()
            if name.endswith(("а", "я")) and not is_ordinary(called := name[:-1] + ("ь" if name[-1] == "я" else "")):
                yield called  # "Маш, привет"
    elif match := _POSSESSIVE_SURNAME.fullmatch(part):
        yield from (match[1] + ending for ending in ("", *"а у ым е ой ы ых ыми".split()))
    elif match := _ADJECTIVE_SURNAME.fullmatch(part):
        yield from (match[1] + ending for ending in "ий ого ому им ом ая ой ую ие их ими".split())


def _may_be_minor(token: re.Match[str]) -> bool:
    """Whether the token can be an initial or a particle. A lone letter needs punctuation or a capital to count."""
    following = token.string[token.end() : token.end() + 1]
    preceding = token.string[token.start() - 1 : token.start()]
    is_capital = token[0].isupper() and fold(token[0]) not in set("aiавикосуя")
    is_particle = len(token[0]) > 1 and (token[0].isupper() or fold(token[0]) in _BETWEEN_NAMES)
    return is_particle or following in (".", "_", "'", "’") or preceding == "_" or is_capital


def _with_initials(text: str, start: int, end: int) -> Span:
    """The span with one pair of initials. In a row of signatures, the other pair beside it is somebody else's."""
    if not _HAS_INITIAL.search(text, start, end):
        before, after = _INITIALS_BEFORE.search(text, max(0, start - 6), start), _INITIALS_AFTER.match(text, end)
        if before and not (after and _CAPITALISED_BEFORE.search(text, max(0, start - 30), before.start())):
            start = before.start()
        elif after:
            end = after.end()
    return Span(start, end, "PERSON", SEEN_ELSEWHERE)
