"""The parts and formats that a model can ask for, as in `[PERSON_1.first]`, and how each is worked out."""

import re
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from nymgate.caches import remembered
from nymgate.language import forms
from nymgate.language.lexicon import Case

_NAMES_OF_PARTS = {
    "PERSON": {
        "first": "firstname fname firstnames given givenname givennames forename forenames имя",
        "middle": "middlename middlenames patronymic отчество",
        "last": "lastname lname surname family familyname фамилия",
        "initials": "initial инициалы",
        **dict.fromkeys(["first_initial", "middle_initial", "last_initial"], ""),
    },
    "ADDRESS": {
        "street": "streetaddress line1 addressline1",
        "street_name": "улица",
        "house": "housenumber building дом",
        "flat": "apartment apt квартира",
        "city": "town posttown towncity locality город населенныйпункт населённыйпункт",
        "region": "county state регион область",
        "postcode": "postalcode zip zipcode индекс",
        "country": "страна",
    },
    "DOB": {"iso": "", "year": "birthyear yearofbirth годрождения", "month": "", "day": "", "age": "возраст"},
    "PHONE": {"e164": "international intl", "last4": ""},
    "PASSPORT": {"series": "серия", "number": "serialnumber номер"},
    "CARD": {"last4": "lastfour last4digits lastfourdigits"},
    "ACCOUNT": {"last4": "lastfour last4digits lastfourdigits"},
    "IBAN": {"last4": "lastfour last4digits lastfourdigits"},
    "EMAIL": {"user": "localpart local username", "domain": "домен"},
}
"""Each type's parts, with the other names that models and labels have for them, in lower case and run together."""
_NAMES_OF_PARTS["DATE"] = _NAMES_OF_PARTS["DOB"]
_PARTS = {
    kind: {name: part for part, names in parts.items() for name in (part.replace("_", ""), *names.split())}
    for kind, parts in _NAMES_OF_PARTS.items()
}
_NAMES_OF_CASES: dict[Case, str] = {
    "nom": "nominative",
    "gen": "genitive",
    "dat": "dative",
    "acc": "accusative",
    "ins": "inst instr instrumental",
    "loc": "prep prepositional",
}
_CASES = {name: case for case, names in _NAMES_OF_CASES.items() for name in (case, *names.split())}
_NAMES_OF_STYLES = {
    "latin": "translit transliterated romanised romanized",
    "lower": "lowercase",
    "upper": "uppercase caps",
}
_STYLES = {name: style for style, names in _NAMES_OF_STYLES.items() for name in (style, *names.split())}
_WORD = re.compile(r"[A-ZА-ЯЁ]?[a-zа-яё]+|[A-ZА-ЯЁ]+|\d+")
_MOST_WORDS_IN_A_NAME = 3
_TOO_VAGUE = frozenset(
    "first middle last given family initial user username local day month number номер state".split()
)
"""As a field's name these can mean the whole value: "last" may be who came last."""


class Form(NamedTuple):
    """What is asked of a value. Nothing, by default."""

    part: str = ""
    case: Case | None = None
    styles: tuple[str, ...] = ()

    def styled(self, kind: str, value: str) -> str:
        value = forms.romanise(kind, value) if "latin" in self.styles else value
        return value.lower() if "lower" in self.styles else value.upper() if "upper" in self.styles else value


@remembered(256)
def read_form(kind: str, suffix: tuple[str, ...]) -> Form:
    """The form that a placeholder's suffix asks for. Unknown words are ignored, which gives the whole value."""
    names = [name.replace("_", "").lower() for name in suffix]
    parts = _parts_named(kind, names)
    if "first" in parts and "initials" in parts:
        parts.remove("initials")
    case = next(filter(None, map(_CASES.get, names)), None)
    return Form(" ".join(parts if kind == "PERSON" else parts[-1:]), case, tuple(filter(None, map(_STYLES.get, names))))


def _parts_named(kind: str, names: list[str]) -> list[str]:
    """Two names together may be one part's, as in `.first.initial`."""
    known = _PARTS.get(kind, {})
    for size in (2, 1):
        if part := len(names) >= size and known.get("".join(names[:size])):
            return list(dict.fromkeys([part, *_parts_named(kind, names[size:])]))
    return _parts_named(kind, names[1:]) if names else []


def has_parts(kind: str) -> bool:
    return kind in _PARTS


@remembered(256)
def part_for_field(kind: str, field: str) -> str:
    """The part that a key, a label or a column's header asks for by its last words, as `billingTown` does."""
    words, parts = [word.lower() for word in _WORD.findall(field)], _PARTS.get(kind, {})
    asked = [
        parts[name]
        for end in range(1, len(words) + 1)
        for start in range(max(0, end - _MOST_WORDS_IN_A_NAME), end)
        if (name := "".join(words[start:end])) in parts and name not in _TOO_VAGUE
    ]
    if "initials" in asked and set(asked) <= {"initials", "last"}:  # the initials come with the surname
        return "initials"
    if set(asked) == {"first", "middle"}:
        return "first middle"
    if "series" in asked and not {"number", "номер"}.isdisjoint(words):
        return ""
    endings = {"".join(words[-size:]) for size in range(1, _MOST_WORDS_IN_A_NAME + 1)}
    is_at_an_end = bool(words) and (not endings.isdisjoint(parts) or (not words[0].isascii() and words[0] in parts))
    return asked[0] if is_at_an_end and len(set(asked)) == 1 else ""  # «Фамилия, имя» asks for no single part


def part_of(kind: str, value: str, part: str) -> str | None:
    """A part of any value but a name or an address, or None if it can't be worked out."""
    if part == "last4":
        digits = re.sub(r"\D", "", value)
        return digits[-4:] if len(digits) > 4 else None
    return _READERS[kind](value, part)


def _email_part(address: str, part: str) -> str | None:
    user, _, domain = address.rpartition("@")
    return (user if part == "user" else domain) if user and domain else None


def _date_part(text: str, part: str) -> str | None:
    return forms.date_part(text, part, date.today())


_READERS: dict[str, Callable[[str, str], str | None]] = {
    "DOB": _date_part,
    "DATE": _date_part,
    "PHONE": lambda number, _: forms.e164(number),
    "PASSPORT": forms.passport_part,
    "EMAIL": _email_part,
}
