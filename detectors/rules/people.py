"""Finds people's names after a label or under a header, and by titles, patronymics and initials."""

import re
from collections.abc import Iterator

from nymgate.detectors.rules.document import Document
from nymgate.detectors.rules.labels import Label
from nymgate.detectors.rules.shapes import Shape, find_shapes
from nymgate.detectors.rules.values import ASSIGNMENT, BLANKS, PERSONAL_TOPICS, Field, words
from nymgate.detectors.words import look_up
from nymgate.types import Span

_UPPER = "[A-ZА-ЯÆÐÞŒ]"
_TITLE = r"(?:Mrs?|Ms|Miss|Mx|Dr|Prof|Rev|Sir|Dame|MRS?|MS|MISS|DR|г-н|г-жа|гр|ИП)\.?[ ]"
_PARTICLES = (
    r"(?:(?:van|von|der|den|de|del|della|di|da|dos|du|la|le|al|el|bin|binti|ibn|ap|ter|фон|ван|дер|де|ди|аль|ибн)[ ])"
    "{0,2}"
)
_WORD = rf"(?:d'|al-|el-|аль-)?{_UPPER}[^\W\d_]{{0,30}}+(?:['’-](?!s\b)[^\W\d_]{{1,30}}+){{0,3}}+"
_PART = rf"{_PARTICLES}(?:(?:{_UPPER}\.){{1,3}}|{_WORD}(?![\w@]|[ ]?:))"
_NAME = rf"(?:{_PART}(?:[ ]|(?<=\.))?){{1,6}}(?<![ ])(?:[ ](?:оглы|кызы|угли|уулу|jr|sr)\b)?"
_VALUE = re.compile(
    rf"""(?P<sign>(?:[ ](?:клиента|пациента|ребенка|полностью|[а-я]{{3,12}}(?:теля|ика|ца)))?{ASSIGNMENT}
        (?P<below>\r?\n)?|[ ]+\|[ ]+|[ ])?
    (?P<quote>\\?["'«]|\*\*)?(?P<title>{_TITLE})?
    (?:(?P<value>{_NAME}(?P<given>,[ ]{_NAME})?)|(?P<lower>[a-zа-я'-]{{2,30}}+(?:[ ][a-zа-я'-]{{2,30}}+){{0,2}}+))""",
    re.VERBOSE,
)
_VALUE_END = re.compile(r"""[ \t]*(?:\r?\n|\Z|[|;<])|\\?["'»]|\*\*""")
_NOT_A_NAME = BLANKS | words(
    """name names first last surname forename firstname lastname full please enter your my dear hi hello thanks thank
    ok okay sorry i'm we it is party total date signature address series charfield mapped model user
    customer support team department sales manager отдел служба
    имя фамилия отчество фио укажите введите ваше ваша полностью подпись дата должность сторона итого добрый
    здравствуйте спасибо это мы ооо ао пао зао оао гбуз мбоу"""
)
_BUSINESS = words(
    """ltd limited llp plc inc group services systems solutions foods motors logistics holdings properties homes
    lettings consulting engineering construction partners associates studio council bank insurance school surgery"""
)
_ROLES_OF_THINGS = words("client driver contact parent child worker member player holder candidate guest subscriber")
# These introduce a name with a space alone.
_PLAIN_LABELS = words("фио фамилия отчество surname")


def read_name(doc: Document, field: Field) -> Iterator[Span]:
    """The name after a label. A label such as "Name" or "Client", which other things carry too, needs more."""
    match = _VALUE.match(doc.text, field.start, field.end)
    if not match or not (field.is_cell or _is_introduced(doc, field, match)):
        return
    start, end = _extent(doc, field, match)
    parts = re.findall(r"[\w'’-]+", doc.text[start:end].lower())
    is_code = re.match(r"[(\[_]|\.\w", doc.text[end : end + 2])
    if is_code or not _NOT_A_NAME.isdisjoint(parts) or all(len(part) == 1 for part in parts):
        return
    if _is_a_name(doc, field, match, len(parts), is_whole=end == field.end or bool(_VALUE_END.match(doc.text, end))):
        yield Span(start, end, "PERSON" if _BUSINESS.isdisjoint(parts) else "ORG", "label")


def _is_introduced(doc: Document, field: Field, match: re.Match[str]) -> bool:
    sign = match["sign"] or ""
    if "|" in sign:  # a row of a two-column table, but not a table's header
        return doc.before(field.start, 300).rpartition("\n")[0].rstrip().endswith("|")
    if "=" in sign:
        return bool(match["quote"]) or (sign == "=" and not match["lower"])
    if sign.strip(" —-"):
        return True
    start = match.start("value")
    return (
        bool(sign) and field.label.lower() in _PLAIN_LABELS and start > 0 and not doc.labels_between(start, start + 1)
    )


def _extent(doc: Document, field: Field, match: re.Match[str]) -> tuple[int, int]:
    start, end = match.span("value" if match["value"] else "lower")
    if match["given"]:  # "Boote, Clifford" is one name, but a comma may also start the next item.
        surname = doc.text[start : match.start("given")]
        if " " in surname or not (surname.isupper() or _VALUE_END.match(doc.text, end, field.end)):
            end = match.start("given")
    if field.is_cell:
        return start, end
    if field.label.lower() == "отчество":
        end = start + len(doc.text[start:end].split()[0])
    stop = next((label.start for label in doc.labels_between(start + 2, end) if _ends_a_name(doc, label)), end)
    return start, start + len(doc.text[start:stop].rstrip(", "))


def _ends_a_name(doc: Document, label: Label) -> bool:
    """On a form's line, the next label follows the name with nothing between. But Nick and Rio are names too."""
    written = doc.text[label.start : label.end]
    has_value = re.match(r"\.? ?(?:[A-Z]{0,3}\d|[+№]|[Nn]o\b)", doc.text[label.end : label.end + 6])
    return doc.text[label.start - 1] == " " and bool(has_value or " " in written or written.lower() in _NOT_A_NAME)


def _is_a_name(doc: Document, field: Field, match: re.Match[str], length: int, *, is_whole: bool) -> bool:
    if match["below"] and (match["lower"] or not is_whole):
        return False
    if match["lower"]:  # Two lines of prose with as many commas are no table.
        in_prose = field.is_cell and ", " in doc.before(field.start, 2) + doc.text[field.end : field.end + 2]
        return field.topic == "PERSON" and is_whole and not in_prose
    if field.topic == "PERSON" or match["title"] or re.search(r"(?:вич|ьич|вна|ична)\Z", match["value"]):
        return True
    is_personal = not PERSONAL_TOPICS.isdisjoint(doc.topics(field.start - 120, field.start + 160))
    if field.topic == "party":
        return length > 1 and (is_personal or field.label.lower() not in _ROLES_OF_THINGS)
    if field.is_cell:
        return True  # `headers` has seen that the other columns are about people.
    before = doc.before(field.label_start, 12)
    if re.search(r"[^\W\d][ _.-]?\Z", before) and not re.search(r"(?i)\b(?:my|your|his|her|ваше|мое) \Z", before):
        return False  # product name, file_name
    if all(it.is_word and it.is_common and not it.is_given_name for it in map(look_up, match["value"].split())):
        return False  # a status or a project
    if is_personal:
        return is_whole or length > 1
    return is_whole and field.label[0].isupper() and 2 <= length <= 3 and "- " not in before


_ENDING = "(?:а|у|е|ы|ой|ым|ом|ем)?"
_NOT_A_ROLE = "(?!Уважаем|Господ|Граждан|Отч|Тренер|Директор|Инструктор|Магазин|Хозяин)"
_SURNAME = rf"""{_NOT_A_ROLE}(?:[А-Я][а-я]{{1,20}}-)?[А-Я][а-я]{{1,20}}
    (?:(?:ов|ев|ин|ын|[ую]к|ян){_ENDING}|[сц]к(?:ий|ая|ого|ой|ому|им|ую|ом)|енко|дзе|швили)\b"""
_FORMAL = (
    rf"{_NOT_A_ROLE}[А-Я][а-я]{{1,15}}+[ ][А-Я][а-я]{{1,15}}(?:(?:[ое]вич|ьич){_ENDING}|(?:[ое]в|ич)н(?:[аыеу]|ой))\b"
)
_INITIALS = r"[А-Я]\.[ ]?[А-Я]\."
_NOT_A_PARTY = re.compile(r"(?i)(?:\bим\.|имени|\bул\.|улиц\w+|проспект\w*|\bv\.?|памят\w+|музе\w+|ред\.) ?\Z")
_ADDRESSED = re.compile(r"(?i)(?:\bdear|уважаем\w+|в лице(?: \w+){0,3}|с уважением,|_{3} ?/?)\s{0,2}\Z")


def _is_a_party(doc: Document, match: re.Match[str]) -> object:
    """The famous have these shapes too."""
    before = doc.before(match.start(), 50)
    return not _NOT_A_PARTY.search(before) and (_ADDRESSED.search(before) or doc.has_personal_data(match.start()))


_SHAPES = (
    Shape(
        "sole proprietor",
        "PERSON",
        "ИП ",
        rf"(?x)\bИП[ ](?P<value>[А-Я][а-я-]{{1,25}}+[ ](?:{_INITIALS}|{_FORMAL})|{_SURNAME})",
        reach=(0, 80),
    ),
    Shape(
        "title",
        "PERSON",
        r"M(?:rs?|s|iss|x)\.? |Dr\.? ",
        rf"\b(?:Mrs?|Ms|Miss|Mx|Dr)\.? (?P<value>(?:[A-Z]\.? ){{0,2}}{_PARTICLES}(?=.[a-z'’]){_WORD})",
        _is_a_party,
        reach=(0, 70),
    ),
    Shape(
        "patronymic",
        "PERSON",
        r"[ое]в(?:ич|н[аыеуо]й?\b)|ьич|ичн[аыеуо]й?\b",
        rf"(?x)\b(?:{_SURNAME}[ ])?{_FORMAL}(?:[ ]{_SURNAME})?",
        _is_a_party,
        reach=(70, 60),
    ),
    Shape(
        "initials",
        "PERSON",
        r"[А-Я](?<=[а-я].)[А-Я]\b",
        r"\b[А-Я][а-я]{3,25}[А-Я]{2}\b",  # how 1C and Windows domains name a user
        lambda doc, match: not doc.topics(match.start() - 4, match.start()).isdisjoint(("user", "USERNAME", "party")),
        needs="[а-я][А-Я]{2}",
    ),
    Shape(
        "initials",
        "PERSON",
        r"\. ?[А-Я]\.",
        rf"(?x)(?<![\w.])(?:{_SURNAME}[ ]{_INITIALS}(?![ ]?{_SURNAME})|{_INITIALS}[ ]?{_SURNAME})",
        _is_a_party,
        reach=(50, 50),
    ),
)
_LATIN_SHAPES = [shape for shape in _SHAPES if shape.name == "title"]


def find(doc: Document) -> list[Span]:
    """Each name whose form shows it to be one, in case the tagger misses it."""
    return find_shapes(doc, _SHAPES if doc.has_russian else _LATIN_SHAPES)
