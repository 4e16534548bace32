"""Patterns for UK postcodes and street addresses."""

import re

from nymgate.detectors.rules.document import Document
from nymgate.detectors.rules.shapes import Shape

POSTCODE = r"[A-PR-UWYZ][A-Z]?\d[A-Z\d]?[ ]{0,2}\d[A-Z]{2}\b"

_AREAS = """A[BL]|B[ABDHLNRST]?|C[ABFHMORTVW]|D[ADEGHLNTY]|E[CHNX]?|F[KY]|G[LUY]?|H[ADGPRSUX]|I[GMPV]|JE|K[ATWY]
    |L[ADELNSU]?|M[EKL]?|N[EGNPRW]?|O[LX]|P[AEHLOR]|R[GHM]|S[AEGKLMNOPRSTWY]?|T[ADFNQRSW]|UB|W[ACDFNRSV]?|YO|ZE"""
_LONE_POSTCODE = rf"(?ix)(?<![\w#/.+-])(?:{_AREAS})\d[A-Z\d]?\s{{0,2}}\d[ABD-HJLNP-UW-Z]{{2}}(?![\w/+=-])"


def _is_postcode(doc: Document, match: re.Match[str]) -> bool:
    """Product names have this shape too ("M2 8GB", "S3 2nd"), and so have short hashes."""
    if "postcode" in doc.topics(match.start() - 20, match.start()):
        return True
    if re.search(r"(?i)[1248][GT]B\Z|\A[A-F\d]+\Z", match[0]):
        return len(match[0]) > 6 and match[0].isupper() and " " in match[0]
    return match[0].isupper() or (" " in match[0] and not re.search(r"(?i)1st|2nd|3rd|\dth|hr|yr|lb|ft", match[0]))


_STREETS = """Road|Street|Lane|Avenue|Crescent|Terrace|Gardens|Close|Mews|Grove|Rd|St|Ave|Ln|Cres|Wynd|Brae|Boulevard
    |Cottages|Villas"""
# These end other names too: High Court, Google Drive, Jurassic Park.
_PLACES = """Drive|Way|Place|Court|Row|Square|Hill|Park|Walk|Rise|View|Green|Parade|Vale|Croft|Wharf|Quay|Yard|Gate|End
    |Chase|Fields?|Meadows?|Mount|Bank|Fold|Approach|Circus|Ridge|Dr|Pl|Sq|Ct"""
_WORD = r"""(?!(?:Tel|Phone|Email|Mobile|Dear|DOB|NHS|Date|Mrs?|Ms|I)\b)
    (?:St\.|[A-Z][A-Za-z'’]{1,20}+)(?:-[A-Za-z]{1,15}+){0,4}+(?![\d:@])"""
_PLACE = rf"{_WORD}(?:[ ](?:(?:upon|on|under|le|de|of|the|y|yr)[ ])?{_WORD}){{0,3}}"
_BREAK = r"(?:,?[ ]{0,2}\r?\n[ >]{0,12}|,[ ]?)"
_FLAT = r"(?i:flat|apartment|apt\.?|unit|plot|suite|room|studio)[ ](?:\d{1,4}[A-Za-z]?(?:/\d{1,2})?|[A-Z])\b"
_HOUSE = r"\d{1,4}[A-Za-z]?(?:[-/]\d{1,4})?"
_BUILDING = r"(?:[A-Z][A-Za-z'’]{1,20}+[ ]){1,3}(?i:House|Cottage|Farm|Lodge|Barn|Court|Mansions|Building|Mill)"
_ADDRESS = rf"""(?x)(?<![\w£$.:/-])
    (?:(?P<flat>{_FLAT})(?:{_BREAK}|[ ])(?:{_PLACE}{_BREAK})?(?:{_HOUSE},?[ ])? | {_HOUSE},?[ ] | (?={_BUILDING},[ ]))
    (?:(?:{_WORD}[ ]){{1,3}}(?:(?P<street>(?i:{_STREETS}))|(?P<place>(?i:{_PLACES})))\b
        (?:[ ](?:North|South|East|West)\b)? | {_PLACE})
    (?:(?P<postal>(?:(?:{_BREAK}|[ ])(?:{_HOUSE}[ ])?{_PLACE}){{0,4}}(?:{_BREAK}|[ ]{{1,2}}){POSTCODE})
      | (?:,[ ]{_PLACE}){{1,2}}(?=[.,;)|"]|[ ]?\r?\n|\Z|[ ][(|]))?"""
_LOWER_STREETS = "road|street|lane|avenue|crescent|terrace|gardens|close|mews|grove|rd|ave"
_NOT_A_STREET = """the|and|for|per|was|are|one|two|off|very|too|more|other|different|separate|major|minor|main|new
    |mile|metre|minute|min|hour|day|week|month|year|lane|bed|bedroom|point|people|[a-z]+ly"""
_NOT_A_HOUSE = re.compile(r"(?:1[89]|20)\d\d|1[01] Downing|221[Bb] |\D")
_LIVES = re.compile(r"(?i)(?:\b(?:at|of|to|from)|address\W{0,4}|,)\s\Z")


def _is_address(doc: Document, match: re.Match[str]) -> bool:
    if match["postal"]:
        return True
    ending = match["street"] or match["place"]
    if not ending or ending.islower() or (not match["flat"] and _NOT_A_HOUSE.match(match[0])):
        return False
    return bool(match["street"] or match["flat"] or _LIVES.search(doc.before(match.start(), 12)))


SHAPES = (
    Shape(
        "UK address",
        "ADDRESS",
        rf"(?x)[0-9](?:[A-Z]{{2}}|[A-Za-z]?,?[ ](?:[A-Z][\w'’.-]{{1,30}}+,?[ ]){{1,4}}(?i:{_STREETS}|{_PLACES}))\b",
        _ADDRESS,
        _is_address,
        reach=(140, 90),
        needs=r"[0-9](?:[A-Z]{2}\b|[A-Za-z]?,? [A-Z])",
    ),
    Shape(
        "UK address in lower case",
        "ADDRESS",
        rf"[0-9][a-d]?(?:[ ][a-z']{{3,20}}+){{1,2}}?[ ](?:{_LOWER_STREETS})\b",
        rf"""(?x)(?:\b(?:at|from|to|is|address)|'s|[:,])[ ](?P<value>(?:flat[ ]\w{{1,3}},?[ ])?\d{{1,3}}[a-d]?[ ]
        (?:(?!(?:{_NOT_A_STREET})s?\b)[a-z']{{3,20}}+[ ]){{1,2}}(?:{_LOWER_STREETS}))\b(?![ ](?:to|by|of)\b|-)""",
        reach=(25, 30),
        needs=rf" (?:{_LOWER_STREETS})\b",
    ),
    Shape("postcode", "ADDRESS", r"[0-9][A-Za-z]{2}\b", _LONE_POSTCODE, _is_postcode, reach=(6, 2)),
)
