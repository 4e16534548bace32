"""Splits a word into the word pieces that the network has vectors for."""

from array import array
from collections.abc import Mapping
from itertools import count

UNKNOWN_PIECE = 1
WORD_START = "▁"
_UNKNOWN_SCORE = -30.0
_LONGEST_PIECE = 16
_PREFIX = 4


class Pieces:
    """Built from each piece's log probability. Ids follow `UNKNOWN_PIECE`, in the order of the pieces."""

    def __init__(self, scores: Mapping[str, float]) -> None:
        self._ids = dict(zip(scores, count(UNKNOWN_PIECE + 1)))
        self._scores = array("d", [0, _UNKNOWN_SCORE, *scores.values()])
        # The longest piece that begins with some letters bounds the search.
        self._longest = {it[:_PREFIX]: min(len(it), _LONGEST_PIECE) for it in sorted(scores, key=len)}

    def split(self, word: str) -> tuple[int, ...]:
        """The ids of the likeliest pieces that spell `word`. A word that is a piece stays whole."""
        id_of, scores, length = self._ids.get, self._scores, len(word)
        if whole := id_of(word):
            return (whole,)
        totals = [0.0] + [_UNKNOWN_SCORE * (length + 1)] * length
        best: list[tuple[int, ...]] = [()] * (length + 1)
        for start in range(length):
            reach = start + self._longest.get(word[start : start + _PREFIX], _PREFIX - 1)
            for end in range(start + 1, reach + 1 if reach < length else length + 1):
                piece = id_of(word[start:end]) or (UNKNOWN_PIECE if end == start + 1 else None)
                if piece and (total := totals[start] + scores[piece]) > totals[end]:
                    totals[end], best[end] = total, (*best[start], piece)
        return best[-1]
