"""Names that a form, key or column announces, and a few shapes that are never anything else."""

import re
from collections.abc import Iterator

from nymgate.types import Span

from .page import Page, Shape
from .values import ASSIGNMENT, BLANKS, PERSONAL_TOPICS, Field, words

_UPPER = "A-ZА-ЯÀ-ÖØ-ÞĆČĐŁŚŞŠŻŽİІЇЄ"
_LETTERS = r"[^\W\d_]"
_TITLE = r"(?:Mrs?|Ms|Miss|Mx|Dr|Prof|Rev|Sir|Dame|MRS?|MS|MISS|DR|г-н|г-жа|гр|ИП)\.?[ ]"
_PARTICLE = r"(?:van|von|der|den|de|del|della|di|da|dos|du|la|le|al|el|bin|binti|ibn|ap|ter|фон|ван|дер|де|ди|аль|ибн)"
_WORD = rf"(?:(?:d'|al-|el-|аль-)?[{_UPPER}]{_LETTERS}{{0,30}}+(?:['’-](?!s\b){_LETTERS}{{1,30}}+){{0,3}}+)"
_PART = rf"(?:[{_UPPER}]\.(?:[{_UPPER}]\.){{0,2}}|{_WORD}(?![\w@]|[ ]?:))"
_NAME = rf"(?:{_PARTICLE}[ ]){{0,2}}{_PART}(?:(?:[ ]|(?<=\.))(?:{_PARTICLE}[ ]){{0,2}}{_PART}){{0,5}}(?:[ ](?:оглы|кызы|угли|уулу|jr|sr)\b)?"
_VALUE = re.compile(
    rf"""(?P<sign>(?:[ ](?:клиента|пациента|сотрудника|ребенка|полностью|[а-я]{{3,12}}(?:теля|ика|ца)))?{ASSIGNMENT}|[ ]+\|[ ]+|[ ])?
    (?P<quote>\\?["'«]|\*\*)?(?P<title>{_TITLE})?
    (?:(?P<value>{_NAME}(?P<given>,[ ]{_NAME})?)|(?P<lower>[a-zа-я'-]{{2,30}}+(?:[ ][a-zа-я'-]{{2,30}}+){{0,2}}+))""",
    re.VERBOSE,
)
_VALUE_END = re.compile(r"""[ \t]*(?:\r?\n|\Z|[|;<])|\\?["'»]|\*\*""")
_NOT_A_NAME = BLANKS | words(
    """name names first last surname forename firstname lastname full please enter your my dear hi hello thanks thank
    yes ok okay sorry good i i'm we it is party total date signature address series charfield mapped model user
    имя фамилия отчество фио укажите введите ваше ваша полностью подпись дата должность сторона итого добрый
    здравствуйте спасибо это я мы ооо ао пао зао оао гбуз мбоу"""
)


def read_name(page: Page, field: Field) -> Iterator[Span]:
    """The name after a label. A label such as "Name" or "Client", which other things carry too, needs more."""
    match = _VALUE.match(page.text, field.start, field.end)
    if not match or not _is_introduced(page, field, match):
        return
    start, end = match.span("value" if match["value"] else "lower")
    if match["given"] and (" " in page.text[start : match.start("given")] or not _is_inverted(page, match)):
        end = match.start("given")
    if not field.is_cell:
        end = _before_next_label(page, start, end)
    parts = re.findall(r"[\w'’-]+", page.text[start:end])
    if not parts or any(part.lower() in _NOT_A_NAME and not (len(part) == 1 and index) and part != "I" * (len(parts) > 1 and page.text[start + 1] == ".") for index, part in enumerate(parts)):
        return
    if re.match(r"[(\[_]|\.\w", page.text[end : end + 2]):
        return  # a call, a subscript, an attribute
    whole = end == field.end or bool(_VALUE_END.match(page.text, end))
    if field.topic == "PERSON":
        found = whole if match["lower"] else len(parts[0]) > 1 or len(parts) > 1
    elif match["lower"]:
        found = False
    elif field.topic == "party":
        found = bool(match["title"]) or (len(parts) > 1 and (whole or page.text[end] in ", "))
    else:
        found = bool(match["title"]) or _is_a_persons_record(page, field, whole=whole, parts=len(parts))
    if found:
        yield Span(start, end, "PERSON", "label")


def _is_introduced(page: Page, field: Field, match: re.Match[str]) -> bool:
    sign = match["sign"] or ""
    if field.is_cell:
        return True
    if "|" in sign:  # a row of a two-column table, but not a table's header
        return page.before(field.start, 300).rpartition("\n")[0].rstrip().endswith("|")
    if not sign.strip(" —–-"):
        return bool(sign) and field.topic == "PERSON" and field.label.lower() in ("фио", "фамилия", "отчество", "surname") and not match["lower"] and (not sign.isspace() or not page.labels_between(match.start("value"), match.start("value") + 1))
    return "=" not in sign or bool(match["quote"]) or (sign == "=" and not match["lower"])


def _is_inverted(page: Page, match: re.Match[str]) -> bool:
    """Whether "Boote, Clifford" is one name, and not a name and the next item of a list."""
    return match["value"].partition(",")[0].isupper() or bool(_VALUE_END.match(page.text, match.end(), match.endpos))


def _before_next_label(page: Page, start: int, end: int) -> int:
    """On a form's line, the next label follows the name with nothing between. Some labels are names too: Nick, Rio."""
    for label in page.labels_between(start + 2, end + 30):
        written = page.text[label.start : label.end]
        if label.start < end and page.text[label.start - 1] == " " and (written.isupper() or label.end > end or " " in written or re.match(r"\.? ?(?:[\d+№]|[Nn]o\b)", page.text[label.end : label.end + 4])):
            return start + len(page.text[start : label.start].rstrip(", "))
    return end


def _is_a_persons_record(page: Page, field: Field, *, whole: bool, parts: int) -> bool:
    if field.is_cell:
        return True  # `tables` has looked at the other columns.
    before = page.before(field.start - len(field.label), 12)
    if re.search(r"[^\W\d][ _.-]?\Z", before) and not re.search(r"(?i)\b(?:my|your|his|her|ваше|мое) \Z", before):
        return False  # product name, file_name
    if PERSONAL_TOPICS & page.topics(field.start - 120, field.start + 160):
        return whole or parts > 1
    return whole and field.label[0].isupper() and 2 <= parts <= 3 and "- " not in before


_ENDING = "(?:а|у|е|ы|ой|ым|ом|ем)?"
_SURNAME = rf"(?:[А-Я][а-я]{{1,20}}-)?[А-Я][а-я]{{1,20}}(?:(?:ов|ев|ин|ын){_ENDING}|[сц]к(?:ий|ая|ого|ой|ому|им|ую|ом)|енко|[ую]к{_ENDING}|ян{_ENDING}|дзе|швили)\b"
_PATRONYMIC = rf"[А-Я][а-я]{{1,15}}(?:(?:[ое]вич|ьич){_ENDING}|(?:[ое]вн|ичн)(?:а|ы|е|у|ой))\b"
_INITIALS = r"[А-Я]\.[ ]?[А-Я]\."
_NOT_A_PARTY = re.compile(r"(?i)(?:\bим\.|имени|\bул\.|улиц\w+|проспект\w*|\bv\.?|памят\w+|музе\w+|ред\.|жалоб\w+ граждан\w+)[ ]?\Z")
_ADDRESSED = re.compile(r"(?i)(?:\bdear|уважаем\w+|\bип|в лице(?: \w+){0,3}|граждан(?:ин|ка|ину|ке)|с уважением,|_{3} ?/?)\s{0,2}\Z")
_SHAPE_ANCHOR = re.compile(r"M(?:rs?|s|iss|x)\.? |Dr\.? |ИП |вич|вн[аыеуо]|ьич|ичн[аыеуо]|[А-Я]\. ?[А-Я]\.")
_SHAPES = (
    Shape("title", "PERSON", re.compile(rf"\b(?:Mrs?|Ms|Miss|Mx|Dr)\.? (?P<value>(?:[A-Z]\.? ){{0,2}}(?:{_PARTICLE} ){{0,2}}(?=.[a-z'’]){_WORD})")),
    Shape("patronymic", "PERSON", re.compile(rf"\b(?P<value>(?:{_SURNAME} )?(?!Уважаем|Господ|Граждан|Отчеств|Тренер|Директор)[А-Я][а-я]{{1,15}}+ {_PATRONYMIC}(?: {_SURNAME})?)")),
    Shape("initials", "PERSON", re.compile(rf"(?<![\w.])(?P<value>{_SURNAME} {_INITIALS}(?! ?{_SURNAME})|{_INITIALS} ?{_SURNAME})")),
)
_PROPRIETOR = Shape(
    "sole proprietor",
    "PERSON",
    re.compile(rf"\bИП (?P<value>{_SURNAME}(?: {_INITIALS}| [А-Я][а-я]+ {_PATRONYMIC})?|[А-Я][а-я]+ (?:{_INITIALS}|[А-Я][а-я]+ {_PATRONYMIC}))"),
)


def find(page: Page) -> Iterator[Span]:
    """A safety net under the tagger. The famous have these shapes too, so a party must be evident."""
    windows = page.around(_SHAPE_ANCHOR, 60, 70)
    yield from _PROPRIETOR.find(page, windows)
    for shape in _SHAPES:
        for match in page.scan(shape.pattern, windows):
            before = page.before(match.start(), 50)
            if not _NOT_A_PARTY.search(before) and (_ADDRESSED.search(before) or page.has_personal_data(match.start())):
                yield Span(*match.span("value"), "PERSON", shape.name)
