"""Finds a conversation's stand-ins in a reply, in any of their forms, and maps each to its real value."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from nymgate.escapes import HALF_AN_ESCAPE, unescape
from nymgate.restore.echo import Echo
from nymgate.restore.place import Choice
from nymgate.restore.tokens import GAP, LOOKBEHIND, TOKEN, TOKEN_START, extend, is_initial, key_of, respell, tokens
from nymgate.types import Mention, Placeholder, Swap

_SHORT_NUMBER = re.compile(r"\d{1,5}")  # must match exactly: 27:49 is not the PIN 2749
_HIDDEN_DIGITS = re.compile(r"(?:[*•·…]|\.\.)[ -]?\Z")
_INITIAL = re.compile(r"\b[^\W\d_](?=\.| [^\W\d_])")
# Spaces, full stops and emphasis may part an initial from its name. A comma may only in "Rudd, I.".
_NAME_WITH_INITIALS = re.compile(r"(?:\w{2,}, (?=\w\.))?[\w .*'’\xa0-]+")


class _Form(NamedTuple):
    fake: str
    real: str
    placeholder: Placeholder


class _Sent(NamedTuple):
    """The mentions that were sent upstream as the same string."""

    placeholder: Placeholder
    mentions: tuple[Mention, ...]


class Hit(NamedTuple):
    """A stand-in at `text[start:end]`: as it was sent, in one of its forms, or both."""

    start: int
    end: int
    sent: _Sent | None
    form: _Form | None

    @property
    def placeholder(self) -> Placeholder:
        return next(known.placeholder for known in (self.sent, self.form) if known)

    @property
    def mentions(self) -> tuple[Mention, ...]:
        return self.sent.mentions if self.sent else ()


@dataclass(frozen=True)
class StandIns:
    """The lookup tables for restoring, keyed by `key_of`. Immutable, so that a streaming reply can keep using them."""

    _forms: Mapping[str, _Form] = field(default_factory=dict)
    _sent: Mapping[str, Mapping[str, _Sent]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self._forms or self._sent)

    def including(self, uses: Iterable[tuple[Placeholder, str, Mention, Iterable[Swap]]]) -> Self:
        """A copy with more mentions, each given with the stand-in sent for it and the swaps that it added."""
        forms, sent = dict(self._forms), dict(self._sent)
        fresh: defaultdict[str, list[tuple[Placeholder, Mention]]] = defaultdict(list)
        for placeholder, written, mention, swaps in uses:
            for real, fake in (pair for swap in swaps for pair in zip(swap.real, swap.fake, strict=True) if pair[0]):
                if not _SHORT_NUMBER.fullmatch(key := key_of(fake)) or fake.startswith("*"):
                    forms.setdefault(key, _Form(fake, real, placeholder))
            if mention.before and (trimmed := _trimmed(written, mention)):
                fresh[trimmed[0]].append((placeholder, trimmed[1]))
        for core, listed in fresh.items():
            key, literal = key_of(core), unescape(core)
            placeholder, mentions = sent.get(key, {}).get(literal) or (listed[0][0], ())
            sent[key] = {**sent.get(key, {}), literal: _Sent(placeholder, (*mentions, *(it for _, it in listed)))}
        return type(self)(forms, sent)

    def find(self, text: str, start: int, stop: int, ended: bool = True) -> Hit | int:
        """The first stand-in that begins in `text[start:stop]`; or else how far it is certain that none does."""
        half = None if ended else HALF_AN_ESCAPE.search(text, max(start, len(text) - LOOKBEHIND))
        text = text[: half.start()] if half else text
        for place in TOKEN_START.finditer(text, start):
            if place.start() >= stop:
                break
            hit, is_open = self._longest(text, place.start())
            if is_open and not ended:
                return place.start()
            if hit:
                return hit
        return min(stop, len(text))

    def find_all(self, text: str) -> Iterator[Hit]:
        position = 0
        while isinstance(hit := self.find(text, position, len(text)), Hit):
            position = hit.end
            yield hit

    def _longest(self, text: str, start: int) -> tuple[Hit | None, bool]:
        """The longest stand-in at `start`, and whether more text could change that. It reads no further than a key."""
        best, key, position = None, "", start
        while (token := TOKEN.match(text, position)) and self._begins(key := extend(key, token[0])):
            position = token.end()
            best = self._hit(text, start, position, key) or best
            if is_initial(text, token):
                key, position = key + ".", position + 1
                if not (best and best.sent and best.end == token.end()):
                    best = self._hit(text, start, position, key) or best
            elif position == len(text):
                return best, True
            if not self._goes_on(key) or (gap := GAP.match(text, position)) is None:
                break
            if (position := gap.end()) == len(text):
                return best, True
        return best, False

    def _hit(self, text: str, start: int, end: int, key: str) -> Hit | None:
        sent, form = self._sent.get(key, {}).get(unescape(text[start:end])), self._forms.get(key)
        form = form if form and _is_real_match(form.fake, text, start, end) else None
        return Hit(start, end, sent, form) if sent or form else None

    @cached_property
    def _keys(self) -> list[str]:
        return [*sorted({*self._forms, *self._sent}), "\U0010ffff"]

    def _begins(self, key: str) -> bool:
        return self._keys[bisect_left(self._keys, key)].startswith(key)

    def _goes_on(self, key: str) -> bool:
        """Whether some key has one more token. A space and the digits sort before a colon, and letters after it."""
        return self._keys[bisect_left(self._keys, key + " ")] < key + ":"


class Originals:
    """Chooses the real text for each stand-in in one reply. Where the reply quotes the user, their wording is used."""

    def __init__(self) -> None:
        self._echoes: dict[str, Echo] = {}

    def choose(self, hit: Hit, written: str, before: str) -> Choice:
        if hit.sent:
            if (literal := unescape(written)) not in self._echoes:
                self._echoes[literal] = Echo(hit.mentions)
            echo = self._echoes[literal]
            if lead := next((lead for lead in echo.leads(before, False) if lead.is_certain or lead.is_likely), None):
                mention = echo.follow(lead)
                return Choice(mention.text, escaped=mention.escaped, is_repeated=True)
        if hit.form is None:
            return Choice(hit.mentions[0].text)
        text = respell(written, hit.form.fake, hit.form.real)
        return Choice(text, escaped=text if "\\" in written else "")


def _is_real_match(form: str, text: str, start: int, end: int) -> bool:
    """Checks what the key ignores: stars before a card's last digits, and that a letter is really an initial."""
    if form.startswith("*"):
        return end - start == len(key_of(form)) and _HIDDEN_DIGITS.search(text, max(0, start - 3), start) is not None
    if not any(map(str.isupper, _INITIAL.findall(form))):
        return True
    written = unescape(text[start:end])
    is_one_name = _NAME_WITH_INITIALS.fullmatch(written) and not re.search(r" ['’-]|['’-] ", written)
    return written == form or bool(
        is_one_name and (written.islower() or not any(map(str.islower, _INITIAL.findall(written))))
    )


def can_be_found(sent: str, mention: Mention) -> bool:
    """Whether the matcher would find `sent` whole in the mention's place: it must not run into its neighbours."""
    if (trimmed := _trimmed(sent, mention)) is None:
        return False
    core, inner = trimmed
    before = inner.before[-LOOKBEHIND:]
    alone = StandIns(_sent={key_of(core): {unescape(core): _Sent(Placeholder("", 0), ())}})
    hit = alone.find(before + core + inner.after[:LOOKBEHIND], len(before), len(before) + 1)
    return isinstance(hit, Hit) and hit.end == len(before) + len(core)


def _trimmed(sent: str, mention: Mention) -> tuple[str, Mention] | None:
    """The stand-in and its mention without surrounding signs, such as quotes or a plus, which models often drop."""
    found = list(tokens(sent))
    if not found:
        return None
    head, tail = sent[: found[0].start()], sent[found[-1].end() :]
    source = mention.source
    if not (source.startswith(head) and source.endswith(tail)):
        return None
    inner = source[len(head) : len(source) - len(tail)]
    text, escaped = (unescape(inner), inner) if mention.escaped else (inner, "")
    trimmed = replace(mention, text=text, before=mention.before + head, after=tail + mention.after, escaped=escaped)
    return sent[len(head) : found[-1].end()], trimmed
