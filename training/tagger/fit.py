"""Fits the network for one round: finds the passages that it gets wrong, then trains on those and on all sources."""

# Parts of torch have no annotations.
# mypy: disable-error-code="no-untyped-call"

import logging
import random
import re
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from nymgate.detectors.tagger.scores import LABELS
from nymgate.detectors.tagger.words import WINDOW, Reader
from training.tagger import samples
from training.tagger.batches import ANY, Batch, Sampler, bits, by_length, collate, encode
from training.tagger.inventor import Inventor
from training.tagger.network import Network
from training.tagger.samples import NOT_PRIVATE, Sample

SHARES = {
    "new prompts": 0.41,
    "old prompts": 0.19,
    "mined": 0.04,
    "unlabelled": 0.09,
    "named": 0.07,
    "labelled": 0.06,
    "russian": 0.04,
    "records": 0.08,
    "generated": 0.02,
}
"""Each source's share of the words. The starting weights were trained on the old prompts."""

_LOG = logging.getLogger(__name__)
_DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_OLD_PROMPTS = re.compile(r"(en|ru)-(agents|clean|extra|hard|life|tech|work)-\d+")
_PRIVATE = [index for index, code in enumerate(samples.CODES) if code not in NOT_PRIVATE]
_RATE, _FEATURES_RATE, _WARM_UP = 3e-4, 1e-3, 0.03
_BATCH_WORDS = 700
_POOL_WORDS = 50_000  # drawn at a time; a checkpoint is written after each pool
_SCANNED = 0.08  # words of unlabelled text that mining reads, for each word of training
_FLAGGED = 0.05


def make_sampler(work: Path, model: Path) -> Sampler:
    """`model` is the folder with the word pieces, the lexicon and the word vectors."""
    reader, prompts = Reader(model, remembered_words=1 << 19), samples.prompts(development=False)
    values = samples.load(work / "values.json.xz") | samples.load(work / "public.json.xz")
    inventor = Inventor(values, [sample for found in prompts.values() for sample in found], random.Random())
    sampler = Sampler(inventor, samples.load(work / "clusters.json.xz"), reader)
    stored = {name: [corpus] for name, corpus in samples.load(work / "corpora.json.xz").items()}
    for name, collections in (stored | samples.load(work / "written.json.xz")).items():
        sampler.sources[name] = [[list(map(tuple, sample)) for sample in found] for found in collections]
    sampler.sources |= _by_age(prompts)
    return sampler


def _by_age(prompts: dict[str, list[Sample]]) -> dict[str, list[list[Sample]]]:
    ages: dict[str, list[list[Sample]]] = {"old prompts": [[]], "new prompts": [[]]}
    for name, found in prompts.items():
        ages["old prompts" if _OLD_PROMPTS.fullmatch(name) else "new prompts"][0] += found
    return ages


def load_network(path: Path) -> Network:
    state = torch.load(path, "cpu")
    network = Network(len(state["pieces.weight"]))
    network.load_state_dict(state)
    return network.eval()


def fit(sampler: Sampler, start: Path, result: Path, words: int, seed: str) -> None:
    """Trains the weights in `start` on `words` words. An interrupted call goes on from its last checkpoint."""
    network, checkpoint = load_network(start).to(_DEVICE), result.with_suffix(".checkpoint")
    optimiser = _optimiser(network)
    if checkpoint.exists():
        done, mined, weights, moments = torch.load(checkpoint, _DEVICE)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    else:
        sampler.rng.seed(seed)
        done, mined = 0, _mine(network, sampler, int(words * _SCANNED))
    sampler.sources["mined"] = [mined] if mined else sampler.sources["unlabelled"]
    pools = -(-words // _POOL_WORDS)
    for pool in range(done, pools):
        sampler.rng.seed(f"{seed} {pool}")
        torch.manual_seed(sampler.rng.getrandbits(63))
        batches = sampler.batches(SHARES, words // pools, _BATCH_WORDS)
        losses = [
            _step(network, optimiser, it, (pool + (at + 0.5) / len(batches)) / pools) for at, it in enumerate(batches)
        ]
        _save([pool + 1, mined, network.state_dict(), optimiser.state_dict()], checkpoint)
        _LOG.info("%s: pool %d of %d, loss %.4f", result.stem, pool + 1, pools, sum(losses) / len(losses))
    _save(network.state_dict(), result)
    checkpoint.unlink()


def _save(value: object, path: Path) -> None:
    torch.save(value, partial := path.with_suffix(".partial"))
    partial.replace(path)


def _optimiser(network: Network) -> torch.optim.Optimizer:
    """The feature vectors learn faster than the rest, because some of them start blank."""
    groups: dict[float, list[Tensor]] = {}
    for name, weight in network.named_parameters():
        if weight.requires_grad:
            groups.setdefault(_FEATURES_RATE if name.startswith("features.") else _RATE, []).append(weight)
    settings = [{"params": weights, "peak": rate} for rate, weights in groups.items()]
    return torch.optim.AdamW(settings, betas=(0.9, 0.99), weight_decay=0.01, fused=True)


def _step(network: Network, optimiser: torch.optim.Optimizer, batch: Batch, progress: float) -> float:
    for group in optimiser.param_groups:
        group["lr"] = group["peak"] * min(progress / _WARM_UP, 1 - progress)
    rows, allowed, begins = (tensor.to(_DEVICE) for tensor in batch)
    loss = _loss(network.train()(rows, rows[..., 0] > 0), allowed, begins)
    loss.backward()
    nn.utils.clip_grad_norm_(network.parameters(), 1.0)
    optimiser.step()
    optimiser.zero_grad()
    return loss.item()


def _loss(logits: Tensor, allowed: Tensor, begins: Tensor) -> Tensor:
    """Minus the log of the probability given to the allowed labels, and the loss on where values begin."""
    labels = logits[..., :-1]
    is_allowed = (allowed[..., None] >> torch.arange(len(LABELS), device=logits.device) & 1).bool()
    missed = labels.logsumexp(-1) - labels.masked_fill(~is_allowed, -1e4).logsumexp(-1)
    split = functional.binary_cross_entropy_with_logits(logits[..., -1], begins.clamp(min=0).float(), reduction="none")
    return ((missed * (allowed != ANY)).sum() + 0.5 * (split * (begins >= 0)).sum()) / _BATCH_WORDS


@torch.no_grad()
def _mine(network: Network, sampler: Sampler, words: int) -> list[Sample]:
    """Reads `words` words of unlabelled text, and returns the passages in which the network would mask needlessly."""
    passages, encoded, flagged = [], [], []
    while words > 0:
        passages.append(sampler.draw("unlabelled"))
        encoded.append(encode(passages[-1], sampler.reader)[:WINDOW])
        words -= len(encoded[-1])
    for indices in by_length(encoded, _BATCH_WORDS):
        rows, allowed, _ = (tensor.to(_DEVICE) for tensor in collate([encoded[index] for index in indices]))
        private = network.eval()(rows, rows[..., 0] > 0)[..., :-1].softmax(-1)[..., _PRIVATE].sum(-1)
        is_wrong = ((private > _FLAGGED) & (allowed == bits(NOT_PRIVATE))).any(-1)
        flagged += [passages[index] for index, wrong in zip(indices, is_wrong, strict=True) if wrong]
    _LOG.info("mining flagged %d of %d passages", len(flagged), len(passages))
    return flagged
