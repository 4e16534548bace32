"""Runs the trained network: one LSTM for each side of the name, and a hidden layer over both."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from nymgate.language.government.words import Vector, read_word

GENDERS = (None, "m", "f")


class Network:
    def __init__(self) -> None:
        with (files(__package__) / "data" / "network.npz").open("rb") as file, np.load(file) as stored:
            self._rows = {lemma: row for row, lemma in enumerate(stored["lemmas"].tobytes().decode().split("\0"))}
            self._table = stored["table"]
            self._weights: dict[str, Vector] = {
                name: stored[name].astype(np.float32) for name in stored if name not in {"lemmas", "table"}
            }
        # The left side stays the same while a stream reveals the right.
        self._read = lru_cache(maxsize=256)(self._read_side)

    def chances(self, before: Sequence[str], after: Sequence[str], gender: str | None) -> Vector:
        """The probability of each case."""
        weights = self._weights
        sides = np.concatenate([self._read("left", tuple(before), gender), self._read("right", tuple(after), gender)])
        hidden = np.maximum(weights["hidden.weight"] @ sides + weights["hidden.bias"], 0)
        scores = weights["output.weight"] @ hidden + weights["output.bias"]
        odds: Vector = np.exp(scores - scores.max())
        return odds / float(odds.sum())

    def _read_side(self, side: str, tokens: tuple[str, ...], gender: str | None) -> Vector:
        weights, words = self._weights, [read_word(token) for token in tokens]
        rows = [self._rows.get(word.lemma, 0) for word in words]
        vectors = (
            self._table[rows] * weights["scales"][rows]
            + np.stack([word.features for word in words]) @ weights["features.weight"].T
            + weights["agreement.weight"][[word.agreement(gender) for word in words]]
            + weights["gender.weight"][GENDERS.index(gender)]
        )
        inputs = vectors @ weights[f"{side}.weight_ih_l0"].T + weights[f"{side}.bias_ih_l0"]
        recurrent = weights[f"{side}.weight_hh_l0"]
        state: Vector = np.zeros(recurrent.shape[1], dtype=np.float32)
        memory = state
        for step in inputs + weights[f"{side}.bias_hh_l0"]:
            gates = (step + recurrent @ state).reshape(4, -1)
            admit, keep, _, emit = np.tanh(gates / 2) / 2 + 0.5  # the sigmoid, in a form that cannot overflow
            memory = keep * memory + admit * np.tanh(gates[2])
            state = emit * np.tanh(memory)
        return state


@cache
def network() -> Network:
    return Network()
