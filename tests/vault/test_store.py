"""The contract that both databases keep."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from nymgate.types import Mention, NymgateError, Placeholder
from nymgate.vault import callers, upkeep
from nymgate.vault.callers import Key, Keys, OverLimit
from nymgate.vault.database import copy
from nymgate.vault.errors import Conflict, VaultError, WrongKey
from nymgate.vault.records import Mark, Passage
from nymgate.vault.sqlcipher import SqlCipherDatabase, back_up
from nymgate.vault.store import Vault

OTHER_KEY = "cd" * 32


def commit(vault, anchor, base, name, may_branch=True):
    return vault.commit("caller", anchor, base, [Passage(name, ())], may_branch=may_branch)


def names(vault, position, after=0):
    return [passage.digest for passage in vault.read(position, after)]


def test_a_passage_comes_back_whole(vault):
    marks = (
        Mark(3, 8, "[PERSON_1]", Placeholder("PERSON", 1), Mention("Ёлкин", "\x02От ", ".\x02", "\\u0401лкин")),
        Mark(9, 25, "[REDACTED_CARD]", Placeholder("CARD", 0), None),
    )
    passage = Passage("digest", marks, True, "print", "masked", (Placeholder("EMAIL", 4),))
    assert vault.read(vault.commit("caller", "a", None, [passage], may_branch=False)) == [passage]


def test_the_last_known_anchor_wins(vault):
    second = commit(vault, "b", commit(vault, "a", None, "one"), "two")
    assert vault.locate(["a", "b", *map(str, range(500))]) == second
    assert vault.locate(["c"]) is None
    assert names(vault, second, after=1) == ["two"]


def test_a_branch_holds_only_its_ancestors(vault):
    root = commit(vault, "a", None, "root")
    left, right = commit(vault, "b", root, "left"), commit(vault, "c", root, "right")
    assert left.conversation == root.conversation != right.conversation
    assert (names(vault, left), names(vault, right)) == (["root", "left"], ["root", "right"])


def test_a_named_conversation_takes_no_stale_commit(vault):
    first = commit(vault, "name", None, "one", may_branch=False)
    second = commit(vault, "name", first, "two", may_branch=False)
    for stale in (None, first):
        with pytest.raises(Conflict):
            commit(vault, "name", stale, "late", may_branch=False)
    assert names(vault, vault.locate(["name"])) == ["one", "two"] == names(vault, second)


def test_digests_tell_their_parts_apart(vault):
    assert vault.digest("ab", "c") != vault.digest("a", "bc")


def test_simultaneous_commits_to_one_name_form_one_log(connect):
    replicas = [Vault(connect()), Vault(connect())]

    def append(number):
        vault = replicas[number % 2]
        while True:
            with suppress(Conflict):
                return commit(vault, "name", vault.locate(["name"]), str(number), may_branch=False)

    with ThreadPoolExecutor(6) as pool:
        positions = list(pool.map(append, range(30)))
    assert sorted(position.number for position in positions) == list(range(1, 31))
    assert len(upkeep.conversations(replicas[0])) == 1


def test_a_wrong_key_is_refused(vault, connect):
    with pytest.raises(WrongKey):
        connect(OTHER_KEY)


def test_forgetting_removes_records_and_anchors(vault):
    gone = vault.commit("ann", "a", None, [Passage("one", ())], may_branch=False, name="Ёлка")
    vault.commit("ben", "b", None, [], may_branch=False)
    assert [(it.id, it.name) for it in upkeep.conversations(vault, "an")] == [(gone.conversation, "Ёлка")]
    assert upkeep.forget(vault, [gone.conversation, "unknown"]) == 1
    assert (vault.locate(["a"]), len(upkeep.conversations(vault))) == (None, 1)
    with pytest.raises(Conflict):
        commit(vault, "c", gone, "late")


def test_only_idle_conversations_expire(vault, monkeypatch):
    old, resumed = commit(vault, "old", None, "x"), commit(vault, "resumed", None, "x")
    later = time.time() + 100
    monkeypatch.setattr(time, "time", lambda: later)
    commit(vault, "resumed", resumed, "y")
    assert upkeep.expire(vault, 50) == 1
    assert old.conversation not in [it.id for it in upkeep.conversations(vault)]


def test_erasing_a_value_keeps_the_others_and_its_number(vault):
    ann, mail = Placeholder("PERSON", 1), Placeholder("EMAIL", 1)
    marks = (
        Mark(0, 7, "[PERSON_1]", ann, Mention("Ann Lee")),
        Mark(9, 12, "[PERSON_1]", ann, Mention("Ann")),
        Mark(20, 26, "[EMAIL_1]", mail, Mention("x@y.uk", "ask Lee at ")),
    )
    before = vault.commit("caller", "a", None, [Passage("text", marks)], may_branch=False)
    untouched = commit(vault, "b", None, "other")
    assert upkeep.erase(vault, lambda text: "Lee" in text) == 1
    [passage] = vault.read(after := vault.locate(["a"]))
    assert ([mark.mention for mark in passage.marks], passage.reserved) == ([Mention("x@y.uk")], (ann,))
    assert after.conversation != before.conversation
    assert passage.digest != "text"
    assert vault.locate(["b"]) == untouched


def fill(vault):
    """More records than one page of a copy, a key, and what to compare them by."""
    position = None
    for number in range(12):
        position = commit(vault, f"a{number}", position, str(number))
    token = Keys(vault).create(Key("ann"))
    return lambda it: (names(it, it.locate(["a11"])), it.digest("x"), Keys(it).look_up(token), upkeep.conversations(it))


def test_a_backup_moves_back_whole(connect, tmp_path, monkeypatch):
    monkeypatch.setattr("nymgate.vault.database._PAGE", 5)
    vault = Vault(connect())
    contents = fill(vault)
    expected = contents(vault)
    back_up(vault.database, tmp_path / "backup.db", OTHER_KEY)
    with closing(SqlCipherDatabase(tmp_path / "backup.db", OTHER_KEY)) as backup:
        with pytest.raises(VaultError, match="not empty"):
            copy(backup, vault.database)
        with vault.database.transaction(writes=True) as execute:
            execute("DELETE FROM conversations")
            execute("DELETE FROM keys")
        copy(backup, vault.database)
    assert contents(Vault(connect())) == expected
    with pytest.raises(VaultError, match="never overwrites"):
        back_up(vault.database, tmp_path / "backup.db", OTHER_KEY)


def test_a_new_key_opens_everything_and_the_old_one_nothing(vault, connect):
    contents = fill(vault)
    expected = contents(vault)
    vault.database.rekey(OTHER_KEY)
    assert contents(Vault(connect(OTHER_KEY))) == expected
    with pytest.raises(WrongKey):
        connect()


def test_a_running_process_never_writes_under_an_old_key(vault, connect):
    other = connect()
    with suppress(VaultError):  # SQLCipher refuses while the file is in use
        other.rekey(OTHER_KEY)
        with pytest.raises(VaultError, match="key was changed"):
            commit(vault, "a", None, "late")
        return
    assert names(vault, commit(vault, "a", None, "fine")) == ["fine"]


def test_keys_are_required_once_one_has_existed(vault):
    keys = Keys(vault)
    assert keys.look_up("anything") == (None, False)
    token = keys.create(key := Key("ann", policy="hr"))
    assert (keys.look_up(token), keys.look_up("anything")) == ((key, True), (None, True))
    with pytest.raises(NymgateError, match="exists"):
        keys.create(Key("ann"))
    keys.revoke("ann")
    assert (keys.look_up(token), keys.all()) == ((None, True), [(key, False)])
    assert keys.look_up(keys.create(Key("ann")))[0].id != key.id


@pytest.mark.parametrize("limit", ["requests_a_minute", "concurrency"])
def test_limits_hold_across_replicas(connect, limit):
    replicas = [Keys(Vault(connect())), Keys(Vault(connect()))]
    replicas[0].create(key := Key("ann", **{limit: 5}))

    def lease(number):
        with suppress(OverLimit):
            return replicas[number % 2].lease(key.limit)

    with ThreadPoolExecutor(8) as pool:
        granted = list(filter(None, pool.map(lease, range(24))))
    assert len(granted) == 5
    replicas[1].release(granted[0])
    assert bool(lease(0)) == (limit == "concurrency")


def test_a_lease_lapses_unless_it_is_renewed(vault, monkeypatch):
    keys, start = Keys(vault), time.time()
    keys.create(key := Key("ann", concurrency=2))
    kept, _ = keys.lease(key.limit), keys.lease(key.limit)
    monkeypatch.setattr(time, "time", lambda: start + callers.LEASE_SECONDS - 5)
    keys.renew(kept)
    monkeypatch.setattr(time, "time", lambda: start + callers.LEASE_SECONDS + 10)
    keys.lease(key.limit)
    with pytest.raises(OverLimit):
        keys.lease(key.limit)
