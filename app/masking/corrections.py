"""Keeps the corrections made on the page, and adds them to the detection pipeline of each request.

Corrections belong to the whole proxy, to a gateway key, or to one user of a key. A request follows all three lists.
Within a list, the latest correction of some words counts, and undoing it brings back the one before. Where two
corrections in force disagree, the value is masked.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from nymgate.app.failure import Failure, bad_request
from nymgate.app.settings import Settings
from nymgate.app.visit import Visit
from nymgate.caches import MEGABYTE, Cache
from nymgate.detectors.known import KnownValues
from nymgate.detectors.phrases import Phrases
from nymgate.detectors.pipeline import Pipeline
from nymgate.detectors.policy import CORRECTED, EXCUSABLE, Policy
from nymgate.detectors.view import View
from nymgate.language.spelling import words_of
from nymgate.types import KIND_NAME, OWN_TEXT, Span
from nymgate.vault.callers import Keys
from nymgate.vault.corrections import Correction, CorrectionStore, Verdict
from nymgate.vault.store import Vault

_MOST = 1000  # for one owner
_LONGEST, _MOST_WORDS = 300, 30
_BYTES_EACH = 4000  # what a correction adds to a pipeline

Scope = Literal["everyone", "key", "user"]
State = Literal["active", "not_permitted", "overruled"]
_SCOPES: tuple[Scope, ...] = ("everyone", "key", "user")


class Listed(NamedTuple):
    """A correction, and what it does to the caller's requests."""

    id: str
    action: Verdict
    kind: str
    text: str
    scope: Scope
    state: State
    """An allowed value is masked all the same if the policy forbids that, or if it holds an always-masked one."""
    replaces: Verdict | None
    """The earlier correction of the same words, which undoing this one brings back."""


class Corrections:
    """Every call blocks."""

    def __init__(self, vault: Vault, settings: Settings) -> None:
        self._vault = vault
        self._store = CorrectionStore(vault)
        self._settings = settings
        self._pipelines: Cache[tuple[object, ...], tuple[Pipeline, int]] = Cache(
            32 * MEGABYTE, lambda entry: _BYTES_EACH * entry[1]
        )

    def all(self, visit: Visit) -> list[Listed]:
        """Those that the caller may see and undo: their own, the latest first, and then the whole proxy's."""
        settings, owners = self._settings.under(visit.policy), self._owners(visit)
        always = _AlwaysMasked(self._in_force(visit), Policy(settings.profile, settings.types, ()))

        def state(correction: Correction) -> State:
            if correction.action == "mask":
                return "active"
            if not self.may_allow(visit) or correction.kind in self.unallowable(visit):
                return "not_permitted"
            return "overruled" if any(always.find(correction.text)) else "active"

        return [
            Listed(*latest, scope, state(latest), earlier[0].action if earlier else None)
            for scope in self._managed(visit)
            for latest, *earlier in self._by_words(owners[scope]).values()
        ]

    def inherited(self, visit: Visit) -> int:
        """How many more apply to the caller. Their values are someone else's, so they are not shown."""
        managed = self._managed(visit)
        return sum(len(self._by_words(owner)) for scope, owner in self._owners(visit).items() if scope not in managed)

    def add(self, visit: Visit, action: Verdict, text: str, kind: str) -> Listed:
        """Repeating the correction that is in force changes nothing."""
        text = View(text).text.strip()
        self._check(visit, action, text, kind)
        *_, owner = self._owners(visit).values()
        correction = next(iter(self._by_words(owner).get(tuple(words_of(text)), ())), None)
        if not correction or (correction.action, correction.kind) != (action, kind):
            if len(self._store.ids(owner)) >= _MOST:
                raise bad_request(f"There are {_MOST} corrections already. Longer lists belong in the setting terms.")
            self._store.add(owner, action, kind, text)
        for listed in self.all(visit):
            if words_of(listed.text) == words_of(text):
                return listed
        raise Failure(409, "correction_not_found", "The correction was deleted as soon as it was made.")

    def remove(self, visit: Visit, correction_id: str) -> bool:
        """Whether the caller had such a correction."""
        owners = self._owners(visit)
        was_there = any(self._store.remove(owners[scope], [correction_id]) for scope in self._managed(visit))
        self._pipelines.clear()
        return was_there

    def applied(self, pipeline: Pipeline, visit: Visit) -> Pipeline:
        """The vault is asked each time, so that a correction holds at once on every replica."""
        if not (ids := self._store.ids(*self._owners(visit).values())):
            return pipeline
        may_allow = self.may_allow(visit)
        if cached := self._pipelines.get(key := (pipeline.fingerprint, may_allow, ids)):
            return cached[0]
        listed = [it for it in self._in_force(visit) if it.action == "mask" or may_allow]
        corrected = pipeline.corrected(
            _AlwaysMasked(listed, pipeline.policy),
            [it.text for it in listed if it.action == "allow"],
            self._vault.digest(*sorted(it.id for it in listed)),
        )
        self._pipelines.put(key, (corrected, len(ids)))
        return corrected

    def may_allow(self, visit: Visit) -> bool:
        return self._settings.ui and self._settings.may_allow(visit.policy)

    def unallowable(self, visit: Visit) -> list[str]:
        """The types that the caller's settings block or redact."""
        actions = self._settings.under(visit.policy).types
        return [kind for kind, action in actions.items() if action not in (*EXCUSABLE, "keep")]

    def _owners(self, visit: Visit) -> dict[Scope, str]:
        """The lists that apply to a request, with the caller's own last. Without a gateway key there is only one."""
        key, _, user = visit.credential.partition("\n")
        credentials = ["", key, visit.credential][: 1 if not visit.key else 3 if user else 2]
        return dict(zip(_SCOPES, map(self._vault.caller, credentials), strict=False))

    def _managed(self, visit: Visit) -> list[Scope]:
        """Once there are gateway keys, the whole proxy's list is in the hands of the first key and of admin keys."""
        *_, own = self._owners(visit)
        if own == "key" and visit.key:
            first = [key.id for key, _ in Keys(self._vault).all()[:1]]
            if visit.key.is_admin or visit.key.id in first:
                return [own, "everyone"]
        return [own]

    def _in_force(self, visit: Visit) -> list[Correction]:
        owners = reversed(self._owners(visit).values())
        return [latest for owner in owners for latest, *_ in self._by_words(owner).values()]

    def _by_words(self, owner: str) -> dict[tuple[str, ...], list[Correction]]:
        """An owner's corrections, grouped by their words. The latest come first."""
        groups: dict[tuple[str, ...], list[Correction]] = {}
        for correction in self._store.all(owner):
            groups.setdefault(tuple(words_of(correction.text)), []).append(correction)
        return groups

    def _check(self, visit: Visit, action: str, text: str, kind: str) -> None:
        if action not in ("mask", "allow") or not KIND_NAME.fullmatch(kind) or kind == OWN_TEXT or len(kind) > 40:
            raise bad_request("A correction needs the action mask or allow, and a type such as PERSON.")
        if len("".join(words_of(text))) < 2 or len(text) > _LONGEST or len(words_of(text)) > _MOST_WORDS:
            raise bad_request(f"A correction needs two letters or digits, and may have {_MOST_WORDS} words at most.")
        if action == "allow" and not self.may_allow(visit):
            raise Failure(403, "blocked_by_policy", "This key's policy does not let it allow values (may_allow).")
        if action == "allow" and kind in self.unallowable(visit):
            raise Failure(403, "blocked_by_policy", f"The settings block or redact {kind}, so it can't be allowed.")


class _AlwaysMasked:
    """Finds each value word for word, and also as a known value is found: in other cases and groupings."""

    def __init__(self, corrections: Iterable[Correction], policy: Policy) -> None:
        self._phrases, self._known = Phrases(declined=True), KnownValues()
        for correction in (it for it in corrections if it.action == "mask"):
            kind = "ID" if policy.action(correction.kind) == "keep" else correction.kind
            self._phrases.add(correction.text, kind)
            self._known.learn(kind, correction.text)

    def find(self, text: str) -> Iterator[Span]:
        return (replace(span, source=CORRECTED) for span in (*self._phrases.find(text), *self._known.find(text)))
