"""Lists the texts and attributes of an HTML document, and writes it back."""

import base64
import re
from collections.abc import Callable, Iterator
from functools import partial

from lxml import etree

from nymgate.app.files import picture
from nymgate.app.files.elements import Element
from nymgate.app.files.plain import decode
from nymgate.app.files.texts import NEWLINE, Piece, Role, Texts, Writer, piece
from nymgate.pacing import checkpoint

_INLINE = frozenset(
    "a abbr b bdi big cite code del em font i ins mark nobr o:p q s small span strike strong sub sup tt u wbr".split()
)
_LINKS = frozenset("href src srcset action background cite poster originalsrc".split())
_MARKUP = frozenset(
    """style class id lang dir face color bgcolor width height align valign border cellpadding cellspacing colspan
    rowspan size type rel target role link vlink http-equiv xmlns""".split()
)
_MEDIA = ("img", "iframe", "object", "embed", "video", "audio")
_SPACES = re.compile(r"[ \t\r\n]+")
_PICTURE_URL = re.compile(r"\s*data:image/([\w+-]{1,12});base64,", re.IGNORECASE)
_DATA_URL = re.compile(r"\s*data:", re.IGNORECASE)


def read_file(data: bytes, texts: Texts) -> Writer:
    """A web page. It is written in UTF-8, with the mark that tells a browser so."""
    html, _ = decode(data)
    write, doctype = read(html, texts), "<!DOCTYPE html>\n" * html.lstrip().lower().startswith("<!doctype")
    return lambda: (doctype + write()).encode("utf-8-sig")


def read(html: str, texts: Texts) -> Callable[[], str]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(html.encode(errors="replace"), parser) if html.strip() else None
    if root is None:
        return lambda: ""
    if root.find(".//script") is not None:
        texts.warn("Left out, as they can't be masked: scripts.")
    if any(not item.get("src", "").startswith(("data:", "cid:")) for item in root.iter(*_MEDIA)):
        texts.warn_if_text_only("Pictures, frames and media that the page only links to are not read.")
    # The part's header names the encoding now, and a script can't be masked.
    etree.strip_elements(root, "script", "meta", "xml", with_tail=False)
    pictures: list[Callable[[], None]] = []
    for element in root.iter():
        checkpoint()
        _read_attributes(element, texts, pictures)
    texts.add(list(_flow(root, texts)))

    def write() -> str:
        for put in pictures:
            put()
        return etree.tostring(root, encoding="unicode", method="html")

    return write


def _read_attributes(element: Element, texts: Texts, pictures: list[Callable[[], None]]) -> None:
    for key, value in ((str(key), str(value)) for key, value in element.items()):
        if inline := _PICTURE_URL.match(value):
            element.set(key, "")
            if write := picture.embedded(_decoded(value[inline.end() :]), texts, inline[1].lower()):
                pictures.append(partial(_set_picture, element, key, inline[0], write))
        elif _DATA_URL.match(value):
            texts.warn("Left out, as it can't be masked: data inside a link.")
            element.set(key, "")
        elif value.startswith("cid:"):
            texts.bind(texts.note(value.removeprefix("cid:"), Role.LINK), partial(_set_content_id, element, key))
        elif value:
            role = Role.LINK if key in _LINKS else Role.MARKUP if key.split(":")[0] in _MARKUP else Role.ASIDE
            texts.bind(texts.note(value, role), partial(element.set, key))


def _decoded(encoded: str) -> bytes:
    try:
        return base64.b64decode(encoded)
    except ValueError:
        return b""


def _set_picture(element: Element, key: str, prefix: str, write: Writer) -> None:
    element.set(key, prefix + base64.b64encode(write()).decode())


def _set_content_id(element: Element, key: str, text: str) -> None:
    element.set(key, f"cid:{text}")


def _flow(element: Element, texts: Texts) -> Iterator[Piece]:
    if element.tag == "style":
        texts.bind(texts.note(element.text or "", Role.MARKUP), partial(setattr, element, "text"))
    elif rows := _rows(element):
        yield from texts.table([[_cell(cell, texts) for cell in row] for row in rows])
    else:
        yield from _text(element, "text", texts)
        for child in element:
            edge = [] if child.tag in _INLINE else [NEWLINE]
            yield from [*edge, *_flow(child, texts), *edge * (child.tag != "br")]
            yield from _text(child, "tail", texts)


def _rows(element: Element) -> list[Element]:
    """The rows of a table of data. One that only lays out the page, or has text outside its cells, is read as prose."""
    if element.tag != "table" or element.find(".//table") is not None:
        return []
    rows = list(element.iter("tr"))
    in_cells = "".join(_letters(cell) for row in rows for cell in row)
    is_data = len(rows) > 1 and in_cells and in_cells == _letters(element)
    return rows if is_data else []


def _letters(element: Element) -> str:
    return "".join("".join(map(str, element.itertext())).split())


def _cell(cell: Element, texts: Texts) -> list[Piece]:
    pieces = list(_flow(cell, texts))
    filled = [index for index, item in enumerate(pieces) if item.text.strip()]
    return pieces[filled[0] : filled[-1] + 1] if filled else []


def _text(element: Element, slot: str, texts: Texts) -> Iterator[Piece]:
    if text := getattr(element, slot):
        holder = element if slot == "text" else element.getparent()
        is_verbatim = holder is not None and (
            holder.tag == "pre" or next(holder.iterancestors("pre"), None) is not None
        )
        text = text if is_verbatim else _SPACES.sub(" ", text)
        yield texts.bind(piece(text), partial(setattr, element, slot))
