"""The network that ships: a small transformer that reads one row of features for each word."""

# Calling a torch module gives Any.
# mypy: disable-error-code="no-any-return"

from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn import functional

from nymgate.detectors.tagger.lexicon import Listed
from nymgate.detectors.tagger.scores import LABELS
from nymgate.detectors.tagger.words import FEATURES, PIECES, VECTOR_BYTES, WINDOW

WIDTH, INNER, HEADS, DEPTH, REACH = 256, 768, 4, 4, 2
COLUMNS = {name: column for column, name in enumerate(FEATURES, PIECES + VECTOR_BYTES)}
"""Where each feature is in a word's row."""
_CODES = 256
_DIMENSIONS = 8  # for each byte of a word vector: four that English fills, and four that Russian fills


class Features(nn.Module):
    """The sum of a learnt vector for each feature of a word, and of a projection of its pretrained vector."""

    offsets: Tensor
    bits: Tensor
    books: Tensor
    codebook: Tensor

    def __init__(self) -> None:
        super().__init__()
        *offsets, size = accumulate(list(FEATURES.values())[1:], initial=0)
        self.table = nn.Embedding(size, WIDTH)
        self.listed = nn.Linear(len(Listed), WIDTH, bias=False)
        self.vector = nn.Linear(VECTOR_BYTES * _DIMENSIONS, WIDTH, bias=False)
        self.register_buffer("codebook", torch.zeros(3, VECTOR_BYTES, _CODES, _DIMENSIONS))
        self.register_buffer("offsets", torch.tensor(offsets), persistent=False)
        self.register_buffer("bits", 1 << torch.arange(len(Listed)), persistent=False)
        # The part of the codebook (none, English or Russian) that each value of the `vector` feature selects.
        books = torch.tensor([0, 1, 1, 1, 1, 2])[:, None] * VECTOR_BYTES + torch.arange(VECTOR_BYTES)
        self.register_buffer("books", books * _CODES, persistent=False)

    def forward(self, rows: Tensor) -> Tensor:
        listed = COLUMNS["listed"]
        codes = self.books[rows[..., COLUMNS["vector"]]] + rows[..., PIECES:listed]
        vectors = functional.embedding(codes, self.codebook.flatten(0, 2)).flatten(2)
        bits = (rows[..., listed : listed + 1] % (2 * self.bits) >= self.bits).float()
        return self.table(rows[..., listed + 1 :] + self.offsets).sum(2) + self.listed(bits) + self.vector(vectors)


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


class Layer(nn.Module):
    """Mixes in the nearest words, attends to the whole window, then feeds forward."""

    def __init__(self) -> None:
        super().__init__()
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.neighbours = nn.Parameter(torch.randn(2 * REACH + 1, WIDTH) * 0.2)
        self.attention = Attention(WIDTH, HEADS)
        self.up, self.down = nn.Linear(WIDTH, INNER), nn.Linear(INNER, WIDTH)

    def forward(self, states: Tensor, present: Tensor | None) -> Tensor:
        normal = self.first_norm(states)
        padded = functional.pad(normal if present is None else normal * present[..., None], (0, 0, REACH, REACH))
        # A depthwise convolution, spelt out. `fuse` replaces it in the exported network.
        near = sum(padded[:, at : at - 2 * REACH or None] * self.neighbours[at] for at in range(2 * REACH + 1))
        states = states + _dropout(near + self.attention(normal + near, present), self.training)
        return states + _dropout(self.down(self.up(self.second_norm(states)).relu()), self.training)


class Network(nn.Module):
    def __init__(self, piece_count: int) -> None:
        super().__init__()
        # The piece vectors stay fixed, so that pieces unseen in training keep their place among the others.
        self.pieces: nn.Module = nn.Embedding(piece_count, WIDTH).requires_grad_(False)
        self.merge = nn.Linear(3 * WIDTH, WIDTH)
        self.features, self.positions = Features(), nn.Parameter(torch.zeros(WINDOW, WIDTH))
        self.layers = nn.ModuleList(Layer() for _ in range(DEPTH))
        self.norm, self.head = nn.LayerNorm(WIDTH), nn.Linear(WIDTH, len(LABELS) + 1)

    def forward(self, rows: Tensor, present: Tensor | None = None) -> Tensor:
        """Each word's logits: one for each label, and one for beginning a value. `present` is false for padding."""
        used = (rows[..., :PIECES] > 0).float()
        is_last = used - functional.pad(used[..., 1:], (0, 1))
        vectors = self.pieces(rows[..., :PIECES])
        mean = (vectors * used[..., None]).sum(2) / used.sum(2, keepdim=True).clamp(min=1).sqrt()
        spelling = self.merge(torch.cat([vectors[:, :, 0], (vectors * is_last[..., None]).sum(2), mean], -1))
        states = _dropout(spelling, self.training) + self.features(rows) + self.positions[: rows.shape[1]]
        for layer in self.layers:
            states = layer(states, present)
        return self.head(self.norm(states))


def _dropout(states: Tensor, training: bool) -> Tensor:
    """Drops the same tenth of the channels from all words of a sample, which needs far fewer random numbers."""
    return states * functional.dropout(torch.ones_like(states[:, :1]), 0.1) if training else states
