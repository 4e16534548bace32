"""Parses the words of a Russian name: the role of each word, and the name's gender and case.

A cost is a rough negative logarithm of how likely a reading is: 0 is the dictionary's word, 3 is unusual.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from nymgate.caches import remembered
from nymgate.language.declension import Forms, Lemma, Role, lemmas
from nymgate.language.lexicon import GENDERS, Entry, Gender, entries, familiar_names, name_variants
from nymgate.language.spelling import fold

ANY_CASE = 0b111111
"""A set of cases has one bit for each, the nominative lowest."""

_TAGS: dict[Role, str] = {"given": "Name", "patronymic": "Patr", "surname": "Surn"}
_OTHER_GENDER = {"m": "femn", "f": "masc"}
_PATRONYMIC = re.compile(r".(?:ич(?:|а|у|ем|ом|е)|ыч(?:|а|у|ем|е)|(?:[ое]в|ич)н(?:а|ы|е|у|ой))\Z")
_OBLIQUE = r"(?:[ое]в|..[иы]н)(?:у|ым|ой)|[ое]в[еы]|[сц]к(?:ого|ому|им|ом|ую)|[ое]вич(?:а|у|ем|е)|[ое]вн(?:ы|е|у|ой)"
_SLAVIC = r"[^аеиоуыэюя][аеиоуыэюя].*(?:ов|ев|ин|ын)|...(?:ов|ев|ин)"
_IMPOSSIBLE_ENDING = r"[^аеиоуыэюя]й|[аеиоуыэюя]ь|[^н]яя|[гкхжшчщц]я|[гкх]ь"
# Beside an oblique first name, Янке is more often itself, and Лободе a form of Лобода.
_GERMAN = r"[^аеиоуыэюяь]{2}е"
_LIKE_A_FORM = r"е|[^сц][гкх]и"
_EITHER_GENDER = r"ко|[ую]к|ян|янц|дзе|швили|ых|[кгхнш]их"

# The cost of a nominative that the dictionary lacks, by its ending. The first that fits counts.
_SHAPES: dict[tuple[Role, Gender], tuple[tuple[str, float], ...]] = {
    ("surname", "m"): (
        (rf"{_IMPOSSIBLE_ENDING}|{_OBLIQUE}|(?:{_SLAVIC})а|ая|ую|[ое]вна|ична", 10),
        (rf"{_SLAVIC}|[сц]кий|{_EITHER_GENDER}", 0.7),
        (r"[сц]кой|ый|[ое]вич", 2),
        (r"[ое]го|[ое]му|[оеы]м|ы", 5.5),
        (r"[ую]", 4.8),
        (_GERMAN, 3.7),
        (r"[ая]|[ое]й", 3.8),
        (_LIKE_A_FORM, 3.9),
        (r"ь", 3.2),
        (r"", 3),
    ),
    ("surname", "f"): (
        (rf"{_IMPOSSIBLE_ENDING}|{_OBLIQUE}|[сц]к[ио]й|ый|ую|[ое]вна", 10),
        (rf"(?:{_SLAVIC})а|[сц]кая|{_EITHER_GENDER}", 0.7),
        (r"[ое]вич|(?:н|[ое]в)ая|яя", 2.2),
        (_SLAVIC, 6),
        (r"[ое]го|[ое]му|[оеы]м|ы|[ое]й", 5.8),
        (r"[ую]", 5),
        (_GERMAN, 3.9),
        (r"[ая]", 4),
        (_LIKE_A_FORM, 4.1),
        (r"", 3.3),
    ),
    ("given", "m"): (
        (rf"{_IMPOSSIBLE_ENDING}|{_OBLIQUE}|[ое]ва?|[сц]к(?:ий|ая|ой)|ич|[ое]вна", 9),
        (r"[ое]м|ы|ой|[ую]", 6),
        (r"[аяе]", 5.5),
        (r"[иоь]", 4),
        (r"", 3.5),
    ),
    ("given", "f"): (
        (rf"{_IMPOSSIBLE_ENDING}|{_OBLIQUE}|[ое]ва?|[сц]к(?:ий|ая|ой)|ич|[ое]вна", 9),
        (r"[ое]м|ы|й|[ую]", 7),
        (r"[ая]", 3.5),
        (r"", 5),
    ),
    ("patronymic", "m"): ((r"[иы]ч", 2.4), (r"", 20)),
    ("patronymic", "f"): ((r"на", 0.5), (r"", 20)),
}
_COMPILED = {
    key: [(re.compile(rf"(?:{ending})\Z"), cost) for ending, cost in shapes] for key, shapes in _SHAPES.items()
}
_COMMON_NOUN = 2.4  # as a surname: Дрозд, Певчий
_LIKE_A_WOMANS = 4.5  # a common noun as a man's surname: Калина
_ADJECTIVE = 1.6  # which tells Лесной from Лесный
_FAMILIAR_RIVAL = 1.2  # the dictionary has Кристине, Коста and Ален too, but they are rare
_YO_WRITTEN_AS_YE = 0.3  # Лене is a form of Лена sooner than of Лёня
_RIVAL_IN_DICTIONARY = 1.5  # as a first name: Дмитрия is hardly a woman
_UNUSUAL_PARADIGM = 0.8
_LEFT_UNDECLINED = 6.0
_WOMANS_LEFT_UNDECLINED = 4.5  # people often write «Ольге Сорока»
_WORTH_KEEPING = 10.0
_BEAM = 4

_ROLES: dict[str, Role] = {"g": "given", "p": "patronymic", "s": "surname"}
_ORDERS: dict[int, dict[str, float]] = {
    1: {"s": 0, "g": 0, "p": 1},
    2: {"gs": 0, "sg": 0.6, "gp": 0, "gg": 3, "ss": 4},
    3: {"gps": 0, "sgp": 0, "ggs": 2.6, "sgg": 3.6, "gss": 4},
    4: {"ssgp": 1, "gpss": 1, "sggp": 2, "ggps": 2, "gggs": 3, "ggss": 4},
}


class WordReading(NamedTuple):
    """One way to read one word."""

    cost: float
    cases: int
    forms: Forms


class NameReading(NamedTuple):
    """One way to read all the words of a name."""

    cost: float
    cases: int
    gender: Gender
    roles: tuple[Role, ...]
    forms: tuple[Forms, ...]


def parses(words: Sequence[str]) -> Iterator[NameReading]:
    """The readings in which all of the words agree in gender and case."""
    options = [_word_readings(word) for word in words]
    for order, cost in (_ORDERS.get(len(words)) or {"g" * (len(words) - 1) + "s": 0}).items():
        roles = tuple(_ROLES[letter] for letter in order)
        for gender in GENDERS:
            choices = (parts.get((role, gender), ()) for parts, role in zip(options, roles, strict=True))
            for total, cases, forms in _agreeing(choices):
                yield NameReading(cost + total, cases, gender, roles, forms)


def _agreeing(choices: Iterable[Sequence[WordReading]]) -> list[tuple[float, int, tuple[Forms, ...]]]:
    beam: list[tuple[float, int, tuple[Forms, ...]]] = [(0, ANY_CASE, ())]
    for parts in choices:
        beam = sorted(
            (cost + part.cost, cases & part.cases, (*forms, part.forms))
            for cost, cases, forms in beam
            for part in parts
            if cases & part.cases
        )[:_BEAM]
    return beam


@remembered(4096)
def _word_readings(written: str) -> dict[tuple[Role, Gender], list[WordReading]]:
    if "-" in written:
        return _hyphenated(written.split("-"))
    word = fold(written)
    listed = entries(word)
    roles: tuple[Role, ...] = ("given", "surname", "patronymic") if _PATRONYMIC.search(word) else ("given", "surname")
    parts: dict[tuple[Role, Gender], list[WordReading]] = {}
    candidates = {lemma: _familiar_cost(written.lower(), lemma) for lemma in lemmas(word, roles)}
    has_familiar = any(cost is not None for cost in candidates.values())
    for lemma, cost in candidates.items():
        if cost is None:
            cost = _cost(word, lemma, listed) + _FAMILIAR_RIVAL * (has_familiar and lemma.role == "given")
        cost += 0 if lemma.is_usual else _UNUSUAL_PARADIGM
        found = parts.setdefault((lemma.role, lemma.gender), [])
        cases = sum(1 << index for index, form in enumerate(lemma.forms) if form == word)
        found.append(WordReading(cost, cases, lemma.forms))
        if lemma.is_usual and cases & 1 and cases != ANY_CASE:
            penalty = -0.1 if _never_declines(word, listed) else _LEFT_UNDECLINED
            if (lemma.role, lemma.gender) == ("surname", "f") and lemma.forms[1][-1] != "й":
                penalty = min(penalty, _WOMANS_LEFT_UNDECLINED)
            found.append(WordReading(cost + penalty, ANY_CASE, (word,) * 6))
    limit = min(part.cost for found in parts.values() for part in found) + _WORTH_KEEPING
    return {key: sorted(part for part in found if part.cost <= limit)[:_BEAM] for key, found in parts.items()}


def _hyphenated(pieces: list[str]) -> dict[tuple[Role, Gender], list[WordReading]]:
    """Reads a hyphenated word. Earlier pieces decline only if they are names: Петров-Водкин, but Тер-Ованесян."""
    parts = {}
    for key, last in _word_readings(pieces[-1]).items():
        choices = []
        for piece in pieces[:-1]:
            own = _word_readings(piece).get(key, []) if key != ("given", "m") and len(piece) > 3 else []
            declined = [part._replace(cost=part.cost / 10) for part in own if part.cost <= _COMMON_NOUN]
            choices.append([*declined, WordReading(3 if declined else 0.3, ANY_CASE, (fold(piece),) * 6)])
        parts[key] = [
            WordReading(cost, cases, tuple(map("-".join, zip(*forms, strict=True))))
            for cost, cases, forms in _agreeing([*choices, last])
        ]
    return parts


def _familiar_cost(written: str, lemma: Lemma) -> float | None:
    """The cost of reading the word as a common first name, or None if it isn't one."""
    name = familiar_names(lemma.gender).get(lemma.forms[0]) if lemma.role == "given" else None
    if name is None or ("ё" in written and "ё" not in name):
        return None
    return 0.1 * (written != name) + _YO_WRITTEN_AS_YE * ("ё" in name and "ё" not in written)


def _cost(word: str, lemma: Lemma, listed: Sequence[Entry]) -> float:
    nominative = lemma.forms[0]
    cost = next(cost for ending, cost in _COMPILED[lemma.role, lemma.gender] if ending.search(nominative[-12:]))
    if lemma.role == "given" and not listed and name_variants(nominative):
        return 1
    if (lemma.role, lemma.gender) == ("given", "f") and word.endswith("ие") and nominative.endswith("ия"):
        # The dictionary gives every name in -ия the dative in -ии, though a stressed ending takes -ие.
        word, listed = nominative, entries(nominative)
    if lemma.role == "given" and any("Name" in entry.grammemes for entry in listed):
        cost += _RIVAL_IN_DICTIONARY
    for entry in listed:
        if "plur" in entry.grammemes or not _is_entry_of(word, lemma, entry):
            continue
        fits = _OTHER_GENDER[lemma.gender] not in entry.grammemes or "ms-f" in entry.grammemes
        if _TAGS[lemma.role] in entry.grammemes:
            if fits:
                return _listed_cost(word, lemma)
            # A surname in a consonant serves both sexes, whichever the dictionary has met.
            cost = 0.6 if lemma.role == "surname" and cost < 5 else cost
        elif lemma.role == "surname" and cost < 6 and not entry.grammemes & {"Name", "Patr", "VERB", "INFN"}:
            cost = min(cost, (_ADJECTIVE if "ADJF" in entry.grammemes else _COMMON_NOUN) + 0.3 * (lemma.gender == "f"))
        elif lemma.role == "surname" and {"NOUN", "inan"} <= entry.grammemes and nominative.endswith("ина"):
            cost = min(cost, _LIKE_A_WOMANS)
    return cost


def _listed_cost(word: str, lemma: Lemma) -> float:
    """Breaks ties within the dictionary: Нелли is itself, but Анне is more often a form of Анна."""
    if lemma.role == "surname":
        return 0.2
    return 0.1 if word != lemma.forms[0] else 0.5 * word.endswith(("е", "у", "ы"))


def _is_entry_of(word: str, lemma: Lemma, entry: Entry) -> bool:
    """Whether the entry is for this lemma. The dictionary lists feminine forms under the masculine lemma."""
    nominative = lemma.forms[0]
    if lemma.role == "patronymic":
        return "Patr" in entry.grammemes and nominative.endswith("ч" if lemma.gender == "m" else "на")
    if lemma.role == "surname" and lemma.gender == "f" and nominative != lemma.forms[1] and lemma.forms[1][-1] == "й":
        return "femn" in entry.grammemes and nominative.endswith("я") == entry.lemma.endswith("й")
    return entry.lemma == nominative and (word == nominative or "Fixd" not in entry.grammemes)


def _never_declines(word: str, listed: Sequence[Entry]) -> bool:
    """Whether the dictionary marks a name in -а or -я as indeclinable, like Дюма. Names in -ия always decline."""
    names = [entry for entry in listed if entry.grammemes & {"Name", "Surn"}]
    is_fixed = bool(names) and all("Fixd" in entry.grammemes for entry in names)
    return is_fixed and word.endswith(("а", "я")) and not word.endswith("ия")
