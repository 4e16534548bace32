"""Prepares a request for the upstream: masks it, commits the mappings, chooses the upstream and adds the notes."""

import json
import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from nymgate.app.failure import Failure
from nymgate.app.formats.base import Json, NotePlace, Parent, WireFormat
from nymgate.app.formats.caching_walker import CachingWalker
from nymgate.app.formats.framing import dumps
from nymgate.app.formats.walker import PREAMBLE, Walker
from nymgate.app.masking.draft import Text, render
from nymgate.app.masking.masker import ConversationRef, MaskedTexts, Masker
from nymgate.app.masking.nomask import TAG, without_tags
from nymgate.app.masking.tally import new_values
from nymgate.app.proxy.attachments import read_attachments
from nymgate.app.proxy.body import parse
from nymgate.app.proxy.embedding_aliases import with_aliases
from nymgate.app.proxy.pictures import Unpainted, put_pictures, take_pictures
from nymgate.app.proxy.rendering import Renderings
from nymgate.app.proxy.signed_blocks import find_stale_blocks
from nymgate.app.settings import Settings
from nymgate.app.upstream.client import DEFAULT
from nymgate.app.upstream.routing import by_model, by_types, check_access, models_asked_for
from nymgate.detectors.pipeline import Pipeline
from nymgate.vault.stored_replies import StoredReplies

_UNKNOWN_ID = (
    "The vault has no record of this stored reply for this key, so its placeholders are unknown. "
    "Send the whole history instead."
)


@dataclass(frozen=True)
class PreparedRequest:
    wire: WireFormat
    request: Json
    """With its texts masked."""
    masked: MaskedTexts
    upstream: str
    notes: dict[int, str] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    """Masked values, by type."""
    stale_blocks: list[int] = field(default_factory=list)
    """The numbers of the signed blocks that the upstream would reject."""
    edits_digest: str = ""
    """Of all that the proxy changed in the history, which the reply's signed blocks depend on."""
    only_reads: bool = False
    new: Counter[str] = field(default_factory=Counter)
    """Different values, by type, without the history's."""

    def bodies(self, places: Sequence[NotePlace]) -> Iterator[bytes]:
        """The body with the notes in each of the places in turn. The first is made by changing `request`."""
        if not (self.notes or self.stale_blocks):
            yield b"" if self.only_reads else dumps(self.request)
            return
        plain = dumps(self.request)
        for attempt, place in enumerate(places):
            request = json.loads(plain) if attempt else self.request
            blocks = [block for _, block, _ in self.wire.signed_blocks(request)] if self.stale_blocks else []
            if self.notes:
                self.wire.add_notes(request, self.notes, place)
            if self.stale_blocks:
                self.wire.drop(request, [blocks[number] for number in self.stale_blocks])
            yield dumps(request)


class RequestTexts(NamedTuple):
    history: list[tuple[int, Text]]
    """In order, each with the index of its item. The pictures' texts are among them."""
    others: list[Text]
    pictures: list[Unpainted]
    has_tags: bool
    """Whether `<nomask>` tags were taken out of the history."""


def read_texts(
    wire: WireFormat, request: Json, walker: Walker, settings: Settings, policy: str | None, credential: str
) -> RequestTexts:
    """All that is to be masked. In `request`, attached files are replaced by their text."""
    read_attachments(wire, request, settings, credential)
    pictures = take_pictures(wire, request, settings, credential)
    history, others = walker.texts(request, settings.max_characters)
    has_tags = settings.nomask_tags and settings.may_allow(policy) and any(TAG in it.value for _, it in history)
    if has_tags:
        history = [(item, without_tags(text)) for item, text in history]
    if pictures:
        history = sorted([*history, *((it.item, it.text) for it in pictures)], key=itemgetter(0))
    return RequestTexts(history, others, pictures, has_tags)


class Preparer:
    def __init__(self, masker: Masker, settings: Settings) -> None:
        self._masker = masker
        self._stored_replies = StoredReplies(masker.vault)
        self._settings = settings
        self._renderings = Renderings(settings)

    def prepare(
        self,
        wire: WireFormat,
        body: bytes,
        ref: ConversationRef,
        pipeline: Pipeline,
        *,
        policy: str | None = None,
        stored_id: str | None = None,
        deployment: str | None = None,
    ) -> PreparedRequest:
        """`stored_id`, and Azure's `deployment` in place of a model, come from the request's path."""
        if stored_id and not body:
            return self._look_up(wire, ref, stored_id)
        settings, request = self._settings, parse(body)
        wire.check(request)
        if deployment:  # for an upstream that is not Azure
            request.setdefault("model", deployment)
        walker = CachingWalker(wire.layout, settings.allow_media, ref.credential)
        history, others, pictures, has_tags = read_texts(wire, request, walker, settings, policy, ref.credential)
        parent = Parent(stored_id) if stored_id else wire.parent(request)
        ref, stored_at = self._follow(parent, ref) if parent else (ref, None)
        masked = self._mask(wire, ref._replace(end_user=wire.end_user(request)), pipeline, history, others)
        with self._renderings.of(history, masked) as rendering:

            def sent(text: Text, item: int | None) -> str:
                text = without_tags(text) if has_tags and item is not None else text
                if rendered := rendering.sent.get(text):
                    return rendered
                marks = masked.passages[text].marks
                return render(text.value, marks) if marks else text.value

            request = walker.convert(request, sent)
            counts = rendering.counts + Counter(
                mark.placeholder.kind for text in others for mark in masked.passages[text].marks
            )
            notes = rendering.notes.by_item(history[-1][0] if history else 0)
        put_pictures(pictures, masked)
        if parent and masked.entities and settings.instruction and not notes:  # the upstream's history has some
            notes = {0: settings.instruction}
        edits = {PREAMBLE: "schemas widened", **notes} if masked.entities and walker.widen_schemas() else notes
        texts = chain(((PREAMBLE, text) for text in others), history)
        stale, edits_digest = find_stale_blocks(wire, request, masked, texts, edits) if wire.signs else ([], "")
        models = models_asked_for(request, deployment)
        upstream = self._route(wire, request, masked.kinds.union(counts), stored_at, deployment)
        # No model reads a stored conversation until a response is asked for.
        check_access(settings, policy, [] if wire.memory == "stored" else models, upstream)
        new = new_values(masked, [text for _, text in history], others)
        return PreparedRequest(wire, request, masked, upstream, notes, counts, stale, edits_digest, new=new)

    def _mask(
        self,
        wire: WireFormat,
        ref: ConversationRef,
        pipeline: Pipeline,
        history: list[tuple[int, Text]],
        others: list[Text],
    ) -> MaskedTexts:
        texts = [text for _, text in history]
        if wire.memory == "none":
            masked = self._masker.mask_apart(ref, pipeline, [*texts, *others])
            return with_aliases(masked, partial(self._masker.vault.digest, "stand-in", ref.credential))
        if wire.memory == "stored" and ref.name is None:  # it has no id yet, and will grow over many requests
            ref = ref._replace(name=secrets.token_hex(16))
        return self._masker.mask(ref, pipeline, texts, others)

    def _look_up(self, wire: WireFormat, ref: ConversationRef, stored_id: str) -> PreparedRequest:
        """A request for something stored, whose placeholders its own conversation restores."""
        ref, stored_at = self._follow(Parent(stored_id), ref)
        return PreparedRequest(wire, {}, self._masker.open(ref), stored_at or DEFAULT, only_reads=True)

    def _follow(self, parent: Parent, ref: ConversationRef) -> tuple[ConversationRef, str | None]:
        """The conversation of a stored reply, and the upstream that holds it.

        An unknown id is refused: numbering afresh would give a second meaning to the placeholders stored there.
        """
        stored = self._stored_replies.find(ref.credential, parent.id)
        if stored is None and parent.is_optional:
            return ref, None
        if stored is None or (stored.upstream and stored.upstream not in self._settings.upstreams):
            raise Failure(404, "previous_response_not_found", _UNKNOWN_ID)
        after = None if stored.conversation else stored.position
        return ConversationRef(ref.credential, stored.conversation, after), stored.upstream

    def _route(
        self, wire: WireFormat, request: Json, kinds: frozenset[str], stored_at: str | None, deployment: str | None
    ) -> str:
        settings = self._settings
        if (name := by_types(settings, kinds)) is not None:
            if wire.memory == "none" and name != by_model(settings, request.get("model") or ""):
                message = "The policy keeps this text from that model, and another model's vectors would not compare."
                raise Failure(403, "blocked_by_policy", message)
            if (model := settings.upstreams[name].model) and wire.memory == "history":
                request["model"] = model
            return name
        if stored_at is not None:
            return stored_at
        return by_model(settings, deployment or request.get("model") or "")
