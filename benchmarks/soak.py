"""The gateway under failure and over time: `python -m benchmarks.soak replicas|crashes|memory`.

It starts its own servers on loopback. `replicas` also needs Debian's postgresql and pgbouncer packages.
"""

import argparse
import json
import os
import random
import re
import signal
import subprocess
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import psutil

from benchmarks.servers import NYMGATE, ROOT, answers, free_port, kill_with_children

_DEADLINE = 600  # seconds that one turn may keep failing
_SECONDS_DOWN = 3
_SURNAME = "Whitfield"


class Upstream(BaseHTTPRequestHandler):
    """Echoes the last message, then asks for the first `max_tokens` e-mail placeholders, in small chunks."""

    protocol_version, disable_nagle_algorithm, leaks = "HTTP/1.1", True, 0

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"]))
        Upstream.leaks += b"@soak" in body or _SURNAME.encode() in body or "nym-" in str(self.headers)
        request = json.loads(body)
        text = " ".join(
            [request["messages"][-1]["content"], *(f"[EMAIL_{n + 1}]" for n in range(request["max_tokens"]))]
        )
        events = [{"choices": [{"delta": {"content": text[at : at + 7]}}]} for at in range(0, len(text), 7)]
        reply = "".join(f"data: {json.dumps(event)}\n\n" for event in events).encode() + b"data: [DONE]\n\n"
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("content-length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, format: str, *args: object) -> None:
        pass


class Model(ThreadingHTTPServer):
    request_queue_size = 512

    def handle_error(self, request: object, client_address: object) -> None:
        """A killed proxy leaves broken connections."""


class Process:
    """A server that comes back on the same port after it is killed."""

    def __init__(self, command: list[str], variables: dict[str, str]) -> None:
        self.port = free_port()
        self._command, self._variables = [part.replace("{port}", str(self.port)) for part in command], variables
        self.start()

    def start(self) -> None:
        quiet = subprocess.DEVNULL
        self.process = psutil.Popen(self._command, env=self._variables, stdout=quiet, stderr=quiet)

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + _DEADLINE
        while not answers(self.port, "/readyz") and time.monotonic() < deadline:
            time.sleep(0.2)

    def close(self) -> None:
        kill_with_children(self.process)
        self.process.wait()

    def crash(self, seconds: float = 0) -> None:
        self.close()
        time.sleep(seconds)
        self.start()


class Run:
    def __init__(self, stack: ExitStack, detectors: str) -> None:
        self.tally: Counter[str] = Counter()
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self._stack, self._lock = stack, threading.Lock()
        self._model = stack.enter_context(Model(("127.0.0.1", 0), Upstream))
        threading.Thread(target=self._model.serve_forever, daemon=True).start()
        self.variables = {name: value for name, value in os.environ.items() if not name.startswith("NYMGATE_")} | {
            "NYMGATE_DATA_DIR": str(self.folder / "data"),
            "NYMGATE_VAULT_KEY": "ab" * 32,
            "NYMGATE_DETECTORS": detectors,
        }

    def server(self, *command: str) -> Process:
        return self._stack.enter_context(closing(Process(list(command), self.variables)))

    def proxy(self) -> Process:
        upstream = f"http://127.0.0.1:{self._model.server_port}/v1"
        return self.server(*NYMGATE, "serve", "--port", "{port}", "--upstream", upstream)

    def key(self, name: str, *options: str) -> str:
        for _ in range(30):  # the database may still be starting
            made = subprocess.run(
                [*NYMGATE, "keys", "create", name, *options], env=self.variables, capture_output=True, text=True
            )
            if made.returncode == 0:
                return made.stdout.strip()
            time.sleep(1)
        raise SystemExit(made.stderr)

    def converse(self, proxies: list[Process], key: str, name: str, owner: str) -> Iterator[None]:
        """Each turn adds a value and asks for all so far, which only the vault knows."""
        values: list[str] = []
        while True:
            values.append(f"{owner}.{name}.{len(values)}@soak.example")
            text, deadline = f"Write to Olivia {_SURNAME} at {values[-1]} today.", time.monotonic() + _DEADLINE
            while (reply := self._ask(proxies[len(values) % len(proxies)], key, name, text, len(values))) is None:
                if time.monotonic() > deadline:
                    raise SystemExit("the gateway did not recover")
                time.sleep(0.3)
            is_right = reply == " ".join([text, *values])
            is_crossed = bool(set(re.findall(r"\S+@soak.example", reply)) - set(values))
            self._count("turns right" if is_right else "CROSSED" if is_crossed else "LOST")
            yield

    def _ask(self, proxy: Process, key: str, name: str, text: str, count: int) -> str | None:
        body = json.dumps({"stream": True, "max_tokens": count, "messages": [{"role": "user", "content": text}]})
        try:
            with closing(HTTPConnection("127.0.0.1", proxy.port, timeout=120)) as connection:
                connection.request("POST", "/v1/chat/completions", body, {"api-key": key, "x-conversation-id": name})
                response = connection.getresponse()
                received = response.read().decode()
        except (OSError, HTTPException):
            self._count("connection errors")
            return None
        if response.status != 200:
            self._count(f"errors {response.status} ({json.loads(received)['error']['message'][:60]})")
            return None
        events = [json.loads(line[6:]) for line in received.splitlines() if line.startswith("data: {")]
        if error := next((event["error"] for event in events if "error" in event), None):
            self._count(f"errors in a stream ({error['message'][:60]})")
            return None
        return "".join(event["choices"][0]["delta"].get("content", "") for event in events)

    def reload(self, proxy: Process, admin_key: str, kind: str, by_signal: bool) -> None:
        """Give the settings a term of a new type, and wait until the proxy has it."""
        Path(self.variables["NYMGATE_CONFIG"]).write_text(f"terms: {{{kind}: [Kestrel]}}")
        url, deadline = f"http://127.0.0.1:{proxy.port}", time.monotonic() + _DEADLINE
        with httpx.Client(base_url=url, headers={"api-key": admin_key}, timeout=_DEADLINE, trust_env=False) as client:
            if by_signal:
                proxy.process.send_signal(signal.SIGHUP)
            else:
                client.post("/admin/reload").raise_for_status()
            while kind not in client.get("/ui/api/session").json().get("kinds", ()):
                if time.monotonic() > deadline:
                    raise SystemExit("the reload did not take effect")
                time.sleep(0.1)
        self._count("reloads")

    def wait_for(self, turns: int) -> None:
        deadline = time.monotonic() + _DEADLINE
        while self.tally["turns right"] < turns and time.monotonic() < deadline:
            time.sleep(0.01)

    @contextmanager
    def talking(self, conversations: list[Iterator[None]]) -> Iterator[None]:
        """All conversations go on at once, and each takes one more turn after the block ends."""
        over = threading.Event()

        def talk(turns: Iterator[None]) -> None:
            while not over.is_set():
                next(turns)
            next(turns)

        with ThreadPoolExecutor(len(conversations)) as pool:
            results = pool.map(talk, conversations)
            try:
                yield
            finally:
                over.set()
            list(results)

    def _count(self, what: str) -> None:
        with self._lock:
            self.tally[what] += 1


def replicas(run: Run) -> None:
    """200 conversations of 20 callers alternate between two replicas, which reach PostgreSQL through PgBouncer.

    The replicas reload their settings eight times. Then one of them, PgBouncer and PostgreSQL are killed in turn.
    """
    run.folder.chmod(0o755)  # the database may run as another user
    database = run.server(str(ROOT / ".ci" / "postgres"), str(run.folder / "postgres"), "{port}")
    pooler = run.server(str(ROOT / ".ci" / "pgbouncer"), str(run.folder / "pgbouncer"), "{port}", str(database.port))
    (config := run.folder / "config.yaml").touch()
    run.variables["NYMGATE_CONFIG"] = str(config)
    run.variables["NYMGATE_DATABASE_URL"] = f"postgresql://postgres@127.0.0.1:{pooler.port}/postgres"
    admin, keys = run.key("admin", "--admin"), [run.key(f"caller{number}") for number in range(20)]
    proxies = [run.proxy(), run.proxy()]
    for proxy in proxies:
        proxy.wait_until_ready()
    talks = [
        run.converse(proxies[:: 1 if n % 2 else -1], keys[n % 20], f"chat{n // 20}", f"caller{n % 20}")
        for n in range(200)
    ]
    with run.talking(talks):
        run.wait_for(400)
        for number, letter in enumerate("ABCDEFGH"):
            run.reload(proxies[number % 2], admin, f"PROJECT_{letter}", by_signal=number < 4)
            run.wait_for(run.tally["turns right"] + 50)
        print(f"before the first kill: {dict(run.tally)}", flush=True)
        for victim in (proxies[0], pooler, database):
            victim.crash(_SECONDS_DOWN)
            run.wait_for(run.tally["turns right"] + 500)


def crashes(run: Run) -> None:
    """One proxy on SQLCipher is killed 50 times, at random moments, amid 16 conversations."""
    proxy, chance = run.proxy(), random.Random(1)
    with run.talking([run.converse([proxy], f"key{n % 4}", f"chat{n // 4}", f"caller{n % 4}") for n in range(16)]):
        for _ in range(50):
            run.wait_for(run.tally["turns right"] + chance.randint(5, 30))
            time.sleep(chance.random() / 20)
            proxy.crash()


def memory(run: Run) -> None:
    """100,000 requests, each with a new value, in conversations of five turns."""
    proxy = run.proxy()

    def converse(number: int) -> None:
        turns = run.converse([proxy], f"key{number % 20}", f"chat{number}", "caller")
        for _ in range(5):
            next(turns)

    with ThreadPoolExecutor(4) as pool:
        for start in range(0, 20_000, 2000):
            list(pool.map(converse, range(start, start + 2000)))
            print(f"{run.tally['turns right']:,} requests: {proxy.process.memory_info().rss / 1e6:.0f} MB", flush=True)


def main() -> None:
    scenarios = {scenario.__name__: scenario for scenario in (replicas, crashes, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", choices=scenarios)
    parser.add_argument("--detectors", default="rules,tagger")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        scenarios[arguments.scenario](run := Run(stack, arguments.detectors))
    print(f"{dict(run.tally)}; leaked {Upstream.leaks}, crossed {run.tally['CROSSED']}, lost {run.tally['LOST']}")
    raise SystemExit(bool(Upstream.leaks or run.tally["CROSSED"] or run.tally["LOST"]))


if __name__ == "__main__":
    main()
