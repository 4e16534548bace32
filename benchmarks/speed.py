"""The time that a proxy adds, against the same scripted upstream called directly: `python -m benchmarks.speed`."""

import argparse
import http.client
import json
import random
import re
import statistics
import time
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path

from benchmarks import servers

CHUNKS = 2000
Messages = list[dict[str, str]]


class Prose:
    """The labelled prompts in random order, each with a number added, so that no cache has seen the text."""

    def __init__(self, lang: str) -> None:
        files = sorted(Path(__file__).parents[1].glob(f"training/prompts/{lang}-*.txt"))
        marked = "\n%%\n".join(path.read_text(encoding="utf-8") for path in files)
        self._prompts = re.sub("‹[A-Z]:|›", "", marked).split("\n%%\n")
        self._random = random.Random(1)

    def take(self, size: int) -> str:
        text = ""
        while len(text) < size:
            text += f"({self._random.randrange(9999)}) {self._random.choice(self._prompts)}\n\n"
        return text[:size]


def user(text: str) -> Messages:
    return [{"role": "user", "content": text}]


def call(port: int, messages: Messages, words: int = 1) -> tuple[float, float]:
    """Milliseconds to the first word and to the end."""
    body = json.dumps({"model": "m", "stream": True, "max_tokens": words, "messages": messages}).encode()
    headers = {"content-type": "application/json", "authorization": "Bearer sk-benchmark"}
    start, first, received = time.perf_counter(), 0.0, bytearray()
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=600)) as connection:
        connection.request("POST", "/v1/chat/completions", body, headers)
        response = connection.getresponse()
        while piece := response.read1():
            received += piece
            first = first or (time.perf_counter() if b"word0" in received else 0.0)
    if f"word{words - 1} ".encode() not in received:
        raise SystemExit(f"the reply did not arrive whole: {received[:200]!r}")
    return 1000 * (first - start), 1000 * (time.perf_counter() - start)


def added(port: int, direct: int, requests: Iterable[Messages], words: int = 1) -> float:
    """The median of added milliseconds: to the first word, or to the end of a longer reply."""
    moment = int(words > 1)
    return statistics.median(call(port, it, words)[moment] - call(direct, it, words)[moment] for it in requests)


def measure(port: int, direct: int, prose: Prose) -> dict[str, float]:
    call(port, user(prose.take(1000)))
    figures = {
        f"first token, {size:,} new characters": added(port, direct, [user(prose.take(size)) for _ in range(runs)])
        for size, runs in ((300, 31), (2000, 11), (20_000, 5))
    }
    figures["a chunk"] = added(port, direct, [user("Write to w.reader@example.org")] * 7, CHUNKS) / CHUNKS
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lang", default="en", choices=["en", "ru"])
    lang = parser.parse_args().lang
    with ExitStack() as stack:
        direct = stack.enter_context(servers.ours("upstream")).port
        url = f"http://127.0.0.1:{direct}/v1"
        floor, ours = stack.enter_context(servers.ours("relay", url)), stack.enter_context(servers.nymgate(url))
        results = [measure(server.port, direct, Prose(lang)) for server in (floor, ours)]
    print("| added milliseconds | bare relay | nymgate |\n|---|---|---|")
    for name in results[0]:
        print(f"| {name} | " + " | ".join(f"{figures[name]:.3g}" for figures in results) + " |")


if __name__ == "__main__":
    main()
