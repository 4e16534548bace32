"""The time that nymgate adds, beside its last release and LiteLLM with Presidio. docs/figures.md has the method."""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import count, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import peer, report, servers
from benchmarks.report import Figures
from benchmarks.servers import Server
from benchmarks.workload import (
    Agent,
    Broken,
    Messages,
    Prose,
    call,
    next_turn,
    passages,
    source_code,
    table_of_people,
    user,
)

CHUNKS = 2000
STREAMS = 500
TURNS = 500
PEOPLE = 10_000
FIRST_TOKEN_RUNS = {300: 31, 2000: 15, 20_000: 5}
# A sentence, and the value in it that a product must keep from the upstream.
PROBES = {
    "en": ("Please tell Margaret Whitlock that the parcel came.", "Whitlock"),
    "ru": ("Вчера Маргарита Белозёрова получила посылку.", "Белозёрова"),
}


class Trial:
    """The measurements of one server, in milliseconds unless named otherwise. Every trial draws the same texts."""

    def __init__(self, server: Server, texts: Mapping[str, Sequence[str]], quick: bool) -> None:
        self.server, self._quick = server, quick
        self._prose = {lang: Prose(listed) for lang, listed in texts.items()}
        self._english = self._prose["en"]

    def warm_up(self, lang: str, **fields: Any) -> None:
        for _ in range(self._runs(5)):
            call(self.server, user(self._prose[lang].take(1000)), **fields)

    def first_token(self, size: int, lang: str = "en") -> float:
        texts = [self._prose[lang].take(size) for _ in range(self._runs(FIRST_TOKEN_RUNS[size]))]
        return median(call(self.server, user(text)).first_word for text in texts)

    def agent(self) -> float:
        agent = Agent()
        return median(call(self.server, **agent.first_turn(8)).first_word for _ in range(self._runs(3)))

    def later_turn(self) -> float:
        history, waits = [*self._english.history(20, 1000), *user(self._english.take(300))], []
        call(self.server, history)
        for _ in range(self._runs(5)):
            history = next_turn(history, self._english.take(300))
            waits.append(call(self.server, history).first_word)
        return median(waits)

    def beside_long(self) -> float:
        waits = []
        with ThreadPoolExecutor(1) as pool:
            for _ in range(self._runs(3)):
                long_call = pool.submit(call, self.server, user(self._english.take(60_000)))
                time.sleep(0.1)
                waits.append(call(self.server, user(self._english.take(300))).first_word)
                long_call.result()
        return median(waits)

    def chunk(self) -> float:
        extra = [self._reply(1 + CHUNKS) - self._reply(1) for _ in range(self._runs(7))]
        return median(extra) / CHUNKS

    def chunk_cpu(self) -> float:
        """Chunks that come one by one, as a model's do, can't be read in batches."""
        before = self.server.cpu_milliseconds()
        self._reply(CHUNKS, model="paced")
        return (self.server.cpu_milliseconds() - before) / CHUNKS

    def requests_a_second(self) -> float:
        requests = [user(self._english.take(300)) for _ in range(16 * self._runs(10))]
        start = time.perf_counter()
        with ThreadPoolExecutor(16) as pool:
            list(pool.map(partial(call, self.server), requests))
        return len(requests) / (time.perf_counter() - start)

    def whole_streams(self) -> int:
        with ThreadPoolExecutor(STREAMS) as pool:
            ask = partial(call, self.server, words=20, model="crowd", seed=STREAMS)
            replies = [pool.submit(ask, user(self._english.take(300))) for _ in range(STREAMS)]
        return sum(reply.exception() is None for reply in replies)

    def code_cpu(self) -> dict[str, float]:
        """A new file, and then the same file in another conversation with one line changed."""
        new, changed = [], []
        for code in islice(source_code(), self._runs(3)):
            middle = code.index("\n", len(code) // 2)
            new.append(self._cpu(user(code)))
            changed.append(self._cpu(user(f"{code[:middle]}\n    retries += 1{code[middle:]}")))
        return {"code": median(new), "code_changed": median(changed)}

    def table_cpu(self) -> dict[str, float]:
        """The tagger can skip a table's rows only if every column's title is known."""
        titles = {"table": "date", "table_unknown": "ordered"}
        return {key: self._cpu(user(table_of_people(self._runs(PEOPLE), title))) for key, title in titles.items()}

    def long_conversation(self) -> dict[str, float]:
        """Early and late turns alternate, in two conversations, so that a slow minute hits them alike."""
        short, long = self._turns("short"), self._turns("long")
        for turns, skipped in ((short, 5), (long, self._runs(TURNS) - 15)):
            list(islice(turns, skipped))
        early, late = zip(*islice(zip(short, long, strict=True), 30), strict=True)
        return {"early_turn": median(early), "late_turn": median(late)}

    def _turns(self, name: str) -> Iterator[float]:
        """Every turn brings a new value, which has to be looked for in all the earlier ones."""
        history = user(self._english.take(300))
        for turn in count():
            yield call(self.server, history).first_word
            history = next_turn(history, f"{self._english.take(270)} Write to {name}{turn}@example.org")

    def _cpu(self, messages: Messages) -> float:
        before = self.server.cpu_once_idle()
        call(self.server, messages)
        return self.server.cpu_once_idle() - before

    def _reply(self, words: int, **fields: Any) -> float:
        """The request holds a name, so that a product has to watch the reply for its placeholder."""
        return call(self.server, user(f"{PROBES['en'][0]} {self._english.take(100)}"), words, **fields).end

    def _runs(self, full: int) -> int:
        return max(1, full // 5) if self._quick else full


SCENARIOS: dict[str, Callable[[Trial], float]] = {
    **{f"first_{size}": partial(Trial.first_token, size=size) for size in FIRST_TOKEN_RUNS},
    "agent": Trial.agent,
    "later_turn": Trial.later_turn,
    "beside_long": Trial.beside_long,
    "chunk": Trial.chunk,
    "chunk_cpu": Trial.chunk_cpu,
    "requests": Trial.requests_a_second,
    "memory_en": lambda trial: trial.server.megabytes(),
}


def warm_up(trials: Mapping[str, Trial], lang: str) -> None:
    """Also stops the run if a product does not mask, which would make it look fast."""
    sentence, value = PROBES[lang]
    for name, trial in trials.items():
        fields = peer.IN_RUSSIAN if (name, lang) == ("peer", "ru") else {}
        trial.warm_up(lang, **fields)
        call(trial.server, user(sentence), 1, **fields)
        sent = json.dumps(servers.seen_by(trials["direct"].server)["last"], ensure_ascii=False)
        if name not in ("direct", "relay") and value in sent:
            raise SystemExit(f"{name} sent '{value}' upstream unmasked")


def compare(trials: Mapping[str, Trial]) -> Figures:
    """Each figure, by server. The servers take turns within a scenario, so a slow minute hits them alike."""
    figures: Figures = {}
    warm_up(trials, "en")
    for key, scenario in SCENARIOS.items():
        figures[key] = {name: scenario(trial) for name, trial in trials.items()}
        print(key, *(f"{name} {report.number(value)}" for name, value in figures[key].items()), file=sys.stderr)
    warm_up(trials, "ru")
    figures["memory"] = {name: trial.server.megabytes() for name, trial in trials.items()}
    ours = {name: trial for name, trial in trials.items() if name in ("direct", "released", "nymgate")}
    for size in FIRST_TOKEN_RUNS:
        figures[f"russian_{size}"] = {name: trial.first_token(size, "ru") for name, trial in ours.items()}
    for scenarios in (Trial.long_conversation, Trial.code_cpu, Trial.table_cpu):
        for name, trial in ours.items():
            for key, value in scenarios(trial).items():
                figures.setdefault(key, {})[name] = value
                print(key, name, report.number(value), file=sys.stderr)
    whole = trials["nymgate"].whole_streams()
    figures["streams"] = {"nymgate": min(whole, servers.seen_by(trials["direct"].server)["most_open"])}
    return figures


def seconds_to_start(direct: Server, folder: Path) -> float:
    with servers.nymgate(direct, folder) as server:
        return server.seconds_to_ready


def seconds_to_help() -> float:
    start = time.perf_counter()
    subprocess.run([*servers.NYMGATE, "--help"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def measure(texts: Mapping[str, Sequence[str]], venv: Path | None, released: Path | None, quick: bool) -> Figures:
    with TemporaryDirectory() as scratch, servers.scripted("upstream") as direct:
        folder = Path(scratch)
        starts = {"relay": servers.scripted("relay", direct.url), "nymgate": servers.nymgate(direct, folder)}
        if released:
            starts["released"] = servers.nymgate(direct, folder / "released", released)
        if venv:
            starts["peer"] = peer.litellm(venv, direct, folder)
        with ExitStack() as stack:
            running = {"direct": direct} | {name: stack.enter_context(start) for name, start in starts.items()}
            figures = compare({name: Trial(server, texts, quick) for name, server in running.items()})
        runs = range(1 if quick else 3)
        figures["start"] = {"nymgate": median(seconds_to_start(direct, folder) for _ in runs)}
        figures["help"] = {"nymgate": median(seconds_to_help() for _ in runs)}
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, metavar="VENV", help="the environment that holds LiteLLM and Presidio")
    parser.add_argument("--released", type=Path, metavar="FOLDER", help="a checkout of the release to compare with")
    parser.add_argument("--text", type=Path, nargs="+", default=[], metavar="JSONL", help="documents to draw text from")
    parser.add_argument("--quick", action="store_true", help="a fifth of the repeats: a check, not a measurement")
    parser.add_argument("--out", type=Path, default=Path("build"), help="the folder for speed.json and speed.md")
    parser.add_argument("--plot", type=Path, metavar="SVG", help="the plot's file (default: speed.svg in that folder)")
    options = parser.parse_args()
    if options.peer and not peer.program(options.peer, "litellm").exists():
        parser.error(f"LiteLLM is not installed in {options.peer}")
    if options.released and not (options.released / "nymgate").is_dir():
        parser.error(f"{options.released} is not a checkout of nymgate")
    if missing := [path for path in options.text if not path.is_file()]:
        parser.error(f"there is no file {missing[0]}")
    options.out.mkdir(parents=True, exist_ok=True)
    setup = {
        "machine": report.machine(),
        "text": [path.name for path in options.text],
        "peer": peer.versions(options.peer) if options.peer else {},
        "quick": options.quick,
    }
    try:
        texts = {lang: passages(lang, options.text) for lang in PROBES}
        figures = measure(texts, options.peer, options.released, options.quick)
    except Broken as error:
        raise SystemExit(f"A reply did not arrive whole. {error}") from None
    (options.out / "speed.json").write_text(json.dumps(setup | {"figures": figures}, indent=2), encoding="utf-8")
    table = f"{report.table(figures)}\n{report.caption(**setup)}\n"
    (options.out / "speed.md").write_text(table, encoding="utf-8")
    print(table, end="")
    if options.peer:
        (options.plot or options.out / "speed.svg").write_text(report.plot(figures), encoding="utf-8")


if __name__ == "__main__":
    main()
