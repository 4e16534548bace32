"""Works out the parts and formats of values: a first name, a postcode, a date in words.

A function returns None when the value doesn't clearly have what is asked for. It never guesses.

To add a language, write a module like `in_english` and list it in `LANGUAGES`.
"""

import re
from collections.abc import Sequence
from datetime import date
from typing import Protocol

import phonenumbers

from nymgate.language import in_english, in_russian
from nymgate.language.address_parts import address_parts
from nymgate.language.dates import age, read_birth_date
from nymgate.language.lexicon import CASES, Case, given_genders
from nymgate.language.names import CHILD_OF, PARTICLES, Name, Word
from nymgate.language.numbers import find_spoken, to_digits
from nymgate.language.organisation_cases import organisation_cases
from nymgate.language.romanisation import romanised
from nymgate.language.spelling import is_cyrillic


class Language(Protocol):
    """How one language words values."""

    LETTER: re.Pattern[str]
    """Matches a letter of its alphabet."""
    PHONE_REGION: str
    """The country of a phone number that its speakers write without a country code."""

    def date_in_words(self, day: date) -> str: ...

    def with_initials(self, surname: str, initials: Sequence[str]) -> str: ...

    def preposition_before(self, preposition: str, word: str) -> str: ...


LANGUAGES: dict[str, Language] = {"ru": in_russian, "en": in_english}

_PASSPORT = re.compile(r"\D*(?P<series>\d\d[ -]?\d\d)\D*(?P<number>\d{3} ?\d{3})\D*")
_FOREIGN_PASSPORT = re.compile(r"\D*(?P<series>\d\d)\D+(?P<number>\d{7})\D*")
_NATIONAL_DIGITS = 10


def language_of(text: str) -> str | None:
    """The language whose alphabet has most of the text's letters."""
    counts = {code: len(language.LETTER.findall(text)) for code, language in LANGUAGES.items()}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None


def name_part(name: Name, part: str, case: Case = "nom") -> str | None:
    """A name's `first`, `middle` or `last` part, such as `first_initial` too, or its surname with `initials`.

    Several parts may be asked for, with spaces between them. Then a middle name that it lacks is left out.
    """
    asked = part.split()
    found = [_name_part(name, "only_initials" if it == "initials" and "last" in asked else it, case) for it in asked]
    is_whole = all(text or it == "middle" for it, text in zip(asked, found, strict=True))
    return " ".join(filter(None, found)) or None if is_whole else None


def _name_part(name: Name, part: str, case: Case) -> str | None:
    name = _with_lone_word_settled(name)
    given = [word for word in name.words if word.role in ("given", "initial")]
    first, surname = next(iter(given), None), _surname(name)
    others = [*given[1:], *(word for word in name.words if word.role == "patronymic")]
    match part:
        case "first" if first and first.role == "given":
            return _written(name, [first], case)
        case "middle" if others and all(word.role != "initial" for word in others):
            return _written(name, [*others, *_particles_after(name, others[-1])], case)
        case "only_initials" if first:
            return " ".join(_initial(name, word) for word in (first, *others))
        case "first_initial" | "middle_initial" | "last_initial":
            return (_name_part(name, part.removesuffix("_initial"), case) or "")[:1] or None
        case "last" if surname:
            return _written(name, surname, case)
        case "initials" if surname and first and (code := language_of(name.text)):
            initials = [_initial(name, word) for word in (first, *others)]
            return LANGUAGES[code].with_initials(_written(name, surname, case), initials)
    return None


def _with_lone_word_settled(name: Name) -> Name:
    """An English name of one word is a surname after "Mr", and else a first name if it is listed as one."""
    named = [word for word in name.words if word.role in ("given", "surname")]
    if len(named) != 1 or is_cyrillic(name.text):
        return name
    [word] = named
    if set(name.lemmas("title")) - {"sir", "dame"}:
        return name._replace(words=tuple(it._replace(role="surname") if it is word else it for it in name.words))
    if word is name.words[0] and given_genders(word.forms[0]) and "," not in name.text:
        return name._replace(words=(word._replace(role="given"),))
    return name


def _surname(name: Name) -> list[Word]:
    """The words of the surname, with the particles before them: "van der Berg"."""
    words: list[Word] = []
    is_inside = False
    for word in reversed(name.words):
        is_particle = word.role == "particle" and word.forms[0] in PARTICLES - CHILD_OF.keys()
        if is_inside := word.role == "surname" or (is_inside and is_particle):
            words.insert(0, word)
    return words


def _particles_after(name: Name, word: Word) -> list[Word]:
    """The «оглы» or «кызы» that ends a patronymic."""
    following = name.words[name.words.index(word) + 1 :][:1]
    return [it for it in following if it.role == "particle" and it.forms[0] in CHILD_OF]


def _written(name: Name, words: Sequence[Word], case: Case) -> str:
    return name._replace(words=tuple(words)).inflect(case, [word.role for word in words])


def _initial(name: Name, word: Word) -> str:
    return "-".join(f"{half[0].upper()}." for half in name.text[word.start : word.end].split("-"))


def address_part(text: str, part: str) -> str | None:
    """An address's `street`, `street_name`, `house`, `flat`, `city`, `region`, `postcode` or `country`."""
    return address_parts(text).get(part)


def date_part(text: str, part: str, today: date) -> str | None:
    """A birth date as `iso`, or its `year`, `month` or `day`, or the `age` that it gives."""
    if (born := read_birth_date(text, today)) is None:
        years = re.findall(r"\b(?:19|20)\d\d\b", text)
        return years[0] if part == "year" and len(years) == 1 else None
    if part == "age":
        return str(age(born, today)) if born <= today else None
    return {"iso": born.isoformat(), "year": str(born.year), "month": str(born.month), "day": str(born.day)}.get(part)


def date_in_words(text: str, language: str, today: date) -> str | None:
    """A whole date as this language writes it, with the month as a word."""
    day = read_birth_date(text, today)
    return LANGUAGES[language].date_in_words(day) if day and language in LANGUAGES else None


def e164(text: str) -> str | None:
    """A phone number in international format. One without a country code must fit exactly one known country."""
    if any(find_spoken(text)):
        text = "" if any(map(str.isdigit, text)) else "+" * bool(re.match(r"(?i)\+|plus|плюс", text)) + to_digits(text)
    text = re.sub(r"\A\W*00", "+", text)
    found = set()
    for region in (language.PHONE_REGION for language in LANGUAGES.values()):
        try:
            number = phonenumbers.parse(text, region)
        except phonenumbers.NumberParseException:
            continue
        if _is_whole(number, text, region):
            found.add(phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164))
    return found.pop() if len(found) == 1 else None


def _is_whole(number: phonenumbers.PhoneNumber, text: str, region: str) -> bool:
    """Numbers kept for examples are not valid, so the right length after a country's prefix is enough."""
    if phonenumbers.is_possible_number_with_reason(number) != phonenumbers.ValidationResult.IS_POSSIBLE:
        return False
    if "+" in text:
        return True
    national = phonenumbers.national_significant_number(number)
    prefix = re.sub(r"\D", "", text).partition(national)[0]
    if not prefix:  # of bare numbers, only a Russian mobile one shows its country
        return region == "RU" and phonenumbers.number_type(number) == phonenumbers.PhoneNumberType.MOBILE
    is_own = prefix in (str(number.country_code), phonenumbers.ndd_prefix_for_region(region, True))
    return is_own and (len(national) == _NATIONAL_DIGITS or phonenumbers.is_valid_number(number))


def passport_part(text: str, part: str) -> str | None:
    """The `series` or the `number` of a Russian passport, internal or for travel."""
    match = _PASSPORT.fullmatch(text) or _FOREIGN_PASSPORT.fullmatch(text)
    return match.groupdict().get(part) if match else None


def romanise(kind: str, text: str) -> str:
    """A value of this type in Latin letters. An organisation is put in the nominative first."""
    return romanised((organisation_in_case(text, "nom") or text) if kind == "ORG" else text)


def organisation_in_case(text: str, case: Case) -> str | None:
    """An organisation's name in a case. One that Russian doesn't decline, such as ООО «Вектор», stays as it is."""
    cases = organisation_cases(text)
    return cases[CASES.index(case)] if cases else None


def preposition_before(written: str, word: str) -> str:
    """The form of the preposition `written` that goes before `word`. Any other word is returned unchanged."""
    code = language_of(written)
    return LANGUAGES[code].preposition_before(written, word) if code else written
