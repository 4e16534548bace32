"""Runs a tiny gate over every word, and the network over the windows in which the gate picks a word."""

import os
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from nymgate.detectors.tagger.scores import FOUND
from nymgate.detectors.tagger.spans import Guess
from nymgate.detectors.tagger.words import WINDOW, Numbers, Words
from nymgate.pacing import checkpoint

_BEFORE, _AFTER = 20, 12  # words at a window's inner edges, which serve only as context
_PICKED = -3.0  # the gate's log odds from which a word may be part of a value
_SLACK = 8  # words on each side of a picked one that the network scores too
_GATE_BATCH, _GATE_REACH = 1024, 5  # the words that the gate reads at once, and how far it sees to each side
_CORES = min(4, os.cpu_count() or 1)

_Scored = tuple[Numbers, NDArray[np.float32]]
"""The numbers and the scores of the words that reach `FOUND`."""


class _Window(NamedTuple):
    """The network reads the words from `start` to `end`, and its scores count from `first` to `last`."""

    start: int
    first: int
    last: int
    end: int


class Network:
    def __init__(self, folder: Path) -> None:
        self._cores = ThreadPoolExecutor(_CORES, "tagger")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # it keeps what the busiest moment needed
        options.enable_mem_pattern = False  # it plans memory for each shape of input, and shapes seldom repeat
        self._network, self._gate = (
            onnxruntime.InferenceSession(folder / name, options, ["CPUExecutionProvider"])
            for name in ("network.onnx", "gate.onnx")
        )

    def guess(self, words: Words) -> Iterator[list[Guess]]:
        """For each text, the words that reach `FOUND`."""
        picked = [it for start in range(0, words.bounds[-1], _GATE_BATCH) for it in self._pick(words, start)]
        windows = [window for text in pairwise(words.bounds) for window in needed_windows(*text, picked)]
        scored = list(self._score_all(words, windows))
        numbers = np.concatenate([np.zeros(0, np.int64), *(numbers for numbers, _ in scored)])
        rows = (row for _, scores in scored for row in scores.tolist())
        guesses = list(map(Guess, numbers.tolist(), words.starts[numbers].tolist(), words.ends[numbers].tolist(), rows))
        return (guesses[start:end] for start, end in pairwise(numbers.searchsorted(words.bounds).tolist()))

    def _pick(self, words: Words, start: int) -> list[int]:
        """The numbers of the words that the gate picks, in the batch that begins at `start`."""
        checkpoint()
        read = slice(max(0, start - _GATE_REACH), start + _GATE_BATCH + _GATE_REACH)
        distinct, spelling_of = np.unique(words.spelling_of[read], return_inverse=True)
        places = np.arange(len(spelling_of))
        given = {"spellings": words.spellings[distinct], "spelling_of": spelling_of, "contexts": words.contexts[read]}
        given["reach"] = np.minimum(words.reach[read], np.column_stack([places, places[::-1]]))
        odds = self._gate.run(None, given)[0][start - read.start :][:_GATE_BATCH, 0]
        return [start + place for place in np.flatnonzero(odds >= _PICKED).tolist()]

    def _score_all(self, words: Words, windows: list[_Window]) -> Iterator[_Scored]:
        """Several windows run on several cores. Only a few are under way at a time, so the work can be paused."""
        if len(windows) == 1:
            yield self._score(words, windows[0])
            return
        running: deque[Future[_Scored]] = deque()
        for window in windows:
            checkpoint()
            running.append(self._cores.submit(self._score, words, window))
            if len(running) > _CORES:
                yield running.popleft().result()
        yield from (scored.result() for scored in running)

    def _score(self, words: Words, window: _Window) -> _Scored:
        start, first, last, end = window
        rows = np.column_stack([words.spellings[words.spelling_of[start:end]], words.contexts[start:end]])
        scores = self._network.run(None, {"rows": rows[None]})[0][0, first - start : last - start]
        found = np.flatnonzero(scores[:, 0] <= 1 - FOUND)
        return found + first, scores[found]


def needed_windows(start: int, end: int, picked: list[int]) -> Iterator[_Window]:
    """Those windows of a text that have a `picked` word. One is cut down to such words if that halves it."""
    for window in _windows(start, end):
        low = bisect_left(picked, max(start, window.first - _SLACK))
        high = bisect_left(picked, min(end, window.last + _SLACK))
        if low < high:
            first, last = max(window.first, picked[low] - _SLACK), min(window.last, picked[high - 1] + 1 + _SLACK)
            cut = _Window(max(window.start, first - _BEFORE), first, last, min(window.end, last + _AFTER))
            yield cut if 2 * (cut.end - cut.start) <= window.end - window.start else window


def _windows(start: int, end: int) -> Iterator[_Window]:
    """The windows of one text. They overlap by a fixed amount, so time is linear in the text."""
    first = start
    while end - start > WINDOW:
        last = start + WINDOW - _AFTER
        yield _Window(start, first, last, start + WINDOW)
        start, first = last - _BEFORE, last
    if start < end:
        yield _Window(start, first, end, end)
