"""Generates a stand-in for one word of a person's name, with all its inflected forms."""

import re
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from nymgate.app.masking.standins.pools import (
    LISTED_ATTEMPTS,
    compound,
    declining_like,
    invented,
    pattern,
    places_of,
    words,
)
from nymgate.app.masking.standins.romanised import GenderedForms, gendered_forms, in_cyrillic
from nymgate.app.masking.standins.table import NAME, Pairs, Target
from nymgate.caches import remembered
from nymgate.language.declension import Forms, Role, paradigms
from nymgate.language.lexicon import CASES, Gender, name_variants
from nymgate.language.names import keep_spelling
from nymgate.language.spelling import fold, is_cyrillic, latin, phonetic_key
from nymgate.types import Swap

_CASES = len(CASES)
_AFTER_OB = tuple("АИОУЭ")  # «об Анне», but «о Нине»: the word before a name is not changed
_ROMANISED = f"{NAME} romanised"
_ATTEMPTS_WITH_PREFERENCE = 6
# The male, female and plural endings of surnames and patronymics.
_GENDER_ENDINGS = tuple(
    (re.compile(rf"(?<={stem}){male}\Z"), re.compile(rf"(?<={stem}){female}\Z"), male, female, together.split())
    for stem, male, female, together in (
        (".[оеи][вн]", "", "а", "ы ых ыми"),
        (".ын", "", "а", "ы ых ыми"),
        ("[кгх]", "ий", "ая", "ие их ими"),
        ("..", "ый", "ая", "ые ых ыми"),
        ("..", "ой", "ая", ""),
        ("[ое]в", "ич", "на", ""),
        ("[ьмк]", "ич", "инична", ""),
        ("..", "ич", "ична", ""),
    )
)
_UNGENDERED = re.compile(r"(?:[ое]н|ив)а?\Z")
_GIVEN_ENDINGS: dict[Gender, tuple[str, ...]] = {"m": ("", "а", "о", "ия"), "f": ("а", "ия", "и", "овь")}


class NameWord(NamedTuple):
    written: str
    role: Role
    gender: Gender | None
    forms: Forms
    case: int
    is_russian: bool = False
    """Whether it is part of a Russian name, though in Latin letters."""
    accepts: Callable[[str], bool] = lambda _: True
    """Whether the stand-in may begin with this letter."""


def swap_word(target: Target, word: NameWord) -> tuple[Swap, int]:
    """The word's swap, and the place in it of the form that was written. A nickname shares its name's swap."""
    written, is_russian = fold(word.written), is_cyrillic(word.written)
    topic = _topic(word)
    if _is_of_the_other_gender(target.table.swaps.get(topic), word):  # Mr Sam Lee and Mrs Sam Day
        topic += f" {word.gender}"
    own = [swap for swap in target.own if swap.topic.startswith(NAME)]
    known = [*own, *filter(None, [target.table.swaps.get(topic)])]
    if (spelt := target.table.forms.get(written)) and _is_in_another_language(spelt[0], word):
        known.append(spelt[0])
    if swap := next((swap for swap in known if written in map(fold, swap.real)), None):
        return target.use(swap), _place(swap, word)
    if not is_russian and (found := target.table.transliterated(written)):
        swap, place = found
        if swap in own or fold(swap.real[place]) == written:  # somebody else's spelling must not replace this one
            return target.use(swap), place
    if swap := next((swap for swap in known if swap.topic == topic or _is_variant(swap, word)), None):
        return target.use(swap), _place(swap, word)
    draw = _russian if is_russian else _romanised if _is_romanised(word) else _english
    swap = target.swap(topic, lambda rng, attempt: draw(target, word, rng, attempt))
    return swap, _place(swap, word)


def _is_romanised(word: NameWord) -> bool:
    return word.is_russian and (word.role == "given" or gendered_forms(word.written) is not None)


def _is_in_another_language(swap: Swap, word: NameWord) -> bool:
    """Whether this word in Latin letters was swapped as a Russian name and is now an English one, or the reverse."""
    is_latin = swap.topic.startswith(NAME) and not is_cyrillic(swap.topic)
    return is_latin and swap.topic.startswith(_ROMANISED) != _is_romanised(word)


def _is_of_the_other_gender(swap: Swap | None, word: NameWord) -> bool:
    if not (swap and word.gender and word.role == "given"):
        return False
    return swap.fake[0] in words("given f latin" if word.gender == "m" else "given m latin")


def _topic(word: NameWord) -> str:
    lemma = word.forms[0]
    if not is_cyrillic(lemma):
        if not _is_romanised(word):
            return f"{NAME} {lemma}"
        gendered = _gendered(word._replace(written=lemma))
        return f"{_ROMANISED} {phonetic_key(gendered.male if gendered else lemma)}"
    if word.role == "given":
        return f"{NAME} given {word.gender} {lemma}"
    return f"{NAME} {word.role} {_family(lemma, word.role, word.gender)[0]}"


def _gendered(word: NameWord) -> GenderedForms | None:
    """The word's male and female forms. A romanised patronymic may have been parsed as a middle name."""
    gendered = gendered_forms(word.written)
    return gendered if gendered and (word.role != "given" or gendered.role == "patronymic") else None


def _is_variant(swap: Swap, word: NameWord) -> bool:
    lemma, known = word.forms[0], fold(swap.real[_place(swap, word._replace(written="", case=0))])
    return lemma in name_variants(known)


def _place(swap: Swap, word: NameWord) -> int:
    is_family = is_cyrillic(word.written or word.forms[0]) and len(swap.real) >= 2 * _CASES
    usual = word.case + _CASES * (is_family and word.gender == "f") if is_cyrillic(swap.real[0]) else 0
    if swap.topic.startswith(_ROMANISED) and (gendered := _gendered(word)):
        usual = int(gendered.female == word.written)
    places = places_of(word.written, swap.real)
    return usual if usual in places or not places else places[0]


def _family(lemma: str, role: Role, gender: Gender | None) -> tuple[str, str, list[str]]:
    """The word's male form, its female form, and its plural forms."""
    for his, hers, male, female, together in _GENDER_ENDINGS:
        is_for_role = (male == "ич") == (role == "patronymic") and not _UNGENDERED.search(lemma)
        if is_for_role and (match := (hers if gender == "f" else his).search(lemma)):
            stem = lemma[: match.start()]
            return stem + male, stem + female, [stem + ending for ending in together]
    return lemma, lemma, []


@remembered(4096)
def _all_forms(lemma: str, role: Role, gender: Gender, own: Forms = ()) -> Forms:
    """Six cases for a first name; for others, the man's six and then the woman's."""
    if role == "given":
        return own or paradigms(lemma, role, gender)[0]
    male, female, _ = _family(lemma, role, gender)
    both = {"m": paradigms(male, role, "m")[0], "f": paradigms(female, role, "f")[0]} | ({gender: own} if own else {})
    return both["m"] + both["f"]


def _russian(target: Target, word: NameWord, rng: Random, attempt: int) -> Pairs:
    role, gender = word.role, word.gender or "m"
    real = _all_forms(word.forms[0], role, gender, word.forms)
    if not attempt and (earlier := target.table.swaps.get(f"{_ROMANISED} {phonetic_key(real[0])}")):
        lemmas = [earlier.fake[-1]]
    elif attempt < LISTED_ATTEMPTS:
        lemmas = _preferred(words(f"given {gender}" if role == "given" else role), word, attempt)
    elif role == "surname":
        lemmas = [compound(rng, is_russian=True) + ending for ending in words("surname endings")]
    else:
        lemmas = [
            invented(rng, is_russian=True) + ending
            for ending in (_GIVEN_ENDINGS[gender] if role == "given" else ["ович"])
        ]
    fake = declining_like(rng, [_all_forms(fold(it), role, gender if role == "given" else "m") for it in lemmas], real)
    is_odd = pattern(fake) != pattern(real) and attempt < 2 * LISTED_ATTEMPTS and role != "patronymic"
    if is_odd or not _reveals_nothing(target, fake[0]):
        return []
    pairs = [
        *zip(real, fake, strict=True),
        *zip(_family(real[0], role, "m")[2], _family(fake[0], role, "m")[2], strict=False),
    ]
    spelt = [(keep_spelling(_capitalised(word.written), one), other.capitalize()) for one, other in pairs]
    return [*spelt, *((latin(one), latin(other)) for one, other in spelt[: len(real) : _CASES])]


def _romanised(target: Target, word: NameWord, rng: Random, attempt: int) -> Pairs:
    """Draws a stand-in for a romanised Russian word. The last pair records its Cyrillic spelling."""
    real, is_listed = _capitalised(word.written), attempt < LISTED_ATTEMPTS
    if gendered := _gendered(word._replace(written=real)):
        stem = compound(rng, is_russian=True)
        if gendered.role == "patronymic" and is_listed:
            stem = rng.choice(_preferred([it for it in words("patronymic") if it.endswith("ович")], word, attempt))[:-4]
        his, hers = (stem + ending for ending in gendered.endings)
        return [(gendered.male, latin(his)), (gendered.female, latin(hers)), ("", his)]
    gender = word.gender or "m"
    names = (
        _preferred(words(f"given {gender}"), word, attempt)
        if is_listed
        else [invented(rng, is_russian=True) + "а" * (gender == "f")]
    )
    own = _all_forms(in_cyrillic(fold(real), gender) or fold(names[0]), "given", gender)
    fake = declining_like(rng, [_all_forms(fold(it), "given", gender) for it in names], own)[0].capitalize()
    return [(real, latin(fake)), ("", fake)] if _reveals_nothing(target, fake) else []


def _english(target: Target, word: NameWord, rng: Random, attempt: int) -> Pairs:
    real, is_listed = _capitalised(word.written), attempt < LISTED_ATTEMPTS
    if word.role == "given":
        pool = _preferred(words(f"given {word.gender} latin" if word.gender else "given latin"), word, attempt)
        fake = rng.choice(pool) if is_listed else invented(rng, is_russian=False) + "a" * (word.gender == "f")
        return [(real, fake)] if _reveals_nothing(target, fake) else []
    listed = rng.choice(words("surname latin"))
    fake = listed if is_listed else compound(rng, is_russian=False)
    return [(real, fake), (_plural(real), _plural(fake))] if _reveals_nothing(target, fake) else []


def _preferred(pool: list[str], word: NameWord, attempt: int) -> list[str]:
    """The names in the pool that have a suitable first letter. Later attempts use the whole pool."""
    if attempt >= _ATTEMPTS_WITH_PREFERENCE:
        return pool
    spell = str if is_cyrillic(word.written) else latin
    suited = [name for name in pool if word.accepts(spell(name)[0])] or pool
    takes_ob = word.written.upper().startswith(_AFTER_OB)
    return [name for name in suited if spell(name).startswith(_AFTER_OB) == takes_ob] or suited


def _reveals_nothing(target: Target, fake: str) -> bool:
    """Whether no variant of the fake name is in the user's text: «Антонина» would reveal a Тоня."""
    return not any(map(target.is_in_user_text, name_variants(fold(fake))))


def _capitalised(word: str) -> str:
    return word.title() if word.islower() or word.isupper() else word


def _plural(surname: str) -> str:
    return surname + ("es" if surname.endswith(("s", "x", "z", "ch", "sh")) else "s")
