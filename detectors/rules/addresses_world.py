"""Patterns for German, French, Spanish, Italian, Polish, Ukrainian and US street addresses.

They read text that `document.simplify` has stripped of accents, so ß is s, ł is l, and Ukrainian і is и.
"""

import re

from nymgate.detectors.rules.document import Document
from nymgate.detectors.rules.shapes import Shape

_WORD = r"(?:[dlDL]['’]|dell['’]|[Ss]ant['’])?[A-Z][A-Za-z]{1,25}+(?:-[A-Za-z]{1,20}+){0,4}+"
_JOINS = r"(?:(?:de|del|della|delle|dei|degli|di|da|du|des|la|las|los|le|les|y|e|am|an|im|der|sur|en|nad)[ ]){0,2}"
_NAME = rf"{_JOINS}(?:\d{{1,2}}[ ](?:de[ ])?|(?:[A-Z]|[a-z]{{2,4}})\.[ ]?)?{_WORD}(?:[ ]{_JOINS}{_WORD}){{0,3}}"
_TOWN = rf"{_WORD}(?:[ ](?=[a-z]){_JOINS}{_WORD}|(?<=Bad|San|.L[ae])[ ]{_WORD}|[ ]{_WORD}(?=[,.\n]|\Z))?"
_NUMBER = (
    r"\d{1,4}(?:[ ]?(?:bis|ter)\b|[A-Za-z]\b|[ ][a-fA-F](?=,))?(?:[/-](?:\d{1,4}[A-Za-z]?|[A-Z])){0,2}(?!\w|[.:]\d)"
)
_BREAK = r"(?:,?[ ]{0,2}\r?\n[ ]{0,8}|,[ ]?|[ ]-[ ]|[ ])"
_NO_UNIT = r"(?![ ]?(?:%|km\b|min|Min|Uhr|Euro|euro|€|m\b(?!\.?[ ]?\d)|metr|Meter|ans\b|anni|anos|Jahre))"


def _ending(inside: str, postcode: str = r"\d{5}") -> str:
    """What may follow the house number: the floor and flat, then the postcode and the town."""
    return rf"""{_NO_UNIT}(?:,?[ ](?:{inside})(?!\w)){{0,4}}
        (?P<postal>{_BREAK}(?:in[ ]|a[ ]|CP[ ])?{postcode}(?:,?[ ]{_TOWN})?(?:[ ]\([A-Z][A-Za-z]{{1,15}}\))?(?!\d)
        | ,[ ]{_TOWN}(?=[,.;\n]|\Z))?"""


_GERMAN_TYPE = r"(?:trass?e|tr\.|tr\b)"
_GERMAN_ENDING = _ending(
    r"\d\.[ ]?(?:OG|Stock|Etage)|EG|DG|[HV]H|links|rechts|(?:Whg\.?|Top)[ ]?\d+", r"(?:[DA]-)?\d{4,5}"
)
_GERMAN = rf"""(?x)(?<![\w-])(?:
      (?:[A-Z][a-z]{{2,20}}er[ ]|(?:Alte|Neue|Lange|Gross?e|Kleine)[ ]|(?:[A-Z][a-z]{{1,20}}\.?-){{1,3}})
        (?:S{_GERMAN_TYPE}|Weg|Platz|Allee|Gasse|Ring|Damm|Ufer|Chaussee|Landstrass?e)
    | (?:(?:Obere|Untere|Alte|Neue)[ ])?[A-Z][a-z]{{2,25}}(?:s{_GERMAN_TYPE}|weg|gasse|allee|damm|ufer|chaussee)
    | (?P<weak>[A-Z][a-z]{{2,25}}(?:platz|ring|markt|hof|berg|steig|pfad|graben|kamp)
        | (?:Am|Im|An[ ]der|Auf[ ]de[mr]|In[ ]der|Zu[mr]|Unter[ ]den)[ ]{_WORD}(?:[ ]{_WORD})?)
    )[ ]?{_NUMBER}{_GERMAN_ENDING}"""
_FRENCH_TYPE = (
    r"(?i:rue|avenue|av\.|boulevard|bd|allee|impasse|chemin|quai|faubourg|(?P<weak>place|route|cours|square))"
)
_FRENCH_INSIDE = r"(?i:(?:appt?|apt|appartement|bat|batiment|esc|etage)\.?[ ]?\w{1,4}|\d(?:er|e|eme)[ ]etage)"
_FRENCH = rf"""(?x)(?<![\w.-])(?:{_FRENCH_INSIDE},?[ ]){{0,2}}{_NUMBER},?[ ]{_FRENCH_TYPE}[ ]
    (?:{_NAME}(?:[ ]19\d\d)? | (?:d[eu]s?[ ](?:la[ ]|l')?)[a-z-]{{3,20}}+) {_ending(_FRENCH_INSIDE)}"""
_SPANISH_TYPE = r"""(?:(?i:calle|avenida|paseo|carrera|camino|carretera|carrer|ronda|travesia|rambla|plaza)[ ]
    |(?i:avda|av|pza|cra|ctra|cl)\.[ ]?|[Cc]/[ ]?)"""
_SPANISH_INSIDE = r"""\d\d?\.?[ºª°o](?:[ ]?[A-H\d][ªa]?)?|\d[A-H]|Sur|Norte|(?i:izq(?:da|uierda)?|izda|dcha)
    |(?i:derecha|bajo|atico)|(?i:piso|puerta|portal|esc|depto|dpto|apto|int)\.?[ ]?\w{1,4}
    |(?i:col\.|colonia)[ ][A-Z]\w+(?:[ ][A-Z]\w+)?"""
_SPANISH = rf"""(?x)(?<![\w/]){_SPANISH_TYPE}
    (?:{_NAME},?[ ](?:[Nn]\.?[º°o]\.?[ ]?|\#)?|\d{{1,3}}[A-Z]?[ ]?(?:\#|No\.)[ ]?)
    (?:{_NUMBER}|s/n){_ending(_SPANISH_INSIDE)}"""
_ITALIAN_ENDING = _ending(r"(?i:int(?:erno)?|scala|piano)\.?[ ]?\w{1,3}")
_ITALIAN = rf"""(?x)(?<!\w)(?:(?i:viale|piazza|piazzale|corso|vicolo|largo|strada|contrada|lungomare|p\.zza|c\.so|v\.le)
        | Via | (?<=in[ ])via | (?P<weak>via))
    [ ]{_NAME},?[ ](?:n[.°][ ]?)?{_NUMBER}{_ITALIAN_ENDING}"""
_POLISH_ENDING = _ending(r"(?:m|lok)\.?[ ]?\d{1,4}", r"\d\d-\d{3}")
_POLISH = rf"""(?x)(?<!\w)
    (?:(?i:ul|al|os|pl)\.[ ]?|(?i:ul|ulic[ayeą]|ale(?:ja|i|je)|osiedl[eu]|placu?)[ ]|(?P<weak>(?=[A-Z])))
    {_NAME}[ ]{_NUMBER}{_POLISH_ENDING}"""
_UA_NAME = r"[А-Я][А-Яа-я'’ʼ]{1,25}+(?:-[А-Яа-я]{1,20}+)?"
_UA_TYPE = r"(?i:(?:вул|пров|просп|бульв)\b\.?|вулиц[яиею]|провул(?:ок|ку)|проспекти|площ[аи]|узвиз)"
_UA_AREA = rf"(?:\d{{5}}|(?:м|с|смт|сел)\.[ ]?{_UA_NAME}(?:[ ]{_UA_NAME})?|{_UA_NAME}[ ](?:обл(?:асть|\.)|р-н|район))"
_UKRAINIAN = rf"""(?x)(?<!\w)(?:{_UA_AREA},[ ]){{0,4}}{_UA_TYPE}[ ]?
    (?:\d\d?[ ]|[А-Я]\.[ ]?)?{_UA_NAME}(?:[ ]{_UA_NAME}){{0,2}}
    ,?[ ](?:буд(?:инок|\.)?[ ]?)?\d{{1,4}}(?:-?[А-Яа-я]\b)?(?:/\d{{1,3}})?
    (?:,?[ ](?:кв|квартира|корп|оф)\.?[ ]?\d{{1,4}}){{0,2}}(?:,[ ](?:{_UA_AREA}|{_UA_NAME}(?=[,.\n]|\Z))){{0,3}}"""

_STATES = """A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|P[AR]|RI|S[CD]|T[NX]|UT|V[AT]
    |W[AIVY]|California|Texas|Florida|New[ ]York|Ohio|Illinois|Michigan|Georgia|Virginia|Washington|Oregon|Arizona"""
_US_TYPE = "Street|St|Avenue|Ave|Boulevard|Blvd|Road|Rd|Lane|Ln|Parkway|Pkwy|Highway|Hwy|Terrace|Cir|Trl|Ct|Dr"
_US_INSIDE = r"(?i:(?:apt|apartment|suite|ste|unit|floor|fl|lot|bldg)\.?[ ]\#?|\#[ ]?)(?:\d{1,5}[A-Z]?|[A-Z]\d{0,3})\b"
_US_CITY = rf"(?:St\.[ ])?{_WORD}(?:[ ]{_WORD}){{0,2}},?[ ](?:{_STATES})"
_ZIP = r",?[ ]{1,2}\d{5}(?:-\d{4})?(?!\d)"
_AMERICAN = rf"""(?x)(?<![\w$.,/-])(?:
    (?:P\.?[ ]?O\.?[ ]Box[ ]\d{{1,6}} | \d{{1,5}}[A-Z]?[ ](?:[NSEW]{{1,2}}\.?[ ])?
        (?:(?:{_WORD}|\d{{1,3}}(?:st|nd|rd|th))[ ]){{1,3}}
        (?:(?:{_US_TYPE})\b(?:\.(?=,|[ ](?:\#|Apt|Suite)))? | (?P<weak>{_WORD}))(?:[ ][NS][EW]\b)?)
    (?:,?[ ]{_US_INSIDE})?(?:{_BREAK}{_US_CITY}\b(?P<postal>{_ZIP})?)?
    | (?<=[,\n ]){_WORD}(?:[ ]{_WORD})?,[ ](?:{_STATES}){_ZIP})"""


def _is_sure(doc: Document, match: re.Match[str]) -> bool:
    """The words "Am Montag 12" and "via Zoom 5" have an address's shape too, so such openings need a postcode."""
    return match.groupdict().get("weak") is None or bool(
        re.search(r"\d{3}[ ,].*[A-Z]|\d{5}|-\d{3}", match["postal"] or "")
    )


def _is_american(doc: Document, match: re.Match[str]) -> bool:
    return _is_sure(doc, match) and (
        bool(match["postal"]) or not re.match(r"(?:1[89]|20)\d\d \w+ \w+\Z|1[01] Down", match[0])
    )


def _shape(anchor: str, pattern: str, needs: str = "") -> Shape:
    return Shape("street address", "ADDRESS", anchor, pattern, _is_sure, reach=(70, 130), needs=needs)


SHAPES = (
    _shape(
        r"[0-9](?:(?<=(?:ase|sse|tr\.|[Ss]tr|[Ww]eg|lee|amm|fer|see|atz|ing) .)|(?<=tr\..)|\d{3} [A-Z][a-z])",
        _GERMAN,
        r"(?:ase|sse|tr\.|[Ss]tr|[Ww]eg|lee|amm|fer|see|atz|ing) [0-9]|tr\.[0-9]|[0-9]{4} [A-Z][a-z]",
    ),
    _shape(r"[0-9](?:[a-zA-Z]| ?bis| ?ter)?,? (?i:rue|av|bou|bd|all|imp|che|qua|fau|pla|rou|cou|squ)", _FRENCH),
    _shape(
        r"alle |ALLE |arrer|amino |arretera|C/|c/ |ra\. |Cl\.|venida|vda|Av\.|av\.|aseo|laza |za\.|onda |ambla|ravesia",
        _SPANISH,
    ),
    _shape(
        r"Via|via |iale |icolo|\.le |iazza|\.zza|orso |trada|\.so |argo |ungomare",
        _ITALIAN,
    ),
    _shape(r"ul\.|Ul\.|ul |al\. |Al\.|os\. |Os\.|pl\. |Pl\.|lica |licy |leja |lei |siedl|lacu |Plac ", _POLISH),
    _shape(r"-[0-9]{3} [A-Z]", _POLISH),
    Shape(
        "street address",
        "ADDRESS",
        rf"""(?x)[0-9](?:\d{{4}}(?<=[A-Za-z][ ]\d{{5}}) | (?<=Box[ ].)
        | [A-Z]?[ ](?:[\w.]{{1,25}}+[ ]){{1,4}}(?:{_US_TYPE})\b)""",
        _AMERICAN,
        _is_american,
        reach=(110, 80),
        needs=rf" [0-9]{{5}}(?:\D|$)|Box [0-9]| (?:{_US_TYPE})\b",
    ),
)
UKRAINIAN = Shape(
    "street address",
    "ADDRESS",
    r"вул|Вул|пров\.|ровул|росп\.|роспекти|бульв\.|площа |площи |узвиз",
    _UKRAINIAN,
    reach=(90, 130),
)
