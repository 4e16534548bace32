"""The national identifiers of Germany, France, Spain, Italy, Poland, Ukraine and the United States.

They share the type `ID`. Their labels are written without accents, and with и and е for Ukrainian і, ї and є.
"""

from nymgate.identifiers.checksums import by_stdnum
from nymgate.identifiers.row import SIX_DIGITS, Digits, Identifier, Layout, Recipe

_is_german_tax_id = by_stdnum("de.idnr")
_is_nir = by_stdnum("fr.nir")
_is_dni = by_stdnum("es.dni")
_is_nie = by_stdnum("es.nie")
_is_codice_fiscale = by_stdnum("it.codicefiscale")
_is_pesel = by_stdnum("pl.pesel")
_is_nip = by_stdnum("pl.nip")
_is_rntrc = by_stdnum("ua.rntrc")
_is_ssn = by_stdnum("us.ssn")
_is_itin = by_stdnum("us.itin")

_NATIONAL = "national number"
_CAPITALS = "(?-i:(?<![a-z]))"  # after a label that is an everyday word in lower case
_MBI_LETTER = "[AC-HJKMNP-RT-Y]"
_MBI_SIGN = r"[AC-HJKMNP-RT-Y\d]"


def _row(meaning: str, title: str, labels: str, *forms: Digits | Layout | Recipe) -> Identifier:
    return Identifier(
        "ID",
        meaning,
        (title, title),
        labels,
        digits=tuple(form for form in forms if isinstance(form, Digits)),
        layouts=tuple(form for form in forms if isinstance(form, Layout)),
        stand_ins=tuple(form for form in forms if isinstance(form, Recipe)),
    )


ROWS = (
    _row(
        "a German tax number",
        "Steuer-ID",
        "steuer id(?:nr|entifikationsnummer)?; steuerliche identifikationsnummer; idnr; steuer(?:nummer| nr)",
        Digits((11,), _is_german_tax_id, language="de"),
        Recipe(r"\d{11}", is_valid=_is_german_tax_id),
    ),
    _row(
        "a German pension or health insurance number",
        "SV-Nummer",
        """sv NO; rv NO; sozialversicherungs NO; rentenversicherungs NO; versicherten NO; versicherungs NO; kvnr;
        krankenversicherten NO; krankenversicherungs NO""",
        Layout(_NATIONAL, SIX_DIGITS, r"\b\d\d ?[0-3]\d[01]\d{3} ?[A-Z] ?\d\d ?\d\b"),
    ),
    _row(
        "a French social security or tax number",
        "NIR",
        "nir; secu; securite sociale; insee; carte vitale; numero fiscal; numero de secu; allocataire",
        Digits((15,), _is_nir, r"[12] \d\d [01]\d \d\d \d{3} \d{3} \d\d", language="fr"),
        Digits((13,), grouping=r"[12] \d\d [01]\d \d\d \d{3} \d{3}"),
        Recipe(r"\d{15}", is_valid=_is_nir),
    ),
    _row(
        "a Spanish identity number",
        "DNI",
        f"dni; d n i; nif; nie{_CAPITALS}; cedula; curp; nuss; seguridad social",
        Layout(
            _NATIONAL,
            r"[0-9][ -]?[A-Z]\b",
            r"(?<![\w.-])(?!(?:19|20)\d{6}[TZ])\d\d(\.?)\d{3}\1\d{3}[ -]?[A-Z](?![\w-])",
            (12, 2),
            _is_dni,
        ),
        Layout(_NATIONAL, SIX_DIGITS, r"\b[XYZ][ -]?\d{7}[ -]?[A-Z]\b"),
        Recipe(r"\d{8}[A-Z]", is_valid=_is_dni),
        Recipe(r"([XYZ])\d{7}[A-Z]", r"\1", _is_nie),
    ),
    _row(
        "an Italian tax code",
        "Codice fiscale",
        "codice fiscale; cod fisc; c f(?=[.:]); tessera sanitaria; partita iva; p iva",
        Layout(
            _NATIONAL,
            r"[0-9](?<=[A-Za-z]\d)\d ?[A-Za-z]\d\d",
            r"(?i)\b[a-z]{3} ?[a-z]{3} ?\d\d[a-ehlmprst][0-7]\d ?[a-z][\dlmnp-v]{3} ?[a-z]\b",
            reach=(10, 12),
            needs=r"[A-Za-z] ?\d\d[A-Za-z]\d\d",
        ),
        Recipe(r"[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]", is_valid=_is_codice_fiscale),
    ),
    _row(
        "a Polish personal number",
        "PESEL",
        "pesel(?:u|em)?",
        Digits((11,), _is_pesel, language="pl"),
        Recipe(r"\d{11}", is_valid=_is_pesel),
    ),
    _row(
        "a Polish tax number",
        "NIP",
        "nip",
        Digits((10,), _is_nip, language="pl"),
        Recipe(r"\d{10}", is_valid=_is_nip),
    ),
    _row(
        "a Ukrainian taxpayer or register number",
        "РНОКПП",
        "ипн; рнокпп; унзр; идентификацийн~ (?:код|номер)~; податков~ номер~; ид код",
        Digits((10,), _is_rntrc, language="uk"),
        Layout(_NATIONAL, SIX_DIGITS, r"\b(?:19|20)\d\d[01]\d[0-3]\d-\d{5}\b", label_within=60),
        Recipe(r"\d{10}", is_valid=_is_rntrc),
    ),
    _row(
        "a US Social Security or taxpayer number",
        "SSN",
        f"ssn; social security; itin; ein{_CAPITALS}",
        Layout(
            _NATIONAL,
            r"-[0-9]{2}-[0-9]{4}",
            r"(?<![\w./-])\d{3}-\d\d-\d{4}(?![\w-])",
            reach=(5, 2),
            is_valid=lambda digits: _is_ssn(digits) or _is_itin(digits),
        ),
        Recipe(r"\d{9}", is_valid=_is_ssn),
    ),
    _row(
        "a US Medicare number",
        "MBI",
        "medicare; medicaid; mbi; uscis; alien NO",
        Layout(
            _NATIONAL,
            r"[0-9](?<=[A-Z]{2}\d)\d\b",
            rf"\b[1-9]{_MBI_LETTER}{_MBI_SIGN}\d-?{_MBI_LETTER}{_MBI_SIGN}\d-?{_MBI_LETTER}{{2}}\d\d\b",
            reach=(12, 2),
            needs=r"\d-?[A-Z]{2}\d\d\b",
        ),
    ),
)
