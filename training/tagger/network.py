"""The network that ships. Two cheap layers read every word, and deeper ones work only on the words that may be values.

A word's `reach` is two numbers: how many words of its window come before it, and how many after. Windows lie side by
side in one array, and no word sees past its reach.
"""

# Calling a torch module gives Any.
# mypy: disable-error-code="no-any-return"

from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn import functional

from nymgate.detectors.tagger.lexicon import Listed
from nymgate.detectors.tagger.scores import LABELS
from nymgate.detectors.tagger.words import FEATURES, PIECES, SPELLING, VECTOR_BYTES, WINDOW

WIDTH = 128
GATE_ODDS = -2.0
"""The log odds from which the gate chooses a word for the deep layers."""
COLUMNS = {name: column for column, name in enumerate(FEATURES, PIECES + VECTOR_BYTES)}
"""Where each feature is in a word's row."""
*OFFSETS, TABLE_SIZE = accumulate(list(FEATURES.values())[1:], initial=0)
"""Where the vectors of each feature after `listed` begin in one table of them all."""
VECTOR_WIDTH = VECTOR_BYTES * 8  # each byte stands for four numbers that English fills, and four that Russian fills

_LOCAL_LAYERS = (((-1, 0, 1), 192), ((-4, -2, 0, 2, 4), 128))  # the neighbours that each reads, and its inner width
_DEEP_LAYERS, _DEEP_INNER, _DEEP_NEIGHBOURS = 4, 256, (-1, 0, 1)
_HEADS, _HEAD_WIDTH = 4, 32
_UNSEEN = -1e4


def neighbours(reach: Tensor, offsets: Tensor) -> Tensor:
    """For each word, the indices of the words at `offsets` from it. One out of reach is the index past the last."""
    is_inside = (offsets >= -reach[:, :1]) & (offsets <= reach[:, 1:])
    count = reach.shape[0]
    return torch.where(is_inside, torch.arange(count, device=reach.device)[:, None] + offsets, count)


def around(states: Tensor, indices: Tensor) -> Tensor:
    """The states of each word's `neighbours`, side by side."""
    padded = torch.cat([states, torch.zeros_like(states[:1])])
    return padded.index_select(0, indices.flatten()).reshape(-1, int(indices.shape[1]) * int(states.shape[1]))


def visible(places: Tensor, reach: Tensor) -> Tensor:
    """For the words at `places` in a row of `WINDOW` words, which places of the row they can see."""
    offsets = torch.arange(WINDOW, device=reach.device) - places[..., None]
    return (offsets >= -reach[..., :1]) & (offsets <= reach[..., 1:])


class Knowledge(nn.Module):
    """Unpacks a word's pretrained vector and the lists that hold it. Nothing here is learnt."""

    codebook: Tensor
    books: Tensor
    bits: Tensor

    def __init__(self, codebook: Tensor) -> None:
        super().__init__()
        self.register_buffer("codebook", codebook.flatten(0, 2), persistent=False)
        # The part of the codebook (none, English or Russian) that each value of the `vector` feature selects.
        books = torch.tensor([0, 1, 1, 1, 1, 2])[:, None] * VECTOR_BYTES + torch.arange(VECTOR_BYTES)
        self.register_buffer("books", books * codebook.shape[2], persistent=False)
        bits = torch.arange(256)[:, None] >> torch.arange(8) & 1
        self.register_buffer("bits", bits.float(), persistent=False)

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        codes = functional.embedding(rows[:, COLUMNS["vector"]], self.books) + rows[:, PIECES : COLUMNS["listed"]]
        listed = rows[:, COLUMNS["listed"], None]
        halves = torch.cat([listed.fmod(256), listed.div(256, rounding_mode="trunc")], 1)
        return functional.embedding(codes, self.codebook).flatten(1), functional.embedding(halves, self.bits).flatten(1)


class Pieces(nn.Module):
    """The vectors of word pieces: a projection of pretrained ones, which serves rare pieces, plus a correction."""

    pretrained: Tensor

    def __init__(self, pretrained: Tensor) -> None:
        super().__init__()
        self.register_buffer("pretrained", pretrained / pretrained.std(), persistent=False)
        self.projection = nn.Parameter(torch.linalg.eigh(torch.cov(pretrained.T))[1][:, -WIDTH:].contiguous())
        self.correction = nn.Parameter(torch.zeros(len(pretrained), WIDTH))

    def table(self) -> Tensor:
        return functional.pad((self.pretrained @ self.projection + self.correction)[1:], (0, 0, 1, 0))

    def forward(self, ids: Tensor) -> Tensor:
        return functional.embedding(ids, self.table(), padding_idx=0)


class Spelling(nn.Module):
    """The vector of a word by itself."""

    offsets: Tensor

    def __init__(self, pieces: Tensor, codebook: Tensor) -> None:
        super().__init__()
        self.pieces: nn.Module = Pieces(pieces)
        self.features: nn.Module = _table(OFFSETS[SPELLING - COLUMNS["frequency"]])
        self.knowledge = Knowledge(codebook)
        self.merge = nn.Linear(3 * WIDTH + VECTOR_WIDTH, WIDTH)
        self.listed = nn.Parameter(torch.randn(len(Listed), WIDTH) * 0.3)
        self.up, self.down = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)
        self.register_buffer("offsets", torch.tensor(OFFSETS[: SPELLING - COLUMNS["frequency"]]), persistent=False)

    def forward(self, spellings: Tensor) -> Tensor:
        ids = spellings[:, :PIECES]
        last = ids.gather(1, ((ids > 0).long().sum(1, keepdim=True) - 1).clamp(min=0))
        ends, total = self.pieces(torch.cat([ids[:, :1], last], 1)).flatten(1), self.pieces(ids).sum(1)
        vector, listed = self.knowledge(spellings)
        states = self.features(spellings[:, COLUMNS["frequency"] :] + self.offsets).sum(1) + listed @ self.listed
        states = states + self.merge(torch.cat([ends, total / 2, vector], 1))
        return states + self.down(self.up(_normal(states)).relu())


class LocalLayer(nn.Module):
    """A convolution, written as a product with the neighbours' states because that has a fast int8 kernel."""

    offsets: Tensor

    def __init__(self, offsets: tuple[int, ...], inner: int) -> None:
        super().__init__()
        self.register_buffer("offsets", torch.tensor(offsets), persistent=False)
        self.up, self.down = nn.Linear(len(offsets) * WIDTH, inner), nn.Linear(inner, WIDTH)

    def forward(self, states: Tensor, reach: Tensor) -> Tensor:
        return states + self.down(self.up(around(_normal(states), neighbours(reach, self.offsets))).relu())


class Gate(nn.Module):
    """Gives every word's state, and the log odds that the word needs the deep layers."""

    def __init__(self, pieces: Tensor, codebook: Tensor) -> None:
        super().__init__()
        self.spelling = Spelling(pieces, codebook)
        self.gaps, self.columns = _table(FEATURES["gap"] * FEATURES["pair"]), _table(FEATURES["column"])
        self.layers = nn.ModuleList(LocalLayer(*layer) for layer in _LOCAL_LAYERS)
        self.head = nn.Linear(WIDTH, 1)

    def forward(self, spellings: Tensor, spelling_of: Tensor, contexts: Tensor, reach: Tensor) -> tuple[Tensor, Tensor]:
        gap, column, pair = contexts[:, 0], contexts[:, 1], contexts[:, 2]
        states = self.spelling(spellings).index_select(0, spelling_of)
        states = states + self.gaps(gap * FEATURES["pair"] + pair) + self.columns(column)
        for layer in self.layers:
            states = layer(states, reach)
        states = _normal(states)
        return states, self.head(states)[:, 0]


class DeepLayer(nn.Module):
    """Some words attend to their whole window, and read their neighbours. The heads share keys and values."""

    def __init__(self) -> None:
        super().__init__()
        self.query, self.memory = nn.Linear(WIDTH, _HEADS * _HEAD_WIDTH), nn.Linear(WIDTH, 2 * _HEAD_WIDTH)
        self.up = nn.Linear(len(_DEEP_NEIGHBOURS) * WIDTH + _HEADS * _HEAD_WIDTH, _DEEP_INNER)
        self.down = nn.Linear(_DEEP_INNER, WIDTH)

    def forward(self, own: Tensor, near: Tensor, window: Tensor, bias: Tensor) -> Tensor:
        """The change to the states `own`. `window` and `bias` may have a first dimension of rows."""
        keys, values = self.memory(window).split(_HEAD_WIDTH, -1)
        queries = self.query(own).reshape(*window.shape[:-2], -1, _HEAD_WIDTH)
        weights = (queries @ keys.transpose(-1, -2) * _HEAD_WIDTH**-0.5 + bias).softmax(-1)
        seen = (weights @ values).reshape(-1, _HEADS * _HEAD_WIDTH)
        return self.down(self.up(torch.cat([near, seen], 1)).relu())


class Deep(nn.Module):
    """Gives the logits of the chosen words: one for each label, and one for beginning a value."""

    offsets: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("offsets", torch.tensor(_DEEP_NEIGHBOURS), persistent=False)
        # Attention's bias by distance. The heads start with ranges from a phrase to the whole window.
        self.by_distance = nn.Parameter(
            -torch.arange(1 - WINDOW, WINDOW).abs()[:, None] * 0.25 ** torch.arange(1, _HEADS + 1)
        )
        self.layers = nn.ModuleList(DeepLayer() for _ in range(_DEEP_LAYERS))
        self.head = nn.Linear(WIDTH, len(LABELS) + 1)

    def biases(self) -> Tensor:
        """[place, head, other place]"""
        places = torch.arange(WINDOW, device=self.offsets.device)
        return functional.embedding(places - places[:, None] + WINDOW - 1, self.by_distance).transpose(1, 2)

    def forward(self, states: Tensor, reach: Tensor, is_chosen: Tensor) -> tuple[Tensor, Tensor]:
        """For training on rows of `WINDOW` words: works on all words, and keeps the changes to the chosen ones."""
        can_see = visible(torch.arange(WINDOW, device=reach.device), reach.reshape(-1, WINDOW, 2))
        bias = torch.where(can_see[:, :, None], self.biases(), _UNSEEN).flatten(1, 2)
        indices, normal = neighbours(reach, self.offsets), states
        for layer in self.layers:
            change = layer(normal, around(normal, indices), normal.reshape(-1, WINDOW, WIDTH), bias)
            states = states + change * is_chosen[:, None]
            normal = _normal(states)
        return normal, self.head(normal)

    def sparse(self, states: Tensor, reach: Tensor, chosen: Tensor, biases: Tensor) -> Tensor:
        """The same logits for one row of up to `WINDOW` words, with no work on those not `chosen`."""
        length = states.shape[0]
        can_see = visible(chosen, reach.index_select(0, chosen))
        bias = biases.index_select(0, chosen) + torch.where(can_see, 0.0, _UNSEEN)[:, None]
        bias, indices = bias.flatten(0, 1)[:, :length], neighbours(reach, self.offsets).index_select(0, chosen)
        # Where each word's newest state is, when those of the chosen words follow the gate's.
        newest = torch.arange(length).scatter(0, chosen, torch.arange(chosen.shape[0]) + length)
        own = normal = states.index_select(0, chosen)
        for number, layer in enumerate(self.layers):
            window = torch.cat([states, normal]).index_select(0, newest) if number else states
            own = own + layer(normal, around(window, indices), window, bias)
            normal = _normal(own)
        return self.head(normal)


class Network(nn.Module):
    def __init__(self, pieces: Tensor, codebook: Tensor) -> None:
        super().__init__()
        self.gate, self.deep = Gate(pieces, codebook), Deep()


def _table(size: int) -> nn.Embedding:
    return nn.Embedding(size, WIDTH, _weight=torch.randn(size, WIDTH) * 0.2)


def _normal(states: Tensor) -> Tensor:
    return functional.layer_norm(states, (WIDTH,))
