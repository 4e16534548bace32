#!/usr/bin/env python3
"""Exits with 0 if the proxy in this container answers 200 at the given path, /readyz by default."""

import os
import ssl
import sys
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection


def status(path: str) -> int | None:
    host = os.environ.get("NYMGATE_HOST", "127.0.0.1")
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    port = int(os.environ.get("NYMGATE_PORT", "8787"))
    # The certificate names the public host, and nothing is sent that needs protecting.
    unverified = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    unverified.check_hostname, unverified.verify_mode = False, ssl.CERT_NONE
    # Trying both is cheaper than importing nymgate, at every probe, to learn whether TLS is on.
    for connection in HTTPConnection(host, port, timeout=4), HTTPSConnection(host, port, timeout=4, context=unverified):
        with closing(connection), suppress(OSError, HTTPException):
            connection.request("GET", path)
            return connection.getresponse().status
    return None


if __name__ == "__main__":
    answer = status(sys.argv[1] if len(sys.argv) > 1 else "/readyz")
    if answer != 200:
        sys.exit(f"nymgate answers {answer}." if answer else "nymgate does not answer.")
