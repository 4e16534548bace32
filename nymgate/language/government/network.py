"""Runs the network that predicts a name's case: one LSTM for each side, and a hidden layer over both.

It is an ensemble. The first axis of every array is the member, so that one pass runs them all.
"""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from nymgate.caches import remembered
from nymgate.language.government.words import Vector, read_word

ORGANISATION = "org"
REFERENTS = (None, "m", "f", ORGANISATION)
"""What a name can stand for: a person of unknown gender, a man, a woman or an organisation."""


class Network:
    def __init__(self) -> None:
        with (files(__package__) / "data" / "network.npz").open("rb") as file, np.load(file) as stored:
            self._rows = {lemma: row for row, lemma in enumerate(stored["lemmas"].tobytes().decode().split("\0"))}
            self._table = stored["table"]
            self._weights: dict[str, Vector] = {
                name: stored[name].astype(np.float32) for name in stored if name not in {"lemmas", "table"}
            }
        # The left side stays the same while a stream reveals the right.
        self._read = remembered(256)(self._read_side)

    def chances(self, before: Sequence[str], after: Sequence[str], referent: str | None) -> Vector:
        """The probability of each case, averaged over the members."""
        sides = [self._read("left", tuple(before), referent), self._read("right", tuple(after), referent)]
        hidden = np.maximum(self._layer("hidden.weight", "hidden.bias", np.concatenate(sides, axis=2)), 0)
        scores = self._layer("output.weight", "output.bias", hidden)[:, 0]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances: Vector = (odds / odds.sum(axis=1, keepdims=True)).mean(axis=0)
        return chances

    def _layer(self, weight: str, bias: str, vectors: Vector) -> Vector:
        return vectors @ self._weights[weight].swapaxes(1, 2) + self._weights[bias][:, None]

    def _read_side(self, side: str, tokens: tuple[str, ...], referent: str | None) -> Vector:
        weights, words = self._weights, [read_word(token) for token in tokens]
        rows = [self._rows.get(word.lemma, 0) for word in words]
        vectors = (
            self._table[:, rows] * weights["scales"][:, rows]
            + np.stack([word.features for word in words]) @ weights["features.weight"].swapaxes(1, 2)
            + weights["agreement.weight"][:, [word.agreement(referent) for word in words]]
            + weights["gender.weight"][:, [REFERENTS.index(referent)]]
        )
        inputs = self._layer(f"{side}.weight_ih_l0", f"{side}.bias_ih_l0", vectors)
        inputs += weights[f"{side}.bias_hh_l0"][:, None]
        recurrent = weights[f"{side}.weight_hh_l0"].swapaxes(1, 2)
        members, width, _ = recurrent.shape
        state: Vector = np.zeros((members, 1, width), dtype=np.float32)
        memory = state
        for step in inputs.swapaxes(0, 1):
            gates = (step[:, None] + state @ recurrent).reshape(members, 4, 1, width).swapaxes(0, 1)
            admit, keep, _, emit = np.tanh(gates / 2) / 2 + 0.5  # the sigmoid, in a form that cannot overflow
            memory = keep * memory + admit * np.tanh(gates[2])
            state = emit * np.tanh(memory)
        return state


@cache
def network() -> Network:
    return Network()
