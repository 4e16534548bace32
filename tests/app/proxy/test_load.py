"""One caller's heavy or abandoned work must not hold up anyone else."""

import asyncio
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from starlette.responses import JSONResponse

from nymgate.app.masking.masker import ConversationRef
from nymgate.app.proxy.reply import ReplyRestorer
from nymgate.app.proxy.workers import Workers
from nymgate.pacing import checkpoint
from tests.app.formats.dialects import CHATS, name_of
from tests.rig import ANN, MAIL, FewNames, assistant, content_of, events_of, eventually, user


class Held:
    """Keeps the detector in any text that says HOLD, until it is released."""

    def __init__(self):
        self.released, self.inside = threading.Event(), set()

    def wait(self, text):
        self.inside.add(text)
        try:
            while "HOLD" in text and not self.released.wait(0.005):
                checkpoint()
        finally:
            self.inside.discard(text)


@pytest.fixture
def held(monkeypatch):
    held, find = Held(), FewNames.find
    monkeypatch.setattr(FewNames, "find", lambda self, text: held.wait(text) or find(self, text))
    yield held
    held.released.set()


@pytest.fixture
def slow_masking(monkeypatch):
    monkeypatch.setattr("nymgate.app.proxy.exchange._QUIET_SECONDS", 0.01)


def test_masking_stops_when_the_client_leaves(proxy, upstream, held):
    proxy.chat("warm up")
    with pytest.raises(httpx.ReadTimeout):
        proxy.post("/v1/chat/completions", json={"model": "m", "messages": [user("HOLD on")]}, timeout=0.5)
    assert eventually(lambda: not held.inside)
    assert len(upstream.seen) == 1


def test_masking_stops_at_its_time_limit(start, held):
    assert start(detector_timeout=0.2).chat("HOLD on").status_code == 503
    assert eventually(lambda: not held.inside)


def test_requests_wait_for_their_conversation_without_a_thread(proxy, held):
    with ThreadPoolExecutor(41) as pool:
        first = pool.submit(proxy.chat, "HOLD on", conversation="job")
        assert eventually(lambda: "HOLD on" in held.inside)
        waiting = [pool.submit(proxy.chat, f"part {n}", conversation="job") for n in range(40)]
        assert content_of(proxy.chat("hello")) == "hello"
        assert len(proxy.service.workers._threads._threads) < 10
        held.released.set()
    assert {reply.result().status_code for reply in (first, *waiting)} == {200}


def test_one_caller_cannot_take_every_thread(proxy, held):
    with ThreadPoolExecutor(40) as pool:
        replies = [pool.submit(proxy.chat, f"HOLD {n}") for n in range(40)]
        assert eventually(lambda: len(held.inside) == 16)
        assert content_of(proxy.chat("hello", key="another")) == "hello"
        assert len(held.inside) == 16
        held.released.set()
    assert {reply.result().status_code for reply in replies} == {200}


def test_a_long_job_may_wait_for_a_lock_that_a_later_one_holds(monkeypatch):
    monkeypatch.setattr("nymgate.app.proxy.workers._SLICE", 0.001)
    is_first, later_is_done = threading.Event(), threading.Event()

    def spin():
        for _ in range(3):
            end = time.thread_time() + 0.002
            while time.thread_time() < end:
                checkpoint()

    def first():
        spin()
        is_first.set()
        return later_is_done.wait(20)

    def later():
        is_first.wait(20)
        spin()
        later_is_done.set()

    async def both():
        workers = Workers()
        return await asyncio.gather(*(workers.run(job, ConversationRef()) for job in (first, later)))

    assert asyncio.run(both()) == [True, None]


@pytest.mark.parametrize("size", [0, 20_000])
def test_a_long_reply_is_restored_off_the_event_loop(proxy, upstream, monkeypatch, size):
    threads, restore, wire = [], ReplyRestorer.restore, CHATS[0]

    def watched(self, event):
        if "[EMAIL_1]" in str(event):
            threads.append(threading.current_thread().name)
        return restore(self, event)

    monkeypatch.setattr(ReplyRestorer, "restore", watched)
    upstream.script = wire.script("To [EMAIL_1] " * 1000, size=size)
    assert wire.read(wire.ask(proxy, f"Ask {MAIL}", stream=bool(size)))[0] == f"To {MAIL} " * 1000
    assert threads and all(name.startswith("masking") for name in threads)


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/chat/completions", {"model": "m", "messages": [user("x" * 600), user("y" * 600)]}),
        ("/v1/embeddings", {"model": "m", "input": [str(number) for number in range(30)]}),
        ("/mask", {"text": "x" * 1001}),
    ],
)
def test_too_much_text_is_refused(start, upstream, path, body):
    response = start(max_characters=1000).post(path, json=body)
    assert (response.status_code, upstream.seen) == (413, [])
    assert "max_characters" in response.json()["error"]["message"]


@pytest.mark.parametrize("wire", CHATS, ids=name_of)
def test_a_streaming_client_hears_from_the_proxy_during_a_long_masking(proxy, upstream, slow_masking, wire):
    upstream.script = wire.script("Ask [PERSON_1]", size=3)
    response = wire.ask(proxy, f"STALL THE DETECTOR for {ANN}", stream=True)
    assert response.content.startswith((b": masking\n\n", b" "))
    assert wire.read(response)[0] == f"Ask {ANN}"


def test_a_client_that_wants_a_whole_reply_gets_no_filler(proxy, slow_masking):
    response = proxy.chat(f"STALL THE DETECTOR for {ANN}")
    assert (response.content[:1], response.headers["x-nymgate-masked"]) == (b"{", "1")


def test_errors_after_the_filler_end_the_stream(start, upstream, slow_masking):
    upstream.script = lambda _: JSONResponse({"error": {"message": "The prompt is too long."}}, 400)
    [event] = events_of(start().chat("STALL THE DETECTOR", stream=True))
    assert event["error"]["message"] == "The upstream answered HTTP 400. The prompt is too long."
    [event] = events_of(start(types={"PERSON": "block"}).chat(f"STALL THE DETECTOR for {ANN}", stream=True))
    assert (event["error"]["code"], len(upstream.seen)) == ("blocked_by_policy", 1)


def test_a_connection_that_the_upstream_closes_as_it_is_reused_is_replaced(start):
    reply = json.dumps({"choices": [{"index": 0, "message": assistant("Hi"), "finish_reason": "stop"}]}).encode()

    class AnswersOnce(BaseHTTPRequestHandler):
        protocol_version, has_answered = "HTTP/1.1", False

        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            if self.has_answered:
                self.close_connection = True
                return
            self.has_answered = True
            head = f"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: {len(reply)}\r\n\r\n"
            self.wfile.write(head.encode() + reply)

    with ThreadingHTTPServer(("127.0.0.1", 0), AnswersOnce) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        proxy = start(upstream=f"http://127.0.0.1:{server.server_port}/v1")
        assert [content_of(proxy.chat(f"Turn {number}")) for number in range(3)] == ["Hi"] * 3
        server.shutdown()
