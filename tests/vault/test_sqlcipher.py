import os
import stat

import pytest

from nymgate.vault import database, key
from nymgate.vault.errors import VaultError
from nymgate.vault.records import Passage
from nymgate.vault.sqlcipher import SqlCipherDatabase
from nymgate.vault.store import Vault

KEY = "ab" * 32


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "data" / "vault.db"
    vault = Vault(SqlCipherDatabase(path, KEY))
    for number in range(100):
        vault.commit("caller", f"anchor{number}", None, [Passage("plain-marker" * 40, ())], may_branch=False)
    vault.close()
    return path


def test_the_file_is_encrypted(path):
    assert not any(plain in path.read_bytes() for plain in (b"SQLite format", b"plain-marker", b"caller"))


def test_a_passphrase_may_hold_quotes(tmp_path):
    phrase = "it's a \"long\" passphrase'; --"
    digests = []
    for _ in range(2):
        vault = Vault(SqlCipherDatabase(tmp_path / "v ?#.db", phrase))
        digests.append(vault.digest("x"))
        vault.close()
    assert digests[0] == digests[1]


@pytest.mark.parametrize(
    ("damage", "secret", "message"),
    [
        (lambda data: data, "cd" * 32, "key is wrong"),
        (lambda data: b"not a vault" * 500, KEY, "damaged"),
        (lambda data: data[:20_000], KEY, "damaged"),
        (lambda data: data[:-3000] + bytes(100) + data[-2900:], KEY, "damaged"),
    ],
    ids=["wrong key", "other file", "cut short", "one bad page"],
)
def test_a_bad_start_changes_nothing(path, damage, secret, message):
    path.write_bytes(before := damage(path.read_bytes()))
    with pytest.raises(VaultError, match=message):
        SqlCipherDatabase(path, secret)
    assert path.read_bytes() == before


def test_migrations_keep_the_data_and_an_older_release_refuses_the_result(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(database, "MIGRATIONS", (*database.MIGRATIONS, ("CREATE TABLE later (x)",)))
        for _ in range(2):
            vault = Vault(SqlCipherDatabase(path, KEY))
            assert len(vault.read(vault.locate(["anchor7"]))) == 1
            vault.close()
    with pytest.raises(VaultError, match="newer nymgate"):
        SqlCipherDatabase(path, KEY)


def test_the_first_run_makes_a_private_key(tmp_path):
    file, vault = tmp_path / "config" / "vault.key", tmp_path / "data" / "vault.db"
    assert len(made := key.from_file(file, vault)) == 64
    assert key.from_file(file, vault) == made
    assert list(file.parent.iterdir()) == [file]
    assert os.name == "nt" or stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_lost_key_is_not_replaced(path, tmp_path):
    with pytest.raises(VaultError, match="its key file"):
        key.from_file(tmp_path / "vault.key", path)
    assert not (tmp_path / "vault.key").exists()


def test_the_key_may_not_live_beside_the_vault(path):
    with pytest.raises(VaultError, match="inside the data folder"):
        key.from_file(path.parent / "keys" / "vault.key", path)


def test_a_short_key_is_refused_without_being_shown():
    with pytest.raises(VaultError, match="at least 16") as caught:
        key.checked("hunter2", "the setting")
    assert "hunter2" not in str(caught.value)
