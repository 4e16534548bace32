"""Finds secrets that need no label: API keys, tokens, passwords in URLs, and binary data in Base64."""

import binascii
import re
from collections.abc import Iterator

from nymgate.detectors.encodings import BASE64
from nymgate.detectors.rules.document import Document
from nymgate.detectors.rules.passwords import EXPRESSION, is_literal, is_random
from nymgate.detectors.rules.shapes import Shape, find_shapes
from nymgate.detectors.rules.triggers import trigger
from nymgate.detectors.rules.values import NOBODY
from nymgate.types import Span

_KEYS = (
    r"sk-[\w-]{16,}",  # OpenAI, Anthropic and their imitators
    r"(?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat|hf|gsk|npm|shp(?:at|ss|ca)|dop_v1|lin_api|sbp|y[0-3])_[\w-]{14,}",
    r"(?:glpat|glrt|xox[abeprs]|xapp|pypi|xai|pplx|GOCSPX|xkeysib|dckr_pat)[-_][\w-]{14,}",
    r"(?:AKIA|ASIA)[0-9A-Z]{12,20}",
    r"(?:AIza|AQVN|YCAJ|ATATT)[\w-]{20,}",
    r"(?:SG|ya29|hvs|t1|vk1\.a)\.[\w-]{16,}(?:\.[\w-]+)*",
    r"eyJ[\w-]{8,}+(?:\.[\w-]++){1,4}",  # JWT
    r"(?<=\d{8}:)AA[\w-]{25,}",  # Telegram
)
_ANY_KEY = "|".join(_KEYS)
_HAS_PRIVATE_KEY = trigger("PRIVATE KEY")
# A block that was pasted without its last line ends where the Base64 does.
_PRIVATE_KEY = re.compile(
    r"""-----BEGIN[ A-Z0-9]{0,20}PRIVATE[ ]KEY(?:[ ]BLOCK)?-----
    (?:(?:\s|\\[rn])*+
        (?:[A-Za-z0-9+/=]{16,}+ | [A-Za-z0-9+/=.]++(?=(?:\s|\\[rn])*+(?:=\w{4}\s*+)?-----END)
        | (?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,80}))++
    (?:(?:\s|\\[rn])*+-----END[ A-Z0-9]{0,32}-----)?""",
    re.VERBOSE,
)
_BEARER = r"""(?:earer |Basic |OAuth |_KEY ?[=:] ?["']?|[?&](?:key|sig)=)(?P<value>[\w.~+/:-]{12,}+={0,2})"""
_UUID = r"(?i)(?<![\w/-])[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?![\w-])"
_KEY_BEFORE = re.compile(
    r"""(?ix)(?:(?<![a-z"'])key|[a-z]key|token|secret|ключ\w{0,2}|токен\w?|schlussel|clave|chiave|klucz)
    (?:,?[ ][^\W\d]{1,12}){0,6}[ "'`:=—-]{1,6}\Z"""
)
_OTHER_KEY = re.compile(
    r"""(?ix)(?:(?:primary|foreign|partition|sort|row|cache|unique|idempotency|object|duplicate|routing|message|project
    |page|первичн\w+|внешн\w+)[ _-]?(?:key|token|ключ)|\b(?:id|uuid|guid)\b|_id)[^\n]{0,25}\Z"""
)
_LONG_RUN = r"(?<![0-9A-Za-z_.+/-])[0-9A-Za-z_.+/-]{16,}+"
_SHORTEST_BINARY = 120  # a SHA-512 checksum is shorter


def _is_key(doc: Document, match: re.Match[str]) -> bool:
    is_code = match[0].islower() and EXPRESSION.fullmatch(match[0])
    is_mixed = is_random(match[0][3:]) or re.search("[a-z][A-Z]{2}", match[0])
    return bool(is_mixed) and "xxxx" not in match[0].lower() and not is_code


def _is_literal(doc: Document, match: re.Match[str]) -> bool:
    return is_literal(match["value"])


def _is_token(doc: Document, match: re.Match[str]) -> bool:
    value = match["value"]
    is_code = EXPRESSION.fullmatch(value) and len(value) < 40
    return is_random(value) and is_literal(value) and not is_code and not value.endswith(tuple("-.:"))


def _is_strong(doc: Document, match: re.Match[str]) -> bool:
    """A spreadsheet's cell, an issue and an inner class have the same mix of characters."""
    is_other = re.search(r"![$A-Z]{1,4}\$?\d*\Z|#\d+\Z|[a-z]\$(?:\d|[A-Z]\w+)\Z|!!", match[0])
    return 8 <= len(match[0]) <= 24 and not match[0].islower() and not is_other


def _is_basic(doc: Document, match: re.Match[str]) -> bool:
    """However short it is, it decodes to `user:password`."""
    try:
        return bool(re.fullmatch(rb"[!-~]*:[ -~]*", binascii.a2b_base64(match["value"] + "==")))
    except binascii.Error:
        return False


def _is_called_a_key(doc: Document, match: re.Match[str]) -> bool:
    before = doc.before(match.start(), 70)
    return bool(_KEY_BEFORE.search(before)) and not _OTHER_KEY.search(before) and len(set(match[0])) > 6


def _is_binary(doc: Document, match: re.Match[str]) -> bool:
    """Base64 that spells text was decoded before the rules ran. The rest can't be checked, so it is one value."""
    signs = match[0]
    is_mixed = all(re.search(kind, signs) for kind in ("[a-z][A-Z]", "[A-Z][a-z]", r"[\d+/]"))
    return len(signs) >= _SHORTEST_BINARY and is_mixed and sum(map(str.isupper, signs)) > len(signs) / 5


_SHAPES = (
    Shape(
        "key",
        "SECRET",
        _LONG_RUN,
        rf"(?a)(?<![\w-])(?:\d{{8,10}}:)?(?:{_ANY_KEY})",
        _is_key,
        reach=(12, 0),
        needs=_ANY_KEY.replace("(?<=", "(?:").replace("}+", "}").replace("++", "+"),
    ),
    Shape(
        "URL password", "SECRET", "://", r"://[^\s:/@]{0,64}+:(?P<value>[^\s/]{1,128})@[\w\[]", _is_literal, (0, 200)
    ),
    Shape(
        "URL user",
        "USERNAME",
        "://",
        r"://(?P<value>[^\W\d][\w.-]{1,63}+)(?::[^\s/]{1,128})?@[\w\[]",
        lambda doc, match: match["value"].lower() not in NOBODY,
        reach=(0, 200),
    ),
    Shape(
        "webhook",
        "SECRET",
        "://",
        r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/(?P<value>[\w/-]{20,})",
        _is_literal,
        reach=(0, 200),
    ),
    Shape(
        "strong password",
        "SECRET",
        r"[!$#](?<=\w.)(?=[\w!$#])",
        r"(?<![^\s(])(?=\S{0,24}\d)(?=\S{0,24}[a-z]{2})[A-Za-z0-9]++[!$#][A-Za-z0-9!$#]++(?![^\s,.)])",
        _is_strong,
        needs=r"[A-Za-z0-9][!$#][A-Za-z0-9!$#]",
    ),
    Shape(
        "bearer token", "SECRET", _BEARER, _BEARER, _is_token, reach=(0, 0), needs="earer |Basic |OAuth |_KEY|key=|sig="
    ),
    Shape("Basic credentials", "SECRET", "asic ", r"[Bb]asic (?P<value>[A-Za-z0-9+/]{4,}+={0,2})", _is_basic, (1, 200)),
    Shape("key like a UUID", "SECRET", "-[0-9a-fA-F]{4}-[0-9a-fA-F]{12}", _UUID, _is_called_a_key, reach=(20, 2)),
    Shape(
        "binary data",
        "SECRET",
        _LONG_RUN,
        rf"(?<![\w+/-])(?=\S{{60}}){BASE64}={{0,2}}",
        _is_binary,
        reach=(0, 20),
        needs="[A-Za-z0-9+/]{60}",
    ),
)


def find(doc: Document) -> Iterator[Span]:
    """Each secret that needs no label."""
    for match in _PRIVATE_KEY.finditer(doc.text) if _HAS_PRIVATE_KEY in doc.triggers else ():
        yield Span(*match.span(), "SECRET", "private key")
    yield from find_shapes(doc, _SHAPES)
