"""Lists the texts of an OpenDocument text or spreadsheet (odt, ods), and writes it back."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import partial

from lxml import etree

from nymgate.app.files import picture
from nymgate.app.files.elements import Element, name_of, remove
from nymgate.app.files.office import MAY_HOLD_A_NAME, role_of
from nymgate.app.files.package import parse_part, unzip
from nymgate.app.files.texts import (
    DELETED_TEXT,
    NEWLINE,
    TAB,
    FileError,
    Piece,
    Role,
    Texts,
    Writer,
    context,
    joined,
    piece,
)
from nymgate.pacing import checkpoint

_MANIFEST = "META-INF/manifest.xml"
_XML_PART = re.compile(r"(?:Object ?\d+/)?(?:content|styles|meta)\.xml")
_PICTURE = re.compile(r"(?:Object ?\d+/)?(?:Pictures|media)/[^/]+")
# Previews and window settings, which an office program makes again.
_DISPOSABLE = re.compile(
    r"Thumbnails/|Configurations2/|ObjectReplacements/|META-INF/|(?:.*/)?(?:settings\.xml|manifest\.rdf|layout-cache)"
)
_UNMASKABLE = ("{*}binary-data", "{*}script", "{*}object-ole")
_SIGNS = {"s": context(" "), "tab": TAB, "line-break": NEWLINE}
_FLOATING = frozenset("annotation note frame custom-shape g rect ellipse caption line".split())
_ELEMENTS = {
    **dict.fromkeys(("creator", "initial-creator", "printed-by", "creator-initials", "sender-initials"), Role.AUTHOR),
    **dict.fromkeys("generator date creation-date print-date editing-duration editing-cycles language".split(), None),
}
_ATTRIBUTES = {
    **dict.fromkeys(("href", "table@name"), Role.LINK),
    **dict.fromkeys("string-value current-value value label title alt help description text-value".split(), Role.ASIDE),
}
_STORED_VALUES = frozenset({"value", "date-value", "time-value", "string-value", "currency"})
_MOST_REPEATS = 50  # of an empty cell; a row ends with thousands


def read(data: bytes, texts: Texts) -> Writer:
    parts = unzip(data, texts)
    if "content.xml" not in parts or _MANIFEST not in parts:
        raise FileError("The file is a zip archive, but not an OpenDocument file.")
    if b"encryption-data" in parts[_MANIFEST]:
        raise FileError("The file is encrypted. Save it with no password.")
    manifest = etree.fromstring(parts[_MANIFEST], etree.XMLParser(resolve_entities=False, no_network=True))
    xml = {name: parse_part(parts[name]) for name in sorted(parts, key=len) if _XML_PART.fullmatch(name)}
    pictures: dict[str, Writer] = {}
    renamed = {name: "" for name in parts if _PICTURE.fullmatch(name) or name.startswith("ObjectReplacements/")}
    for number, name in enumerate(filter(_PICTURE.fullmatch, parts), 1):
        extension = name.rpartition(".")[2].lower()
        if write_picture := picture.embedded(parts[name], texts, extension):
            renamed[name] = f"{posixpath.dirname(name)}/image{number}.{extension if len(extension) < 5 else 'bin'}"
            pictures[renamed[name]] = write_picture
    if any(name not in {*xml, *renamed, "mimetype"} and not _DISPOSABLE.match(name) for name in parts):
        texts.warn("Left out, as they can't be masked: macros, fonts or embedded files.")
    for name in sorted(xml, key=lambda name: name != "content.xml"):
        _Reader(texts, renamed).read(xml[name])
    for entry in list(manifest):
        key = next((key for key in entry.attrib if str(key).endswith("full-path")), "")
        path = renamed.get(entry.get(key, ""), entry.get(key, ""))
        if path == "/" or path in xml or path in pictures or f"{path}content.xml" in xml:
            entry.set(key, path)
        else:
            manifest.remove(entry)

    def write() -> bytes:
        with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
            archive.writestr(zipfile.ZipInfo("mimetype"), parts.get("mimetype", b""))  # first, and not compressed
            for name, root in {**xml, _MANIFEST: manifest}.items():
                content = etree.tostring(root, encoding="UTF-8", xml_declaration=True)
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
            for name, write_picture in pictures.items():
                archive.writestr(zipfile.ZipInfo(name), write_picture())
        return output.getvalue()

    return write


class _Reader:
    def __init__(self, texts: Texts, renamed: dict[str, str]) -> None:
        """`renamed` has the new name of each picture, or nothing for one that is left out."""
        self._texts, self._renamed = texts, renamed

    def read(self, root: Element) -> None:
        if next(root.iter(*_UNMASKABLE), None) is not None:
            self._texts.warn("Left out, as they can't be masked: macros, fonts or embedded files.")
            etree.strip_elements(root, *_UNMASKABLE, with_tail=False)
        for element in list(root.iter()):
            checkpoint()
            for key, value in element.items():
                self._attribute(element, str(key), str(value))
        pieces = list(self._block(root))
        if joined(pieces).strip():
            self._texts.add(pieces)

    def _attribute(self, element: Element, key: str, value: str) -> None:
        owner, name = name_of(element), key.rpartition("}")[2]
        role = _ATTRIBUTES.get(f"{owner}@{name}") or _ATTRIBUTES.get(name, Role.MARKUP)
        if name == "href" and (new := self._renamed.get(value.removeprefix("./"))) is not None:
            element.set(key, new)
            if not new and owner == "image":
                remove(element)
        elif name == "formula":
            self._formula(element, key, value)
        elif owner.endswith("table-cell") and name in _STORED_VALUES:
            if name == "string-value" or (name == "value" and len(value.partition(".")[0]) > 6):
                self._texts.bind(self._texts.note(value), partial(_forget_value, element))
        elif value and "font" not in owner + name and (role is not Role.MARKUP or MAY_HOLD_A_NAME.search(value)):
            self._texts.bind(self._texts.note(value, role), partial(element.set, key))

    def _formula(self, element: Element, key: str, formula: str) -> None:
        """Its strings and long numbers are masked like text. The rest may hold the name of a sheet."""
        split = re.split(r'("(?:[^"]|"")*"|(?<![\w.$])\d{7,}\b)', formula)
        pieces = [
            self._texts.note(text.removeprefix('"').removesuffix('"').replace('""', '"'))
            if index % 2
            else self._texts.note(text, Role.MARKUP)
            for index, text in enumerate(split)
        ]

        def put(_: str) -> None:
            written = (
                source if not item.is_edited else '"' + item.text.replace('"', '""') + '"' if index % 2 else item.text
                for index, (source, item) in enumerate(zip(split, pieces, strict=True))
            )
            element.set(key, "".join(written))

        for item in pieces:
            self._texts.bind(item, put)

    def _block(self, element: Element) -> Iterator[Piece]:
        name = name_of(element)
        if name in ("p", "h"):
            floating: list[Element] = []
            yield from [*self._inline(element, floating), NEWLINE]
            for item in floating:
                yield from self._block(item)
        elif name == "table":
            yield from self._table(element)
        elif name == "tracked-changes":
            if element.find(".//{*}deletion") is not None:
                self._texts.warn_if_text_only(DELETED_TEXT)
            self._texts.add([item for child in element for item in self._block(child)], Role.ASIDE)
        else:
            for holder, slot in [(element, "text"), *((child, "tail") for child in element)]:
                if (text := getattr(holder, slot) or "").strip() and (role := _ELEMENTS.get(name, Role.ASIDE)):
                    self._texts.bind(self._texts.note(text, role_of(role, text)), partial(setattr, holder, slot))
            for child in element:
                yield from self._block(child)

    def _inline(self, element: Element, floating: list[Element]) -> Iterator[Piece]:
        if element.text:
            yield self._texts.bind(piece(element.text), partial(setattr, element, "text"))
        for child in element:
            if (name := name_of(child)) in _SIGNS:
                yield _SIGNS[name]
            elif name in _FLOATING or child.find("{*}p") is not None:
                floating.append(child)
            else:
                yield from self._inline(child, floating)
            if child.tail:
                yield self._texts.bind(piece(child.tail), partial(setattr, child, "tail"))

    def _table(self, table: Element) -> Iterator[Piece]:
        rows: list[list[list[Piece]]] = []
        others: list[Piece] = []
        pending = list(table)[::-1]
        while pending:
            if name_of(element := pending.pop()) == "table-row":
                rows.append([cell for child in element for cell in self._cells(child)])
                while rows[-1] and not rows[-1][-1]:
                    rows[-1].pop()
            elif name_of(element) in ("table-header-rows", "table-rows", "table-row-group"):
                pending += list(element)[::-1]
            else:
                others += self._block(element)
        yield from [*self._texts.table(rows), NEWLINE, *others]

    def _cells(self, cell: Element) -> list[list[Piece]]:
        """The cell, and an empty one for each repeat of it."""
        pieces: list[Piece] = []
        for child in cell:
            if name_of(child) == "annotation":
                self._texts.add(list(self._block(child)))
            else:
                pieces += self._block(child)
        for item in pieces:
            if not item.is_context:
                self._texts.bind(item, partial(_forget_value, cell))
        repeats = next((int(value) for key, value in cell.items() if str(key).endswith("columns-repeated")), 1)
        copies = [context(item.shown) for item in pieces[:-1]]
        return [pieces[:-1] if pieces[-1:] == [NEWLINE] else pieces, *[copies] * (min(repeats, _MOST_REPEATS) - 1)]


def _forget_value(cell: Element, _: str) -> None:
    """A masked cell becomes text. It loses its stored value, and a formula that spells the value out."""
    for key, value in cell.items():
        name = str(key).rpartition("}")[2]
        if name == "value-type":
            cell.set(key, "string")
        elif name in _STORED_VALUES or (name == "formula" and "[" not in re.sub(r'"[^"]*"', "", str(value))):
            del cell.attrib[key]
