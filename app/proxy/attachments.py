"""Puts the text of each attached document in its place, where it is masked like any other."""

import base64
import hashlib
import sys

from nymgate.app.failure import Failure, bad_request
from nymgate.app.files.names import as_words
from nymgate.app.files.texts import Pictures
from nymgate.app.formats.base import Json, WireFormat
from nymgate.app.formats.media import DATA_URL
from nymgate.app.masking.draft import Attached
from nymgate.app.settings import Settings
from nymgate.caches import MEGABYTE, Cache
from nymgate.types import NymgateError

_texts: Cache[tuple[object, ...], str] = Cache(16 * MEGABYTE, sys.getsizeof)
"""A client sends the file again with every turn. Callers share no entry, as with the detectors' caches."""


def read_attachments(wire: WireFormat, request: Json, settings: Settings, credential: str) -> None:
    for attachment in list(wire.attachments(request)):
        prefix = DATA_URL.match(attachment.data)
        try:
            data = base64.b64decode(attachment.data[prefix.end() if prefix else 0 :])
        except ValueError:
            raise bad_request("An attached file is not valid base64.") from None
        # With allow_media, pictures and scans are forwarded as they are unless masking them was asked for.
        pictures = "refuse" if settings.allow_media and settings.pictures == "text" else settings.pictures
        media_type = prefix[1] if prefix else attachment.media_type
        try:
            text = _text_of(data, attachment.filename, media_type, pictures, credential)
        except NymgateError as error:
            if settings.allow_media:
                continue
            message = f"An attached file can't be masked. {error} With allow_media it is forwarded as it is."
            raise Failure(415, "media_not_allowed", message) from None
        title = as_words(attachment.filename)
        replacement = attachment.as_text(Attached(f"Attached file: {title}\n\n{text}" if title else text))
        attachment.part.clear()
        attachment.part.update(replacement)


def _text_of(data: bytes, filename: str, media_type: str, pictures: Pictures, credential: str) -> str:
    """The text, and then what was not read."""
    from nymgate.app.files.readers import extract  # its parsers load slowly, and most proxies never see a file

    key = credential, hashlib.sha256(data).digest(), filename, media_type, pictures
    if (known := _texts.get(key)) is not None:
        return known
    text, omissions = extract(data, filename, media_type, pictures)
    if omissions:
        text = f"{text.rstrip()}\n\n(About this file: {' '.join(omissions)})".lstrip()
    return _texts.put(key, text)
