"""The buffered matcher: chunks of a reply in, text with the values back out."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice

from nymgate.restore.escapes import unescape
from nymgate.restore.links import is_the_users
from nymgate.restore.spelling import Spelt, spellings
from nymgate.restore.surroundings import Surroundings
from nymgate.restore.wording import Choice, Place, Wording
from nymgate.types import EDGE, Entity, Placeholder

_LOOKBEHIND = 2
_MOST_WORDS = 3
_MOST_AHEAD = 400  # characters; room for three words with every letter escaped
_ENDING = re.compile(r"[\w'’-]*+(.)", re.DOTALL)
_WORD = re.compile(r"[^\w\n]*+[\w'’-]*+(.)", re.DOTALL)
_HALF_AN_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{0,3})?\Z")


@dataclass(frozen=True, slots=True)
class Restored:
    """`text`, at `start` in the output, stands where the model wrote `written`."""

    start: int
    text: str
    written: str
    placeholder: Placeholder


class Matcher:
    """Restores one stream of text. However the stream is cut, the output is the same.

    It holds back what may still become an issued placeholder, and the words that a wording waits for.
    Both are bounded, and nothing else is scanned twice.
    """

    def __init__(
        self,
        entities: Mapping[Placeholder, Entity],
        kinds: frozenset[str],
        is_json: bool = False,
        is_code: bool = False,
    ) -> None:
        self.restored: list[Restored] = []
        self._entities = entities
        self._spellings = spellings(kinds)
        self._surroundings = Surroundings(is_json, is_code)
        self._wordings: dict[Placeholder, Wording] = {}
        self._held = ""
        self._behind = ""
        self._length = 0
        self._steps_refused = 0

    def feed(self, chunk: str) -> str:
        if not self._entities:
            return chunk
        if self._held or self._spellings.first_sign(text := self._behind + chunk, len(self._behind)):
            return self._advance(chunk, ended=False)
        self._behind = text[-_LOOKBEHIND:]
        return self._pass(chunk)

    def flush(self) -> str:
        return self._advance("", ended=True)

    def _advance(self, chunk: str, ended: bool) -> str:
        text, position = self._behind + self._held + chunk, len(self._behind)
        limit = len(text) if ended else self._spellings.undecided_from(text, position)
        output = []
        while spelt := self._next_issued(text, position, limit):
            output.append(self._pass(text[position : spelt.start]))
            position = spelt.start
            self._surroundings.catch_up()
            if spelt.lone_closing and self._surroundings.in_brackets:  # as in [see EMAIL_1]
                spelt = replace(spelt, end=spelt.end - spelt.lone_closing)
            belongs = self._belongs_here(spelt, text, ended)
            if belongs is False:
                output.append(self._pass(text[position : spelt.end]))
                position = spelt.end
            elif belongs and (choice := self._choose(spelt, text, ended)):
                position = spelt.end + choice.absorbed
                output.append(self._put(choice, spelt.placeholder, text[spelt.start : position]))
            else:
                limit = position
        limit = max(limit, position)
        output.append(self._pass(text[position:limit]))
        self._behind, self._held = text[max(0, limit - _LOOKBEHIND) : limit], text[limit:]
        return "".join(output)

    def _next_issued(self, text: str, position: int, limit: int) -> Spelt | None:
        for spelt in self._spellings.find(text, position):
            if spelt.start >= limit:
                break
            if spelt.placeholder in self._entities:
                return spelt
        return None

    def _belongs_here(self, spelt: Spelt, text: str, ended: bool) -> bool | None:
        """Whether the value may stand here. None until enough of what follows has come."""
        if spelt.like_a_variable and self._surroundings.in_code:
            return False
        if link := self._surroundings.link:
            ahead = text[spelt.end : spelt.end + _MOST_AHEAD]
            return is_the_users(link, ahead, ended, self._entities[spelt.placeholder].mentions)
        return True

    def _choose(self, spelt: Spelt, text: str, ended: bool) -> Choice | None:
        """Show the wording what follows, a step at a time. Steps end at the same places under any cutting."""
        if spelt.placeholder not in self._wordings:
            self._wordings[spelt.placeholder] = Wording(self._entities[spelt.placeholder])
        before, in_string = self._surroundings.before, self._surroundings.in_json_string
        ahead = text[spelt.end : spelt.end + _MOST_AHEAD]
        for after, is_final in islice(_steps(ahead, ended), self._steps_refused, None):
            if choice := self._wordings[spelt.placeholder].choose(Place(before, after, is_final, in_string)):
                self._steps_refused = 0
                return replace(choice, absorbed=_escaped_length(ahead, after[: choice.absorbed]))
            self._steps_refused += 1
        return None

    def _pass(self, text: str) -> str:
        if text:
            self._surroundings.add(text)
            self._length += len(text)
        return text

    def _put(self, choice: Choice, placeholder: Placeholder, written: str) -> str:
        text = choice.escaped or choice.text
        if self._surroundings.in_json_string and not _fits_json(choice.escaped):
            text = json.dumps(choice.text, ensure_ascii=False)[1:-1]
        self.restored.append(Restored(self._length, text, written, placeholder))
        self._surroundings.add(str(placeholder) + written[len(written) - choice.absorbed :])
        self._length += len(text)
        return text


def _steps(ahead: str, ended: bool) -> Iterator[tuple[str, bool]]:
    """Ever longer starts of `ahead`, each one character past a word, and whether it is the last that will come."""
    yield "", False
    text, position = unescape(_HALF_AN_ESCAPE.sub("", ahead)), 0
    for words, pattern in enumerate([_ENDING] + [_WORD] * _MOST_WORDS):
        match = pattern.match(text, position)
        if match is None:
            if len(ahead) == _MOST_AHEAD or ended:
                yield text if len(ahead) == _MOST_AHEAD else text + EDGE, True
            return
        yield text[: match.end()], words == _MOST_WORDS or match[1] == "\n"
        position = match.start(1)


def _escaped_length(text: str, plain_prefix: str) -> int:
    return next(size for size in range(len(text) + 1) if unescape(text[:size]) == plain_prefix)


def _fits_json(escaped: str) -> bool:
    try:
        return bool(json.loads(f'"{escaped}"'))
    except ValueError:
        return False
