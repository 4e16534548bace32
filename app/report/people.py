"""Names the people in a report. The audit log knows a front end's users only by a keyed hash of their ids."""

import csv
from collections.abc import Mapping
from pathlib import Path

from nymgate.app.files.plain import decode
from nymgate.app.proxy.erasure import user_digests
from nymgate.vault.store import Vault


def read_users(file: Path, vault: Vault) -> dict[str, str]:
    """Maps hashes to names, from a table with a row for each user.

    Every cell is tried as the id, so headers and the order of columns don't matter. The name is the first other cell.
    """
    lines = decode(file.read_bytes())[0].splitlines()
    delimiter = max("\t;,", key=lambda sign: sum(sign in line for line in lines))
    names: dict[str, str] = {}
    for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
        cells = [cell.strip() for cell in row if cell.strip()]
        for cell in cells:
            name = next((other for other in cells if other != cell), cell)
            names |= dict.fromkeys(user_digests(vault, cell), name)
    return names


def name_of(key: str | None, caller: str | None, users: Mapping[str, str]) -> str:
    owner, _, user = (caller or "").partition(".")
    if user:
        return users.get(user, f"user {user[:8]}")
    return key or (f"caller {owner[:8]}" if owner else "not identified")
