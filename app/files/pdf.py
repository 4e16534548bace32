"""PDF, which becomes plain text."""

import io
import logging
import re

from pypdf import PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError

from nymgate.app.files.texts import FileError, Texts, Writer, piece

# Its warnings quote the document.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)

_LETTER = re.compile(r"[^\W\d_]")
# What a font with no Unicode table gives. A model may still read it, but no detector can.
_GARBLED = re.compile(r"[\0-\x08\x0e-\x1f\xc0-\xff\ue000-\uf8ff\ufffd]")


def read(data: bytes, texts: Texts) -> Writer:
    try:
        reader = PdfReader(io.BytesIO(data))
        pages = []
        for page in reader.pages:
            pages.append(page.extract_text().strip())
            texts.unpack(len(pages[-1]))
        fields = [f"{name}: {value}" for name, value in (reader.get_form_text_fields() or {}).items() if value]
    except (FileNotDecryptedError, DependencyError):
        raise FileError("The PDF is encrypted. Save a copy with no password.") from None
    text = "\n\n".join(filter(None, [*pages, "\n".join(fields)]))
    if not text:
        raise FileError("The PDF has no text: it looks like a scan. Run OCR on it first.")
    if any(len(_GARBLED.findall(page)) > len(_LETTER.findall(page)) / 2 + 10 for page in pages):
        raise FileError("The PDF's fonts don't tell which letters they draw, so its text is garbled. Run OCR on it.")
    if blank := pages.count(""):
        texts.warn(f"{blank} of its {len(pages)} pages have no text, and are left out. They may be scans.")
    whole = piece(text + "\n")
    texts.add([whole])
    return lambda: whole.text.encode()
