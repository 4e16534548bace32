"""Pieces of pattern that several rules share."""

import re

UNIT = re.compile(
    r"""(?:[.,]\d\d)?[ ]?(?:[%₽£$€]|(?:руб\w*|р\.|коп|тыс\w*|млн|млрд|долл\w*|евро|шт|штук|кг|км|мг|мл|раз|раза|лет|года?
    |дн(?:я|ей)|месяц\w*|час(?:а|ов)|минут\w*|человек|байт\w*|символ\w*|rub|gbp|usd|eur|pounds?|quid|dollars|euros
    |million|billion|bytes|[kmg]i?b|ms|kg|km|mg|ml|miles|times|years|months|weeks|days|hours|minutes|seconds|people
    |rows|records|items|units|points|characters|chars|digits|tokens)(?!\w))""",
    re.IGNORECASE | re.VERBOSE,
)
"""What follows an amount."""
