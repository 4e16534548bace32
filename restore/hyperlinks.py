"""Decides whether a value may be restored inside a link, since a client may send the link to its host."""

import re
from collections.abc import Container, Sequence

from nymgate.escapes import HALF_AN_ESCAPE, unescape
from nymgate.types import EDGE, Mention

REACH = 400
"""How much of the text before a placeholder is compared with the source."""

# Matched against the text reversed, so that only the link itself is read.
_UNBROKEN = re.compile(rf"[^\s<>{EDGE}]*+")
_TARGET = re.compile(r"""(?i)(?:\)[^\n()]*+\(|[^\n)])*?\(\]|[^">]*+"\s*=\s*(?:crs|ferh)|[^'>]*+'\s*=\s*(?:crs|ferh)""")
_DISGUISED_START = re.compile(r"[/\\]{2}|&#|&\w+;")
_START = re.compile(
    r"(?i)(?:https?|ftp|wss?):|(?<![:/])//|\bwww\.|\bmailto:[^?:]*+\?|(?<![\w.-])[\w-]++(?:\.[a-z]{2,}+)++[/?]"
)
_URL_START = re.compile(r"(?i)(?:(?:https?|ftp|wss?):(?://)?|//)(?:www\.)?|\bwww\.")
_TARGET_START = re.compile(r"""(?i)\]\(|(?:src|href)\s*=\s*(["'])""")
_IN_HOST = re.compile(r"(?://|www\.)[^/?#]*+\Z")

# The one shape of a link whose host is trusted. It leaves out all that browsers, Markdown and shells read differently.
_TOKEN = r"\[[A-Z_]+\d+\]"
_CREDENTIAL = rf"(?:{_TOKEN}|[\w%.~+-]*+)"
_AUTHORITY = re.compile(
    rf"""(?x)(?:(?i:https?:|ftp:|wss?:)?//(?:{_CREDENTIAL}(?::{_CREDENTIAL})?@)?|(?=(?i:www)\.))
    (?P<host>{_TOKEN}|[\w-]++(?:\.[\w-]++)*+)(?::(?:\d++|\$\w++|\$?\{{\w++\}}))?"""
)
_CLOSING_SIGNS = re.compile(r"""(?:["'`)\]}<>,;](?!\w)[\w"'`()\[\]{}<>,;:=-]*+)?[.:!*]*+""")
_REST_OF_HOST = re.compile(rf"""[^\s/?#"<>{EDGE}]*+""")
_LOOPBACK = frozenset({"localhost", "127.0.0.1"})
_HOST_NAME = re.compile(r"[a-zA-Z0-9-]++(?:\.[a-zA-Z0-9-]++)++")


def link_before(before: str) -> str:
    """The start of the link that `before` ends in, or an empty string."""
    backwards = before[::-1]
    target = _tail(before, _TARGET.match(backwards)) if "](" in before or "=" in before else ""
    if _START.search(target) or _DISGUISED_START.search(target):
        return target
    word = _tail(before, _UNBROKEN.match(backwards))
    if not any(sign in word for sign in "/:?") and "www." not in word.lower():  # far quicker than `_START`
        return ""
    # Only a link that a quotation mark opened is closed by one, as in JSON or CSV.
    opened, closed = word.find('"'), word.rfind('"')
    start = _START.search(word)
    if start and 0 <= opened < start.start() < closed:
        start = _START.search(word, closed)
    return word[start.start() :] if start else ""


def _tail(text: str, backwards: re.Match[str] | None) -> str:
    return text[len(text) - backwards.end() :] if backwards else ""


def is_the_users(link: str, ahead: str, mentions: Sequence[Mention]) -> bool | None:
    """Whether the user wrote this entity into this same link. None asks for more of what is `ahead`.

    Here and below, `ahead` has its escapes decoded, and ends in `EDGE` if the text ends there.
    """
    same = [mention for mention in mentions if unescape(mention.before).endswith(link[-REACH:])]
    if not same or not _IN_HOST.search(link[-REACH:]):
        return bool(same)
    # The host is not complete yet, and what follows could still send the link elsewhere.
    if (written := _up_to_the_path(link, ahead)) is None:
        return None
    for after in (unescape(HALF_AN_ESCAPE.sub("", mention.after)) for mention in same):
        original = _up_to_the_path(link, after)
        if written == original or (original is None and written.startswith(after)):
            return True
        host = match[0] if (match := _REST_OF_HOST.match(after)) else ""
        if written.startswith(host) and _ends_the_host(link, written[len(host) :]):
            return True
    return False


def goes_to_a_named_host(link: str, token: str, ahead: str, hosts: Container[str], may_be_host: bool) -> bool | None:
    """Whether a link with `token` at its end goes to one of `hosts`. None asks for more of what is `ahead`.

    A token that `may_be_host` is also let in where it is the link's whole host: its value then goes to nobody else.
    """
    first = target.end() if (target := _TARGET_START.match(link)) else 0
    if len(link) > REACH or not _URL_START.match(link, first):
        return False
    text = link + token + ahead
    for start in _URL_START.finditer(link):  # a client may take each for a link of its own
        if (rest := _up_to_the_path(link, text[start.end() :])) is None:
            return None
        end = start.end() + len(rest)
        if not (authority := _AUTHORITY.match(text, start.start(), end)):
            return False
        if authority.end() <= len(link):  # the token must be in the path or the query
            is_plain = text.startswith(("/", "?", "#"), authority.end())
        else:
            is_plain = _ends_the_host(link, text[authority.end() : end])
        host = authority["host"].lower().removeprefix("www.")
        is_the_host = may_be_host and authority.span("host") == (len(link), len(link + token))
        if not (is_plain and (is_the_host or host in _LOOPBACK or host in hosts)):
            return False
    return True


def _up_to_the_path(link: str, text: str) -> str | None:
    """`text` up to the sign that ends the link or starts its path. None if that has not come.

    White space doesn't end the target of a Markdown link or an HTML attribute, since browsers drop or encode it.
    """
    closing = (target[1] or ")") if (target := _TARGET_START.match(link)) else r"\s"
    return text[: end.start()] if (end := re.search(f"[/?#{closing}{EDGE}]", text)) else None


def _ends_the_host(link: str, signs: str) -> bool:
    """Whether the `signs` after a host only close the sentence or the code around the link."""
    return not signs or (not _TARGET_START.match(link) and bool(_CLOSING_SIGNS.fullmatch(signs)))


def is_host_name(value: str) -> bool:
    return bool(_HOST_NAME.fullmatch(value))
