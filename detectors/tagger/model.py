"""The tagger: runs the network over texts of any length, and masks what is likely enough to be private."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from nymgate.detectors.tagger.network import Network
from nymgate.detectors.tagger.scores import THRESHOLDS, Calibration, Sensitivity
from nymgate.detectors.tagger.spans import Candidate, decode, find_candidates
from nymgate.detectors.tagger.vetoes import is_meant_to_stay
from nymgate.detectors.tagger.words import Reader
from nymgate.types import NymgateError, Span


class Tagger:
    """Finds people, organisations, addresses and labelled values.

    It reads Russian and English best, and also German, French, Spanish, Italian, Polish and Ukrainian. `folder` holds
    a model made by `python -m training.tagger`; the default is the one that ships. A higher `sensitivity` hides more.
    """

    def __init__(self, folder: Path | str | None = None, sensitivity: Sensitivity = "normal") -> None:
        if sensitivity not in THRESHOLDS:
            raise NymgateError(f"The tagger's sensitivity must be one of {', '.join(THRESHOLDS)}, not {sensitivity!r}.")
        self._thresholds = THRESHOLDS[sensitivity]
        folder = Path(folder) if folder else Path(__file__).parent / "data"
        try:
            self._finder = CandidateFinder(folder)
            self._calibration = Calibration.load(folder / "calibration.json")
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise NymgateError(f"The tagger's model in {folder} can't be loaded: {error}") from error

    def find(self, text: str) -> list[Span]:
        """Every span in `text`, in order and without overlaps."""
        return self.find_many([text])[0]

    def find_many(self, texts: Sequence[str]) -> list[list[Span]]:
        """What `find` gives for each text, at a much lower cost for short ones."""
        return [
            [it for it in decode(candidates, self._calibration, self._thresholds) if not is_meant_to_stay(text, it)]
            for text, candidates in zip(texts, self._finder.find(texts), strict=True)
        ]


class CandidateFinder:
    """Gives every possible value of each text, with its evidence."""

    def __init__(self, folder: Path) -> None:
        self._network, self._reader = Network(folder), Reader(folder)

    def find(self, texts: Sequence[str]) -> Iterator[Iterator[Candidate]]:
        for text, guesses in zip(texts, self._network.guess(self._reader.read(texts)), strict=True):
            yield find_candidates(text, guesses, self._reader.lexicon)
