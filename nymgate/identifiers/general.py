"""The identifiers that every country has."""

import re

from nymgate.identifiers import checksums
from nymgate.identifiers.row import SIX_DIGITS, Digits, Identifier, Layout, Recipe

_SORT_CODE = r"\d\d[\s.-]\d\d[\s.-]\d\d"
_PLATE_LETTER = "[АВЕКМНОРСТУХABEKMHOPCTYX]"
_SERIES_AND_NUMBER = Layout(
    "series and number",
    r"[нНnN№](?<=\s.)[^\s\d]{0,5}[\s:]{0,2}\d",
    r"""(?ix)(?<![\w.-])(?P<value>\d\d[ .-]?(?:\d\d|[а-я]{2})?),?\s{1,2}(?:номер|ном\.|№|no?\.?)[\s:]{0,2}
    (?P<value2>\d(?:[\s.-]?\d){5,6})(?![\w/-])""",
    needs=r"(?i)(?:номер|ном\.|№|no?\.?)[\s:]{0,2}\d(?:[\s.-]?\d){5}",
)


def _looks_like_a_vin(code: str) -> bool:
    """Only North American VINs have a check digit, so the mix of letters and digits has to do."""
    return sum(map(str.isalpha, code)) >= 3 and not re.fullmatch(r"[0-9A-F]+", code)


ROWS = (
    Identifier(
        "PHONE",
        "a phone number",
        ("Phone", "Телефон"),
        labels="""phones?; telephone; tel; mobile; mob; cell; cellphone; fax; landline; ddi; direct (?:line|dial);
            msisdn; whatsapp; contact NO; call (?:me|us|him|her|them) (?:on|at);
            ring (?:me|us|him|her|them) (?:on|at); телефон~; тел; моб; мобильн~; сотов~; факс~; ватсап~; вотсап~;
            звонит[еь]; позвонит[еь]; перезвонит[еь]""",
        digits=(Digits((10, 11, 12)),),
        marks_a_person=True,
        branch="CONTACT",
        aliases=tuple(
            """PHONE_NUMBER TELEPHONE TELEPHONE_NUMBER TELEPHONENUM TEL MOBILE MOBILE_NUMBER FAX FAX_NUMBER
            PRIVATE_PHONE ТЕЛЕФОН""".split()
        ),
        hipaa="Telephone numbers",
    ),
    Identifier(
        "CARD",
        "a payment card number",
        ("Card", "Карта"),
        labels="cards?; pan; visa; mastercard; amex; maestro; cc num(?:ber)?; карт(?:а|ы|е|у|ой); карточк~",
        digits=(Digits((14, 15, 16, 18, 19), checksums.is_card, r"[2-6]\d{3}([ -])\d{4}\1\d{4}\1\d{4}"),),
        layouts=(
            Layout("part of a card", r"[*xX•][*xX•] ?\d{4}", r"\b[2-6]\d{3} ?(?:\d\d)?[*xX•]{2}[*xX• ]{2,9}\d{4}\b"),
        ),
        stand_ins=(
            Recipe(r"4\d{15}(?:\d{3})?", "400000", checksums.is_card),
            Recipe(r"3[47]\d{13}", "378282", checksums.is_card),
            Recipe(r"220\d{13,16}", "220000", checksums.is_card),
            Recipe(r"\d{16}", "555555", checksums.is_card),
            Recipe(r"\d{13,19}", "4", checksums.is_luhn),
        ),
        is_quoted_by_ending=True,
        fewest_digits=6,
        branch="FINANCE",
        aliases=("CREDIT_CARD", "CREDIT_CARD_NUMBER", "CARD_NUMBER", "BANK_CARD", "DEBIT_CARD"),
        hipaa="Account numbers",
    ),
    Identifier(
        "IBAN",
        "an IBAN",
        ("IBAN", "IBAN"),
        labels="iban; ибан",
        layouts=(
            Layout(
                "mistyped IBAN",
                r" [0-9]{4} [0-9]{4}",
                r"\b[A-Z]{2}\d\d (?:[A-Z]{4}|\d{4})(?: \d{4}){2,6}+(?: \d{1,3})?\b",
                reach=(12, 30),
            ),
        ),
        stand_ins=(Recipe(r"([A-Z]{2})\d\d[A-Z\d]{11,30}", r"\1", checksums.has_iban_check_digits),),
        branch="FINANCE",
        aliases=("IBAN_CODE",),
        hipaa="Account numbers",
    ),
    Identifier(
        "ACCOUNT",
        "a bank account, with its sort code in the UK",
        ("Bank account", "Счёт"),
        labels="""account; acct; acc; a/c; sort(?: code)?; s/c; roll NO; счет(?:а|у|е|ом)?; р/сч?; р с; л/сч?; лс;
            расч~ сч~; лицев~(?: сч~)?; сберкнижк~""",
        digits=(Digits((20,), checksums.is_account), Digits((8, 14))),
        layouts=(
            Layout(
                "sort code and account",
                SIX_DIGITS,
                rf"(?<![\w.-])(?:{_SORT_CODE}[\s,./-]{{1,3}}\d{{8}}|\d{{8}}[ ,/]{{1,3}}\d\d-\d\d-\d\d)(?![\w-])",
            ),
            Layout("sort code", "ort[ _]?[Cc]ode|ORT.CODE", rf"(?i)sort.?code\W{{1,4}}(?P<value>{_SORT_CODE})(?!\d)"),
        ),
        stand_ins=(Recipe(r"(\d{8})\d{12}", r"\1"), Recipe(r"\d{14}", split=6)),
        is_quoted_by_ending=True,
        fewest_digits=6,
        branch="FINANCE",
        aliases=tuple(
            "ACCOUNT_NUMBER ACCOUNTNUM BANK_ACCOUNT BANK_NUMBER SORT_CODE ROUTING_NUMBER ABA_ROUTING_NUMBER".split()
        ),
        hipaa="Account numbers",
    ),
    Identifier(
        "PASSPORT",
        "a passport's series, number or division code",
        ("Passport", "Паспорт"),
        labels="""passports?; pasport; division code; паспорт~; пасп; загранпаспорт~; загран~; паспортн~ данн~;
            код~ подразделения; код подр; к/п""",
        digits=(Digits((9, 10)),),
        layouts=(
            _SERIES_AND_NUMBER,
            Layout(
                "passport",
                SIX_DIGITS,
                r"(?<![\w.,-])(?:(?<!\d )|(?<=\.\d{4} ))\d\d ?\d\d (?:№ ?)?\d{6}(?![\w-]| \d{3})",
            ),
            Layout(
                "series",
                "[еЕ][рР][иИ][яиЯИ]",
                r"(?i)\bсери[яи][\s:]{1,2}(?P<value>\d\d[\s.-]?\d\d)(?![\w.]\d|\w)",
                label_within=60,
            ),
            Layout("division code", r"-\d{3}\b", r"(?<![\w-])\d{3}-\d{3}(?![\w-])", label_within=160),
        ),
        stand_ins=(Recipe(r"\d{10}", split=4),),
        fewest_spoken=4,
        marks_a_person=True,
        aliases=("PASSPORT_NUMBER", "PASSPORTNUM", "ПАСПОРТ"),
        hipaa="Certificate and licence numbers",
    ),
    Identifier(
        "LICENCE",
        "a driving licence",
        ("Driving licence", "Вод. права"),
        labels="""driving licen[cs]e; driver'?s? licen[cs]e; driver NO; licen[cs]e NO; dvla; dl NO;
            водительск~(?: удостоверени~| прав~)?; вод уд~; в/у; ву; права; прав NO""",
        digits=(Digits((10,)),),
        layouts=(
            _SERIES_AND_NUMBER,
            Layout(
                "UK licence",
                SIX_DIGITS,
                r"(?i)\b[a-z][a-z9]{4} ?\d[0156]\d[0-3]\d\d ?[a-z][a-z9] ?\d[a-z]{2}(?: ?\d\d)?\b",
            ),
        ),
        fewest_digits=6,
        marks_a_person=True,
        aliases=tuple(
            "LICENSE DRIVER_LICENSE DRIVERS_LICENSE DRIVING_LICENCE DRIVERLICENSENUM MEDICAL_LICENSE".split()
        ),
        hipaa="Certificate and licence numbers",
    ),
    Identifier(
        "PLATE",
        "a vehicle's registration plate",
        ("Number plate", "Госномер"),
        labels="""plate; number plate; licen[cs]e plate; reg; vrm; vrn; car is; vehicle reg(?:istration)?;
            car reg(?:istration)?; registration (?:mark|plate); госномер~; гос (?:рег )?(?:номер|знак)~; грз; г/н;
            регистрационн~ знак~; номерн~ знак~; номер~ (?:машины|автомобиля|авто|тс)""",
        layouts=(
            Layout(
                "Russian plate",
                rf"[0-9](?<=\d{{3}}) ?(?i:{_PLATE_LETTER}){{2}}(?![^\W\d])",
                rf"(?i)\b{_PLATE_LETTER} ?\d{{3}} ?{_PLATE_LETTER}{{2}}(?:[ /|]?\d{{2,3}}(?: ?rus)?|(?<=\d..))\b",
                reach=(6, 12),
                needs=rf"(?i){_PLATE_LETTER} ?\d{{3}} ?{_PLATE_LETTER}{{2}}",
            ),
            Layout(
                "UK plate",
                r"[0-9](?<=[A-Za-z]\d)\d ?[A-Za-z]{3}\b",
                r"(?i)(?<![\w/+-])[a-hj-pr-y]{2}[0-25-7]\d ?[a-hj-pr-z]{3}(?![\w/+=-])",
                reach=(3, 2),
                needs=r"\b[A-Za-z]{2}\d\d ?[A-Za-z]{3}\b",
            ),
            Layout(
                "older or foreign plate",
                r"[0-9](?:[ -]?[A-ZА-Я]{1,3}\b|(?<=[A-Z] .))",
                r"""(?x)(?<![\w/+.-])(?:
                  (?P<suffix>[A-Z]{3}[ ]\d{3}[A-HJ-NPR-TV-Y]) | [A-Z]{3}[ ]?\d{1,3}[A-HJ-NPR-TV-Y]   # UK, 1963 to 1983
                | [A-HJ-NPR-TV-Y]\d{1,3}[ ]?[A-Z]{3} | [A-Z](?:[A-Z]Z|I[A-Z])[ ]\d{3,4}  # to 2001, Northern Ireland
                | [A-Z]{1,3}-[A-Z]{1,2}[ ]\d{1,4} | [A-Z]{2}[ -]?\d{3}[ -]?[A-Z]{2}      # Germany, France and Italy
                | \d{4}[ -]?[B-DF-HJ-NP-TV-Z]{3} | [A-ZА-Я]{2}[ ]?\d{4}[ ]?[A-ZА-Я]{2}   # Spain, Ukraine
                )(?![\w/+=-]|\.\d)""",
                reach=(10, 6),
                needs=r"[0-9][ -]?[A-ZА-Я]|[A-Z] [0-9]",
            ),
        ),
        aliases=("LICENSE_PLATE", "NUMBER_PLATE", "VEHICLE_REGISTRATION"),
        hipaa="Vehicle identifiers and plates",
    ),
    Identifier(
        "VIN",
        "a vehicle identification number",
        ("VIN", "VIN"),
        labels="vin; chassis; вин; номер~ (?:кузова|шасси|двигателя)",
        layouts=(
            Layout(
                "VIN",
                r"[0-9][0-9]{3}(?<=[A-Z\d]{12})",
                r"\b[A-HJ-NPR-Z0-9]{13}\d{4}\b",
                is_valid=_looks_like_a_vin,
                needs=r"[A-Z\d]{13}\d{4}",
            ),
        ),
        stand_ins=(Recipe(r"[A-HJ-NPR-Z\d]{17}", is_valid=checksums.is_vin, digit_at=8),),
        fewest_digits=4,
        aliases=("VEHICLE_ID", "VEHICLE_IDENTIFIER"),
        hipaa="Vehicle identifiers and plates",
    ),
)

CATCH_ALLS = (
    Identifier(
        "ID",
        "any other document or number tied to a person",
        ("Other ID", "Другой номер"),
        labels="""tax id; tin; mrn; upn; uln; urn; crn; pnc; brp; ghic; ehic; cscs; dbs;
            gmc; nmc(?: pin)?; hcpc; gphc; sia; cos NO; uan; gwf; prn; mpan; mprn; imei; iccid; rio; emis; ucas;
            pps; ppsn; slc; share code; national id; identity (?:card|document); id (?:card|NO); birth certificate;
            residence permit; military id; gateway (?:user )?id; home office NO; hospital NO; hosp NO; unit NO;
            works NO; clock NO; personnel NO; personal NO; payroll; medical record; record NO; service NO;
            prison NO; blue badge; clubcard; frequent flyer; council tax NO; your ref(?:erence)?;
            my ref(?:erence)?; certificate NO; document NO; doc NO; tab NO; emp NO; cust NO; polis; bus pass;
            railcard; oyster; nectar; pnr; emp; smartcard; gas safe; club NO; collar NO; epaye; табельн~; таб NO;
            таб; полис~; дмс; осаго; каско; военн~ билет~; военник~; свидетельств~ о (?:рождении|браке);
            свидетельств~; св во(?: о рождении)?; удостоверени~; стс; птс; эптс; внж; рвп; вид~ на жительство; иин;
            пинфл; миграционн~ карт~; медкарт~; медицинск~ карт~; амб карт~; мед карт~; истори~ болезни; и/б;
            зачетк~; зачетн~ книжк~; студенческ~; студак~; трудов(?:ая|ой|ую)(?: книжк~)?; личн~ (?:номер|дел)~;
            эмк; ипра; приписн~; повестк~; студ NO; истори[яи] NO; пенсионн~ дел~; актов~ запис~; страховк~;
            больничн~(?: лист~)?; элн; лист~ нетрудоспособности; диплом~; аттестат~; абонемент~; пропуск~;
            медкнижк~; выплатн~ дел~; кредитн~ договор~; номер~ документа""",
        digits=(Digits((9, 10, 11, 12, 16)),),
        layouts=(
            Layout("birth certificate", SIX_DIGITS, r"\b[IVXLХИ1]{1,5} ?- ?[А-Я]{2},? ?(?:№|номер|N)? ?\d{6}\b"),
            Layout("military ID", SIX_DIGITS, r"\b[А-Я]{2} ?(?:№|номер)? ?\d{7}\b", label_within=60),
        ),
        fewest_digits=4,
        aliases=tuple("IDENTIFIER ID_NUMBER ID_NUM ID_CARD IDCARDNUM IDENTITY_CARD NATIONAL_ID CODE UUID".split()),
        hipaa="Any other unique number or code",
    ),
    Identifier(
        "REFERENCE",
        "a company or court case number",
        ("Reference", "Рег. номер"),
        labels="""company (?:reg(?:istration)? |registered )?NO; companies house; registered NO; charity NO; vat;
            case NO; ogrn; огрн; окпо; дел[оау] NO; исполнительн~ производств~""",
        layouts=(
            Layout("OGRN", "[0-9][0-9]{12}", r"\b\d{13}\b", is_valid=checksums.is_ogrn),
            Layout(
                "case number",
                r"[0-9](?:/\d\d|\d{5})",
                r"""(?x)(?<![\w/.-])(?:
                  [АA]\d\d-\d{1,6}/(?:20)?\d\d | \d\d?[а-я]?-\d{1,6}(?:/\d{1,3})?/20\d\d  # Russian courts
                | \d{1,7}/\d\d/\d{5}-ИП | \d\d[A-Z]{2}\d{4}-\d\d-\d{4}-\d{6}-\d\d         # enforcement, a case's UID
                | [A-Z]{2}-20\d\d-\d{6} | \d{7}/20\d\d | \d\d/\d{4,5}/[A-Z]{2,5}          # UK courts and planning
                | \d{3,5}/\d\d                                                            # Strasbourg
                | (?:SC|NI|OC)\d{6}                                                       # Companies House
                )(?![\w/])""",
            ),
        ),
        stand_ins=(Recipe(r"[15]\d{12}", "1", checksums.is_ogrn), Recipe(r"\d{10}", is_valid=checksums.is_inn)),
        fewest_digits=4,
        aliases=("CASE_NUMBER", "COMPANY_NUMBER", "COMPANY_REGISTRATION", "OGRN"),
    ),
)
"""The rows for numbers that have no type of their own."""
