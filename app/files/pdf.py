"""Reads a PDF, by OCR where it has to. The result is plain text, or a PDF of pictures with the values painted over."""

import re
from collections import defaultdict
from contextlib import closing
from itertools import groupby
from typing import NamedTuple

from nymgate.app.files.layout import PageText, Word, arrange
from nymgate.app.files.pdf_pages import Document, Page
from nymgate.app.files.pictures import painting, tesseract
from nymgate.app.files.texts import FileError, Texts, TooLarge, Writer, piece
from nymgate.pacing import checkpoint

MOST_PAGES = 2000
MOST_SCANNED_PAGES = 50
MOST_PAINTED_PAGES = 100

_LETTER = re.compile(r"[^\W\d_]")
# What a font with no Unicode table gives. A model may still read it, but no detector can.
_GARBLED = re.compile(r"[\0-\x08\x0e-\x1f\xc0-\xff\ue000-\uf8ff\ufffd]")


class _ReadPage(NamedTuple):
    source: Page
    reading: painting.Reading
    text: PageText


def read(data: bytes, texts: Texts) -> Writer:
    with closing(Document(data)) as document:
        pages = _read_pages(document, texts, is_painted=False)
    parts = [part for page in pages for part in (page.text.text, "\n".join(page.source.remarks)) if part]
    if not parts and not (texts.is_text_only and texts.pictures != "refuse"):
        raise FileError(" ".join(["The PDF has no text that can be read.", *texts.warnings]))
    texts.add([whole := piece("\n\n".join(parts) + "\n")])
    return lambda: whole.text.encode()


def paint(data: bytes, texts: Texts, _: str) -> Writer:
    with closing(Document(data)) as document:
        pages = _read_pages(document, texts, is_painted=True)
    if any(page.source.remarks for page in pages):
        texts.warn("Comments and form fields are kept only as far as they show on the page.")
    pieces = [piece(page.text.text) for page in pages]
    for item in pieces:
        texts.add([item])

    def write() -> bytes:
        from nymgate.app.files.pdf_writer import PictureBook

        book = PictureBook()
        with closing(Document(data)) as document:
            for index, ((source, reading, text), item) in enumerate(zip(pages, pieces, strict=True)):
                checkpoint()
                pixels, faces = document.render(index, source, with_annotations=True), []
                if source.has_small_pictures and not texts.restoring:
                    from nymgate.app.files.pictures.shapes import find_faces

                    faces = find_faces(pixels)
                pixels = painting.paint(pixels, reading, text, item.edits, faces)
                words = [word for word, _ in painting.rewritten(text, item.edits)]
                rotation = (source.shown_turn - source.turn) % 360
                if reading.angle:  # the words were placed on the straightened scan
                    pixels = painting.straightened(pixels, reading.angle)
                book.add_page(pixels, source.scale, words, rotation)
        return book.to_bytes()

    return write


def _read_pages(document: Document, texts: Texts, is_painted: bool) -> list[_ReadPage]:
    if document.page_count > (most := MOST_PAINTED_PAGES if is_painted else MOST_PAGES):
        raise TooLarge(f"The PDF has more than {most:,} pages. Split it{', or write it as text' * is_painted}.")
    pages = []
    for index in range(document.page_count):
        checkpoint()
        pages.append(document.page(index))
        texts.unpack(100 * len(pages[-1].words + pages[-1].hidden_words))
    if document.has_attachments or any(page.has_attachments for page in pages):
        texts.warn("Files that are attached to the PDF are left out.")
    known = [_trusted_words(page, is_painted and not texts.restoring) for page in pages]
    scans = [index for index, page in enumerate(pages) if not known[index] and _needs_ocr(page, known[index])]
    obstacle = "The settings turn OCR off." if texts.pictures == "refuse" else tesseract.obstacle()
    if len(scans) > MOST_SCANNED_PAGES and not obstacle:
        raise TooLarge(f"The PDF has more than {MOST_SCANNED_PAGES} scanned pages. Split it.")
    if is_painted:
        wanted = [] if texts.restoring else list(range(len(pages)))
        if obstacle and any(
            _needs_ocr(pages[i], known[i]) or pages[i].has_small_pictures or pages[i].remarks for i in wanted
        ):
            raise FileError(f"The PDF has pictures or form fields, which only OCR can check. {obstacle}")
    else:
        mixed = [index for index, page in enumerate(pages) if known[index] and _needs_ocr(page, known[index])]
        wanted = [*scans, *mixed][:MOST_SCANNED_PAGES]

    omissions: defaultdict[str, list[int]] = defaultdict(list)
    fate, result = "covered" if is_painted else "left out", []
    for index, (page, words) in enumerate(zip(pages, known, strict=True)):
        checkpoint()
        reading, notes = painting.Reading(), []
        if index in wanted and not obstacle:
            reading = _ocr(document, index, page, words, is_painted)
            notes += [f"parts that OCR could not read are {fate}."] * bool(reading.unread)
            notes += [f"bar codes and QR codes are {fate}."] * bool(reading.codes)
            notes += ["pictures are left out, but for the text that OCR read."] * (not is_painted)
        elif not is_painted and (_needs_ocr(page, words) or page.has_small_pictures):
            what = "pictures are" if words else "a scan, or text that is garbled by its font, is"
            notes.append(f"{what} not read, and left out. {obstacle}".strip())
        for note in notes:
            omissions[note].append(index + 1)
        result.append(_ReadPage(page, reading, arrange([*words, *reading.words])))
    for note, numbers in omissions.items():
        texts.warn(f"Page{'s' * (len(numbers) > 1)} {_ranges(numbers)} of {len(pages)}: {note}")
    return result


def _trusted_words(page: Page, must_match_pixels: bool) -> list[Word]:
    """Invisible text may differ from the scan under it, so it can't say where to paint."""
    words = page.words if must_match_pixels else page.words + page.hidden_words
    text = "".join(word.text for word in words)
    if len(_GARBLED.findall(text)) > len(_LETTER.findall(text)) / 2 + 10:
        return []
    # One font of several may be garbled.
    return [word for word in words if len(_GARBLED.findall(word.text)) <= max(2, 0.7 * len(word.text))]


def _needs_ocr(page: Page, trusted: list[Word]) -> bool:
    is_garbled = len(trusted) < len(page.words)
    return is_garbled or (page.has_pictures and not (page.hidden_words and len(trusted) > len(page.words)))


def _ocr(document: Document, index: int, page: Page, known: list[Word], is_painted: bool) -> painting.Reading:
    from nymgate.app.files.pictures.reading import read_pixels

    pixels = document.render(index, page, with_annotations=is_painted)
    return read_pixels(pixels, [word.box.grown(3, 2) for word in known])


def _ranges(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
