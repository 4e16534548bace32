"""Plain text, Markdown and JSON."""

import json
import re
from collections.abc import Callable

from charset_normalizer import from_bytes

from nymgate.app.files.texts import FileError, Role, Texts, Writer, context, joined, piece

_WIDE = re.compile(rb"\A(?:\xff\xfe|\xfe\xff)|[\0\4]")  # half of a Latin or a Cyrillic letter in UTF-16
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_8"]
_CYRILLIC_ENCODINGS = ["cp1251", "koi8_r", "cp866"]
_CYRILLIC_WORD = re.compile(rb"[\x80-\xff]{4,}+|(?<![A-Za-z])[\xa8\xb8\xc0-\xff]{2,}+(?![A-Za-z])")
_VALID_BY_CHANCE = 2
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
    """The guess is narrowed first, since a wrong one hides names from the detectors but not from a model."""
    if _WIDE.search(data):
        return _guess(data, _WIDE_ENCODINGS)
    lenient = data.decode(errors="ignore")
    size = len(lenient.encode())
    if size == len(data):
        return "utf_8"
    if size - len(lenient) > len(data) - size + _VALID_BY_CHANCE:
        raise FileError("The file is UTF-8 with some broken bytes. Open it and save it again.")
    # The library samples its input, and would miss the few Russian names in a table of figures.
    words = _CYRILLIC_WORD.findall(data)
    return _guess(b" ".join(words), _CYRILLIC_ENCODINGS) if words else "cp1252"


def _guess(data: bytes, encodings: list[str]) -> str:
    if (best := from_bytes(data, cp_isolation=encodings, preemptive_behaviour=False).best()) is None:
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
