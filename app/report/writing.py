"""Writes a report as one HTML page, with no script and nothing to fetch, and as CSV."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

from jinja2 import Environment, PackageLoader, StrictUndefined

from nymgate.app.report.reading import Reader
from nymgate.app.report.totals import Group, Report
from nymgate.types import KINDS

_NOT_TEXT_TO_A_SPREADSHEET = re.compile(r"\s*[-=+@]|[\d\s.,:/eE%-]+\Z")
_REASONS = {
    "admin_key_needed": "An admin route was called without an admin key.",
    "blocked_by_policy": "The policy forbids a type of data, a model or an upstream.",
    "detector_failed": "A detector failed, so the text could not be masked.",
    "detector_timeout": "Masking took too long.",
    "group_header_not_allowed": "A group was named by a key that may not do so.",
    "invalid_api_key": "The key was missing, wrong or revoked.",
    "invalid_request": "The request was malformed.",
    "invalid_token": "The sign-in token was wrong or had expired.",
    "issuer_unavailable": "The sign-in service could not be reached.",
    "media_not_allowed": "A file, picture or sound could not be masked.",
    "overloaded": "The gateway was at its limit of running requests.",
    "rate_limit_exceeded": "The caller was over their limit.",
    "request_too_large": "The request was too large.",
    "unknown_route": "The gateway can't mask this route.",
    "user_header_needed": "The front end did not say which user was asking.",
    "vault_unavailable": "The vault could not be read or written.",
}


def as_html(report: Report, source: Reader) -> str:
    loader = PackageLoader("nymgate.app.report", "data")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters.update(number="{:,}".format, ticks=_ticks)
    refusals: Counter[str] = Counter()
    would_refuse: Counter[str] = Counter()
    for group, totals in report.groups.items():
        if group.treatment == "refused":
            refusals[group.outcome] += totals.requests.total()
        elif group.would_refuse:
            would_refuse[group.would_refuse] += totals.requests.total()
    return environment.get_template("report.html").render(
        report=report,
        source=source,
        people=report.by(attrgetter("person", "key", "caller")),
        upstreams=report.by(attrgetter("upstream")),
        busiest_period=max(report.periods.values(), key=lambda totals: totals.requests.total()),
        refusals=refusals,
        would_refuse=would_refuse,
        meanings=KINDS,
        reasons=_REASONS,
    )


def as_csv(report: Report) -> str:
    """One table for a pivot: each request is in one row, and each type has a column."""
    kinds, file = report.kinds, io.StringIO()
    rows = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    rows.writerow(map(_as_text, [*Group._fields, "requests", "values", *kinds]))
    for group, totals in sorted(report.groups.items()):
        values = totals.masked + totals.shadow
        counts = [totals.requests.total(), values.total(), *(values[kind] for kind in kinds)]
        rows.writerow([group.period.isoformat(), *map(_as_text, group[1:]), *counts])
    return "\ufeff" + file.getvalue()  # the mark tells Excel that it is UTF-8


def _as_text(cell: str) -> str:
    """An apostrophe keeps a name from being run as a formula, or read as a number or a date."""
    return f"'{cell}" if _NOT_TEXT_TO_A_SPREADSHEET.match(cell) else cell


def _ticks(highest: int) -> Sequence[int]:
    """Round numbers for an axis, from 0 to at least `highest`."""
    unit = 10 ** (len(str(highest // 5)) - 1)
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor * 5 >= highest)
    return range(0, step * max(1, math.ceil(highest / step)) + 1, step)
