"""Lists the strings in an Office document's XML, giving each a role by the element that holds it."""

import re
from collections.abc import Container
from functools import partial

from nymgate.app.files.elements import Element, name_of, remove
from nymgate.app.files.package import Package, is_link
from nymgate.app.files.paragraphs import RUN_TEXTS, read_paragraphs
from nymgate.app.files.texts import CHARTS, FileError, Role, Texts, Writer
from nymgate.pacing import checkpoint


def _roles(**names: str) -> dict[str, Role | None]:
    """What is listed as UNCHANGED has no role, and is not read."""
    return {name: Role.__members__.get(role) for role, listed in names.items() for name in listed.split()}


_ELEMENTS = _roles(
    AUTHOR="creator lastModifiedBy Manager author",
    LINK="HyperlinkBase Template",
    MARKUP="f formatCode",
    UNCHANGED="""created modified lastPrinted revision language Application AppVersion TotalTime Pages Words Characters
        CharactersWithSpaces Lines Paragraphs posOffset pctWidth pctHeight pctPosHOffset pctPosVOffset align
        col row colOff rowOff sqref id attrName tableStyleId""",
)
"""The role of an element's text. Any other is read by the detectors."""
_ATTRIBUTES = _roles(
    AUTHOR="author initials userId userName person@displayName ed cmAuthor@name author@name",
    ASIDE="""descr title alt tooltip display displayText string prompt promptTitle error errorTitle altText comment
        altTextSummary description listItem@value alias@val tag@val docVar@val default@val listEntry@val result@val
        statusText@val helpText@val tblCaption@val tblDescription@val filter@val customFilter@val cfRule@text
        attr@val query@val connectString@val mailSubject@val inputCells@val scenario@user
        section@name custShow@name ddeTopic""",
    LINK="instr href src",
    UNCHANGED="""typeface ascii hAnsi eastAsia cs font@name altName@val rFont@val family@val charset@val script uri
        Ignorable Requires namespaceuri style path Type ObjectType pivotStyle defaultTableStyle defaultPivotStyle
        tableStyleInfo@name lsdException@name compatSetting@name""",
)
"""The role of an attribute, by `element@attribute` or by its name. Any other is markup, if it could hold a name."""
_TEMPLATES = frozenset({"sldLayout", "sldMaster", "notesMaster", "handoutMaster"})
_LABELS = {"Company": "company name"}
# Copies of text in a form that can't be edited, and the folder that the file was saved in. Office does without them.
_CACHES = tuple(
    f"{{*}}{name}"
    for name in """fldData binData TitlesOfParts HeadingPairs HLinks DigSig absPath rPh modifyVerifier mentions
        pivotSource""".split()
)
_BINARY_PROPERTIES = frozenset("blob oblob stream ostream storage ostorage vstream cf".split())
_ENCODED_ATTRIBUTES = frozenset({"gfxdata", "equationxml"})
_NOBODY = re.compile(
    r"(?i)(?:microsoft office |windows |unknown )?(?:user|author|admin|administrator|owner|unknown)|openpyxl"
    r"|python-docx|apache poi|tc=\{.*\}|автор|администратор|пользователь(?: windows| microsoft office)?"
)
_SETTING = re.compile(r"\s*(?:-?\d{0,5}|true|false|True|False)\s*")
MAY_HOLD_A_NAME = re.compile(
    r"(?<![a-z])[A-Z][a-z]|[^\0-\x7f]|@|(?<![A-Z\d])[A-Z]{3,}(?![A-Z\d])|[A-Z]_\d|\d[ -]\d{3}[ -]\d"
)


def read_docx(data: bytes, texts: Texts) -> Writer:
    package = Package(data, texts)
    if not any(name_of(root) == "document" for root in package.xml.values()):
        raise FileError("The file is not a Word document.")
    read_parts(package, texts)
    return package.write


def read_parts(package: Package, texts: Texts, taken: Container[Element | tuple[Element, str]] = ()) -> None:
    """List all strings, but for the elements and attributes that are `taken` care of."""
    for root in sorted(package.xml.values(), key=lambda root: name_of(root) != "document"):
        if root in taken:
            continue
        for cache in list(root.iter(*_CACHES)):
            remove(cache)
        if root.find(".//{*}numCache") is not None:
            texts.warn_if_text_only(CHARTS)
        if name_of(root) != "worksheet":
            read_paragraphs(root, texts, Role.ASIDE if name_of(root) in _TEMPLATES else Role.BODY)
        _read_tree(root, texts, taken)
    for relations in package.relations.values():
        for relation in filter(is_link, relations):
            texts.bind(texts.note(relation.get("Target", ""), Role.LINK), partial(relation.set, "Target"))


def _read_tree(element: Element, texts: Texts, taken: Container[Element | tuple[Element, str]]) -> None:
    checkpoint()
    name = name_of(element)
    if name == "property" and any(name_of(value) in _BINARY_PROPERTIES for value in element.iter()):
        texts.warn("Left out, as it can't be masked: a binary property.")
        remove(element)
        return
    if name not in RUN_TEXTS and element not in taken and element.text and element.text.strip():
        _read_text(element, name, texts)
    if element.tail and element.tail.strip():
        texts.bind(texts.note(element.tail), partial(setattr, element, "tail"))
    for key, value in element.items():
        if (element, key) not in taken:
            _read_attribute(element, name, str(key), str(value), texts)
    for child in list(element) if name != "sheetData" else ():
        _read_tree(child, texts, taken)


def _read_text(element: Element, name: str, texts: Texts) -> None:
    text, parent = element.text or "", element.getparent()
    is_control = parent is not None and name_of(parent) == "ClientData"  # settings such as "Top"
    role = _ELEMENTS.get(name, Role.MARKUP if is_control else Role.ASIDE)
    if parent is not None and name_of(parent) == "property":
        item = texts.note(text, label=parent.get("name", ""))
        texts.bind(item, partial(_set_property, element))
    elif _SETTING.fullmatch(text):
        return
    elif (
        parent is not None and next(element.iterancestors("{*}numCache", "{*}numLit"), None) is not None and name == "v"
    ):
        texts.bind(texts.note(text), lambda _: remove(parent))  # a chart's point can only be a number
    elif role:
        texts.bind(texts.note(text, role_of(role, text), _LABELS.get(name, "")), partial(setattr, element, "text"))


def _read_attribute(element: Element, owner: str, key: str, value: str, texts: Texts) -> None:
    name = key.rpartition("}")[2]
    place = f"{owner}@{name}"
    role = _ATTRIBUTES.get(place if place in _ATTRIBUTES else name, Role.MARKUP)
    if name in _ENCODED_ATTRIBUTES or place == "date@fullDate":  # a date picker's copy of its text
        del element.attrib[key]
    elif place in ("cNvPr@name", "docPr@name") and "." in value:  # the file that a picture came from
        texts.bind(texts.note(value), partial(element.set, key))
    elif role and value and (role is not Role.MARKUP or (MAY_HOLD_A_NAME.search(value) and not _is_font(element))):
        texts.bind(texts.note(value, role_of(role, value)), partial(element.set, key))


def _is_font(element: Element) -> bool:
    parent = element.getparent()
    return parent is not None and name_of(parent) == "font"


def role_of(role: Role, text: str) -> Role:
    """A program's default author is nobody, and its words must not be hunted through the document."""
    return Role.MARKUP if role is Role.AUTHOR and _NOBODY.fullmatch(text) else role


def _set_property(element: Element, text: str) -> None:
    """A number or date that is masked becomes a string."""
    element.tag = element.tag.removesuffix(name_of(element)) + "lpwstr"
    element.text = text
