"""Edits Excel's formulas and sheet names together, so that references stay valid."""

import re
from collections.abc import Callable, Iterable
from itertools import count

from nymgate.app.files.texts import Piece, Role, Texts

_TOKEN = re.compile(
    r"""
    --"(?P<masked_number>\[[\w.]++\])"
    | "(?P<string>(?:[^"]|"")*+)"
    | \#[A-Z/0]++[!?]?
    | (?:'(?:\[\d++\])?(?P<quoted>(?:[^']|'')++)'|(?:\[\d++\])?(?P<bare>[\w.]++(?::[\w.]++)?))!
    | [\w.]++\( | (?:TRUE|FALSE)\b
    | (?P<cell>\$?[A-Z]{1,3}\$?\d{1,7}\b(?![_.]) | \$?[A-Z]{1,3}:\$?[A-Z]{1,3}\b | \$?\d++:\$?\d++)
    | (?P<number>\d{6,}+)(?![.Ee]) | \d[\d.]*+(?:[Ee][+-]?\d++)?
    | \[(?P<column>[^\[\]\#][^\[\]]*+)\] | \[\#[^\]]*+\]
    | (?P<name>[^\W\d][\w.]*+)
    """,
    re.VERBOSE,
)
_VOLATILE = re.compile(r"\b(?:RAND|RANDBETWEEN|NOW|TODAY)\(")
_OTHER_WORKBOOK = re.compile(r"'?(\[\d+\])")
_NOT_IN_A_SHEET_NAME = re.compile(r"[\[\]:*?/\\]|^'|'$")
_BARE_SHEET_NAME = re.compile(r"(?![A-Za-z]{1,3}\d+\Z|(?i:R\d*C\d*)\Z)[^\W\d]\w+")
_LONGEST_SHEET_NAME = 31


def is_constant(formula: str) -> bool:
    """Whether it spells out its own result, as `DATE(1985,3,12)` does."""
    is_fixed = bool(formula) and not _VOLATILE.search(formula)
    return is_fixed and not any(token.lastgroup in ("cell", "column", "name") for token in _TOKEN.finditer(formula))


class Formulas:
    def __init__(self, sheets: Iterable[str], texts: Texts) -> None:
        self._texts = texts
        self._sheets = {name: texts.note(name, Role.LINK) for name in sheets}
        self._formulas: list[tuple[str, Callable[[str], object]]] = []
        self._pieces: dict[str, Piece] = {}

    def add(self, formula: str, put: Callable[[str], object]) -> None:
        self._formulas.append((formula, put))
        for token in _TOKEN.finditer(formula):
            match kind := token.lastgroup:
                case "string" | "number" | "masked_number":
                    self._pieces[token[0]] = self._texts.note(token[kind].replace('""', '"'))
                case "column" | "name":
                    self._pieces[token[0]] = self._texts.note(token[kind], Role.MARKUP)
                case "quoted" | "bare":
                    for name in _sheet_names(token):
                        self._sheets.setdefault(name, self._texts.note(name, Role.LINK))

    def put_back(self) -> dict[str, str]:
        """Write the formulas that change. Returns the new names of sheets."""
        used = {name.casefold() for name, item in self._sheets.items() if not item.is_edited}
        renamed = {name: _free_name(item.text, used) for name, item in self._sheets.items() if item.is_edited}
        for formula, put in self._formulas:
            if (edited := _TOKEN.sub(lambda token: self._written(token, renamed), formula)) != formula:
                put(edited)
        return renamed

    def _written(self, token: re.Match[str], renamed: dict[str, str]) -> str:
        if token.lastgroup in ("quoted", "bare") and not renamed.keys().isdisjoint(names := _sheet_names(token)):
            sheets = ":".join(renamed.get(name, name) for name in names)
            is_bare = token.lastgroup == "bare" and _BARE_SHEET_NAME.fullmatch(sheets)
            book = found[1] if (found := _OTHER_WORKBOOK.match(token[0])) else ""
            return f"{book}{sheets}!" if is_bare else f"'{book}" + sheets.replace("'", "''") + "'!"
        item = self._pieces.get(token[0])
        if not (item and item.is_edited):
            return token[0]
        if token.lastgroup == "column":
            return "[" + re.sub(r"[\[\]#']", r"'\g<0>", item.text) + "]"
        if token.lastgroup == "name":
            return as_name(item.text)
        if token.lastgroup in ("number", "masked_number") and item.text.isdecimal():
            return item.text
        # A double minus turns text into a number, and marks the place where restoring has to write one.
        return "--" * (token.lastgroup == "number") + '"' + item.text.replace('"', '""') + '"'


def as_name(text: str) -> str:
    """A defined name can hold no sign that a formula would act on."""
    return re.sub(r"[^\w.]", "_", text)


def _sheet_names(token: re.Match[str]) -> list[str]:
    return (token["bare"] or token["quoted"].replace("''", "'")).split(":")


def _free_name(wanted: str, used: set[str]) -> str:
    wanted = _NOT_IN_A_SHEET_NAME.sub("", wanted)
    endings = (f" ({number})" if number > 1 else "" for number in count(1))
    names = (wanted[: _LONGEST_SHEET_NAME - len(ending)] + ending for ending in endings)
    name = next(name for name in names if name and name.casefold() not in used)
    used.add(name.casefold())
    return name
