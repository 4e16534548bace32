"""Runs the network over overlapping windows of words."""

from collections.abc import Iterator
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
        self._session = onnxruntime.InferenceSession(folder / "network.onnx", options, ["CPUExecutionProvider"])

    def guess(self, words: Words) -> Iterator[list[Guess]]:
        """For each text, the words that reach `FOUND`."""
        windows = (window for bounds in pairwise(words.bounds) for window in _windows(*bounds))
        scored = [self._score(words, window) for window in windows]
        numbers = np.concatenate([np.zeros(0, np.int64), *(numbers for numbers, _ in scored)])
        rows = (row for _, scores in scored for row in scores.tolist())
        guesses = list(map(Guess, numbers.tolist(), words.starts[numbers].tolist(), words.ends[numbers].tolist(), rows))
        return (guesses[start:end] for start, end in pairwise(numbers.searchsorted(words.bounds).tolist()))

    def _score(self, words: Words, window: _Window) -> tuple[Numbers, NDArray[np.float32]]:
        """The numbers and the scores of the words that reach `FOUND`."""
        checkpoint()
        start, first, last, end = window
        rows = np.column_stack([words.spellings[words.spelling_of[start:end]], words.contexts[start:end]])
        scores = self._session.run(None, {"rows": rows[None]})[0][0, first - start : last - start]
        found = np.flatnonzero(scores[:, 0] <= 1 - FOUND)
        return found + first, scores[found]


def _windows(start: int, end: int) -> Iterator[_Window]:
    """The windows of one text. They overlap by a fixed amount, so time is linear in the text."""
    first = start
    while end - start > WINDOW:
        last = start + WINDOW - _AFTER
        yield _Window(start, first, last, start + WINDOW)
        start, first = last - _BEFORE, last
    if start < end:
        yield _Window(start, first, end, end)
