"""Runs the network over a text of any length."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import onnxruntime

from nymgate.detectors.tagger.spans import JOINED, Guess, decode
from nymgate.detectors.tagger.words import Reader
from nymgate.types import NymgateError, Span

WINDOW = 192
"""The most words that the network reads at once."""
_BEFORE, _AFTER = 20, 12  # words at a window's inner edges, which serve only as context


class Tagger:
    """Finds people, organisations, addresses and labelled values in Russian and English.

    `folder` holds a model made by `python -m training.tagger`; the default is the one that ships.
    """

    def __init__(self, folder: Path | None = None) -> None:
        folder = folder or Path(__file__).parent / "data"
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        try:
            self._reader = Reader(folder)
            self._session = onnxruntime.InferenceSession(folder / "network.onnx", options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise NymgateError(f"The tagger's model in {folder} can't be loaded: {error}") from error

    def find(self, text: str) -> list[Span]:
        """Every span in `text`, in order and without overlaps."""
        return list(decode(text, self._guess(text), self._reader.lexicon))

    def _guess(self, text: str) -> Iterator[Guess]:
        """Scores each word once. Windows overlap by a fixed amount, so time is linear in the text."""
        words = self._reader.read(text)
        window = list(islice(words, WINDOW))
        offset = first = 0
        while window:
            following = list(islice(words, WINDOW - _BEFORE - _AFTER))
            last = WINDOW - _AFTER if following else len(window)
            scores = self._session.run(None, {"rows": np.array([[word.row for word in window]], np.int64)})[0][0]
            for index in (np.flatnonzero(scores[first:last, 0] <= 1 - JOINED) + first).tolist():
                yield Guess(offset + index, window[index].start, window[index].end, scores[index])
            window = window[last - _BEFORE :] + following if following else []
            offset, first = offset + last - _BEFORE, _BEFORE
