import re
from base64 import b64encode
from email import message_from_bytes, policy
from email.message import EmailMessage

import pytest

from nymgate.app.files.readers import extract
from tests.app.files.drawn import needs_ocr
from tests.app.files.samples import PNG, VALUES, letter, text_of, unzipped


def parsed(data):
    return message_from_bytes(data, policy=policy.default)


def words_of(data):
    """Without the names of attachments, some of which change their format."""
    return re.sub(r'"|Attached file: .*', "", text_of(data, "a.eml", "")).split()


def everything_in(data):
    for part in parsed(data).walk():
        yield from (f"{name}: {value}" for name, value in part.items())
        if content := part.get_payload(decode=True):
            for piece in unzipped(content).values() if content.startswith(b"PK") else [content]:
                yield piece.decode(part.get_content_charset() or "utf-8", "ignore")


@needs_ocr
def test_no_value_is_left_in_headers_parts_or_attachments(convert):
    masked = convert("mask", letter(), "eml")
    text = "\n".join(everything_in(masked))
    assert [value for value in VALUES if value in text] == []
    message = parsed(masked)
    names = [re.sub(r"\d", "", part.get_filename("")) for part in message.iter_attachments()]
    assert names == ["[PERSON_].docx", "bill.pdf.txt", ""]
    [picture] = [part for part in message.walk() if part.get_content_type() == "image/png"]
    assert picture.get_content().startswith(PNG[:8])
    assert f"cid:{picture['Content-ID'].strip('<>')}" in message.get_body(["html"]).get_content()


def test_restoring_gives_the_wording_back(convert):
    restored = convert("restore", convert("mask", letter(), "eml"), "eml")
    assert words_of(restored) == words_of(letter())
    assert parsed(restored)["Message-ID"] == "<1234@fdrax.net>"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_a_message_that_declares_no_encoding(convert, encoding):
    text = "From: Прохор Сычугов <a@fdrax.net>\nSubject: Привет\n\nЭто Ирина Валуева\n"
    masked = parsed(convert("mask", text.encode(encoding), "eml"))
    assert re.fullmatch(r'"\[PERSON_\d\]" <EMAIL_1>', dict(masked.raw_items())["From"])
    assert (masked["Subject"], masked.get_content()) == ("Привет", "Это [PERSON_1]\n")


def test_a_restored_value_cant_add_a_header(convert):
    assert convert("mask", b"4539 1488\n0343 6467", "txt") == b"[CARD_1]"
    assert parsed(convert("restore", b"Subject: [CARD_1]\n\nhi", "eml"))["Subject"] == "4539 1488 0343 6467"


@pytest.mark.parametrize(
    "people",
    [
        "tokoro@example.org (Tamsin Okoro)",
        '<tokoro@example.org>, "Drax, Fenella" <f@fdrax.net>',
        "Team: Tamsin Okoro <tokoro@example.org>;",
        "undisclosed-recipients:;",
    ],
)
def test_a_header_of_people_comes_back_as_it_was_written(convert, people):
    original = f"To: {people}\n\nFor Barnaby Quill\n".encode()
    masked = convert("mask", original, "eml")
    assert [value for value in VALUES if value.encode() in masked] == []
    assert words_of(convert("restore", masked, "eml")) == words_of(original)


@pytest.mark.parametrize(
    ("kind", "body"), [("multipart/mixed; boundary=lost", "For [PERSON_1]"), ("audio/mpeg", "attachment was left out")]
)
def test_a_message_with_no_ordinary_body_is_not_refused(convert, kind, body):
    masked = parsed(convert("mask", f"Subject: Hi\nContent-Type: {kind}\n\nFor Barnaby Quill\n".encode(), "eml"))
    assert (masked["Subject"], body in masked.get_content()) == ("Hi", True)


@pytest.mark.parametrize("start", ["From  : a@fdrax.net", "Received: by\nlost its indent"])
def test_a_faulty_header_does_not_hide_the_others(convert, start):
    text = f"{start}\nSubject: Hi\nContent-Transfer-Encoding: base64\n\n{b64encode(b'For Barnaby Quill').decode()}\n"
    masked = parsed(convert("mask", text.encode(), "eml"))
    assert (masked["Subject"], masked.get_content()) == ("Hi", "For [PERSON_1]\n")


def test_the_text_names_each_attachment_and_includes_a_delivery_report():
    message = EmailMessage()
    message["Subject"] = "Returned"
    message.add_attachment(b"Final-Recipient: rfc822; a@fdrax.net\n", "text", "rfc822-headers")
    message.add_attachment(b"PK", "application", "zip", filename="old_bills.zip")
    text, [omission] = extract(message.as_bytes(), "a.eml", "")
    assert "Final-Recipient: rfc822; a@fdrax.net" in text
    assert "Attached file: old bills zip" in text
    assert omission.startswith("An attachment (.zip) is left out.")


def test_a_boundary_that_lacks_its_quotes(convert):
    text = b"Content-Type: multipart/mixed;\n boundary=--=_1\n\n----=_1\n\nFor Barnaby Quill\n----=_1--\n"
    assert parsed(convert("mask", text, "eml")).get_body().get_content() == "For [PERSON_1]\n"
