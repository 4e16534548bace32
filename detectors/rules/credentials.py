"""Passwords, keys, tokens and PINs: their values, never the code that merely names them."""

import re
from collections.abc import Iterator

from nymgate.types import Span

from .page import Page, Shape
from .values import ASSIGNMENT, BLANKS, NOBODY, UNIT, Field, words

_KEYS = (
    r"sk-[\w-]{16,}",  # OpenAI, Anthropic and their imitators
    r"(?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat|hf|gsk|npm|shp(?:at|ss|ca)|dop_v1|lin_api|ntn|sbp|r8|y[0-3])_[\w-]{14,}",
    r"(?:glpat|glrt|xox[abeprs]|xapp|pypi|xai|pplx|GOCSPX|xkeysib|dckr_pat)[-_][\w-]{14,}",
    r"(?:AKIA|ASIA)[0-9A-Z]{12,20}",
    r"(?:AIza|AQVN|YCAJ|ATATT)[\w=-]{20,}",
    r"(?:SG|ya29|hvs|t1|vk1\.a)\.[\w-]{16,}(?:\.[\w-]+)*",
    r"eyJ[\w-]{8,}+(?:\.[\w-]++){1,4}",  # JWT
)
_KEY_ANCHOR = re.compile(r"[0-9A-Za-z_.-]{16,}+")
_KEY = re.compile(rf"(?<![A-Za-z0-9_-])(?:{'|'.join(_KEYS)})|(?<!\d)\d{{8,10}}:AA[\w-]{{25,}}", re.ASCII)
# A block that was pasted without its last line ends where the Base64 does.
_PRIVATE_KEY = re.compile(
    r"""-----BEGIN[ A-Z0-9]{0,20}PRIVATE[ ]KEY(?:[ ]BLOCK)?-----
    (?:(?:\s|\\[rn])*+(?:[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/=.]++(?=(?:\s|\\[rn])*+-----END)|(?:Proc-Type|DEK-Info|Version):.{0,80}))++
    (?:(?:\s|\\[rn])*+-----END[ A-Z0-9]{0,32}-----)?""",
    re.VERBOSE,
)
_STAND_IN = re.compile(
    r"""(?ix)[<\[{(%$*.…].* | .*(?:x{4}|\*{3}|\.{3}|your|example|placeholder|change_?me|dummy|replace|_here|ваш).*
    | (?:my|the|new|old|db|user)?[_-]?(?:pass(?:word|wd)?|pwd|secret|token|api[_-]?key|key|пароль)"""
)
_EXPRESSION = re.compile(r"[A-Za-z_][\w.]*[(\[].*|[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+|[a-z]+(?:_[a-z]+)+\d?|[A-Z]+(?:_[A-Z0-9]+)+|[/~].*|\w+://.*")
_NOT_A_PASSWORD = BLANKS | words(
    """incorrect invalid wrong expired reset changed missing correct ok failed denied secretstr securestring bcrypt
    argon2 argon2id sha1 sha256 sha512 md5 pbkdf2 base64 utf-8 utf8 oauth2 wpa2 wpa3 aes-256 aes256 win10 office365
    1password неверный неверен истек изменен сброшен"""
)


def _is_literal(value: str) -> bool:
    return not _STAND_IN.fullmatch(value) and value.lower() not in _NOT_A_PASSWORD


def _is_random(value: str) -> bool:
    """Whether it has the mix of characters that words and identifiers lack."""
    humps = len(re.findall("[a-z][A-Z]", value))
    return bool(re.search(r"\d", value) and re.search(r"[^\W\d]", value)) or humps > len(value) / 5


def _is_strong(value: str) -> bool:
    return len(value) > 7 and all(re.search(kind, value) for kind in ("[a-z]", "[A-Z]", r"\d")) and "::" not in value


def _has_literal(page: Page, match: re.Match[str]) -> bool:
    return _is_literal(match["value"])


_SHAPES = (
    (_KEY_ANCHOR, Shape("key", "SECRET", _KEY, lambda page, match: _is_random(match[0][3:]) and "xxxx" not in match[0].lower())),
    (
        _URL := re.compile("://"),
        Shape("URL password", "SECRET", re.compile(r"://[^\s:/@]{0,64}+:(?P<value>[^\s/]{1,128})@[\w\[]"), _has_literal),
    ),
    (
        _URL,
        Shape(
            "URL user",
            "USERNAME",
            re.compile(r"://(?P<value>[^\W\d][\w.-]{1,63}+)(?::[^\s/]{1,128})?@[\w\[]"),
            lambda page, match: match["value"].lower() not in NOBODY,
        ),
    ),
    (_URL, Shape("webhook", "SECRET", re.compile(r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/(?P<value>[\w/-]{20,})"), _has_literal)),
    (
        re.compile("earer |Basic |OAuth |KEY|[?&](?:key|sig)="),
        Shape(
            "bearer token",
            "SECRET",
            re.compile(r"""(?:[Bb]earer |Basic |OAuth |_KEY ?[=:] ?["']?|[?&](?:key|sig)=)(?P<value>[\w.~+/:-]{12,}+={0,2})"""),
            lambda page, match: _is_random(match["value"]) and _is_literal(match["value"]) and not _EXPRESSION.fullmatch(match["value"]),
        ),
    ),
    (
        re.compile("curl |mysql|sshpass|IDENTIFIED|identified"),
        Shape(
            "password in a command",
            "SECRET",
            re.compile(r"""(?:(?:-u|--user) ["']?[\w.@-]{1,64}:|sshpass -p ?["']?|-u ?\w{1,32} -p["']?|(?i:identified by )')(?P<value>[^\s"']{3,128})"""),
            _has_literal,
        ),
    ),
)


def find(page: Page) -> Iterator[Span]:
    """Secrets that their shape or place gives away."""
    for match in _PRIVATE_KEY.finditer(page.text):
        yield Span(*match.span(), "SECRET", "private key")
    for anchor, shape in _SHAPES:
        for span in shape.find(page, page.around(anchor, 12, 0 if anchor is _KEY_ANCHOR else 300)):
            # A token may be longer than the window in which it was seen.
            rest = _TOKEN_REST.match(page.text, span.end) if shape.name == "bearer token" else None
            yield Span(span.start, rest.end() if rest else span.end, span.kind, span.source)


_TOKEN_REST = re.compile(r"[\w.~+/:=-]*+")
_QUALIFIER = r"(?:[_-]?(?i:key|hash|value|base|prod|dev|confirm(?:ation)?|\d))?"
_SECRET = re.compile(
    rf"""{_QUALIFIER}(?P<context>(?:,?[ ][^\W\d_][^\W\d]{{0,14}}+(?:-[^\W\d]{{1,8}})?(?=[ :,])){{0,5}}?)
    (?:(?P<sign>(?::[ ]str[ ](?==))?{ASSIGNMENT}(?:\r?\n[ ]{{0,8}})?)|[ ])
    (?:(?:[\w:.]{{3,20}}(?:make|hash|encode)\()?\\?(?P<quote>["'`])(?P<quoted>[^\n]{{1,4000}}?)\\?(?P=quote)|[«“](?P<cited>[^\n»”]{{1,80}})[»”]
       |\(?(?(sign)|(?=[^\s]{{0,30}}[\d!\#$%&*@_]|\w+[.,]))(?P<bare>[^\s"'`<,;]++(?:[,;][^\s"'`<,;=]++(?!=))*+))""",
    re.VERBOSE,
)
_LINE_END = re.compile(r"[ \t]*(?:\r?\n|\Z|#|<)")


def read_secret(page: Page, field: Field) -> Iterator[Span]:
    """The password or token after its label."""
    if field.is_cell:
        value = page.text[field.start : field.end]
        fits = len(value) >= 4 if field.topic == "password" else len(value) >= 12 and _is_random(value)
        if fits and _is_literal(value) and " " not in value and not _EXPRESSION.fullmatch(value):
            yield Span(field.start, field.end, "SECRET", "column")
        return
    match = _SECRET.match(page.text, field.start, field.start + 8000)
    if not match:
        return
    group = next(name for name in ("quoted", "cited", "bare") if match[name])
    value = match[group]
    if group == "bare":
        value = re.sub(r"&\w+=.*", "", value).rstrip(".:?" if "(" in value else ".:?)]}")
    start = match.start(group)
    if _is_literal(value) and _is_secret(page, field, match, value):
        yield Span(start, start + len(value), "SECRET", "label")


def _is_secret(page: Page, field: Field, match: re.Match[str], value: str) -> bool:
    sign = match["sign"] or ""
    assigned = bool(sign.strip(" —–-")) and not match["context"]
    if re.fullmatch(r"[\d.:/-]*[.:/][\d.:/-]*|\d+-?[a-zа-я]+|[\w.+-]+@\w+(?:\.\w+)+", value) and not (assigned and value.isalnum()):
        return False  # a date, "2nd", "8-значный", an e-mail address
    if match["bare"] and (_EXPRESSION.fullmatch(value) or UNIT.match(page.text, match.start("bare") + len(value))):
        return False
    if field.label.lower() in ("pass", "wifi") and (match["context"] or (not assigned and not _is_strong(value))):
        return False  # a verb, a network
    if field.topic == "token":
        return len(value) >= (8 if assigned else 16) and _is_random(value) and " " not in value and "://" not in value
    if len(value) < 4 or (" " in value and not (match["cited"] or re.search("(?i)phrase|psk", field.label))):
        return False
    if value.isdigit():
        return assigned or (len(value) > 4 and len(match["context"].split()) < 3)
    if _is_random(value) or re.search(r"\w[!#$%&*@]+\w", value):
        return len(value) > 5 or assigned
    if re.search("(?i)word|слов", field.label) and "pass" not in field.label.lower():
        return not match["context"] or match["context"].strip() in ("is", "was")
    if not match["bare"]:
        return assigned and not _EXPRESSION.fullmatch(value) or match["context"].strip() in ("is", "was") or bool(match["cited"] and not match["context"])
    # A plain word is a password in a settings file or a form, and a variable in code.
    is_setting = ":" in sign or (sign == "=" and field.label.isupper())
    return assigned and is_setting and field.label.lower() != "pass" and bool(_LINE_END.match(page.text, match.end())) and not re.search("(?i)passw|secret", value)


_PIN = re.compile(
    r"""(?P<context>(?:[ ][^\W\d_]{1,12}+){0,4}?)[ \t:=№\#"'`«*(>—–-]{0,8}+
    (?P<value>[\#*]?(?:\d{1,3}[кkKКвВ*]|[A-Z]{1,2}|\d{1,3}[ ]ключ[ ])?\d(?:[ -]?\d){2,9}[\#*A-Z]?|(?=[A-Z]*\d)[A-Z\d]{5,8})(?!\w|[.,:/]\d)""",
    re.VERBOSE,
)


_LOCK = re.compile(
    r"(?i)\b(?:your|door|gate|safe|lock|cupboard|ipad|phone|alarm|ваш|двер|подъезд|под\.|кв\b|калитк|сейф|смс|sms|сигнал)"
)


def _is_access_code(page: Page, field: Field, match: re.Match[str]) -> bool:
    """Most codes are an error's or a product's: a lock or a one-time message must be in sight."""
    before = page.before(field.start - len(field.label), 30)
    is_other = re.search(r"(?i)(?:error|status|exit|tax|promo|discount|area|postal|\w_|[a-z])\Z|(?:error|status|exit|tax|promo|discount|area) \Z", before)
    return bool(_LOCK.search(before)) and not is_other and match["context"] in ("", " is", " now") and len(match["value"]) > 3


def read_pin(page: Page, field: Field) -> Iterator[Span]:
    """The PIN, card code or door code after its label."""
    match = _PIN.match(page.text, field.start, field.end)
    if not match or UNIT.match(page.text, match.end()):
        return
    if match["context"] and re.fullmatch(r"(?:19|20)\d\d|\d{3}", match["value"]) and match["context"].split()[-1] not in ("is", "was", "to", "обороте", "back", "сзади"):
        return
    if field.topic == "code" and not _is_access_code(page, field, match):
        return
    if field.label.lower() == "alarm" and not re.fullmatch(r"(?:.* is)?", match["context"]):
        return
    if not (field.label.lower() == "pin" and len(match["value"]) < 4):
        yield Span(*match.span("value"), "SECRET", "label")
