"""Builds the detectors that the settings ask for."""

import hashlib
from collections.abc import Mapping
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import orjson

from nymgate.app.settings import SettingError, Settings
from nymgate.app.trusted.detector import ModelDetector
from nymgate.detectors import registry
from nymgate.detectors.patterns import Patterns
from nymgate.detectors.phrases import Phrases
from nymgate.detectors.pipeline import Pipeline
from nymgate.detectors.policy import Policy
from nymgate.types import Detector

Loaded = Mapping[str, tuple[Detector, dict[str, Any]]]
"""Each detector by its name, with the options that it was built with."""


def load_detectors(settings: Settings, earlier: Loaded) -> Loaded:
    """An `earlier` one is kept if its options are the same. `llm` never is, since it depends on the upstreams too."""
    own = {"llm": partial(ModelDetector, settings)}

    def load(name: str) -> tuple[Detector, dict[str, Any]]:
        options = _options(settings, name)
        if name in earlier and name not in own and earlier[name][1] == options:
            return earlier[name]
        return registry.load(name, options, own), options

    return {name: load(name) for name in settings.detectors}


def build_pipelines(settings: Settings, loaded: Loaded | None = None) -> dict[str | None, Pipeline]:
    """One for each policy, and one for callers who have none. They share the detectors."""
    detectors = {name: detector for name, (detector, _) in (loaded or load_detectors(settings, {})).items()}
    return {policy: _pipeline(settings.under(policy), detectors) for policy in (None, *settings.policies)}


def _options(settings: Settings, detector: str) -> dict[str, Any]:
    """The keywords that a detector is built with."""
    general = {"sensitivity": settings.sensitivity} if detector == "tagger" else {}
    return general | settings.detector_options.get(detector, {})


def build_pipeline(settings: Settings) -> Pipeline:
    return build_pipelines(settings.model_copy(update={"policies": {}}))[None]


def _pipeline(settings: Settings, loaded: Mapping[str, Detector]) -> Pipeline:
    terms = {kind: _read_terms(source) for kind, source in settings.terms.items()}
    # On equal spans the earlier detector names the type, so the team's own come first.
    detectors: dict[str, Detector] = {"terms": _phrases(terms), "patterns": Patterns(settings.patterns), **loaded}
    deciding = settings.model_dump(
        mode="json",
        include={"profile", "sensitivity", "mode", "detectors", "detector_options", "types", "allow", "patterns"},
    )
    deciding |= {name: each.identity for name, each in loaded.items() if isinstance(each, ModelDetector)}
    fingerprint = hashlib.sha256(orjson.dumps([version("nymgate"), deciding, terms])).hexdigest()[:16]
    return Pipeline(detectors, Policy(settings.profile, settings.types, settings.allow, settings.mode), fingerprint)


def _read_terms(source: list[str] | Path) -> list[str]:
    if isinstance(source, list):
        return source
    try:
        return source.read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        raise SettingError(f"The terms file {source} can't be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SettingError(f"The terms file {source} is not UTF-8. Save it as UTF-8.") from None


def _phrases(terms: Mapping[str, list[str]]) -> Phrases:
    phrases = Phrases(declined=True)
    for kind, listed in terms.items():
        for term in listed:
            phrases.add(term, kind)
    return phrases
