"""Logging that can't repeat what a user wrote."""

import logging
import re
import traceback

from nymgate.types import NymgateError

log = logging.getLogger("nymgate")

_UPGRADE_ADVICE = re.compile("Unsupported upgrade request|No supported WebSocket library")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def configure(level: str) -> None:
    """Only nymgate's own logger follows `level`: libraries log headers and bodies when debugging."""
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s", datefmt="%H:%M:%S")
    log.setLevel(level.upper())
    # uvicorn advises installing a library whenever a client tries a WebSocket, which is refused on purpose.
    logging.getLogger("uvicorn.error").addFilter(lambda record: not _UPGRADE_ADVICE.match(str(record.msg)))


def log_failure(error: BaseException) -> None:
    """Our own messages are safe. Any other may quote the text, so only its type and place are logged."""
    if isinstance(error, NymgateError):
        log.warning("%s", error)
    else:
        log.error("%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)).rstrip())


def printable(text: str) -> str:
    """Text that can't steer a terminal."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text.replace("\r\n", "\n"))
