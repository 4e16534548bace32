"""Checks the listening port, access control and TLS."""

import errno
import os
import socket
import ssl
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address

import httpx

from nymgate.app.address import GREETING, listen, reachable
from nymgate.app.doctor.findings import CheckState, Finding, Findings
from nymgate.app.settings import Settings

_SECONDS = 3


def check_port(state: CheckState) -> Findings:
    host, port = state.settings.host, state.settings.port
    error = _try_to_listen(host, port)
    if not error:
        yield Finding("ok", f"Port {port} is free on {host}.")
    elif error.errno == errno.EADDRINUSE and (url := _running_proxy(host, port)):
        yield Finding("ok", f"nymgate is running at {url}. After changing its settings, reload or restart it.")
    elif error.errno == errno.EADDRINUSE:
        yield Finding("fault", f"Another program is using port {port}.", "Stop it, or choose another --port.")
    elif error.errno == errno.EACCES:
        yield Finding("fault", f"This user may not listen on port {port}.", "Choose a --port above 1023.")
    else:
        fix = "Set --host to 127.0.0.1 for this machine alone, or to 0.0.0.0 for the network."
        yield Finding("fault", f"{host} is not an address of this machine.", fix)


def check_access(state: CheckState) -> Findings:
    host = state.settings.host
    if state.settings.oidc:
        yield Finding("ok", "Clients need a sign-in token, or a key from `nymgate keys create`.")
    elif state.has_gateway_keys:
        yield Finding("ok", "Clients need a key from `nymgate keys create`.")
    elif state.has_gateway_keys is not None and not all(address.is_loopback for address in _addresses(host)):
        text = f"With host {host} and no key, anyone on the network could use the proxy"
        fix = "Make a key with `nymgate keys create NAME`"
        if state.settings.allow_anonymous:
            yield Finding("warning", f"{text}.", f"{fix}, unless the network itself keeps others out.")
        else:
            yield Finding("fault", f"{text}, so it won't start.", f"{fix}, or listen on 127.0.0.1.")


def check_tls(state: CheckState) -> Findings:
    certificate, key = state.settings.tls_cert_file, state.settings.tls_key_file
    if not certificate:
        return
    for setting, file in (("tls_cert_file", certificate), ("tls_key_file", key)):
        if file and not (file.is_file() and os.access(file, os.R_OK)):
            yield Finding("fault", f"{file} is missing, or this user may not read it.", f"Correct {setting}.")
            return
    try:
        # Without a password, OpenSSL would stop to ask for one.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except ssl.SSLError as error:
        if error.reason == "KEY_VALUES_MISMATCH":
            yield Finding("fault", f"The key is not that of {certificate}.", "Set tls_key_file to the one that is.")
        else:
            fix = "Both must be PEM, and the key must have no password. If it is a file of its own, set tls_key_file."
            yield Finding("fault", "The certificate or its key can't be used.", fix)
    else:
        yield Finding("ok", f"{certificate} and its key match.")


def is_own(url: httpx.URL, settings: Settings) -> bool:
    """Whether a request to this URL would come to the proxy."""
    if (url.port or {"http": 80, "https": 443}[url.scheme]) != settings.port:
        return False
    ours, theirs = _addresses(settings.host), _addresses(url.host)
    if any(address.is_unspecified for address in ours | theirs):
        return any(not _try_to_listen(str(address), 0) for address in theirs)
    return bool(ours & theirs)


def _addresses(host: str) -> set[IPv4Address | IPv6Address]:
    try:
        return {ip_address(found[4][0]) for found in socket.getaddrinfo(host or "0.0.0.0", None)}
    except (OSError, UnicodeError):
        return set()


def _try_to_listen(host: str, port: int) -> OSError | None:
    try:
        listen(host, port).close()
    except OSError as error:
        return error
    return None


def _running_proxy(host: str, port: int) -> str | None:
    """Its base URL. The certificate is not verified, as nothing is sent and it need not name this address."""
    for scheme in ("http", "https"):
        url = httpx.URL(scheme=scheme, host=reachable(host), port=port)
        with (
            suppress(httpx.HTTPError),
            httpx.stream("GET", url, timeout=_SECONDS, verify=False, trust_env=False) as response,
        ):
            return str(url.join("/v1")) if next(response.iter_bytes(), b"") == GREETING.encode() else None
    return None
