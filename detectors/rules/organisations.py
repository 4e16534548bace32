"""Organisations that carry a legal form, whole."""

import re
from collections.abc import Iterator

from nymgate.types import Span

from .page import Page
from .values import ASSIGNMENT, BLANKS, Field, words

_COMPANY = "ООО|ОАО|ЗАО|ПАО|НАО|АО|АНО|НКО|ТОО|ТСЖ|ТСН|СНТ|ЖСК|ГСК|КФХ|СПК|ЧОП|МФК|МКК|ПКО|ФГУП|ГУП|МУП|НПО|НПП|OOO"
_INSTITUTION = r"(?:Ф?Г|М|ОГ|КГ)[БАК](?:П?О|ДО)?У[ЗК]?|[ГМЧН]Д?О?УЗ|[ГМЧН]Д?ОУ"
_SPELT_OUT = r"""(?i:обществ[оауе]м?[ ]с[ ]ограниченной[ ]ответственностью|(?:(?:публичн|закрыт|открыт)[а-я]{2,3}[ ])?акционерн[а-я]{2,3}[ ]обществ[оауе]м?
    |автономн[а-я]{2}[ ]некоммерческ[а-я]{2}[ ]организаци[а-я]{1,2}
    |(?:(?:федеральн|государственн|муниципальн|бюджетн|автономн|казенн|дошкольн|общеобразовательн|образовательн|унитарн)[а-я]{2,3}[ ]){2,5}
        (?:учреждени|предприяти)[а-я]{1,2}(?:[ ]здравоохранения)?)"""
_QUOTED = r"""(?:«(?:[^«»\n]{1,120}+|«[^«»\n]{1,80}+(?:»(?=[^«»\n]{0,60}»))?){1,4}+»|["“„](?=\w)[^"“”\n]{1,100}(?:(?<=[ ])["“]\w[^"“”\n]{0,60})?["”“]{1,2}(?!\w))"""
_NAME = r"(?!(?:ИНН|КПП|ОГРН|БИК|УСН|НДС|ОСНО?|ИП|РФ|ООО)\b)[А-ЯA-Z][\w]{1,30}+(?:-\w{1,20}+){0,2}"
_TOWN = rf"(?:г\.[ ]?|города[ ]|с\.[ ]|пос\.[ ]){_NAME}(?:[ ]Новгород\w*)?"
_DEDICATION = rf"(?:[ ]№[ ]?\d{{1,4}})?(?:[ ](?:им\.|имени)[ ]?(?:[а-я]{{3,12}}\.?[ ])?(?:[А-Я]\.[ ]?){{0,2}}{_NAME})?"
_RUSSIAN = re.compile(
    rf"""(?<!\w)(?:(?:(?P<institution>{_INSTITUTION})|{_COMPANY}|{_SPELT_OUT})(?:[ ][А-Я]{{2,5}}\b){{0,2}}
        (?:\s?{_QUOTED}|(?(institution)(?:[ ][А-Яа-я-]{{3,20}}){{0,4}}(?=[ ]№)|(?!))|[ ](?P<bare>{_NAME}))
        {_DEDICATION}(?(institution)(?:[ ]\({_TOWN}\)|[ ]{_TOWN})?)
    )""",
    re.VERBOSE,
)
_RUSSIAN_ANCHOR = re.compile(rf"(?:{_COMPANY}|[БАКОЧНГ]УЗ?)(?![А-Яа-я]{{2}})|бществ|БЩЕСТВ|чреждени|екоммерческ|нитарн")

_FORM = r"(?:Ltd|LTD|Limited|LIMITED|LLP|LLC|PLC|[Pp]lc|CIC|Inc|GmbH|NHS[ ](?:Foundation[ ])?Trust)"
_WORD = r"(?:[A-Z][\w'’&-]{0,30}+|(?:[A-Z]\.){1,3}|St\.|\([A-Z][\w ]{1,20}\))"
_ENGLISH = re.compile(rf"(?<![\w'’&-]){_WORD}(?:[ ](?:(?:&|and(?=[ ](?:Sons?|Co|Partners)\b))[ ])?{_WORD}){{0,5}}?(?:[ ]Co\.)?,?[ ]{_FORM}\b(?![ ](?i:company|liability|partnership|edition|time)\b)(?<!NOT[ ]LIMITED)")
_ENGLISH_ANCHOR = re.compile(" (?:Ltd|LTD|Limited|LIMITED|LL[PC]|PLC|[Pp]lc|CIC|Inc|GmbH|NHS)")
# A capital letter at the start of a sentence is no evidence that the word is part of the name.
_NOT_THE_NAME = words(
    """a an the my our your their his her this that i i'm we is are was does do did can should has have if when and or but
    so as at by for from in of on to with between re dear hi ask tell email call ring contact invoice pay paid chase
    write draft send remind thank please also then both client customer supplier employer tenant landlord company
    claimant defendant respondent director ceo md why how what uk private public sole new since agreement owner payer payee copyright"""
)
_BANK = re.compile(r"(?i)банк|bank|втб|тинькофф|сбер|barclays|natwest|hsbc|lloyds|santander")
_PAYMENT = re.compile(r"(?i)\bбик\b|[кр]/сч?\b|корр?\.|\bсчет|\bбанк:|sort code|iban|\bbic\b|swift|account")
_PUBLIC = re.compile(r"ПАО|ОАО|ФГУП|(?i:публичн|федеральн)|Ф?ГБОУ ВО|.*(?i:plc|inc|llc|gmbh|trust)\Z")
_VERSUS = re.compile(r" v\.? (?:A )?\Z")
_CITATION = re.compile(r"[^\n.]{0,70}[\[(](?:1[89]|20)\d\d[\])]")


def find(page: Page) -> Iterator[Span]:
    """Each organisation with a legal form, but for a bank in payment details, a cited case or a likely topic."""
    for start, end in _candidates(page):
        name = page.text[start:end]
        around = page.before(start, 100) + page.text[end : end + 100]
        if _BANK.search(name) and (_PAYMENT.search(around) or not page.has_personal_data(start) or "банк" in page.before(start, 40).lower()):
            continue
        if _VERSUS.search(page.before(start, 40)) or (re.match(r" v\.? ", page.text[end : end + 4]) and _CITATION.match(page.text, end)):
            continue
        # Household names are mostly public companies: the tagger decides, unless a party is evident.
        if not _PUBLIC.match(name) or page.has_personal_data(start) or "party" in page.topics(start - 30, end + 60):
            yield Span(start, end, "ORG", "legal form")


def _candidates(page: Page) -> Iterator[tuple[int, int]]:
    if page.has_russian:
        for match in page.scan(_RUSSIAN, page.around(_RUSSIAN_ANCHOR, 110, 260)):
            if not (match["bare"] and match["bare"].isupper() and len(match["bare"]) < 4):
                yield match.span()
    for match in page.scan(_ENGLISH, page.around(_ENGLISH_ANCHOR, 100, 30)):
        parts = match[0].split(" ")
        skipped = max((index + 1 for index, part in enumerate(parts[:-1]) if _is_outside(parts, index)), default=0)
        if skipped < len(parts) - 1:
            yield match.end() - len(" ".join(parts[skipped:])), match.end()


def _is_outside(parts: list[str], index: int) -> bool:
    word = parts[index].lower()
    leading = all(part.lower() in _NOT_THE_NAME for part in parts[: index + 1]) and parts[index + 1] != "&"
    return leading or (parts[index].isupper() and word in ("by", "with", "between", "to", "from", "at", "for"))


_LABELLED = re.compile(
    rf"""(?P<sign>{ASSIGNMENT})?(?:\\?["'])?(?P<value>[A-ZА-Я][\w'’&-]*+(?:[ ](?:&[ ])?[A-ZА-Я][\w'’&-]*+){{0,5}}+)(?=[ \t]*(?:\r?\n|\Z|[|;",]))"""
)


def read_organisation(page: Page, field: Field) -> Iterator[Span]:
    """The capitalised name that is all of an employer's or company's field."""
    match = _LABELLED.match(page.text, field.start, field.end)
    if not match or not (field.is_cell or ":" in (match["sign"] or "")):
        return
    if match["value"].lower() not in BLANKS | words("self-employed retired unemployed ооо ип"):
        yield Span(*match.span("value"), "ORG", "label")
