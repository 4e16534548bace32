"""Defines a rule as data: a pattern, where to try it, and a check on what it matches."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from nymgate import pacing
from nymgate.detectors.rules.document import Document
from nymgate.detectors.rules.triggers import trigger
from nymgate.types import Span

Check = Callable[[Document, re.Match[str]], object]


@dataclass
class Shape:
    """A value that a pattern describes: each matched group whose name starts with `value`, or else the whole.

    Every match holds the `anchor`, a pattern that is cheap to search for, and lies within `reach` characters before
    and after it. The `pattern` runs only there, and is compiled when a text first has the anchor. An anchor
    is cheapest when it starts with one literal or one class: `[0-9][0-9]{5}`, not `\\d{6}`.
    """

    name: str
    kind: str
    anchor: str
    pattern: str
    accepts: Check = lambda doc, match: True
    reach: tuple[int, int] = (30, 30)
    needs: str = ""
    """A trigger that every text with a value has. By default it is the anchor, which must then be fit to be one."""
    trigger: int = field(init=False)

    def __post_init__(self) -> None:
        self.trigger = trigger(self.needs or self.anchor)
        _SHAPES.append(self)

    @cached_property
    def _anchor(self) -> re.Pattern[str]:
        return re.compile(self.anchor)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def find(self, doc: Document) -> Iterator[Span]:
        """Each accepted value."""
        for match in doc.scan(self._pattern, doc.around(self._anchor, *self.reach)):
            pacing.checkpoint()
            if self.accepts(doc, match):
                matched: list[str | int] = [
                    it for it in self._pattern.groupindex if it.startswith("value") and match[it]
                ]
                for group in matched or [0]:
                    yield Span(*match.span(group), self.kind, self.name)


_SHAPES: list[Shape] = []


def compile_shapes() -> None:
    for shape in _SHAPES:
        _ = shape._anchor, shape._pattern


def find_shapes(doc: Document, shapes: Iterable[Shape]) -> list[Span]:
    """The values of each shape in turn."""
    return [span for shape in shapes if shape.trigger in doc.triggers for span in shape.find(doc)]


def near(*topics: str, reach: int = 60) -> Check:
    """A check that one of the topics has a label shortly before the match, or just after it."""
    return lambda doc, match: not doc.topics(match.start() - reach, match.end() + 25).isdisjoint(topics)
