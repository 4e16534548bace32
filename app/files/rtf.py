"""Reads the text of an RTF document. No library writes RTF back, so the result is plain text."""

import re

from striprtf.striprtf import rtf_to_text

from nymgate.app.files.texts import FileError, Texts, Writer, piece

SIGNATURE = b"{\\rtf"
_LEFT_OUT = {
    "pictures": r"\\pict\b",
    "embedded files": r"\\object\b",
    "headers and footers": r"\\(?:header|footer)[lrf]?\b",
    "footnotes": r"\\footnote\b",
    "comments": r"\\annotation\b",
    "text boxes": r"\\shptxt\b",
}


def read(data: bytes, texts: Texts) -> Writer:
    if not data.lstrip().startswith(SIGNATURE):
        raise FileError("The file is not RTF.")
    # Bytes outside ASCII are in the document's code page, just as escaped ones are.
    source = re.sub(r"[\x80-\xff]", lambda match: f"\\'{ord(match[0]):x}", data.decode("latin-1"))
    if left_out := [name for name, pattern in _LEFT_OUT.items() if re.search(pattern, source)]:
        texts.warn(f"Left out, as they are not read in RTF: {', '.join(left_out)}. Save the file as docx to keep them.")
    code_page = re.search(r"\\ansicpg([1-9]\d+)", source)
    encoding = f"cp{code_page[1] if code_page else 1252}"
    text = rtf_to_text(source, encoding, errors="replace").replace("\0", "")  # type: ignore[no-untyped-call]
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins surrogate pairs
    # The library ends each cell of a table with a bar.
    texts.add([whole := piece(re.sub(r"(?m)^(.*)\|$", lambda row: row[1].replace("|", "\t"), text))])
    return lambda: whole.text.encode()
