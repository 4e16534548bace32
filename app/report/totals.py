"""Adds up audit lines by period, person, upstream and outcome."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta, tzinfo
from typing import Literal, NamedTuple, TypeVar

from nymgate.app.proxy.audit import is_refusal
from nymgate.app.report.people import name_of
from nymgate.app.report.reading import Entry

K = TypeVar("K", bound=Hashable)
Period = Literal["day", "week", "month"]
Treatment = Literal["masked", "shadow", "refused"]

_MOST_DAYS: dict[Period, int] = {"day": 62, "week": 370}


class Group(NamedTuple):
    """What the requests in one row of the CSV file have in common."""

    period: date
    """Its first day."""
    person: str
    key: str
    caller: str
    upstream: str
    treatment: Treatment
    outcome: str
    would_refuse: str


@dataclass
class Totals:
    requests: Counter[Treatment] = field(default_factory=Counter)
    masked: Counter[str] = field(default_factory=Counter)
    """Values by type, without the history that each request repeats."""
    shadow: Counter[str] = field(default_factory=Counter)
    """Likewise, the values that shadow mode let through."""
    mentions: Counter[str] = field(default_factory=Counter)
    """Of both, with the history."""

    def add(self, other: "Totals") -> None:
        self.requests.update(other.requests)
        self.masked.update(other.masked)
        self.shadow.update(other.shadow)
        self.mentions.update(other.mentions)


@dataclass(frozen=True)
class Report:
    groups: Mapping[Group, Totals]
    period: Period
    first: date
    last: date
    zone: tzinfo
    uncounted: int
    """Calls that carried no text and were not refused."""
    passed_unread: int
    with_history: int
    """Requests that an earlier release logged, whose counts of values include the history."""

    def by(self, key: Callable[[Group], K]) -> dict[K, Totals]:
        """The busiest first."""
        return dict(sorted(_regrouped(self.groups, key).items(), key=lambda item: -item[1].requests.total()))

    @property
    def total(self) -> Totals:
        return self.by(lambda _: None).get(None, Totals())

    @property
    def kinds(self) -> list[str]:
        """The most frequent first."""
        total = self.total
        return sorted(total.mentions, key=lambda kind: (-total.masked[kind] - total.shadow[kind], kind))

    @property
    def periods(self) -> dict[date, Totals]:
        """In order, with those that had no request."""
        days = map(date.fromordinal, range(self.first.toordinal(), self.last.toordinal() + 1))
        return {_start_of(self.period, day): Totals() for day in days} | self.by(lambda group: group.period)


def add_up(
    entries: Iterable[Entry],
    users: Mapping[str, str],
    zone: tzinfo,
    period: Period | None = None,
    since: date = date.min,
    until: date = date.max,
) -> Report | None:
    """None if no request lies between the two days. Without a `period`, the length of the log chooses one."""
    days: defaultdict[Group, Totals] = defaultdict(Totals)
    uncounted = passed_unread = with_history = 0
    for entry in entries:
        if not since <= (day := entry.time.astimezone(zone).date()) <= until:
            continue
        if not entry.is_counted:
            passed_unread += entry.passed_unread
            uncounted += not entry.passed_unread
            continue
        treatment: Treatment = "refused" if is_refusal(entry.outcome) else "shadow" if entry.shadow else "masked"
        person = name_of(entry.key, entry.caller, users), entry.key or "", entry.caller or ""
        totals = days[Group(day, *person, entry.upstream or "", treatment, entry.outcome, entry.would_refuse or "")]
        totals.requests[treatment] += 1
        if treatment != "refused":
            (totals.shadow if entry.shadow else totals.masked).update(
                entry.mentions if entry.new is None else entry.new
            )
            totals.mentions.update(entry.mentions)
            with_history += entry.new is None
    if not days:
        return None
    first, last = min(days).period, max(days).period
    chosen = period or next((name for name, most in _MOST_DAYS.items() if (last - first).days < most), "month")
    groups = _regrouped(days, lambda group: group._replace(period=_start_of(chosen, group.period)))
    return Report(groups, chosen, first, last, zone, uncounted, passed_unread, with_history)


def _regrouped(groups: Mapping[Group, Totals], key: Callable[[Group], K]) -> dict[K, Totals]:
    merged: defaultdict[K, Totals] = defaultdict(Totals)
    for group in sorted(groups):
        merged[key(group)].add(groups[group])
    return dict(merged)


def _start_of(period: Period, day: date) -> date:
    return day - timedelta(days={"day": 0, "week": day.weekday(), "month": day.day - 1}[period])
