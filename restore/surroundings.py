"""What a reply has said so far, as far as it bears on the next value."""

import json
import re

from nymgate.types import EDGE

REACH = 400
"""How much of the text before a placeholder is looked at."""
_SYNTAX = re.compile(r'```[a-z]*|\\.|"', re.DOTALL)
_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*[{"])')
_ESCAPE = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+')


def unescape(text: str) -> str:
    """`text` with its JSON escapes decoded, so that a context reads the same inside and outside JSON."""
    return _ESCAPE.sub(lambda match: json.loads(f'"{match[0]}"'), text) if "\\" in text else text


class Surroundings:
    """Text is only collected until a placeholder needs it; each character is then scanned once."""

    def __init__(self, is_json: bool) -> None:
        self._is_json = is_json
        self._fence: str | None = None
        self._in_quotes = False
        self._tail = EDGE
        self._unread: list[str] = []
        self.add = self._unread.append

    def catch_up(self) -> None:
        """Read what was added. The properties below describe the reply as of this call."""
        text = "".join(self._unread)
        self._unread.clear()
        if self._tail == EDGE and _JSON_START.match(text):
            self._is_json = True
        for token in _SYNTAX.findall(text):
            if token == '"':
                self._in_quotes = not self._in_quotes
            elif token.startswith("`") and not self._is_json:
                self._fence = token[3:] if self._fence is None else None
                self._in_quotes = False
        self._tail = (self._tail + text)[-6 * REACH :]  # an escaped letter takes six characters

    @property
    def before(self) -> str:
        return unescape(self._tail)[-REACH:]

    @property
    def in_brackets(self) -> bool:
        return self._tail.rfind("[") > max(self._tail.rfind("]"), self._tail.rfind("\n"))

    @property
    def in_code(self) -> bool:
        return self._is_json or self._fence is not None

    @property
    def in_json_string(self) -> bool:
        return self._in_quotes and (self._is_json or self._fence == "json")
