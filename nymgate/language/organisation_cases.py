"""Declines the name of a Russian organisation: its leading adjectives and the noun that they agree with."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from nymgate.caches import remembered
from nymgate.language.declension import Forms
from nymgate.language.lexicon import CASE_GRAMMEMES, CASES, morphology
from nymgate.language.names import keep_spelling
from nymgate.language.nouns import by_ending
from nymgate.language.organisations import LEGAL_FORM
from nymgate.language.spelling import fold, is_cyrillic

_WORD = re.compile(r"(?P<prefix>(?:[^\W\d_]+-)*)(?P<word>[^\W\d_]+)")
_RUSSIAN_WORD = re.compile("[а-я]{2,40}")
_OPENING_QUOTES = tuple('«"“„')
_ADJECTIVE_ENDING = re.compile(r"(?:[сц]к|н|[ое]в)(?:[иыо]й|ая|ое|[иы]е|ого|ому|ую|[иыо]м|[иы]х|[иы]ми)\Z")
_NOMINATIVE_ENDING = re.compile(r"(?:[бвгдзклнпрстф]|пром|ком|дом|хим|фарм)\Z")
_FIRST_HALVES = re.compile(r"(?i)(?:школ|больниц|музе|театр|санатори|завод|дом)\w{0,2}-")
"""The first halves that decline too, as in «школа-интернат». That of «бизнес-центр» does not."""
_ORDINAL = re.compile(r"([«\"“„]?\d+-)[а-я]{1,3} ")
_ORDINAL_ENDINGS = {"masc": "й го му й м м", "femn": "я й й ю й й", "neut": "е го му е м м", "plur": "е х м е ми х"}
_PERSONAL = frozenset({"Surn", "Patr"})
_GENDERS = ("masc", "femn", "neut")
_READ_CASES = (*CASE_GRAMMEMES, "loc2")  # «в саду» is a second prepositional
_HAS_A_LOCATIVE = re.compile(r"(?i)\b((?:дет)?сад|(?:аэро)?порт|полк)е\b")
_MOST_WORDS = 8


class _Reading(NamedTuple):
    """One way to read a word."""

    is_noun: bool
    case: str
    gender: str
    """In the plural, this is `plur`."""
    forms: Forms


@remembered(2048)
def organisation_cases(name: str) -> Forms | None:
    """The name in the six cases, whichever it is written in. None if they can't be worked out.

    >>> organisation_cases("Тверскую областную больницу")[1], organisation_cases("ООО «Вектор»")[1]
    ('Тверской областной больницы', 'ООО «Вектор»')
    """
    if not is_cyrillic(name):
        return (name,) * len(CASES)
    ordinal = _ORDINAL.match(name)
    words = list(_leading_words(name, ordinal.end() if ordinal else int(name.startswith(_OPENING_QUOTES))))
    if words and _is_fixed(words[0][0]):
        return None if ordinal else (name,) * len(CASES)
    options = [_readings(word["word"]) for word in words]
    for count in range(len(words), 0, -1):  # «Сервисной» is an adjective sooner than a noun
        is_abbreviated = count < len(words) and words[count][0].isupper() and not name.isupper()
        if found := _agreeing(options[:count], needs_noun=not is_abbreviated):
            chosen = _choose(found, name[words[count - 1].end() :])
            is_clear = is_abbreviated or count == len(words) or _ends_the_head(*words[count - 1 : count + 1])
            return _write(name, words[:count], chosen) if chosen and is_clear else None
    return None


def as_a_place(prepositional: str) -> str:
    """The form after «в» or «на», which a few nouns have: «о Детском саде», but «в Детском саду»."""
    return _HAS_A_LOCATIVE.sub(r"\1у", prepositional, count=1)


def _leading_words(name: str, position: int) -> Iterator[re.Match[str]]:
    """The words from a position up to the first sign or number."""
    for _ in range(_MOST_WORDS):
        if not (word := _WORD.match(name, position)):
            return
        yield word
        if not name.startswith(" ", word.end()):
            return
        position = word.end() + 1


def _is_fixed(word: str) -> bool:
    """After an abbreviation such as ООО or ГБУЗ nothing declines, and nor does a name in Latin letters."""
    is_abbreviation = word.isupper() and (len(word) < 6 or not morphology().word_is_known(word.lower()))
    return is_abbreviation or not is_cyrillic(word) or LEGAL_FORM.fullmatch(word) is not None


def _parses(written: str) -> list[Any]:
    """The dictionary's parses. An unknown word has some only if it ends like an adjective."""
    word = fold(written)
    if not _RUSSIAN_WORD.fullmatch(word):
        return []
    if morphology().word_is_known(word):
        return list(morphology().parse(word))
    return [it for it in morphology().parse(word) if it.tag.POS == "ADJF" and _ADJECTIVE_ENDING.search(word)]


def _readings(written: str) -> list[_Reading]:
    """The word as a noun or an adjective. An unknown noun is read only if its ending leaves no doubt."""
    parses = _parses(written)
    if not parses and _NOMINATIVE_ENDING.search(fold(written)):
        return [_Reading(True, "nomn", "masc", by_ending(fold(written)))]
    usable = (it for it in parses if it.tag.POS in ("NOUN", "ADJF", "PRTF") and it.tag.case in _READ_CASES)
    return [_reading(parse) for parse in usable if _PERSONAL.isdisjoint(parse.tag.grammemes)]


def _reading(parse: Any) -> _Reading:
    tag = parse.tag
    own = tag.grammemes - {tag.case}
    ranked = sorted(parse.lexeme, key=lambda form: len(own ^ (form.tag.grammemes - {form.tag.case})))
    forms = [fold(next((form for form in ranked if form.tag.case == case), parse).word) for case in CASE_GRAMMEMES]
    gender = "plur" if tag.number == "plur" else next((it for it in _GENDERS if it in tag.grammemes), "")
    return _Reading(tag.POS == "NOUN", "loct" if tag.case == "loc2" else str(tag.case), gender, tuple(forms))


def _agreeing(options: Sequence[Sequence[_Reading]], needs_noun: bool) -> list[list[_Reading]]:
    """Each way to read the words as adjectives that agree with the last word."""
    found = []
    for head in (it for it in options[-1] if it.is_noun == needs_noun):
        wanted = False, head.case, head.gender
        adjectives = [it for own in options[:-1] for it in [it for it in own if it[:3] == wanted][:1]]
        if len(adjectives) == len(options) - 1:
            found.append([*adjectives, head])
    return found


def _choose(found: Sequence[list[_Reading]], rest: str) -> list[_Reading] | None:
    """A lone «Ромашки» may be singular or plural. A word with more after it, «школы № 4», is taken as singular."""
    singular = [phrase for phrase in found if phrase[-1].gender != "plur"]
    is_plural_too = any(phrase[-1].gender == "plur" and phrase[-1].case == "nomn" for phrase in found)
    if singular and is_plural_too and len({it[-1].forms for it in found}) > 1 and not rest.strip('»"” '):
        return None
    return (singular or found)[0]


def _ends_the_head(noun: re.Match[str], following: re.Match[str]) -> bool:
    """Whether what follows the noun stays as it is. In «Рога и копыта» and «Альфа Банк» it would not."""
    if following[0] == "и":
        return False
    is_second_name = noun[0].istitle() and following[0].istitle()
    genitives = (parse.tag.grammemes for parse in _parses(following["word"]) if parse.tag.case == "gent")
    return not is_second_name or any("Fixd" not in tags and not {"Name", "plur"} <= tags for tags in genitives)


def _write(name: str, words: Sequence[re.Match[str]], phrase: Sequence[_Reading]) -> Forms | None:
    head, accusative = phrase[-1], CASES.index("acc")
    written = [name[: words[0].start()]] * len(CASES)
    if ordinal := _ORDINAL.match(name):
        written = [f"{ordinal[1]}{ending} " for ending in _ORDINAL_ENDINGS[head.gender or "masc"].split()]
    for word, reading in zip(words, phrase, strict=True):
        forms = list(reading.forms)
        if not reading.is_noun and reading.gender != "femn":  # the accusative of a thing is like its nominative
            forms[accusative] = forms[head.is_noun and head.forms[accusative] == head.forms[1]]
        prefixes = _prefixes(word["prefix"], reading)
        if prefixes is None:
            return None
        gap = "" if word is words[0] else " "
        cases = zip(written, prefixes, forms, strict=True)
        written = [text + gap + prefix + keep_spelling(word["word"], form) for text, prefix, form in cases]
    return tuple(text + name[words[-1].end() :] for text in written)


def _prefixes(prefix: str, reading: _Reading) -> Forms | None:
    """The first half of a hyphenated word in the six cases."""
    if not (reading.is_noun and _FIRST_HALVES.fullmatch(prefix)):
        return (prefix,) * len(CASES)
    half = next((it for it in _readings(prefix[:-1]) if it.is_noun and it.gender != "plur"), None)
    return tuple(keep_spelling(prefix[:-1], form) + "-" for form in half.forms) if half else None
