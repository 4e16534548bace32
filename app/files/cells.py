"""Reads a workbook's cells as Excel displays them, and writes back the edited ones."""

import re
from contextlib import suppress
from copy import deepcopy
from datetime import datetime, timedelta
from functools import partial

from lxml import etree

from nymgate.app.files.elements import Element, name_of, named, remove
from nymgate.app.files.formulas import Formulas, is_constant
from nymgate.app.files.paragraphs import set_text
from nymgate.app.files.texts import Piece, Texts, context, piece
from nymgate.pacing import checkpoint

_BUILT_IN_DATES = frozenset(map(str, [14, 15, 16, 17, 22, *range(27, 32), 36, *range(50, 59)]))
_BUILT_IN_TIMES = frozenset(map(str, [18, 19, 20, 21, 45, 46, 47]))
_FORMAT_LITERALS = re.compile(r'"[^"]*"|\\.|\[(?![hms]+\])[^\]]*\]|[_*].')
_ESCAPED_BREAK = re.compile(r"_x000([9AD])_")
_DATE_FORMULA = re.compile(r"DATE\((\d{4}), ?(\d\d?), ?(\d\d?)\)")
_DATE, _NUMBER = re.compile(r"\d{4}-\d\d-"), re.compile(r"-?[\d.]+")
_WAS_A_NUMBER = ["is", "r", "t"]
"""A masked number is written as one run with no format, which tells it from text when it is restored."""
_LAST_DATE = 2_950_000  # in days; a little before the year 9999


class Cells:
    def __init__(self, parts: dict[str, Element], formulas: Formulas, texts: Texts) -> None:
        """`parts` has the roots of the workbook's parts, by the name of their element."""
        self._texts, self._formulas = texts, formulas
        self._table = parts.get("sst")
        self._strings = [] if self._table is None else list(named(self._table, "si"))
        self._runs = [_runs(string) for string in self._strings]
        self._uses: list[tuple[Element, int, list[Piece]]] = []
        self._formats = _formats(parts["styleSheet"]) if "styleSheet" in parts else []
        is_1904 = any(item.get("date1904") in ("1", "true") for item in named(parts["workbook"], "workbookPr"))
        self._epoch = datetime(1904, 1, 1) if is_1904 else datetime(1899, 12, 30)
        self.lost_formulas = False

    def read(self, title: str, sheet: Element) -> None:
        rows: list[dict[int, list[Piece]]] = []
        shared: dict[str, list[Element]] = {}
        for row in sheet.iterfind("{*}sheetData/{*}row"):
            checkpoint()
            rows.append({})
            column = 0
            for cell in row.iterchildren("{*}c"):
                column = _column(cell.get("r", "")) or column + 1
                if pieces := self._cell(cell, shared):
                    rows[-1].setdefault(column, []).extend(pieces)
        columns = sorted({column for row in rows for column in row})
        rows = [row for row in rows if row]
        self._texts.count(len(rows) * len(columns))
        table = self._texts.table([row.get(column, ()) for column in columns] for row in rows)
        self._texts.add([context(f"{title}\n", ""), *table])

    def put_back(self) -> None:
        """Build the shared strings anew: one may be masked in only some cells, and one that no cell uses goes."""
        if self._table is None:
            return
        self._table.clear()
        numbers: dict[tuple[object, ...], int] = {}
        for value, index, pieces in self._uses:
            key = (index, *(item.text for item in pieces))
            if key not in numbers:
                numbers[key] = len(numbers)
                self._table.append(string := deepcopy(self._strings[index]))
                for element, item in zip(named(string, "t"), pieces, strict=True):
                    if item.is_edited:
                        _set_string(element, item.text)
            value.text = str(numbers[key])

    def _cell(self, cell: Element, shared: dict[str, list[Element]]) -> list[Piece]:
        children = _contents(cell)
        kind, value, formula = cell.get("t", "n"), children.get("v"), children.get("f")
        group = []
        if formula is not None:
            group = shared.setdefault(formula.get("si", ""), []) if formula.get("t") == "shared" else []
            group.append(formula)
            if formula.text:
                self._formulas.add(formula.text, partial(setattr, formula, "text"))
        if (
            "is" in children
            and self._texts.restoring
            and [name_of(it) for it in children["is"].iter()] == _WAS_A_NUMBER
        ):
            return [self._texts.bind(piece(_runs(children["is"])[0]), partial(self._put_number, cell, children["is"]))]
        if "is" in children:
            runs = zip(_runs(children["is"]), named(children["is"], "t"), strict=True)
            return [self._texts.bind(piece(text), partial(_set_string, element)) for text, element in runs]
        if value is None:
            return []
        if not value.text:  # a program wrote the formula, and never worked it out
            day = _DATE_FORMULA.fullmatch(group[0].text or "") if group else None
            shown = f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}" if day else ""
            return [self._texts.bind(piece(shown), partial(self._put_text, cell, value, group))] if shown else []
        if kind == "s":
            runs_of_string = self._runs[int(value.text)]
            self._texts.count(len(runs_of_string))
            self._uses.append((value, int(value.text), [piece(text) for text in runs_of_string]))
            return self._uses[-1][2]
        if kind in ("b", "e"):
            return [context({"0": "FALSE", "1": "TRUE"}.get(value.text, value.text))]
        code = self._format_of(cell)
        if kind == "n" and _is_duration(code):  # as a long fraction it could be taken for an identifier
            return [context(_duration(float(value.text)))]
        shown = self._number(value.text, code) if kind == "n" else value.text
        return [self._texts.bind(piece(shown), partial(self._put_text, cell, value, group))]

    def _number(self, stored: str, code: str) -> str:
        number = float(stored)
        if re.search("[dy]", code, re.IGNORECASE) and 0 < number < _LAST_DATE:
            moment = self._epoch + timedelta(seconds=round(number * 86400))
            return moment.isoformat(" ").removesuffix(" 00:00:00")
        if not number.is_integer() or abs(number) >= 1e21:
            return f"{number:.15g}"
        digits = stored if stored.isdigit() else str(int(number))
        return digits if re.search("[.,#;%E]", code) else digits.zfill(code.count("0"))

    def _put_text(self, cell: Element, value: Element, group: list[Element], text: str) -> None:
        """The cell becomes text. A formula stays unless it would give the value away."""
        if group and is_constant(group[0].text or "") and not self._texts.restoring:
            self._drop(group)
        if cell.find("{*}f") is not None:
            cell.set("t", "str")
            value.text = text
        else:
            was_number = cell.get("t", "n") == "n"
            cell.set("t", "inlineStr")
            namespace = value.tag.removesuffix("v")
            value.tag, value.text = f"{namespace}is", None
            holder = etree.SubElement(value, f"{namespace}r") if was_number else value
            set_text(etree.SubElement(holder, f"{namespace}t"), text)

    def _put_number(self, cell: Element, string: Element, text: str) -> None:
        """A restored cell becomes a number or a date again, if it would then be shown as this text."""
        code = self._format_of(cell)
        with suppress(ValueError, TypeError):
            is_date = _DATE.match(text)
            stored = (
                f"{(datetime.fromisoformat(text) - self._epoch) / timedelta(1):.15g}"
                if is_date
                else f"{float(text):.15g}"
            )
            if _NUMBER.fullmatch(stored) and self._number(stored, code) == text:
                del cell.attrib["t"]
                string.clear()
                string.tag, string.text = string.tag.removesuffix("is") + "v", stored
                return
        set_text(next(named(string, "t")), text)

    def _format_of(self, cell: Element) -> str:
        style = int(cell.get("s") or 0)
        return self._formats[style] if style < len(self._formats) else ""

    def _drop(self, formulas: list[Element]) -> None:
        self.lost_formulas = True
        for formula in formulas:
            remove(formula)


def _is_duration(code: str) -> bool:
    return bool(re.search("[hs]", code, re.IGNORECASE)) and not re.search("[dy#]|General", code, re.IGNORECASE)


def _duration(days: float) -> str:
    minutes, seconds = divmod(round(abs(days) * 86400), 60)
    return f"{'-' * (days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def _set_string(element: Element, text: str) -> None:
    """Line ends are escaped as they were."""
    for code in set(_ESCAPED_BREAK.findall(element.text or "")):
        text = text.replace(chr(int(code, 16)), f"_x000{code}_")
    set_text(element, text)


def _contents(cell: Element) -> dict[str, Element]:
    """A cell's formula and its one value. Anything else in it is removed."""
    children = {name_of(child): child for child in cell}
    kept: dict[str, Element] = {
        name: children[name] for name in ("f", "is" if "is" in children else "v") if name in children
    }
    for child in list(cell) if len(kept) < len(cell) else ():
        if child not in kept.values():
            cell.remove(child)
    return kept


def _runs(string: Element) -> list[str]:
    for reading in list(named(string, "rPh")):  # a phonetic copy
        remove(reading)
    return [_ESCAPED_BREAK.sub(lambda match: chr(int(match[1], 16)), run.text or "") for run in named(string, "t")]


def _formats(styles: Element) -> list[str]:
    """The number format of each cell style, without its literal text."""
    codes = dict.fromkeys(_BUILT_IN_DATES, "d") | dict.fromkeys(_BUILT_IN_TIMES, "h")
    for item in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[item.get("numFmtId", "")] = _FORMAT_LITERALS.sub("", item.get("formatCode", ""))
    return [codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/{*}xf")]


def _column(reference: str) -> int:
    letters = reference.rstrip("0123456789")[:3]
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
