"""Splits text into runs of letters and digits, so that stand-ins match despite formatting or JSON escapes."""

import re
from collections.abc import Iterator

from nymgate.caches import remembered
from nymgate.escapes import unescape
from nymgate.language.spelling import fold

_LETTER_CODE = r"(?i:0(?:[1-4][0-9a-f]|0[c-f])[0-9a-f])"  # Latin with accents, Greek and Cyrillic
_ESCAPED_LETTER = rf"\\u{_LETTER_CODE}"
_ESCAPED_SIGN = rf"\\u(?!{_LETTER_CODE})[0-9a-fA-F]{{4}}"
_TOKEN = rf"(?:[^\W\d_]|{_ESCAPED_LETTER})++|\d++"
_SIGN = rf"{_ESCAPED_SIGN}|\\[nrt]|(?!{_ESCAPED_LETTER})[\W_]"

LOOKBEHIND = 6
"""How many characters before a place tell whether a token starts there."""
TOKEN_START = re.compile(
    rf"(?:(?<![^\W\d_])(?<!{_ESCAPED_LETTER})|(?<=\\[nrt])|(?<={_ESCAPED_SIGN}))(?=[^\W\d_]|{_ESCAPED_LETTER})"
    r"|(?:(?<!\d)(?<!\\u)|(?<=\\u[0-9a-fA-F]{4}))(?=\d)"
)
TOKEN = re.compile(_TOKEN)
GAP = re.compile(rf"(?:{_SIGN}){{0,20}}+")
_PIECE = re.compile(rf"{_ESCAPED_SIGN}|\\[nrt]|({_TOKEN})")


def tokens(text: str) -> Iterator[re.Match[str]]:
    return (match for match in _PIECE.finditer(text) if match[1])


def extend(key: str, token: str) -> str:
    """Appends a token to a key. Digits are joined without a space, so that their grouping is ignored."""
    word = fold(unescape(token))
    return key + word if not key or word.isdigit() else f"{key} {word}"


def is_initial(text: str, token: re.Match[str]) -> bool:
    """Whether the token is one letter and a full stop. Without the stop, «Лозину в пятницу» would match «Лозину В.»."""
    return text.startswith(".", token.end()) and len(letter := unescape(token[0])) == 1 and letter.isalpha()


@remembered(4096)
def key_of(text: str) -> str:
    """A key that is equal for all formattings of one value.

    >>> key_of("+44 (7700) 900-123"), key_of("**G.A. Thornbury**")
    ('447700900123', 'g. a. thornbury')
    """
    key = ""
    for token in tokens(text):
        key = extend(key, token[0]) + "." * is_initial(text, token)
    return key


def respell(written: str, form: str, other: str) -> str:
    """`other`, with the capitals and the signs that set `written` apart from `form`, which has the same key."""
    if fold(literal := unescape(written)) == fold(form):
        return _capitalised_like(literal, form, match_case(literal, form, other))
    own, theirs, others = (list(tokens(text)) for text in (written, form, other))
    if [len(unescape(token[0])) for token in own] == [len(token[0]) for token in theirs] and len(own) == len(others):
        pieces = [match_case(unescape(a[0]), b[0], c[0]) for a, b, c in zip(own, theirs, others, strict=True)]
        swapped = iter([_capitalised_like(literal, form, pieces[0]), *pieces[1:]])
        return _PIECE.sub(lambda match: next(swapped) if match[1] else match[0], written)
    regrouped = overlay(written, "".join(token[0] for token in others)) or other
    return regrouped.upper() if literal.isupper() and form.islower() else _capitalised_like(literal, form, regrouped)


def _capitalised_like(written: str, form: str, other: str) -> str:
    """`other` with a capital, if `written` adds one to `form`, as at the start of a sentence."""
    return other[:1].upper() + other[1:] if written.istitle() and form.islower() else other


def overlay(layout: str, compact: str) -> str | None:
    """The letters and digits of `compact` between the signs of `layout`, if there is room for just that many."""
    if sum(len(unescape(token[0])) for token in tokens(layout)) != len(compact):
        return None
    rest = iter(compact)
    return _PIECE.sub(lambda it: "".join(next(rest) for _ in unescape(it[0])) if it[1] else it[0], layout)


def match_case(written: str, form: str, other: str) -> str:
    """`other` in capitals or in lower case, if that is how `written` differs from `form`."""
    if written == form:
        return other
    return other.upper() if written.isupper() else other.lower() if written.islower() else other
