"""What the model is told about the placeholders."""

from collections.abc import Sequence

from nymgate.app.settings import Settings
from nymgate.vault.records import Passage


def notes_for(history: Sequence[tuple[int, Passage]], settings: Settings) -> dict[int, str]:
    """Notes by the item of the history that first needs each. A request with nothing masked gets none."""
    first = next((item for item, passage in history if passage.marks), None)
    return {first: settings.instruction} if settings.instruction and first is not None else {}
