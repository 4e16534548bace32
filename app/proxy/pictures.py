"""Replaces each picture in a request by its text, or by a copy in which the values are painted over."""

import base64
import hashlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from nymgate.app.failure import Failure
from nymgate.app.files.texts import Edit, FileError, TooLarge
from nymgate.app.formats.base import Json, WireFormat
from nymgate.app.formats.media import DATA_URL, Media, PutPicture
from nymgate.app.masking.draft import Attached, Text
from nymgate.app.masking.masker import MaskedTexts
from nymgate.app.settings import Settings
from nymgate.caches import MEGABYTE, Cache

if TYPE_CHECKING:  # Pillow loads slowly, and most proxies never see a picture
    from nymgate.app.files.pictures.scan import Scan

_WORD_BYTES = 400

_Key = tuple[str, bytes]
"""A credential and a picture's hash. Callers share no entry: a quick answer would show what another has sent."""

# A client sends the picture again with every turn. Reading and painting give the same result each time, so a picture
# that has left these caches still goes upstream as the same bytes.
_scans: "Cache[_Key, Scan | str]" = Cache(
    16 * MEGABYTE, lambda scan: 0 if isinstance(scan, str) else _WORD_BYTES * len(scan.page.words)
)
_paintings: Cache[tuple[_Key, tuple[Edit, ...]], tuple[str, str]] = Cache(48 * MEGABYTE, lambda it: len(it[1]))


class Unpainted(NamedTuple):
    """A picture that is out of the request until its text has been masked."""

    item: int
    text: Text
    key: _Key
    data: str
    put: PutPicture


def take_pictures(wire: WireFormat, request: Json, settings: Settings, credential: str) -> list[Unpainted]:
    """Media that this leaves in place reach the walker, which refuses them unless `allow_media` is set."""
    if settings.pictures == "refuse" or (settings.allow_media and settings.pictures == "text"):
        return []
    taken = []
    for media in list(wire.media(request)):
        key = credential, hashlib.sha256(media.data.encode(errors="replace")).digest()
        scan = _scan_of(media, key)
        if isinstance(scan, str):
            if media.data or not settings.allow_media:
                media.put_text(Attached(f"(A {media.kind} was left out here. {scan})"))
        elif settings.pictures == "mask" and media.take_out:
            if omissions := scan.omissions(is_painted=True):
                media.add_note(Attached(f"(About this picture: {' '.join(omissions)})"))
            taken.append(Unpainted(media.item, Text(Attached(scan.page.text)), key, media.data, media.take_out()))
        else:
            media.put_text(Attached(scan.described()))
    return taken


def put_pictures(pictures: Iterable[Unpainted], masked: MaskedTexts) -> None:
    for picture in pictures:
        edits = tuple(Edit(mark.start, mark.end, mark.sent) for mark in masked.passages[picture.text].marks)
        key = picture.key, edits
        picture.put(*(_paintings.get(key) or _paintings.put(key, _paint(picture, edits))))


def _scan_of(media: Media, key: _Key) -> "Scan | str":
    """The picture's text, or the reason why there is none."""
    if media.kind != "picture":
        return "It can't be checked for personal data."
    if not media.data:
        return "It was given by a URL or an id, so it can't be checked for personal data."
    try:
        return _scan(media.data, key)
    except TooLarge as error:
        raise Failure(413, "picture_too_large", str(error)) from None


def _decoded(data: str) -> bytes:
    prefix = DATA_URL.match(data)
    return base64.b64decode(data[prefix.end() if prefix else 0 :])


def _scan(data: str, key: _Key) -> "Scan | str":
    """A failure is cached too, or a picture that runs out of time would do so in every turn."""
    return _scans.get(key) or _scans.put(key, _read(data))


def _read(data: str) -> "Scan | str":
    from nymgate.app.files.pictures.scan import scan

    try:
        return scan(_decoded(data))
    except TooLarge:
        raise
    except FileError as error:
        return str(error)
    except ValueError:
        return "It is not valid base64."


def _paint(picture: Unpainted, edits: tuple[Edit, ...]) -> tuple[str, str]:
    """The media type and the base64. Every provider takes PNG and JPEG."""
    if isinstance(scan := _scan(picture.data, picture.key), str):  # it left the cache, and then OCR failed
        raise Failure(503, "detector_timeout", f"A picture could not be read. {scan}")
    extension = "jpeg" if scan.extension in ("jpeg", "webp") else "png"
    return f"image/{extension}", base64.b64encode(scan.painted(_decoded(picture.data), edits, extension)).decode()
