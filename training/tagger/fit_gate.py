"""Fits the gate to predict which words an exported network marks, and writes it beside that network."""

# Parts of torch have no annotations.
# mypy: disable-error-code="no-untyped-call"

import logging
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from torch import Tensor, nn
from torch.nn import functional

from nymgate.detectors.tagger.scores import LABELS
from nymgate.detectors.tagger.words import SPELLING
from training.tagger.batches import Sampler, Words, encode
from training.tagger.export import ByteTable
from training.tagger.gate import Gate
from training.tagger.samples import NOT_PRIVATE, text_of
from training.tagger.written import read_code

SHARES = {
    "new prompts": 0.22,
    "old prompts": 0.12,
    "code": 0.27,
    "unlabelled": 0.17,
    "records": 0.10,
    "labelled": 0.04,
    "russian": 0.04,
    "named": 0.04,
}

_LOG = logging.getLogger(__name__)
_WORDS, _SCRAPS, _PASSES, _BATCH_WINDOWS = 1_500_000, 6000, 4, 28
_RATE, _WARM_UP = 5e-3, 0.03
_TRUST = 0.9  # the labels' share of the target; the rest is the network's own opinion
_MARKED = 0.04

Example = tuple[Words, Tensor]
"""The rows of a window, and the wanted probability of each label for each word."""


def fit_gate(folder: Path, sampler: Sampler, seed: int) -> None:
    """Writes gate.onnx into the model's `folder`."""
    sampler.rng.seed(seed)
    torch.manual_seed(seed)
    sampler.sources["code"] = read_code(sampler.reader.lexicon)
    examples = list(_examples(folder, [*sampler.windows(SHARES, _WORDS), *_scraps(sampler)]))
    gate = _blank_gate(folder)
    optimiser = torch.optim.AdamW([it for it in gate.parameters() if it.requires_grad], weight_decay=0.1, fused=True)
    for number in range(_PASSES):
        sampler.rng.shuffle(examples)
        for start in range(0, len(examples), _BATCH_WINDOWS):
            progress = (number + (start + 1) / len(examples)) / _PASSES
            optimiser.param_groups[0]["lr"] = _RATE * min(progress / _WARM_UP, 1 - progress)
            _loss(gate, examples[start : start + _BATCH_WINDOWS]).backward()
            nn.utils.clip_grad_norm_(gate.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
        _LOG.info("gate: pass %d of %d", number + 1, _PASSES)
    _export(gate, _inputs([rows for rows, _ in examples[:2]]), folder / "gate.onnx")


def _scraps(sampler: Sampler) -> Iterator[Words]:
    """A few words alone, like a short string in JSON.

    Without their context the labels may not hold, so only the network judges them. An identifier stays one.
    """
    rng = sampler.rng
    for source in rng.choices(list(SHARES), list(SHARES.values()), k=_SCRAPS):
        sample = sampler.draw(source)
        text, codes = rng.choice(sample) if source == "code" else (text_of(sample), "X")
        if words := re.findall(r"\w+" if source == "code" else r"\S{1,20}", text):
            start = rng.randrange(len(words))
            scrap = " ".join(words[start : start + (1 if source == "code" else rng.choice((1, 1, 2, 3, 5, 8)))])
            is_an_identifier = codes == NOT_PRIVATE and (scrap.islower() or scrap.isupper())
            yield encode([(scrap, "-" if is_an_identifier else "X")], sampler.reader)


def _examples(folder: Path, windows: list[Words]) -> Iterator[Example]:
    """The network's probabilities, moved towards the labels, so that the gate drops some of its mistakes."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    network = onnxruntime.InferenceSession(folder / "network.onnx", options)
    for window in windows:
        rows, is_allowed = window[:, :-2], window[:, -2:-1] >> np.arange(len(LABELS)) & 1
        opinion = network.run(None, {"rows": rows[None].astype(np.int64)})[0][0, :, :-1]
        corrected = (opinion + 1e-7) * is_allowed
        wanted = _TRUST * corrected / corrected.sum(1, keepdims=True) + (1 - _TRUST) * opinion
        yield rows, torch.from_numpy(wanted).float()


def _blank_gate(folder: Path) -> Gate:
    stored = {it.name: it for it in onnx.load(folder / "network.onnx").graph.initializer}
    values, scales, codebook = (
        torch.tensor(onnx.numpy_helper.to_array(stored[f"network.{name}"]))
        for name in ("pieces.values", "pieces.scales", "features.codebook")
    )
    return Gate(values * scales, codebook)


def _inputs(windows: list[Words]) -> dict[str, Tensor]:
    rows = torch.from_numpy(np.concatenate(windows))
    places = [torch.arange(len(window)) for window in windows]
    return {
        "spellings": rows[:, :SPELLING],
        "spelling_of": torch.arange(len(rows)),
        "contexts": rows[:, SPELLING:].long(),
        "reach": torch.cat([torch.stack([it, it.flip(0)], 1) for it in places]),
    }


def _loss(gate: Gate, examples: list[Example]) -> Tensor:
    """To miss a clear value costs more than to pick a needless word. Guessing the label too helps the gate to learn."""
    logits, wanted = gate(**_inputs([rows for rows, _ in examples])), torch.cat([it for _, it in examples])
    value = 1 - wanted[:, 0]
    picking = functional.binary_cross_entropy_with_logits(logits[:, 0], (value > _MARKED).float(), 1 + 5 * value)
    return picking + 0.5 * functional.cross_entropy(logits[:, 1:], wanted)


def _export(gate: Gate, inputs: dict[str, Tensor], path: Path) -> None:
    """It stays in floating point: int8 would scale by the whole batch, and one text would affect another."""
    gate.spelling.pieces = ByteTable(gate.spelling.pieces.get_parameter("weight").detach())
    axes = {name: {0: f"{name}_count"} for name in inputs}
    arguments, names = tuple(inputs.values()), list(inputs)
    torch.onnx.export(
        gate.eval(), arguments, path, input_names=names, dynamic_axes=axes, opset_version=17, dynamo=False
    )
