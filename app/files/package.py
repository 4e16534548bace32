"""Opens and writes an Office document's zip archive, removing the parts that can't be masked."""

import io
import posixpath
import re
import zipfile
from itertools import count
from urllib.parse import unquote

from lxml import etree

from nymgate.app.files import picture
from nymgate.app.files.elements import Element, name_of, named, remove
from nymgate.app.files.texts import FileError, Texts, TooLarge

_OLE = bytes.fromhex("d0cf11e0a1b11ae1")
_MOST_PARTS = 10_000
_MOST_RATIO = 300
_SMALL = 10_000_000  # bytes; below this, any ratio is harmless
_TYPES = "[Content_Types].xml"

_XML_PART = re.compile(
    r"""docProps/(?:app|core|custom)\.xml
    | word/(?:glossary/)?(?:document|styles|stylesWithEffects|settings|webSettings|fontTable|numbering|header|footer
        |footnotes|endnotes|comments|commentsExtended|commentsIds|commentsExtensible|people)\d*\.xml
    | xl/(?:workbook|styles|sharedStrings|calcChain|metadata|(?:worksheets|chartsheets)/sheet|tables/table|comments
        |comments/comment|threadedComments/threadedComment|persons/person|ctrlProps/ctrlProp
        |externalLinks/externalLink)\d*\.xml
    | ppt/(?:presentation|presProps|viewProps|tableStyles|commentAuthors|authors|comments/(?:comment|modernComment_\w+)
        |slides/slide|slideLayouts/slideLayout|slideMasters/slideMaster|notesSlides/notesSlide|notesMasters/notesMaster
        |handoutMasters/handoutMaster|tags/tag)\d*\.xml
    | (?:word|xl|ppt)/(?:theme/theme(?:Override)?|charts/(?:chart|style|colors)|drawings/drawing
        |diagrams/(?:data|layout|quickStyle|colors|drawing))\d*\.xml
    | xl/drawings/(?:vmlDrawing|commentsDrawing|vmlDrawingHF)\d*\.vml""",
    re.VERBOSE | re.IGNORECASE,
)
_PICTURE = re.compile(
    r"(?:word/|xl/|ppt/)?media/[^/]+\.(?:png|jpe?g|gif|bmp|tiff?|emf|wmf|svg|wdp|webp)", re.IGNORECASE
)
_NEUTRAL_PICTURE = re.compile(r".*/(?:image|hdphoto)\d{0,5}\.\w+")
_DROPPED = {
    "thumbnail": "the thumbnail",
    "customxml": "custom XML data",
    "embeddings": "embedded files",
    "vba": "macros",
    "pivot": "pivot table data",
    "printersettings": "printer settings",
    "media/": "sound and video",
    "fonts/": "embedded fonts",
}
"""Words in a part's name, with what to call it. The name itself may be personal."""
_LISTS = frozenset(
    "pivotCaches externalReferences oleObjects controls customProperties slicerCaches slicerList ext".split()
)
_WRAPPERS = frozenset("AlternateContent Choice Fallback".split())


class Package:
    def __init__(self, data: bytes, texts: Texts) -> None:
        parts = unzip(data, texts)
        if _TYPES not in parts:
            raise FileError("The file is a zip archive, but not an Office document.")
        self._types = parse_part(parts.pop(_TYPES))
        self.xml = {name: parse_part(part) for name, part in parts.items() if _XML_PART.fullmatch(name)}
        self._pictures = {
            name: write
            for name, part in parts.items()
            if _PICTURE.fullmatch(name) and (write := picture.embedded(part, texts, name.rpartition(".")[2].lower()))
        }
        stems = {posixpath.splitext(posixpath.basename(name))[0] for name in self._pictures}
        numbers = (number for number in count(1) if f"image{number}" not in stems)
        self._renamed = {
            name: f"{posixpath.dirname(name)}/image{next(numbers)}{posixpath.splitext(name)[1]}"
            for name in self._pictures
            if not _NEUTRAL_PICTURE.fullmatch(name)
        }
        self._kept = {name.lower(): name for name in [*self.xml, *self._renamed.values(), *self._pictures]}
        self.relations = {
            name: parse_part(parts[_relations_of(name)]) for name in ["", *self.xml] if _relations_of(name) in parts
        }
        self._remove_dangling_references()
        others = (name.lower() for name in parts if not (_PICTURE.fullmatch(name) or name.endswith(".rels")))
        if dropped := [name for name in others if name not in self._kept]:
            kinds = {next((_DROPPED[word] for word in _DROPPED if word in name), "unknown parts") for name in dropped}
            texts.warn(f"Left out, as it can't be masked: {', '.join(sorted(kinds))}.")

    def targets(self, source: str) -> dict[str, str]:
        """The parts that one refers to, by the id of the relation."""
        return {
            relation.get("Id", ""): self._target(source, relation)
            for relation in self.relations.get(source, ())
            if relation.get("TargetMode") != "External"
        }

    def drop(self, name: str) -> None:
        if self.xml.pop(name, None) is not None:
            del self._kept[name.lower()]
            self.relations.pop(name, None)
            self._remove_dangling_references()

    def write(self) -> bytes:
        trees = {
            _TYPES: self._types,
            **{_relations_of(name): root for name, root in self.relations.items()},
            **self.xml,
        }
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as archive:
            for name, root in trees.items():
                xml = etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)
                archive.writestr(zipfile.ZipInfo(name), xml, zipfile.ZIP_DEFLATED)
            for name, write in self._pictures.items():
                archive.writestr(zipfile.ZipInfo(self._renamed.get(name, name)), write(), zipfile.ZIP_DEFLATED)
        return output.getvalue()

    def _remove_dangling_references(self) -> None:
        for source in self.relations:
            self._relink(source)
        self._retype()

    def _target(self, source: str, relation: Element) -> str:
        """The name of the part, or nothing if it isn't kept."""
        path = posixpath.join("/", posixpath.dirname(source), unquote(relation.get("Target", "")))
        return self._kept.get(posixpath.normpath(path).lstrip("/").lower(), "")

    def _relink(self, source: str) -> None:
        broken = set()
        for relation in list(self.relations[source]):
            if is_link(relation):
                continue
            if not (target := self._target(source, relation)):
                broken.add(relation.get("Id"))
                remove(relation)
            elif target in self._renamed:
                relation.set("Target", f"/{self._renamed[target]}")
        # Office calls a document corrupt if anything in it refers to a missing part.
        for element in list(self.xml[source].iter()) if broken and source else ():
            for key, value in element.items():
                if value in broken and "/relationships}" in str(key):
                    del element.attrib[key]
                    if name_of(element) != "pageSetup":
                        _prune(element)

    def _retype(self) -> None:
        for override in list(named(self._types, "Override")):
            name = unquote(override.get("PartName", "")).lstrip("/")
            if name in self._renamed:
                override.set("PartName", f"/{self._renamed[name]}")
            elif name.lower() not in self._kept and name not in map(_relations_of, self.relations):
                remove(override)


def is_link(relation: Element) -> bool:
    """Whether it leads outside the file or to a place in the text, and so to no part."""
    return relation.get("TargetMode") == "External" or relation.get("Target", "").startswith("#")


def _prune(element: Element) -> None:
    """Remove an element, and the lists around it that may not be empty."""
    parent = element.getparent()
    remove(element)
    if parent is not None and len(parent) == 0 and name_of(parent) in _LISTS | _WRAPPERS:
        _prune(parent)


def _relations_of(name: str) -> str:
    folder, base = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{base}.rels")


def unzip(data: bytes, texts: Texts) -> dict[str, bytes]:
    if data.startswith(_OLE):
        raise FileError("The file is encrypted, or in the old Office format. Save it in the new one, with no password.")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        size = sum(entry.file_size for entry in entries)
        if len(entries) > _MOST_PARTS or size > max(_SMALL, _MOST_RATIO * len(data)):
            raise TooLarge("The file unpacks to far more than its size. It looks like a zip bomb.")
        texts.unpack(size)
        if any(entry.flag_bits & 1 for entry in entries):
            raise FileError("The file is encrypted. Save it with no password.")
        # Only deflate, read with a size, stops at the size that an entry declares.
        if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
            raise FileError("The file is compressed in a way that Office documents are not.")
        return {entry.filename.replace("\\", "/"): archive.open(entry).read(entry.file_size) for entry in entries}


def parse_part(xml: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(xml, parser)
    if root.getroottree().docinfo.internalDTD is not None:
        raise FileError("The file's XML declares a document type or entities, which Office documents never do.")
    return root
