"""Reads audit logs, of this release and earlier ones, as logrotate and crashes leave them."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import zstandard
from pydantic import AwareDatetime, BaseModel, NonNegativeInt, ValidationError

from nymgate.app.formats.registry import FORMATS
from nymgate.app.proxy.audit import LOOK_UPS, is_refusal
from nymgate.types import NymgateError

_OPENERS: dict[str, Callable[..., IO[Any] | gzip.GzipFile]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstandard.open,
}
_ROTATION = r"[-._]\d[-\d_T]*"
_LINE_START = '{"time"'
_MASKING_ROUTES = {"/mask", "/ui/api/mask", "/ui/api/send"}.union(
    root + route.split()[-1] for wire in FORMATS for root in wire.api.roots for route in wire.routes
)

Counts = dict[str, NonNegativeInt]


class Entry(BaseModel):
    """The fields of an audit line that the report uses. Those with a default are not in every release's lines."""

    time: AwareDatetime
    request_id: str
    key: str | None
    caller: str | None
    route: str | None
    upstream: str | None
    outcome: str
    masked: Counts
    new: Counts | None = None
    shadow: bool = False
    would_mask: Counts = {}
    would_refuse: str | None = None

    @property
    def mentions(self) -> Counts:
        return self.would_mask if self.shadow else self.masked

    @property
    def is_counted(self) -> bool:
        """Whether it was refused or had a text to mask, unlike a list of models or an admin's call."""
        return self.route in _MASKING_ROUTES or is_refusal(self.outcome)

    @property
    def passed_unread(self) -> bool:
        """Whether it took one of the `unmasked_routes`."""
        return not (self.is_counted or self.upstream is None or (self.route or "").endswith(LOOK_UPS))


def with_rotated(log: Path) -> list[Path]:
    """The log, and the files beside it with names like `audit.log.1`, `audit.log-20260131.gz` or `audit.1.log`."""
    stem, suffix, packed = re.escape(log.stem), re.escape(log.suffix), "|".join(map(re.escape, _OPENERS))
    name = re.compile(f"{stem}(?:{suffix}(?:{_ROTATION})?|{_ROTATION}{suffix})(?:{packed})?")
    return sorted(path for path in log.parent.glob("*") if name.fullmatch(path.name)) or [log]


class Reader:
    """Gives each request once, even if two files have it. Afterwards `problems` says what could not be read."""

    def __init__(self, files: Iterable[Path]) -> None:
        self.files = list(dict.fromkeys(files))
        self.problems: list[str] = []

    def __iter__(self) -> Iterator[Entry]:
        seen: set[str] = set()
        for file in self.files:
            for entry in self._entries(file):
                if entry.request_id not in seen:
                    seen.add(entry.request_id)
                    yield entry

    def _entries(self, file: Path) -> Iterator[Entry]:
        skipped, first = 0, 0
        for number, line in enumerate(self._lines(file), 1):
            # After a crash, the next line is appended to the torn one. A log collector may add a prefix.
            rest, start, last = line.rpartition(_LINE_START)
            entries = [_parse(part) for part in (*([rest] if _LINE_START in rest else []), start + last)]
            yield from filter(None, entries)
            if line.strip() and not all(entries):
                skipped, first = skipped + 1, first or number
        if skipped:
            self.problems.append(
                f"{file.name}: lines that are torn, or are not audit lines, were left out: {skipped:,}, "
                f"the first at line {first}."
            )

    def _lines(self, file: Path) -> Iterator[str]:
        try:
            with _OPENERS.get(file.suffix, open)(file, "rt", encoding="utf-8-sig", errors="replace") as lines:
                yield from lines
        except (OSError, EOFError, zlib.error, lzma.LZMAError, zstandard.ZstdError) as error:
            if isinstance(error, OSError) and error.strerror:
                raise NymgateError(f"The audit log {file} can't be read: {error.strerror}.") from None
            self.problems.append(f"{file.name}: the archive is damaged, so its end was left out.")


def _parse(line: str) -> Entry | None:
    try:
        return Entry.model_validate_json(line)
    except ValidationError:
        return None
