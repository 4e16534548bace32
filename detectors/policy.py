"""Decides what happens to each type of data, and which allowed phrases stay visible."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import replace
from typing import Literal, Self

from nymgate.detectors.phrases import Phrases
from nymgate.types import STRICT_KINDS, Span

Action = Literal["mask", "substitute", "redact", "keep", "block", "age"]
Profile = Literal["default", "strict"]
Mode = Literal["placeholder", "substitute"]

CORRECTED = "correction"
"""The source of a value that the user wants always masked, whatever the settings or other corrections allow."""
EXCUSABLE: tuple[Action, ...] = ("mask", "substitute", "age")

_MASKED_AS = {"PUBLIC_PERSON": "PERSON", "PUBLIC_ORG": "ORG"}


class Policy:
    def __init__(
        self, profile: Profile, actions: Mapping[str, Action], allowed: Iterable[str], mode: Mode = "placeholder"
    ) -> None:
        self._usual: Action = "substitute" if mode == "substitute" else "mask"
        self._actions: dict[str, Action] = dict.fromkeys(STRICT_KINDS if profile == "default" else (), "keep")
        self._actions.update(actions)
        self.substitutes = "substitute" in (self._usual, *actions.values())
        self._allowed, self._excused = _phrases(allowed), Phrases()

    def excusing(self, phrases: Iterable[str]) -> Self:
        """A copy that also leaves these visible, except where their type is blocked or redacted."""
        policy = copy(self)
        policy._excused = _phrases(phrases)
        return policy

    def action(self, kind: str) -> Action:
        return self._actions.get(kind, self._usual)

    def select(self, text: str, spans: Iterable[Span]) -> list[Span]:
        """The spans that must not reach the model. One stays visible only if an allowed phrase covers all of it."""
        hidden = [span for span in spans if self.action(span.kind) != "keep"]
        if hidden and (allowed := _cover(text, self._allowed)):
            hidden = [span for span in hidden if span.source == CORRECTED or not _is_covered(span, text, allowed)]
        if hidden and (excused := _cover(text, self._excused)):
            hidden = [
                it
                for it in hidden
                if it.source == CORRECTED or self.action(it.kind) not in EXCUSABLE or not _is_covered(it, text, excused)
            ]
        return [replace(it, kind=self._masked_as(it.kind)) if it.kind in _MASKED_AS else it for it in hidden]

    def _masked_as(self, kind: str) -> str:
        """A well-known name shares the placeholders of other names, unless it has an action of its own."""
        general = _MASKED_AS[kind]
        return general if self.action(general) == self.action(kind) else kind


def _phrases(listed: Iterable[str]) -> Phrases:
    phrases = Phrases(declined=True)
    for phrase in listed:
        phrases.add(phrase, "allowed")
    return phrases


def _cover(text: str, phrases: Phrases) -> bytearray:
    """A 1 for each character that is in one of the phrases, or nothing if none is."""
    found = list(phrases.find(text))
    cover = bytearray(len(text) if found else 0)
    for phrase in found:
        cover[phrase.start : phrase.end] = b"\1" * (phrase.end - phrase.start)
    return cover


def _is_covered(span: Span, text: str, allowed: bytearray) -> bool:
    places = range(span.start, span.end)
    return any(allowed[span.start : span.end]) and all(allowed[at] or not text[at].isalnum() for at in places)
