"""Puts a value into the language of the reply, when the user wrote it in a text of another language."""

import re
from collections.abc import Iterable
from datetime import date

from nymgate.language import forms
from nymgate.restore.place import Place
from nymgate.types import Mention

ROMANISED = frozenset({"PERSON", "ORG", "ADDRESS", "LOCATION"})
DATES = frozenset({"DOB", "DATE"})

_PLACEHOLDER = re.compile(r"\[[A-Z_]+\d+\]?|\\[nrt]")
_WORD = re.compile(r"[^\W\d_]+")
# Other languages share English's alphabet, and must not get its months.
_ENGLISH = re.compile(r"(?i)\b(?:the|on|was|is|of|and|born|birth|date|dob|from|until|since)\b")
_WORDS_TO_BE_SURE = 4
_YEAR_WORD = re.compile(r"\ ?(?:г\.|года?\b)")


def languages_around(mentions: Iterable[Mention]) -> set[str]:
    """The languages of the sentences in which the user wrote a value. Beside a Russian word, it is in Russian."""
    languages = set()
    for mention in mentions:
        before, after = (_WORD.findall(_PLACEHOLDER.sub(" ", side)) for side in (mention.before, mention.after))
        beside = {forms.language_of(word) for word in (*before[-1:], *after[:1])}
        languages.add("ru" if "ru" in beside else "en" if beside else forms.language_of(mention.text) or "")
    return languages


def translated(kind: str, value: str, place: Place, written_in: set[str]) -> str | None:
    """The value for this place, or None to see more of what follows."""
    own = forms.language_of(value)
    if place.in_code or own is None or not (kind in DATES or (kind in ROMANISED and own == "ru")):
        return value
    language = place.language
    if language == "en" and len(_WORD.findall(_PLACEHOLDER.sub(" ", place.before))) < _WORDS_TO_BE_SURE:
        # A Russian sentence can open with a handle, a brand or "CEO", so the next word decides.
        language = place.language_after or (language if place.is_final else None)
    if language is None and not place.is_final:
        return None
    if language in (None, own) or language in written_in:
        return value
    if kind in ROMANISED:
        return forms.romanise(kind, value)
    if not place.is_final and len(place.after) < len(" года "):
        return None
    if language == "en" and not _ENGLISH.search(place.before[-80:] + place.after):
        return value
    worded = forms.date_in_words(value, language or "", date.today()) or value
    return worded.removesuffix(" года") if _YEAR_WORD.match(place.after) else worded
