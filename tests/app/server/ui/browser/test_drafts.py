"""Typed text and files, before they are sent."""

import io
import re
import shutil

import docx
import pytest

from tests.rig import ANN, BEN, MAIL

DROP = """([bytes, name]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def add(tab, name, data):
    tab.set_input_files("#file", {"name": name, "mimeType": "application/octet-stream", "buffer": data})


def downloaded(tab):
    with tab.expect_download() as download:
        tab.click("#files a")
    return download.value.suggested_filename, download.value.path()


def test_typed_text_is_never_lost_without_an_undo(proxy, visit):
    tab = visit(proxy)
    tab.write(f"Ask {ANN}")
    for button in ("#samples button >> nth=0", "#clear"):
        tab.click(button)
        tab.expect("#text").not_to_have_value(f"Ask {ANN}")
        tab.click("#toast button")
        tab.expect("#text").to_have_value(f"Ask {ANN}")
    add(tab, "note.txt", f"<nomask>{BEN}</nomask>".encode())
    tab.expect("#files li").to_have_count(1)
    tab.click("#new-chat")
    tab.expect("#text").to_have_value("")
    tab.click("#chats button")
    tab.reload()
    tab.expect("#text").to_have_value(f"Ask {ANN}")
    tab.expect("#original mark").to_have_text([ANN, BEN])
    tab.click("#clear")
    assert "Annika" not in tab.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_a_word_file_is_sent_with_its_lines_apart_and_has_a_masked_copy(proxy, visit, upstream):
    document, saved = docx.Document(), io.BytesIO()
    document.add_table(1, 2).cell(0, 0).text = f"Kestrel, ФИО: Орехов Лев\nПочта: {MAIL}"
    document.save(saved)
    tab = visit(proxy)
    tab.write("Sum it up")
    tab.evaluate(DROP, [list(saved.getvalue()), "Орехов.docx"])
    tab.expect("#original mark").to_have_text(["Орехов Лев", MAIL])

    tab.click("#missed")
    tab.fill("#missed-text", "Kestrel")
    tab.select_option("#missed-kind", "ORG")
    tab.press("#missed-text", "Enter")
    tab.expect("#sent").to_contain_text("[ORG_1")
    name, path = downloaded(tab)
    cell = docx.Document(path).tables[0].cell(0, 0).text
    assert (name, re.sub(r"\.\d", "", cell)) == ("masked.docx", "[ORG_1], ФИО: [PERSON_1]\nПочта: [EMAIL_1]")

    previewed = tab.text_content("#sent")
    tab.click("#send")
    tab.expect("#thread .turn").to_have_count(2)
    assert upstream.texts[0].replace("\r", "\n") == previewed
    assert previewed.startswith("Sum it up") and "]\nПочта" in previewed


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract: see .ci/run")
def test_a_screenshot_is_shown_painted_over(proxy, visit):
    tab = visit(proxy)
    tab.write(f"Please write to {MAIL} today")
    add(tab, "shot.png", tab.locator("#text").screenshot(caret="initial"))
    tab.expect("#files img").to_be_visible()
    tab.expect("#original mark").to_have_text([MAIL, MAIL])
    name, path = downloaded(tab)
    assert name == "masked.png" and path.read_bytes().startswith(b"\x89PNG")


def test_warnings_and_errors_are_in_the_pages_language_and_name_no_class(start, visit, locale):
    def expect_words(selector, english, russian):
        tab.expect(selector).to_contain_text(russian if locale == "ru-RU" else english)
        assert not re.search("Error|BadZip", tab.text_content(selector))

    tab = visit(start(types={"EMAIL": "block"}), refusals=[403, 415, 500])
    add(tab, "a.html", b"<p>Hello</p><script>go()</script>")
    expect_words("#files .warning", "scripts", "скрипты")
    add(tab, "a.exe", b"MZ")
    expect_words("#file-problem", "This type of file", "Файлы этого типа")
    add(tab, "a.docx", b"not a zip")
    expect_words("#file-problem", "damaged", "повреждён")
    tab.fill("#text", "BREAK THE DETECTOR")
    expect_words("#text-problem", "Nothing was forwarded", "Ничего не отправлено")
    tab.fill("#text", MAIL)
    expect_words("#text-problem", "does not let EMAIL through", "не пропускает")
