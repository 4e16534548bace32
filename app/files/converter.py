"""Masks or restores a document, with all its texts in one call."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple, Protocol

from nymgate.app.files.names import read_name
from nymgate.app.files.readers import read, refusing_damage
from nymgate.app.files.texts import BREAKS, Block, Edit, Pictures, Role, Texts
from nymgate.app.masking.draft import Text
from nymgate.app.masking.masker import ConversationRef, Masker
from nymgate.detectors.pipeline import Pipeline, Subject
from nymgate.detectors.view import View
from nymgate.types import NymgateError, Span

_LABELS = {Role.AUTHOR: "authors", Role.MARKUP: "markup"}


class Converter(Protocol):
    restoring: bool

    def convert(self, texts: Texts) -> None:
        """Edit the pieces, and put them back into their document."""


class Converted(NamedTuple):
    data: bytes
    ending: str
    """What to add to the file's name, if the result is of another format."""
    omissions: list[str]
    """Sentences that name what was left out."""


def convert_file(
    data: bytes, filename: str, media_type: str, converter: Converter, pictures: Pictures, target: str = ""
) -> Converted:
    """`target` is the result's name, if that is decided: `a.png` asks for a picture, `a.txt` for text."""
    texts = Texts(converter.restoring, pictures)
    write, ending = read(data, filename, media_type, texts, target)
    if not converter.restoring:
        read_name(filename, texts)  # as evidence
    with refusing_damage():
        converter.convert(texts)
        return Converted(write(), ending, list(texts.warnings))


class Masking:
    restoring = False

    def __init__(self, masker: Masker, pipeline: Pipeline, ref: ConversationRef) -> None:
        self._masker, self._pipeline, self._ref = masker, pipeline, ref

    def convert(self, texts: Texts) -> None:
        blocks = texts.blocks
        subjects = [_subject(block) for block in blocks]
        pipeline = _DocumentPipeline(self._pipeline, {View(block.text).text for block in blocks if block.is_plain})
        masked = self._masker.mask(self._ref, pipeline, subjects)
        for block, subject in zip(blocks, subjects, strict=True):
            block.edit(Edit(mark.start, mark.end, mark.sent) for mark in masked.passages[subject].marks)
        texts.put_back()


class Restoring:
    restoring = True

    def __init__(self, masker: Masker, ref: ConversationRef) -> None:
        self._masked = masker.open(ref)
        if self._masked.position is None:
            raise NymgateError("There is no conversation of that name in the vault. Mask a text in it first.")

    def convert(self, texts: Texts) -> None:
        for block in texts.blocks:
            block.edit(self._edits(block))
        texts.put_back()

    def _edits(self, block: Block) -> Iterator[Edit]:
        matcher = self._masked.matcher(block.role is Role.JSON, is_code=block.is_data)
        matcher.feed(block.text)
        matcher.flush()
        growth = 0
        for item in matcher.restored:
            yield Edit(item.start - growth, item.start - growth + len(item.written), item.text)
            growth += len(item.text) - len(item.written)


def _subject(block: Block) -> Text:
    return Text(
        block.text,
        _LABELS.get(block.role, ""),
        is_identifier=block.role in (Role.LINK, Role.MARKUP),
        must_parse=block.role is Role.JSON,
        is_data=block.is_data,
    )


class _DocumentPipeline(Pipeline):
    """Applies each block's role, and cuts spans at cells and lines, so that each part is restored to its own place."""

    def __init__(self, inner: Pipeline, uncut: set[str]) -> None:
        super().__init__({}, inner.policy, f"{inner.fingerprint}/document")
        self._inner, self._uncut = inner, uncut

    def find_many(self, subjects: Iterable[Subject], caller: str = "") -> Iterator[list[Span]]:
        listed, unread = list(subjects), (_LABELS[Role.MARKUP], _LABELS[Role.AUTHOR])
        found = self._inner.find_many((Subject(it.view) for it in listed if it.label not in unread), caller)
        for view, label in ((it.view, it.label) for it in listed):
            if label == _LABELS[Role.AUTHOR]:
                yield self.select(view, self._authors(view.text))
            else:
                yield [] if label in unread else self._cut(view, next(found))

    def select(self, view: View, found: Iterable[Span]) -> list[Span]:
        return self._cut(view, self._inner.select(view, found))

    def _authors(self, text: str) -> Iterator[Span]:
        """A line that no detector recognises is a user name, so other texts are searched for it whole, not by word."""
        start = 0
        for line in text.split("\n"):
            if any(map(str.isalnum, line)):
                found = self._inner.find(View(line), "full name" if " " in line else "name")
                yield Span(start, start + len(line), found[0].kind if found else "USERNAME", "author")
            start += len(line) + 1

    def _cut(self, view: View, spans: list[Span]) -> list[Span]:
        return spans if view.text in self._uncut else [part for span in spans for part in _parts(view, span)]


def _parts(view: View, span: Span) -> Iterator[Span]:
    if BREAKS.isdisjoint(view.value(span)):
        yield span
        return
    # A character at a time, since the value of a longer span has its escapes decoded.
    signs = {index: view.value(replace(span, start=index, end=index + 1)) for index in range(span.start, span.end)}
    for is_break, indexes in groupby(signs, lambda index: signs[index] in BREAKS):
        if not is_break and (filled := [index for index in indexes if not signs[index].isspace()]):
            yield replace(span, start=filled[0], end=filled[-1] + 1)
