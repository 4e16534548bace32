"""The masking step: finds a request's conversation, masks its texts, and commits before anything leaves."""

import threading
from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple
from weakref import WeakValueDictionary

from nymgate.app.masking.conversation import Conversation
from nymgate.app.masking.detection import Detection, new_span_cache
from nymgate.app.masking.digests import Digests
from nymgate.app.masking.draft import Text
from nymgate.app.masking.hosts import NamedHosts
from nymgate.app.masking.lineage import Lineage, Turns
from nymgate.app.masking.open_conversations import OpenConversations
from nymgate.detectors.pipeline import Pipeline
from nymgate.restore.matcher import Matcher, Restored
from nymgate.restore.standins import StandIns
from nymgate.types import Entity, Placeholder, Span
from nymgate.vault.errors import Conflict
from nymgate.vault.records import Passage
from nymgate.vault.store import Position, Vault, as_header

_ATTEMPTS = 20


class ConversationRef(NamedTuple):
    """Names a request's conversation. Without a name, a request continues the one whose texts it extends."""

    credential: str = ""
    name: str | None = None
    after: Position | None = None
    """Where the conversation stood at the stored reply that this request continues."""
    end_user: str = ""
    """The request's `user`. Unnamed conversations of different users are never the same."""


@dataclass(frozen=True)
class MaskedTexts:
    """The masked texts of one request, and what is needed to restore its reply."""

    ref: ConversationRef
    anchor: str
    position: Position | None
    passages: Mapping[Text, Passage]
    fresh: Sequence[Text]
    """The texts that this conversation had not sent in this form before."""
    entities: Mapping[Placeholder, Entity]
    kinds: frozenset[str]
    reserved: frozenset[Placeholder]
    knows_signed_block: Callable[[str], bool] = lambda _: False
    stand_ins: StandIns = field(default_factory=StandIns)
    hosts: Container[str] = ()
    lineage: Lineage | None = None
    """Set if the conversation has no name."""
    may_miss_names: bool = False
    """A text of the request is in a script that only the rules can read."""

    def matcher(self, is_json: bool = False, is_code: bool = False, tool: str = "") -> Matcher:
        return Matcher(self.entities, self.kinds, is_json, is_code, self.stand_ins, tool, self.hosts)

    def restore(self, text: str) -> str:
        """A whole text with the values back."""
        matcher = self.matcher()
        return matcher.feed(text) + matcher.flush()


class Masker:
    """Safe to call from many threads, and beside other processes on the same vault."""

    def __init__(self, vault: Vault, link_hosts: Sequence[str] = ()) -> None:
        self.vault = vault
        self._link_hosts = link_hosts
        self._lock = threading.Lock()
        self._turns: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._spans = new_span_cache()
        self._digests = Digests(vault)
        self._open = OpenConversations()

    def mask(
        self, ref: ConversationRef, pipeline: Pipeline, history: Sequence[Text], others: Sequence[Text] = ()
    ) -> MaskedTexts:
        """Mask a request: its messages in order, and its other texts."""
        caller = self.vault.caller(ref.credential)
        messages = dict.fromkeys(history)
        listed = list(messages | dict.fromkeys(others))
        digested = self._digests.of_all(caller, listed)
        digests = dict(zip(listed, [it.digest for it in digested], strict=True))
        texts = dict(zip(digests.values(), listed, strict=True))
        detect = self._detection(ref, pipeline, texts)
        lineage = None if ref.name is not None else self._lineage(ref, history, others, digests, detect)
        anchor = lineage.anchor if lineage else self._named(caller, ref.name or "")
        guess = None if ref.after else lineage

        def locate() -> Position | None:
            return guess.locate() if guess else self.vault.locate([anchor]) or ref.after

        def commit(base: Position | None, passages: list[Passage]) -> Position:
            if guess is None:
                return self._commit(ref, anchor, base, passages)
            is_new_chat = base is not None and guess.is_another_chat()
            return self._commit(ref, anchor, base, passages, guess.opening_anchors(), is_new_chat)

        with self._turn(ref, anchor):
            position, conversation, changed = self._change(
                ref, locate, lambda it: it.mask(texts, pipeline, detect, detect.prepare), commit
            )
            passages = {text: conversation.passages[digest] for text, digest in digests.items()}
            masked = replace(
                self._as_it_stands(ref, anchor, position, conversation),
                passages=passages,
                fresh=[texts[passage.digest] for passage in changed],
                hosts=NamedHosts(self._link_hosts, history, passages),
                lineage=lineage,
                may_miss_names=any(it.may_hide_names for it in digested[: len(messages)]),
            )
            if guess:  # since it may be wrong, the request may restore only the values that it has sent
                entities, stand_ins = conversation.visible_in(texts)
                masked = replace(masked, entities=entities, stand_ins=stand_ins)
            self._check_in(position, conversation)
        return masked

    def _lineage(
        self,
        ref: ConversationRef,
        history: Sequence[Text],
        others: Sequence[Text],
        digests: Mapping[Text, str],
        detect: Detection,
    ) -> Lineage:
        """Two chats with the same messages are still two, if they differ in a value elsewhere in the request."""
        instructions = [text for text in history if text.is_instruction]
        detect.prepare({digests[text]: None for text in (*instructions, *others)})
        values = {text.value[span.start : span.end] for text in instructions for span in detect(digests[text])}
        personal = {digests[text] for text in others if detect(digests[text])}
        owner = [self.vault.caller(ref.credential), *filter(None, [ref.end_user])]
        start = self.vault.digest(*owner, *map(str, ref.after or ()), *sorted(personal), *sorted(values))
        turns = [text for text in history if not text.is_instruction]
        listed = [digests[text] for text in turns]
        return Lineage(self.vault, owner, Turns(turns, listed, self._digests.chain(start, listed)), detect)

    def mask_apart(self, ref: ConversationRef, pipeline: Pipeline, listed: Sequence[Text]) -> MaskedTexts:
        """Mask texts that belong to no conversation. Nothing is stored, so nothing can be restored."""
        digest = partial(self._digests.of, self.vault.caller(ref.credential))
        texts = {digest(text): text for text in listed}
        detect = self._detection(ref, pipeline, texts)
        found = Conversation(digest).mask(texts, pipeline, detect, detect.prepare)
        passages = {texts[passage.digest]: passage for passage in found}
        return MaskedTexts(
            ref, "", None, passages, list(passages), entities={}, kinds=frozenset(), reserved=frozenset()
        )

    def preview(self, ref: ConversationRef, pipeline: Pipeline, text: Text) -> Passage:
        """How a named conversation would mask one more text. Nothing is stored, and the changed copy is dropped."""
        caller = self.vault.caller(ref.credential)
        anchor, digest = self._named(caller, ref.name or ""), self._digests.of(caller, text)
        with self._turn(ref, anchor):
            conversation = self._check_out(ref, self.vault.locate([anchor]))
        conversation.mask({digest: text}, pipeline, self._detection(ref, pipeline, {digest: text}))
        return conversation.passages[digest]

    def detect(self, ref: ConversationRef, pipeline: Pipeline, text: Text) -> list[Span]:
        """What the detectors find in a text, from the cache if it was masked lately."""
        digest = self._digests.of(self.vault.caller(ref.credential), text)
        return self._detection(ref, pipeline, {digest: text})(digest)

    def open(self, ref: ConversationRef) -> MaskedTexts:
        """A named conversation as it stands, or the one that `ref.after` points into, to restore a text."""
        anchor = self._named(self.vault.caller(ref.credential), ref.name or "")
        with self._turn(ref, anchor):
            position = ref.after or self.vault.locate([anchor])
            conversation = self._check_out(ref, position)
            masked = self._as_it_stands(ref, anchor, position, conversation)
            self._check_in(position, conversation)
        return masked

    def remember(
        self, masked: MaskedTexts, replies: Sequence[tuple[Text, Sequence[Restored]]], signed_blocks: Sequence[str] = ()
    ) -> Position | None:
        """Store how a reply was restored, so that as history it goes upstream as the model wrote it."""

        def locate() -> Position | None:
            latest = masked.position if masked.ref.name is None else self.vault.locate([masked.anchor])
            if not (latest and masked.position and latest.conversation == masked.position.conversation):
                raise Conflict  # it was deleted while the model answered
            return latest

        ref, lineage = masked.ref, masked.lineage
        anchors = (
            [it for text, values in replies for it in lineage.reply_anchors(text, bool(values))] if lineage else []
        )
        is_new_chat = lineage is not None and lineage.is_another_chat()
        with self._turn(ref, masked.anchor):
            position, conversation, _ = self._change(
                ref,
                locate,
                lambda it: it.remember(replies, signed_blocks),
                partial(self._commit, ref, masked.anchor, also=anchors, is_new_chat=is_new_chat),
            )
            self._check_in(position, conversation)
        return position

    def _change(
        self,
        ref: ConversationRef,
        locate: Callable[[], Position | None],
        change: Callable[[Conversation], list[Passage]],
        commit: Callable[[Position | None, list[Passage]], Position],
    ) -> tuple[Position | None, Conversation, list[Passage]]:
        """Apply `change` and commit it, starting over if another process got to the conversation first."""
        for _ in range(_ATTEMPTS):
            position = locate()
            try:
                conversation = self._check_out(ref, position)
                if passages := change(conversation):
                    position = commit(position, passages)
            except Conflict:
                continue
            return position, conversation, passages
        raise Conflict

    def _commit(
        self,
        ref: ConversationRef,
        anchor: str,
        base: Position | None,
        passages: list[Passage],
        also: Sequence[str] = (),
        is_new_chat: bool = False,
    ) -> Position:
        caller, may_branch = self.vault.caller(ref.credential), ref.name is None
        return self.vault.commit(
            caller,
            anchor,
            base,
            passages,
            may_branch=may_branch,
            name=ref.name or "",
            also=also,
            is_new_chat=is_new_chat,
        )

    def _check_out(self, ref: ConversationRef, position: Position | None) -> Conversation:
        """The conversation at `position`, for this thread alone until it is checked in."""
        conversation = Conversation(partial(self._digests.of, self.vault.caller(ref.credential)), ref.name or "")
        if position is None:
            return conversation
        have, conversation = self._open.take(position) or (0, conversation)
        if have < position.number:
            conversation.load(self.vault.read(position, after=have))
        return conversation

    def _check_in(self, position: Position | None, conversation: Conversation) -> None:
        """From now on, another thread may take the conversation and change it."""
        if position:
            self._open.keep(position, conversation)

    def _as_it_stands(
        self, ref: ConversationRef, anchor: str, position: Position | None, conversation: Conversation
    ) -> MaskedTexts:
        return MaskedTexts(
            ref,
            anchor,
            position,
            passages={},
            fresh=[],
            entities=conversation.entities,
            kinds=conversation.kinds,
            reserved=frozenset(conversation.reserved),
            knows_signed_block=conversation.knows_signed_block,
            stand_ins=conversation.substitution.stand_ins,
            hosts=NamedHosts(self._link_hosts, [], {}),
        )

    def _turn(self, ref: ConversationRef, anchor: str) -> AbstractContextManager[object]:
        """Requests of one named conversation take turns. Unnamed ones never wait: they branch."""
        if ref.name is None:
            return nullcontext()
        with self._lock:
            return self._turns.setdefault(anchor, threading.Lock())

    def _detection(self, ref: ConversationRef, pipeline: Pipeline, texts: Mapping[str, Text]) -> Detection:
        return Detection(self._spans, pipeline, self.vault.caller(ref.credential), texts)

    def _named(self, caller: str, name: str) -> str:
        """A vault from an earlier release has a name that came in a header as its bytes read in Latin-1."""
        anchors = [self.vault.digest("name", caller, it) for it in dict.fromkeys([name, as_header(name)])]
        found = self.vault.last_known(anchors) if len(anchors) > 1 else None
        return anchors[found[0] if found else 0]
