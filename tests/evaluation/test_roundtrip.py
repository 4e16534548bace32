"""The round trip through a real proxy, with a scripted model behind it."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from nymgate.cli import main
from nymgate.evaluation.rig import _streamed_text


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.prompts.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.server.keys.add(self.headers["Authorization"])
        self.send_response(500 if len(self.server.prompts) == 2 else 200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for text in ("Write to [EMA", "IL_1] or [email 1], not [EMAIL_7]."):
            self.wfile.write(
                f"data: {json.dumps({'choices': [{'index': 0, 'delta': {'content': text}}]})}\n\n".encode()
            )
        self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *args):
        pass


@pytest.fixture
def model():
    with HTTPServer(("127.0.0.1", 0), Model) as server:
        server.prompts, server.keys = [], set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_round_trip_resumes_after_a_failure(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NYMGATE_DETECTORS", '["rules"]')
    monkeypatch.setenv("MODEL_KEY", "k-1")
    rows = [{"lang": lang, "text": "mail: ada@post.example", "entities": []} for lang in ("en", "ru")]
    (tmp_path / "set.jsonl").write_text("\n".join(map(json.dumps, rows)))
    line = f"eval roundtrip set.jsonl --out out --model m --upstream http://127.0.0.1:{model.server_port}/v1"
    arguments = [*line.split(), "--api-key-env", "MODEL_KEY"]

    assert "answered with status 500" in CliRunner().invoke(main, arguments).output
    with (tmp_path / "out" / "exchanges.jsonl").open("a") as journal:
        journal.write('{"key": "cut sho')
    for _ in range(2):
        assert CliRunner().invoke(main, arguments).exit_code == 0
        assert len(model.prompts) == 5

    assert model.keys == {"Bearer k-1"}
    assert not any("ada@" in prompt for prompt in model.prompts)
    english, russian = json.loads((tmp_path / "out" / "roundtrip.json").read_bytes())["languages"].values()
    assert (english["outcomes"], english["altered"]) == ({"right": 4, "invented": 2}, 2)
    assert english["figures"]["restoration"]["total"] == 4
    assert russian["figures"]["restoration"]["value"] is None
    assert "too poor to score" in (tmp_path / "out" / "roundtrip.html").read_text(encoding="utf-8")


def test_a_reply_that_breaks_off_is_scored_as_far_as_it_came():
    body = b'data: {"choices": [{"delta": {"content": "Dear"}}]}\n\ndata: {"error": {"message": "cut"}}\n\n'
    assert _streamed_text(body) == "Dear"
