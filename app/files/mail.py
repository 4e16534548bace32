"""Reads an e-mail message, and builds a new one from only the parts that were masked."""

import re
from collections.abc import Callable
from email import message_from_bytes, policy
from email.header import Header
from email.headerregistry import HeaderRegistry
from email.message import EmailMessage, MIMEPart
from email.utils import format_datetime, parsedate_to_datetime, quote
from functools import partial
from typing import Any, cast

from nymgate.app.files import hypertext, picture
from nymgate.app.files.names import as_words, read_name
from nymgate.app.files.plain import decode
from nymgate.app.files.texts import NEWLINE, FileError, Piece, Role, Texts, TooLarge, Writer, context, piece

Attachment = Callable[[bytes, str, str, Texts], tuple[Writer, str]]
"""Reads a document by its name and media type. It also gives the ending that the name gets."""
Build = Callable[[MIMEPart], None]

_PEOPLE = frozenset("from sender reply-to to cc bcc".split())
_WORDS = frozenset("subject keywords comments organization importance".split())
_IDS = frozenset("message-id in-reply-to references content-id".split())
_REWRITTEN = frozenset("date mime-version content-type content-transfer-encoding content-disposition".split())
_ENCRYPTED = frozenset({"multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"})
_MULTIPART = frozenset({"alternative", "related"})
_BODIES = frozenset({"plain", "html", "enriched", "richtext"})
_TRANSFER_ENCODED = re.compile(rb"(?i)content-transfer-encoding:\s*(?:base64|quoted)|[A-Za-z0-9+/]{60}")
_HEADER_NAME = re.compile(rb"(?im)^(?:from|to|cc|subject|date|mime-version|content-[\w-]+):")
_BARE_BOUNDARY = re.compile(r'(?i)(boundary=)([^\s";]+)')
_REPORTS = frozenset({"message/delivery-status", "message/disposition-notification", "text/rfc822-headers"})
_LEFT_OUT = "(An attachment was left out here.)"
_PICTURES = frozenset("png jpeg jpg gif bmp tiff webp heic".split())

_ADDRESS_TOKEN = re.compile(
    r"""
    "(?P<quoted>(?:[^"\\]|\\.)*+)" | \((?P<comment>(?:[^()\\]|\\.)*+)\) | <(?P<enclosed>[^<>]*+)>
    | (?P<address>[^\s"()<>,;:@]*+@[^\s"()<>,;]*+)
    | (?P<group>[^\s"()<>,;:@][^"()<>,;:@]*+)(?=:)
    | (?!\s)(?P<name>(?:\ *+(?:=\?\S+?\?[BQbq]\?[^?]*+\?=|[^\s"()<>,;:@]++(?!@)))++)
    | [\s,;:]++ | .
    """,
    re.VERBOSE,
)
_TOKEN_ROLES = {"enclosed": Role.LINK, "address": Role.LINK, "group": Role.ASIDE}
_NEEDS_NO_QUOTES = re.compile(r"[\w.+@' -]+")


class _Headers(HeaderRegistry):
    def __call__(self, name: str, value: Any) -> Any:
        """Some programs leave the quotes off a boundary that needs them, and the parser would then find no parts."""
        is_type = name.lower() == "content-type"
        return super().__call__(name, _BARE_BOUNDARY.sub(r'\1"\2"', value) if is_type else value)


# `<EMAIL_1>` is no address, and the strict parsers would rewrite it.
_HEADERS = _Headers()
for _name in _PEOPLE | _IDS:
    _HEADERS.registry.pop(_name, None)
POLICY = policy.default.clone(header_factory=_HEADERS, refold_source="none")


def read(data: bytes, texts: Texts, attachment: Attachment) -> Writer:
    if b"\0" in data[:100] or data.startswith(b"\xef\xbb\xbf"):  # saved by a text editor
        data = decode(data)[0].encode()
    message = message_from_bytes(_with_sound_headers(data.lstrip()), policy=POLICY)
    if not any(name.lower() in _PEOPLE | _WORDS | _REWRITTEN for name in message):
        raise FileError("The file is not an e-mail message: it has no headers.")
    build, _ = _Reader(texts, attachment).part(message)

    def write() -> bytes:
        output = EmailMessage(POLICY.clone(linesep="\r\n" if b"\r\n" in data[:2000] else "\n"))
        build(output)
        if "MIME-Version" not in output:
            output["MIME-Version"] = "1.0"
        return output.as_bytes()

    return write


def _with_sound_headers(data: bytes) -> bytes:
    """The parser takes all that follows a faulty header for the body, where attachments would stay encoded."""
    head, *rest = re.split(rb"(\r?\n\r?\n)", data, maxsplit=1)
    head = re.sub(rb"(?m)^([\w-]+)[ \t]+:", rb"\1:", head)
    end = max((name.start() for name in _HEADER_NAME.finditer(head)), default=0)
    # A line that lost its indent goes back to the header above it.
    return b"".join([re.sub(rb"\n(?![ \t]|[!-9;-~]+:|\Z)", b"\n ", head[:end]), head[end:], *rest])


class _Reader:
    def __init__(self, texts: Texts, attachment: Attachment) -> None:
        self._texts, self._attachment = texts, attachment

    def part(self, part: MIMEPart) -> tuple[Build, bool]:
        """How to build the part again, and whether its content is kept. If not, a line says so in its place."""
        if part.get_content_type() in _ENCRYPTED:
            raise FileError("The message is encrypted or sealed by a signature. Save a decrypted copy.")
        headers = self._headers(part)
        try:
            content = self._content(part)
        except TooLarge:
            raise
        except FileError as error:
            extension = re.search(r"\.\w{1,4}\Z", part.get_filename() or "")  # the name itself may be personal
            said = f"An attachment ({extension[0]}) is left out." if extension else "An attachment is left out."
            self._texts.warn(f"{said} {error}")
            content = None

        def build(output: MIMEPart) -> None:
            if content:
                content(output)
            else:
                output.set_content(_LEFT_OUT)
            for name, value in headers:
                output.set_raw(name, value())

        return build, content is not None

    def _headers(self, part: MIMEPart) -> list[tuple[str, Callable[[], str]]]:
        headers: list[tuple[str, Callable[[], str]]] = []
        shown: list[Piece] = []
        for name, raw in part.raw_items():
            key, raw = name.lower(), _unfolded(raw)
            if key in _PEOPLE:
                headers.append((name, self._people(raw)))
                shown.append(context(f"{name}: {_decoded(raw)}\n", ""))
            elif key in _WORDS:
                shown += [context(f"{name}: "), item := piece(_decoded(raw)), NEWLINE]
                headers.append((name, partial(_filled, "{}", [item])))
            elif key in _IDS:
                ids = [self._texts.note(word.strip("<>"), Role.LINK) for word in raw.split()]
                headers.append((name, partial(_filled, "<{}>", ids)))
            elif key == "date" and (date := _date(raw)):
                headers.append((name, partial(str, date)))
                shown.append(context(f"{name}: {date}\n", ""))
            elif key not in _REWRITTEN:
                self._texts.warn("Left out, as they can't be masked: routing and other technical headers.")
        self._texts.add(shown)
        return headers

    def _people(self, raw: str) -> Callable[[], str]:
        """Names and addresses are edited in place, so that the header comes back as it was written."""
        parts: list[tuple[re.Match[str], Piece]] = []
        for token in _ADDRESS_TOKEN.finditer(raw):
            if (kind := token.lastgroup) is None:
                parts.append((token, context(token[0])))
            else:
                text = _decoded(re.sub(r"\\(.)", r"\1", token[kind]) if kind in ("quoted", "comment") else token[kind])
                parts.append((token, self._texts.note(text, _TOKEN_ROLES.get(kind, Role.AUTHOR))))
        return lambda: "".join(_written(*part) for part in parts)

    def _content(self, part: MIMEPart) -> Build | None:
        kind, subtype = part.get_content_maintype(), part.get_content_subtype()
        if kind == "multipart" and part.is_multipart():
            builds = [build for build, is_kept in map(self.part, part.iter_parts()) if is_kept]
            return lambda output: _attach(output, subtype if subtype in _MULTIPART else "mixed", builds)
        if part.is_multipart():
            messages = cast(list[MIMEPart], part.get_payload())
            data, media_type = b"".join(message.as_bytes() for message in messages), "message/rfc822"
        else:
            data, media_type = cast(bytes, part.get_payload(decode=True)), part.get_content_type()
        if part.get_content_type() in _REPORTS:  # what a mail server says of a message, in lines like headers
            return self._body(_text(data, None), "plain")
        if kind == "multipart":  # its boundary is missing, so its parts can't be told apart
            if _TRANSFER_ENCODED.search(data):
                raise FileError("The message's parts are encoded, and the boundary between them is missing.")
            return self._body(_text(data, None), "plain")
        if kind == "text" and subtype in _BODIES and not part.get_filename():
            return self._body(_text(data, part.get_content_charset()), subtype)
        return self._attached(part, data, media_type)

    def _attached(self, part: MIMEPart, data: bytes, media_type: str) -> Build | None:
        kind, subtype, filename = part.get_content_maintype(), part.get_content_subtype(), part.get_filename() or ""
        name = read_name(filename, self._texts)
        if filename and self._texts.is_text_only:
            self._texts.add([piece(f"Attached file: {as_words(filename)}")])
        write: Writer
        if kind == "image" and subtype in _PICTURES:
            if (kept := picture.embedded(data, self._texts, subtype)) is None:
                return None
            write, ending = kept, ""
        else:
            write, ending = self._attachment(data, "" if part.is_multipart() else filename, media_type, self._texts)
        disposition = "inline" if part.get_content_disposition() == "inline" else "attachment"

        def build(output: MIMEPart) -> None:
            options: dict[str, Any] = {
                "disposition": disposition,
                "filename": _one_line(name()) + ending if filename else None,
            }
            if media_type == "message/rfc822" or ending == ".eml":
                output.set_content(message_from_bytes(write(), policy=POLICY), **options)
            elif ending == ".txt":
                output.set_content(write().decode(), **options)
            else:
                charset = part.get_content_charset()
                output.set_content(write(), kind, subtype, params={"charset": charset} if charset else None, **options)

        return build

    def _body(self, text: str, subtype: str) -> Build:
        if subtype == "html":
            html = hypertext.read(text, self._texts)
            return lambda output: output.set_content(html(), "html")
        self._texts.add([whole := piece(text)])
        return lambda output: output.set_content(whole.text)


def _attach(output: MIMEPart, subtype: str, builds: list[Build]) -> None:
    output["Content-Type"] = f"multipart/{subtype}"
    output.set_payload([])
    for build in builds:
        build(child := MIMEPart(output.policy))
        output.attach(child)


def _text(data: bytes, charset: str | None) -> str:
    try:
        return data.decode(charset or "ascii")
    except (LookupError, UnicodeDecodeError):  # the header is missing or wrong
        return decode(data)[0]


def _unfolded(raw: str) -> str:
    """Old programs write a header in their own code page."""
    return _one_line(_text(raw.encode(errors="surrogateescape"), "utf-8"))


def _one_line(text: str) -> str:
    return "".join(text.splitlines()).strip()


def _decoded(raw: str) -> str:
    return str(_HEADERS("comments", raw))


def encoded(text: str) -> str:
    """A header's value in ASCII. A line break in a restored value can't start another header."""
    text = " ".join(text.splitlines())
    return text if text.isascii() else Header(text, "utf-8").encode()


def _filled(template: str, pieces: list[Piece]) -> str:
    return "\n ".join(template.format(encoded(item.text)) for item in pieces)


def _written(token: re.Match[str], item: Piece) -> str:
    if token.lastgroup is None:
        return token[0].replace(", ", ",\n ")
    if not item.is_edited and token[0].isascii():
        return token[0]
    text = encoded(item.text)
    if token.lastgroup == "enclosed":
        return f"<{text}>"
    if token.lastgroup == "comment":
        return "(" + re.sub(r"[()\\]", r"\\\g<0>", text) + ")"
    is_bare = not item.text.isascii() or (token.lastgroup != "quoted" and _NEEDS_NO_QUOTES.fullmatch(text))
    return text if is_bare else f'"{quote(text)}"'


def _date(raw: str) -> str:
    try:
        return format_datetime(parsedate_to_datetime(raw))
    except ValueError:
        return ""
