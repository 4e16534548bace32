from nymgate.vault import sqlcipher, transcripts, upkeep
from nymgate.vault.database import copy
from nymgate.vault.store import Vault
from tests.vault.conftest import KEY


def message(*texts):
    return {"role": "user", "pieces": [{"text": text} for text in texts]}


def conversation_with(vault, anchor, *messages):
    key = vault.commit("caller", anchor, None, [], may_branch=False).conversation
    for it in messages:
        transcripts.append(vault, key, it)
    return key


def test_messages_come_back_in_order_and_go_with_their_conversation(vault):
    messages = [message("Ask ", "Zoya"), message("Привет"), message("")]
    key = conversation_with(vault, "a", *messages)
    assert transcripts.read(vault, key) == messages
    upkeep.forget(vault, [key])
    transcripts.append(vault, key, message("a reply that was still under way"))
    assert transcripts.read(vault, key) == []


def test_erasing_a_value_deletes_the_messages_that_surround_it(vault):
    held = conversation_with(vault, "a", message("Hello"), message("Ask Zo", "ya"))
    other = conversation_with(vault, "b", message("Hello"))
    assert upkeep.erase(vault, lambda text: "Zoya" in text) == 1
    assert (transcripts.read(vault, held), transcripts.read(vault, other)) == ([], [message("Hello")])


def test_messages_outlast_a_backup_a_move_and_a_new_key(vault, connect, tmp_path):
    key = conversation_with(vault, "a", message("Ask Zoya"), message("Привет"))
    sqlcipher.back_up(vault.database, backup := tmp_path / "backup.db", KEY)
    upkeep.forget(vault, [key])
    with sqlcipher.snapshot(backup, KEY) as source:
        copy(source, vault.database)
    vault.database.rekey("cd" * 32)
    assert transcripts.read(Vault(connect("cd" * 32)), key) == [message("Ask Zoya"), message("Привет")]


def test_expiry_deletes_messages(vault):
    key = conversation_with(vault, "a", message("Ask Zoya"))
    assert (upkeep.expire(vault, -1), transcripts.read(vault, key)) == (1, [])
