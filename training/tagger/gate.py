"""The gate: a tiny convolutional network that picks the words for which the network has to run."""

# Calling a torch module gives Any.
# mypy: disable-error-code="no-any-return"

from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn import functional

from nymgate.detectors.tagger.lexicon import Listed
from nymgate.detectors.tagger.scores import LABELS
from nymgate.detectors.tagger.words import FEATURES, PIECES, SPELLING, VECTOR_BYTES
from training.tagger.network import COLUMNS

WIDTH = 64
_LAYERS = (((-1, 0, 1), 96), ((-4, -2, 0, 2, 4), 64))  # the neighbours that each reads, and its inner width


class Spelling(nn.Module):
    """The vector of a word by itself. `pieces` and `codebook` are the network's, and are not learnt."""

    codebook: Tensor
    books: Tensor
    bits: Tensor
    offsets: Tensor

    def __init__(self, pieces: Tensor, codebook: Tensor) -> None:
        super().__init__()
        components = torch.linalg.eigh(torch.cov(pieces.T))[1][:, -WIDTH:]
        table = functional.pad((pieces @ components / pieces.std() / 2)[1:], (0, 0, 1, 0))  # padding is zero
        self.pieces: nn.Module = nn.Embedding(*table.shape, _weight=table, _freeze=True)
        *offsets, size = accumulate(list(FEATURES.values())[1 : SPELLING - COLUMNS["listed"]], initial=0)
        self.features = _table(size, 0.06)
        self.merge = nn.Linear(3 * WIDTH + VECTOR_BYTES * codebook.shape[-1], WIDTH)
        self.listed = nn.Parameter(torch.randn(len(Listed), WIDTH) * 0.3)
        self.up, self.down = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)
        # The part of the codebook (none, English or Russian) that each value of the `vector` feature selects.
        books = torch.tensor([0, 1, 1, 1, 1, 2])[:, None] * VECTOR_BYTES + torch.arange(VECTOR_BYTES)
        self.register_buffer("books", books * codebook.shape[2], persistent=False)
        self.register_buffer("codebook", codebook.flatten(0, 2), persistent=False)
        self.register_buffer("bits", (torch.arange(256)[:, None] >> torch.arange(8) & 1).float(), persistent=False)
        self.register_buffer("offsets", torch.tensor(offsets), persistent=False)

    def forward(self, spellings: Tensor) -> Tensor:
        ids, listed = spellings[:, :PIECES], spellings[:, COLUMNS["listed"], None]
        last = ids.gather(1, ((ids > 0).long().sum(1, keepdim=True) - 1).clamp(min=0))
        ends, total = self.pieces(torch.cat([ids[:, :1], last], 1)).flatten(1), self.pieces(ids).sum(1)
        codes = self.books[spellings[:, COLUMNS["vector"]]] + spellings[:, PIECES : COLUMNS["listed"]]
        vector = functional.embedding(codes, self.codebook).flatten(1)
        lists = self.bits[torch.cat([listed.fmod(256), listed.div(256, rounding_mode="trunc")], 1)].flatten(1)
        states = self.features(spellings[:, COLUMNS["frequency"] :] + self.offsets).sum(1) + lists @ self.listed
        states = states + self.merge(torch.cat([ends, total / 2, vector], 1))
        return states + self.down(self.up(_normal(states)).relu())


class Layer(nn.Module):
    """A convolution over texts that lie side by side. A neighbour beyond the end of a word's text is zero."""

    offsets: Tensor

    def __init__(self, offsets: tuple[int, ...], inner: int) -> None:
        super().__init__()
        self.register_buffer("offsets", torch.tensor(offsets), persistent=False)
        self.up, self.down = nn.Linear(len(offsets) * WIDTH, inner), nn.Linear(inner, WIDTH)

    def forward(self, states: Tensor, reach: Tensor) -> Tensor:
        count, is_inside = reach.shape[0], (self.offsets >= -reach[:, :1]) & (self.offsets <= reach[:, 1:])
        neighbours = torch.where(is_inside, torch.arange(count)[:, None] + self.offsets, count)
        padded = torch.cat([_normal(states), torch.zeros(1, WIDTH)])
        near = padded.index_select(0, neighbours.flatten()).reshape(-1, self.up.in_features)
        return states + self.down(self.up(near).relu())


class Gate(nn.Module):
    def __init__(self, pieces: Tensor, codebook: Tensor) -> None:
        super().__init__()
        self.spelling = Spelling(pieces, codebook)
        self.gaps, self.columns = _table(FEATURES["gap"] * FEATURES["pair"], 0.2), _table(FEATURES["column"], 0.2)
        self.layers = nn.ModuleList(Layer(*layer) for layer in _LAYERS)
        self.head = nn.Linear(WIDTH, 1 + len(LABELS))

    def forward(self, spellings: Tensor, spelling_of: Tensor, contexts: Tensor, reach: Tensor) -> Tensor:
        """Each word's log odds of being part of a value, and then a logit for each label, which only training uses.

        The arguments are the fields of `Words`.
        """
        gap, column, pair = contexts[:, 0], contexts[:, 1], contexts[:, 2]
        states = self.spelling(spellings.long()).index_select(0, spelling_of)
        states = states + self.gaps(gap * FEATURES["pair"] + pair) + self.columns(column)
        for layer in self.layers:
            states = layer(states, reach)
        return self.head(_normal(states))


def _table(size: int, spread: float) -> nn.Embedding:
    return nn.Embedding(size, WIDTH, _weight=torch.randn(size, WIDTH) * spread)


def _normal(states: Tensor) -> Tensor:
    return functional.layer_norm(states, (WIDTH,))
