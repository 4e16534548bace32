"""Chooses the grammatical case of a Russian name from the words around it."""

import re
from typing import Literal

Case = Literal["nom", "gen", "dat", "acc", "ins", "loc"]

_GOVERNORS: dict[Case, str] = {
    "gen": "от для у без из до после против кроме вместо около",
    "dat": "к ко кому согласно благодаря передайте",
    "acc": "на за про через пригласите",
    "ins": "с со перед над между под",
    "loc": "о об обо при",
}
_CASES = {word: case for case, words in _GOVERNORS.items() for word in words.split()}


def choose_case(before: str, after: str, is_final: bool, gender: Literal["m", "f"] | None) -> Case | None:
    """The case of the name between `before` and `after`, or None to see more of what follows."""
    words = re.findall(r"\w+", before.lower())
    return _CASES.get(words[-1], "nom") if words else "nom"
