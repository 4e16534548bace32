"""Chooses the words that stand in for a placeholder at one place in a reply."""

from dataclasses import dataclass

from nymgate.restore.echo import Echo
from nymgate.types import Entity


@dataclass(frozen=True, slots=True)
class Place:
    """Where a placeholder stands: between the model's own words, other placeholders included."""

    before: str
    after: str
    """Empty at first. Each time that `choose` asks for more: the letters glued on, then one more word."""
    is_final: bool
    """Nothing more of `after` will be shown."""
    in_json_string: bool


@dataclass(frozen=True, slots=True)
class Choice:
    text: str
    absorbed: int = 0
    """How many characters at the start of `Place.after` the text replaces too."""
    escaped: str = ""
    """The source's own escaped spelling, to be written as it is."""


class Wording:
    """The wording of one entity throughout one reply."""

    def __init__(self, entity: Entity) -> None:
        self._echo = Echo(entity)
        self._fullest = max((mention.text for mention in entity.mentions), key=len)

    def choose(self, place: Place) -> Choice | None:
        """The words for this place, or None to see more of what follows (never when the place is final)."""
        if mention := self._echo.repeated(place.before):
            return Choice(mention.text, escaped=mention.escaped)
        return Choice(self._fullest)
