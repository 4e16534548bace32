"""Finds what locates a person or their device: MAC addresses, and the coordinates of a home."""

import re
from collections.abc import Iterator

from nymgate.detectors.rules.document import Document
from nymgate.detectors.rules.shapes import Shape, find_shapes
from nymgate.types import Span

_MAC = r"""(?ix)(?<![\w.-])(?<![\W_][0-9a-f]{2}:)
    (?:[0-9a-f]{2}(?P<mark>[:-])(?:[0-9a-f]{2}(?P=mark)){4}[0-9a-f]{2} | (?:[0-9a-f]{4}\.){2}[0-9a-f]{4})
    (?!\w|[:.-][0-9a-f]{2})"""
# Broadcast, multicast, Docker's bridge, and what manuals print.
_NOBODYS_MAC = re.compile("ffffff|000000|01005e|3333|0242|001122|aabbcc|012345|112233")

_DECIMAL = r"[-+]?\d{1,3}[.,]\d{3,15}°?(?:[ ]?[NSEW]\b)?"
_SEXAGESIMAL = r"""\d{1,3}°[ ]?\d\d?['′][ ]?(?:\d\d?(?:[.,]\d{1,4})?(?:["″]|'')[ ]?)?(?:[NSEW]\b|[сювз]\.[ ]?[шд]\.)"""
_COORDINATES = rf"""(?x)(?<![\w.])(?:{_DECIMAL}(?:[,;][ ]?|[ ]){_DECIMAL} | {_SEXAGESIMAL},?[ ]{_SEXAGESIMAL}
    | (?i:lat(?:itude)?)["']?[:=][ ]?["']?(?P<value1>{_DECIMAL})["']?[,&]?\s{{0,12}}["']?
        (?i:lo?ng?|longitude)["']?[:=][ ]?["']?(?P<value2>{_DECIMAL}))(?!\d|,[ ]?-?\d+\.\d)"""
_HOME = re.compile(
    r"""(?ix)(?<![a-zа-я])(?:home|house|flat|apartment|cottage|liv(?:e|es|ing)|residence|i'?m[ ]at|i[ ]am[ ]at
    |(?:my|our|his|her|their)[ ](?:\w+[ ])?(?:place|location|position|coordinates|address|garden|farm|phone|car)
    |(?:last|user|customer|delivery|pickup|dropoff|driver|device|gps)[_ ]?(?:seen|location|position|coords?)
    |дом[ауе]?|домо[йм]|квартир\w+|дач[аиеу]|жив[уе]\w*|участ(?:ок|ка|ке)|нахожусь|геолокаци\w+|мои[ ]координаты
    |haus|wohne|wohnung|maison|habite|casa|vivo|abito|dom|mieszkam|будинок)(?![a-zа-я])"""
)


def _is_a_device(doc: Document, match: re.Match[str]) -> bool:
    digits = re.sub(r"\W", "", match[0]).lower()
    is_announced = re.search(r"(?i)mac|ether|bssid|hwaddr|мак", doc.before(match.start(), 40))
    return not _NOBODYS_MAC.match(digits) and bool(is_announced or not digits.isdigit())


def _is_a_home(doc: Document, match: re.Match[str]) -> bool:
    """Most coordinates are a town's or a landmark's, so the words around them must tie them to someone."""
    degrees = [float(it) for it in re.findall(r"(?<![\d.])\d{1,3}(?=[.,]\d{3}|°)", match[0])]
    start, end = match.span()
    return degrees[0] <= 90 and max(degrees) <= 180 and bool(_HOME.search(doc.text, max(0, start - 80), end + 50))


_SHAPES = (
    Shape(
        "MAC address",
        "ID",
        r"[:.-](?:(?:[0-9A-Fa-f]{2}[:-]){3}|[0-9A-Fa-f]{4}\.)",
        _MAC,
        _is_a_device,
        reach=(8, 12),
    ),
    Shape(
        "coordinates",
        "ADDRESS",
        r"[.,°](?:[0-9]{3}|(?<=°) ?[0-9])",
        _COORDINATES,
        _is_a_home,
        reach=(20, 60),
        needs=r"\d[.,]\d{3,}[ NSEW,;+-]+\d{1,3}[.,]\d{3}|(?i:lat|latitude)\W+\d{1,3}[.,]\d{3}|°",
    ),
)


def find(doc: Document) -> Iterator[Span]:
    """Each MAC address, and each pair of coordinates that is someone's."""
    if doc.has_digits:
        yield from find_shapes(doc, _SHAPES)
