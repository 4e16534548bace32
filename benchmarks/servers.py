"""The servers of the speed benchmark, each in a process of its own: `python -m benchmarks.servers NAME PORT [URL]`."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import httpx
import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import StreamingResponse


class Server(NamedTuple):
    port: int
    process: "subprocess.Popen[bytes]"
    seconds_to_ready: float


def _frame(delta: dict[str, str], finish: str | None = None) -> bytes:
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    event = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [choice]}
    return b"data: " + json.dumps(event).encode() + b"\n\n"


def upstream() -> FastAPI:
    """Streams `max_tokens` words at once, whatever it is asked."""
    app = FastAPI()

    @app.post("/v1/chat/completions")
    async def chat(request: Request) -> StreamingResponse:
        words = (await request.json()).get("max_tokens", 1)

        async def frames() -> AsyncIterator[bytes]:
            for number in range(words):
                yield _frame({"content": f"word{number} "})
            yield _frame({}, "stop") + b"data: [DONE]\n\n"

        return StreamingResponse(frames(), media_type="text/event-stream")

    return app


def relay(url: str) -> FastAPI:
    """The floor: the least that any FastAPI and httpx proxy does."""
    app, client = FastAPI(), httpx.AsyncClient(timeout=None, trust_env=False)

    @app.post("/v1/chat/completions")
    async def chat(request: Request) -> StreamingResponse:
        body = await request.body()

        async def pieces() -> AsyncIterator[bytes]:
            async with client.stream("POST", f"{url}/chat/completions", content=body) as response:
                async for piece in response.aiter_bytes():
                    yield piece

        return StreamingResponse(pieces(), media_type="text/event-stream")

    return app


@contextmanager
def started(command: Sequence[str], ready: str = "/docs", **variables: str) -> Iterator[Server]:
    """Run a server until the block ends. `{port}` in the command stands for a free port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    start = time.perf_counter()
    arguments = [part.replace("{port}", str(port)) for part in command]
    with subprocess.Popen(arguments, env=os.environ | variables, stdout=subprocess.DEVNULL) as process:
        try:
            while not _answers(f"http://127.0.0.1:{port}{ready}"):
                if process.poll() is not None or time.perf_counter() - start > 300:
                    raise SystemExit(f"{' '.join(arguments)} did not start")
                time.sleep(0.05)
            yield Server(port, process, time.perf_counter() - start)
        finally:
            process.kill()


def ours(name: str, *arguments: str) -> Any:
    return started([sys.executable, "-m", "benchmarks.servers", name, "{port}", *arguments])


@contextmanager
def nymgate(url: str) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "nymgate", "serve", "--port", "{port}", "--upstream", url]
        paths = {"NYMGATE_DATA_DIR": str(Path(folder, "data")), "NYMGATE_VAULT_KEY_FILE": str(Path(folder, "key"))}
        with started(command, "/readyz", NYMGATE_LOG_LEVEL="warning", **paths) as server:
            yield server


def _answers(url: str) -> bool:
    with suppress(httpx.HTTPError):
        return httpx.get(url, trust_env=False, verify=False).is_success
    return False


if __name__ == "__main__":
    name, port, *rest = sys.argv[1:]
    uvicorn.run(relay(*rest) if name == "relay" else upstream(), port=int(port), log_level="error")
