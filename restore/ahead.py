"""The text that follows a placeholder, as far as the stream has brought it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nymgate.escapes import HALF_AN_ESCAPE, unescape
from nymgate.restore.spelling import without_suffixes
from nymgate.types import EDGE

_MOST_WORDS = 8
_MOST_CHARACTERS = 400  # room for the words, even if many letters are escaped
_ENDING = re.compile(r"[\w'’-]*+(.)", re.DOTALL)
_WORD = re.compile(r"[^\w\n]*+[\w'’-]*+(.)", re.DOTALL)
_WORD_ON_ANY_LINE = re.compile(r"\W*+[\w'’-]*+(.)", re.DOTALL)


def decoded(text: str, ended: bool) -> str:
    """`text` with its escapes decoded. It gains `EDGE` if the reply ends there, and loses half an escape if not."""
    return unescape(text) + EDGE if ended else unescape(HALF_AN_ESCAPE.sub("", text))


class Ahead(NamedTuple):
    written: str
    ended: bool
    """The reply ends with `written`."""

    @classmethod
    def at(cls, text: str, start: int, ended: bool) -> "Ahead":
        written = text[start : start + _MOST_CHARACTERS]
        return cls(written, ended and len(written) < _MOST_CHARACTERS)

    @property
    def is_complete(self) -> bool:
        """Waiting would show no more."""
        return self.ended or len(self.written) == _MOST_CHARACTERS

    @property
    def plain(self) -> str:
        """With placeholders as the contexts of mentions have them."""
        return without_suffixes(self.written, self.ended)

    def steps(self, across_lines: bool) -> Iterator[tuple[str, bool]]:
        """Ever longer starts of the text, each one character past a word, and whether it is the last that will come."""
        yield "", False
        text, position = decoded(self.plain, self.ended), 0
        for words, pattern in enumerate([_ENDING] + [_WORD_ON_ANY_LINE if across_lines else _WORD] * _MOST_WORDS):
            if (match := pattern.match(text, position)) is None:
                if self.is_complete:
                    yield text, True
                return
            yield (
                text[: match.end()],
                words == _MOST_WORDS or match[1] == EDGE or (match[1] == "\n" and not across_lines),
            )
            position = match.start(1)

    def written_length(self, start: str) -> int:
        """How many characters the model took to write this start of a step."""
        return next(size for size in range(len(self.written) + 1) if unescape(self.written[:size]) == start)
