"""Sends the page's conversation to the upstream as any client would, and reports the reply piece by piece."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from starlette.requests import Request

from nymgate.app.formats.base import Json, WireFormat, objects
from nymgate.app.formats.chat import Chat
from nymgate.app.formats.framing import Framing, dumps, framing_of, loads
from nymgate.app.masking.draft import Text
from nymgate.app.masking.masker import MaskedTexts
from nymgate.app.proxy.exchange import UNBUFFERED, Exchange, Headers
from nymgate.app.proxy.relay import relay_masked
from nymgate.app.proxy.reply import ReplyRestorer
from nymgate.app.proxy.service import Service
from nymgate.app.server.models import list_models
from nymgate.app.server.ui import pieces, transcript
from nymgate.app.server.ui.calls import strings, users_text

_SHOWN = ("content", "refusal")  # and not the reasoning
_ENDINGS = {"length": "tokenLimit", "content_filter": "filtered"}


async def models(service: Service, exchange: Exchange) -> None:
    exchange.request = _as_if_at(exchange.request, "/v1/models")
    await list_models(service, exchange)


async def send(service: Service, exchange: Exchange) -> None:
    text, model = strings(exchange.body, "text", "model")
    ref = transcript.ref_of(exchange)
    messages = await asyncio.to_thread(transcript.chat_messages, service.masker.vault, ref, text)
    relayed = _PageExchange(service, exchange, users_text(text, service.settings, exchange.visit.policy))
    relayed.body = dumps({"model": model, "messages": messages, "stream": True})
    try:
        await relay_masked(Chat(), service, relayed)
    except asyncio.CancelledError:
        await relayed.keep_reply("stopped")
        raise


def _as_if_at(request: Request, path: str) -> Request:
    return Request({**request.scope, "path": path, "query_string": b""})


class _PageExchange(Exchange):
    """Writes a line of JSON where a client would get the reply's bytes. A refusal is passed on as it is.

    A line has the `pieces` that are newly settled, what the model has written beyond them (`held`), and any `error`.
    The last has the reply's `ending`, if it is not whole. The message and the reply join the transcript.
    """

    def __init__(self, service: Service, page: Exchange, text: Text) -> None:
        super().__init__(_as_if_at(page.request, "/v1/chat/completions"), page.send)
        self._service = service
        self._page = page
        self._text = text
        self._accepted: ReplyRestorer | None = None
        self._framing: Framing | None = None
        self._pieces: list[Json] = []
        self._ending: str | None = None
        self._shown = self._written = self._restored = 0
        """How much of the restored text, of the model's text, and of the values, the page has."""

    @contextmanager
    def kept_alive(self, wire: WireFormat) -> Iterator[None]:
        """The page waits, since it takes the start of the response for the upstream's acceptance."""
        yield

    async def start(self, status: int, headers: Headers) -> None:
        if status < 300 and (reply := self.reply):
            self._accepted = reply
            self._framing = framing_of(dict(headers).get(b"content-type", b"").decode("latin-1"))
            headers = [(b"content-type", b"application/x-ndjson"), UNBUFFERED]
            marks = reply.masked.passages[self._text].marks if self._text.value else ()
            await self._keep(reply.masked, "sent", pieces.to_store(self._text.value, marks))
        await self._page.start(status, headers)

    async def write(self, data: bytes, last: bool = False) -> None:
        if self._accepted:
            error = self._read_events(data)
            line = {**self._progress(self._accepted, last), "error": error}
            if last:
                is_empty = not any(piece["text"].strip() for piece in self._pieces)
                line["ending"] = ending = self._ending or ("empty" if is_empty else None)
                await self.keep_reply(ending)
            data = dumps(line) + b"\n"
        await self._page.write(data, last)

    async def keep_reply(self, ending: str | None) -> None:
        """Store the reply as far as the page has it, once."""
        reply, self._accepted = self._accepted, None
        if reply:
            await self._keep(reply.masked, "replied", pieces.joined(self._pieces), ending=ending)

    async def _keep(self, masked: MaskedTexts, how: str, kept: list[Json], **details: object) -> None:
        vault = self._service.masker.vault
        await self._service.workers.finish(partial(transcript.keep, vault, masked, how, kept, **details))

    def _read_events(self, data: bytes) -> object:
        """Notes how the reply ends. Returns the first error among the events, if any."""
        bodies = map(self._framing.data, self._framing.feed(data)) if self._framing else [data]
        events = [loads(body) or {} for body in bodies]
        for choice in (choice for event in events for choice in objects(event.get("choices"))):
            self._ending = _ENDINGS.get(str(choice.get("finish_reason")), self._ending)
        if error := next(filter(None, [event.get("error") for event in events]), None):
            self._ending = "broken"
        return error

    def _progress(self, reply: ReplyRestorer, is_last: bool) -> Json:
        running = next((text for text in reply.texts if text.slot.key in _SHOWN and any(text.written)), None)
        if running is None:
            return {"pieces": [], "held": ""}
        text, restored = "".join(running.pieces), running.matcher.restored[self._restored :]
        after_values = restored[-1].start + len(restored[-1].text) if restored else self._shown
        end = len(text) if is_last else pieces.settled(text, after_values)
        fresh = pieces.of_reply(text[self._shown : end], restored, reply.masked, self._shown)
        self._shown, self._restored = end, self._restored + len(restored)
        self._written += sum(len(piece["sent" if "sent" in piece else "text"]) for piece in fresh)
        self._pieces += fresh
        return {"pieces": fresh, "held": "".join(running.written)[self._written :]}
