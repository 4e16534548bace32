"""Fits the calibration of an exported model on the development prompts, which the network was not trained on."""

import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from nymgate.detectors.tagger.model import CandidateFinder
from nymgate.detectors.tagger.scores import THRESHOLDS, Calibration, Evidence
from training.tagger import samples
from training.tagger.batches import Sampler
from training.tagger.samples import NOT_PRIVATE, Sample

_LOG = logging.getLogger(__name__)
_UNCHANGED = np.array(Evidence(log_odds=1, constant=0))  # the weights that trust the network as it is
_VARIANTS = 2  # augmented copies of each prompt


def calibrate(folder: Path, sampler: Sampler, seed: int) -> None:
    """Writes calibration.json into the model's `folder`."""
    sampler.rng.seed(seed)
    prompts = [sample for found in samples.prompts(development=True).values() for sample in found]
    varied = [sampler.augmenter.vary(sample) for sample in prompts for _ in range(_VARIANTS)]
    finder = CandidateFinder(folder)
    examples = [example for sample in prompts + varied for example in _examples(sample, finder)]
    evidence, is_private = map(np.array, zip(*examples, strict=True))
    weights = _UNCHANGED.astype(float)
    for _ in range(50):  # Newton's method, damped, with a normal prior around `_UNCHANGED`
        predicted = 1 / (1 + np.exp(-evidence @ weights))
        curvature = (evidence.T * predicted * (1 - predicted)) @ evidence + np.eye(len(weights))
        weights -= np.linalg.solve(curvature, evidence.T @ (predicted - is_private) + weights - _UNCHANGED) / 4
    Calibration(Evidence(*weights.round(3).tolist())).save(folder / "calibration.json")
    for sensitivity, (people, other) in THRESHOLDS.items():
        masked = predicted >= np.where(Evidence(*evidence.T).person, people, other)
        figures = sensitivity, masked[is_private].mean(), is_private[masked].mean()
        _LOG.info("%s sensitivity: recall %.3f and precision %.3f among the candidates", *figures)


def _examples(sample: Sample, finder: CandidateFinder) -> Iterator[tuple[Evidence, bool]]:
    """Each candidate's evidence, and whether it touches a private value."""
    codes = [codes for text, codes in sample for _ in text]
    for span, _, evidence in next(finder.find([samples.text_of(sample)])):
        if span and "X" not in (touched := set(codes[span.start : span.end])):
            yield evidence, not touched <= set(NOT_PRIVATE)
