"""The buffered matcher: chunks of a reply in, text with the values back out."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from nymgate.pacing import checkpoint
from nymgate.restore import prepositions
from nymgate.restore.ahead import Ahead
from nymgate.restore.fields import field_at
from nymgate.restore.hyperlinks import goes_to_a_named_host, is_host_name, is_the_users
from nymgate.restore.place import Choice, Place
from nymgate.restore.spelling import PlaceholderMatch, spellings
from nymgate.restore.standins import Hit, Originals, StandIns
from nymgate.restore.suffixes import with_whole_suffix
from nymgate.restore.surroundings import Surroundings
from nymgate.restore.tokens import LOOKBEHIND
from nymgate.restore.wording import Wording
from nymgate.restore.writing import write
from nymgate.types import EDGE, Entity, Mention, Placeholder

_LONGEST_ESCAPE = len(r"\u0041")
_NO_STAND_INS = StandIns()


@dataclass(frozen=True, slots=True)
class Restored:
    """`text`, at `start` in the output, stands where the model wrote `written`."""

    start: int
    text: str
    written: str
    placeholder: Placeholder
    is_stand_in: bool
    lead: int = 0
    """The length of a preposition at the start of `text`, if that had to change with the value."""


class Matcher:
    """Restores one stream of text. However the stream is cut, the output is the same.

    It holds back what may still become an issued placeholder or stand-in, and the words that a wording waits for.
    Both are bounded.
    """

    def __init__(
        self,
        entities: Mapping[Placeholder, Entity],
        kinds: frozenset[str],
        is_json: bool = False,
        is_code: bool = False,
        stand_ins: StandIns = _NO_STAND_INS,
        tool: str = "",
        hosts: Container[str] = (),
    ) -> None:
        """`is_code` is for the input of a call to `tool`. Values may go into links to `hosts`."""
        self.restored: list[Restored] = []
        self.withheld = 0
        """How many values were left out of links."""
        self._hosts = hosts
        self._has_names = not kinds.isdisjoint(prepositions.KINDS)
        self._entities = entities
        self._stand_ins = stand_ins or None
        self._originals = Originals()
        self._spellings = spellings(kinds)
        self._surroundings = Surroundings(is_json, is_code, tool)
        self._wordings: dict[Placeholder, Wording] = {}
        self._held = ""
        self._behind = ""
        self._length = 0
        self._place: Place | None = None
        """Of the placeholder that is waiting for more words."""
        self._steps_refused = 0

    def feed(self, chunk: str) -> str:
        if self._stand_ins is not None:
            return self._advance(chunk, ended=False)
        if not self._entities:
            return chunk
        text, start = self._behind + self._held + chunk, len(self._behind)
        if self._spellings.first_sign(text, start):
            return self._advance(chunk, ended=False)
        stop = self._before_preposition(text, start, len(text), may_go_on=True)
        self._behind, self._held = text[:stop][-LOOKBEHIND:], text[stop:]
        return self._pass(text[start:stop])

    def flush(self) -> str:
        return self._advance("", ended=True)

    def _before_preposition(self, text: str, start: int, end: int, may_go_on: bool = False) -> int:
        """A preposition is held back with what follows it, since its form may depend on a value."""
        return prepositions.start_of(text, start, end, may_go_on) if self._has_names else end

    def _advance(self, chunk: str, ended: bool) -> str:
        text, position = self._behind + self._held + chunk, len(self._behind)
        limit = len(text) if ended else self._spellings.undecided_from(text, position)
        output: list[str] = []
        while True:
            checkpoint()
            token = self._next_issued(text, position, limit)
            if token:
                stop = self._before_preposition(text, position, token.start)
            elif ended:
                stop = limit
            else:  # twice, since the «С» of «со С» may also begin a stand-in
                stop = self._before_preposition(text, position, limit, may_go_on=True)
                stop = self._before_preposition(text, position, stop)
            position = self._run(text, position, stop, ended, output)
            if token is None or position < stop:
                break
            if position > stop:  # a stand-in ran over it
                continue
            if (end := self._replace(token, text, text[stop : token.start], ended, output)) is None:
                break
            position = end
        self._behind, self._held = text[max(0, position - LOOKBEHIND) : position], text[position:]
        return "".join(output)

    def _run(self, text: str, position: int, stop: int, ended: bool, output: list[str]) -> int:
        """Pass on the text up to `stop` with its stand-ins restored. Returns how far that got."""
        while position < stop:
            found = stop if self._stand_ins is None else self._stand_ins.find(text, position, stop, ended)
            start = found.start if isinstance(found, Hit) else found
            start = self._before_preposition(text, position, start) if start < stop else start
            output.append(self._pass(text[position:start]))
            if not isinstance(found, Hit):
                return start
            if not self._replace_stand_in(found, text, text[start : found.start], ended, output):
                return start
            position = found.end
        return position

    def _next_issued(self, text: str, position: int, limit: int) -> PlaceholderMatch | None:
        for token in self._spellings.find_in_turn(text, position):
            if token.start >= limit:
                break
            if token.placeholder in self._entities:
                return token
        return None

    def _replace(self, token: PlaceholderMatch, text: str, lead: str, ended: bool, output: list[str]) -> int | None:
        """Put out the token's value, or the token if no value belongs there. Returns its end, or None to wait.

        `lead` is a preposition that was held back before it.
        """
        around, mentions = self._surroundings, self._entities[token.placeholder].mentions
        around.catch_up()
        if token.lone_closing and around.in_brackets and not token.suffix:  # as in [see EMAIL_1]
            token = replace(token, end=token.end - token.lone_closing)
        if token.like_a_variable and around.in_code:
            output.append(self._pass(lead + text[token.start : token.end]))
            return token.end
        whole = with_whole_suffix(token, self._wording(token.placeholder), text, ended, around.in_brackets)
        if whole is None:
            return None
        token, ahead = whole, Ahead.at(text, whole.end, ended)
        following = self._following(ahead)
        belongs = self._suits_the_link(token.placeholder, mentions, ahead)
        if belongs is False:
            output.append(self._withhold(lead + text[token.start : token.end]))
            return token.end
        if not belongs or following is None or not (choice := self._choose(token, lead, ahead)):
            return None
        end, value = token.end + choice.absorbed, write(choice, mentions, around, following, token.encoding)
        output += self._put(lead, choice, value, token.placeholder, text[token.start : end])
        around.add(str(token.placeholder) + text[token.end : end])
        return end

    def _replace_stand_in(self, hit: Hit, text: str, lead: str, ended: bool, output: list[str]) -> bool:
        """Like `_replace`. Returns False to wait."""
        around, written, ahead = self._surroundings, text[hit.start : hit.end], Ahead.at(text, hit.end, ended)
        around.catch_up()
        following = self._following(ahead)
        belongs = self._suits_the_link(hit.placeholder, hit.mentions, ahead)
        if belongs is False:
            output.append(self._withhold(lead + written))
            return True
        if not belongs or following is None:
            return False
        exact = next((mention for mention in hit.mentions if mention.spelling), None) if around.in_code else None
        choice = Choice.exactly(exact) if exact else self._originals.choose(hit, written, around.before + lead)
        value = write(choice, hit.mentions, around, following)
        output += self._put(lead, choice, value, hit.placeholder, written, is_stand_in=True)
        around.add(written)
        return True

    def _following(self, ahead: Ahead) -> str | None:
        """In code, the character after a value, which is empty at the end of the code. None until it has come."""
        if not self._surroundings.in_code:
            return ""
        known = self._surroundings.decoded(ahead.written[:_LONGEST_ESCAPE], ahead.ended)
        return known[0].replace(EDGE, "") if known else None

    def _suits_the_link(self, placeholder: Placeholder, mentions: Sequence[Mention], ahead: Ahead) -> bool | None:
        """Whether the value may stand here. None until enough of what follows has come."""
        if not (link := self._surroundings.link):
            return True
        rest = self._surroundings.decoded(ahead.plain, ahead.ended)
        may_be_host = placeholder.kind != "SECRET" and bool(mentions) and is_host_name(mentions[0].text)
        answers = (
            is_the_users(link, rest, mentions),
            goes_to_a_named_host(link, str(placeholder), rest, self._hosts, may_be_host),
        )
        return True if True in answers else None if None in answers and not ahead.is_complete else False

    def _wording(self, placeholder: Placeholder) -> Wording:
        if placeholder not in self._wordings:
            self._wordings[placeholder] = Wording(self._entities[placeholder], self._entities.values())
        return self._wordings[placeholder]

    def _choose(self, token: PlaceholderMatch, lead: str, ahead: Ahead) -> Choice | None:
        """Show the wording what follows, a step at a time. Steps end at the same places under any cutting."""
        around, wording = self._surroundings, self._wording(token.placeholder)
        if self._place is None:
            in_code = around.in_code and not around.in_message
            reads_field = not lead and wording.reads_field(token.suffix, in_code)
            if (field := field_at(around, ahead) if reads_field else "") is None:
                return None
            in_string = around.in_json_string or around.in_json_fence_string
            self._place = Place(around.before + lead, "", False, in_string, in_code, around.line + lead, field)
        is_a_heading = self._place.is_russian is None and not around.in_code  # only later lines show its language
        for after, is_final in islice(ahead.steps(is_a_heading), self._steps_refused, None):
            if choice := wording.choose(self._place._replace(after=after, is_final=is_final), token.suffix):
                self._place, self._steps_refused = None, 0
                return choice._replace(absorbed=ahead.written_length(after[: choice.absorbed]))
            self._steps_refused += 1
        return None

    def _pass(self, text: str) -> str:
        if text:
            self._surroundings.add(text)
            self._length += len(text)
        return text

    def _withhold(self, written: str) -> str:
        self.withheld += 1
        return self._pass(written)

    def _put(
        self, lead: str, choice: Choice, value: str, placeholder: Placeholder, written: str, is_stand_in: bool = False
    ) -> list[str]:
        """The preposition and the value. A preposition that has to change is recorded as a part of the value."""
        fitted = prepositions.fitted(lead, choice.text) if lead and not choice.is_repeated else lead
        kept, lead, fitted = (lead, "", "") if fitted == lead else ("", lead, fitted)
        self._pass(kept)
        self._surroundings.add(lead)
        self.restored.append(
            Restored(self._length, fitted + value, lead + written, placeholder, is_stand_in, len(fitted))
        )
        self._length += len(fitted + value)
        return [kept, fitted, value]
