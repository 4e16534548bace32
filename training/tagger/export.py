"""Writes the student as an int8 ONNX file, with the pieces and the lexicon beside it."""

import shutil
import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from nymgate.detectors.tagger.words import FEATURES, PIECES
from training.tagger import weights
from training.tagger.networks import Student


class ByteTable(nn.Module):
    """An embedding table at a byte a weight, with a scale for each row."""

    values: Tensor
    scales: Tensor

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        for name, array in zip(("values", "scales"), weights.quantise(table.detach().numpy()), strict=True):
            self.register_buffer(name, torch.from_numpy(array))

    def forward(self, indices: Tensor) -> Tensor:
        return self.values[indices].float() * self.scales[indices]


class Probabilities(nn.Module):
    def __init__(self, student: Student) -> None:
        super().__init__()
        self.student = student

    def forward(self, rows: Tensor) -> Tensor:
        logits = self.student.head(self.student.states(rows, None))
        return torch.cat([logits[..., :-1].softmax(-1), logits[..., -1:].sigmoid()], -1)


def export(work: Path, folder: Path) -> None:
    state = {name: torch.from_numpy(array) for name, array in weights.load(work / "student.npz").items()}
    student = Student(nn.Embedding(*state["pieces.weight"].shape))
    student.load_state_dict(state)
    student.pieces = ByteTable(state["pieces.weight"])
    student.features.add_module("table", ByteTable(state["features.table.weight"]))
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        full = Path(temporary, "full.onnx")
        torch.onnx.export(
            Probabilities(student).eval(),
            (torch.ones(1, 16, PIECES + len(FEATURES), dtype=torch.long),),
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
    for name in ("pieces.json", "lexicon.npz"):
        shutil.copyfile(work / name, folder / name)
