"""A real Ollama behind a relay that records what it is sent. `.ci/run` starts one and sets TEST_OLLAMA."""

import os

import httpx
import pytest
from starlette.requests import Request
from starlette.responses import StreamingResponse

from tests.rig import serving

OLLAMA = os.environ.get("TEST_OLLAMA")


class Tap:
    def __init__(self):
        self.sent, self.answered = [], []

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        self.sent.append((await request.body()).decode())
        self.answered.append(answer := bytearray())
        async with (
            httpx.AsyncClient(base_url=OLLAMA, timeout=300, trust_env=False) as client,
            client.stream(request.method, scope["path"], content=self.sent[-1]) as response,
        ):

            async def pieces():
                async for piece in response.aiter_bytes():
                    answer.extend(piece)
                    yield piece

            kind = response.headers.get("content-type")
            await StreamingResponse(pieces(), response.status_code, media_type=kind)(scope, receive, send)


@pytest.fixture
def ollama(start):
    """The tap, with `url`: the root of a proxy with the default detectors in front of it."""
    if not OLLAMA:
        pytest.skip("needs a real Ollama: see .ci/run")
    tap = Tap()
    with serving(tap, lifespan="off") as port:
        tap.url = str(start(upstream=f"http://127.0.0.1:{port}/v1", detectors=["rules", "tagger"]).base_url).rstrip("/")
        yield tap
