"""Chooses the parts and the grammatical case of a person's name for a place in a reply."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, partial

from nymgate.language.forms import name_part
from nymgate.language.government import choose_case
from nymgate.language.government.gender import shown_gender
from nymgate.language.lexicon import CASES, GENDERS, Case, Gender
from nymgate.language.mentions import NAME_ROLES, gender_before, read_person, word_before
from nymgate.language.names import TITLES, Name
from nymgate.language.spelling import fold, is_cyrillic
from nymgate.restore.forms import Form, part_for_field
from nymgate.restore.greetings import is_addressed_formally, part_in_a_greeting
from nymgate.restore.place import Choice, Place
from nymgate.types import Entity

# The cases that an ending glued to a placeholder may mean, the likeliest first.
_ENDINGS: dict[str, tuple[Case, ...]] = {
    **dict.fromkeys("а я".split(), ("gen", "acc", "nom")),
    **dict.fromkeys("ого его".split(), ("gen", "acc")),
    **dict.fromkeys("у ю".split(), ("dat", "acc")),
    **dict.fromkeys("ому ему".split(), ("dat",)),
    **dict.fromkeys("ую юю".split(), ("acc",)),
    **dict.fromkeys("ом ем ём".split(), ("ins", "loc")),
    **dict.fromkeys("ым им ью".split(), ("ins",)),
    **dict.fromkeys("ой ей ёй".split(), ("ins", "gen", "dat", "loc")),
    "е": ("dat", "loc"),
    "ы": ("gen",),
    "и": ("gen", "dat", "loc"),
}
_GLUED = re.compile(rf"(?i)[-'’]?({'|'.join(_ENDINGS)})(?![\w-])")
_BEFORE_A_SURNAME = frozenset("mr mrs ms miss mx dr prof professor doctor cllr lord".split())
_POSSESSIVE = re.compile(r"['’]s\Z")
_JOINED_BY_SIGNS = re.compile(r"(?<=[^\W\d_]{2})[_.](?=[^\W\d_]{2})")


def glued_ending(place: Place) -> re.Match[str] | None:
    """A Russian case ending that the model wrote straight after the placeholder."""
    return _GLUED.match(place.after)


class PersonWording:
    def __init__(self, entity: Entity, everyone: Iterable[Entity]) -> None:
        self._read = cache(partial(read_person, entity.mentions))
        self._has_namesake = cache(partial(_has_namesake, entity, everyone))

    def __call__(self, _: Sequence[str], place: Place, form: Form) -> Choice | None:
        """The name, or the part that `form` asks for, for this place. None to see more of what follows."""
        person = self._read(gender_before(place.before))
        glued = glued_ending(place)
        absorbed = glued.end() if glued else 0
        name = _in_the_right_alphabet(person.names, place)
        if (part := form.part or part_in_a_greeting(name, place)) is None:
            return None
        if part and not name_part(name, part):
            name = next((other for other in person.names if name_part(other, part)), name)
        case: Case | None = form.case or "nom"
        if not form.case and _is_declined(name, place, form):
            if any(len(set(word.forms)) > 1 for word in name.words):
                case = choose_case(place.before, place.after[absorbed:], place.is_final, person.gender)
            if glued:
                case = _case_with_ending(name, glued[1].lower(), case)
        if case is None:
            return None
        if person.gender is None and case != "nom" and not gender_before(place.before):
            by_gender = {it: _in_the_right_alphabet(self._read(it).names, place) for it in GENDERS}
            if gender := shown_gender(place.before, place.after[absorbed:], case):
                name = by_gender[gender]
            elif not place.is_final and len({it.inflect(case) for it in by_gender.values()}) > 1:
                return None  # a pronoun may follow
        return Choice(
            _capitalised((part and name_part(name, part, case)) or self._write(name, case, place), place), absorbed
        )

    def _write(self, name: Name, case: Case, place: Place) -> str:
        title = word_before(place.before)
        if is_addressed_formally(place) and name.lemmas("given") and name.lemmas("patronymic"):
            text = name.inflect(case, ("given", "patronymic"))
        elif title in _BEFORE_A_SURNAME and name.lemmas("surname") and not self._has_namesake(name, TITLES[title]):
            text = name.inflect(case, ("particle", "surname"))
        elif title in TITLES and name.lemmas("title"):
            text = name._replace(words=name.words[1:]).inflect(case)[name.words[1].start :]
        else:
            text = _POSSESSIVE.sub("", name.inflect(case))
        return text


def _is_declined(name: Name, place: Place, form: Form) -> bool:
    """A login, a romanised name, a name in an English sentence and a JSON field are all nominative."""
    if form.part and part_for_field("PERSON", place.field):  # «Фамилия заявителя:»
        return False
    if "latin" in form.styles or place.is_russian is False or place.is_whole_json_string:
        return False
    return is_cyrillic(name.text) and bool(name.words) and (place.is_russian or place.language != "en")


def _capitalised(text: str, place: Place) -> str:
    """A Russian name that was typed in lower case gets capitals, if the reply has them."""
    if text.islower() and is_cyrillic(text) and not place.in_json_string and not place.before.islower():
        return _JOINED_BY_SIGNS.sub(" ", text).title()
    return text


def _has_namesake(entity: Entity, everyone: Iterable[Entity], name: Name, gender: Gender | None) -> bool:
    """Whether a title and this surname could mean another person who is known by a first name too."""
    surname = name.lemmas("surname")
    others = (it for it in everyone if it is not entity and it.placeholder.kind == entity.placeholder.kind)
    bearers = (read_person(it.mentions) for it in others if any(surname[-1] in fold(one.text) for one in it.mentions))
    return any(
        names[0].lemmas("surname") == surname and names[0].lemmas("given") and {gender, theirs} != {"m", "f"}
        for names, theirs in bearers
    )


def _in_the_right_alphabet(names: Sequence[Name], place: Place) -> Name:
    """Of a name that the user wrote in two alphabets, the sentence's own, unless that has fewer of its parts."""
    fullest = names[0]
    wanted = min(2, len(fullest.lemmas(*NAME_ROLES)))
    fitting = (name for name in names if is_cyrillic(name.text) == place.is_russian)
    return next((name for name in fitting if len(name.lemmas(*NAME_ROLES)) >= wanted), fullest)


def _case_with_ending(name: Name, ending: str, chosen: Case | None) -> Case | None:
    """The model may have guessed the gender wrong, so the ending narrows the choice but is not copied."""
    cases = _ENDINGS[ending]
    own = [case for case in cases if any(word.forms[CASES.index(case)].endswith(ending) for word in name.words)]
    if len(cases) == 1:
        return cases[0]
    return chosen if chosen is None or chosen in cases[:2] or chosen in own else (own or cases)[0]
