"""Reads the rest of a form, where a model wrote it outside the brackets or over several placeholders."""

import re
from dataclasses import replace

from nymgate.restore.spelling import PlaceholderMatch
from nymgate.restore.wording import Wording

_MOST_FORMS = 4
_OUTER_WORD = re.compile(r"\.([0-9]{1,7}+|[a-z][a-zA-Z0-9_]{1,23}+(?![\w(]))")
_HALF_AN_OUTER_SUFFIX = re.compile(r"(?:\.[a-z0-9][a-zA-Z0-9_]{0,23}+){0,4}+\.?\Z")
_SPACED_WORDS = re.compile(r"((?:,? [a-z_]{2,23}+){1,4}+)\]")
_HALF_THE_SPACED_WORDS = re.compile(r"(?:,? [a-z_]{0,23}+){0,4}+,?\Z")
_NEXT_PART = re.compile(r"(?P<gap>,? |)\[(?P<placeholder>[A-Z_]{1,20}+\d{1,7}+)\.(?P<suffix>[\w.]{1,60}+)\]")
_HALF_THE_NEXT_PART = re.compile(r",? ?(?:\[[\w.]{0,88}+)?\Z")


def with_whole_suffix(
    token: PlaceholderMatch, wording: Wording, text: str, ended: bool, in_brackets: bool
) -> PlaceholderMatch | None:
    """The token, extended over all that belongs to its form. None until that is known."""
    if token.suffix and token.suffix[0].isdigit():
        return token
    whole = _with_outer_suffix(token, wording, text, ended, in_brackets)
    return whole and _with_next_parts(whole, wording, text, ended)


def _with_outer_suffix(
    token: PlaceholderMatch, wording: Wording, text: str, ended: bool, in_brackets: bool
) -> PlaceholderMatch | None:
    """Reads `[PERSON_1].first`, `PHONE_1.2` and `[PERSON_1.first name]`."""
    if not ended and _HALF_AN_OUTER_SUFFIX.match(text, token.end):
        return None
    suffix, end = token.suffix, token.end
    while len(suffix) < _MOST_FORMS and (word := _OUTER_WORD.match(text, end)):
        is_spelling = not (token.bracketed or suffix) and wording.has_spelling(word[1])
        if not (is_spelling or wording.is_asked_for(word[1], text[token.end : word.end()])):
            break
        suffix, end = (*suffix, word[1]), word.end()
    if end == token.end:
        return token
    if text[token.start] == "[" and not token.bracketed:
        if not ended and _HALF_THE_SPACED_WORDS.match(text, end):
            return None
        if words := _SPACED_WORDS.match(text, end):
            return replace(token, end=words.end(), suffix=(*suffix, *words[1].replace(",", "").split()))
    return replace(token, end=end + (text.startswith("]", end) and not in_brackets), suffix=suffix)


def _with_next_parts(token: PlaceholderMatch, wording: Wording, text: str, ended: bool) -> PlaceholderMatch | None:
    """`[PERSON_1.first] [PERSON_1.middle]` is read as one, so that it has one case and no gap for a missing part."""
    for _ in range(_MOST_FORMS if token.suffix else 0):
        if not ended and _HALF_THE_NEXT_PART.match(text, token.end):
            return None
        part = _NEXT_PART.match(text, token.end)
        if not part or f"[{part['placeholder']}]" != str(token.placeholder):
            break
        if not (suffix := wording.joined(token.suffix, part["gap"], tuple(part["suffix"].split(".")))):
            break
        token = replace(token, end=part.end(), suffix=suffix)
    return token
