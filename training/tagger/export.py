"""Writes the network as two int8 ONNX files, with the word pieces, the lexicon and the word vectors beside them."""

# Parts of torch have no annotations, and calling a module gives Any.
# mypy: disable-error-code="no-untyped-call, no-any-return"

import shutil
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from nymgate.detectors.tagger.words import SPELLING, WINDOW
from training.tagger.batches import Batch
from training.tagger.network import GATE_ODDS, Deep, Gate, Network, Pieces

_CLIPPED = 1e-5  # the share of a layer's inputs that may lie outside its range, at each end


class ByteTable(nn.Module):
    """An embedding table at a byte a weight."""

    values: Tensor

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.scale = _range(table.abs())[1] / 127
        self.register_buffer("values", (table / self.scale).round().clamp(-127, 127).to(torch.int8))

    def forward(self, indices: Tensor) -> Tensor:
        return functional.embedding(indices, self.values).float() * self.scale


class _ByteProduct(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, states: Tensor, *constants: Tensor) -> Tensor:
        weights, _, scales, _, bias = constants
        return states @ (weights * scales) + bias  # only its shape is used

    @staticmethod
    def symbolic(graph: Any, states: Any, *constants: Any) -> Any:
        weights, step, scales, zero, bias = constants
        quantised, absent = graph.op("QuantizeLinear", states, step, zero), graph.op("prim::Constant")
        absent.setType(torch._C.OptionalType.ofTensor())
        product = graph.op("com.microsoft::MatMulIntegerToFloat", quantised, weights, step, scales, zero, absent, bias)
        return product.setType(states.type().with_sizes([None, weights.type().sizes()[1]]))


class ByteLinear(nn.Module):
    """A linear layer in int8. Its inputs' range is fixed, so a text's scores don't depend on the rest of its batch."""

    def __init__(self, layer: nn.Linear, inputs: Tensor) -> None:
        super().__init__()
        low, high = _range(inputs)
        step = (high - low) / 255
        # Seven-bit weights can't overflow on processors that lack VNNI.
        scales = layer.weight.abs().amax(1).clamp(min=1e-9) / 63
        weights = (layer.weight.T / scales).round().to(torch.int8).contiguous()
        zero = torch.tensor(round(-low / step), dtype=torch.uint8)
        self._constants = weights, torch.tensor(step), scales, zero, layer.bias.detach()

    def forward(self, states: Tensor) -> Tensor:
        return _ByteProduct.apply(states, *self._constants)


class _Choices(nn.Module):
    def __init__(self, gate: Gate) -> None:
        super().__init__()
        self.gate = gate

    def forward(self, spellings: Tensor, spelling_of: Tensor, contexts: Tensor, reach: Tensor) -> tuple[Tensor, Tensor]:
        states, odds = self.gate(spellings.long(), spelling_of, contexts, reach)
        return states, odds > GATE_ODDS


class _Probabilities(nn.Module):
    def __init__(self, deep: Deep) -> None:
        super().__init__()
        self.deep, self.biases = deep, deep.biases().contiguous()

    def forward(self, states: Tensor, reach: Tensor, chosen: Tensor) -> Tensor:
        logits = self.deep.sparse(states, reach, chosen, self.biases)
        return torch.cat([logits[:, :-1].softmax(-1), logits[:, -1:].sigmoid()], -1)


@torch.no_grad()
def export(network: Network, batch: Batch, work: Path, folder: Path) -> None:
    """The range of each layer's inputs is measured on `batch`."""
    rows, reach = batch.rows, batch.reach
    words = {"spellings": rows[:, :SPELLING], "spelling_of": torch.arange(len(rows))}
    words |= {"contexts": rows[:, SPELLING:], "reach": reach}
    states = _quantise(network, words)
    folder.mkdir(parents=True, exist_ok=True)
    _write(_Choices(network.gate), words | {"spellings": words["spellings"].int()}, folder / "gate.onnx")
    row = {"states": states[:WINDOW], "reach": reach[:WINDOW], "chosen": torch.arange(3)}
    _write(_Probabilities(network.deep), row, folder / "network.onnx")
    for name in ("pieces.json", "lexicon.npz", "vectors.npz"):
        shutil.copyfile(work / name, folder / name)


def _quantise(network: Network, words: dict[str, Tensor]) -> Tensor:
    """Changes the network in place, but for its two small heads. Returns the gate's states for `words`."""
    layers = {name: it for name, it in network.named_modules() if isinstance(it, nn.Linear) and "head" not in name}
    inputs: dict[nn.Module, Tensor] = {}
    for layer in layers.values():
        layer.register_forward_pre_hook(lambda module, given: inputs.update({module: given[0]}))
    states, odds = network.gate(**words)
    network.deep(states, words["reach"], odds > GATE_ODDS)
    for name, layer in layers.items():
        network.set_submodule(name, ByteLinear(layer, inputs[layer]))
    spelling = network.gate.spelling
    assert isinstance(spelling.pieces, Pieces)
    spelling.pieces = ByteTable(spelling.pieces.table())
    spelling.features = ByteTable(spelling.features.get_parameter("weight"))
    return states


def _range(values: Tensor) -> tuple[float, float]:
    """It holds zero, and all but the most extreme values."""
    values = values.flatten()
    clipped = 1 + int(len(values) * _CLIPPED)
    return min(0, -(-values).topk(clipped).values[-1].item()), max(0, values.topk(clipped).values[-1].item())


def _write(module: nn.Module, inputs: dict[str, Tensor], path: Path) -> None:
    axes = {name: {0: f"{name}_count"} for name in inputs}
    arguments = tuple(inputs.values())
    torch.onnx.export(
        module, arguments, path, input_names=list(inputs), dynamic_axes=axes, opset_version=17, dynamo=False
    )
