"""Paints over the values in a picture, and writes their placeholders there."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from nymgate.app.files.layout import Box, PageText, Word, around
from nymgate.app.files.texts import Edit

_LABEL, _COVER = "#ffe066", "#707070"
_FONTS = ("DejaVuSans.ttf", "arial.ttf", "Arial.ttf", "LiberationSans-Regular.ttf")  # Pillow's own has no Cyrillic
_NARROWEST = 0.6  # how far a label's letters are squeezed before they get smaller


class Reading(NamedTuple):
    """What was found in a picture. All boxes but those of `codes` are in the picture as turned by `angle`."""

    words: Sequence[Word] = ()
    angle: float = 0
    unread: Sequence[Box] = ()
    doubtful: Sequence[Box] = ()
    """Words that may be misread, so that a detector could miss them."""
    codes: Sequence[Box] = ()
    dividers: Sequence[Box] = ()
    """Long upright edges, such as that of a window's side bar."""

    @property
    def covered(self) -> list[Box]:
        return [*self.unread, *self.doubtful]

    def scaled(self, factor: float) -> "Reading":
        words = [word._replace(box=word.box.scaled(factor)) for word in self.words]
        places = self.unread, self.doubtful, self.codes, self.dividers
        return Reading(words, self.angle, *([box.scaled(factor) for box in boxes] for boxes in places))


def rewritten(page: PageText, edits: Sequence[Edit]) -> Iterator[tuple[Word, bool]]:
    """The words after the edits, each with whether it changed. The words of one value on one line become one."""
    pending: list[Word] = []
    last_edit = None
    for start, word in page.words:
        end = start + len(word.text)
        own = [edit for edit in edits if edit.start < end and start < edit.end]
        text, done = "", start
        for edit in own:
            text += page.text[done : max(done, edit.start)] + (
                edit.text if edit.start >= start or edit != last_edit else ""
            )
            done = edit.end
        text += page.text[done:end]
        if pending and not (own and own[0] == last_edit and _is_next_to(pending[-1].box, word.box)):
            yield _as_one(pending), True
            pending = []
        if own:
            pending.append(word._replace(text=text))
            last_edit = own[-1]
        else:
            yield word, False
    if pending:
        yield _as_one(pending), True


def paint(
    pixels: Image.Image, reading: Reading, page: PageText, edits: Sequence[Edit], faces: Iterable[Box] = ()
) -> Image.Image:
    """A copy of the picture, in which all that was edited or could not be read is covered."""
    layer = Image.new("RGBA", pixels.size).rotate(reading.angle, expand=True)
    pen = ImageDraw.Draw(layer)
    for box in reading.covered:
        pen.rectangle(box.grown(2, 2), _COVER)
    words = list(rewritten(page, edits))
    obstacles = [word.box for word, _ in words]
    labels = [word._replace(box=_room(word, obstacles, layer.width)) for word, is_changed in words if is_changed]
    for label in labels:
        pen.rectangle(label.box, _LABEL)
    for label in labels:
        _write(layer, label)
    layer = layer.rotate(-reading.angle, Image.Resampling.BICUBIC, expand=True)
    painted = pixels.copy()
    for box in [*reading.codes, *faces]:
        ImageDraw.Draw(painted).rectangle(box, _COVER)
    painted.paste(layer, ((pixels.width - layer.width) // 2, (pixels.height - layer.height) // 2), layer)
    return painted


def straightened(pixels: Image.Image, angle: float) -> Image.Image:
    """The picture in the frame of a `Reading`'s boxes."""
    return pixels.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")


def _is_next_to(before: Box, box: Box) -> bool:
    return abs(before.middle - box.middle) < box.height / 2 and before.left < box.left < before.right + 3 * box.height


def _as_one(words: list[Word]) -> Word:
    return words[0]._replace(text="".join(word.text for word in words), box=around(word.box for word in words))


def _room(label: Word, others: list[Box], width: int) -> Box:
    """The word's box with a margin, and as much of the free space beside it as its label needs."""
    box = label.box
    margin = max(2, 0.15 * min(box.height, box.width))
    if not label.is_upright:
        return box.grown(margin, margin)
    low, high = box.middle - 0.7 * box.height, box.middle + 0.7 * box.height
    beside = [other for other in others if low < other.middle < high and other != box]
    lacking = max(0, _font(round(box.height)).getlength(label.text) - box.width)
    free_right = min([other.left for other in beside if other.left > box.left], default=width) - box.right
    free_left = box.left - max([other.right for other in beside if other.left < box.left], default=0)
    right = max(margin, min(lacking, free_right * (0.5 if free_right < box.height else 0.7)))
    left = max(margin, min(lacking - right, free_left * 0.3))
    return Box(box.left - left, box.top - margin, box.right + right, box.bottom + margin)


def _write(layer: Image.Image, label: Word) -> None:
    box = label.box
    length, height = (box.width, box.height) if label.is_upright else (box.height, box.width)
    font = _font(round(2 * height))  # drawn large and then shrunk, which keeps narrow letters legible
    left, top, right, bottom = font.getbbox(label.text)
    if not any(map(str.isalnum, label.text)) or right <= left or bottom <= top:
        return
    letters = Image.new("L", (int(right - left), int(bottom - top)))
    ImageDraw.Draw(letters).text((-left, -top), label.text, 255, font)
    scale = min(0.39, (length - 2) / letters.width / _NARROWEST)
    size = max(1, int(min(length - 2, letters.width * scale))), max(1, round(letters.height * scale))
    letters = letters.resize(size, Image.Resampling.LANCZOS).rotate(0 if label.is_upright else 90, expand=True)
    layer.paste(
        "black", (round(box.left + (box.width - letters.width) / 2), round(box.middle - letters.height / 2)), letters
    )


@lru_cache(maxsize=64)
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    size = min(max(size, 8), 400)
    for name in _FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
