"""Records each reply in the vault, so that the next request can continue from it."""

from collections.abc import Callable, Iterable

from nymgate.app.logs import log_failure
from nymgate.app.masking.masker import Masker
from nymgate.app.proxy.prepare import PreparedRequest
from nymgate.app.proxy.reply import ReplyRestorer
from nymgate.app.proxy.signed_blocks import block_digest
from nymgate.app.proxy.workers import Workers
from nymgate.vault.store import Position
from nymgate.vault.stored_replies import StoredReplies, StoredReply


class History:
    """A reply that can't be recorded is still delivered. As history it is then masked like any other text."""

    def __init__(self, masker: Masker, workers: Workers) -> None:
        self._masker = masker
        self._workers = workers
        self._stored_replies = StoredReplies(masker.vault)

    async def remember(self, prepared: PreparedRequest, reply: ReplyRestorer) -> None:
        """Record a reply's texts, its signed blocks, and the ids under which the upstream has stored it."""
        if reply.finished or reply.signed or reply.stored_as:
            await self._store(prepared, lambda: self._remember(prepared, reply))

    async def link(self, prepared: PreparedRequest, stored_as: frozenset[str]) -> None:
        """Record the ids of a reply that is still under way."""
        await self._store(prepared, lambda: self._link(prepared, stored_as, prepared.masked.position))

    async def _store(self, prepared: PreparedRequest, work: Callable[[], None]) -> None:
        try:
            if not prepared.only_reads:
                await self._workers.finish(work, prepared.masked.ref)
        except Exception as error:
            log_failure(error)

    def _remember(self, prepared: PreparedRequest, reply: ReplyRestorer) -> None:
        position = prepared.masked.position
        signed = [block_digest(prepared.edits_digest, "".join(pieces)) for pieces in reply.signed.values()]
        if position and (reply.finished or signed):
            position = self._masker.remember(prepared.masked, reply.finished, signed)
        self._link(prepared, reply.stored_as, position)

    def _link(self, prepared: PreparedRequest, stored_as: Iterable[str], position: Position | None) -> None:
        ref = prepared.masked.ref
        for stored_id in stored_as:
            self._stored_replies.add(ref.credential, stored_id, StoredReply(ref.name, position, prepared.upstream))
