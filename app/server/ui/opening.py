"""Makes the link to a running proxy's page, and hands it to a browser."""

import html
import ssl
import tempfile
import webbrowser
from contextlib import closing
from pathlib import Path

import httpx
import platformdirs

from nymgate.app.address import origin_of
from nymgate.app.masking.storage import open_vault
from nymgate.app.server.ui import tokens
from nymgate.app.server.ui.paths import API, ROOT
from nymgate.app.settings import Settings
from nymgate.types import NymgateError
from nymgate.vault.callers import Keys


def link(settings: Settings) -> str:
    """The token is in the fragment, which a browser sends nowhere. A gateway with keys or sign-in needs none."""
    origin = origin_of(settings.host, settings.port, is_tls=bool(settings.tls_cert_file))
    status = _status(settings, origin, ROOT)
    if status != 200:
        raise NymgateError(f"{origin} has no page (HTTP {status}). If that is nymgate, check its setting ui.")
    with closing(open_vault(settings)) as vault:
        if settings.oidc or Keys(vault).all():
            return origin + ROOT
        token = tokens.issue(vault)
    if _status(settings, origin, f"{API}session", token) == 401:
        raise NymgateError(f"The proxy at {origin} uses another vault. Run this with the settings that it has.")
    return f"{origin}{ROOT}#token={token}"


def browse(link: str) -> bool:
    """Other users can read a browser's command line, so it gets a private file that leads on to the link."""
    folder = platformdirs.user_cache_path("nymgate", False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=folder, delete=False) as file:
            file.write(f'<!doctype html><meta http-equiv="refresh" content="0;url={html.escape(link)}">')
        return webbrowser.open(Path(file.name).replace(folder / "page.html").resolve().as_uri())
    except (OSError, webbrowser.Error):
        return False


def _status(settings: Settings, origin: str, path: str, token: str = "") -> int:
    try:
        headers = {tokens.HEADER: token}
        return httpx.get(origin + path, headers=headers, verify=_trust(settings), trust_env=False).status_code
    except (httpx.HTTPError, OSError):
        raise NymgateError(
            f"No proxy answers at {origin}. Start one with `nymgate serve`, or give its --port or --config."
        ) from None


def _trust(settings: Settings) -> ssl.SSLContext:
    """The proxy's own certificate, whatever name it is made out to."""
    context = ssl.create_default_context(cafile=settings.tls_cert_file)
    context.check_hostname = False
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    return context
