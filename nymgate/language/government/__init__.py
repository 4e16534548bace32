"""Chooses the grammatical case of a Russian name from the words around it."""

from typing import Literal, get_args

from nymgate.language.government.context import tokens_after, tokens_before
from nymgate.language.government.network import network
from nymgate.language.government.rules import allowed_cases
from nymgate.types import EDGE

__all__ = ["Case", "choose_case"]

Case = Literal["nom", "gen", "dat", "acc", "ins", "loc"]

_CASES: tuple[Case, ...] = get_args(Case)
# Cases in which most names look the same. A doubt between them seldom shows.
_TWINS: dict[str | None, tuple[int, int]] = {
    "m": (_CASES.index("gen"), _CASES.index("acc")),
    "f": (_CASES.index("dat"), _CASES.index("loc")),
}
_TWIN_SHARE = 0.9
_SURE = 0.998
_LEAST = 1e-12  # so that an allowed case always has some chance


def choose_case(before: str, after: str, is_final: bool, gender: Literal["m", "f"] | None) -> Case | None:
    """The case of the name between `before` and `after`, or None to see more (never when `is_final`)."""
    left, right = tokens_before(before), tokens_after(after)
    allowed = allowed_cases(left)
    is_allowed = [case in allowed for case in _CASES]
    if len(allowed) == 1:
        return _CASES[is_allowed.index(True)]
    chances = (network().chances(left, right, gender) + _LEAST) * is_allowed
    chances /= chances.sum()
    if twins := _TWINS.get(gender):
        chances[list(twins)] += _TWIN_SHARE * chances[list(reversed(twins))]
    if is_final or right[0] == EDGE or chances.max() >= _SURE:
        return _CASES[chances.argmax()]
    return None
