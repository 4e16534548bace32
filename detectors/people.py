"""Decides which mentions of names refer to the same person.

Two placeholders for one person cost little, but one for two people gives a false answer. A mention therefore joins a
person only if it repeats their name or shortens a name given earlier, and nobody else fits.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nymgate import pacing
from nymgate.caches import remembered
from nymgate.language.lexicon import Gender, is_transliteration, name_variants
from nymgate.language.mentions import fullness, gender_of, plausible, readings_in_context, word_before
from nymgate.language.names import Name
from nymgate.language.spelling import fold, is_cyrillic, phonetic_key
from nymgate.types import EDGE, Mention

_MOST_PER_WORD = 12  # a word shared by more people than this is not used to find any of them
_MOST_PROFILES = 6
_CLEARLY_WORSE = 1.0
_NICKNAME = 1.0
_HALF_A_SURNAME = 1.0
_SUFFIXES = ("jr", "sr", "ii", "iii", "iv")
_STATUS = ("mrs", "miss")
_ALIAS = re.compile(
    r"(?i)(?P<name>[^\n]+?)[ ,(—–-]+(?:aka|a\.k\.a\.|(?:also )?known as|goes by|он же|она же|или просто)[ \"«“]+\Z"
)
_ALIAS_ENDS = tuple(' "«“')
_CELL_START = re.compile(rf"(?:[\n{EDGE}]|(?P<mark>[,;]|[|\t] *))\"?\Z")
_CELL_END = re.compile(rf"\"?(?:[\r\n{EDGE}]|(?P<mark>[,;](?! )| *[|\t]))")

_phonetic_key = remembered(8192)(phonetic_key)

_Signature = tuple[object, ...]
"""Equal for mentions that consist of the same words, in any order or grammatical case."""


class _Profile(NamedTuple):
    """One interpretation of a mention. An empty field is unknown, and a single letter is an initial."""

    cost: float
    gender: Gender
    surname: tuple[str, ...]
    first: str
    middle: str
    mark: str
    """What tells relatives of one name apart: Jr or Sr, Mrs or Miss."""

    @property
    def words(self) -> list[str]:
        return [word for word in (*self.surname, self.first, self.middle) if len(word) > 1]

    @property
    def detail(self) -> tuple[int, ...]:
        """How much is given of the surname, the first name, the middle names and the suffix."""
        surname = sum([min(2, len(it)) for it in self.surname])
        middle = sum([min(2, len(it)) for it in self.middle.split()])
        return surname, min(2, len(self.first)), middle, self.mark in _SUFFIXES


@dataclass
class _Person:
    profiles: list[_Profile]
    position: int
    """The number of the first mention that gave this name."""
    text: str


class People:
    """The people of one conversation. A person is a number, counted from 0.

    A mention is compared with a bounded number of them, so time grows linearly with the mentions.
    """

    def __init__(self) -> None:
        self._people: list[_Person] = []
        self._by_word: defaultdict[str, list[int]] = defaultdict(list)
        self._by_signature: dict[_Signature, int] = {}
        self._mention_count = 0

    def identify(self, mentions: Sequence[Mention]) -> list[int]:
        """The person of each new mention. They must be in the order of the text.

        Fuller names are registered first, so that a short one is compared with everybody that it could mean.
        """
        # Both come from a name's readings, which a long list would push out of their cache before a second pass.
        read = [(fullness(mention), *_read(mention)) for mention in mentions]
        found = {}
        for index in sorted(range(len(mentions)), key=lambda index: read[index][0], reverse=True):
            pacing.checkpoint()
            facts = mentions[index], *read[index][1:], self._mention_count + index
            found[index] = self._record(*facts, self._find(*facts))
        self._mention_count += len(mentions)
        return [found[index] for index in range(len(mentions))]

    def add(self, mention: Mention, person: int | None = None) -> int:
        """Records a mention that is known to be of `person`, or of someone new."""
        return self._record(mention, *_read(mention), -1, person)

    def _find(self, mention: Mention, profiles: list[_Profile], signature: _Signature, position: int) -> int | None:
        """The known person whom the mention must mean, if there is one."""
        repeated = self._by_signature.get(signature)
        if not profiles or (repeated is not None and self._has_just_this_name(repeated, profiles)):
            return repeated
        costs, is_complete = self._matches(profiles, mention)
        best = [person for person, cost in costs.items() if cost < min(costs.values()) + _CLEARLY_WORSE]
        if repeated in best:  # an ambiguous "Rudd" is no rival to the Ann Rudd whom "Mrs Rudd" has meant so far
            best = [person for person in best if person == repeated or not self._has_just_this_name(person, profiles)]
        if len(best) != 1 or not is_complete:
            return None
        [person] = best
        if not self._has_just_this_name(person, profiles):
            # Each row of a table is a record of its own, so "Ann Lee" there is not short for "Ann Marie Lee".
            is_a_record = _is_a_cell(mention) and "." not in mention.text
            if is_a_record or position < self._people[person].position:
                return None
        return None if self._would_guess_gender(profiles, person) else person

    def _has_just_this_name(self, person: int, profiles: Sequence[_Profile]) -> bool:
        pairs = ((new, known) for new in profiles for known in self._people[person].profiles)
        return any(new.detail == known.detail and _join(new, known, allow_nickname=True) for new, known in pairs)

    def _record(
        self, mention: Mention, profiles: list[_Profile], signature: _Signature, position: int, number: int | None
    ) -> int:
        if number is None:
            number = self._by_signature[signature] = len(self._people)
            self._people.append(_Person(profiles, position, mention.text))
        else:
            self._by_signature.setdefault(signature, number)
        person = self._people[number]
        person.position = min(person.position, position)
        if person.profiles is not profiles:
            joined = [both for new in profiles for known in person.profiles if (both := _join(new, known, True))]
            person.profiles = _ranked(joined) or person.profiles or profiles
        # The mention's own words count too: a nickname must lead here next time.
        for key in {key for profile in (*person.profiles, *profiles[:1]) for key in _keys(profile)}:
            listed = self._by_word[key]
            if len(listed) <= _MOST_PER_WORD and number not in listed:
                listed.append(number)
        return number

    def _matches(self, profiles: Sequence[_Profile], mention: Mention) -> tuple[dict[int, float], bool]:
        """The cost of each person whose name includes the mention, and whether everybody who may fit was examined."""
        numbers, is_complete = self._candidates(profiles)
        alias = _ALIAS.search(mention.before) if numbers and mention.before.endswith(_ALIAS_ENDS) else None
        costs = {}
        for number in numbers:
            person = self._people[number]
            is_alias = bool(alias and alias["name"].endswith(person.text))
            fitting = [
                both.cost
                for new in profiles
                for known in person.profiles
                if (both := _join(new, known, is_alias or not (new.surname or new.middle))) and _is_within(new, known)
            ]
            if fitting:
                costs[number] = min(fitting)
        return costs, is_complete

    def _candidates(self, profiles: Sequence[_Profile]) -> tuple[list[int], bool]:
        keys = {key for profile in profiles for key in _keys(profile)}
        keys.update(_phonetic_key(name) for first in {it.first for it in profiles} for name in name_variants(first))
        lists = (self._by_word.get(key, ()) for key in keys)
        is_complete = any(len(self._by_word.get(key, ())) <= _MOST_PER_WORD for key in _keys(profiles[0]))
        return sorted({person for listed in lists if len(listed) <= _MOST_PER_WORD for person in listed}), is_complete

    def _would_guess_gender(self, profiles: Sequence[_Profile], person: int) -> bool:
        """Whether "Mrs Rudd" would claim a plain "Rudd" who could be somebody else."""
        known = self._people[person].profiles
        if len({it.gender for it in profiles}) >= len({it.gender for it in known}):
            return False
        others, is_complete = self._matches(known, Mention(""))
        return not is_complete or any(other != person for other in others)


def _read(mention: Mention) -> tuple[list[_Profile], _Signature]:
    """The interpretations of a mention, and its signature."""
    pacing.checkpoint()
    names = readings_in_context(mention)
    if not names[0].words or any(map(str.isdigit, mention.text)):  # Speaker1 is not Speaker2
        return [], (fold(mention.text),)
    title, likely = word_before(mention.before), plausible(names)
    if names[0].cases & 1 and _is_a_cell(mention):  # «Валентина Орлова» there is not a form of «Валентин Орлов»
        likely = [name for name in likely if name.cases & 1]
    profiles = _ranked(_profile(name, title) for name in likely)
    words = sorted(word.forms[0] for word in names[0].words)
    return profiles, (gender_of(names), profiles[0].mark, *words)


def _is_a_cell(mention: Mention) -> bool:
    """Whether the mention fills a cell of a table."""
    start, end = _CELL_START.search(mention.before), _CELL_END.match(mention.after)
    return bool(start and end and (start["mark"] or (end["mark"] and mention.after[end.end() :][:1] not in "\r\n")))


def _profile(name: Name, title: str) -> _Profile:
    surname = [piece for lemma in name.lemmas("surname") for piece in lemma.split("-")]
    given = list(name.lemmas("given", "initial"))
    if not surname and name.words[-1].role == "initial":  # "Anna K."
        surname.append(given.pop())
    first, *middle = given or [""]
    status = [word for word in (*name.lemmas("title"), title) if word in _STATUS]
    mark = "".join(name.lemmas("suffix")) or "".join(status[:1])
    return _Profile(
        name.cost, name.gender, tuple(surname), first, " ".join([*middle, *name.lemmas("patronymic")]), mark
    )


def _keys(profile: _Profile) -> list[str]:
    words = [_phonetic_key(word) for word in profile.words]
    if not (profile.surname and profile.first):
        return [*words, " ".join(words)]
    surname, first = _phonetic_key(profile.surname[-1]), _phonetic_key(profile.first)
    return [*words, f"{surname} {first}", " ".join(words)]


def _ranked(profiles: Iterable[_Profile]) -> list[_Profile]:
    """The cheapest few distinct profiles, with costs relative to the cheapest."""
    ranked = sorted(profiles, key=lambda profile: profile.cost)
    costs: dict[tuple[object, ...], _Profile] = {}
    for profile in ranked:
        costs.setdefault(profile[1:], _Profile(profile.cost - ranked[0].cost, *profile[1:]))
    return list(costs.values())[:_MOST_PROFILES]


def _is_within(new: _Profile, known: _Profile) -> bool:
    """Whether `new` adds nothing to the known name. «Орехов Л. И.» may add a middle initial to «Лев Орехов»."""
    if len(new.first) == len(new.middle) == 1 < len(known.first):
        new = new._replace(middle="")
    return all(own <= theirs for own, theirs in zip(new.detail, known.detail, strict=True))


def _join(new: _Profile, known: _Profile, allow_nickname: bool) -> _Profile | None:
    """Merges two profiles. Returns None if they conflict or have no word in common."""
    if new.gender != known.gender or (new.mark and known.mark and new.mark != known.mark):
        return None
    if new[1:] == known[1:]:
        return _Profile(new.cost + known.cost, *new[1:])
    if (surname := _surname_cost(new, known)) is None:
        return None
    is_nickname = allow_nickname and new.first in name_variants(known.first)
    if not (is_nickname or _agree(new.first, known.first)) or not _agree(new.middle, known.middle):
        return None
    pairs = (("".join(new.surname), "".join(known.surname)), (new.first, known.first), (new.middle, known.middle))
    if not any(len(one) > 1 and len(other) > 1 for one, other in pairs):
        return None
    return _Profile(
        new.cost + known.cost + surname + _NICKNAME * is_nickname,
        new.gender,
        max(known.surname, new.surname, key=lambda words: (len(words), _exactness("".join(words)))),
        max(known.first, new.first, key=_exactness),
        max(known.middle, new.middle, key=_exactness),
        known.mark or new.mark,
    )


def _exactness(word: str) -> tuple[int, bool]:
    """A word says more than an initial, and Cyrillic more than Latin: Natalia fits both Наталья and Наталия."""
    return min(2, len(word)), is_cyrillic(word)


def _surname_cost(new: _Profile, known: _Profile) -> float | None:
    """Half of a double surname stands for it only when alone: Ann Lee is not Ann Lee-Day."""
    if not new.surname or not known.surname:
        return 0
    if len(new.surname) == len(known.surname):
        return 0 if all(map(_is_same, new.surname, known.surname)) else None
    is_half = len(new.surname) == 1 and any(_is_same(new.surname[0], half) for half in known.surname)
    return _HALF_A_SURNAME if is_half and known.first and not new.first else None


def _agree(new: str, known: str) -> bool:
    """Whether two first names, or two runs of middle names, agree as far as both go."""
    return all(map(_is_same, new.split(), known.split()))


def _is_same(one: str, other: str) -> bool:
    """Whether these are the same word, a word and its initial, or a word and its transliteration."""
    if one == other:
        return True
    is_initial = min(len(one), len(other)) == 1
    if is_cyrillic(one) == is_cyrillic(other):
        return is_initial and one[0] == other[0]
    if is_initial:
        return _phonetic_key(one)[:1] == _phonetic_key(other)[:1]
    return is_transliteration(*sorted((one, other)))
