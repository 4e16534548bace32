"""Presentations, OpenDocument, markup, YAML, RTF and Outlook's messages."""

import io
import shutil
import subprocess
from types import SimpleNamespace

import pptx
import pytest
import yaml

from nymgate.app.files.readers import extract
from tests.app.files.samples import VALUES, contract, text_of, unzipped, workbook


def left_in(data):
    everything = b"\n".join(name.encode() + part for name, part in unzipped(data).items())
    return [value for value in VALUES if value.encode() in everything]


def test_a_presentation_is_masked_with_its_notes(convert):
    show = pptx.Presentation()
    show.core_properties.author = "Barnaby Quill"
    for title, note in [("By Tamsin Okoro", "Ask tokoro@example.org"), ("Thanks", "Fenella Drax is next")]:
        slide = show.slides.add_slide(show.slide_layouts[0])
        slide.shapes.title.text, slide.notes_slide.notes_text_frame.text = title, note
    show.save(output := io.BytesIO())
    masked = convert("mask", output.getvalue(), "pptx")
    assert left_in(masked) == []
    assert pptx.Presentation(io.BytesIO(masked)).slides[0].notes_slide.notes_text_frame.text == "Ask [EMAIL_1]"
    restored = text_of(convert("restore", masked, "pptx"), "a.pptx")
    words = "By Tamsin Okoro Ask tokoro@example.org Thanks Fenella Drax is next"
    assert restored.split() == words.split()


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize(("sample", "source", "extension"), [(contract, "docx", "odt"), (workbook, "xlsx", "ods")])
def test_opendocument_is_masked_and_opens_in_libreoffice(convert, tmp_path, sample, source, extension):
    def converted(data, old, new):
        (path := tmp_path / f"a.{old}").write_bytes(data)
        command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
        subprocess.run([*command, "--convert-to", new, "--outdir", tmp_path / "out", path], timeout=180)
        return (tmp_path / "out" / f"a.{new}").read_bytes()

    original = converted(sample(), source, extension)
    masked = convert("mask", original, extension)
    assert (len(left_in(original)) > 8, left_in(masked)) == (True, [])
    assert "[PERSON_" in text_of(converted(masked, extension, source), source)
    assert text_of(convert("restore", masked, extension), extension) == text_of(original, extension)


@pytest.mark.parametrize(
    ("extension", "text"),
    [
        ("xml", '<?xml version="1.0"?>\r\n<!--Okoro--><a by="Tamsin Okoro">\r\n <inn> 500100732259 </inn></a>\r\n'),
        ("yaml", "# by Fenella Drax\na: ['Tamsin Okoro', 5]\nb: 'Okoro''s'\nc: |\n  Hi Okoro\nphone: '79162345678'\n"),
        ("yml", "a: {{ name }} @ Tamsin Okoro\n- `"),
        ("html", '\ufeff<!DOCTYPE html>\n<html><body><p title="Okoro">Hi Tamsin Okoro</p></body></html>'),
    ],
    ids=lambda value: value[:4],
)
def test_markup_is_masked_and_comes_back_as_it_was(convert, extension, text):
    masked = convert("mask", text.encode(), extension)
    assert [value for value in VALUES if value.encode() in masked] == []
    assert convert("restore", masked, extension).decode() == text


def test_a_placeholder_in_yaml_stays_a_string(convert):
    [name, [same]] = yaml.safe_load(convert("mask", b"- Tamsin Okoro\n- [Tamsin Okoro]", "yaml"))
    assert name == same
    assert convert("restore", f'a: "{name}"'.encode(), "yaml") == b'a: "Tamsin Okoro"'
    assert name.startswith("[PERSON_1")


def test_each_spelling_in_yaml_comes_back(convert):
    text = b"- Tamsin Okoro\n- Tamsin Okoro\n\n---\n? - Tamsin okoro\n  - TAMSIN OKORO\n: 1\n"
    assert convert("restore", convert("mask", text, "yaml"), "yaml").replace(b'"', b"") == text


def test_rtf_becomes_text_and_names_what_it_leaves_out():
    source = rb"{\rtf1\ansi\ansicpg1251{\header Top}Hi \'c8\'f0" + "ина".encode("cp1251") + rb"{\pict 00}\par}"
    text, [omission] = extract(source, "a.rtf", "")
    assert text == "Hi Ирина\n"
    assert "pictures, headers and footers" in omission


def test_an_outlook_message_becomes_an_email(convert, monkeypatch):
    """No library writes Outlook's format, so this stands in for the parsed file."""
    properties = SimpleNamespace(int_prop_value=lambda _: 2, str_prop_value=lambda _: None)
    message = SimpleNamespace(
        sender='"Tamsin Okoro" <tokoro@example.org>',
        recipients=[SimpleNamespace(name="Ирина Валуева", email_address="iv@fdrax.net", properties=properties)],
        subject="For Валуева",
        sent_date=None,
        body="Hello",
        html_body="<p>Hello</p>",
        attachments=[SimpleNamespace(file_bytes=b"Fenella Drax", file_name="note.txt", properties=properties)],
    )
    monkeypatch.setattr("oxmsg.Message.load", lambda _: message)
    assert 'Cc: "Ирина Валуева" <iv@fdrax.net>' in text_of(b"", "a.msg")
    masked = text_of(convert("mask", b"", "msg"), "a.eml")
    assert [value for value in VALUES if value in masked] == []
    assert masked.count("[PERSON_") == 4
