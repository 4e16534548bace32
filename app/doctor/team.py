"""Checks the settings for a team: shadow mode, front ends, and sign-in by OpenID Connect."""

import asyncio

from nymgate.app.doctor.findings import CheckState, Finding, Findings
from nymgate.app.proxy.shadow import shadow_notice

_KEY_TYPES = {"RS": "RSA", "PS": "RSA", "ES": "EC", "Ed": "OKP"}


def check_shadow(state: CheckState) -> Findings:
    if notice := shadow_notice(state.settings):
        yield Finding("warning", notice, "Take `shadow: true` out of the settings when the trial is over.")


def check_front_ends(state: CheckState) -> Findings:
    settings = state.settings
    if settings.group_header and not settings.front_end_keys and (state.has_gateway_keys or settings.oidc):
        fix = "List the name of the front end's key in front_end_keys."
        yield Finding("warning", f"Every request with the header {settings.group_header} will be refused.", fix)
    if settings.user_header and not settings.require_user_header:
        text = f"Requests without {settings.user_header} are let in, and count as one person for each key."
        yield Finding("note", text, "To refuse them, set require_user_header.")


def check_sign_in(state: CheckState) -> Findings:
    if not (oidc := state.settings.oidc):
        return
    from nymgate.app.oidc import Issuer  # it needs an extra

    keys = asyncio.run(Issuer(state.settings, oidc).fetch_keys())
    if any(key.key_type == _KEY_TYPES[algorithm[:2]] for key in keys for algorithm in oidc.algorithms):
        yield Finding("ok", f"{oidc.issuer} publishes its keys. Tokens must have the audience {oidc.audience}.")
    else:
        used = ", ".join(sorted({key.algorithm_name for key in keys}))
        yield Finding("fault", "No key of the issuer fits oidc.algorithms.", f"Its keys are for {used}.")
