"""Finds e-mail addresses, also dictated or disguised ones, and IP addresses that can point to a person."""

import ipaddress
import re

from nymgate.detectors.rules.document import Document
from nymgate.detectors.rules.shapes import Shape, find_shapes
from nymgate.detectors.rules.values import words
from nymgate.types import Span

_EMAIL = r"""(?x)(?:(?<=\\[nrt])|(?<![\w%+\\]))\w[\w.%+'-]{0,63}+
    @(?:[^\W_][\w-]{0,62}+\.){1,6}(?:xn--\w+|[A-Za-z]{2,24}|рф|рус|РФ)(?![A-Za-z(])"""
_NOT_EMAIL = re.compile(
    r"git@.*|(?i:no-?reply|do-?not-?reply)@.*|.*@\dx\.\w+|.*\.(?:png|jpe?g|svg|js|css|service|socket|timer)"
)


def _is_email(doc: Document, match: re.Match[str]) -> bool:
    in_url = re.search(r"://[^\s/]*\Z|\b(?:ssh|sftp|ProxyJump) \Z", doc.before(match.start(), 60))
    return not in_url and not _NOT_EMAIL.fullmatch(match[0])


_SPOKEN_AT = r"[ \[(](?:dot[ \])]|DOT|точка |соба[чк]|at[\])]|AT[\])]|@ ?\w+\.|at \w+\.\w)|@ "
_DOT = r"(?:\.|[ ]?[\[(]dot[\])][ ]?|[ ](?:dot|точка)[ ])"
_SPOKEN_EMAIL = rf"""(?ix)
    \b(?P<local>[\w-]{{1,40}}+(?:(?:{_DOT}|[ ](?:underscore|подчеркивание)[ ])[\w-]{{1,30}}+){{0,3}})
    (?P<at>[ ]?[\[(](?:at|собака)[\])][ ]?|[ ](?:at|собака|собачка)[ ]|[ ]@[ ]?|@[ ])
    (?P<host>(?:[\w-]{{1,40}}+{_DOT}){{1,3}})(?:com|uk|org|net|ru|io|ру|ком)\b"""
_MAIL_HOST = re.compile(r"(?i)(?:gmail|hotmail|outlook|yahoo|icloud|btinternet|yandex|mail)\.")


def _is_spoken_email(doc: Document, match: re.Match[str]) -> bool:
    """The words "look at example.com" have the same shape."""
    if match["at"].lower() not in (" at ", " @") or " " in match["host"]:
        return True
    return bool(_MAIL_HOST.match(match["host"]) and re.search(r"[._\d]", match["local"]))


_IP_ANCHOR = r"\.\d{1,3}\.\d{1,3}\.\d|:[0-9a-fA-F]{0,4}:[0-9a-fA-F]{0,4}:"
_IP = r"""(?ix)(?<![\w.])(?:\d{1,3}\.){3}\d{1,3}(?!\w|\.\d)
    | (?<![\w:])[23f][0-9a-f]{3}(?::[0-9a-f]{0,4}){2,7}(?<!:)(?![\w:])"""
_VERSION = re.compile(
    r"""(?:version|\bver|\bv|build|release|firmware|driver|section|clause|oid|==|>=|[a-z]/
    |верси\w+|сборк\w+|релиз\w*|пункт\w*|\bп|платформ\w+|1с|окпд2?|оквэд)[ .:="']{0,4}\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_USER = re.compile(
    r"(?i)\b(?:user|username|login|logged|employee|his|her|password for|пользовател\w+|сотрудни\w+|логин|его|ее)\b"
)
_NOT_A_HOST = re.compile(r"(?:0|1\.3|2\.5)\..*|.*\.0")  # an ASN.1 object identifier, a network
_RESOLVERS = words("8.8.8.8 8.8.4.4 1.1.1.1 1.0.0.1 9.9.9.9 77.88.8.8 77.88.8.1 208.67.222.222 2001:4860:4860::8888")
# Not `is_private`, which takes in the documentation ranges that stand for public addresses.
_LOCAL_NETWORKS = [ipaddress.ip_network(name) for name in words("10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 fc00::/6")]


def _is_personal_ip(doc: Document, match: re.Match[str]) -> bool:
    try:
        address = ipaddress.ip_address(match[0])
    except ValueError:
        return False
    if address.is_loopback or address.is_multicast or address.is_reserved or address.is_link_local:
        return False
    before = doc.before(match.start(), 50).rpartition("\n")[2]
    if match[0] in _RESOLVERS or _NOT_A_HOST.fullmatch(match[0]) or _VERSION.search(before[-16:]):
        return False
    if any(address in network for network in _LOCAL_NETWORKS):
        return bool(_USER.search(before + doc.text[match.start() : match.end() + 30].partition("\n")[0]))
    # Four small numbers are more often a version or a clause.
    return max(address.packed) > 30 or "ip" in before[-16:].lower()


_SHAPES = (
    Shape("e-mail", "EMAIL", r"@[\w.-]*+", _EMAIL, _is_email, reach=(65, 1), needs=r"@[\w-]+\."),
    Shape("e-mail in words", "EMAIL", _SPOKEN_AT, _SPOKEN_EMAIL, _is_spoken_email, reach=(70, 90)),
    Shape("IP address", "IP", _IP_ANCHOR, _IP, _is_personal_ip, reach=(6, 40)),
)


def find(doc: Document) -> list[Span]:
    """Each e-mail and IP address."""
    return find_shapes(doc, _SHAPES)
