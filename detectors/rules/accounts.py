"""Finds user names in handles, profile links, home folders, logs and shell commands, and after a label."""

import re
from collections.abc import Iterator

from nymgate.detectors.rules.document import Document
from nymgate.detectors.rules.shapes import Shape, find_shapes
from nymgate.detectors.rules.values import ASSIGNMENT, NOBODY, Field, words
from nymgate.detectors.words import has_full_name, is_famous, look_up, split_words
from nymgate.types import Span

_NAME = r"(?P<value>[A-Za-z][\w.-]{1,30}\w)"
_CODE_WORD = re.compile(
    r"""user|name|login|account|self|config|request|args|_id\b|^(?:db|my|your|test|svc|app|ci)[_.-]
    |[_-](?:app|ro|rw|bot|svc|service|api|db|prod|reader|writer|admin|agent|runner)\b
    |\.(?:com|org|net|ru|uk|io|py|js|php|html|exe)\Z""",
    re.IGNORECASE | re.VERBOSE,
)


def _is_someone(name: str) -> bool:
    return name.lower() not in NOBODY and not _CODE_WORD.search(name)


def _names_someone(doc: Document, match: re.Match[str]) -> bool:
    return _is_someone(match["value"])


_HANDLE = r"(?<![\w@/.\\`$%{+-])@[A-Za-z][A-Za-z0-9_]{0,31}+(?:[.-][A-Za-z0-9_]{1,30}+){0,2}+(?![/(@={\w]|: *[\d#])"
_NOT_HANDLES = words(
    """all here channel everyone team mention mentions user username name handle botfather example generated
    param params return returns throws type typedef see since author deprecated version link code todo brief file note
    tparam internal private public remarks license module default template callback endcode details ingroup noqa nolint
    media import keyframes font-face apply tailwind layer supports charset mixin include extend use else for foreach
    echo override property staticmethod classmethod dataclass abstractmethod cache lru_cache cached_property wraps
    contextmanager overload final test transactional autowired component service entity bean inject injectable input
    output controller repository configuration data value column nullable notnull valid async scheduled mock tool
    latest next main master stable beta daily hourly weekly monthly reboot click submit change ts-ignore context
    state binding published objc escaping mainactor composable login_required interface timestamp fixture jit
    end ref cond endcond addtogroup defgroup optional synthesize implementation selector attribute revision manual"""
)
_CODE_HANDLE = re.compile(
    r"""[A-Z_]+ | (?:app|pytest|click|functools|router|bot|dp|typing|torch|self|mock|tf)\..*
    | .*\.(?:com|org|net|ru|uk|io|setter)
    | (?:[A-Z][a-z]+){0,3}(?:Mapping|Body|Param|Test|Controller|Method|Application|Variable|Id|Date|Many|One)""",
    re.VERBOSE,
)
_DECORATED = re.compile(
    r"[ \t]*(?:#.*)?\r?\n[\s/]*(?:@|(?:def|async|class|public|private|protected|fun|func|export|void)\b)"
)
_CODE_LINE = re.compile(
    r"""(?:\b(?:DECLARE|SELECT|WHERE|EXEC|SET|VALUES|public|private|def|(?i:decorat|annotat|декоратор|аннотаци)\w*)\b
    [^\n.]* | =[ ]? | [(\[])\Z""",
    re.VERBOSE,
)


def _is_handle(doc: Document, match: re.Match[str]) -> bool:
    name = match[0][1:]
    if len(name) < 3 or name.lower() in _NOT_HANDLES:
        return False
    label = doc.label_before(match.start(), 12)
    if label and label.topic in ("network", "USERNAME", "user") and "\n" not in doc.text[label.end : match.start()]:
        return True
    before = doc.before(match.start(), 60)
    after = doc.text[match.end() : match.end() + 200]
    if not before.rpartition("\n")[2].strip() and (_DECORATED.match(after) or after.startswith(" = ")):
        return False
    is_pragma = before.endswith("/ ") and after.startswith(":") and look_up(name).is_common  # // @exec: ...
    if after.startswith("://") or (is_pragma and not look_up(name).is_given_name):
        return False
    is_aside = before.endswith(" (") and after.startswith((")", ","))
    if (_CODE_LINE.search(before) and not is_aside) or re.match(r" (?:decorator|annotation)", after):
        return False
    return not _CODE_HANDLE.fullmatch(name)


_PROFILE = r"""(?ix)(?<![\w.-])(?:https?://)?(?:(?:www|m|uk|ru)\.)?(?:
        (?:(?:t|telegram|wa|vk|fb|m|paypal|monzo|revolut)\.me | (?:vk|instagram|facebook|fb|twitter|x|calendly)\.com
            | (?:vk|ok)\.ru | behance\.net | linktr\.ee)/(?:profile/|people/|profile\.php\?id=)?
      | linkedin\.com/(?:in|pub)/ | (?:tiktok\.com|youtube\.com|medium\.com|threads\.net)/@ | reddit\.com/u(?:ser)?/
      | hh\.ru/resume/ | bsky\.app/profile/ | habr\.com/(?:ru/)?users/ | strava\.com/athletes/ | snapchat\.com/add/
      | (?:justgiving|gofundme)\.com/(?:page|fundraising|f)/ | avito\.ru/user/ | steamcommunity\.com/(?:id|profiles)/
      | (?:dribbble\.com|soundcloud\.com|twitch\.tv|patreon\.com|pinterest\.com|ko-fi\.com|about\.me|keybase\.io)/
      | xing\.com/profile/ | orcid\.org/ | researchgate\.net/profile/ | flickr\.com/(?:people|photos)/
      | (?:github|gitlab)\.com/(?=[\w-]++(?!/\w))  # a repository is a topic, a bare account is a profile
    )(?!(?:share|sharer|login|home|search|about|help|settings|features|username|user|pricing|contact|marketplace|logos
        |polic(?:y|ies)|privacy|terms|tos|legal|security|enterprise|explore|topics|trending|sponsors|signup|join|watch
        |events|groups|pages|business|hashtag|intent|reels?|i|p|wall-\d+|video-\d+|customer-\w+)(?![\w.-]\w|\w))
    [\w+@](?:[\w.-]{0,80}\w)?"""
_PAGE_OF_A_USER = r"""(?x)(?:https?://|www\.)[\w.-]{4,80}+(?:/[\w-]{1,20}+){0,2}?/(?:~|(?:u|users?|profiles?|members?)/)
    (?:\d{1,12}/)?(?P<value>[A-Za-z][\w.-]{1,38}\w)(?![\w{])"""
_HOME = r"""(?x)(?:(?<![\w.])/(?:home|Users) | /[Cc]/Users | :[/\\]{1,2}(?:[Uu]sers|Пользователи) | \\homes?)[/\\]{1,2}
    (?P<value>[^\W\d][\w.-]{0,30}\w(?:[ ][A-ZА-Я]\w+(?=\\))?)"""
# Where logs and commands put a user name: the rule's name, its anchor and its pattern.
_PLACES = (
    ("shell prompt", "@", rf"(?<![\w.-]){_NAME}@[\w.-]{{1,60}}+(?::[~/]| ~| MINGW)"),
    ("ssh", "@", rf"\b(?:ssh|sftp|ProxyJump) (?:-\w \S{{1,60}} ){{0,3}}{_NAME}@"),
    ("ssh settings", "  User ", rf"(?m)^ +User {_NAME}\r?$"),
    ("ssh log", "publickey for |password for ", rf"(?:publickey|password) for (?:invalid user )?{_NAME} from "),
    ("sudo log", "sudo", rf"sudo(?:\[\d+\])?: +{_NAME} : "),
    ("access log", r" \[\d\d/", rf"\d - {_NAME} \[\d\d/"),
    ("passwd", ":x:", rf"(?m)^{_NAME}:x:\d{{4,}}:"),
    ("file owner", "rw[x-]", rf"[d-]rw[rwxst-]{{7}}[.@+]? +\d+ {_NAME} "),
    ("LDAP", "uid=", rf"\buid=(?:\d{{4,}}\()?{_NAME}(?:,[a-zA-Z]{{2}}=|\))"),
    ("option", " -(?:-user|[uU])", rf"(?:--user(?:name)?[ =]|(?:mysql|login) -u ?|psql -U ){_NAME}(?= -|\n|\Z)"),
    ("curl", "curl ", rf"curl (?:[^\n|]{{1,30}} )?(?:-u|--user) ['\"]?{_NAME}:"),
    ("to-do owner", r"TODO\(", r"TODO\((?P<value>[a-z][a-z.]{3,30})\)"),
    ("Reddit", "u/", rf"(?<![^\s(])/?u/{_NAME}(?![\w/])"),
    ("Discord", r"#\d{4}", r"(?<![\w/.-])(?P<value>[a-z]\w{2,31}#\d{4})\b(?<!issue#\d{4})"),
)


def _repeats_the_name(doc: Document, match: re.Match[str]) -> bool:
    """Whether the word in brackets is made from the name before it: Ann Rudd (arudd)."""
    value = match["value"].lower()
    names = re.findall(r"[A-Z][A-Za-z]{2,}", match["name"])
    is_made = any(name.lower() in value and len(value) > len(name) for name in names)
    is_identifier = "." not in value and all(name.lower() in value for name in names)
    return is_made and not is_identifier and _is_someone(value) and value[:-1] not in match["name"].lower()


def _is_a_users_page(doc: Document, match: re.Match[str]) -> bool:
    """`/user/guide` and `/users/sign_in` are a site's own pages."""
    listings = list(map(look_up, split_words(match["value"])))
    is_a_page = all(it.is_word and it.is_common and not it.is_given_name for it in listings)
    is_a_manual = re.search(r"(?i)doc|api\b|\.(?:html?|php|aspx?)\Z", match[0])
    return not is_a_page and not is_a_manual and _is_someone(match["value"])


def _is_a_name(doc: Document, match: re.Match[str]) -> bool:
    parts = split_words(match["value"])
    return (
        2 <= len(parts) <= 3
        and has_full_name(" ".join(parts[-2:]))
        and not is_famous(*parts[-2:])
        and (not all(look_up(part).is_word for part in parts))
    )


_SHAPES = (
    Shape("profile link", "USERNAME", r"\.(?i:me|com|ru|app|net|ee|tv|io|org)/", _PROFILE, reach=(30, 110)),
    Shape("profile link", "USERNAME", "/(?:~|u/|user|profile|member)", _PAGE_OF_A_USER, _is_a_users_page, (130, 60)),
    Shape("hashtag", "PERSON", "#[A-ZА-Я]", r"(?<![\w&/#])#(?P<value>[A-ZА-Я][^\W\d]{5,40}+)", _is_a_name, (1, 42)),
    Shape("home folder", "USERNAME", r"[/\\](?:home|[Uu]sers|Пользователи)", _HOME, _names_someone, reach=(3, 80)),
    Shape(
        "after a name",
        "USERNAME",
        r" \([a-z][\w.]{3,30}\)",
        r"\b(?P<name>[A-Z][A-Za-z'-]{1,25},? [A-Z][a-z'-]{1,25}) \((?P<value>[a-z][\w.]{3,30})\)",
        _repeats_the_name,
        reach=(55, 0),
        needs=r"[a-z'-] \([a-z][\w.]+\)",
    ),
    Shape("handle", "USERNAME", "@", _HANDLE, _is_handle, reach=(0, 100)),
    *(Shape(name, "USERNAME", anchor, pattern, _names_someone, (70, 70)) for name, anchor, pattern in _PLACES),
)


def find(doc: Document) -> list[Span]:
    """Each user name that needs no label."""
    return find_shapes(doc, _SHAPES)


_LABELLED = re.compile(
    rf"""(?:(?P<sign>{ASSIGNMENT})
      | (?P<prose>(?:[ ](?:is|was|as|called|still|мой|его|ее|у[ ]\w+|в[ ]\w+)){{0,2}}[ ]\(?))?
    (?P<quote>\\?["'`«])?(?P<value>(?:[A-Z]{{2,15}}\\{{1,2}})?[A-Za-z][\w.-]{{1,38}}\w)(?![\w(\[@/]|\.\w|:/)""",
    re.VERBOSE,
)
_DISTINCTIVE = re.compile(r"[a-zA-Z][._][a-zA-Z]|[A-Za-z]{3}[._]?\d|\\")
_ALONE = re.compile(r"""["'`»<,;&]|[ \t]*(?:\r?\n|\Z)|[ ]\w+[=:]""")


def read_username(doc: Document, field: Field) -> Iterator[Span]:
    """The user name after its label. In prose it must look like one; in code it must be a literal."""
    match = _LABELLED.match(doc.text, field.start, field.end)
    if match and _is_someone(match["value"]) and _is_username(doc, field, match):
        yield Span(*match.span("value"), "USERNAME", "label")


def _is_username(doc: Document, field: Field, match: re.Match[str]) -> bool:
    value, sign = match["value"], match["sign"]
    distinctive = bool(_DISTINCTIVE.search(value))
    sure = field.topic == "USERNAME"
    if field.is_cell:
        return sure or (distinctive and value.islower())
    if sign:
        is_variable = "=" in sign and (sign != "=" or doc.text.startswith((",", ")"), match.end()))
        if is_variable and not match["quote"]:
            return False
        plain = (sure or field.label.lower() == "user") and value.islower() and _ALONE.match(doc.text, match.end())
        return distinctive or bool(plain)
    if not match["prose"] or doc.before(field.label_start, 1).isalpha():
        return False
    is_verb = field.label.lower() in ("handle", "github") and match["prose"] == " "
    if is_verb or doc.before(field.label_start, 3) == "if ":
        return False
    # A Latin word after a Russian label is not the rest of the sentence.
    if distinctive or (sure and value.islower() and not field.label.isascii()):
        return True
    is_stated = (field.label + match["prose"]).lower().endswith((" is ", " as ", " was "))
    listing = look_up(value)
    return is_stated and value.isalpha() and len(value) > 5 and not listing.is_word and not listing.is_common
