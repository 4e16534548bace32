"""The proxy's CPU time for one request, at one and ten times the size. docs/figures.md has the method."""

import argparse
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from faker import Faker

from benchmarks import report, servers
from benchmarks.servers import Server
from benchmarks.workload import Broken, Messages, Prose, call, next_turn, passages, user

_ENOUGH_MILLISECONDS = 400  # the system counts CPU time in steps of 10
_MOST_REQUESTS = 100
_REPEATED = {
    "one letter": "a",
    "digits": "1 ",
    "a name": "John Smith ",
    "a Russian name": "Иванов Иван ",
    "half an e-mail address": "a.b@",
    "a placeholder": "[PERSON_1] ",
}


class Load:
    """Each method gets a server into a state of the given size, then yields new requests to measure there."""

    def __init__(self, server: Server, prose: Prose) -> None:
        self._server, self._prose = server, prose
        self._numbers, self._faker = count(), Faker("en_GB")
        self._faker.seed_instance(1)

    def prose(self, size: int) -> Iterator[Messages]:
        while True:
            yield user(self._prose.take(size))

    def repeated(self, size: int, unit: str) -> Iterator[Messages]:
        for number in self._numbers:
            yield user(f"({number}) " + unit * (size // len(unit.encode())))

    def turns(self, size: int) -> Iterator[Messages]:
        return self._continued([*self._prose.history(size, 300), *user(self._prose.take(300))])

    def new_people(self, size: int) -> Iterator[Messages]:
        faker = self._faker
        while True:
            people = (f"{faker.first_name()} {faker.last_name()}, u{next(self._numbers)}" for _ in range(size))
            yield user("".join(f"Write to {person}@example.org\n" for person in people))

    def known_people(self, size: int) -> Iterator[Messages]:
        return self._continued(next(self.new_people(size)))

    def conversations(self, size: int) -> Iterator[Messages]:
        for number in self._numbers:
            messages = user(f"Write to c{number}@example.org")
            if number < size:
                call(self._server, messages)
            else:
                yield messages

    def _continued(self, history: Messages) -> Iterator[Messages]:
        call(self._server, history)
        # Each request adds a turn, so only a few leave the size as it is named.
        for _ in range(10):
            history = next_turn(history, self._prose.take(300))
            yield history


class Case(NamedTuple):
    label: str
    requests: Callable[[Load, int], Iterator[Messages]]
    size: int
    full_size: int


CASES = [
    Case("characters of prose in a message", Load.prose, 20_000, 500_000),
    *(
        Case(f"bytes of {name}, repeated", partial(Load.repeated, unit=unit), 5000, 500_000)
        for name, unit in _REPEATED.items()
    ),
    Case("turns before this one", Load.turns, 30, 100),
    Case("new people in a message", Load.new_people, 100, 1000),
    Case("people in the conversation before this turn", Load.known_people, 100, 1000),
    Case("conversations in the vault", Load.conversations, 200, 2000),
]


def cost(server: Server, requests: Iterator[Messages]) -> float:
    """Mean CPU milliseconds for a request."""
    first = next(requests)  # this also brings the server to its size, which is not counted
    before, sent = server.cpu_once_idle(), 0
    for sent, messages in enumerate(chain([first], requests), 1):
        call(server, messages)
        if sent == _MOST_REQUESTS or server.cpu_milliseconds() - before >= _ENOUGH_MILLISECONDS:
            break
    return (server.cpu_once_idle() - before) / sent


def measure(case: Case, size: int, direct: Server, prose: Prose) -> list[str]:
    """A row of the table, from a new server with an empty vault."""
    cells = [case.label, f"{size:,} → {10 * size:,}"]
    with TemporaryDirectory() as folder, servers.nymgate(direct, Path(folder)) as server:
        load = Load(server, prose)
        try:
            call(server, user(prose.take(5000)))
            small, large = (cost(server, case.requests(load, each)) for each in (size, 10 * size))
        except Broken as error:
            print(f"{case.label}: {error}", file=sys.stderr)
            return [*cells, "–", "–", "**failed**"]
    return [*cells, report.number(small), report.number(large), f"{large / small:.1f}×"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="larger sizes, up to a message of 5 MB")
    parser.add_argument("--text", type=Path, nargs="+", default=[], metavar="JSONL", help="documents to draw text from")
    parser.add_argument("--only", default="", metavar="WORD", help="only the rows with this in their label")
    options = parser.parse_args()
    if missing := [path for path in options.text if not path.is_file()]:
        parser.error(f"there is no file {missing[0]}")
    if not (cases := [case for case in CASES if options.only in case.label]):
        parser.error(f"no row has '{options.only}' in its label")
    prose, rows = Prose(passages("en", options.text)), []
    with servers.scripted("upstream") as direct:
        for case in cases:
            rows.append(measure(case, case.full_size if options.full else case.size, direct, prose))
            print(*rows[-1], sep="  ", file=sys.stderr)
    print(report.markdown(["what grows", "size", "CPU ms", "at ten times the size", "growth"], rows))
    print(report.caption(report.machine(), [path.name for path in options.text], {}, quick=False))


if __name__ == "__main__":
    main()
