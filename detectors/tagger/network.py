"""Runs the network's two parts: the gate on every word, and the deep layers on the words that the gate chooses."""

from collections.abc import Iterable, Iterator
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

GATE_REACH = 5
"""How many words on each side the gate sees."""
_BEFORE, _AFTER = 20, 12  # words at a window's inner edges, which serve only as context
_BATCH = 8 * WINDOW  # the words that the gate reads at once


class _Window(NamedTuple):
    """The network reads the words from `start` to `end`, and its scores count from `first` to `last`."""

    start: int
    first: int
    last: int
    end: int


class Network:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it plans memory for each shape of input, and shapes seldom repeat
        options.enable_cpu_mem_arena = False  # it keeps what the busiest moment needed
        self._deep, self._gate = (
            onnxruntime.InferenceSession(folder / name, options, ["CPUExecutionProvider"])
            for name in ("network.onnx", "gate.onnx")
        )

    def guess(self, words: Words) -> Iterator[list[Guess]]:
        """For each text, the words that reach `FOUND`."""
        windows = (window for bounds in pairwise(words.bounds) for window in _windows(*bounds))
        scored = [it for batch in _groups(windows, _BATCH) for it in self._score(words, batch)]
        numbers = np.concatenate([np.zeros(0, np.int64), *(numbers for numbers, _ in scored)])
        rows = (row for _, scores in scored for row in scores.tolist())
        guesses = list(map(Guess, numbers.tolist(), words.starts[numbers].tolist(), words.ends[numbers].tolist(), rows))
        return (guesses[start:end] for start, end in pairwise(numbers.searchsorted(words.bounds).tolist()))

    def _score(self, words: Words, windows: list[_Window]) -> Iterator[tuple[Numbers, NDArray[np.float32]]]:
        """The numbers and the scores of the words that reach `FOUND`, in parts."""
        checkpoint()
        read = slice(max(0, windows[0].start - GATE_REACH), windows[-1].end + GATE_REACH)
        distinct, spelling_of = np.unique(words.spelling_of[read], return_inverse=True)
        given = {"spellings": words.spellings[distinct], "spelling_of": spelling_of, "contexts": words.contexts[read]}
        states, is_chosen = self._gate.run(None, given | {"reach": _within(words.reach[read])})
        for row in _groups(windows, WINDOW):
            start, first, last, end = row[0].start, row[0].first, row[-1].last, row[-1].end
            if is_chosen[first - read.start : last - read.start].any():
                part = slice(start - read.start, end - read.start)
                chosen = is_chosen[part].nonzero()[0]
                given = {"states": states[part], "reach": _within(words.reach[start:end]), "chosen": chosen}
                [scores], numbers = self._deep.run(None, given), chosen + start
                is_found = (first <= numbers) & (numbers < last) & (scores[:, 0] <= 1 - FOUND)
                yield numbers[is_found], scores[is_found]


def _within(reach: Numbers) -> Numbers:
    """The reach of a run of words, cut off at the ends of the run."""
    places = np.arange(len(reach))
    cut: Numbers = np.minimum(reach, np.column_stack([places, places[::-1]]))
    return cut


def _windows(start: int, end: int) -> Iterator[_Window]:
    """The windows of one text. They overlap by a fixed amount, so time is linear in the text."""
    first = start
    while end - start > WINDOW:
        last = start + WINDOW - _AFTER
        yield _Window(start, first, last, start + WINDOW)
        start, first = last - _BEFORE, last
    if start < end:
        yield _Window(start, first, end, end)


def _groups(windows: Iterable[_Window], most_words: int) -> Iterator[list[_Window]]:
    """Consecutive windows, so that short texts share a run of the network."""
    group: list[_Window] = []
    words = 0
    for window in windows:
        if words + window.end - window.start > most_words:
            yield group
            group, words = [], 0
        group.append(window)
        words += window.end - window.start
    if group:
        yield group
