import io
import re
import shutil
import subprocess
from datetime import datetime, timedelta

import docx
import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from nymgate.app.files.readers import extract
from tests.app.files.samples import (
    RELATIONS,
    VALUES,
    contract,
    insert,
    run,
    saved,
    text_of,
    unzipped,
    word,
    workbook,
    zipped,
)

SAMPLES = [("docx", contract), ("xlsx", workbook)]


def left_in(data):
    """The original values that are anywhere in an archive, in one piece or split over runs."""
    parts = unzipped(data)
    pieces = [*(name.encode() for name in parts), *parts.values()]
    everything = b"\n".join([*pieces, *(re.sub(rb"<[^>]*>", b"", piece) for piece in pieces)])
    return [value for value in VALUES if value.encode() in everything]


def sheet_of(*rows, **attributes):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for name, value in attributes.items():
        setattr(book, name, value)
    return book


def values_of(data):
    return [list(row) for row in openpyxl.load_workbook(io.BytesIO(data)).active.values]


@pytest.mark.parametrize(("extension", "sample"), SAMPLES)
def test_no_value_is_left_and_restoring_gives_the_wording_back(convert, extension, sample):
    original = sample()
    masked = convert("mask", original, extension)
    assert len(left_in(original)) > 12
    assert left_in(masked) == []
    restored = convert("restore", masked, extension)
    assert text_of(restored, extension, "") == text_of(original, extension, "")
    assert not any(re.search(rb"(?:PERSON|EMAIL|USERNAME|INN)_\d", part) for part in unzipped(restored).values())


def test_word_keeps_its_runs_and_loses_what_cant_be_masked(convert):
    masked = convert("mask", contract(), "docx")
    runs = docx.Document(io.BytesIO(masked)).paragraphs[0].runs
    assert [(item.text, item.bold) for item in runs[:3]] == [
        ("Agreed with [PERSON_1]", None),
        ("", True),
        (", phone [PHONE_1].", None),
    ]
    assert not re.search(rb"thumbnail|[cC]hunk|customXml/", b"".join(unzipped(masked).values()))
    assert "word/media/image1.png" in unzipped(masked)


BOX = "<w:r><w:pict><w:txbxContent><w:p>{}</w:p></w:txbxContent></w:pict></w:r>"


@pytest.mark.parametrize(
    "inside",
    [
        run("Tamsin Ok") + BOX.format(run("Fenella Drax")) + run("oro"),
        run("tel. 020") + "<w:r><w:noBreakHyphen/></w:r>" + run("7946-0321"),
        run("Tamsin Ok") + "<w:r><w:softHyphen/></w:r>" + run("oro"),
        f"{run('tel. 020 79')}<w:del>{run('5', 'delText')}</w:del><w:ins>{run('4')}</w:ins>{run('6 0321')}",
        f"{run('Tamsin ')}<w:del>{run('Okoro', 'delText')}</w:del><w:ins>{run('left')}</w:ins>",
        f"<w:moveFrom>{run('Tamsin Okoro')}</w:moveFrom>",
        f'<w:fldSimple w:instr="HYPERLINK mailto:a@fdrax.net">{run("x")}</w:fldSimple>',
        '<w:sdt><w:sdtPr><w:listItem w:displayText="Tamsin Okoro" w:value="Okoro"/></w:sdtPr></w:sdt>',
        '<w:unheardOf w:what="Okoro">Tamsin Okoro</w:unheardOf>',
    ],
)
def test_word_text_in_odd_places(convert, inside):
    def strings(data):
        return re.sub(r'<[^>"]*>|<[^>"]*"|"[^>"]*>|\s|preserve', "", unzipped(data)["word/document.xml"].decode())

    original = word(f"<w:p>{inside}</w:p>")
    masked = convert("mask", original, "docx")
    assert left_in(masked) == []
    assert re.search(r"(?:PERSON|PHONE|EMAIL)_1", strings(masked))
    assert text_of(convert("restore", masked, "docx"), "docx", "").split() == text_of(original, "docx", "").split()


def test_a_workbook_still_adds_up(convert):
    book = openpyxl.load_workbook(io.BytesIO(convert("mask", workbook(), "xlsx")))
    name = book.sheetnames[0]
    assert re.fullmatch(r"PERSON_\d", name)
    assert [cell.value for cell in book[name][4]][1:5] == ["[PHONE_1.1]", "[DOB_1.1]", "[INN_1.1]", 1200.5]
    assert book[name]["F4"].is_date
    assert [book["Totals"][cell].value for cell in ("A1", "D1")] == [f"=SUM('{name}'!E4:E5)", f"={name}*2"]
    assert book.defined_names[name].value == f"'{name}'!$E$4"


@pytest.mark.parametrize(
    ("header", "value", "number_format", "restored"),
    [
        ("Телефон", 7.9162345678e10, "General", 79162345678),
        ("СНИЛС", 1234567890, "000\\-000\\-000\\ 00", 1234567890),
        ("DOB", 31118, "dd/mm/yyyy", datetime(1985, 3, 12)),
        ("Surname", CellRichText("Pen", TextBlock(InlineFont(b=True), "hale")), "General", "Penhale"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(convert, header, value, number_format, restored):
    book = sheet_of([header], [value])
    book.active["A2"].number_format = number_format
    masked = convert("mask", saved(book), "xlsx")
    assert re.fullmatch(r"\[[A-Z]+_1\.1\]", values_of(masked)[1][0])
    assert values_of(convert("restore", masked, "xlsx"))[1][0] == restored


def test_cached_values_and_unused_strings(convert):
    parts = unzipped(saved(sheet_of(["x"])))
    cells = """<c t="str"><f>A1&amp;""</f><v>Tamsin Okoro</v></c><c t="s"><v>1</v></c>
        <c t="str"><f>"Fenel"&amp;"la Dr"&amp;"ax"</f><v>Fenella Drax</v></c><c><f>[1]Book!A1</f><v>4</v></c>"""
    insert(parts, "xl/worksheets/sheet1.xml", "</sheetData>", f"<row>{cells}</row>")
    parts["xl/sharedStrings.xml"] = """<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">
        <si><t>x</t></si><si><t>Barnaby Quill</t></si><si><t>Сычугов</t></si></sst>"""
    masked = unzipped(convert("mask", zipped(parts), "xlsx"))
    assert left_in(zipped(masked)) == []
    assert re.findall(b"<f>(.*?)</f>", masked["xl/worksheets/sheet1.xml"]) == [b'A1&amp;""', b"[1]Book!A1"]


def test_a_link_to_another_workbook_is_masked_and_comes_back(convert):
    formulas = ["=[1]Okoro!A1", "='[1]Fenella Drax'!A1+1", "Tamsin Okoro"]
    parts = unzipped(saved(sheet_of(formulas)))
    parts["xl/externalLinks/externalLink1.xml"] = """<externalLink><externalBook>
        <sheetNames><sheetName val="Okoro"/><sheetName val="Fenella Drax"/></sheetNames>
        <sheetDataSet><sheetData><row><cell><v>Barnaby Quill</v></cell></row></sheetData></sheetDataSet>
        </externalBook></externalLink>"""
    masked = convert("mask", zipped(parts), "xlsx")
    assert left_in(masked) == []
    restored = convert("restore", masked, "xlsx")
    assert list(values_of(restored)[0]) == formulas
    assert b'val="Fenella Drax"' in unzipped(restored)["xl/externalLinks/externalLink1.xml"]


def test_the_lines_of_a_cell_stay_apart_in_the_text():
    rows = [["Buyer", "Seller"], ["Tamsin Okoro\nPhone: none", "Fenella Drax,\nLeeds"]]
    assert "Tamsin Okoro\rPhone: none\tFenella Drax,\rLeeds" in text_of(saved(sheet_of(*rows)), "a.xlsx")


def test_deleted_text_is_named_to_the_model():
    assert "Text that a tracked change deletes is left out." in extract(contract(), "a.docx", "").omissions


def test_a_part_that_is_left_out_takes_its_references_along(convert):
    parts = unzipped(saved(sheet_of(["x"])))
    parts["xl/pivotCache/pivotCacheDefinition1.xml"] = '<pivotCacheDefinition refreshedBy="Tamsin Okoro"/>'
    relation = f'Id="p" Type="{RELATIONS}/pivotCacheDefinition" Target="pivotCache/pivotCacheDefinition1.xml"'
    insert(parts, "xl/_rels/workbook.xml.rels", "</Relationships>", f"<Relationship {relation}/>")
    caches = f'<pivotCaches><pivotCache xmlns:r="{RELATIONS}" cacheId="1" r:id="p"/></pivotCaches>'
    insert(parts, "xl/workbook.xml", "</workbook>", caches)
    masked = convert("mask", zipped(parts), "xlsx")
    assert b"pivotCache" not in b"".join(unzipped(masked).values())
    assert values_of(masked) == [["x"]]


def test_numbers_dates_durations_formulas_and_line_ends_come_back_unchanged(convert):
    book = sheet_of(
        ["phone", "date of birth", "passport", "note", "check"],
        [79162345678, datetime(1985, 3, 12), timedelta(hours=255, seconds=7), "Tamsin Okoro_x000D_\nLeeds"],
        [None, None, None, None, "=IF(A2=79162345678,Okoro!A1)"],
    )
    book.create_sheet("Okoro")
    masked = convert("mask", original := saved(book), "xlsx")
    assert left_in(masked) == []
    assert values_of(convert("restore", masked, "xlsx")) == values_of(original)


def test_a_restored_cell_is_no_formula(convert):
    convert("mask", b'password: "=cmd|x!A0"', "txt")
    restored = convert("restore", saved(sheet_of(["[SECRET_1]"])), "xlsx")
    cell = openpyxl.load_workbook(io.BytesIO(restored)).active["A1"]
    assert (cell.value, cell.data_type) == ("=cmd|x!A0", "s")


def test_sheets_named_after_one_person_stay_apart(convert):
    book = sheet_of()
    book.create_sheet("Tamsin Okoro")
    book.create_sheet("Okoro")
    masked = convert("mask", saved(book), "xlsx")
    assert openpyxl.load_workbook(io.BytesIO(masked)).sheetnames == ["Sheet", "PERSON_1", "PERSON_1 (2)"]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize(("extension", "sample"), SAMPLES)
def test_libreoffice_opens_what_it_saved_once_that_is_masked(convert, tmp_path, extension, sample):
    def saved_by_libreoffice(*documents):
        paths = [tmp_path / f"{index}.{extension}" for index in range(len(documents))]
        for path, data in zip(paths, documents, strict=True):
            path.write_bytes(data)
        command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
        subprocess.run([*command, "--convert-to", extension, "--outdir", tmp_path / "out", *paths], timeout=120)
        results = [(tmp_path / "out" / path.name).read_bytes() for path in paths]
        shutil.rmtree(tmp_path / "out")
        return results

    [realistic] = saved_by_libreoffice(sample())
    masked = [convert("mask", data, extension) for data in (sample(), realistic)]
    assert left_in(masked[1]) == []
    for opened in saved_by_libreoffice(*masked):
        assert left_in(opened) == []
        text = text_of(opened, extension, "")
        assert "[INN_1.1]" in text
        assert extension == "docx" or "1500.5" in text  # the sum over a renamed sheet
