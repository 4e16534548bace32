"""The speed benchmark's targets, and its figures as a Markdown table and an SVG plot."""

import math
import platform
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

Figures = dict[str, dict[str, float]]
"""What was measured, by scenario and then by server."""


class Row(NamedTuple):
    label: str
    unit: str
    target: float | None
    """How many times better than the peer, or than the release, nymgate should be."""


ADDED, RATE = "ms added", "a second"
COMPARED = {
    "first_300": Row("first token, 300 new characters", ADDED, 7),
    "first_2000": Row("first token, 2,000", ADDED, 7),
    "first_20000": Row("first token, 20,000", ADDED, 8),
    "agent": Row("an agent's first turn, 100,000", ADDED, 5),
    "later_turn": Row("a later turn", ADDED, 200),
    "beside_long": Row("a short request beside a long one", ADDED, 100),
    "chunk": Row("a chunk", ADDED, 5),
    "chunk_cpu": Row("a chunk that comes alone", "CPU ms", None),
    "requests": Row("requests, 16 clients", RATE, 7),
    "memory": Row("memory, both languages", "MB", 2),
    "memory_en": Row("memory, English only", "MB", None),
}
BESIDE_RELEASE = {
    "code": Row("300,000 characters of new code", "CPU ms", 5),
    "code_changed": Row("the same file with one line changed", "CPU ms", 25),
    "table": Row("a table of 10,000 people", "CPU ms", 5),
    "table_unknown": Row("the same with a column of unknown title", "CPU ms", 5),
}
_OURS = ("released", "nymgate")


def number(value: float | None) -> str:
    if value is None:
        return "–"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}" if abs(value) >= 1 else f"{value:.2g}"


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, ["---"] * len(header), *rows))


def machine() -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError):
        if named := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text(encoding="utf-8")):
            processor = named[1]
    return f"{psutil.cpu_count()} cores of {processor}, {platform.system()}, Python {platform.python_version()}"


def caption(machine: str, text: Sequence[str], peer: Mapping[str, str], quick: bool) -> str:
    source = ", ".join(f"`{name}`" for name in text) or "the repository's prompts"
    sentences = [f"{'A quick run, with too few repeats to quote,' if quick else 'Measured'} on {machine}."]
    sentences.append(f"Text: {source}.")
    if peer:
        sentences.append(f"The peer: {', '.join(f'`{name}` {version}' for name, version in peer.items())}.")
    return textwrap.fill(" ".join(sentences), 120, break_on_hyphens=False)


def _added(figures: Figures, key: str) -> dict[str, float]:
    return {name: value - figures[key]["direct"] for name, value in figures[key].items()}


def _values(figures: Figures, key: str) -> Mapping[str, float]:
    return _added(figures, key) if COMPARED[key].unit == ADDED else figures[key]


def _ratio(above: float | None, below: float | None) -> float | None:
    """There is none if a server did not run, or if what it adds is lost in the noise."""
    return above / below if above and below and min(above, below) > 0 else None


def advantage(figures: Figures, key: str, server: str = "nymgate") -> float | None:
    """How many times better than the peer the server is."""
    ours, theirs = map(_values(figures, key).get, (server, "peer"))
    return _ratio(ours, theirs) if COMPARED[key].unit == RATE else _ratio(theirs, ours)


def _judged(value: float | None, target: float | None, unit: str, at_most: bool = False) -> list[str]:
    """The cells of a target and of whether it is met."""
    if target is None:
        return ["", ""]
    verdict = "–" if value is None else "yes" if (value <= target if at_most else value >= target) else "**no**"
    return [f"{'≤' if at_most else '≥'} {target:g}{unit}", verdict]


def _times(ratio: float | None) -> str:
    return number(ratio) + ("×" if ratio else "")


def _beside_peer(figures: Figures) -> Iterator[list[str]]:
    for key, row in COMPARED.items():
        cells = map(number, map(_values(figures, key).get, ("relay", *_OURS, "peer")))
        ratios = [advantage(figures, key, server) for server in _OURS]
        yield [f"{row.label} ({row.unit})", *cells, *map(_times, ratios), *_judged(ratios[-1], row.target, "×")]


def _beside_release(figures: Figures) -> Iterator[list[str]]:
    def quotients(label: str, above: Mapping[str, float], below: Mapping[str, float], most: float) -> list[str]:
        ratios = [_ratio(above.get(server), below.get(server)) for server in _OURS]
        return [label, *map(_times, ratios), "", *_judged(ratios[-1], most, "×", at_most=True)]

    for key, row in BESIDE_RELEASE.items():
        released, ours = map(figures[key].get, _OURS)
        ratio = _ratio(released, ours)
        yield [
            f"{row.label} ({row.unit})",
            *map(number, (released, ours)),
            _times(ratio),
            *_judged(ratio, row.target, "×"),
        ]
    early, late, chunk = (_added(figures, key) for key in ("early_turn", "late_turn", "chunk"))
    for label, added in (("an early turn", early), ("turn 500", late)):
        yield [f"{label} ({ADDED})", *map(number, map(added.get, _OURS)), "", "", ""]
    yield quotients("turn 500, over an early turn", late, early, 2)
    yield quotients("a chunk, over the relay's", chunk, dict.fromkeys(_OURS, chunk["relay"]), 2)
    for size in (300, 2000, 20_000):
        russian, english = _added(figures, f"russian_{size}"), _added(figures, f"first_{size}")
        yield quotients(f"Russian, over English, {size:,} characters", russian, english, 1.5)
    for key, label, target, at_most in (
        ("memory", "memory (MB)", 300, True),
        ("streams", "streams held at once, of 500", 500, False),
        ("start", "a warm start (s)", 5, True),
        ("help", "`nymgate --help` (s)", 0.3, True),
    ):
        verdict = _judged(figures[key]["nymgate"], target, "", at_most)
        yield [label, *map(number, map(figures[key].get, _OURS)), "", *verdict]


def table(figures: Figures) -> str:
    columns = ["", "bare relay", *_OURS, "LiteLLM with Presidio", "released, ratio", "ratio", "target", "met"]
    second = markdown(["", *_OURS, "ratio", "target", "met"], _beside_release(figures))
    return f"{markdown(columns, _beside_peer(figures))}\n{second}"


def plot(figures: Figures) -> str:
    """A bar for each target, on a logarithmic axis where 1 is the peer."""
    bars = [(row.label, advantage(figures, key), row.target) for key, row in COMPARED.items() if row.target]
    exponents = [math.log10(value) for _, ratio, target in bars for value in (1, ratio or 1, target)]
    low, high = math.floor(min(exponents)), math.ceil(max(exponents))
    left, width, top, step = 310, 430, 60, 28
    bottom = top + step * len(bars)

    def x(value: float) -> float:
        return round(left + width * (math.log10(value) - low) / (high - low), 1)

    def text(at: float, y: float, words: str, anchor: str = "end", weight: str = "normal") -> str:
        return f'<text x="{at}" y="{y}" text-anchor="{anchor}" font-weight="{weight}">{words}</text>'

    parts = [
        '<rect width="100%" height="100%" fill="white"/>',
        text(16, 24, "How many times better nymgate does than LiteLLM with Presidio", "start", "bold"),
        text(
            16, 44, "A black mark is the target. Blue meets it and orange misses it. The axis is logarithmic.", "start"
        ),
    ]
    for tick in (10.0**exponent for exponent in range(low, high + 1)):
        parts.append(f'<path d="M{x(tick)} {top}V{bottom}" stroke="{"#555" if tick == 1 else "#ddd"}"/>')
        parts.append(text(x(tick), bottom + 18, _times(tick), "middle"))
    for y, (label, ratio, target) in zip(range(top + step // 2, bottom, step), bars, strict=True):
        colour = "#2b6cb0" if ratio and ratio >= target else "#dd6b20"
        parts.append(f'<path d="M{x(1)} {y}H{x(ratio or 1)}" stroke="{colour}" stroke-width="14"/>')
        parts.append(f'<path d="M{x(target)} {y - 11}v22" stroke="black" stroke-width="3"/>')
        parts += [text(left - 64, y + 4, label), text(left - 10, y + 4, _times(ratio), weight="bold")]
    size = f'width="{left + width + 40}" height="{bottom + 32}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([opening, *parts, "</svg>\n"])
