"""Postcodes and well-formed UK and Russian street addresses, each as one span."""

import re
from collections.abc import Iterator

from nymgate.types import Span

from .page import Page, Shape
from .values import ASSIGNMENT, BLANKS, Field

_AREAS = """A[BL]|B[ABDHLNRST]?|C[ABFHMORTVW]|D[ADEGHLNTY]|E[CHNX]?|F[KY]|G[LUY]?|H[ADGPRSUX]|I[GMPV]|JE|K[ATWY]|L[ADELNSU]?
    |M[EKL]?|N[EGNPRW]?|O[LX]|P[AEHLOR]|R[GHM]|S[AEGKLMNOPRSTWY]?|T[ADFNQRSW]|UB|W[ACDFNRSV]?|YO|ZE"""
_POSTCODE = r"[A-PR-UWYZ][A-Z]?\d[A-Z\d]?[ ]{0,2}\d[A-Z]{2}\b"
_LONE_POSTCODE = re.compile(rf"(?<![\w#/.+-])(?=..?\d)(?:{_AREAS})\d[A-Z\d]?\s{{0,2}}\d[ABD-HJLNP-UW-Z]{{2}}(?![\w/+=-])", re.IGNORECASE | re.VERBOSE)


def _is_postcode(page: Page, match: re.Match[str]) -> bool:
    """Product names have this shape too: "M2 8GB", "S3 2nd", and short hashes."""
    if "postcode" in page.topics(match.start() - 20, match.start()):
        return True
    if re.search(r"(?i)[1248][GT]B\Z|\A[A-F\d]+\Z", match[0]):
        return len(match[0]) > 6 and match[0].isupper() and " " in match[0]
    return match[0].isupper() or (" " in match[0] and not re.search(r"(?i)1st|2nd|3rd|\dth|hr|yr|lb|ft", match[0]))


_STREETS = "Road|Street|Lane|Avenue|Crescent|Terrace|Gardens|Close|Mews|Grove|Rd|St|Ave|Ln|Cres|Wynd|Brae|Boulevard|Cottages|Villas"
# These end other names too: High Court, Google Drive, Jurassic Park.
_PLACES = """Drive|Way|Place|Court|Row|Square|Hill|Park|Walk|Rise|View|Green|Parade|Vale|Croft|Wharf|Quay|Yard|Gate|End|Chase
    |Fields?|Meadows?|Mount|Bank|Fold|Approach|Circus|Ridge|Dr|Pl|Sq|Ct"""
_WORD = r"(?!(?:Tel|Phone|Email|Mobile|Dear|DOB|NHS|Date|Mrs?|Ms|I)\b)(?:St\.|[A-Z][A-Za-z'’]{1,20}+)(?:-[A-Za-z]{1,15}+){0,4}+(?![\d:@])"
_PLACE = rf"{_WORD}(?:[ ](?:(?:upon|on|under|le|de|of|the)[ ])?{_WORD}){{0,3}}"
_BREAK = r"(?:,?[ ]{0,2}\r?\n[ >]{0,12}|,[ ]?)"
_FLAT = r"(?i:flat|apartment|apt\.?|unit|suite|room|studio)[ ](?:\d{1,4}[A-Za-z]?(?:/\d{1,2})?|[A-Z])\b"
_HOUSE = r"\d{1,4}[A-Za-z]?(?:[-/]\d{1,4})?"
_BUILDING = rf"(?:{_WORD}[ ]){{1,3}}(?:House|Cottage|Farm|Lodge|Barn|Court|Mansions|Building|Mill)"
_BRITISH = re.compile(
    rf"""(?<![\w£$.:/-])(?:(?P<flat>{_FLAT})(?:{_BREAK}|[ ])(?:{_PLACE}{_BREAK})?(?:{_HOUSE},?[ ])?|{_HOUSE},?[ ]|(?={_BUILDING},[ ][A-Z\d]))
    (?:(?:{_WORD}[ ]){{1,3}}(?:(?P<street>(?i:{_STREETS}))|(?P<place>(?i:{_PLACES})))\b(?:[ ](?:North|South|East|West)\b)?|{_PLACE})
    (?:(?P<postal>(?:(?:{_BREAK}|[ ])(?:{_HOUSE}[ ])?{_PLACE}){{0,4}}(?:{_BREAK}|[ ]{{1,2}}){_POSTCODE})
      |(?:,[ ]{_PLACE}){{1,2}}(?=[.,;)|"]|[ ]?\r?\n|\Z|[ ][(|]))?""",
    re.VERBOSE,
)
_BRITISH_ANCHOR = re.compile(r"\d[A-Za-z]?,? [A-Z]|\d[A-Z]{2}\b")
_LIVES = re.compile(r"(?i)(?:\b(?:at|of|to|from)|address\W{0,4}|,)\s\Z")


def _is_british(page: Page, match: re.Match[str]) -> bool:
    if match["postal"]:
        return not re.match(r"\d+ (?:Jan|Feb|March|April|May|June|July|Aug|Sept|Oct|Nov|Dec)\w* (?![A-Z])", match[0])
    if not match["flat"] and (not match[0][0].isdigit() or re.match(r"(?:1[89]|20)\d\d|1[01] Downing|221[Bb] ", match[0])):
        return False
    if (match["street"] or match["place"] or "a").islower():
        return False
    return bool(match["street"] or match["flat"] or _LIVES.search(page.before(match.start(), 12)))


_NAME = r"(?:(?:[А-Я]\.[ ]?){0,2}[А-Я][А-Яа-я]{1,25}+(?:-[А-Яа-я]{1,20}+){0,3}+)"
_COUNT = r"\d{1,4}(?:-?(?:я|й|ая|ой|го|летия|лет))?"
_STREET_NAME = rf"(?:{_COUNT}[ ](?:лет[ ])?)?(?:(?:им|ак|акад|ген|Б|М)\.[ ]?|(?:академика|маршала|генерала|имени)[ ])?{_NAME}(?:[ ](?:и[ ])?{_NAME}){{0,2}}"
_STREET_TYPE = r"""(?i:(?:улиц[аеуы]|проспект[аеу]?|переул(?:ок|ке|ка)|бульвар[аеу]?|шоссе|набережн(?:ая|ой|ую)|площад[ьи]|проезд[аеу]?
    |тупик|алле[яеи]|тракт|микрорайон[ае]?|квартал|линия|пр-к?т|пр-д|б-р|мкр-н)\b\.?|(?:ул|просп|пер|наб|мкр|мкрн|бул)\b\.?|(?:пр|пл|ш)\.)"""
_AREA = rf"""(?:\d{{6}}\b|(?i:россия|рф|российская[ ]федерация)\b|Москва|Санкт-Петербург|СПб
    |{_NAME}[ ](?i:область|обл\b\.?|край|района?|р-н|АО)(?!\w)|(?i:республика|респ\.)[ ]{_NAME}
    |(?<![\d.])(?<!\d{{4}}[ ])(?i:(?:г|гор|с|пос|п|дер|д|ст|х|рп|пгт)\.[ ]?|(?:г|город|село|поселок|деревня|станица|хутор|пгт|снт|ст-ца)[ ])«?{_NAME}(?:[ ]{_NAME})?»?)"""
_NUMBER = r"(?:№[ ]?)?\d{1,4}(?:-?[А-Яа-яA-Z](?![\w./]*\w)|[А-Яа-я](?=\.[ \n]|\.\Z)|к\d{1,2}|с\d{1,2})?(?:[/-]\d{1,4}[а-я]?){0,2}(?!\w|[.:]\d)"
_INSIDE = rf"""(?i:корпус|корп|кор|к|строение|стр|квартир[аеуы]|кв|офис|оф|помещение|помещ|пом|комната|комн|ком|подъезд|под|этаж|эт|каб|литера?|лит)
    \.?[ ]?(?:{_NUMBER}|[А-ЯIVX]\b)"""
_RUSSIAN = re.compile(
    rf"""(?<![\w-])(?:{_AREA}(?:,\s{{0,2}}|[ ])|(?<=\d{{6}},[ ]){_NAME},[ ]){{0,6}}
    (?:(?:{_COUNT}[ ])?{_STREET_TYPE}[ ]?{_STREET_NAME}|(?:{_COUNT}[ ])?(?:(?:Больш|Мал|Нижн|Верхн|Нов|Стар)[а-я]{{2}}[ ])?{_NAME}(?<=[йяем])[ ]{_STREET_TYPE}|{_COUNT}[ ]{_STREET_TYPE}(?=,[ ]д)
      |{_AREA}(?=,[ ](?:д\.|дом)[ ]?\d))
    (?:,\s{{0,2}}|[ ])(?i:(?:дом[ае]?|д|вл|владение|зд|уч|участок)\.?[ ]?)?{_NUMBER}(?![ ](?:год|г\.|мин|км|лет|раз|%))
    (?:(?:,\s{{0,2}}|[ ])(?:{_INSIDE}|\d{{1,2}}[ ](?:подъезд|этаж)\b)){{0,5}}
    (?:,[ ]{_AREA}){{0,4}}""",
    re.VERBOSE,
)
_RUSSIAN_ANCHOR = re.compile(r"[а-яА-Я.],? ?\d")
_RUSSIAN_CUE = re.compile(rf"\b{_STREET_TYPE}|\b(?:д\.|дом)[ ]?\d", re.VERBOSE)

_BRITISH_SHAPE = Shape("UK address", "ADDRESS", _BRITISH, _is_british)
_POSTCODE_SHAPE = Shape("postcode", "ADDRESS", _LONE_POSTCODE, _is_postcode)
_RUSSIAN_SHAPE = Shape("Russian address", "ADDRESS", _RUSSIAN)


def find(page: Page) -> Iterator[Span]:
    """Each address with a shape of its own."""
    yield from _BRITISH_SHAPE.find(page, page.around(_BRITISH_ANCHOR, 80, 140))
    yield from _POSTCODE_SHAPE.find(page, page.near_digits)
    if page.has_russian:
        yield from _RUSSIAN_SHAPE.find(page, page.around(_RUSSIAN_CUE, 130, 160))


_LABELLED = re.compile(rf"""(?P<sign>{ASSIGNMENT})?(?:\\?"(?P<quoted>[^"\\\n]{{3,160}})|(?P<bare>[^\n|;"<]{{3,160}}+))""")
_PLAIN_ADDRESS = re.compile(r"(?:[^\W_]{1,25}+(?:[ ,./'’№-]{1,3}|\Z)){2,18}")
_POSTAL_CODE = re.compile(rf"""(?:{ASSIGNMENT}|[ ])?["']?(?P<value>\d{{5,6}}(?:-\d{{4}})?|(?i:{_POSTCODE}))(?!\w)""")


def read_address(page: Page, field: Field) -> Iterator[Span]:
    """An address of any form, when it is all that follows its label."""
    match = _LABELLED.match(page.text, field.start, field.end)
    if not match or not (field.is_cell or match["sign"]):
        return
    group = "quoted" if match["quoted"] else "bare"
    value = match[group].rstrip(" \r.,")
    names = re.findall(r"[^\W\d]{3,}", value)
    plain = sum(name.islower() for name in names) <= 2 and not re.search(r"[а-яa-z]{5}\. |\d\.\d|0x", value)
    is_placed = re.search(r"\b\d{1,4}[^\W\d]?\b", value) and any(name[0].isupper() and name.lower() not in BLANKS for name in names)
    if plain and is_placed and " " in value and _PLAIN_ADDRESS.fullmatch(value):
        start = match.start(group)
        later = (label for label in page.labels_between(start + 1, start + len(value)) if label.topic.isupper() and label.topic != "ADDRESS")
        if not any(later):
            yield Span(start, start + len(value), "ADDRESS", "label")


def read_postcode(page: Page, field: Field) -> Iterator[Span]:
    """A postal code of any country."""
    match = _POSTAL_CODE.match(page.text, field.start, field.end)
    if match and not (field.label.lower() == "индекс" and len(match["value"]) != 6):
        yield Span(*match.span("value"), "ADDRESS", "label")
