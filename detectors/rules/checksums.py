"""Whether a value without its separators can be a given number. Each adds the issuer's structure to the check digit."""

import re

from stdnum import iban, luhn
from stdnum.gb import nhs
from stdnum.ru import inn

_CARD = re.compile(r"(?:[4-6]\d|2[2-7]|35|8[16])\d{14}|(?:6\d|22)\d{16,17}|4\d{18}|3[47]\d{13}|3[068]\d{12}")
# A client's balance-sheet account, then the currency. A bank's own (301...) is a bank code.
_ACCOUNT = re.compile(r"(?:4[0-7]\d{3}(?:810|643|840|978|156|826)|40[78]\d{5}|423\d{5})\d{12}")


def is_card(digits: str) -> bool:
    """A payment card: a known network's prefix and length, and the Luhn digit."""
    return bool(_CARD.fullmatch(digits) and luhn.is_valid(digits))


def is_iban(compact: str) -> bool:
    """An IBAN of any country. A British one is plain enough to need no check digits."""
    if len(compact) < 15 or sum(map(str.isdigit, compact)) < 10:
        return False
    return bool(re.fullmatch(r"GB\d\d[A-Z]{4}\d{14}", compact) or iban.is_valid(compact, check_country=False))


def is_snils(digits: str) -> bool:
    """Nine digits weighted 9 to 1, modulo 101, where 100 is written 00."""
    total = sum(int(digit) * weight for digit, weight in zip(digits, range(9, 0, -1), strict=False))
    return len(digits) == 11 and total % 101 % 100 == int(digits[9:])


def is_inn(digits: str) -> bool:
    """An INN of 10 or 12 digits. No region has the code 00."""
    return not digits.startswith("00") and bool(inn.is_valid(digits))


def is_ogrnip(digits: str) -> bool:
    """The check is the last digit of the remainder by 13; python-stdnum 2.2 rejects remainders of 10 to 12."""
    return len(digits) == 15 and digits[0] == "3" and int(digits[:14]) % 13 % 10 == int(digits[14])


def is_ogrn(digits: str) -> bool:
    """A Russian company's registration number: the last digit of the remainder by 11."""
    return len(digits) == 13 and digits[0] in "15" and int(digits[:12]) % 11 % 10 == int(digits[12])


def is_oms(digits: str) -> bool:
    """The check digit of a 16-digit policy works out the same as Luhn's."""
    return len(digits) == 16 and bool(luhn.is_valid(digits))


def is_account(digits: str) -> bool:
    """A Russian bank account. Its check digit depends on the bank's code, so the structure has to do."""
    return bool(_ACCOUNT.fullmatch(digits))


def is_nhs(digits: str) -> bool:
    """An NHS number, or a Scottish CHI number, which shares its check digit."""
    return bool(nhs.is_valid(digits))
