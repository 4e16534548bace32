"""`data/schema-1.db` was written by the first release, under the key below."""

import shutil
from contextlib import closing
from pathlib import Path

import nymgate
from nymgate.vault import database
from nymgate.vault.callers import Keys
from nymgate.vault.corrections import CorrectionStore
from nymgate.vault.records import Passage
from nymgate.vault.sqlcipher import SqlCipherDatabase
from nymgate.vault.store import Vault

KEY = "ab" * 32


def test_a_vault_of_the_first_release_opens_whole_and_goes_on(tmp_path):
    (tmp_path / "data").mkdir()
    file = shutil.copy(Path(__file__).parent / "data" / "schema-1.db", tmp_path / "data" / "vault.db")
    with nymgate.Gate(vault_key=KEY, retention_days=0, detectors=["rules"]) as gate:
        restored = gate.restore("Письмо для [PERSON_1]: [EMAIL_2], [EMAIL_1]", conversation="letter")
        assert restored == "Письмо для Зимина Олега Ильича: o.zimin@example.org, [EMAIL_1]"
        assert gate.mask("Зимину, b@example.org", conversation="letter") == "[PERSON_1], [EMAIL_3]"
    with closing(Vault(SqlCipherDatabase(file, KEY))) as vault:
        assert [(key.name, key.policy, is_active) for key, is_active in Keys(vault).all()] == [("ann", "hr", True)]


def test_either_database_is_migrated_from_the_first_schema(connect, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(database, "MIGRATIONS", database.MIGRATIONS[:1])
        position = Vault(connect()).commit("caller", "anchor", None, [Passage("kept", ())], may_branch=False)
    vault = Vault(connect())
    added = CorrectionStore(vault).add("caller", "mask", "PERSON", "Ann")
    assert CorrectionStore(vault).all("caller") == [added]
    assert vault.read(position) == [Passage("kept", ())]
