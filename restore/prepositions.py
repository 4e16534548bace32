"""Finds a Russian preposition whose form depends on the value after it: «о Нине» but «об Анне», «со Светой»."""

import re

from nymgate.language.forms import preposition_before

KINDS = frozenset({"PERSON", "ORG", "ADDRESS", "LOCATION", "PUBLIC_PERSON", "PUBLIC_ORG"})
"""The types whose values can begin with a Russian word."""

_WORD = r"(?<![\w.-])(?:[оО](?:бо?)?|[сСвВкК]о?)"
_SIGNS = r" [*«]{0,3}"
_WHOLE = re.compile(rf"{_WORD}{_SIGNS}\Z")
_UNFINISHED = re.compile(rf"{_WORD}(?:{_SIGNS})?\Z")
_LONGEST = len("обо **«")


def start_of(text: str, start: int, end: int, may_go_on: bool = False) -> int:
    """Where the preposition begins that `text[start:end]` ends in, or else `end`."""
    match = (_UNFINISHED if may_go_on else _WHOLE).search(text, max(start, end - _LONGEST), end)
    return match.start() if match else end


def fitted(written: str, value: str) -> str:
    """The preposition, with the signs that were written after it, in the form that the value needs."""
    word, space, signs = written.partition(" ")
    return preposition_before(word, value) + space + signs
