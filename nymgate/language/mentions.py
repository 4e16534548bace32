"""Ranks the possible readings of a name by its context and by the person's other mentions."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from nymgate.caches import remembered
from nymgate.language.government import choose_case
from nymgate.language.government.gender import shown_gender
from nymgate.language.lexicon import CASES, Gender, entries
from nymgate.language.names import TITLES, Name, readings
from nymgate.language.spelling import fold, is_cyrillic
from nymgate.types import EDGE, Mention

NAME_ROLES = ("given", "patronymic", "surname")

_LAST_WORD = re.compile(r"(?<![\w-])([^\W\d_]+(?:-[^\W\d_]+)?)\.?[ \xa0*]*\Z")
_NEXT_WORD = re.compile(r" (?:(?:не|уже|тоже|вчера|сегодня|опять|снова) )?([а-я]+)")
_FORMS_OF_ADDRESS: dict[Gender, re.Pattern[str]] = {
    "m": re.compile(
        r"(?:господ|граждан)ин(?:а|у|ом|е)?|уважаем(?:ый|ого|ому)|гр-н\w*|husband|brother|son|father|uncle"
    ),
    "f": re.compile(r"(?:госпож|гражданк)(?:а|и|е|у|ой)|уважаем(?:ая|ой|ую)|гр-к\w+|wife|sister|daughter|mother|aunt"),
}
# The name after these is that person's own, or else in the genitive and somebody else's: "жена Олега".
_RELATIONS: dict[Gender, re.Pattern[str]] = {
    "m": re.compile(r"(?:муж|брат|сын)(?:а|у|ом|ем)?|отец|отц(?:а|у|ом)|(?:дяд|пап)(?:[аяеыиую]|[ое]й)"),
    "f": re.compile(
        r"(?:жен|сестр|мам|тет|дочк|подруг|(?:пациент|клиент|студент)к|\w+ниц)(?:[аяеыиую]|[ое]й)|дочь|мать"
    ),
}
_NAME_FIELD = re.compile(r"(?:\b(?:фио|ф\. ?и\. ?о\.?|имя|фамилия|name)[\s\"*]*[:=—–-]|\bзовут)[\s\"*]*\Z")
_GENITIVE = 1 << CASES.index("gen")
_OBLIQUE = 1.0
_NOT_THE_LIKELY_CASE = 3.0
_CONTRADICTS_GRAMMAR = 4.0
_CONTRADICTS_A_WORD = 8.0
_CLOSE = 3.0
_UNFAMILIAR = 2.3  # a best reading that costs this much a word is a guess
_SURE = 2.4
_MOST_COMPARED = 12


class Person(NamedTuple):
    names: tuple[Name, ...]
    """The best reading of each wording, the one to use first."""
    gender: Gender | None
    """None when the mentions leave it open."""


def word_before(before: str) -> str:
    """The folded word that the text ends with, before a full stop and spaces."""
    ends_in_a_word = before.rstrip(" \xa0*").removesuffix(".")[-1:].isalnum()
    match = _LAST_WORD.search(before[-30:]) if ends_in_a_word else None
    return fold(match[1]) if match else ""


def gender_before(before: str) -> Gender | None:
    """The gender that a title or a word like "уважаемая" gives to the name after it."""
    word = word_before(before)
    if word in TITLES or before.rstrip().endswith("."):
        return TITLES.get(word)
    return _gender_among(_FORMS_OF_ADDRESS, word)


def _gender_among(words: dict[Gender, re.Pattern[str]], word: str) -> Gender | None:
    return next((gender for gender, pattern in words.items() if pattern.fullmatch(word)), None)


def _gender_of_verb(after: str) -> Gender | None:
    match = _NEXT_WORD.match(fold(after))
    if match and match[1].endswith(("л", "ла", "лся", "лась")):
        verb = next(iter(entries(match[1])), None)
        if verb and "past" in verb.grammemes:
            return "f" if "femn" in verb.grammemes else "m"
    return None


@remembered(1024)
def readings_in_context(mention: Mention) -> tuple[Name, ...]:
    """The readings of a mention with the costs that its context adds, the likeliest first."""
    gender, verb = gender_before(mention.before), _gender_of_verb(mention.after)
    is_field = _NAME_FIELD.search(fold(mention.before)) is not None
    previous = word_before(mention.before)
    relation = _gender_among(_RELATIONS, previous)
    grammemes = {tag for entry in entries(previous)[:1] if mention.before[-2:-1].isalpha() for tag in entry.grammemes}
    opens_a_clause = not previous or (previous not in ("и", "или") and bool(grammemes & {"CONJ", "ADVB", "PRCL"}))
    names = []
    for name in readings(mention.text):
        cost, is_nominative = name.cost, name.cases & 1
        cost += 0 if is_nominative else _CONTRADICTS_A_WORD if is_field else _OBLIQUE
        cost += _CONTRADICTS_A_WORD * (gender not in (None, name.gender))
        cost += _CONTRADICTS_GRAMMAR * (relation not in (None, name.gender) and not name.cases & _GENITIVE)
        cost += _CONTRADICTS_GRAMMAR * ("PREP" in grammemes and name.cases == 1)
        if verb:  # after a noun or a preposition it may be another's: "жена Орехова пришла"
            cost += _CONTRADICTS_GRAMMAR * (verb != name.gender if is_nominative else opens_a_clause)
        cost += _OBLIQUE * (previous in TITLES and not name.lemmas("surname"))
        names.append(Name(cost, *name[1:]))
    names.sort(key=_cost)
    if is_cyrillic(mention.text) and gender_of(names) is None:
        names = [it._replace(cost=it.cost + _CONTRADICTS_GRAMMAR * _is_contradicted(it, mention)) for it in names]
        names.sort(key=_cost)
    rivals = {name.cases for name in names if name.cost < names[0].cost + _CLOSE}
    if len(rivals) > 1 and not is_field and (mention.before + mention.after).strip(EDGE):
        likely = 1 << CASES.index(choose_case(mention.before, mention.after, True, None) or "nom")
        names = [name._replace(cost=name.cost + _NOT_THE_LIKELY_CASE * (not name.cases & likely)) for name in names]
    return tuple(sorted(names, key=_cost))


def _is_contradicted(name: Name, mention: Mention) -> bool:
    """Whether the sentence shows the other gender, in any case that this reading can be in."""
    cases = (case for number, case in enumerate(CASES) if name.cases >> number & 1)
    return any(shown_gender(mention.before, mention.after, case) not in (None, name.gender) for case in cases)


def plausible(names: Sequence[Name]) -> list[Name]:
    """The sorted readings that are close enough to the best one for other evidence to change the choice."""
    best = names[0]
    is_a_guess = best.cost >= _UNFAMILIAR * max(1, len(best.lemmas(*NAME_ROLES))) and is_cyrillic(best.text)
    reach = best.cost + _CLOSE * (2 if is_a_guess else 1)
    # A first name may be someone's surname, however rarely.
    return [name for name in names if name.cost < reach or (name.cost < reach + _CLOSE and _is_alike(name, best))]


def _is_alike(one: Name, other: Name) -> bool:
    return len(one.words) == 1 and (one.gender, one.words[0].forms[0]) == (other.gender, other.words[0].forms[0])


def gender_of(names: Sequence[Name]) -> Gender | None:
    """The gender of the best of the sorted readings, unless one of the other gender comes close."""
    best = names[0]
    return None if any(name.gender != best.gender and name.cost < best.cost + _SURE for name in names) else best.gender


def fullness(mention: Mention) -> tuple[int, int, bool]:
    """A sort key that is higher for a more complete name. More complete names should be identified first."""
    name = readings(mention.text)[0]
    return len(name.lemmas(*NAME_ROLES)), len(name.words), gender_before(mention.before) is not None


def read_person(mentions: Sequence[Mention], gender: Gender | None = None) -> Person:
    """Chooses consistent readings for all mentions of one person. `gender` is used if they don't show one."""
    counts = Counter(mention.text for mention in mentions)
    firsts = {mention.text: mention for mention in reversed(mentions)}
    ranked = sorted(list(counts)[: 8 * _MOST_COMPARED], key=lambda text: _rank(text, counts[text]))[:_MOST_COMPARED]
    evidence = [
        readings_in_context(mention) for mention in dict.fromkeys([*map(firsts.__getitem__, ranked), *mentions[:4]])
    ]
    judged = [
        sorted((name._replace(cost=_joint_cost(name, own, evidence)) for name in own), key=_cost)
        for own in evidence[: len(ranked)]
    ]
    known = gender_of(judged[0])
    chosen = known or gender or judged[0][0].gender
    return Person(tuple(next((n for n in names if n.gender == chosen), names[0]) for names in judged), known)


def _cost(name: Name) -> float:
    return name.cost


def _rank(text: str, count: int) -> tuple[float, ...]:
    """Fuller wordings first; then those written like names, without a typo, and more often."""
    name = readings(text)[0]
    words = len(name.lemmas(*NAME_ROLES))
    is_odd = text.islower() or text.isupper() or "_" in text
    initials = len(name.lemmas("initial", "suffix"))
    return -words, not name.lemmas("surname"), -initials, is_odd, name.cost // _CLOSE, -count


def _joint_cost(name: Name, own: Sequence[Name], evidence: Sequence[Sequence[Name]]) -> float:
    """The cost of a reading, increased for each other mention that disagrees with it."""
    paradigms = {word.forms for word in name.words if word.role in NAME_ROLES}
    roles = {(word.role, word.forms[0]) for word in name.words}
    total = name.cost
    for others in evidence:
        if others is not own:
            total += min(
                other.cost
                + _CONTRADICTS_A_WORD * (other.gender != name.gender)
                + sum(
                    _OBLIQUE * (word.forms not in paradigms) + _CLOSE * ((word.role, word.forms[0]) not in roles)
                    for word in other.words
                    if word.role in NAME_ROLES
                )
                for other in others
            )
    return total
