"""Runs the Tesseract program. As a child process it can be stopped at a time limit, and a crash harms nothing."""

import io
import os
import shutil
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from importlib.util import find_spec
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import NamedTuple

from PIL import Image

from nymgate.app.files.layout import Box
from nymgate.app.files.texts import FileError
from nymgate.pacing import checkpoint

SECONDS = 60
_LANGUAGES = ("eng", "rus")
# One block of text. The searches for white-on-black text and for a fixed pitch would only cost time.
_OPTIONS = "--psm 6 --dpi 300 -c tessedit_do_invert=0 -c textord_all_prop=1 -c tessedit_create_tsv=1"
_WORD_LEVEL = "5"
_CHECKPOINT_SECONDS = 0.02
_FAILED = "Tesseract failed. Run `nymgate doctor`."

_threads = ThreadPoolExecutor(os.cpu_count(), "ocr")
"""They limit how many copies of the program run at once."""


class Guess(NamedTuple):
    text: str
    box: Box
    confidence: float
    """From 0 to 100."""


class Line(NamedTuple):
    page: int
    """The index of its picture."""
    words: list[Guess]


def obstacle() -> str:
    """Why pictures can't be read on this machine, or nothing if they can."""
    if not (find_spec("cv2") and find_spec("zxingcpp")):
        return "OCR is not available: nymgate's extra `pictures` is not installed."
    if not (program := shutil.which("tesseract")):
        return "OCR is not available: the program tesseract is not installed, or not on the PATH."
    if missing := [language for language in _LANGUAGES if language not in _languages(program)]:
        _languages.cache_clear()
        return f"OCR is not available: Tesseract has no data for the language {' or '.join(missing)}."
    return ""


def recognise(pages: Sequence[Image.Image], languages: Sequence[str] = _LANGUAGES) -> list[Line]:
    """Reads pictures of dark text on white, all in one run of the program."""
    if not pages:
        return []
    pages[0].save(source := io.BytesIO(), "TIFF", save_all=True, append_images=pages[1:])
    table = _run(["tesseract", "stdin", "stdout", "-l", "+".join(languages), *_OPTIONS.split()], source.getvalue())
    lines: defaultdict[tuple[str, ...], list[Guess]] = defaultdict(list)
    for row in (line.split("\t") for line in table.splitlines()):
        if row[0] == _WORD_LEVEL and (text := row[-1].strip()):
            left, top, width, height, confidence = map(float, row[6:11])
            lines[tuple(row[1:5])].append(Guess(text, Box(left, top, left + width, top + height), confidence))
    return [Line(int(place[0]) - 1, words) for place, words in lines.items()]


@cache
def _languages(program: str) -> list[str]:
    return _run([program, "--list-langs"], b"").split()


def _run(command: list[str], source: bytes) -> str:
    """Another thread talks to the program, so that this one is free to be paused or stopped."""
    started: Future[Popen[bytes]] = Future()
    job = _threads.submit(_talk, command, source, started)
    try:
        while not wait([job], _CHECKPOINT_SECONDS).done:
            checkpoint()
        return job.result()
    except OSError:
        raise FileError(_FAILED) from None
    finally:
        job.cancel()
        started.add_done_callback(lambda _: started.result().kill())


def _talk(command: list[str], source: bytes, started: Future[Popen[bytes]]) -> str:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}  # its threads cost far more CPU time than they save
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment) as program:
        started.set_result(program)
        try:
            output, _ = program.communicate(source, SECONDS)
        except TimeoutExpired:
            program.kill()
            raise FileError(f"OCR took more than {SECONDS} seconds.") from None
    if program.returncode:
        raise FileError(_FAILED)
    return output.decode(errors="replace")
