#!/usr/bin/env python3
"""Waits until the gateway has a key.

The chart runs this before the proxy, which would refuse to start. That leaves a running container in which to make the
first key, so that it goes to the operator's terminal and not to a pod's log.
"""

import signal
import sys
import time

from nymgate.app.masking.storage import open_vault
from nymgate.app.settings import load_settings
from nymgate.types import NymgateError
from nymgate.vault.callers import Keys


def wait() -> None:
    settings = load_settings()
    keys = Keys(open_vault(settings))
    if settings.allow_anonymous or settings.oidc or keys.all():
        return
    print("Waiting for the first key. Run in this container: nymgate keys create NAME --admin")
    while not keys.all():
        time.sleep(1)
    time.sleep(3)  # leaving ends every process in the container, and the key may not be printed yet


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # process 1 ignores a signal that it has no handler for
    try:
        wait()
    except NymgateError as error:
        sys.exit(str(error))
