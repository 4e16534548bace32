"""Tells which parts of a name a greeting or a form of address asks for."""

import re

from nymgate.language.lexicon import entries
from nymgate.language.names import Name
from nymgate.language.spelling import fold
from nymgate.restore.place import Place
from nymgate.types import EDGE

_NEAR = 80  # characters
_OPENING = rf"""(?:[{EDGE}\n"“«*>]\ ?|[.!?:]\ )"""
_FORMAL = re.compile(
    r"(?i)(?:уважаем(?:ый|ая|ый ?[(/]-?ая\)?)|здравствуйте,|добрый (?:день|вечер),|доброе утро,)[ \xa0*]+\Z"
)
_INFORMAL = re.compile(
    rf"""(?ix){_OPENING}
    (?:hi|hi\ there|hiya|hey|hello(?:\ again)?|(?:good\ )?morning|(?:many\ )?thanks(?:\ again|\ so\ much)?|cheers
    |happy\ (?:birthday|new\ year|anniversary)|merry\ christmas|congrats|congratulations|well\ done|good\ luck
    |привет|приветик|здравствуй|с\ дн[её]м\ рождения|с\ новым\ годом
    |(?P<polite>спасибо(?=,)|дорог(?:ой|ая)|мил(?:ый|ая))),?[\ *]+
    (?:\[PERSON_\d+\](?:,|\ and|\ и|\ &)\ ){{0,3}}\Z"""
)
_OPENS_A_SENTENCE = re.compile(rf"{_OPENING}\Z")
# What follows a name that a message opens with, if it speaks to that person.
_SPOKEN_TO = re.compile(
    r"""(?x),\ (?:(?:please|thanks?|sorry|hi|hello|happy|congratulations|just|a\ quick|(?:can|could|would|are|do)\ you
    |I|we|you|привет|ты|(?:[а-яё]+\ )?теб[яе]|с\ дн[её]м)\b|(?:пожалуйста,?\ )?(?P<verb>[а-яё]+))"""
)
_WORDS_TO_TELL = 2


def is_addressed_formally(place: Place) -> bool:
    """In Russian that takes the first name and the patronymic."""
    return bool(_FORMAL.search(place.before[-_NEAR:]))


def is_greeted(place: Place) -> bool:
    return bool(_INFORMAL.search(place.before[-_NEAR:]))


def part_in_a_greeting(name: Name, place: Place) -> str | None:
    """The parts for an informal greeting, or an empty string. None to see more of what follows.

    The patronymic stays if the user calls the person by it, or if the greeting suits it too.
    """
    greeting = _INFORMAL.search(place.before[-_NEAR:])
    if not (greeting or (is_spoken_to := _is_spoken_to(place))):
        return None if is_spoken_to is None else ""
    is_polite = not name.lemmas("surname") or (greeting and greeting["polite"])
    return "first middle" if is_polite and name.lemmas("patronymic") else "first"


def _is_spoken_to(place: Place) -> bool | None:
    if place.in_code or place.after[:1] not in "," or not _OPENS_A_SENTENCE.search(place.before[-2:]):
        return False
    if not place.is_final and place.after.count(" ") <= _WORDS_TO_TELL:
        return None
    if not (words := _SPOKEN_TO.match(place.after)):
        return False
    return not words["verb"] or any({"impr", "sing"} <= it.grammemes for it in entries(fold(words["verb"]))[:1])
