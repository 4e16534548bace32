"""A scripted upstream and the proxy, both real servers on loopback, and a detector that knows a few names."""

import json
import re
import socket
import threading
import time
from contextlib import contextmanager

import httpx
import uvicorn
from starlette.requests import Request
from starlette.responses import JSONResponse, StreamingResponse

from nymgate import Span

ANN, BEN = "Annika Thorvald", "Benedict Quill"
MAIL, OTHER_MAIL = "a.thorvald@example.org", "bq@example.net"
FIRM = 'ООО "Тихая гавань"'


class FewNames:
    """Stands in for the tagger, so that the proxy's tests don't depend on a model."""

    def find(self, text):
        if "BREAK THE DETECTOR" in text:
            raise ValueError(f"can't read {text}")
        if "STALL THE DETECTOR" in text:
            time.sleep(1)
        for match in re.finditer(f"{ANN}|{BEN}", text):
            yield Span(*match.span(), "PERSON")


@contextmanager
def serving(app, **options):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        config = uvicorn.Config(
            app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=1, **options
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()


def eventually(condition):
    """For what a server does after its reply has gone."""
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


class Upstream:
    """Answers with `script(body)`, and keeps what it was sent."""

    def __init__(self):
        self.reset()

    def reset(self):
        self.script, self.seen, self.requests = echo, [], []

    @property
    def last(self):
        return json.dumps(self.seen[-1], ensure_ascii=False)

    @property
    def texts(self):
        """The contents of the last request's messages, without system messages."""
        return [message["content"] for message in self.seen[-1]["messages"] if message["role"] != "system"]

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        body = await request.body()
        self.seen.append(json.loads(body) if body else None)
        self.requests.append(request)
        await self.script(self.seen[-1])(scope, receive, send)


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def chunk(finish=None, index=0, **delta):
    return {
        "id": "c",
        "object": "chat.completion.chunk",
        "choices": [{"index": index, "delta": delta, "finish_reason": finish}],
    }


def frame(event):
    return f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n"


def streamed(*events):
    return StreamingResponse(iter([frame(event) for event in events]), media_type="text/event-stream")


def say(text):
    def script(body):
        if body.get("stream"):
            return streamed(*(chunk(content=text[i : i + 2]) for i in range(0, len(text), 2)), chunk("stop"), "[DONE]")
        return JSONResponse({"id": "c", "choices": [{"index": 0, "message": assistant(text), "finish_reason": "stop"}]})

    return script


def echo(body):
    return say(body["messages"][-1]["content"])(body)


def events_of(response):
    lines = [line[6:] for line in response.text.split("\n") if line.startswith("data: ")]
    return [json.loads(line) for line in lines if line != "[DONE]"]


def content_of(response):
    assert response.status_code == 200, response.text
    if "event-stream" not in response.headers["content-type"]:
        return response.json()["choices"][0]["message"]["content"]
    return "".join(c["delta"].get("content") or "" for event in events_of(response) for c in event.get("choices", []))


class Client(httpx.Client):
    def chat(self, messages, conversation=None, key="one", headers=None, **fields):
        headers = {"authorization": f"Bearer {key}", **(headers or {})}
        if conversation:
            headers["x-conversation-id"] = conversation
        messages = [user(messages)] if isinstance(messages, str) else messages
        return self.post("/v1/chat/completions", json={"model": "m", "messages": messages, **fields}, headers=headers)
