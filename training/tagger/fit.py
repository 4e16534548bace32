"""Fits the network to the teacher's probabilities, corrected by the labels where there are any."""

# Parts of torch have no annotations.
# mypy: disable-error-code="no-untyped-call"

import logging
import os
import random
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader, Dataset

from nymgate.detectors.tagger.scores import FOUND, LABELS
from nymgate.detectors.tagger.words import SPELLING, WINDOW, Reader
from training.tagger import network, samples, teacher
from training.tagger.batches import Batch, Sampler
from training.tagger.inventor import Inventor
from training.tagger.network import GATE_ODDS, Network
from training.tagger.teacher import Teacher
from training.tagger.written import read_code

SHARES = {
    "prompts": 0.42,
    "unlabelled": 0.18,
    "code": 0.07,
    "named": 0.07,
    "labelled": 0.09,
    "russian": 0.07,
    "records": 0.08,
    "generated": 0.02,
}
"""Each source's share of the words."""

_LOG = logging.getLogger(__name__)
_DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_BATCH_ROWS = 96
_POOL_WORDS = 150_000  # drawn at a time by one process
_RATE, _WARM_UP, _DECAY = 3e-3, 0.02, 0.05
_TRUST = 0.5  # the labels' share of the target; the rest is the teacher's own opinion
_TEMPERATURE = 2


def make_sampler(work: Path) -> Sampler:
    reader = Reader(work, remembered_words=1 << 20)
    prompts = [sample for found in samples.prompts(development=False).values() for sample in found]
    values = samples.load(work / "values.json.xz") | samples.load(work / "public.json.xz")
    sampler = Sampler(Inventor(values, prompts, random.Random()), samples.load(work / "clusters.json.xz"), reader)
    stored = {name: [corpus] for name, corpus in samples.load(work / "corpora.json.xz").items()}
    for name, collections in (stored | samples.load(work / "written.json.xz")).items():
        sampler.sources[name] = [[list(map(tuple, sample)) for sample in found] for found in collections]
    sampler.sources |= {"prompts": [prompts], "code": read_code(reader.lexicon)}
    return sampler


class Pools(Dataset[Tensor]):
    """Each pool of rows has a seed of its own, so the data don't depend on the number of processes."""

    def __init__(self, sampler: Sampler, seed: int) -> None:
        self._sampler, self._seed = sampler, seed

    def __getitem__(self, number: int) -> Tensor:
        self._sampler.rng.seed(f"{self._seed} {number}")
        return torch.from_numpy(self._sampler.rows(SHARES, _POOL_WORDS))


def batches(sampler: Sampler, seed: int) -> Iterator[Batch]:
    workers = (os.cpu_count() or 1) - 1
    left: list[Tensor] = []
    for pool in DataLoader(Pools(sampler, seed), batch_size=None, sampler=count(), num_workers=workers):
        *whole, rest = torch.cat([*left, pool.to(_DEVICE)]).split(_BATCH_ROWS)
        left = [rest]
        yield from (Batch.of(rows.flatten(0, 1)) for rows in whole)


def sample_batch(sampler: Sampler, seed: int) -> Batch:
    sampler.rng.seed(seed)
    return Batch.of(torch.from_numpy(sampler.rows(SHARES, _BATCH_ROWS * WINDOW)).flatten(0, 1))


def fit(sampler: Sampler, work: Path, words: int, seed: int) -> None:
    """Writes network.pt."""
    torch.manual_seed(seed)
    model = Teacher(work / "teacher.onnx")
    student = Student(Network(model.pieces.weight, model.codebook)).to(_DEVICE)
    model, optimiser, steps = model.to(_DEVICE), make_optimiser(student), -(-words // (_BATCH_ROWS * WINDOW))
    for step, batch in enumerate(islice(batches(sampler, seed), steps)):
        with torch.autocast(_DEVICE.type, torch.bfloat16, enabled=_DEVICE.type == "cuda"):
            losses = student(batch, *model(batch.rows, batch.reach), step / steps)
        update(student, optimiser, losses, (step + 0.5) / steps)
        if step % 1000 == 0:
            _LOG.info("step %d of %d: losses %s", step, steps, [round(it, 4) for it in losses.tolist()])
    torch.save(student.network.half().state_dict(), work / "network.pt")


def load_network(work: Path) -> Network:
    model = Teacher(work / "teacher.onnx")
    fitted = Network(model.pieces.weight, model.codebook)
    fitted.load_state_dict(torch.load(work / "network.pt", "cpu"))
    return fitted.eval()


class Student(nn.Module):
    """The network with its losses."""

    def __init__(self, fitted: Network) -> None:
        super().__init__()
        self.network, self.to_teacher = fitted, nn.Linear(network.WIDTH, teacher.WIDTH)

    def forward(self, batch: Batch, wanted_states: Tensor, wanted: Tensor, progress: float) -> Tensor:
        """The losses on the labels, on where values begin, on the gate's choice, and on the teacher's states."""
        rows, is_word = batch.rows, batch.rows[:, 0] > 0
        labels, begins = _targets(wanted.float(), batch)
        each = torch.arange(len(rows), device=rows.device)
        states, odds = self.network.gate(rows[:, :SPELLING], each, rows[:, SPELLING:], batch.reach)
        # With the noise, the deep layers work with any threshold near this one.
        is_chosen = (odds + torch.randn_like(odds) > GATE_ODDS) & is_word
        states, logits = self.network.deep(states, batch.reach, is_chosen)
        logits = logits.float()

        softened = (labels / _TEMPERATURE).log_softmax(-1)
        guessed = (logits[:, :-1] / _TEMPERATURE).log_softmax(-1)
        labelling = functional.kl_div(guessed, softened, reduction="none", log_target=True).sum(-1) * _TEMPERATURE**2
        value = 1 - labels[:, 0].exp()
        beginning = functional.binary_cross_entropy_with_logits(logits[:, -1], begins, reduction="none") * value
        # A word that the gate drops is never masked, so dropping a clear value costs far more than a needless choice.
        gating = functional.binary_cross_entropy_with_logits(odds.float(), (value > FOUND).float(), 1 + 10 * value)
        # The teacher's states teach more than its labels at first, and are phased out.
        imitation = ((self.to_teacher(states).float() - wanted_states).square().mean(-1) * is_word).mean()
        chosen = [(loss * is_chosen).mean() for loss in (labelling, beginning)]
        return torch.stack([*chosen, 0.15 * gating, 0.2 * (1 - progress) * imitation])


def _targets(wanted: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
    """The log probability of each label, and the probability of beginning a value."""
    is_allowed = (batch.allowed[:, None] >> torch.arange(len(LABELS), device=wanted.device) & 1).bool()
    opinion, corrected = wanted[:, :-1].softmax(-1), wanted[:, :-1].masked_fill(~is_allowed, -1e4).softmax(-1)
    begins = wanted[:, -1].sigmoid()
    begins = torch.where(batch.begins < 0, begins, begins.lerp(batch.begins.float(), _TRUST))
    return opinion.lerp(corrected, _TRUST).clamp(min=1e-9).log(), begins


def make_optimiser(student: Student) -> torch.optim.Optimizer:
    return torch.optim.AdamW(student.parameters(), betas=(0.9, 0.98), weight_decay=_DECAY, fused=True)


def update(student: Student, optimiser: torch.optim.Optimizer, losses: Tensor, progress: float) -> None:
    optimiser.param_groups[0]["lr"] = _RATE * min(progress / _WARM_UP, 1 - progress)
    losses.sum().backward()
    nn.utils.clip_grad_norm_(student.parameters(), 1.0)
    optimiser.step()
    optimiser.zero_grad()
