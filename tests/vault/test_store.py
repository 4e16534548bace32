import pytest

from nymgate.types import Mention, Placeholder
from nymgate.vault.errors import Conflict
from nymgate.vault.records import Mark, Passage
from nymgate.vault.sqlcipher import SqlCipherDatabase
from nymgate.vault.store import Vault


@pytest.fixture
def vault(tmp_path):
    vault = Vault(SqlCipherDatabase(tmp_path / "vault.db", "ab" * 32))
    yield vault
    vault.close()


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
