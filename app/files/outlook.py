"""Turns an Outlook message into a standard e-mail message, since no library writes Outlook's format."""

import io
import mimetypes
from email.message import EmailMessage
from email.utils import format_datetime, quote

from oxmsg import Message

from nymgate.app.files.mail import POLICY, encoded
from nymgate.app.files.texts import Texts

_RECIPIENT_TYPE, _CONTENT_ID, _RTF_BODY = 0x0C15, 0x3712, 0x1009  # ids of properties
_HEADERS = {2: "Cc", 3: "Bcc"}


def to_eml(data: bytes, texts: Texts) -> bytes:
    source, message = Message.load(io.BytesIO(data)), EmailMessage(POLICY)
    people: dict[str, list[str]] = {"From": [source.sender] if source.sender else []}
    for person in source.recipients:
        header = _HEADERS.get(person.properties.int_prop_value(_RECIPIENT_TYPE) or 0, "To")
        people.setdefault(header, []).append(f'"{quote(person.name)}" <{person.email_address}>'.replace("\0", ""))
    for header, listed in people.items():
        if listed:  # as UTF-8, which the reader of e-mail accepts in a header
            message.set_raw(header, " ".join(", ".join(listed).split()).encode().decode("ascii", "surrogateescape"))
    message.set_raw("Subject", encoded(source.subject.rstrip("\0")))
    if source.sent_date:
        message["Date"] = format_datetime(source.sent_date)
    message.set_content((source.body or "").rstrip("\0"))
    if source.html_body:
        message.add_alternative(source.html_body.rstrip("\0"), "html")
    elif not source.body and source.properties.binary_prop_value(_RTF_BODY):
        texts.warn("The message's text is stored only as RTF, and is left out. Save the message as eml.")
    for attachment in source.attachments:
        if attachment.file_bytes is None:
            texts.warn("An attached Outlook item or linked file is left out. Save it as a file of its own.")
            continue
        name = " ".join((attachment.file_name or "").rstrip("\0").split())
        if not name and attachment.file_bytes.lower().startswith(b"mime-version:"):  # all of a signed message
            name = "signed.eml"
        kind, _, subtype = (mimetypes.guess_type(name)[0] or "").partition("/")
        kind, subtype = (kind, subtype) if kind and kind != "message" else ("application", "octet-stream")
        content_id = (attachment.properties.str_prop_value(_CONTENT_ID) or "").strip("\0 \r\n")
        message.add_attachment(
            attachment.file_bytes, kind, subtype, filename=name, cid=f"<{content_id}>" if content_id else None
        )
    return message.as_bytes()
