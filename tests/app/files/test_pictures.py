import io
import time

import docx
import psutil
import pytest
from PIL import Image, ImageDraw, ImageFont

from nymgate import NymgateError
from nymgate.app.files.layout import Box, Word, arrange
from nymgate.app.files.pictures import tesseract
from nymgate.app.files.pictures.painting import rewritten
from nymgate.app.files.readers import extract
from nymgate.app.files.texts import Edit
from nymgate.pacing import Stopped, paced_by
from tests.app.files.drawn import NOTE, needs_ocr, saved, screenshot
from tests.app.files.samples import text_of, unzipped

RUSSIAN = "Подписала Ирина Валуева, д. 5, кв. 12\nПочта valueva@example.org для связи"


def turned_by_its_tag():
    (tags := Image.Exif())[0x0112] = 6
    return saved(screenshot().rotate(90, expand=True), "JPEG", quality=90, exif=tags)


def is_masked(text):
    return "boiler" in text and "PERSON" in text and "okoro" not in text.lower()


@needs_ocr
@pytest.mark.parametrize(
    ("make", "text"),
    [
        (lambda: saved(screenshot(paper="#1e1e1e", ink="#d4d4d4"), "WEBP"), NOTE),
        (lambda: saved(screenshot(size=11)), NOTE),
        (lambda: saved(screenshot(size=28).rotate(4, Image.BICUBIC, expand=True, fillcolor="white"), "JPEG"), NOTE),
        (lambda: saved(screenshot().rotate(180)), NOTE),
        (turned_by_its_tag, NOTE),
        (lambda: saved(screenshot(RUSSIAN)), RUSSIAN),
    ],
    ids=["dark", "small", "skewed", "upside down", "tag", "russian"],
)
def test_a_picture_is_read(make, text):
    assert text_of(make(), "a.png").lower().split() == text.lower().split()


@needs_ocr
def test_a_masked_picture_keeps_its_size_and_loses_its_values_and_metadata(convert):
    (tags := Image.Exif())[0x013B] = "Barnaby Quill"
    masked = convert("mask", saved(screenshot(), "JPEG", quality=90, exif=tags, comment="Quill"), "jpg")
    assert Image.open(io.BytesIO(masked)).size == screenshot().size
    assert b"Quill" not in masked
    assert is_masked(text_of(masked, "a.jpg"))


@needs_ocr
def test_a_picture_in_a_folder_becomes_text(nymgate, tmp_path):
    (tmp_path / "shot.png").write_bytes(saved(screenshot()))
    nymgate("mask", tmp_path / "shot.png", "--out", f"{tmp_path}/out/")
    assert is_masked((tmp_path / "out" / "shot.png.txt").read_text())


@needs_ocr
def test_codes_and_writing_that_was_not_read_are_covered(convert, monkeypatch):
    import zxingcpp

    code = Image.fromarray(zxingcpp.create_barcode("Okoro", zxingcpp.BarcodeFormat.QRCode).to_image(scale=4))
    picture = Image.new("RGB", (700, 160), "white")
    picture.paste(screenshot())
    picture.paste(code, (540, 10))
    with monkeypatch.context() as patch:
        patch.setattr("nymgate.app.files.pictures.words.recognise", lambda *_: [])
        assert extract(saved(picture), "a.png", "").omissions[:2] == [
            "Bar codes and QR codes are left out.",
            "Parts of a picture that could not be read are left out.",
        ]
        masked = Image.open(io.BytesIO(convert("mask", saved(picture), "png")))
    assert not zxingcpp.read_barcodes(masked)
    assert "ko" not in text_of(saved(masked), "a.png")


def word_with(picture):
    document = docx.Document()
    document.add_paragraph("See the note.")
    document.add_picture(io.BytesIO(picture))
    document.save(output := io.BytesIO())
    return output.getvalue()


@needs_ocr
def test_a_picture_in_a_document_is_read_and_painted(convert):
    original = word_with(saved(screenshot()))
    assert text_of(original, "a.docx").index("See the note") < text_of(original, "a.docx").index("Tamsin Okoro")
    assert is_masked(text_of(unzipped(convert("mask", original, "docx"))["word/media/image1.png"], "a.png"))


def test_without_ocr_a_picture_in_a_document_is_left_out_and_named(convert, monkeypatch):
    monkeypatch.setattr(tesseract, "obstacle", lambda: "No OCR.")
    original = word_with(saved(screenshot()))
    assert "A picture is left out. No OCR." in extract(original, "a.docx", "").omissions
    masked = convert("mask", original, "docx")
    assert not any("media" in name for name in unzipped(masked))
    assert docx.Document(io.BytesIO(masked)).paragraphs[0].text == "See the note."


@needs_ocr
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: saved(Image.new("1", (8000, 8000))), "50 million pixels"),
        (lambda: saved(screenshot())[:200], "damaged"),
        (lambda: b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not PNG"),
    ],
)
def test_a_refusal_names_its_cause(make, cause):
    with pytest.raises(NymgateError, match=cause):
        text_of(make(), "a.png")


@needs_ocr
def test_ocr_is_stopped_at_its_time_limit(monkeypatch):
    monkeypatch.setattr(tesseract, "SECONDS", 0)
    with pytest.raises(NymgateError, match="OCR took more than"):
        text_of(saved(screenshot()), "a.png")


@needs_ocr
def test_work_that_is_stopped_leaves_no_ocr_running():
    running = []

    def pace():
        running.extend(child for child in psutil.Process().children() if child.name() == "tesseract")
        if running:
            running[0].suspend()  # so that it can't end by itself
            raise Stopped

    with paced_by(pace), pytest.raises(Stopped):
        tesseract.recognise([screenshot().convert("L")] * 50)
    deadline = time.monotonic() + 30
    while running[0].is_running() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not running[0].is_running()


@needs_ocr
def test_a_window_is_read_pane_by_pane_without_its_icons():
    picture = Image.new("RGB", (800, 200), "white")
    pen, font = ImageDraw.Draw(picture), ImageFont.truetype("DejaVuSans.ttf", 15)
    pen.rectangle((0, 0, 180, 200), "#e8eaed")
    for top, label in zip((28, 70, 112), ("Drafts", "Archive", "Orders"), strict=True):
        pen.rounded_rectangle((16, top + 1, 31, top + 16), 4, outline="grey", width=2)
        pen.text((44, top), label, "black", font)
    for top, cells in zip(
        (14, 56), [("Tamsin Okoro", "t_o@example.org"), ("Fenella Drax", "f@example.org")], strict=True
    ):
        pen.rounded_rectangle((640, top - 2, 710, top + 19), 10, "#15803d")
        for left, text, colour in zip((220, 420, 651), (*cells, "Active"), ("black", "blue", "white"), strict=True):
            pen.text((left, top), text, colour, font)
    assert [line for line in text_of(saved(picture), "a.png").splitlines() if line] == [
        *("Drafts", "Archive", "Orders"),
        "Tamsin Okoro\tt_o@example.org\tActive",
        "Fenella Drax\tf@example.org\tActive",
    ]


@needs_ocr
def test_tall_bars_do_not_upset_the_size_of_letters():
    picture = Image.new("RGB", (520, 300), "white")
    picture.paste(screenshot())
    for left in range(20, 500, 6):
        ImageDraw.Draw(picture).rectangle((left, 130, left + 2, 260), "black")
    assert text_of(saved(picture), "a.png").split() == NOTE.split()


def test_a_value_becomes_one_label_on_each_line_and_its_neighbours_stay():
    places = [("to:Ann", 0, 0), ("Rudd,", 34, 0), ("Bo", 64, 0), ("Li.", 0, 12)]
    page = arrange([Word(text, Box(x, y, x + 5 * len(text), y + 10)) for text, x, y in places])
    words = rewritten(page, [Edit(3, 11, "[PERSON_1]"), Edit(13, 18, "[PERSON_2]")])
    assert [word.text for word, _ in words] == ["to:[PERSON_1],", "[PERSON_2]", "."]
