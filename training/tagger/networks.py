"""The teacher, a pretrained encoder over word pieces, and the student that ships, which reads whole words."""

# Calling a torch module gives Any.
# mypy: disable-error-code="no-any-return"

from collections.abc import Mapping
from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn import functional

from nymgate.detectors.tagger.lexicon import LISTINGS, Listed
from nymgate.detectors.tagger.model import WINDOW
from nymgate.detectors.tagger.spans import LABELS
from nymgate.detectors.tagger.words import FEATURES, PIECES
from training.tagger.batches import Batch

OUTPUTS = len(LABELS) + 1
TEACHER_WIDTH = 384
WIDTH, INNER, HEADS, DEPTH, REACH = 256, 768, 4, 4, 2
_IMITATED_LAYER = 7  # the last layers of a tuned encoder keep little but the labels

# The teacher's name for each weight of the pretrained encoder.
_RENAMED = {
    "embeddings.word_embeddings": "pieces",
    "embeddings.position_embeddings": "positions",
    "embeddings.LayerNorm": "norm",
    "encoder.layer": "layers",
    "attention.output.dense": "attention.out",
    "attention.output.LayerNorm": "first_norm",
    "intermediate.dense": "up",
    "output.dense": "down",
    "output.LayerNorm": "second_norm",
}


class Features(nn.Module):
    """The sum of one vector for each feature of a word."""

    offsets: Tensor
    bits: Tensor

    def __init__(self, width: int, deviation: float) -> None:
        super().__init__()
        *offsets, size = accumulate(list(FEATURES.values())[1:], initial=0)
        self.table = nn.Embedding(size, width)
        self.listed = nn.Linear(len(Listed), width, bias=False)
        for weight in self.parameters():
            nn.init.normal_(weight, std=deviation)
        self.register_buffer("offsets", torch.tensor(offsets), persistent=False)
        bits = torch.arange(LISTINGS)[:, None] >> torch.arange(len(Listed)) & 1
        self.register_buffer("bits", bits.float(), persistent=False)

    def forward(self, rows: Tensor) -> Tensor:
        return self.table(rows[..., PIECES + 1 :] + self.offsets).sum(2) + self.listed(self.bits[rows[..., PIECES]])


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.width, self.heads = width, heads
        self.into, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)

    def forward(self, states: Tensor, present: Tensor | None) -> Tensor:
        shape = states.shape[0], -1, self.heads, self.width // self.heads
        query, key, value = (part.reshape(shape).transpose(1, 2) for part in self.into(states).split(self.width, -1))
        mask = None if present is None else present[:, None, None]
        mixed = functional.scaled_dot_product_attention(query, key, value, mask)
        return self.out(mixed.transpose(1, 2).reshape(shape[0], -1, self.width))


class TeacherLayer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attention, self.dropout = Attention(TEACHER_WIDTH, 12), nn.Dropout(0.1)
        self.up, self.down = nn.Linear(TEACHER_WIDTH, 1536), nn.Linear(1536, TEACHER_WIDTH)
        self.first_norm, self.second_norm = nn.LayerNorm(TEACHER_WIDTH, 1e-12), nn.LayerNorm(TEACHER_WIDTH, 1e-12)

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        states = self.first_norm(states + self.dropout(self.attention(states, present)))
        return self.second_norm(states + self.dropout(self.down(functional.gelu(self.up(states)))))


class Teacher(nn.Module):
    def __init__(self, base: Mapping[str, Tensor]) -> None:
        super().__init__()
        self.pieces = nn.Embedding(*base["embeddings.word_embeddings.weight"].shape).requires_grad_(False)
        self.positions, self.norm = nn.Embedding(512, TEACHER_WIDTH), nn.LayerNorm(TEACHER_WIDTH, 1e-12)
        self.layers = nn.ModuleList(TeacherLayer() for _ in range(12))
        self.load_state_dict(_rename(base))
        self.features, self.head = Features(TEACHER_WIDTH, 0), nn.Linear(TEACHER_WIDTH, OUTPUTS)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Each word's logits, and its state in the layer that the student imitates."""
        features = self.features(batch.rows).take_along_dim(batch.owners[..., None], 1)
        pieces = functional.pad(batch.pieces, (1, 0), value=self.pieces.num_embeddings - 1)
        places = torch.arange(pieces.shape[1], device=pieces.device).clamp(max=511)
        states = [self.norm(self.pieces(pieces) + self.positions(places) + functional.pad(features, (0, 0, 1, 0)))]
        present = pieces > 0
        for layer in self.layers:
            states.append(layer(states[-1], present))
        firsts = batch.firsts[..., None] + 1
        return self.head(states[-1]).take_along_dim(firsts, 1), states[_IMITATED_LAYER].take_along_dim(firsts, 1)


def _rename(base: Mapping[str, Tensor]) -> dict[str, Tensor]:
    state = {}
    for name, tensor in base.items():
        if ".self.query." in name:
            tensor = torch.cat([base[name.replace("query", part)] for part in ("query", "key", "value")])
        elif ".self." in name or "token_type" in name:
            continue
        for old, new in {"self.query": "into", **_RENAMED}.items():
            name = name.replace(old, new)
        state[name] = tensor
    state["positions.weight"] = state["positions.weight"] + base["embeddings.token_type_embeddings.weight"][0]
    return state


class StudentLayer(nn.Module):
    """Mixes in the nearest words, attends to the whole window, then feeds forward."""

    def __init__(self) -> None:
        super().__init__()
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.neighbours = nn.Parameter(torch.randn(2 * REACH + 1, WIDTH) * 0.2)
        self.attention, self.dropout = Attention(WIDTH, HEADS), nn.Dropout(0.1)
        self.up, self.down = nn.Linear(WIDTH, INNER), nn.Linear(INNER, WIDTH)

    def forward(self, states: Tensor, present: Tensor | None) -> Tensor:
        normal = self.first_norm(states)
        padded = functional.pad(normal if present is None else normal * present[..., None], (0, 0, REACH, REACH))
        # A depthwise convolution, spelt out because onnxruntime's own is slow.
        near = sum(padded[:, at : at - 2 * REACH or None] * self.neighbours[at] for at in range(2 * REACH + 1))
        states = states + self.dropout(near + self.attention(normal + near, present))
        return states + self.dropout(self.down(self.up(self.second_norm(states)).relu()))


def principal_components(pretrained: Tensor) -> Tensor:
    """The pretrained vectors at the student's width."""
    centred = pretrained - pretrained.mean(0)
    narrow = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -WIDTH:]
    return narrow / narrow.std() / 2


class PieceTable(nn.Module):
    """A learnt projection of the pretrained vectors, so that pieces unseen in training keep their meaning."""

    pretrained: Tensor

    def __init__(self, pretrained: Tensor) -> None:
        super().__init__()
        centred = pretrained - pretrained.mean(0)
        self.register_buffer("pretrained", centred / centred.std())
        self.project = nn.Linear(TEACHER_WIDTH, WIDTH, bias=False)
        self.correction = nn.Parameter(torch.zeros(len(pretrained), WIDTH))

    def table(self) -> Tensor:
        return self.project(self.pretrained) + self.correction

    def forward(self, pieces: Tensor) -> Tensor:
        return functional.embedding(pieces, self.table(), padding_idx=0)


class Student(nn.Module):
    def __init__(self, pieces: nn.Module) -> None:
        super().__init__()
        self.pieces, self.merge = pieces, nn.Linear(3 * WIDTH, WIDTH)
        self.features, self.positions = Features(WIDTH, 0.1), nn.Parameter(torch.zeros(WINDOW, WIDTH))
        self.layers = nn.ModuleList(StudentLayer() for _ in range(DEPTH))
        self.norm, self.head = nn.LayerNorm(WIDTH), nn.Linear(WIDTH, OUTPUTS)
        self.imitation = nn.Linear(WIDTH, TEACHER_WIDTH)
        with torch.no_grad():
            angles = torch.arange(WINDOW)[:, None] * torch.logspace(0, -2.5, WIDTH // 8)
            self.positions[:, : WIDTH // 4] = torch.cat([angles.sin(), angles.cos()], 1) / 2

    def states(self, rows: Tensor, present: Tensor | None) -> Tensor:
        used = (rows[..., :PIECES] > 0).float()
        is_last = used - functional.pad(used[..., 1:], (0, 1))
        vectors = self.pieces(rows[..., :PIECES])
        mean = (vectors * used[..., None]).sum(2) / used.sum(2, keepdim=True).clamp(min=1).sqrt()
        spelling = self.merge(torch.cat([vectors[:, :, 0], (vectors * is_last[..., None]).sum(2), mean], -1))
        states = (
            functional.dropout(spelling, 0.1, self.training) + self.features(rows) + self.positions[: rows.shape[1]]
        )
        for layer in self.layers:
            states = layer(states, present)
        return self.norm(states)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Each word's logits, and its guess at the teacher's state."""
        states = self.states(batch.rows, batch.rows[..., 0] > 0)
        return self.head(states), self.imitation(states)
