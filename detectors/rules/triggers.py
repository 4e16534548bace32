"""Tells which rules can match in a text, so that the others cost nothing.

The triggers are compiled into three RE2 automata, whose time does not depend on how many there are.
"""

import re
from functools import cache

import re2

from nymgate.language.spelling import is_cyrillic

_PIECE = re.compile(r"\[(?:\\.|[^\]])+\]|\\.")
_NOT_ASCII = r"\x{80}-\x{10ffff}"
_WIDER = {r"\w": rf"\w{_NOT_ASCII}", r"\s": rf"\s\v\x1c-\x1f{_NOT_ASCII}"}

_patterns: dict[str, int] = {}


def trigger(pattern: str) -> int:
    r"""Adds a pattern, and returns the number by which `find_triggers` reports it.

    It has no lookaround, possessive repetition or verbose flag, and no `\w` or `\s` in a negated class. Keep it short:
    a repetition that runs over ordinary words multiplies the automaton's states.
    """
    return _patterns.setdefault(pattern, len(_patterns))


def find_triggers(text: str) -> set[int]:
    """The triggers that the text has, and perhaps a few more."""
    data, found = text.encode(errors="replace"), set[int]()
    for automaton, numbers in _automata(len(_patterns)):
        matched = automaton.Match(data) or []
        matched.remove(len(numbers))  # RE2 reports a failure as no match at all, and then this raises.
        found.update(map(numbers.__getitem__, matched))
    return found


@cache
def _automata(count: int) -> list[tuple[re2.Set, list[int]]]:
    """The automata, each with its triggers' numbers. A single one would need several times the memory and time."""
    groups: dict[str, list[str]] = {}
    for pattern in list(_patterns)[:count]:
        about = "Russian" if is_cyrillic(pattern) else "digits" if re.search(r"0-9|\\d", pattern) else "words"
        groups.setdefault(about, []).append(pattern)
    return [(_compile(group), [_patterns[pattern] for pattern in group]) for group in groups.values()]


def _compile(patterns: list[str]) -> re2.Set:
    """The last pattern of the automaton is an empty one, which every text has."""
    automaton = re2.Set.SearchSet()
    for pattern in (*patterns, ""):
        automaton.Add(_widened(pattern))
    automaton.Compile()
    return automaton


def _widened(pattern: str) -> str:
    """RE2 knows only ASCII's letters and spaces. This matches wherever the pattern does in Python.

    Digits need no widening, since a `View` has made them ASCII.
    """

    def widen(piece: re.Match[str]) -> str:
        if piece[0] == r"\b":
            return piece[0] if pattern.isascii() else ""
        wider = re.sub(r"\\.", lambda escape: _WIDER.get(escape[0], escape[0]), piece[0])
        return f"[{wider}]" if piece[0] in _WIDER else wider

    return _PIECE.sub(widen, pattern)
