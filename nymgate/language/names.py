"""Parses a Russian or English personal name into its possible readings, and inflects it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nymgate.caches import remembered
from nymgate.language.declension import Forms
from nymgate.language.lexicon import CASES, GENDERS, Case, Gender, given_genders
from nymgate.language.russian import ANY_CASE, parses
from nymgate.language.spelling import fold, is_cyrillic, shared_start

TITLES: dict[str, Gender | None] = {
    **dict.fromkeys("mr mister sir lord г-н г-на г-ну г-ном г-не господин мистер".split(), "m"),
    **dict.fromkeys("mrs ms miss dame lady madam г-жа г-жи г-же г-жу г-жой госпожа миссис мисс".split(), "f"),
    **dict.fromkeys("dr doctor prof professor mx rev revd cllr ип".split()),
}
CHILD_OF: dict[str, Gender | None] = {
    **dict.fromkeys("оглы оглу угли улы уулу".split(), "m"),
    **dict.fromkeys("кызы гызы кизи".split(), "f"),
}
PARTICLES = frozenset(CHILD_OF) | frozenset(
    """van von de der den del della di da du la le bin binti ibn al el ter dos st
    фон ван де дер ди да дю ла ле бен бин ибн аль эль""".split()
)
_SUFFIXES = {"jr": "jr", "jnr": "jr", "junior": "jr", "sr": "sr", "snr": "sr", "senior": "sr", "мл": "jr", "ст": "sr"}
_SUFFIXES |= {word: word for word in "ii iii iv".split()} | dict.fromkeys("obe mbe cbe kc qc phd esq".split(), "")
_WORD = re.compile(r"[^\W\d_]+(?:(?:-|['’](?![sS]\b))[^\W\d_]+){0,3}")
LINE_WRAP = re.compile(r" *\r?\n[ \t>]*")
"""A line break inside a value, with the indentation or quote marks of the next line."""
_LATIN_PATRONYMIC = re.compile(r"(?:[oe]vich|[oe]vna|ichna)\Z")
_LATIN_SURNAME = re.compile(r"(?:(?P<f>[oe]va|skaya|[oe]vna)|[oe]v|sk[iy][iy])\Z")
_LONGEST_CLIPPED = 3
_MOST_WORDS = 8
_WORTH_KEEPING = 9.0
_MOST_READINGS = 16


class Word(NamedTuple):
    """`text[start:end]` of a name. Its role is given, patronymic, surname, initial, title, particle or suffix."""

    start: int
    end: int
    role: str
    forms: Forms
    """Folded, the nominative first."""


class Name(NamedTuple):
    """One reading of a name as it was written. A lower cost means a more likely reading."""

    cost: float
    text: str
    words: tuple[Word, ...]
    gender: Gender
    cases: int
    """The cases that `text` can be in, as bits in the order of `CASES`."""

    def lemmas(self, *roles: str) -> tuple[str, ...]:
        return tuple([word.forms[0] for word in self.words if word.role in roles])

    def inflect(self, case: Case, roles: Sequence[str] = ()) -> str:
        """The whole name, or its words of these roles, in a case. Capitals and ё stay as they were written."""
        index, pieces, position = CASES.index(case), [], 0
        for word in self.words:
            written = (
                keep_spelling(self.text[word.start : word.end], word.forms[index]) if word.role != "suffix" else None
            )
            if not roles:
                pieces += [self.text[position : word.start], written or self.text[word.start : word.end]]
            elif written and word.role in roles:
                pieces.append(written)
            position = word.end
        return " ".join(pieces) if roles else LINE_WRAP.sub(" ", "".join([*pieces, self.text[position:]]))


@remembered(2048)
def readings(text: str) -> tuple[Name, ...]:
    """Parses a name without its context. Returns at least one reading, the most likely first."""
    words = list(_words(text))
    slots = [index for index, word in enumerate(words) if not word.role]
    if not slots or len(slots) > _MOST_WORDS:
        return tuple(Name(0, text, (), gender, ANY_CASE) for gender in GENDERS)
    read = _russian if is_cyrillic(text) else _english
    titled = {TITLES.get(w.forms[0]) or CHILD_OF.get(w.forms[0]) for w in words if w.role} - {None}
    initials = [word for word in words if word.role == "initial"]
    # Initials go with a surname, though one at the end may stand for it: "Anna K."
    without_surname = 0 if not initials else 1.5 if initials == words[-1:] else 3
    found = []
    for cost, cases, gender, roles, forms in read(text, [words[index] for index in slots]):
        cost += without_surname * ("surname" not in roles) + 8 * bool(titled - {gender})
        found.append((cost, gender == "f", cases, gender, roles, forms))
    found.sort()
    names = []
    for cost, _, cases, gender, roles, forms in found[:_MOST_READINGS]:
        if cost <= found[0][0] + _WORTH_KEEPING:
            for index, role, declined in zip(slots, roles, forms, strict=True):
                words[index] = Word(words[index].start, words[index].end, role, declined)
            names.append(Name(cost, text, tuple(words), gender, cases))
    return tuple(names) or tuple(Name(0, text, (), gender, ANY_CASE) for gender in GENDERS)


def _words(text: str) -> Iterator[Word]:
    """The words of a name. Those that are names by themselves have no role yet."""
    matches = list(_WORD.finditer(text))
    for index, match in enumerate(matches):
        word, role = fold(match[0]), ""
        is_last = index == len(matches) - 1
        if len(word) == 2 and match[0].isupper() and not text.isupper() and word not in _SUFFIXES | TITLES:
            yield from (Word(at, at + 1, "initial", (fold(text[at]),) * 6) for at in range(*match.span()))
            continue
        if len(word) == 1 or (word == "дж" and not is_last):
            role = "initial"
        elif index and fold(matches[index + 1][0] if not is_last else "") in CHILD_OF:
            role = "patronymic"  # the father's name stays as it is
        elif word in TITLES and index == 0 and not is_last:
            role = "title"
        elif word in _SUFFIXES and index > 1 - (len(word) < 4):
            role, word = "suffix", _SUFFIXES[word]
        elif (
            word in PARTICLES
            and len(matches) > 1
            and (match[0].islower() or word in CHILD_OF or 0 < index < len(matches) - 1)
        ):
            role = "particle"
        elif (
            index
            and len(word) <= _LONGEST_CLIPPED
            and is_cyrillic(word)
            and text[match.end() : match.end() + 2] in (".", ". ")
        ):
            role = "particle"  # "Ник. Фёд." has no ending to change
        yield Word(*match.span(), role, (word,) * 6)


_Reading = tuple[float, int, Gender, tuple[str, ...], tuple[Forms, ...]]


def _russian(text: str, words: Sequence[Word]) -> Iterator[_Reading]:
    return parses([text[word.start : word.end] for word in words])


def _english(text: str, words: Sequence[Word]) -> Iterator[_Reading]:
    lemmas, forms = [word.forms[0] for word in words], tuple(word.forms for word in words)
    rest = ("given",) * (len(words) - 1)
    orders = {(*rest, "surname"): 0.0}
    if not rest:
        orders["given",] = 0
    elif "," in text[words[0].end : words[1].start] or (len(words) == 3 and _LATIN_PATRONYMIC.search(lemmas[2])):
        orders = {("surname", *rest): 0}
    elif not given_genders(lemmas[0]):
        is_turned = _LATIN_SURNAME.search(lemmas[0]) and not _LATIN_SURNAME.search(lemmas[-1])
        orders["surname", *rest] = -1 if is_turned else 1.5
    if len(words) == 2 and _LATIN_PATRONYMIC.search(lemmas[1]):
        orders["given", "patronymic"] = 0
    for roles, cost in orders.items():
        genders = given_genders(lemmas[roles.index("given")]) if "given" in roles else frozenset()
        for lemma, role in zip(lemmas, roles, strict=True):
            if not genders and role != "given" and (ending := _LATIN_SURNAME.search(lemma)):
                genders = frozenset(["f" if ending["f"] else "m"])
        for gender in GENDERS:
            yield cost + 7.5 * bool(genders and gender not in genders), ANY_CASE, gender, roles, forms


def keep_spelling(written: str, form: str) -> str:
    """`form`, with the letters that it shares with `written` as they were written."""
    if "-" in form:
        return "-".join(map(keep_spelling, written.split("-"), form.split("-")))
    if form == fold(written):
        return written
    if form.startswith("петр"):  # the one name whose ё moves with the stress
        written = written.replace("ётр", "етр").replace("ЁТР", "ЕТР")
    shared = shared_start(fold(written), form)
    return written[:shared] + (form[shared:].upper() if written.isupper() else form[shared:])
