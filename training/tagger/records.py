"""Generates forms, tables and JSON, where a label or a header is the only evidence."""

from collections.abc import Callable
from datetime import UTC, datetime
from uuid import UUID

from nymgate.detectors.tagger.lexicon import OTHER_LANGUAGES
from nymgate.language.spelling import latin
from training.tagger.decoys import THINGS
from training.tagger.inventor import Inventor
from training.tagger.samples import NOT_PRIVATE, Part, Sample, language_of, word_lists

_FIELDS = word_lists("fields.txt")
_PERSONAL = ("person", "person", "person", "given", "surname", "org", "address", "birth", "id", "phone", "email")
_OTHER = ("word", "word", "word", "number", "number", "date", "place", "product", "code", "machine")
_RARE = ("patronymic", "user", "secret")
_MARKED = {"id": "I", "phone": "T", "email": "E", "user": "U", "secret": "S"}

Field = tuple[str, str]
"""A label and the sort of its value."""


class Records:
    def __init__(self, inventor: Inventor) -> None:
        self._invent = inventor

    def make(self) -> Sample:
        invent = self._invent
        if invent.chance(0.12):
            return self._foreign_words(invent.one_of(*OTHER_LANGUAGES))
        language = invent.one_of("en", "ru")
        sorts = _OTHER if invent.chance(0.25) else _PERSONAL + _OTHER + _RARE
        labels = language if invent.chance(0.7) else "en"
        style = invent.rng.choice((str, str.capitalize, str.capitalize, str.upper, _snake, _camel))
        fields = [
            (style(invent.rng.choice(names)), sort)
            for sort in invent.rng.sample(sorts, invent.rng.choice((1, 1, 2, 3, 4, 5, 6)))
            if (names := [name for name in _FIELDS[sort] if language_of(name) == labels])
        ]
        layouts: tuple[Callable[[list[Field], str], Sample], ...] = (self._form, self._table, self._bare, self._order)
        return invent.rng.choices(layouts, (7, 3, 2, 6))[0](fields or [("name", "person")], language)

    def _form(self, fields: list[Field], language: str) -> Sample:
        opening, before, after, separator, closing = self._invent.rng.choice(
            (
                *[("", "{}: ", "", "\n", "")] * 5,
                ("", "{}: ", "", ", ", ""),
                ("", "- **{}:** ", "", "\n", ""),
                ("", "{} - ", "", "\n", ""),
                ("", "{}=", "", " ", ""),
                ("", '{} = "', '"', "\n", ""),
                ("", "| {} | ", " |", "\n", ""),
                ("{", '"{}": "', '"', ", ", "}"),
                ("{\n  ", '"{}": "', '"', ",\n  ", "\n}"),
                ("Record(", "{}='", "'", ", ", ")"),
                ("<row>", "<{}>", "</{}>", "", "</row>"),
            )
        )
        parts: Sample = []
        for label, sort in fields:
            parts += [(separator if parts else opening, "-"), (before.format(label), "-")]
            parts += [self._value(sort, language), (after.format(label), "-")]
        return [*parts, (closing, "-")]

    def _table(self, fields: list[Field], language: str) -> Sample:
        separator = self._invent.one_of(",", ",", ";", "\t", " | ", " | ")
        left, right = ("| ", " |") if "|" in separator and self._invent.chance(0.7) else ("", "")
        rule = "\n|" + "---|" * len(fields) if left else ""
        parts = [(left + separator.join(label for label, _ in fields) + right + rule, "-")]
        for _ in range(self._invent.rng.randint(1, 8)):
            for index, (_, sort) in enumerate(fields):
                text, codes = self._value(sort, language)
                quote = '"' * (separator in text)
                parts += [((separator if index else "\n" + left) + quote, "-"), (text.replace("\n", " "), codes)]
                parts.append((quote, "-"))
            parts.append((right, "-"))
        # Far down a long table, the header is out of sight.
        return parts[1:] if len(fields) > 2 and self._invent.chance(0.1) else parts

    def _bare(self, _: list[Field], language: str) -> Sample:
        invent = self._invent
        values = [(invent.person(language), "P"), (invent.address(language), "A")]
        return [invent.rng.choice([*values, self._value("word", language), self._value("product", language)])]

    def _foreign_words(self, language: str) -> Sample:
        """Ordinary words of another language, perhaps around a name. Prompts alone hold too few of them."""
        invent = self._invent

        def phrase() -> str:
            words = [invent.word(language, invent.rng.choice((2, 12))) for _ in range(invent.rng.randint(3, 9))]
            return " ".join(
                it.title() if language == "de" and len(it) > 4 and invent.chance(0.6) else it for it in words
            )

        given, surname = invent.pick(f"{language} given"), invent.pick(f"{language} surname")
        name = [(invent.one_of(given, given, given.lower(), surname, f"{given} {surname}"), "P")] * invent.chance(0.6)
        return [(f"{phrase()} ", NOT_PRIVATE), *name, (f" {phrase()}", NOT_PRIVATE)]

    def _order(self, _: list[Field], language: str) -> Sample:
        """A short order about a person, whose verb, and perhaps a remark after it, have capitals but are no names."""
        invent = self._invent
        tail = invent.maybe(0.3, f" {invent.word(language, 6)}")
        tail += invent.maybe(0.8, f" {invent.pick(f'{language} preposition')} {self._phrase(language)}")
        verb = invent.pick(f"{language} order").capitalize()
        remark = invent.maybe(0.2, f". {invent.word(language, 12).capitalize()}")
        return [(f"{verb} ", "-"), (invent.person(language), "P"), (tail + remark + invent.maybe(0.6, "."), "-")]

    def _value(self, sort: str, language: str) -> Part:
        invent = self._invent
        if code := _MARKED.get(sort):
            return invent.digits(invent.pick(f"{language} {code}")), code
        if sort in {"person", "given", "surname", "patronymic"}:
            name = self._name(sort, language)
            return invent.rng.choices((name, name.lower(), name.upper(), latin(name)), (20, 2, 2, 1))[0], "P"
        makers: dict[str, Callable[[], Part]] = {
            "org": lambda: (invent.organisation(language), "O"),
            "address": lambda: (invent.address(language), "A"),
            "place": lambda: (invent.pick(invent.one_of(f"{language} town", f"{language} L"), 2), "L"),
            "birth": lambda: (invent.date(language, 1935, 2022), "B"),
            "date": lambda: (invent.date(language, 2005, 2030), "-"),
            "number": lambda: (invent.digits(invent.one_of("1", "25", "310", "4500", "12.50", "1,200", "85000")), "-"),
            "product": lambda: (invent.pick(f"{invent.one_of('en', language)} {invent.one_of(*THINGS)}"), "-W"),
            "word": lambda: (invent.rng.choice((str, str.capitalize))(self._phrase(language)), "-"),
            "machine": lambda: (self._machine_value(), "-"),
            "code": lambda: (invent.rng.choice((_snake, _camel))(f"{self._phrase('en')} {invent.word('en', 8)}"), "-"),
        }
        return makers[sort]()

    def _machine_value(self) -> str:
        """A hash, a UUID, a timestamp, a version or a flag."""
        invent, bits = self._invent, self._invent.rng.getrandbits
        moment = datetime.fromtimestamp(1_400_000_000 + bits(29), UTC)
        return invent.one_of(
            *(f"{bits(160):040x}"[: invent.rng.choice((7, 12, 32, 40))], str(UUID(int=bits(128), version=4))),
            *(moment.isoformat(), f"{moment:%Y-%m-%d %H:%M:%S}", f"{moment.timestamp():.0f}"),
            *(f"{bits(3)}.{bits(5)}.{bits(4)}", invent.one_of("Y", "N", "true", "null", "N/A", "да", "нет")),
        )

    def _phrase(self, language: str) -> str:
        return " ".join(self._invent.word(language, 5) for _ in range(self._invent.rng.choice((1, 1, 2, 3))))

    def _name(self, sort: str, language: str) -> str:
        invent = self._invent
        if sort != "patronymic" and invent.chance(0.06):
            name = invent.pick(f"{language} people")
            return name if sort == "person" else name.split()[0 if sort == "given" else -1]
        if sort == "surname" and invent.chance(0.1):
            return invent.noun(language)
        if sort == "person":
            return invent.person(language if invent.chance(0.95) else invent.one_of("en", "ru"))
        if language == "ru" or sort == "patronymic":
            return invent.russian_name(sort, invent.one_of("m", "f"))[0]
        return invent.latin_name(sort)


def _snake(label: str) -> str:
    return label.lower().replace(" ", "_")


def _camel(label: str) -> str:
    return label[:1].lower() + label.title().replace(" ", "")[1:]
