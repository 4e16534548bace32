"""Decodes text files, and reads plain text, Markdown and JSON."""

import re
from collections.abc import Callable
from contextlib import suppress

from charset_normalizer import from_bytes

from nymgate.app.files.texts import FileError, Role, Texts, Writer, context, joined, piece
from nymgate.escapes import is_json

_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "koi8_r", "cp866"]
_VALID_BY_CHANCE = 2
_HAS_NUL = "The file is not text. It has NUL bytes."
_BOM = "\ufeff"


def decode(data: bytes) -> tuple[str, Callable[[str], bytes]]:
    """The text, and a function that encodes an edited text as this one was encoded."""
    encoding = _encoding_of(data)
    text = data.decode(encoding)
    if "\0" in text:
        raise FileError(_HAS_NUL)
    mark = _BOM if text.startswith(_BOM) else ""

    def encode(edited: str) -> bytes:
        with suppress(UnicodeError, FileError):
            saved = (mark + edited).encode(encoding)
            if saved.decode(_encoding_of(saved)) == mark + edited:
                return saved
        # A restored value is outside the code page, or masking left too few letters to tell the encoding by.
        return (_BOM + edited).encode()

    return text.removeprefix(_BOM), encode


def _encoding_of(data: bytes) -> str:
    """UTF-8, or else the one encoding that reads best. A wrong one would hide names from the detectors."""
    valid = data.decode(errors="ignore")
    broken = len(data) - len(valid.encode())
    if b"\0" not in data:
        if not broken:
            return "utf_8"
        if len(data) - broken - len(valid) > broken + _VALID_BY_CHANCE:
            raise FileError("The file is UTF-8 with some broken bytes. Open it and save it again.")
    # One chunk: by default the library takes samples, and would miss the few names in a table of figures.
    readings = from_bytes(data, steps=1, chunk_size=len(data), cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    if not readings:
        raise FileError(_HAS_NUL if b"\0" in data else "The file is not text in a known encoding. Save it as UTF-8.")
    least = min(reading.chaos for reading in readings)
    best = [reading.encoding for reading in readings if reading.chaos == least]
    if len(best) > 1:
        raise FileError(f"The file's encoding is ambiguous: it could be {' or '.join(best)}. Save it as UTF-8.")
    return best[0]


def read_text(data: bytes, texts: Texts) -> Writer:
    text, encode = decode(data)
    whole = piece(text)
    texts.add([whole])
    return lambda: encode(whole.text)


def read_json(data: bytes, texts: Texts) -> Writer:
    """JSON or JSON Lines, edited in place so that the layout stays. What doesn't parse is masked as text."""
    text, encode = decode(data)
    if is_json(text):
        lines = [piece(text)]
        texts.add(lines, Role.JSON)
    elif (found := re.findall(r"\s*+[^\n]++\s*+", text)) and is_json(f"[{','.join(found)}]"):
        lines = [piece(line) for line in found]
        elements = [item for line in lines for item in (context("", ","), line)][1:]
        texts.add([context("", "["), *elements, context("", "]")], Role.JSON)
    else:
        return read_text(data, texts)
    return lambda: encode(joined(lines))
