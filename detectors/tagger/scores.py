"""The network's labels, and how its outputs become a calibrated probability that a value is private."""

import json
import math
import operator
from pathlib import Path
from typing import Literal, NamedTuple, Self

LABELS = (
    "NONE",
    "PERSON",
    "PUBLIC_PERSON",
    "ORG",
    "PUBLIC_ORG",
    "ADDRESS",
    "LOCATION",
    "DOB",
    "ID",
    "PHONE",
    "EMAIL",
    "USERNAME",
    "SECRET",
)
"""The network's classes. One more output follows them: whether the word begins a value."""
FOUND = 0.02
"""A word is considered when all labels but NONE sum to this."""

Sensitivity = Literal["low", "normal", "high"]


class Thresholds(NamedTuple):
    """How likely to be private a value must be to be masked. A miss costs more than a needless mask."""

    people: float
    other: float


THRESHOLDS: dict[Sensitivity, Thresholds] = {
    "low": Thresholds(0.2, 0.4),
    "normal": Thresholds(0.06, 0.12),
    "high": Thresholds(0.03, 0.06),
}


class Evidence(NamedTuple):
    """What is known about a possible value. The same fields hold the weights of a `Calibration`."""

    log_odds: float = 0
    """The network's odds that it is private, in its likeliest word."""
    private_context: float = 0
    """The highest probability that the network gives any other value in the text."""
    public_context: float = 0
    """The same for a well-known person or organisation."""
    person: float = 0
    organisation: float = 0
    unlisted_full_name: float = 0
    """A first name and a surname that no listed well-known person bears."""
    listed_full_name: float = 0
    first_name: float = 0
    """A listed first name alone, so far as the text names nobody well known who might be meant."""
    listed_thing: float = 0
    """A listed company, product or medicine that is no common name."""
    everyday_word: float = 0
    """One dictionary word that is no name, or one short number."""
    constant: float = 1


class Calibration(NamedTuple):
    """A logistic regression, which training fits on prompts that the network has not seen."""

    weights: Evidence

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(Evidence(**json.loads(path.read_bytes())))

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(self.weights._asdict(), indent=2) + "\n", encoding="utf-8")

    def probability(self, evidence: Evidence) -> float:
        return 1 / (1 + math.exp(-sum(map(operator.mul, self.weights, evidence))))
