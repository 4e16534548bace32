"""The servers of the speed benchmarks, each in a process of its own: `python -m benchmarks.servers NAME PORT [URL]`."""

import asyncio
import http.client
import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import httpx
import psutil
import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import StreamingResponse

ROOT = Path(__file__).parents[1]
NYMGATE = [sys.executable, "-m", "nymgate"]
KEY = "sk-benchmark-on-loopback-only"
_PAUSES = {"m": 0, "paced": 0.001, "crowd": 0.05}
_CROWD_TIMEOUT = 60


class Server(NamedTuple):
    port: int
    roots: tuple[psutil.Process, ...]
    """The processes that were started for it. Their children count too."""
    seconds_to_ready: float

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def megabytes(self) -> float:
        return sum(process.memory_info().rss for process in self._processes()) / 1e6

    def cpu_milliseconds(self) -> float:
        return 1000 * sum(sum(process.cpu_times()[:2]) for process in self._processes())

    def cpu_once_idle(self) -> float:
        """CPU milliseconds, once the work that follows a reply is over."""
        while True:
            before = self.cpu_milliseconds()
            time.sleep(0.1)
            if (now := self.cpu_milliseconds()) - before < 20:
                return now

    def _processes(self) -> list[psutil.Process]:
        return [process for root in self.roots for process in (root, *root.children(recursive=True))]


def _frame(delta: dict[str, str], finish: str | None = None) -> bytes:
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    event = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [choice]}
    return b"data: " + json.dumps(event).encode() + b"\n\n"


def closing_words(messages: Sequence[dict[str, str]]) -> str:
    """They make each reply in a conversation different, as a model's are."""
    return f"and that answers message {sum(message['role'] == 'user' for message in messages)}."


def upstream() -> FastAPI:
    """Streams `max_tokens` words, whatever it is asked, with the pause between them that the model's name sets.

    The model `crowd` stops after its first word until `seed` streams are open.
    """
    app, gathered = FastAPI(), asyncio.Event()
    seen: dict[str, Any] = {"last": None, "open": 0, "most_open": 0}

    async def gather(size: int) -> None:
        seen["open"] += 1
        seen["most_open"] = max(seen["most_open"], seen["open"])
        if seen["open"] >= size:
            gathered.set()
        try:
            await asyncio.wait_for(gathered.wait(), _CROWD_TIMEOUT)
        except TimeoutError:
            gathered.set()
        finally:
            seen["open"] -= 1

    @app.post("/v1/chat/completions")
    async def chat(request: Request) -> StreamingResponse:
        body = seen["last"] = await request.json()

        async def frames() -> AsyncIterator[bytes]:
            for number in range(body["max_tokens"]):
                yield _frame({"content": f"word{number} "})
                if number == 0 and body["model"] == "crowd":
                    await gather(body["seed"])
                if pause := _PAUSES[body["model"]]:
                    await asyncio.sleep(pause)
            yield _frame({"content": closing_words(body["messages"])}, "stop") + b"data: [DONE]\n\n"

        return StreamingResponse(frames(), media_type="text/event-stream")

    @app.get("/seen")
    async def report() -> dict[str, Any]:
        return seen

    return app


def seen_by(direct: Server) -> Any:
    """The upstream's `last` request, and the `most_open` streams of a crowd."""
    return httpx.get(f"{direct.url}/seen", trust_env=False).json()


def relay(url: str) -> FastAPI:
    """The floor: the least that any FastAPI and httpx proxy does."""
    app, client = FastAPI(), httpx.AsyncClient(timeout=None, trust_env=False)

    @app.post("/v1/chat/completions")
    async def chat(request: Request) -> StreamingResponse:
        body = await request.body()

        async def pieces() -> AsyncIterator[bytes]:
            async with client.stream("POST", f"{url}/v1/chat/completions", content=body) as response:
                async for piece in response.aiter_bytes():
                    yield piece

        return StreamingResponse(pieces(), media_type="text/event-stream")

    return app


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def kill_with_children(process: psutil.Process) -> None:
    """Any of them may have gone already."""
    with suppress(psutil.NoSuchProcess):
        for member in (*process.children(recursive=True), process):
            with suppress(psutil.NoSuchProcess):
                member.kill()


@contextmanager
def started(command: Sequence[str], ready: str = "/docs", cwd: Path = ROOT, **variables: str) -> Iterator[Server]:
    """Run a server until the block ends. `{port}` in the command stands for a free port."""
    port = free_port()
    # The user's own settings would change what is measured, and a proxy would take the calls off loopback.
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith("NYMGATE_") and not name.upper().endswith("_PROXY")
    }
    start = time.perf_counter()
    arguments = [part.replace("{port}", str(port)) for part in command]
    with psutil.Popen(arguments, cwd=cwd, env=inherited | variables, stdout=subprocess.DEVNULL) as process:
        try:
            while not answers(port, ready):
                if process.poll() is not None or time.perf_counter() - start > 300:
                    raise SystemExit(f"{' '.join(arguments)} did not start")
                time.sleep(0.02)
            yield Server(port, (process,), time.perf_counter() - start)
        finally:
            kill_with_children(process)


def scripted(name: str, *arguments: str) -> AbstractContextManager[Server]:
    """The `upstream`, or the `relay` to a URL."""
    return started([sys.executable, "-m", "benchmarks.servers", name, "{port}", *arguments])


def nymgate(direct: Server, folder: Path, checkout: Path = ROOT) -> AbstractContextManager[Server]:
    """The proxy of a checkout, with its default settings and its vault in `folder`."""
    return started(
        [*NYMGATE, "serve", "--port", "{port}", "--upstream", f"{direct.url}/v1"],
        "/readyz",
        checkout,
        NYMGATE_LOG_LEVEL="warning",
        NYMGATE_DATA_DIR=str(folder / "data"),
        NYMGATE_VAULT_KEY_FILE=str(folder / "key"),
    )


def answers(port: int, path: str) -> bool:
    with suppress(OSError), closing(http.client.HTTPConnection("127.0.0.1", port, timeout=10)) as connection:
        connection.request("GET", path)
        return connection.getresponse().status == 200
    return False


if __name__ == "__main__":
    name, port, *rest = sys.argv[1:]
    uvicorn.run(relay(*rest) if name == "relay" else upstream(), port=int(port), log_level="error")
