"""Dates, addresses, organisations and name shapes."""

import pytest

from nymgate.detectors.rules import Rules
from tests.marking import remark


@pytest.mark.parametrize(
    "marked",
    [
        "DOB: ‹DOB:03/11/1984›, seen 04/02/2024",
        "born on ‹DOB:3rd of March 1984›",
        "dateOfBirth: ‹DOB:1984-03-03›",
        "date of birth ‹DOB:the third of march nineteen eighty four› lives alone",
        "‹DOB:3 March 1984› (DOB)",
        "‹DOB:12.05.1984› г.р., принят 01.02.2020",
        "‹DOB:1984› года рождения",
        "родилась ‹DOB:пятого мая тысяча девятьсот восемьдесят четвёртого›",
        "дата рождения ребёнка: ‹DOB:1 июня 2019›",
        "Ильин Пётр, ‹DOB:12.05.1984›, водитель",
        "Darwin was born on 12 February 1809.",
        "born in May and married on 2 June 2010",
        "The Berlin Wall, 9 November 1989.",
    ],
)
def test_dates_of_birth(marked):
    assert remark(marked, Rules().find) == marked


@pytest.mark.parametrize(
    "marked",
    [
        "Send it to ‹ADDRESS:Flat 2, 14 Alder Row, Leeds LS6 2QT› please",
        "‹ADDRESS:14 Alder Road\nHeadingley\nLeeds\nLS6 2QT›\nDear Sir",
        "at ‹ADDRESS:7 Mill Lane, Stoke-on-Trent›.",
        "‹ADDRESS:Rose Cottage, Back Lane, Ely CB7 4AA›",
        "near ‹ADDRESS:SW1A 1AA› or ‹ADDRESS:ls6 2qt›",
        "по адресу: ‹ADDRESS:170100, Тверская обл., г. Тверь, ул. Советская, д. 5, корп. 2, кв. 17›. Прошу",
        "‹ADDRESS:Казань, Московский проспект, 12-45›",
        "‹ADDRESS:с. Никольское, д. 4›",
        "Адрес: ‹ADDRESS:Энгельс, Тельмана 150›",
        "pick up from ‹ADDRESS:30 tanners rd› at six",
        "it narrows to 2 lane road, with 3 very close calls",
        "zip: ‹ADDRESS:94103›",
        "ZIP: ‹ADDRESS:3520›, postcode ‹ADDRESS:1012 AB›, PLZ ‹ADDRESS:8001›",
        "zip 2000 files, zip: 1500 MB, zip: 2026-03-04",
        "2 High Court judges, an M2 8GB laptop, the S3 2nd edition",
        "IP address: Server 2",
        "площадь Франции 643 801 км, проспект Мира в 1957 году",
    ],
)
def test_addresses(marked):
    assert remark(marked, Rules().find) == marked


@pytest.mark.parametrize(
    "marked",
    [
        "в ‹ORG:ГБУЗ «Больница № 4 им. Н. А. Семашко» (г. Тверь)› вчера",
        "‹ORG:ООО «Торговый дом «Север»›, далее Поставщик",
        '‹ORG:ООО "Ромашка"› и ‹ORG:ООО Вектор› спорят',
        "‹ORG:Общество с ограниченной ответственностью «Луч»›",
        "‹ORG:МБОУ СОШ № 5 г. Твери›",
        "Ask ‹ORG:Tamar Joinery Ltd› and ‹ORG:Pell & Sons (Leeds) Limited›.",
        "Employer: ‹ORG:Harbour Foods›",
        "р/с ‹ACCOUNT:40817810099910004312› в ПАО Сбербанк, БИК 044525225",
        "Как открыть ООО на УСН? Что с акциями ПАО «Газпром»?",
        "Caparo Industries Ltd v Dickman [1990] UKHL 2",
        "A Private Limited Company, INCLUDING BUT NOT LIMITED TO",
    ],
)
def test_organisations(marked):
    assert remark(marked, Rules().find) == marked


@pytest.mark.parametrize(
    "marked",
    [
        "Dear Mrs ‹PERSON:Penrose›,",
        "Mr ‹PERSON:Rudd›'s number is ‹PHONE:07700 900123›",
        "Уважаемый ‹PERSON:Лев Ильич›!",
        "Выдана ‹PERSON:Орехову Льву Ильичу›, СНИЛС ‹SNILS:112-233-445 95›",
        "в лице директора ‹PERSON:Зиминой М. П.›",
        "ИП ‹PERSON:Коваль И. С.›",
        "Why is Mr Darcy so proud?",
        "Когда А. С. Пушкин встретил Николая Васильевича Гоголя?",
        "June starts in June.",
    ],
)
def test_name_shapes_need_a_party(marked):
    assert remark(marked, Rules().find) == marked


@pytest.mark.parametrize(
    "marked",
    [
        "due ‹DATE:12 March 2024›, ‹DATE:March 3rd, 2025› or ‹DATE:2024-03-12›",
        "от ‹DATE:«5» мая 2023› г. и ‹DATE:05.06.23›",
        "дело № ‹REFERENCE:А40-12345/2023›, ОГРН ‹REFERENCE:1027700132195›",
        "application no. ‹REFERENCE:36022/97›, company number ‹REFERENCE:01234567›",
        "Python 3.11.4 in June; 3 may fail; tax year 2023/24",
    ],
)
def test_strict_kinds(marked):
    assert remark(marked, Rules().find, strict=True) == marked
