"""The network in torch, its training loop and its export. `government/network.py` runs the same network."""

# Parts of torch have no annotations, and calling a module gives Any.
# mypy: disable-error-code="no-untyped-call, no-any-return"

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from nymgate.language.government.network import REFERENTS
from training.government.table import Table

Arrays = Mapping[str, Any]

_WIDTH, _LEFT, _RIGHT, _HIDDEN = 96, 128, 64, 192
_SHAPE_FEATURES = 4  # they follow the lexicon's classes
_LEARNT_LEMMAS = 6_000
_BATCH, _ROUND, _WARM_UP = 256, 100, 50  # examples in a batch, and batches in a round and in the warm-up
_RATE = 2.5e-3


class Model(nn.Module):
    """One member of the ensemble, which begins as that member of the network `start`."""

    def __init__(self, table: Table, start: Arrays, member: int) -> None:
        super().__init__()
        self.table = table
        vectors = torch.zeros(len(start["table"]), len(table.lemmas), _WIDTH)
        vectors[:, table.known] = torch.from_numpy(start["table"] * start["scales"])
        self._own, self._everyones = vectors[member], torch.cat(list(vectors), dim=1)
        self.learnt = nn.Embedding(_LEARNT_LEMMAS, _WIDTH, padding_idx=0)
        # It carries what is learnt about one lemma over to the lemmas that are like it.
        self.projection = nn.Linear(self._everyones.shape[1], _WIDTH, bias=False)
        self.features = nn.Linear(table.features.shape[1], _WIDTH, bias=False)
        self.agreement = nn.Embedding(3, _WIDTH)
        self.gender = nn.Embedding(len(REFERENTS), _WIDTH)
        self.left = nn.LSTM(_WIDTH, _LEFT, batch_first=True)
        self.right = nn.LSTM(_WIDTH, _RIGHT, batch_first=True)
        self.hidden = nn.Linear(_LEFT + _RIGHT, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, table.allowed.shape[1])
        weights = {name: torch.zeros_like(weight) for name, weight in self.state_dict().items()}
        weights |= {name: torch.from_numpy(start[name][member]).float() for name in weights if name in start}
        # The start may lack the last classes of the lexicon and the last referents.
        features, referents = weights["features.weight"], weights["gender.weight"]
        classes = torch.zeros(_WIDTH, self.features.in_features - features.shape[1])
        weights["features.weight"] = torch.cat(
            [features[:, :-_SHAPE_FEATURES], classes, features[:, -_SHAPE_FEATURES:]], dim=1
        )
        weights["gender.weight"] = torch.cat([referents, referents[:1].expand(len(REFERENTS) - len(referents), -1)])
        self.load_state_dict(weights)

    def lemma_vectors(self, rows: Tensor) -> Tensor:
        learnt = self.learnt(rows * (rows < _LEARNT_LEMMAS))
        return self._own[rows] + learnt + 0.1 * self.projection(self._everyones[rows])

    def read(self, lstm: nn.LSTM, side: tuple[Tensor, Tensor], batch: Tensor, referents: Tensor) -> Tensor:
        lengths = side[1][batch]
        tokens = side[0][batch, : lengths.max()]
        kinds, places = tokens.unique(return_inverse=True)
        rows = self.table.rows[kinds]
        # Forgetting some lemmas teaches the network to go by grammar where it does not know a word.
        rows = rows * ((torch.rand(len(rows)) > 0.1) | (rows < 100))
        vectors = self.lemma_vectors(rows) + self.features(self.table.features[kinds])
        agreement = self.agreement(self.table.agreement[tokens, referents[:, None]])
        inputs = nn.functional.embedding(places, _thin(vectors)) + agreement + self.gender(referents)[:, None]
        return lstm(inputs)[0][torch.arange(len(batch)), lengths - 1]

    def loss(self, batch: Tensor) -> Tensor:
        """Minus the log of the chance given to the allowed cases, now and then with the right side cut short."""
        table = self.table
        referents = table.referents[batch]
        referents = referents * ((torch.rand(len(batch)) > 0.1) | (referents == len(REFERENTS) - 1))
        left = self.read(self.left, table.left, batch, referents)
        right = self.read(self.right, table.early if torch.rand(()) < 0.25 else table.right, batch, referents)
        scores = self.output(self.hidden(_thin(torch.cat([left, right], dim=1))).relu()).log_softmax(dim=1)
        return -scores.masked_fill(~table.allowed[batch], -1e4).logsumexp(dim=1).mean()


def _thin(vectors: Tensor) -> Tensor:
    return nn.functional.dropout(vectors, 0.1)


@torch.no_grad()
def _muon_step(weight: Tensor, momentum: Tensor, rate: float) -> None:
    """Muon needs far fewer steps than Adam. Torch's own works in bfloat16, which most CPUs only emulate."""
    assert weight.grad is not None
    update = weight.grad.lerp(momentum.lerp_(weight.grad, 0.1), 0.9)
    is_tall = len(update) > update.shape[1]
    update = (update.T if is_tall else update) / (update.norm() + 1e-7)
    for _ in range(5):
        gram = update @ update.T
        update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
    weight.mul_(1 - 0.05 * rate).sub_(update.T if is_tall else update, alpha=rate * 0.2 * max(weight.shape) ** 0.5)
    weight.grad = None


def fit(model: Model, weights: Tensor, rounds: int) -> None:
    """Trains at a rate that falls to nothing. Examples are drawn in proportion to `weights`."""
    inner = [weight for name, weight in model.named_parameters() if "weight_" in name or name == "hidden.weight"]
    momenta = [torch.zeros_like(weight) for weight in inner]
    optimiser = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.99), weight_decay=0.05, fused=True)
    steps = rounds * _ROUND
    rates = torch.linspace(_RATE, 0, steps) * (torch.arange(1, steps + 1) / _WARM_UP).clamp(max=1)
    batches, total = _batches(model.table, weights, steps), 0.0
    for step, (batch, rate) in enumerate(zip(batches, rates.tolist(), strict=True), start=1):
        loss = model.loss(batch)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        for weight, momentum in zip(inner, momenta, strict=True):
            _muon_step(weight, momentum, rate)
        optimiser.param_groups[0]["lr"] = rate
        optimiser.step()
        total += loss.item()
        if step % _ROUND == 0:
            print(f"round {step // _ROUND} of {rounds}: loss {total / _ROUND:.4f}", flush=True)
            total = 0


def _batches(table: Table, weights: Tensor, count: int) -> Tensor:
    """Draws at even steps through the weights, so that no example is repeated or missed by chance."""
    order = torch.randperm(len(weights))
    ends = weights[order].double().cumsum(dim=0)
    drawn = order[torch.searchsorted(ends, (torch.arange(count * _BATCH) + 0.5).double() * ends[-1] / (count * _BATCH))]
    # Batches of one length waste no work on padding.
    left, right = (lengths[drawn] + 2 * torch.rand(len(drawn)) for _, lengths in (table.left, table.right))
    by_length = drawn[(left // 2 * 100 + right // 5 + torch.rand(len(drawn))).argsort()]
    return by_length.view(count, _BATCH)[torch.randperm(count)]


@torch.no_grad()
def arrays(model: Model) -> Arrays:
    """The member as the package stores it."""
    vectors = model.lemma_vectors(torch.arange(len(model.table.lemmas)))
    scales = vectors.abs().amax(dim=1, keepdim=True).clamp(min=1e-4) / 127
    weights = {
        name: weight.half().numpy()
        for name, weight in model.state_dict().items()
        if not name.startswith(("learnt", "projection"))
    }
    return {"table": (vectors / scales).round().to(torch.int8).numpy(), "scales": scales.numpy(), **weights}


def export(members: list[Arrays], lemmas: list[str], path: Path) -> None:
    stacked: dict[str, Any] = {name: np.stack([member[name] for member in members]) for name in members[0]}
    np.savez_compressed(path, lemmas=np.frombuffer("\0".join(lemmas).encode(), dtype=np.uint8), **stacked)
