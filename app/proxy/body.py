"""Reads a request's body within the size limit, and its credential and conversation from the headers."""

import asyncio
import gzip
import io
import json
import math
import re
import zlib

import zstandard
from starlette.datastructures import Headers
from starlette.requests import Request

from nymgate.app.failure import Failure, bad_request
from nymgate.app.formats.base import Json
from nymgate.app.formats.walker import too_deep
from nymgate.app.masking.masker import ConversationRef
from nymgate.app.upstream.client import CREDENTIAL_HEADERS
from nymgate.vault.store import from_header

_CONVERSATION_HEADERS = (
    "x-conversation-id",
    "x-openwebui-chat-id",
    "x-claude-code-session-id",
    "thread-id",
    "session-id",
    "session_id",
)
_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")


def token_of(headers: Headers) -> str:
    credential = next(filter(None, map(headers.get, CREDENTIAL_HEADERS)), "")
    scheme, _, token = credential.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else credential


def conversation_of(request: Request) -> ConversationRef:
    name = next(filter(None, map(request.headers.get, _CONVERSATION_HEADERS)), None)
    return ConversationRef(request.scope["visit"].credential, name and from_header(name))


async def read_body(request: Request, most_mb: float) -> bytes:
    most = int(most_mb * 2**20)
    too_large = Failure(413, "request_too_large", f"The request is over {most_mb:g} MB (the setting max_body_mb).")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    encoding = request.headers.get("content-encoding", "").strip().lower() or "identity"
    if encoding not in ("identity", "gzip", "zstd"):
        raise Failure(415, "unsupported_encoding", "A request body may be compressed only with gzip or zstd.")
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > most:
            raise too_large
    plain = bytes(body) if encoding == "identity" else await asyncio.to_thread(_inflate, body, encoding, most + 1)
    if len(plain) > most:
        raise too_large
    return plain


def _inflate(body: bytearray, encoding: str, most: int) -> bytes:
    """Stops at `most` bytes, however much the body would grow to."""
    try:
        if encoding == "gzip":
            return gzip.GzipFile(fileobj=io.BytesIO(body)).read(most)
        return zstandard.ZstdDecompressor().stream_reader(io.BytesIO(body), read_across_frames=True).read(most)
    except (OSError, EOFError, zlib.error, zstandard.ZstdError):
        raise bad_request(f"The body is not valid {encoding} data.") from None


def parse(body: bytes) -> Json:
    """The standard parser is used because it keeps every digit of a long number."""
    try:
        request = json.loads(body.decode("utf-8-sig"), parse_float=_finite, parse_constant=_finite)
        if _SURROGATE.search(body):
            json.dumps(request, ensure_ascii=False).encode()
    except RecursionError:
        raise too_deep() from None
    except UnicodeDecodeError as error:
        raise bad_request(f"The body is not UTF-8 (at byte {error.start}).") from None
    except UnicodeEncodeError:
        raise bad_request("A string in the body has a lone surrogate, which is not valid Unicode.") from None
    except json.JSONDecodeError as error:
        raise bad_request(
            f"The body is not valid JSON: {error.msg} at line {error.lineno}, column {error.colno}."
        ) from None
    except ValueError:
        raise bad_request("The body is not valid JSON: a number is out of range.") from None
    if not isinstance(request, dict):
        raise bad_request("The body must be a JSON object.")
    if not isinstance(request.get("model"), str | None):
        raise bad_request("'model' must be a string.")
    return request


def _finite(literal: str) -> float:
    if not math.isfinite(number := float(literal)):
        raise ValueError
    return number
