"""A text while it is being masked: collects its spans, then turns them into marks."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from nymgate import pacing
from nymgate.app.masking.standins.table import StandIn
from nymgate.detectors.known_names import SEEN_ELSEWHERE
from nymgate.detectors.policy import CORRECTED, Policy
from nymgate.detectors.spans import gaps, merge, spliced
from nymgate.detectors.view import View
from nymgate.escapes import unescape
from nymgate.language.dates import age, read_birth_date
from nymgate.restore.hyperlinks import REACH, link_before
from nymgate.restore.spelling import PlaceholderMatch, Spellings, without_suffixes
from nymgate.restore.structure import Structure
from nymgate.types import CONTEXT, EDGE, OWN_TEXT, Mention, Placeholder, Span
from nymgate.vault.records import Mark

_START = attrgetter("start")
_LINK_SIGNS = (":", "/", "\\", "?", "&", "w.", "W.")  # A link has one of these.
_WHOLE_NUMBER = re.compile(r"[1-9][0-9]*")


class Attached(str):
    """The text of a file or picture, which stands in a request where the attachment stood."""


class Text(NamedTuple):
    """A string to mask, and what its place in the request says about it."""

    value: str
    label: str = ""
    """The name of its field, which is evidence of what it holds."""
    by_model: bool = False
    is_identifier: bool = False
    """Brackets are not allowed in it."""
    must_parse: bool = False
    """If it is JSON, it has to stay JSON, so a masked number becomes a string."""
    is_data: bool = False
    """A program wrote it or will read it: a tool's result or arguments, or a field or key of a structure."""
    is_instruction: bool = False
    """It is a system prompt, which clients change from turn to turn."""
    visible: tuple[tuple[int, int], ...] = ()
    """The ranges that the user has asked to send as they are."""

    def is_the_users(self) -> bool:
        """Whether the user or the operator wrote it, as opposed to the model, a tool or an attached file."""
        return not (self.by_model or self.is_data or isinstance(self.value, Attached))


def render(text: str, marks: Iterable[Mark]) -> str:
    """The text as the model sees it."""
    return spliced(text, ((mark.start, mark.end, mark.sent) for mark in marks))


def spans_of(marks: Iterable[Mark], found: Iterable[Span]) -> list[Span]:
    """The marks, each with the detector that found it."""
    sources = {span.start: span.source for span in found}
    return [Span(it.start, it.end, it.placeholder.kind, sources.get(it.start, SEEN_ELSEWHERE)) for it in marks]


def look_alikes(text: str, taken: Sequence[tuple[int, int]], spellings: Spellings) -> Iterator[PlaceholderMatch]:
    """What the matcher would take for a placeholder in the rest of the text."""
    for start, end in gaps(taken, len(text)):
        for match in spellings.find(text[start:end]):
            yield replace(match, start=start + match.start, end=start + match.end)


class Draft:
    def __init__(
        self, text: Text, spans: Iterable[Span] = (), marks: Sequence[Mark] = (), view: View | None = None
    ) -> None:
        self.text = text
        self.view = view or View(text.value)
        self._kept = {(mark.start, mark.end): mark for mark in marks}
        self.spans = [*spans, *(Span(mark.start, mark.end, mark.placeholder.kind) for mark in marks)]

    def add(self, spans: Iterable[Span]) -> None:
        """Take in more spans. One that reaches into a value of another type stops short of it."""
        self.spans = merge([*self.spans, *filter(None, map(self._clipped, spans))])

    def beyond(self, found: Iterable[Span]) -> list[Span]:
        """Those spans of the view that may add something. Names stay all together, since neighbours may be joined."""
        listed = list(found)
        fresh = {span for span in listed if not all(map(self._covers, self.view.to_source(span)))}
        has_new_name = any(span.kind == "PERSON" for span in fresh)
        return [span for span in listed if span in fresh or (has_new_name and span.kind == "PERSON")]

    def _covers(self, span: Span) -> bool:
        around = self._last_before(span.end)
        return around is not None and around.start <= span.start and span.end <= around.end

    def _clipped(self, span: Span) -> Span | None:
        start, end, text = span.start, span.end, self.text.value
        if (first := self._around(start)) and first.kind != span.kind:
            start = first.end
            while start < end and not text[start].isalnum():
                start += 1
        if (last := self._around(end)) and last.kind != span.kind:
            end = last.start
            while start < end and not text[end - 1].isalnum():
                end -= 1
        return replace(span, start=start, end=end) if start < end else None

    def _around(self, position: int) -> Span | None:
        last = self._last_before(position)
        return last if last and position < last.end else None

    def _last_before(self, position: int) -> Span | None:
        index = bisect_left(self.spans, position, key=_START) - 1
        return self.spans[index] if index >= 0 else None

    def new_spans(self) -> list[Span]:
        return [span for span in self.spans if (span.start, span.end) not in self._kept]

    def is_exact(self, span: Span) -> bool:
        """Whether the span is in code or data, from where a model copies it and it must return to the byte."""
        if self.text.is_data or self.text.must_parse:
            return True
        return not self.text.is_identifier and span.kind != OWN_TEXT and self._structure.is_data(span.start, span.end)

    @cached_property
    def _structure(self) -> Structure:
        return Structure(self.text.value)

    def spelling(self, span: Span) -> str:
        """The span's characters. In a call's arguments, JSON's escapes are not the value's own."""
        written = self.text.value[span.start : span.end]
        return unescape(written) if self.text.by_model and self.text.must_parse and self.view.is_json else written

    def mention(self, span: Span) -> Mention:
        """The mention among the user's own words, which tell who is meant."""
        return _in_context(self.bare_mention(span), self.text.value, span.start, span.end)

    def bare_mention(self, span: Span, spelling: int = 0) -> Mention:
        """The mention without its context."""
        pacing.checkpoint()
        value, written = self.view.value(span), self.spelling(span)
        return Mention(value, escaped="" if written == value else written, spelling=spelling)

    def marks(
        self,
        policy: Policy,
        placeholders: Mapping[Span, Placeholder],
        stand_ins: Mapping[Span, StandIn],
        spellings: Mapping[Span, int],
    ) -> tuple[Mark, ...]:
        """The marks, each with the context that the model will see it in. A span with no placeholder is redacted."""
        marks = [
            self._kept.get((span.start, span.end))
            or self._mark(span, policy, placeholders.get(span), stand_ins.get(span), spellings.get(span, 0))
            for span in self.spans
        ]
        plain = [(mark.start, mark.end, without_suffixes(mark.sent, ended=True)) for mark in marks]
        masked, shift = spliced(self.text.value, plain), 0
        for index, (mark, (_, _, sent)) in enumerate(zip(marks, plain, strict=True)):
            start = mark.start + shift
            if mark.mention:
                end = start + (sent.find("]") + 1 or len(sent))
                marks[index] = replace(mark, mention=_in_context(mark.mention, masked, start, end))
            shift += len(sent) - (mark.end - mark.start)
        return tuple(marks)

    def _mark(
        self, span: Span, policy: Policy, placeholder: Placeholder | None, stand_in: StandIn | None, spelling: int
    ) -> Mark:
        mention = self.bare_mention(span, spelling) if placeholder else None
        sent = stand_in.sent if stand_in else placeholder.token(spelling) if placeholder else f"[REDACTED_{span.kind}]"
        if policy.action(span.kind) == "age" and mention and (birth := read_birth_date(mention.text, date.today())):
            sent += f" (age {age(birth, date.today())})"
        if self.text.is_identifier:
            sent = sent.strip("[]")
        elif self.text.must_parse and self.view.is_json_number(span) and not _WHOLE_NUMBER.fullmatch(sent):
            sent = f'"{sent}"'
        placeholder = placeholder or Placeholder(span.kind, 0)
        swaps = stand_in.swaps if stand_in else None
        return Mark(span.start, span.end, sent, placeholder, mention, swaps, is_corrected=span.source == CORRECTED)


def _in_context(mention: Mention, text: str, start: int, end: int) -> Mention:
    before = (EDGE + text[max(0, start - REACH) : start])[-REACH:]
    # A link is kept whole, or as much of it as is in reach, to tell it from one that the model makes up.
    is_in_link = any(sign in before for sign in _LINK_SIGNS) and link_before(unescape(before))
    if not (is_in_link or (len(before) == REACH and " " not in before and "\n" not in before)):
        before = before[-CONTEXT:]
    after = (text[end : end + CONTEXT] + EDGE)[:CONTEXT]
    return Mention(mention.text, before, after, mention.escaped, mention.spelling)
