"""The larger network that the shipped one learns from: a transformer of four layers, read from the git history."""

# Calling a torch module gives Any.
# mypy: disable-error-code="no-any-return"

import re
import subprocess
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from nymgate.detectors.tagger.lexicon import Listed
from nymgate.detectors.tagger.scores import LABELS
from nymgate.detectors.tagger.words import PIECES, WINDOW
from training.tagger.network import COLUMNS, OFFSETS, TABLE_SIZE, VECTOR_WIDTH, Knowledge, around, neighbours, visible

COMMIT = "944bea8"
WIDTH = 256
_INNER, _HEADS, _DEPTH, _NEAR = 768, 4, 4, 2


def copy_teacher(work: Path) -> None:
    """Writes teacher.onnx, and the word pieces and word vectors that both networks read."""
    for name, copy in (("pieces.json",) * 2, ("vectors.npz",) * 2, ("network.onnx", "teacher.onnx")):
        command = ["git", "show", f"{COMMIT}:detectors/tagger/data/{name}"]
        (work / copy).write_bytes(subprocess.check_output(command, cwd=Path(__file__).parent))


class Layer(nn.Module):
    """Mixes in the nearest words, attends to the whole window, then feeds forward."""

    def __init__(self) -> None:
        super().__init__()
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.neighbours = nn.Parameter(torch.empty(2 * _NEAR + 1, WIDTH))
        self.attention = nn.ModuleDict({"into": nn.Linear(WIDTH, 3 * WIDTH), "out": nn.Linear(WIDTH, WIDTH)})
        self.up, self.down = nn.Linear(WIDTH, _INNER), nn.Linear(_INNER, WIDTH)

    def forward(self, states: Tensor, nearest: Tensor, can_see: Tensor) -> Tensor:
        normal = self.first_norm(states)
        near = (around(normal, nearest).unflatten(1, (-1, WIDTH)) * self.neighbours).sum(1)
        heads = self.attention["into"](normal + near).reshape(-1, WINDOW, 3, _HEADS, WIDTH // _HEADS)
        query, key, value = heads.permute(2, 0, 3, 1, 4)
        seen = functional.scaled_dot_product_attention(query, key, value, can_see[:, None])
        states = states + near + self.attention["out"](seen.transpose(1, 2).reshape(-1, WIDTH))
        return states + self.down(self.up(self.second_norm(states)).relu())


class Teacher(nn.Module):
    offsets: Tensor

    def __init__(self, path: Path) -> None:
        super().__init__()
        weights = _weights(onnx.load(path))
        self.codebook = weights.pop("features.codebook")
        self.knowledge = Knowledge(self.codebook)
        self.pieces, self.merge = nn.Embedding(len(weights["pieces.weight"]), WIDTH), nn.Linear(3 * WIDTH, WIDTH)
        self.features = nn.ModuleDict(
            {
                "table": nn.Embedding(TABLE_SIZE, WIDTH),
                "listed": nn.Linear(len(Listed), WIDTH, bias=False),
                "vector": nn.Linear(VECTOR_WIDTH, WIDTH, bias=False),
            }
        )
        self.positions = nn.Parameter(torch.empty(WINDOW, WIDTH))
        self.layers = nn.ModuleList(Layer() for _ in range(_DEPTH))
        self.norm, self.head = nn.LayerNorm(WIDTH), nn.Linear(WIDTH, len(LABELS) + 1)
        self.register_buffer("offsets", torch.tensor(OFFSETS), persistent=False)
        self.load_state_dict(weights)
        self.requires_grad_(False)

    def forward(self, rows: Tensor, reach: Tensor) -> tuple[Tensor, Tensor]:
        """Each word's last state, and its logits."""
        used = (rows[:, :PIECES] > 0).float()
        is_last = used - functional.pad(used[:, 1:], (0, 1))
        shares = torch.stack([is_last, used / used.sum(1, keepdim=True).clamp(min=1).sqrt()], 1)
        pieces, (vector, listed) = self.pieces(rows[:, :PIECES]), self.knowledge(rows)
        states = self.merge(torch.cat([pieces[:, 0], (shares @ pieces).flatten(1)], 1)) + self.positions[reach[:, 0]]
        states = states + self.features["table"](rows[:, COLUMNS["frequency"] :] + self.offsets).sum(1)
        states = states + self.features["listed"](listed) + self.features["vector"](vector)
        nearest = neighbours(reach, torch.arange(-_NEAR, _NEAR + 1, device=rows.device))
        can_see = visible(torch.arange(WINDOW, device=rows.device), reach.reshape(-1, WINDOW, 2))
        for layer in self.layers:
            states = layer(states, nearest, can_see)
        return functional.layer_norm(states, (WIDTH,)), self.head(self.norm(states))


def _weights(model: onnx.ModelProto) -> dict[str, Tensor]:
    """The int8 weights of the exported network as floats, under their names in `Teacher`."""
    stored = {
        it.name.removeprefix("network."): torch.tensor(onnx.numpy_helper.to_array(it)) for it in model.graph.initializer
    }
    weights = {name: it for name, it in stored.items() if re.search(r"positions|codebook|\.weight|\.bias", name)}
    for table in ("pieces", "features.table"):
        weights[f"{table}.weight"] = stored[f"{table}.values"] * stored[f"{table}.scales"]
    for node in model.graph.node:
        if node.op_type == "MatMulInteger":
            matrix = stored[node.input[1]] * stored[node.input[1].replace("quantized", "scale")]
            weights[".".join([*node.name.split("/")[2:-1], "weight"])] = matrix.T
    taps = torch.stack([it for name, it in stored.items() if name.startswith("onnx::Mul_")])
    return weights | {f"layers.{index}.neighbours": part for index, part in enumerate(taps.chunk(_DEPTH))}
