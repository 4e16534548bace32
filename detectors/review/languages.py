"""Leaves the names of languages visible. Before a colon, the tagger takes one for the name of a speaker."""

import re
from collections.abc import Iterable

from nymgate.language.mentions import word_before
from nymgate.language.names import TITLES
from nymgate.language.spelling import words_of
from nymgate.types import Span

_ALSO_NAMES = frozenset("dari dutch english farsi french german hindi irish malay tamil tatar thai welsh".split())
_LANGUAGES = _ALSO_NAMES | frozenset(
    """afrikaans albanian amharic arabic armenian azerbaijani azeri bashkir basque belarusian bengali bosnian bulgarian
    burmese cantonese catalan chechen chinese chuvash cornish croatian czech danish esperanto estonian filipino
    finnish flemish gaelic galician georgian greek gujarati hausa hebrew hungarian icelandic igbo indonesian italian
    japanese kannada kazakh khmer korean kurdish kyrgyz latin latvian lithuanian macedonian malayalam maltese mandarin
    maori marathi moldovan mongolian nepali norwegian pashto persian polish portuguese punjabi romanian russian sanskrit
    scots serbian sinhala slovak slovene slovenian somali spanish swahili swedish tagalog tajik telugu tibetan
    tigrinya turkish turkmen ukrainian urdu uzbek vietnamese xhosa yiddish yoruba zulu
    deutsch englisch französisch russisch spanisch español inglés français anglais italiano inglese polski português
    иврит хинди фарси урду суахили латынь идиш эсперанто""".split()
)
_VARIETIES = frozenset(
    """american ancient brazilian british canadian formal mexican modern old plain simple simplified swiss
    traditional""".split()
)
_ABOUT_LANGUAGE = re.compile(r"(?i)\b(?:in|into|speaks?|learn)\s+\Z|translat|language|перев[еоё]д")
_REACH = 60


def outside_language_names(text: str, guessed: Iterable[Span]) -> list[Span]:
    return [span for span in guessed if span.end - span.start > _REACH or not _is_a_language(text, span)]


def _is_a_language(text: str, span: Span) -> bool:
    """French and Welsh are surnames too, so they count as languages only where the words around them say so."""
    *varieties, last = text[span.start : span.end].lower().split() or [""]
    if last not in _LANGUAGES or not _VARIETIES.issuperset(varieties):
        return False
    before = text[max(0, span.start - _REACH) : span.start]
    if word_before(before) in TITLES:
        return False
    if last not in _ALSO_NAMES or varieties or _ABOUT_LANGUAGE.search(before):
        return True
    return any(word in _LANGUAGES and word != last for word in words_of(before + text[span.start : span.end + _REACH]))
