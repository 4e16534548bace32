"""Case forms of Russian names, and their Latin spelling.

This shares no code or dictionary with the restorer, so that it can judge it. The rules go by spelling: a name
whose forms depend on stress or on a fleeting vowel must be in `_IRREGULAR`.
"""

import re

CASES = ("nom", "gen", "dat", "acc", "ins", "prep")

# A rule is the ending that it replaces, then the endings from genitive to prepositional. The first match wins.
_IN_A = (
    ("(?<=и)я", "и и ю ей и"),
    ("я", "и е ю ей е"),
    ("(?<=[жчшщ])а", "и е у ей е"),
    ("(?<=ц)а", "ы е у ей е"),
    ("(?<=[гкх])а", "и е у ой е"),
    ("(?<![аеиоу])а", "ы е у ой е"),
)
_MALE = (
    *_IN_A,
    ("(?<=и)й", "я ю я ем и"),
    ("[йь]", "я ю я ем е"),
    ("(?<=[жчшщц])", "а у а ем е"),
    ("(?<=[бвгдзклмнпрстфх])", "а у а ом е"),
)
_FEMALE = (*_IN_A, ("ь", "и и ь ью и"))
_MALE_SURNAME = (
    ("(?<=[иы])х", "х х х х х"),
    ("(?<=[оеё]в|[иы]н)", "а у а ым е"),
    ("(?<=[гкх])[ио]й", "ого ому ого им ом"),
    ("(?<=[жчшщн])ий", "его ему его им ем"),
    ("[ыо]й", "ого ому ого ым ом"),
    *_MALE,
)
_FEMALE_SURNAME = (
    ("(?<=[оеё]в|[иы]н)а", "ой ой у ой ой"),
    ("(?<=[жчшщ])ая", "ей ей ую ей ей"),
    ("яя", "ей ей юю ей ей"),
    ("ая", "ой ой ую ой ой"),
    *_IN_A,
)
_IRREGULAR = {
    "Павел": "Павла Павлу Павла Павлом Павле",
    "Лев": "Льва Льву Льва Львом Льве",
    "Пётр": "Петра Петру Петра Петром Петре",
    "Илья": "Ильи Илье Илью Ильёй Илье",
    "Ильич": "Ильича Ильичу Ильича Ильичом Ильиче",
    "Кузьмич": "Кузьмича Кузьмичу Кузьмича Кузьмичом Кузьмиче",
    "Фомич": "Фомича Фомичу Фомича Фомичом Фомиче",
}
_FEMININE_SURNAME = (
    ("(?<=[оеё]в|[иы]н)$", "а"),
    ("(?<=[гкхжчшщ])ий$|[ыо]й$", "ая"),
    ("(?<=н)ий$", "яя"),
)
_FEMININE_PATRONYMIC = (("вич$", "вна"), ("(?<=т)ич$", "ична"), ("ич$", "инична"))
_LETTERS = "a b v g d e zh z i y k l m n o p r s t u f kh ts ch sh shch _ y _ e yu ya e"
_LATIN = str.maketrans(
    {ru: en.strip("_") for ru, en in zip("абвгдежзийклмнопрстуфхцчшщъыьэюяё", _LETTERS.split(), strict=True)}
)


def _decline(word: str, case: str, rules: tuple[tuple[str, str], ...]) -> str:
    if case == "nom":
        return word
    index = CASES.index(case) - 1
    if word in _IRREGULAR:
        return _IRREGULAR[word].split()[index]
    for ending, forms in rules:
        if match := re.search(f"{ending}$", word):
            return word[: match.start()] + forms.split()[index]
    return word


def _feminine(word: str, rules: tuple[tuple[str, str], ...]) -> str:
    return next((re.sub(old, new, word) for old, new in rules if re.search(old, word)), word)


def decline_given(name: str, female: bool, case: str) -> str:
    """A first name or patronymic in a case."""
    return _decline(name, case, _FEMALE if female else _MALE)


def decline_surname(masculine: str, female: bool, case: str) -> str:
    """A surname, given as a man bears it, in a gender and case. Both halves of a double one change."""
    return "-".join(
        _decline(_feminine(part, _FEMININE_SURNAME), case, _FEMALE_SURNAME)
        if female
        else _decline(part, case, _MALE_SURNAME)
        for part in masculine.split("-")
    )


def feminine_patronymic(masculine: str) -> str:
    return _feminine(masculine, _FEMININE_PATRONYMIC)


def latin(word: str) -> str:
    """The word in lower case, with its Cyrillic letters transliterated."""
    return word.lower().translate(_LATIN)
