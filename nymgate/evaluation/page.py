"""The HTML reports: one file each, with no script and nothing to fetch."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from jinja2 import Environment, FunctionLoader, StrictUndefined

from nymgate.evaluation import wording
from nymgate.evaluation.files import packaged, writing
from nymgate.evaluation.privacy import Inspection
from nymgate.evaluation.roundtrip import RoundTrip
from nymgate.evaluation.scoring import Report


def write_page(path: Path, report: Report | RoundTrip) -> None:
    environment = Environment(
        loader=FunctionLoader(packaged), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.globals.update(wording=wording, highlighted=highlighted, zip=zip)
    template = environment.get_template("score.html" if isinstance(report, Report) else "roundtrip.html")
    with writing(path) as file:
        file.writelines(template.generate(report=report))


def highlighted(document: Inspection) -> Iterator[tuple[str, str, str]]:
    """The whole text in pieces, each with its style and its type. Plain text has neither."""
    marks = [
        *((value.start, value.end, "missed", value.kind) for value in document.missed),
        *((f.start, f.end, "masked" if f.needed else "needless", f.kind) for f in document.fragments),
        *((v.start, v.end, "elsewhere", v.kind) for v in document.values if v.hidden and v.leaks),
    ]
    edges = sorted({0, len(document.text), *(edge for mark in marks for edge in mark[:2])})
    places = {edge: index for index, edge in enumerate(edges)}
    styles = [("", "")] * (len(edges) - 1)
    for start, end, style, kind in marks:  # later marks paint over earlier ones
        styles[places[start] : places[end]] = [(style, kind)] * (places[end] - places[start])
    for (start, end), (style, kind) in zip(pairwise(edges), styles, strict=True):
        yield document.text[start:end], style, kind
