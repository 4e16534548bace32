"""What the speed benchmarks send, and the client that sends it."""

import http.client
import json
import random
import re
import sysconfig
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from datetime import date
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

from faker import Faker

from benchmarks.servers import KEY, ROOT, Server, closing_words

Messages = list[dict[str, str]]
_FILE_SIZE = 10_000
_CODE_SIZE = 300_000


class Broken(Exception):
    """A reply did not arrive whole."""


class Timing(NamedTuple):
    """Milliseconds since the request began."""

    first_word: float
    end: float


def call(server: Server, messages: Messages, words: int = 1, **fields: Any) -> Timing:
    """Ask for a streamed reply of so many words, on a new connection."""
    body = json.dumps({"model": "m", "stream": True, "max_tokens": words, "messages": messages} | fields).encode()
    headers = {"content-type": "application/json", "authorization": f"Bearer {KEY}"}
    start, first, received = time.perf_counter(), 0.0, bytearray()
    try:
        with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=1800)) as connection:
            connection.request("POST", "/v1/chat/completions", body, headers)
            response = connection.getresponse()
            while piece := response.read1():
                received += piece
                first = first or (time.perf_counter() if b"word0" in received else 0.0)
    except (OSError, http.client.HTTPException) as error:
        raise Broken(repr(error)) from error
    end = time.perf_counter()
    if f"word{words - 1} ".encode() not in received:
        raise Broken(f"HTTP {response.status}: {received[-300:].decode(errors='replace')}")
    return Timing(1000 * (first - start), 1000 * (end - start))


def user(text: str) -> Messages:
    return [{"role": "user", "content": text}]


def next_turn(history: Messages, text: str) -> Messages:
    """The history, the short reply that the upstream gave to it, and a new message."""
    return [*history, {"role": "assistant", "content": f"word0 {closing_words(history)}"}, *user(text)]


def source_code() -> Iterator[str]:
    """Python's own library, in pieces of 300,000 characters."""
    modules = sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py"))
    code = "".join(module.read_text(encoding="utf-8") for module in modules)
    return (code[start : start + _CODE_SIZE] for start in range(0, len(code) - _CODE_SIZE, _CODE_SIZE))


def table_of_people(rows: int, last_title: str) -> str:
    faker = Faker("en_GB")
    faker.seed_instance(last_title)
    days = date(2024, 1, 1), date(2026, 1, 1)
    lines = (
        f"{faker.first_name()} {faker.last_name()},{last_title}{row}@example.org,{faker.random_int(1, 500)},"
        f"{faker.date_between(*days)}\n"
        for row in range(rows)
    )
    return f"customer,email,count,{last_title}\n" + "".join(lines)


class Prose:
    """Passages in a fixed random order, with a number on each line, so that no cache has seen even a line."""

    def __init__(self, passages: Sequence[str]) -> None:
        self._random = random.Random(1)
        self._passages = cycle(self._random.sample(passages, len(passages)))

    def take(self, size: int) -> str:
        pieces, length = [], 0
        while length < size:
            pieces.append(re.sub(r"(?m)^(?=.)", lambda _: f"({self._random.randrange(9999)}) ", next(self._passages)))
            length += len(pieces[-1])
        return "".join(pieces)[:size]

    def history(self, turns: int, size: int) -> Messages:
        return [{"role": role, "content": self.take(size)} for _ in range(turns) for role in ("user", "assistant")]


def passages(lang: str, documents: Iterable[Path] = ()) -> list[str]:
    """The sentences of JSONL documents with `lang` and `text`, or else the repository's labelled prompts."""
    rows = [json.loads(line) for path in documents for line in path.read_bytes().splitlines() if line.strip()]
    if not rows:
        files = sorted(ROOT.glob(f"training/prompts/{lang}-*.txt"))
        marked = "\n%%\n".join(path.read_text(encoding="utf-8") for path in files)
        return [f"{prompt}\n\n" for prompt in re.sub("‹[A-Z]:|›", "", marked).split("\n%%\n")]
    texts = [row["text"] for row in rows if row["lang"] == lang]
    sentences = [it for text in texts for it in re.split(r"(?<=\w{3}[.!?])\s+", text) if 40 < len(it) < 400]
    if not sentences:
        raise SystemExit(f"The documents have no sentence in the language '{lang}'; both 'en' and 'ru' are needed.")
    return [sentence + (" " if number % 5 else "\n\n") for number, sentence in enumerate(sentences)]


class Agent:
    """A coding agent's opening requests: these docs as its instructions, and modules of Python's own library."""

    def __init__(self) -> None:
        pages = [page.read_text(encoding="utf-8") for page in sorted(ROOT.glob("docs/*.md"))]
        self._manual = Prose([f"{part}\n\n" for page in pages for part in page.split("\n\n") if part[:1].isalpha()])
        modules = sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py"))
        large = [module for module in modules if module.stat().st_size > 2 * _FILE_SIZE]
        self._modules = iter(random.Random(1).sample(large, len(large)))

    def first_turn(self, files: int) -> dict[str, Any]:
        """12,500 new characters for each file: 10,000 of code, 1,500 of instructions, and a tool described in 1,000."""
        messages = [{"role": "system", "content": self._manual.take(1500 * files)}]
        for _ in range(files):
            module = next(self._modules)
            messages += user(f"Review {module.name}:\n{module.read_text(encoding='utf-8')}"[:_FILE_SIZE])
        return {"messages": messages, "tools": [self._tool(f"tool_{number}") for number in range(files)]}

    def _tool(self, name: str) -> dict[str, Any]:
        arguments = {key: {"type": "string", "description": self._manual.take(200)} for key in ("path", "query")}
        parameters = {"type": "object", "properties": arguments, "required": ["path"]}
        function = {"name": name, "description": self._manual.take(600), "parameters": parameters}
        return {"type": "function", "function": function}
