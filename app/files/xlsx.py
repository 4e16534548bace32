"""Lists the texts of an Excel workbook, and writes it back."""

import re
from functools import partial

from lxml import etree

from nymgate.app.files.cells import Cells
from nymgate.app.files.elements import Element, name_of, named, remove
from nymgate.app.files.formulas import Formulas, as_name
from nymgate.app.files.office import read_parts
from nymgate.app.files.package import Package
from nymgate.app.files.texts import FileError, Role, Texts, Writer, context, joined, piece

_FORMULAS = frozenset(
    "f formula formula1 formula2 definedName calculatedColumnFormula totalsRowFormula FmlaLink FmlaRange".split()
)
_FORMULA_ATTRIBUTES = ("location", "fmlaLink", "fmlaRange", "textlink", "refersTo")
# A chart's copies of cells, which Excel reads again.
_CHART_CACHES = ("{*}numCache", "{*}strCache", "{*}multiLvlStrCache")
_HEADERS = re.compile(r"(?:odd|even|first)(?:Header|Footer)")
_HEADER_CODE = re.compile(r'(&"[^"]*"|&K[0-9A-Fa-f+-]{6}|&\d+|&[A-Za-z&])')

Taken = set[Element | tuple[Element, str]]


def read(data: bytes, texts: Texts) -> Writer:
    package = Package(data, texts)
    parts = {name_of(root): root for root in package.xml.values()}
    if "workbook" not in parts:
        raise FileError("The file is not an Excel workbook.")
    sheets = list(parts["workbook"].iterfind("{*}sheets/{*}sheet"))
    links = [root for root in package.xml.values() if name_of(root) == "externalLink"]
    names = [*((it, "name") for it in sheets), *((it, "val") for link in links for it in named(link, "sheetName"))]
    formulas = Formulas([sheet.get(key, "") for sheet, key in names], texts)
    cells = Cells(parts, formulas, texts)
    titles = _titles(package, sheets)
    taken: Taken = {*names}
    for name in sorted(package.xml, key=[*titles, *package.xml].index):
        root = package.xml[name]
        if name_of(root) == "worksheet":
            cells.read(titles.get(name, ""), root)
        elif name_of(root) == "table":  # its query is left out, so it is a plain table now
            etree.strip_attributes(root, "tableType", "connectionId", "queryTableFieldId", "uniqueName")
        if root is parts.get("sst"):
            taken.add(root)
        elif name_of(root) == "sst":
            raise FileError("The workbook has two tables of strings.")
        else:
            for cache in list(root.iter(*_CHART_CACHES)):
                remove(cache)
            _read_formulas(root, formulas, texts, taken)
    for row in [row for link in links for row in named(link, "row")]:  # Excel fetches them again from that workbook
        texts.warn("Left out, as it can't be masked: the stored copy of a linked workbook's cells.")
        remove(row)
    read_parts(package, texts, taken)

    def write() -> bytes:
        cells.put_back()
        renamed = formulas.put_back()
        for sheet, key in names:
            sheet.set(key, renamed.get(name := sheet.get(key, ""), name))
        if cells.lost_formulas:
            package.drop("xl/calcChain.xml")  # Excel builds it again, but rejects one that lists a missing formula
        return package.write()

    return write


def _titles(package: Package, sheets: list[Element]) -> dict[str, str]:
    """The name of each sheet's part, with its title, in the order of the tabs."""
    targets = package.targets("xl/workbook.xml")
    return {
        targets[str(value)]: sheet.get("name", "")
        for sheet in sheets
        for key, value in sheet.items()
        if str(key).endswith("}id") and value in targets
    }


def _read_formulas(root: Element, formulas: Formulas, texts: Texts, taken: Taken) -> None:
    """The strings outside cells that have a syntax of their own."""
    for element in (item for top in root if name_of(top) != "sheetData" for item in top.iter()):
        name = name_of(element)
        if name in _FORMULAS and element.text:
            formulas.add(element.text, partial(setattr, element, "text"))
            taken.add(element)
        elif _HEADERS.fullmatch(name) and element.text:
            _read_header(element, texts)
            taken.add(element)
        for key in _FORMULA_ATTRIBUTES:
            if formula := element.get(key):
                formulas.add(formula, partial(element.set, key))
                taken.add((element, key))
    for element in named(root, "definedName"):
        item = texts.note(element.get("name", ""), Role.MARKUP)
        texts.bind(item, partial(_set_name, element))
        taken.add((element, "name"))


def _set_name(element: Element, text: str) -> None:
    element.set("name", as_name(text))


def _read_header(element: Element, texts: Texts) -> None:
    """A page header, where codes such as `&L` are glued to the words."""
    split = _HEADER_CODE.split(element.text or "")
    pieces = [context(text, "\n") if index % 2 else piece(text) for index, text in enumerate(split)]
    texts.add(pieces, Role.ASIDE)
    for item in pieces:
        texts.bind(item, lambda _: setattr(element, "text", joined(pieces)))
