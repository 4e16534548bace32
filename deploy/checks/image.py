"""Stands in for a container engine: the Dockerfile's commands, as its user, with its paths moved into a folder."""

import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

from deploy.checks.files import ROOT, command, image_variables, instruction

UID = int(instruction("USER").partition(":")[0])
_IS_ROOT = os.geteuid() == 0
_USER = {"user": UID, "group": UID, "extra_groups": []} if _IS_ROOT else {}


def build(folder):
    """Run the install step on what .dockerignore lets through. The result is read-only to the image's user."""
    source, rules = folder / "src", (ROOT / ".dockerignore").read_text().splitlines()
    ignored = shutil.ignore_patterns(*(rule.removeprefix("**/") for rule in rules if rule.startswith("**/")))
    source.mkdir()
    for name in (rule[1:] for rule in rules if rule.startswith("!")):
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, source / name, symlinks=True, ignore=ignored)
        else:
            shutil.copy(ROOT / name, source)
    _own(folder, UID)
    # The system's Python, since the developer's may lie in a home folder that the image's user can't read.
    network = {name: value for name, value in os.environ.items() if re.search("(?i)^PIP_|^SSL_|_PROXY$", name)}
    variables = {"PATH": "/usr/bin:/bin", "HOME": "/nonexistent", **network}
    install = [f"{folder}{word}" if word.startswith("/") else word for word in command("RUN")]
    subprocess.run(install, cwd=folder, env=variables, check=True, **_USER)
    shutil.rmtree(source)
    _own(folder, 0)


def _own(folder, uid):
    if _IS_ROOT:
        subprocess.run(["chown", "-hR", f"{uid}:{uid}", folder], check=True)


class Container:
    """Can write only to what is mounted."""

    def __init__(self, image, folder):
        self._image, self._folder = image, folder
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        self.variables = image_variables() | {"HOME": "/nonexistent", "NYMGATE_PORT": str(self.port)}

    def mount(self, *paths):
        for path in paths:
            (self._folder / path[1:]).mkdir(parents=True)
            _own(self._folder / path[1:], UID)

    def write(self, path, text):
        (self._folder / path[1:]).parent.mkdir(parents=True, exist_ok=True)
        (self._folder / path[1:]).write_text(self._moved(text))

    def run(self, *words):
        return subprocess.run(**self._process(words), capture_output=True, timeout=60)

    @contextmanager
    def running(self, *words):
        with subprocess.Popen(**self._process(words), stdout=subprocess.PIPE) as process:
            try:
                yield process
            finally:
                process.kill()

    @contextmanager
    def serving(self, words, probe):
        """Runs the proxy until its probe passes, and afterwards stops it as an engine does."""
        assert self.run(*probe).returncode == 1
        with self.running(*words) as process:
            deadline = time.monotonic() + 60
            while self.run(*probe).returncode:
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(1)
            yield
            process.terminate()
            process.communicate(timeout=30)

    def _process(self, words):
        variables = {name: self._moved(value) for name, value in self.variables.items()}
        return {"args": [*map(self._moved, words)], "env": variables, "cwd": self._folder, "text": True, **_USER}

    def _moved(self, text):
        text = text.replace("/opt/nymgate", f"{self._image}/opt/nymgate")
        return re.sub(r"(?<!\S)(?=/(data|key|etc|var)\b)", str(self._folder), text)
