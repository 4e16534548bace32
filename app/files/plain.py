"""Plain text, Markdown and JSON."""

import json
import re
from collections.abc import Callable

from charset_normalizer import from_bytes

from nymgate.app.files.texts import FileError, Role, Texts, Writer, context, joined, piece

_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1251", "cp1252", "koi8_r", "cp866"]
_BOM = "\ufeff"


def decode(data: bytes) -> tuple[str, Callable[[str], bytes]]:
    """The text, and the way to save another as this one was saved."""
    encoding = _encoding_of(data)
    text = data.decode(encoding)
    if "\0" in text:
        raise FileError("The file is not text.")
    mark = _BOM if text.startswith(_BOM) else ""

    def encode(edited: str) -> bytes:
        try:
            return (mark + edited).encode(encoding)
        except UnicodeEncodeError:  # a restored value is outside the file's code page
            return (_BOM + edited).encode()

    return text.removeprefix(_BOM), encode


def _encoding_of(data: bytes) -> str:
    # Valid UTF-8 needs no guess. UTF-16 may be valid UTF-8 too, but then it is full of control characters.
    if b"\0" not in data and b"\4" not in data and data.decode(errors="ignore").encode() == data:
        return "utf_8"
    if (best := from_bytes(data, cp_isolation=[*_ENCODINGS, "utf_8"], preemptive_behaviour=False).best()) is None:
        raise FileError("The file is not text in a known encoding. Save it as UTF-8.")
    return best.encoding


def read_text(data: bytes, texts: Texts) -> Writer:
    text, encode = decode(data)
    whole = piece(text)
    texts.add([whole])
    return lambda: encode(whole.text)


def read_json(data: bytes, texts: Texts) -> Writer:
    """JSON or JSON Lines, edited in place so that the layout stays. What doesn't parse is masked as text."""
    text, encode = decode(data)
    if _parses(text):
        lines = [piece(text)]
        texts.add(lines, Role.JSON)
    elif (found := re.findall(r"\s*+[^\n]++\s*+", text)) and all(map(_parses, found)):
        lines = [piece(line) for line in found]
        elements = [item for line in lines for item in (context("", ","), line)][1:]
        texts.add([context("", "["), *elements, context("", "]")], Role.JSON)
    else:
        return read_text(data, texts)
    return lambda: encode(joined(lines))


def _parses(text: str) -> bool:
    try:
        json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return False
    return True
