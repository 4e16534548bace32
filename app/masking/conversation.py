"""The state of a conversation in memory, and the steps that mask its next texts. No I/O."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain, filterfalse

from nymgate import pacing
from nymgate.app.failure import Failure
from nymgate.app.masking.draft import Draft, Text, look_alikes, render
from nymgate.app.masking.exact import ExactSpellings
from nymgate.app.masking.nomask import outside_visible
from nymgate.app.masking.substitution import Substitution, listed_words
from nymgate.app.masking.visibility import entities_among, stand_ins_among
from nymgate.detectors.identity import Identities
from nymgate.detectors.known import KnownValues
from nymgate.detectors.pipeline import Pipeline
from nymgate.detectors.policy import CORRECTED
from nymgate.detectors.view import View
from nymgate.detectors.word_index import WordIndex
from nymgate.escapes import unescape
from nymgate.restore.hyperlinks import REACH, link_before
from nymgate.restore.matcher import Restored
from nymgate.restore.spelling import Spellings, spellings
from nymgate.restore.standins import StandIns
from nymgate.types import KINDS, OWN_TEXT, Entity, Mention, Placeholder, Span
from nymgate.vault.records import Mark, Passage

_SWAP_SIZE = 3  # in marks
_KEYS_IN_A_MARK = 8  # of the word index, by their size
_LIKE_A_VALUE = 1000  # [ID 4481902] holds a number, and is not a placeholder


class Conversation:
    """Texts are known by their digests. After an error the object is half-changed and must be dropped."""

    def __init__(self, digest: Callable[[Text], str], name: str = "") -> None:
        self.passages: dict[str, Passage] = {}
        self.entities: Mapping[Placeholder, Entity] = {}
        """Those that the model knows by their placeholders. Replaced, never changed, for a reply that is under way."""
        self.substitution = Substitution(lambda value: digest(Text(value, "stand-in")), name)
        self.kinds: frozenset[str] = frozenset()
        self.reserved: set[Placeholder] = set()
        self.size = 1
        self._digest = digest
        self._mentions: defaultdict[Placeholder, dict[str, list[Mention]]] = defaultdict(dict)
        self._issued: set[Placeholder] = set()
        self._highest: Counter[str] = Counter()
        self._masked_digests: set[str] = set()
        self._identities = Identities()
        self._exact = ExactSpellings()
        self._known = KnownValues()
        self._corrected: set[Placeholder] = set()
        """What a correction found is not among the known values, so that undoing the correction takes effect."""
        self._searched: dict[str, int] = {}
        """How many values were known when each text was last searched for them."""
        self._index = WordIndex()
        """A text enters it when a later turn first brings a new value."""
        self._fingerprint = ""

    def knows_signed_block(self, block_digest: str) -> bool:
        return self._signed_block_record(block_digest).digest in self.passages

    def visible_in(self, digests: Collection[str]) -> tuple[Mapping[Placeholder, Entity], StandIns]:
        """The entities and stand-ins, without what only texts other than these have shown."""
        if all(digest in digests for digest, passage in self.passages.items() if passage.marks):
            return self.entities, self.substitution.stand_ins
        marks = [mark for digest in digests for mark in self.passages[digest].marks]
        all_marks = (mark for passage in self.passages.values() for mark in passage.marks)
        return entities_among(self.entities, marks), stand_ins_among(all_marks, marks)

    def load(self, passages: Sequence[Passage]) -> None:
        self._exact.load(passages)
        self._keep(passages)
        for passage in passages:
            self._searched.pop(passage.digest, None)  # another process may have masked it under other rules
            for mark in passage.marks:
                if mark.mention:
                    if not (mark.is_corrected or (passage.by_model and mark.placeholder in self._corrected)):
                        self._known.learn(mark.placeholder.kind, mark.mention.text)
                    if not passage.by_model:
                        self._identities.recall(mark.placeholder, mark.mention)

    def mask(
        self,
        texts: Mapping[str, Text],
        pipeline: Pipeline,
        detect: Callable[[str], Sequence[Span]],
        prepare: Callable[[Mapping[str, View]], None] = lambda _: None,
    ) -> list[Passage]:
        """Mask the texts of one request, in order. Returns the passages that are new or changed.

        `prepare` is told beforehand which texts `detect` will be asked for, and gets their views.
        """
        if self._fingerprint != pipeline.fingerprint:  # what was allowed at the last search may no longer be
            self._fingerprint, self._searched = pipeline.fingerprint, {}
        views = {digest: View(texts[digest].value) for digest in self._unread(texts, pipeline)}
        prepare({digest: view for digest, view in views.items() if not self._is_ours(digest)})
        drafts = {digest: self._draft(digest, texts[digest], view, pipeline, detect) for digest, view in views.items()}
        self._search_known(texts, drafts, pipeline)
        drafts = {digest: drafts[digest] for digest in filter(drafts.__contains__, texts)}
        found = frozenset(span.kind for draft in drafts.values() for span in draft.spans)
        if blocked := sorted(kind for kind in found if pipeline.policy.action(kind) == "block"):
            raise Failure(403, "blocked_by_policy", f"The policy does not let {', '.join(blocked)} through.")
        reserved = {digest: self._guard_look_alikes(digest, draft, found) for digest, draft in drafts.items()}
        placeholders = self._identify(drafts, pipeline)
        numbers = {digest: self._exact.number(draft, placeholders[digest]) for digest, draft in drafts.items()}
        stand_ins = self.substitution.assign(texts, drafts, placeholders, self.passages, pipeline.policy)
        passages = []
        for digest, draft in drafts.items():
            usable = self._exact.without_ambiguous(draft, numbers[digest], stand_ins[digest])
            marks = draft.marks(pipeline.policy, placeholders[digest], usable, numbers[digest])
            masked = self._digest(draft.text._replace(value=render(draft.text.value, marks))) if marks else ""
            passages.append(
                Passage(
                    digest,
                    marks,
                    by_model=self._is_ours(digest),
                    fingerprint=pipeline.fingerprint,
                    masked_digest=masked,
                    reserved=reserved[digest],
                    spelt=listed_words(draft) if pipeline.policy.substitutes else None,
                    withheld=self._withheld(draft.text, marks),
                )
            )
        self._keep(passages)
        return passages

    def remember(
        self, replies: Iterable[tuple[Text, Sequence[Restored]]], signed_blocks: Iterable[str] = ()
    ) -> list[Passage]:
        """Note how restored replies lead back to what the model wrote, for when they return as history."""
        records = map(self._signed_block_record, signed_blocks)
        passages = {record.digest: record for record in records if record.digest not in self.passages}
        for text, restored in replies:
            if (digest := self._digest(text)) in self.passages:
                continue
            marks = tuple(map(_mark_of, restored))
            left = look_alikes(text.value, [(mark.start, mark.end) for mark in marks], self._spellings(frozenset()))
            invented = tuple({match.placeholder for match in left if match.placeholder not in self._issued})
            passages[digest] = Passage(
                digest, marks, by_model=True, reserved=invented, withheld=self._withheld(text, marks)
            )
        self.load(list(passages.values()))
        return list(passages.values())

    def _withheld(self, text: Text, marks: Sequence[Mark]) -> tuple[Placeholder, ...]:
        """The issued placeholders that a reply still has inside links."""
        if not text.by_model or "/" not in text.value:
            return ()
        left = look_alikes(text.value, [(mark.start, mark.end) for mark in marks], self._spellings(frozenset()))
        in_links = (it for it in left if link_before(unescape(text.value[max(0, it.start - REACH) : it.start])))
        return tuple(dict.fromkeys(it.placeholder for it in in_links if it.placeholder in self._issued))

    def _signed_block_record(self, block_digest: str) -> Passage:
        """Every record on disk is a list of passages, so a signed block is kept as one without marks."""
        return Passage(self._digest(Text(block_digest, "seal", by_model=True)), (), by_model=True)

    def _is_ours(self, digest: str) -> bool:
        """Whether the placeholders in this text are the conversation's: it is a reply, or a text masked before."""
        known = self.passages.get(digest)
        return known.by_model if known else digest in self._masked_digests

    def _spellings(self, found: frozenset[str]) -> Spellings:
        return spellings(self.kinds.union(KINDS, found, [OWN_TEXT]))

    def _unread(self, texts: Mapping[str, Text], pipeline: Pipeline) -> list[str]:
        """The texts that are new, or were masked under other rules."""
        unread = []
        for digest in filterfalse(self._searched.__contains__, texts):
            known, text = self.passages.get(digest), texts[digest]
            if not (known and (known.by_model or known.fingerprint == pipeline.fingerprint)):
                unread.append(digest)
            else:
                for mark in known.marks:
                    if not mark.mention:  # redacted, so the vault could not teach it
                        self._known.learn(mark.placeholder.kind, text.value[mark.start : mark.end])
        return unread

    def _draft(
        self, digest: str, text: Text, view: View, pipeline: Pipeline, detect: Callable[[str], Sequence[Span]]
    ) -> Draft:
        """Detect in a text, and learn its values."""
        draft = Draft(text, () if self._is_ours(digest) else self._to_mask(text, detect(digest), pipeline), view=view)
        for span in draft.spans:
            pacing.checkpoint()
            if span.source != CORRECTED:
                self._known.learn(span.kind, draft.view.value(span))
        return draft

    def _to_mask(self, text: Text, spans: Sequence[Span], pipeline: Pipeline) -> list[Span]:
        spans = self._outside_placeholders(text.value, spans)
        return list(outside_visible(text, spans, pipeline.policy)) if text.visible else spans

    def _outside_placeholders(self, text: str, spans: Sequence[Span]) -> list[Span]:
        """A placeholder is not personal data, whatever a detector makes of it."""
        if not spans or "[" not in text:
            return list(spans)
        inside = bytearray(len(text))
        for match in self._spellings(frozenset()).find(text):
            if match.bracketed and match.placeholder.number < _LIKE_A_VALUE and "_" in text[match.start : match.end]:
                inside[match.start : match.end] = b"\1" * (match.end - match.start)
        return [span for span in spans if not all(inside[span.start : span.end])]

    def _search_known(self, texts: Mapping[str, Text], drafts: dict[str, Draft], pipeline: Pipeline) -> None:
        """Find every other mention of the known values, in earlier texts too."""
        values_since = cache(self._known.since)
        for digest, searched in self._to_search(texts, values_since).items():
            pacing.checkpoint()
            text = texts[digest]
            # No detector reads a reply, but a correction holds there too.
            always = pipeline.always_masked if digest not in self._searched and self._is_ours(digest) else None
            if searched == len(self._known) and not always:
                continue
            view = drafts[digest].view if digest in drafts else View(text.value)
            is_restored = text.by_model and not self._is_ours(digest)  # a reply that the client has changed
            found = chain(values_since(searched).find(view.text, is_restored), always.find(view.text) if always else ())
            if spans := pipeline.select(view, drafts[digest].beyond(found) if digest in drafts else found):
                draft = drafts.get(digest) or Draft(text, marks=self.passages[digest].marks, view=view)
                draft.add(self._to_mask(text, spans, pipeline))
                if draft.new_spans():
                    drafts[digest] = draft
        self._searched.update(dict.fromkeys(texts, len(self._known)))

    def _to_search(self, texts: Mapping[str, Text], values_since: Callable[[int], KnownValues]) -> dict[str, int]:
        """The texts that may hold a value they weren't searched for, each with the number of those they were."""
        count, searched, index = len(self._known), self._searched, self._index
        behind = [digest for digest in texts if searched.get(digest) != count]
        for digest in [it for it in behind if it not in index.names and it in searched]:
            pacing.checkpoint()
            keys = len(index)
            index.add(digest, View(texts[digest].value).text)
            self.size += (len(index) - keys) // _KEYS_IN_A_MARK
        counts = set(map(searched.get, behind))
        likely = {it for since in counts if since is not None for it in values_since(since).texts_to_search(index)}
        return {digest: searched.get(digest, 0) for digest in behind if digest in likely or digest not in searched}

    def _guard_look_alikes(self, digest: str, draft: Draft, found: frozenset[str]) -> tuple[Placeholder, ...]:
        """Keep the user's own `[EMAIL_1]` or `email_1` from being restored: skip its number, or else mask it too."""
        if self._is_ours(digest):
            return ()
        taken = [(span.start, span.end) for span in draft.spans]
        matches = list(look_alikes(draft.text.value, taken, self._spellings(found)))
        clashing = [item for item in matches if item.placeholder in self._issued]
        if draft.text.by_model:  # these are ones that were left masked, in a link or in raw reasoning
            clashing = [item for item in clashing if not item.bracketed]
        draft.add([*(Span(it.start, it.end, OWN_TEXT) for it in clashing), *self.substitution.look_alikes(draft)])
        free = tuple({item.placeholder for item in matches if item.placeholder not in self._issued})
        self.reserved.update(free)
        return free

    def _identify(self, drafts: Mapping[str, Draft], pipeline: Pipeline) -> dict[str, dict[Span, Placeholder]]:
        """The placeholder of each new span."""
        mentions = [
            (digest, span, draft.mention(span) if span.kind == "PERSON" else draft.bare_mention(span))
            for digest, draft in drafts.items()
            for span in draft.new_spans()
            if pipeline.policy.action(span.kind) != "redact"
        ]
        keys = self._identities.keys([(span.kind, mention) for _, span, mention in mentions])
        placeholders: dict[str, dict[Span, Placeholder]] = {digest: {} for digest in drafts}
        for (digest, span, _), key in zip(mentions, keys, strict=True):
            placeholders[digest][span] = self._issue(span.kind, key)
        return placeholders

    def _issue(self, kind: str, key: Hashable) -> Placeholder:
        if key not in self._identities.placeholders:
            self._highest[kind] += 1
            while Placeholder(kind, self._highest[kind]) in self.reserved:
                self._highest[kind] += 1
            self._identities.bind(key, Placeholder(kind, self._highest[kind]))
        return self._identities.placeholders[key]

    def _keep(self, passages: Sequence[Passage]) -> None:
        changed: set[Placeholder] = set()
        issued = {mark.placeholder for passage in passages for mark in passage.marks if mark.mention} - self._issued
        for passage in passages:
            self.passages[passage.digest] = passage
            self.reserved.update(passage.reserved)
            self._corrected.update(mark.placeholder for mark in passage.marks if mark.is_corrected)
            self._masked_digests.add(passage.masked_digest)
            self.size += 1 + sum(1 + _SWAP_SIZE * len(mark.swaps or ()) for mark in passage.marks)
            mentions: defaultdict[Placeholder, list[Mention]] = defaultdict(list)
            for mark in (mark for mark in passage.marks if mark.swaps is None):
                # A reply's wording is ours, not the user's; it counts only for an entity first masked in a reply.
                if mark.mention and not (passage.by_model and mark.placeholder in self._mentions):
                    mentions[mark.placeholder].append(mark.mention)
            for placeholder, listed in mentions.items():
                self._mentions[placeholder][passage.digest] = listed
            changed.update(mentions)
        for placeholder in issued:
            self._highest[placeholder.kind] = max(self._highest[placeholder.kind], placeholder.number)
        self._issued.update(issued)
        self.kinds = self.kinds.union(placeholder.kind for placeholder in issued)
        self.substitution.keep(passages)
        if changed:
            fresh = {key: Entity(key, tuple(chain.from_iterable(self._mentions[key].values()))) for key in changed}
            self.entities = {**self.entities, **fresh}


def _mark_of(item: Restored) -> Mark:
    end, swaps = item.start + len(item.text), () if item.is_stand_in else None
    return Mark(item.start, end, item.written, item.placeholder, Mention(item.text[item.lead :]), swaps)
