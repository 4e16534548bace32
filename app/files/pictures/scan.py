"""A picture together with its text: the one object through which the proxy and the documents handle pictures."""

from collections.abc import Sequence
from dataclasses import dataclass

from nymgate.app.files.layout import PageText, arrange
from nymgate.app.files.pictures import images, tesseract
from nymgate.app.files.pictures.painting import Reading, paint
from nymgate.app.files.texts import Edit, FileError

HEADING = "(The text of a picture, read by OCR. It may have mistakes.)"


@dataclass(frozen=True)
class Scan:
    """It holds no pixels, so it is small enough to cache."""

    reading: Reading
    page: PageText
    extension: str
    frames: int

    def omissions(self, is_painted: bool) -> list[str]:
        """What the reader of the text, or of the painted picture, does not get."""
        fate = "covered" if is_painted else "left out"
        notes = {
            f"Only the first of the picture's {self.frames} frames or pages is read.": self.frames > 1,
            f"Bar codes and QR codes are {fate}.": self.reading.codes,
            f"Parts of a picture that could not be read are {fate}.": self.reading.unread,
        }
        return [note for note, applies in notes.items() if applies]

    def described(self) -> str:
        """What a model gets in place of the picture."""
        notes = "".join(f"\n({note})" for note in self.omissions(is_painted=False))
        if not self.page.text:
            return f"(A picture was left out here. It has no readable text.){notes}"
        return f"{HEADING}\n{self.page.text}{notes}"

    def painted(self, data: bytes, edits: Sequence[Edit], extension: str) -> bytes:
        """The picture that was scanned, with the edits to its text painted in."""
        from nymgate.app.files.pictures.shapes import find_faces

        pixels = images.decode(data).pixels
        return images.encode(paint(pixels, self.reading, self.page, edits, find_faces(pixels)), extension)


def scan(data: bytes) -> Scan:
    """Raises `FileError` if the picture can't be read."""
    if obstacle := tesseract.obstacle():
        raise FileError(obstacle)
    from nymgate.app.files.pictures.reading import read_pixels

    picture = images.decode(data)
    reading = read_pixels(picture.pixels)
    page = arrange(reading.words, keep_indents=True, dividers=reading.dividers)
    return Scan(reading, page, picture.extension, picture.frames)
