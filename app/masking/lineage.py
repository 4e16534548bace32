"""Finds the conversation that a request without a conversation name continues.

An anchor is a keyed digest that points at a place in a conversation's log. There are three kinds, from the strongest:
the chain of all turns of a request, a reply together with the turn that it answered, and a reply that holds values.
System prompts are no part of a chain, since clients change them, but the values in them are.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from nymgate.app.masking.draft import Text
from nymgate.escapes import unescape
from nymgate.vault.store import Position, Vault, chat_of

_RECENT_REPLIES = 50


class Turns(NamedTuple):
    """The texts of the history that are not system prompts."""

    texts: Sequence[Text]
    digests: Sequence[str]
    chain: Sequence[str]
    """A digest of all that must be equal for two chats to be one, and then that digest extended by each turn."""


class Lineage:
    def __init__(self, vault: Vault, owner: Sequence[str], turns: Turns, find_values: Callable[[str], object]) -> None:
        """`owner` is the caller and its end user. `find_values` gives the values in the turn with a digest."""
        self._find_values = find_values
        self._vault = vault
        self._owner = owner
        self._texts, self._digests = turns.texts, turns.digests
        self._chain = turns.chain[1:] or turns.chain
        self._first_reply = next((index for index, text in enumerate(turns.texts) if text.by_model), len(turns.texts))
        self._shares_only_the_opening = False

    @property
    def anchor(self) -> str:
        """The anchor of this very request."""
        return self._chain[-1]

    def locate(self) -> Position | None:
        """Where the request goes on from. A client that trims or rewrites its history is known by its replies."""
        found = self._vault.last_known(self._chain)
        index, position = found or (-1, None)
        by_replies = self._by_replies(index + 1)
        runs = [is_reply for is_reply, _ in groupby(text.by_model for text in self._texts[index + 1 :])]
        if position and runs in ([], [True], [True, False]):  # it is the previous request, unless turns were cut out
            by_replies = [
                (it, weight) for it, weight in by_replies if it.conversation == position.conversation and it > position
            ]
        self._shares_only_the_opening = index < self._first_reply and not by_replies
        evidence = [(position, 2)] if position else []
        votes: Counter[str] = Counter()
        for candidate, weight in reversed(evidence + by_replies):
            votes[chat_of(candidate.conversation)] += weight
        winner = max(votes, key=votes.__getitem__, default=None)
        return next((it for it, _ in reversed(evidence + by_replies) if chat_of(it.conversation) == winner), None)

    def opening_anchors(self) -> list[str]:
        """For a chat's second request, an anchor of its first exchange, by which an edit of that request is known."""
        if not self._shares_only_the_opening or self._first_reply == len(self._texts):
            return []
        return [self._vault.digest("opening", self._chain[self._first_reply])]

    def is_another_chat(self) -> bool:
        """Whether the request only opens like the chat that was located, as all chats that start with "Hello" do."""
        if not self._shares_only_the_opening or self._vault.locate(self.opening_anchors()):
            return False
        return not any(map(self._find_values, self._digests[: self._first_reply]))

    def reply_anchors(self, reply: Text, has_values: bool) -> list[str]:
        return self._anchors(self._prompt_before(len(self._texts)), reply)[: 1 + has_values]

    def _prompt_before(self, turn: int) -> str:
        return next((self._digests[index] for index in reversed(range(turn)) if not self._texts[index].by_model), "")

    def _by_replies(self, start: int) -> list[tuple[Position, int]]:
        """The places that the replies from turn `start` on point at, in order, each with its weight."""
        replies = [index for index in range(start, len(self._texts)) if self._texts[index].by_model]
        weights = {
            anchor: weight
            for index in replies[-_RECENT_REPLIES:]
            for anchor, weight in zip(
                reversed(self._anchors(self._prompt_before(index), self._texts[index])), (1, 2), strict=True
            )
        }
        known = self._vault.positions(list(weights))
        return [(known[anchor], weight) for anchor, weight in weights.items() if anchor in known]

    def _anchors(self, prompt: str, reply: Text) -> list[str]:
        """With the prompt and without. Clients trim a reply's white space, and write its JSON anew."""
        alone = self._vault.digest("reply", *self._owner, "".join(unescape(reply.value).split()))
        return [self._vault.digest(prompt, alone), alone]
