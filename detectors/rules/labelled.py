"""Numbers and user names that nothing but their label makes personal."""

import re
from collections.abc import Iterator

from nymgate.types import Span

from .page import Page
from .values import ASSIGNMENT, NOBODY, UNIT, Field
from .vocabulary import NUMBER_WORD

_FILLER = rf"""{NUMBER_WORD.replace("~", "(?:а|ом|у)?")}|is|was|are|s|code|card|details|ending|ends|in(?=[ ]\d{{4}}\b)|with|reads|pin|n
    |серия|серии|сер|и|мой|моя|его|ее|у|меня|него|нее|это|такой|был|рф|гражданина|клиента|пациента|сотрудника
    |работника|получателя|заявителя|ребенка|продавца|покупателя|на(?=[ ]\d{{4}}\b)|нового|старого|образца"""
_GAP = rf"""(?:[ \t_.,'’"(/:-]{{0,3}}+(?:{_FILLER})(?![^\W\d_])){{0,5}}
    (?:[ ]\([^()\d\n]{{1,25}}\))?[ \t:=\#№"'`«*(>|—–.\\\]-]{{0,30}}+(?:\r?\n[ \t]{{0,8}}+)?"""
_PIECE = r"[^\W_]{1,30}+"
_CODE = re.compile(
    rf"""(?P<gap>(?i:{_GAP}))
    (?P<value>\+?(?:[A-ZА-Я]{{1,4}}(?:-[А-Я]{{2}})?[ ](?:№[ ]?)?(?=\d\d))?
        {_PIECE}(?:[-/._:]{_PIECE}){{0,7}}+
        (?:(?<![\w/-]{{8}})(?:[ ]№)?(?:[ ]{{1,2}}|(?<=\d{{3}})\r?\n(?=\d{{3}}))(?:\d{{2,}}+(?:-\d++){{0,3}}+|\d(?=[ ]\d\b|[,;]|\.?$))
            (?![.,/:]\d|\w|[ ](?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|янв|фев|мар|апр|ма[яй]|июн|июл|авг|сен|окт|ноя|дек))){{0,9}}+
        (?:(?<=\d)[ ](?:[B-D]|(?<=[A-Za-z]{{2}}\d\d[ ])[A-Za-z]{{3}})\b)?
    )(?![\w(@])""",
    re.VERBOSE,
)
_NUMBERED = re.compile(rf"(?i)(?:{NUMBER_WORD.replace('~', '')}|ending|ends)")
_NOT_A_CODE = re.compile(
    r"""\d\d?[./-]\d\d?[./-](?:19|20)\d\d.* | (?:19|20)\d\d-\d\d-\d\d(?:[T ].*)? | \d\d?[./]\d\d[./]\d\d   # dates
    | (?:19|20)\d\d[/-](?:19|20)?\d\d | \d\d?:\d\d.* | v?\d+(?:\.\d+){1,3}(?::\d+)? | 0x\w+              # versions
    | [0-9a-f]{8}(?:-[0-9a-f]{4}){3}-\w+ | \d+(?:k|к|m|p|px|ms|s|[kmg]b|st|nd|rd|th|-?[а-я]{1,3})
    | (?:iso|rfc|sha|aes|utf|cve|гост|win|ora|err|http|int|float|[A-Z]+_\d+\b)[\d -].* | [a-z_.]+[._][a-z]+\d* | \d+-фз""",
    re.IGNORECASE | re.VERBOSE,
)
_FEWEST_DIGITS = {"CARD": 8, "ACCOUNT": 6, "PHONE": 5, "LICENCE": 6, "PLATE": 1, "VIN": 4, "ID": 4, "REFERENCE": 4}
_IMPLIED = ("holding", "party", "user")


def read_number(page: Page, field: Field) -> Iterator[Span]:
    """The number that a label announces, whatever its shape or checksum."""
    match = _CODE.match(page.text, field.start, field.end)
    if not match or _NOT_A_CODE.fullmatch(value := match["value"]) or UNIT.match(page.text, match.end()):
        return
    introduction = page.before(field.start - len(field.label), 8) * (not field.is_cell) + field.label + match["gap"]
    if _is_number_for(field.topic, value, numbered=bool(_NUMBERED.search(introduction[-len(field.label + match["gap"]) :]) or "номер" in introduction.lower())):
        is_invoice = field.label.lower().startswith("сч") and (len(value) < 10 or page.text.startswith(" от ", match.end()))
        if not is_invoice:
            yield Span(*match.span("value"), "ID" if field.topic in _IMPLIED else field.topic, "label")


def _is_number_for(topic: str, value: str, *, numbered: bool) -> bool:
    digits = sum(map(str.isdigit, value))
    letters = sum(map(str.isalpha, value))
    if topic == "PLATE":
        return digits > 0 and letters > 1 and 5 <= digits + letters <= 9 and (value.isupper() or digits > 1)
    if (topic == "PHONE" and letters) or re.search("[a-zа-я]{5}", value) or set(value) <= set("0 -"):
        return False
    if numbered and topic != "PHONE":
        return digits >= 3 or (digits == 2 and letters > 2 and value.isupper())
    if not letters and (value.endswith("00") and digits < 9 and value[0] != "0" and "-" not in value):
        return False  # a round amount
    if re.fullmatch(r"(?:19|20)\d\d", value):
        return False
    if topic in _IMPLIED:
        return digits >= (4 if letters else 5)
    return digits >= _FEWEST_DIGITS.get(topic, 5)


_ACCOUNT_NAME = r"""(?P<quote>\\?["'`«])?(?P<value>(?:[A-Z]{2,15}\\{1,2})?[A-Za-z][\w.-]{1,38}\w)(?![\w(\[@/]|\.\w|:/)"""
_USERNAME = re.compile(rf"(?:(?P<sign>{ASSIGNMENT})|(?P<prose>(?:[ ](?:is|was|as|мой|его|ее|у[ ]меня|в[ ]\w+)){{0,2}}[ ]))?{_ACCOUNT_NAME}")
_CODE_WORD = re.compile(r"(?i)user|name|login|account|self|config|request|args|env|_id\b|^(?:db|my|your|test|svc)_|_(?:app|ro|rw|bot)\b")


def read_username(page: Page, field: Field) -> Iterator[Span]:
    """A user name. In prose it must look like one; in code it must be a literal."""
    match = _USERNAME.match(page.text, field.start, field.end)
    if not match or not (field.is_cell or match["sign"] or match["prose"]):
        return
    value = match["value"]
    if value.lower() in NOBODY or _CODE_WORD.search(value) or re.search(r"\.(?:com|org|ru|uk|py|js|php|html|exe)\Z", value):
        return
    marked = bool(re.search(r"[a-z][._][a-z]|[A-Za-z]{3}[._]?\d|\\", value))
    sure = field.topic == "USERNAME"
    if field.is_cell:
        found = sure or marked
    elif sign := match["sign"]:
        is_variable = not match["quote"] and "=" in sign and (sign != "=" or page.text[match.end() : match.end() + 1] in (",", ")"))
        alone = re.match(r"""["'`»<,;]|[ \t]*(?:\r?\n|\Z)|[ ]\w+[=:]""", page.text[match.end() : match.end() + 20])
        found = not is_variable and (marked or bool(alone and value.islower() and (sure or field.label.lower() == "user")))
    else:
        found = (marked and (sure or "." not in value or value.islower())) or (sure and value.islower() and not field.label.isascii())
    if found:
        yield Span(*match.span("value"), "USERNAME", "label")
