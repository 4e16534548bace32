"""The table of file formats, and the functions that pick a format's reader."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from nymgate.app.files import (
    delimited,
    hypertext,
    mail,
    office,
    opendocument,
    outlook,
    pdf,
    picture,
    plain,
    pptx,
    rtf,
    xlsx,
    xml_text,
    yaml_text,
)
from nymgate.app.files.pictures.images import ENCODERS
from nymgate.app.files.texts import Block, FileError, Pictures, Role, Texts, Writer
from nymgate.types import NymgateError

_OFFICE = "application/vnd.openxmlformats-officedocument"
_OPEN_DOCUMENT = "application/vnd.oasis.opendocument"


class Format(NamedTuple):
    read: Callable[[bytes, Texts], Writer]
    extensions: str
    media_types: str
    ending: str = ""
    """What is added to the name, if the output is of another format."""
    paint: Callable[[bytes, Texts, str], Writer] | None = None
    """Another reader, whose output looks like the original. It takes the extension to write."""
    painted_as: tuple[str, ...] = ()
    """The extensions that `paint` can write, the usual one first."""
    signature: bytes = b""
    """How such a file begins, if it could otherwise be taken for text."""


class Extract(NamedTuple):
    """The plain text of a document, unmasked.

    A table is a line a row, with tabs between its cells. A lone carriage return parts the lines within a cell.
    """

    text: str
    omissions: list[str]
    """Sentences that name what was not read."""


def _read_mail(data: bytes, texts: Texts) -> Writer:
    return mail.read(data, texts, read)


def _read_outlook(data: bytes, texts: Texts) -> Writer:
    return _read_mail(outlook.to_eml(data, texts), texts)


_FORMATS = (
    Format(plain.read_text, "txt md markdown log", "text/plain text/markdown"),
    Format(delimited.read, "csv tsv", "text/csv text/tab-separated-values"),
    Format(plain.read_json, "json jsonl ndjson", "application/json application/jsonl application/x-ndjson"),
    Format(yaml_text.read, "yaml yml", "application/yaml application/x-yaml text/yaml text/x-yaml"),
    Format(xml_text.read, "xml", "application/xml text/xml"),
    Format(hypertext.read_file, "html htm", "text/html"),
    Format(rtf.read, "rtf", "application/rtf text/rtf", ".txt", signature=rtf.SIGNATURE),
    Format(_read_mail, "eml", "message/rfc822"),
    Format(_read_outlook, "msg", "application/vnd.ms-outlook", ".eml"),
    Format(office.read_docx, "docx", f"{_OFFICE}.wordprocessingml.document"),
    Format(xlsx.read, "xlsx", f"{_OFFICE}.spreadsheetml.sheet"),
    Format(pptx.read, "pptx", f"{_OFFICE}.presentationml.presentation"),
    Format(opendocument.read, "odt", f"{_OPEN_DOCUMENT}.text"),
    Format(opendocument.read, "ods", f"{_OPEN_DOCUMENT}.spreadsheet"),
    Format(pdf.read, "pdf", "application/pdf", ".txt", pdf.paint, ("pdf",), b"%PDF-"),
    Format(
        picture.read,
        "png jpg jpeg webp heic heif avif gif bmp tif tiff",
        "image/png image/jpeg image/webp image/heic image/heif image/avif image/gif image/bmp image/tiff",
        ".txt",
        picture.paint,
        tuple(ENCODERS),
    ),
)


def format_of(filename: str, media_type: str = "") -> Format:
    """The extension decides, since programs send a table as `text/plain` and anything as `application/octet-stream`."""
    media_type = media_type.partition(";")[0].strip().lower()
    found = [item for item in _FORMATS if _extension(filename) in item.extensions.split()]
    found += [item for item in _FORMATS if media_type in item.media_types.split()]
    if not found:
        known = ", ".join(item.extensions.split()[0] for item in _FORMATS)
        raise FileError(f"This type of file can't be masked. These can: {known}, and their relatives.")
    return found[0]


def read(data: bytes, filename: str, media_type: str, texts: Texts, target: str = "") -> tuple[Writer, str]:
    """List a document's texts. Gives the way to write it again, and the ending that its name gets.

    A PDF or a picture is painted if the name `target` asks for that, or with none, if the setting pictures is mask.
    """
    chosen = format_of(filename, media_type)
    if any(other.signature and other is not chosen and data.startswith(other.signature) for other in _FORMATS):
        raise FileError("The file is not of the type that its name says.")
    wanted = _extension(target or filename)
    with refusing_damage():
        is_painted = wanted in chosen.painted_as if target else texts.pictures == "mask" and not texts.is_text_only
        if (paint := chosen.paint) and is_painted:
            written = wanted if wanted in chosen.painted_as else chosen.painted_as[0]
            return texts.nested(lambda: paint(data, texts, written)), "" if written == wanted else f".{written}"
        if chosen.paint and target and wanted in chosen.extensions.split():
            raise FileError(f"That type of picture can't be written. These can: {', '.join(chosen.painted_as)}.")
        return texts.nested(lambda: chosen.read(data, texts)), chosen.ending


def extract(data: bytes, filename: str, media_type: str, pictures: Pictures = "text") -> Extract:
    texts = Texts(pictures=pictures, is_text_only=True)
    read(data, filename, media_type, texts)
    blocks = sorted(texts.blocks, key=lambda block: block.is_picture)
    parts = (_readable(block) for block in blocks if block.role in (Role.BODY, Role.JSON))
    return Extract("\n".join(part for part in parts if part.strip()), list(texts.warnings))


def _readable(block: Block) -> str:
    return "".join(item.text if item.is_context else item.shown for item in block.pieces)


@contextmanager
def refusing_damage() -> Iterator[None]:
    """Parsers fail in many ways, and their messages may quote the document, so none is kept."""
    try:
        yield
    except NymgateError:
        raise
    except Exception:
        raise FileError("The file is damaged, or not of the type that its name says.") from None


def _extension(name: str) -> str:
    return name.rpartition(".")[2].lower()
