"""Chooses the grammatical case of a Russian name from the words around it."""

from nymgate.caches import remembered
from nymgate.language.government.context import tokens_after, tokens_before
from nymgate.language.government.network import ORGANISATION, network
from nymgate.language.government.rules import allowed_cases, follows_a_legal_form
from nymgate.language.lexicon import CASES, Case, Gender
from nymgate.types import EDGE

__all__ = ["choose_case"]

# Cases in which most names look the same. Confusing them seldom changes the spelling.
_TWINS: dict[str | None, tuple[int, int]] = {
    "m": (CASES.index("gen"), CASES.index("acc")),
    "f": (CASES.index("dat"), CASES.index("loc")),
}
_TWIN_SHARE = 0.9
_SURE = 0.999
_LEAST = 1e-12  # so that an allowed case always has some chance


def choose_case(
    before: str, after: str, is_final: bool, gender: Gender | None, is_organisation: bool = False
) -> Case | None:
    """The case of the name between `before` and `after`, or None to see more (never when `is_final`)."""
    left, allowed = _read_left(before)
    right = tokens_after(after)
    if is_organisation and follows_a_legal_form(left):
        return "nom"
    is_allowed = [case in allowed for case in CASES]
    if len(allowed) == 1:
        return CASES[is_allowed.index(True)]
    chances = (network().chances(left, right, ORGANISATION if is_organisation else gender) + _LEAST) * is_allowed
    chances /= chances.sum()
    if twins := _TWINS.get(gender):
        chances[list(twins)] += _TWIN_SHARE * chances[list(reversed(twins))]
    if is_final or right[0] == EDGE or chances.max() >= _SURE:
        return CASES[chances.argmax()]
    return None


@remembered(64)
def _read_left(before: str) -> tuple[list[str], frozenset[str]]:
    """The tokens before a name and the cases that they allow. A stream asks again for each word after the name."""
    left = tokens_before(before)
    return left, allowed_cases(left)
