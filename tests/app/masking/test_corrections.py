from contextlib import closing
from dataclasses import replace

import pytest

import nymgate
from nymgate import caches
from nymgate.app.failure import Failure
from nymgate.app.proxy.erasure import forget
from nymgate.app.visit import Visit, credential_of
from nymgate.vault.callers import Key
from nymgate.vault.corrections import CorrectionStore
from nymgate.vault.sqlcipher import SqlCipherDatabase, back_up
from nymgate.vault.store import Vault
from tests.rig import ANN, MAIL, assistant, content_of, user

pytestmark = pytest.mark.usefixtures("either_store")

OWNER = Visit()
CARD = "4929 1234 5678 9015"


def keyed(proxy, name, policy=None):
    key = Key(name, policy)
    return proxy.service.keys.create(key), Visit(credential=credential_of(key), key=key)


def test_a_missed_value_is_masked_from_the_next_request_in_history_and_other_cases_too(proxy, upstream):
    first = "Скучаю по Жужелице"
    proxy.chat(first)
    assert upstream.texts == [first]
    proxy.service.corrections.add(OWNER, "mask", "Жужелице", "PERSON")
    reply = proxy.chat([user(first), assistant(first), user("Где Жужелица?")], key="any client's key")
    assert upstream.texts == ["Скучаю по [PERSON_1]"] * 2 + ["Где [PERSON_1]?"]
    assert content_of(reply) == "Где Жужелица?"
    with nymgate.Gate() as gate:
        assert gate.mask(first, conversation="c") == "Скучаю по [PERSON_1]"


def test_a_false_alarm_is_allowed_in_a_running_conversation_until_that_is_undone(proxy, upstream):
    text = f"{ANN}, {MAIL}"
    proxy.chat(text, conversation="c")
    correction = proxy.service.corrections.add(OWNER, "allow", ANN, "PERSON")
    proxy.chat(text, conversation="c")
    assert upstream.texts == [f"{ANN}, [EMAIL_1]"]
    proxy.service.corrections.remove(OWNER, correction.id)
    proxy.chat(text, conversation="c")
    assert upstream.texts == ["[PERSON_1], [EMAIL_1]"]


def test_a_reply_that_is_all_that_a_client_keeps_follows_the_corrections(proxy, upstream):
    corrections, text = proxy.service.corrections, f"{ANN} и Жужелица, {MAIL}"
    proxy.chat(ANN, conversation="c")
    allowed = corrections.add(OWNER, "allow", ANN, "PERSON")
    history = [assistant(content_of(proxy.chat(text, conversation="c"))), user("Go on")]
    proxy.chat(history, conversation="c")
    assert upstream.texts[0] == f"{ANN} и Жужелица, [EMAIL_1]"
    corrections.remove(OWNER, allowed.id)
    corrections.add(OWNER, "mask", "Жужелица", "PERSON")
    proxy.chat(history, conversation="c")
    assert upstream.texts[0] == "[PERSON_1] и [PERSON_2], [EMAIL_1]"


def test_the_later_correction_of_a_value_replaces_the_earlier(proxy):
    corrections = proxy.service.corrections
    corrections.add(OWNER, "allow", "Blue Heron", "ORG")
    later = corrections.add(OWNER, "mask", " blue  heron ", "ORG")
    assert corrections.all(OWNER) == [later]


def test_always_masked_outranks_what_the_settings_allow_or_keep(start, upstream):
    proxy = start(allow=["Acme"])
    proxy.service.corrections.add(OWNER, "mask", "Acme", "ORG")
    proxy.service.corrections.add(OWNER, "mask", "Otley", "LOCATION")
    proxy.chat("Acme of Otley")
    assert upstream.texts == ["[ORG_1] of [ID_1]"]


def test_each_gateway_key_has_its_own_on_every_replica(start, upstream):
    proxy, replica = start(), start()
    (mine, me), (theirs, them) = keyed(proxy, "me"), keyed(proxy, "them")
    correction = proxy.service.corrections.add(me, "allow", ANN, "PERSON")
    for key, sent in [(mine, ANN), (theirs, "[PERSON_1]")]:
        replica.chat(ANN, key=key)
        assert upstream.texts == [sent]
    assert proxy.service.corrections.all(them) == []
    assert not proxy.service.corrections.remove(them, correction.id)


def test_a_keys_corrections_hold_for_its_users_and_a_users_for_that_user(start, upstream):
    proxy = start(user_header="x-user")
    corrections, (token, front_end) = proxy.service.corrections, keyed(proxy, "chat")
    ann = replace(front_end, credential=f"{front_end.credential}\nann")
    of_the_key = corrections.add(front_end, "mask", "Kestrel", "ORG")
    corrections.add(ann, "mask", "Osprey", "ORG")
    assert corrections.add(ann, "allow", "Kestrel", "ORG").state == "overruled"
    assert (corrections.remove(ann, of_the_key.id), corrections.inherited(ann)) == (False, 1)
    for name, sent in [("ann", "[ORG_1], [ORG_2]"), ("ben", "[ORG_1], Osprey")]:
        proxy.chat("Kestrel, Osprey", key=token, headers={"x-user": name})
        assert upstream.texts == [sent]


def test_corrections_outlast_the_first_gateway_key(proxy, upstream):
    corrections = proxy.service.corrections
    made = corrections.add(OWNER, "mask", "Kestrel", "ORG")
    (_, first), (token, later) = keyed(proxy, "first"), keyed(proxy, "later")
    proxy.chat("Kestrel", key=token)
    assert upstream.texts == ["[ORG_1]"]
    assert (corrections.all(later), corrections.inherited(later), corrections.all(first)) == ([], 1, [made])
    assert [corrections.remove(visit, made.id) for visit in (later, first)] == [False, True]


def test_undoing_an_allow_brings_back_the_mask_however_often_it_is_undone(proxy, upstream):
    corrections = proxy.service.corrections
    masked = corrections.add(OWNER, "mask", "Grafana", "ORG")
    allowed = corrections.add(OWNER, "allow", "Grafana", "ORG")
    assert corrections.add(OWNER, "allow", "grafana", "ORG") == allowed
    proxy.chat("Ask Grafana")
    assert (upstream.texts, allowed.replaces) == (["Ask Grafana"], "mask")
    assert [corrections.remove(OWNER, allowed.id) for _ in range(2)] == [True, False]
    proxy.chat("Ask Grafana")
    assert (upstream.texts, corrections.all(OWNER)) == (["Ask [ORG_1]"], [masked])


@pytest.mark.parametrize("name", ["c", None])
@pytest.mark.parametrize("is_cached", [True, False])
def test_undoing_a_mask_takes_effect_in_a_running_conversation(proxy, upstream, name, is_cached):
    made, first = proxy.service.corrections.add(OWNER, "mask", "Grafana", "ORG"), f"{ANN} runs Grafana"
    reply = content_of(proxy.chat(first, name))
    proxy.service.corrections.remove(OWNER, made.id)
    if not is_cached:
        caches.clear_all()
    proxy.chat([user(first), assistant(reply), user("Is Grafana up, Annika?")], name)
    assert upstream.texts[::2] == ["[PERSON_1] runs Grafana", "Is Grafana up, [PERSON_1]?"]


def test_a_masked_word_stays_masked_inside_an_allowed_phrase_and_the_list_says_so(proxy, upstream):
    corrections = proxy.service.corrections
    corrections.add(OWNER, "allow", "Blue Heron", "ORG")
    corrections.add(OWNER, "mask", "Heron", "ORG")
    proxy.chat("At Blue Heron")
    assert upstream.texts == ["At Blue [ORG_1]"]
    assert [it.state for it in corrections.all(OWNER)] == ["active", "overruled"]


def test_the_list_says_when_the_policy_no_longer_permits_an_allow(start):
    before, after = (start(policies={"lab": {"may_allow": may}}) for may in (True, False))
    _, chemist = keyed(before, "chemist", "lab")
    assert before.service.corrections.add(chemist, "allow", ANN, "PERSON").state == "active"
    assert [it.state for it in after.service.corrections.all(chemist)] == ["not_permitted"]


def test_nobody_allows_what_the_operator_forbids(start, upstream):
    settings = {"types": {"CARD": "redact"}, "policies": {"hr": {}, "lab": {"may_allow": True}}}
    proxy = start(**settings)
    (_, clerk), (key, chemist) = keyed(proxy, "clerk", "hr"), keyed(proxy, "chemist", "lab")
    with pytest.raises(Failure, match="may_allow"):
        proxy.service.corrections.add(clerk, "allow", ANN, "PERSON")
    with pytest.raises(Failure, match="redact CARD"):
        proxy.service.corrections.add(chemist, "allow", CARD, "CARD")
    for value in (ANN, CARD):
        proxy.service.corrections.add(chemist, "allow", value, "PERSON")
    for running, sent in [(proxy, ANN), (start(**settings, ui=False), "[PERSON_1]")]:
        running.chat(f"{ANN}, {CARD}", key=key)
        assert upstream.texts == [f"{sent}, [REDACTED_CARD]"]


@pytest.mark.parametrize(
    ("action", "text", "kind"),
    [
        ("mask", " - ", "ID"),
        ("mask", "a b " * 20, "ID"),
        ("mask", "Ann", "<b>"),
        ("mask", "Ann", "TEXT"),
        ("x", "Ann", "ID"),
    ],
)
def test_a_bad_correction_is_refused(proxy, action, text, kind):
    with pytest.raises(Failure, match="A correction needs"):
        proxy.service.corrections.add(OWNER, action, text, kind)


def test_corrections_are_backed_up_and_erased_with_their_value_or_their_caller(proxy, tmp_path):
    corrections, vault = proxy.service.corrections, proxy.service.masker.vault
    _, me = keyed(proxy, "me")
    listed = [corrections.add(me, "mask", value, "PERSON") for value in ("Жужелица", ANN)]
    back_up(vault.database, tmp_path / "copy.db", "cd" * 32)
    with closing(Vault(SqlCipherDatabase(tmp_path / "copy.db", "cd" * 32))) as copy:
        assert CorrectionStore(copy).all(copy.caller(me.credential)) == [it[:4] for it in listed[::-1]]
    forget(vault, value="Thorvald")
    assert corrections.all(me) == listed[:1]
    forget(vault, caller="me")
    assert corrections.all(me) == []
