"""The format of labelled text, and readers for the labelled prompts and the word lists."""

import json
import lzma
import re
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from nymgate.language.spelling import is_cyrillic

CODES = "-PFOWALBITEUS"
"""The prompts' code for each of the network's labels, in order. `-` is unmarked text."""

NOT_PRIVATE = "-FWL"

Part = tuple[str, str]
"""Some text, with the codes that would be right for it. `X` allows any."""
Sample = list[Part]

PROMPTS = Path(__file__).parents[1] / "prompts"
DATA = Path(__file__).parent / "data"
_MARK = re.compile(r"‹([A-Z]):([^‹›]+)›")


def parse(marked: str) -> Sample:
    """A prompt with `‹CODE:value›` marks."""
    first, *rest = _MARK.split(marked)
    parts = [(first, "-")]
    for code, value, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        parts += [(value, code), (after, "-")]
    return [part for part in parts if part[0]]


def from_spans(text: str, spans: Iterable[tuple[int, int, str]], rest: str = "-") -> Sample:
    """`text` with the given codes on `spans`, and the codes `rest` between them. Overlaps go to the first."""
    parts, done = [], 0
    for start, end, codes in sorted(spans):
        if start >= done:
            parts += [(text[done:start], rest), (text[start:end], codes)]
            done = end
    return [part for part in [*parts, (text[done:], rest)] if part[0]]


def text_of(sample: Sample) -> str:
    return "".join(text for text, _ in sample)


def language_of(text: str) -> str:
    return "ru" if is_cyrillic(text) else "en"


def prompts(development: bool) -> dict[str, list[Sample]]:
    """The tenth of the prompts that is held out for development, or the rest, by the name of their file."""
    files = {
        path.stem: re.split(r"(?m)^%%$", path.read_text(encoding="utf-8")) for path in sorted(PROMPTS.glob("*.txt"))
    }
    parsed = {name: [parse(marked.strip("\n")) for marked in texts if marked.strip()] for name, texts in files.items()}
    return {name: [it for it in found if is_held_out(it) == development] for name, found in parsed.items()}


def is_held_out(sample: Sample) -> bool:
    return zlib.crc32(text_of(sample).encode(errors="replace")) % 10 == 0


def _lines(name: str) -> list[str]:
    return [line for line in (DATA / name).read_text(encoding="utf-8").splitlines() if line and line[0] != "#"]


def word_list(name: str) -> list[str]:
    """The comma-separated entries of a file in data/."""
    return [entry for line in _lines(name) for entry in line.split(", ")]


def word_lists(name: str) -> dict[str, list[str]]:
    """The `key: entry, entry` lines of a file in data/."""
    return {key: entries.split(", ") for key, entries in (line.split(": ", 1) for line in _lines(name))}


def save(path: Path, value: Any) -> None:
    path.write_bytes(lzma.compress(json.dumps(value, ensure_ascii=False).encode()))


def load(path: Path) -> Any:
    return json.loads(lzma.decompress(path.read_bytes()))
