"""Who someone is online: e-mail addresses, IP addresses, handles, profile links and home folders."""

import ipaddress
import re
from collections.abc import Iterator

from nymgate.types import Span

from .page import Page, Shape
from .values import NOBODY, words

_AT = re.compile("@")
_EMAIL = re.compile(
    r"(?<![\w%+])(?:(?<=\\[nrt])|(?<!\\))\w[\w.%+'-]{0,63}+@(?:[^\W_][\w-]{0,62}+\.){1,6}(?:xn--\w+|[A-Za-z]{2,24}|рф|рус|РФ)(?![A-Za-z(])"
)
_NOT_EMAIL = re.compile(r"git@.*|.*@\dx\.\w+|.*\.(?:png|jpe?g|svg|js|css|service|socket|timer)")
_SPOKEN_AT = re.compile(r"[ \[(](?:dot|DOT|точка|собака|собачка|at[\])]|AT[\])]|@ )|@ | @\w+\.| at \w+\.")
_DOT = r"(?:\.| ?[\[(]dot[\])] ?| (?:dot|точка) )"
_SPOKEN_EMAIL = re.compile(
    rf"""(?ix)\b[\w-]{{1,40}}+(?:(?:{_DOT.replace(" ", "[ ]")}|[ ](?:underscore|подчеркивание)[ ])[\w-]{{1,30}}+){{0,3}}
    (?P<at>[ ]?[\[(](?:at|собака)[\])][ ]?|[ ](?:at|собака|собачка)[ ]|[ ]@[ ]?|@[ ])
    (?P<host>(?:[\w-]{{1,40}}+{_DOT.replace(" ", "[ ]")}){{1,3}})(?:com|uk|org|net|ru|io|ру|ком)\b"""
)
_MAIL_HOST = re.compile(r"(?i)(?:gmail|hotmail|outlook|yahoo|icloud|btinternet|yandex|mail)\.")


def _is_spoken_email(page: Page, match: re.Match[str]) -> bool:
    """ "Look at example.com" is no address."""
    if match["at"].lower() not in (" at ", " @"):
        return True
    return " " in match["host"] or bool(_MAIL_HOST.match(match["host"]) and re.search(r"[._\d]", match[0].split()[0]))


_HANDLE = re.compile(
    r"(?<![\w@/.\\`$%{=+-])@[A-Za-z][A-Za-z0-9_]{2,31}+(?:[.-][A-Za-z0-9_]{1,30}+){0,2}+(?![/(@={\w]|: *[\d#])"
)
_NOT_HANDLE = words("""all here channel everyone team mention mentions user username name handle botfather example
    param params return returns throws type typedef see since author deprecated version link code todo brief file note
    media import keyframes font-face apply tailwind layer supports charset mixin include extend use if else for foreach
    echo override property staticmethod classmethod dataclass abstractmethod cache lru_cache cached_property wraps
    contextmanager overload final test transactional autowired component service entity bean inject injectable input
    output controller repository configuration data value id column nullable notnull valid async scheduled mock
    latest next main master stable beta daily hourly weekly monthly reboot click submit change ts-ignore context
    state binding published objc escaping mainactor composable login_required interface""")
_DECORATED = re.compile(
    r"[ \t]*(?:#.*)?\r?\n\s*(?:@|(?:def|async|class|public|private|protected|fun|func|export|void)\b)"
)
_CODE_LINE = re.compile(
    r"(?i)\b(?:declare|select|where|exec|set|values|public|private|decorator|annotation|декоратор\w*|аннотаци\w*)\b[^\n.]*\Z"
)


def _is_handle(page: Page, match: re.Match[str]) -> bool:
    name = match[0][1:]
    if name.lower() in _NOT_HANDLE or re.match(
        r"(?:app|pytest|click|functools|router|bot|dp|typing|torch|self)\.", name
    ):
        return False
    if re.search(r"\.(?:com|org|net|ru|uk|io|setter)\Z", name):
        return False
    before = page.before(match.start(), 60)
    if not before.rpartition("\n")[2].strip() and _DECORATED.match(page.text, match.end(), match.end() + 200):
        return False
    label = page.label_before(match.start(), 20)
    if label and label.topic in ("network", "USERNAME"):
        return True
    return not _CODE_LINE.search(before) and not re.fullmatch(
        r"[A-Z_]+|(?:[A-Z][a-z]+){0,3}(?:Mapping|Body|Param|Test|Controller|Method|Application|Variable)", name
    )


_SLASH = re.compile(r"\.(?:me|com|ru|app|gg|net|org)/|(?:home|Users|users|Пользователи)[/\\]")
_PROFILE = re.compile(
    r"""(?ix)(?<![\w.-])(?:https?://)?(?:(?:www|m|uk|ru)\.)?(?:
        (?:t\.me|telegram\.me|wa\.me|vk\.com|vk\.ru|vk\.me|instagram\.com|facebook\.com|fb\.com|fb\.me|m\.me|twitter\.com
            |x\.com|paypal\.me|monzo\.me|revolut\.me|calendly\.com|behance\.net|ok\.ru)/(?:profile/|people/|profile\.php\?id=)?
      | linkedin\.com/(?:in|pub)/ | (?:tiktok\.com|youtube\.com|medium\.com|threads\.net)/@ | reddit\.com/u(?:ser)?/
      | hh\.ru/resume/ | bsky\.app/profile/ | habr\.com/(?:ru/)?users/ | strava\.com/athletes/ | snapchat\.com/add/
      | (?:github|gitlab)\.com/(?=[\w-]++(?!/\w))
    )(?!(?:share|login|home|search|about|help|settings|features|username|user)\b)[\w+@](?:[\w.-]{0,80}\w)?"""
)
_HOME = re.compile(
    r"(?:(?<![\w.])/home|(?<![\w.])/Users|[/\\][Cc]/Users|:[/\\]{1,2}(?:[Uu]sers|Пользователи))[/\\]{1,2}(?P<value>[^\W\d][\w.-]{0,30}\w(?: [A-ZА-Я]\w+(?=\\))?)"
)
_IP = re.compile(
    r"(?<![\w.])(?:\d{1,3}\.){3}\d{1,3}(?!\w|\.\d)|(?<![\w:])[23f][0-9a-f]{3}(?::[0-9a-f]{0,4}){2,7}(?<!:)(?![\w:])",
    re.IGNORECASE,
)
_VERSION = re.compile(
    r"(?i)(?:version|\bver|\bv|build|release|firmware|section|clause|верси\w+|сборк\w+|релиз\w*|пункт\w*|\bп|платформ\w+|1с|==|>=|[a-z]/)[ .:=\"']{0,4}\Z"
)
_USER = re.compile(
    r"(?i)\b(?:user|username|login|logged|employee|his|her|laptop|password for|пользовател\w+|сотрудни\w+|логин|его|ее|ноутбук\w*)\b"
)
_RESOLVERS = frozenset({"8.8.8.8", "8.8.4.4", "1.1.1.1", "1.0.0.1", "9.9.9.9", "77.88.8.8", "208.67.222.222"})
_LOCAL_NETWORKS = tuple(
    map(ipaddress.ip_network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7", "fe80::/10"))
)


def _is_personal_ip(page: Page, match: re.Match[str]) -> bool:
    try:
        address = ipaddress.ip_address(match[0])
    except ValueError:
        return False
    if address.is_loopback or address.is_multicast or address.is_reserved or match[0] in _RESOLVERS:
        return False
    if (
        match[0].startswith(("0.", "169.254."))
        or match[0].endswith(".0")
        or _VERSION.search(page.before(match.start(), 16))
    ):
        return False
    if any(address in network for network in _LOCAL_NETWORKS):
        line = (
            page.before(match.start(), 50).rpartition("\n")[2]
            + page.text[match.start() : match.end() + 30].partition("\n")[0]
        )
        return bool(_USER.search(line))
    # Four small numbers are more often a version or a clause.
    return address.version == 6 or max(address.packed) > 30 or "ip" in page.before(match.start(), 16).lower()


_BESIDE_AT = (
    Shape(
        "e-mail",
        "EMAIL",
        _EMAIL,
        lambda page, match: (
            not _NOT_EMAIL.fullmatch(match[0]) and not re.search(r"://[^\s/@]*\Z", page.before(match.start(), 60))
        ),
    ),
    Shape("handle", "USERNAME", _HANDLE, _is_handle),
    Shape(
        "shell account",
        "USERNAME",
        re.compile(
            r"(?:(?<=ssh )|(?<![\w.-])(?=[\w.-]{3,32}+@[\w.-]{1,60}+(?::[~/]| ~| MINGW)))(?P<value>[a-z][\w.-]{2,31}+)@"
        ),
        lambda page, match: match["value"] not in NOBODY,
    ),
)
_BESIDE_SLASH = (
    Shape("profile link", "USERNAME", _PROFILE),
    Shape("home folder", "USERNAME", _HOME, lambda page, match: match["value"].lower() not in NOBODY),
)
_SPOKEN = Shape("e-mail in words", "EMAIL", _SPOKEN_EMAIL, _is_spoken_email)
_ADDRESS = Shape("IP address", "IP", _IP, _is_personal_ip)


def find(page: Page) -> Iterator[Span]:
    """Each online identity."""
    for anchor, shapes in ((_AT, _BESIDE_AT), (_SLASH, _BESIDE_SLASH), (_SPOKEN_AT, (_SPOKEN,))):
        windows = page.around(anchor, 70, 160)
        for shape in shapes:
            yield from shape.find(page, windows)
    yield from _ADDRESS.find(page, page.near_digits)
