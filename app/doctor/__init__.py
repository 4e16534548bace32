"""Finds what would stop the proxy from working. No check writes a file, shows a secret or sends a user's text."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from nymgate.app.doctor import files, listening, models, pictures, team, upstreams
from nymgate.app.doctor.findings import CheckState, Finding, Findings
from nymgate.app.settings import SettingError, load_settings
from nymgate.types import NymgateError

# In this order: a check may use what an earlier one has put in the state.
_CHECKS: list[tuple[str, Callable[[CheckState], Findings]]] = [
    ("Terms", models.check_terms),
    ("Key", files.check_key),
    ("Vault", files.check_data_folder),
    ("Vault", files.check_vault),
    ("Audit log", files.check_audit_log),
    ("Port", listening.check_port),
    ("Access", listening.check_access),
    ("Access", team.check_front_ends),
    ("Sign-in", team.check_sign_in),
    ("Shadow", team.check_shadow),
    ("TLS", listening.check_tls),
    ("Upstream", upstreams.check_upstreams),
    ("Detector", models.check_detectors),
    ("Pictures", pictures.check_ocr),
    ("Role", models.check_roles),
]
_LIKELY_FILES = ("config.yaml", "config.yml", "nymgate.yaml", "nymgate.yml")


def examine(config: Path | None = None, **flags: Any) -> Iterator[tuple[str, Finding]]:
    """Each finding with its subject, as soon as it is known."""
    try:
        state = CheckState(load_settings(config, **flags))
    except SettingError as error:
        yield "Settings", Finding("fault", str(error), "Correct this first: every other check needs the settings.")
        return
    yield "Settings", _source(config or os.environ.get("NYMGATE_CONFIG"))
    for subject, check in _CHECKS:
        for finding in _guarded(check(state)):
            yield subject, finding


def _source(config: Path | str | None) -> Finding:
    if config:
        return Finding("ok", f"{config} is valid.")
    if unused := next(filter(os.path.isfile, _LIKELY_FILES), None):
        return Finding("note", f"{unused} in this folder is not read.", f"If it is nymgate's, add --config {unused}.")
    return Finding("ok", "No file is named, so the defaults, variables and flags apply.")


def _guarded(findings: Findings) -> Findings:
    """nymgate's own errors already say what to do. The text of any other may quote a secret."""
    try:
        yield from findings
    except NymgateError as error:
        yield Finding("fault", str(error))
    except PermissionError as error:
        yield Finding("fault", f"This user may not look at {error.filename}.", "Check who owns the folders above it.")
    except Exception as error:
        yield Finding("fault", f"The check failed with {type(error).__name__}.", "`nymgate serve` may say more.")
