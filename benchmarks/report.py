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

Figures = Mapping[str, Mapping[str, float]]
"""What was measured, by scenario and then by server."""


class Row(NamedTuple):
    label: str
    unit: str
    target: float | None
    """How many times better than the peer nymgate should be."""


ADDED, RATE = "ms added", "a second"
COMPARED = {
    "first_300": Row("first token, 300 new characters", ADDED, 3),
    "first_2000": Row("first token, 2,000", ADDED, 3),
    "first_20000": Row("first token, 20,000", ADDED, 3),
    "agent": Row("an agent's first turn, 100,000", ADDED, 5),
    "later_turn": Row("a later turn", ADDED, 100),
    "beside_long": Row("a short request beside a long one", ADDED, 30),
    "chunk": Row("a chunk", ADDED, 5),
    "chunk_cpu": Row("a chunk that comes alone", "CPU ms", None),
    "requests": Row("requests, 16 clients", RATE, 3),
    "memory": Row("memory, both languages", "MB", 2),
    "memory_en": Row("memory, English only", "MB", None),
}
_PROXIES = ("relay", "nymgate", "peer")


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


def advantage(figures: Figures, key: str) -> float | None:
    """How many times better than the peer nymgate is."""
    ours, theirs = map(_values(figures, key).get, ("nymgate", "peer"))
    return _ratio(ours, theirs) if COMPARED[key].unit == RATE else _ratio(theirs, ours)


def _judged(value: float | None, target: float | None, unit: str, at_most: bool = False) -> list[str]:
    """The cells of a target and of whether it is met."""
    if target is None:
        return ["", ""]
    verdict = "–" if value is None else "yes" if (value <= target if at_most else value >= target) else "**no**"
    return [f"{'≤' if at_most else '≥'} {target:g}{unit}", verdict]


def _times(ratio: float | None) -> str:
    return number(ratio) + ("×" if ratio else "")


def _rows(figures: Figures) -> Iterator[list[str]]:
    for key, row in COMPARED.items():
        ratio, cells = advantage(figures, key), map(number, map(_values(figures, key).get, _PROXIES))
        yield [f"{row.label} ({row.unit})", *cells, _times(ratio), *_judged(ratio, row.target, "×")]
    chunk = _added(figures, "chunk")
    ratio = _ratio(chunk["nymgate"], chunk["relay"])
    yield ["a chunk, over the relay's", "", "", "", _times(ratio), *_judged(ratio, 2, "×", at_most=True)]
    for size in (300, 2000, 20_000):
        russian = _added(figures, f"russian_{size}")["nymgate"]
        ratio = _ratio(russian, _added(figures, f"first_{size}")["nymgate"])
        label = f"Russian, over English, {size:,} ({ADDED})"
        yield [label, "", number(russian), "", _times(ratio), *_judged(ratio, 1.5, "×", at_most=True)]
    for key, label, target, at_most in (
        ("streams", "streams held at once, of 500", 500, False),
        ("start", "a warm start (s)", 5, True),
        ("help", "`nymgate --help` (s)", 0.3, True),
    ):
        value = figures[key]["nymgate"]
        yield [label, "", number(value), "", "", *_judged(value, target, "", at_most)]


def table(figures: Figures) -> str:
    return markdown(["", "bare relay", "nymgate", "LiteLLM with Presidio", "ratio", "target", "met"], _rows(figures))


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
