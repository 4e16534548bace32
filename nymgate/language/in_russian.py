"""How values are worded in Russian. It meets `forms.Language`."""

import re
from collections.abc import Sequence
from datetime import date

from nymgate.language.spelling import CYRILLIC

LETTER = CYRILLIC
PHONE_REGION = "RU"

_MONTH_STEMS = "январ феврал март апрел ма июн июл август сентябр октябр ноябр декабр".split()
_MONTH_ENDINGS = {3: ("", "а", "е"), 5: ("й", "я", "е"), 8: ("", "а", "е")}
# Each preposition's short and long form, and how the words that take the long one begin.
_PREPOSITIONS = (
    ("о", "об", re.compile(r"[аиоуыэaiou]|e(?!u)")),
    ("с", "со", re.compile(r"[сзшж][бвгджзклмнпрстфхцчшщ]|щ|льв")),
    ("в", "во", re.compile(r"[вф][бвгджзклмнпрстфхцчшщ]|льв")),
    ("к", "ко", re.compile(r"льв|вс|втор")),
)
_READ_BY_LETTERS = re.compile(r"[А-Я]{2,5}\b")  # «в ВТБ», which begins «вэ»
_READ_WITH_A_VOWEL = re.compile(r"[ЛМНРСФ][БВГДЖЗКЛМНПРСТФХЦЧШЩ]+\b")  # «об МВД», which begins «эм»


def month_forms(month: int) -> list[str]:
    """The name of a month in the nominative, genitive and prepositional."""
    return [_MONTH_STEMS[month - 1] + ending for ending in _MONTH_ENDINGS.get(month, ("ь", "я", "е"))]


def date_in_words(day: date) -> str:
    return f"{day.day} {month_forms(day.month)[1]} {day.year} года"


def with_initials(surname: str, initials: Sequence[str]) -> str:
    return " ".join([surname, *initials])


def preposition_before(preposition: str, word: str) -> str:
    """The form of a preposition that goes before this word: «о Нине», but «об Анне»."""
    word = word.lstrip('«"“„*_ ')
    for short, long, beginning in _PREPOSITIONS:
        if preposition.lower() in (short, long, long + "о") and word[:1].isalpha():
            begins_so = beginning.match(word.lower())
            if short == "о":
                is_long = bool(begins_so or _READ_WITH_A_VOWEL.match(word))
            else:
                is_long = bool(begins_so and not _READ_BY_LETTERS.match(word))
            return preposition[0] + (long[1:] if is_long else "")
    return preposition
