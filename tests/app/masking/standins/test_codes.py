import pytest
from stdnum import iban, luhn
from stdnum.ru import inn

from tests.app.masking.standins.chat import Chat


@pytest.mark.parametrize("key", ["one", "two", "three"])
@pytest.mark.parametrize(
    ("kind", "value", "is_valid"),
    [
        ("IBAN", "GB83 WEST 1234 5698 7654 32", iban.is_valid),
        ("CARD", "4929123456789016", luhn.is_valid),
        ("INN", "500100732250", inn.is_valid),
    ],
)
def test_an_invalid_number_gets_an_invalid_stand_in(key, kind, value, is_valid):
    [fake] = Chat(key).stand_ins(f"‹{kind}:{value}›")
    assert "[" not in fake
    assert not is_valid(value)
    assert not is_valid(fake)


@pytest.mark.parametrize(
    "layout", ["Серия: {} {}, номер: {}", "серия {}{} № {}", "СЕРИЯ {} {} № {}", "Series {} {}, number {}"]
)
def test_a_passports_series_is_restored(layout):
    chat = Chat()
    fake = chat.send("‹PASSPORT:45 10 123456›").split()
    assert chat.restore(layout.format(*fake)) == layout.format("45", "10", "123456")
