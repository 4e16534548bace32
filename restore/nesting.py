"""Follows code inside code, such as SQL in a here-document in a JavaScript string, as a reply grows."""

import re
from collections.abc import Callable
from typing import NamedTuple

from nymgate.restore import syntax
from nymgate.restore.quoting import Open
from nymgate.restore.shell import shell

_READERS: dict[str, Callable[[str, str], Open]] = {
    "shell": shell,
    "sql": syntax.sql,
    "python": syntax.python,
    "javascript": syntax.javascript,
    syntax.TOOL_SCRIPT: syntax.tool_script,
    "json": syntax.json,
    "html": syntax.html,
    "csv": syntax.csv,
    "yaml": syntax.yaml,
    "sed": syntax.sed,
    "patch": syntax.patch,
}
_DEEPEST = 8
_KEPT = 400  # characters at the end of a long line
_PIECE = re.compile(r"(?s).{400,}?(?<!\\)[ ,]")
_BREAK_OR_ESCAPE = re.compile(r"(?s)\\.|\n")


class Layer(NamedTuple):
    language: str
    line: str
    """The last line of this layer's code."""
    is_file: bool
    """This code is the text of a file, as opposed to a command or a patch that carries one."""
    open: Open


class Nesting:
    """Each finished line is read once, after the first text that led to the same state.

    Only the last line is read again for each value in it. A long line is shortened in the same way, piece by piece, so
    the cost is linear in the length of the code.
    """

    def __init__(self, language: str, is_file: bool) -> None:
        self.language = language
        self._is_file = is_file
        self._breaks = ("\n", r"\n") if language == syntax.TOOL_SCRIPT else ("\n",)
        self._start = ""
        self._line = ""
        self._starts = {self._state(""): ""}
        self._starts_of_line: dict[tuple[object, ...], str] = {}

    def add(self, text: str) -> None:
        text, position = self._line + text, 0
        for sign in _BREAK_OR_ESCAPE.finditer(text):
            if sign[0] in self._breaks:
                code, position = self._start + text[position : sign.end()], sign.end()
                self._start = self._starts.setdefault(self._state(code), code)
                self._starts_of_line.clear()
        while piece := _PIECE.match(text, position, len(text) - _KEPT):
            code, position = self._start + piece[0], piece.end()
            self._start = self._starts_of_line.setdefault(self._state_in_line(code), code)
        self._line = text[position:]

    def layers(self, following: str) -> list[Layer]:
        """From the outermost in."""
        return self._read(self._start + self._line, following)

    def _state(self, code: str) -> tuple[object, ...]:
        """A blank string is a state of its own, since its first words may yet show a language."""
        return tuple((it.language, it.is_file, it.open.state, not it.open.inner.strip()) for it in self._read(code, ""))

    def _state_in_line(self, code: str) -> tuple[object, ...]:
        """A reader's state is made for the start of a line. Within one, it matters too what each sign would open."""
        probed = (self._read(code + sign, "") for sign in ("", "'", '"', "='"))
        return code[-1], *(
            (it.language, it.open.state, *(quote.valid for quote in it.open.quotes), len(layers))
            for layers in probed
            for it in layers
        )

    def _read(self, code: str, following: str) -> list[Layer]:
        language, is_file = self.language, self._is_file
        layers: list[Layer] = []
        while len(layers) < _DEEPEST:
            opened = _READERS[language](code, following) if language else Open()
            layers.append(Layer(language, code.rpartition("\n")[2], is_file, opened))
            language = opened.language or ("" if opened.is_file else syntax.language_of(opened.inner))
            if not (language or opened.is_file):
                break
            code, is_file = opened.inner, is_file or opened.is_file
        return layers
