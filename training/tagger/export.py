"""Writes the network as an int8 ONNX file, with the word pieces, the lexicon and the word vectors beside it."""

import shutil
import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from nymgate.detectors.tagger.words import FEATURES, PIECES, VECTOR_BYTES
from training.tagger.fit import load_network
from training.tagger.fuse import fuse
from training.tagger.network import Network


class ByteTable(nn.Module):
    """An embedding table at a byte a weight, with a scale for each row."""

    values: Tensor
    scales: Tensor

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.register_buffer("scales", table.abs().amax(1, keepdim=True).clamp(min=1e-9) / 127)
        self.register_buffer("values", (table / self.scales).round().to(torch.int8))

    def forward(self, indices: Tensor) -> Tensor:
        return self.values[indices].float() * self.scales[indices]


class Probabilities(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, rows: Tensor) -> Tensor:
        logits = self.network(rows)
        return torch.cat([logits[..., :-1].softmax(-1), logits[..., -1:].sigmoid()], -1)


def export(weights: Path, work: Path, folder: Path) -> None:
    network = load_network(weights)
    state = network.state_dict()
    network.pieces = ByteTable(state["pieces.weight"])
    network.features.add_module("table", ByteTable(state["features.table.weight"]))
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        full = Path(temporary, "full.onnx")
        torch.onnx.export(
            Probabilities(network).eval(),
            (torch.ones(1, 16, PIECES + VECTOR_BYTES + len(FEATURES), dtype=torch.long),),
            full,
            input_names=["rows"],
            dynamic_axes={"rows": {1: "words"}},
            opset_version=17,
            dynamo=False,
        )
        # Seven-bit weights can't overflow on processors that lack VNNI.
        quantize_dynamic(
            full, folder / "network.onnx", ["MatMul"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
        )
    fuse(folder / "network.onnx")
    for name in ("pieces.json", "lexicon.npz", "vectors.npz"):
        shutil.copyfile(work / name, folder / name)
