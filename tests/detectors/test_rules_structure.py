"""Form labels, keys and column headers give their values a kind."""

import pytest

from nymgate.detectors.rules import Rules
from tests.marking import remark


@pytest.mark.parametrize(
    "marked",
    [
        "ФИО: ‹PERSON:Орехов Лев Ильич›",
        "ФИО: ‹PERSON:Пушкин А.С.›",
        "ФИО: ‹PERSON:Ли›",
        "фио: ‹PERSON:мамедов рашад оглы›",
        "**Surname:** ‹PERSON:van der Berg›",
        "Surname: ‹PERSON:Rudd› First name: ‹PERSON:Nick›",
        "Full name: ‹PERSON:Denzil K. Trewick jr›",
        "Name: ‹PERSON:Isaac Newton›",
        "Patient: ‹PERSON:RUDD, Ann› DOB: ‹DOB:03-Nov-1944›",
        '{"firstName": "‹PERSON:Ann›", "last_name": "‹PERSON:O\'Neil›"}',
        "name: ‹PERSON:Ann›\nphone: ‹PHONE:07700 900123›",
        "Surname:\n‹PERSON:Rudd›\nForename:\n‹PERSON:Ann›",
        "name: ‹PERSON:Орехов Лев Ильич›",
        "Пользователь: ‹PERSON:ЗиминаМП›",
        "Patient Name:\t‹PERSON:Ian Rudd›\tWard:\t4\nBlood Pressure\t120/80\tHeart Rate\t72",
        "<surname>‹PERSON:Rudd›</surname>",
        "| Поле | Значение |\n|---|---|\n| Фамилия | ‹PERSON:Орехов› |",
    ],
)
def test_a_label_makes_a_name(marked):
    assert remark(marked, Rules().find) == marked


@pytest.mark.parametrize(
    "marked",
    [
        "name: get_weather",
        "- name: Run Tests",
        "Product name: Blue Mug",
        "ФИО: ____________",
        "ФИО: [PERSON_1]",
        "Surname: PERSON_1",
        "Surname:\nForename:",
        "first_name: str",
        "first_name = models.CharField()",
        "last_name: Optional[str]",
        "Фамилия Имя Отчество",
        "Customer: Hello Sir",
        "Client: Google Chrome",
        "if surname:\n    return it",
        "| ФИО | Должность |",
    ],
)
def test_a_label_without_a_name(marked):
    assert remark(marked, Rules().find) == marked


@pytest.mark.parametrize(
    "marked",
    [
        'name,dob,dept\n‹PERSON:Ann Rudd›,‹DOB:03/11/1984›,Sales\n"‹PERSON:Pell, Tom›",‹DOB:1990-01-02›,IT',
        "ФИО;Табельный номер;Оклад\n‹PERSON:Коваль›;‹ID:0417›;85000",
        "Surname\tSort code\tJoined\n‹PERSON:Rudd›\t‹ACCOUNT:20-00-00›\t03/11/2014",
        "| Клиент | Паспорт |\n|---|---|\n| ‹PERSON:Коваль Ольга› | ‹PASSPORT:4510123456› |\n\nПроверь",
        "Номер клиента;Статус\n‹ID:5512›;новый",
        "Customer,Total\n‹ORG:Harbour Foods›,120",
        "INSERT INTO t (surname, password) VALUES ('‹PERSON:Rudd›', '‹SECRET:kettle›'), ('‹PERSON:Pell›', NULL)",
        "I have surname, dob, phone\nand want one, then two, then three",
        "name,price\nBlue Mug,4.50",
        "from auth import token, password\nfrom http import Client, Server2Protocol",
    ],
)
def test_columns(marked):
    assert remark(marked, Rules().find) == marked
