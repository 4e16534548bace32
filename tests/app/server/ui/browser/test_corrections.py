"""Masking a missed value, allowing a false alarm, and undoing either."""

import re

from nymgate.vault.callers import Key
from tests.rig import ANN, MAIL


def test_corrections_by_mouse_and_keyboard_hold_for_clients(proxy, visit, upstream):
    tab, text = visit(proxy), f"Kestrel 😀 {ANN} at {MAIL}"
    tab.write(text)
    tab.dblclick("#original", position={"x": 30, "y": 16})
    tab.expect("#missed-text").to_have_value("Kestrel")
    tab.select_option("#missed-kind", "ORG")
    tab.press("#missed-text", "Enter")
    tab.expect("#sent").to_have_text("[ORG_1] 😀 [PERSON_1] at [EMAIL_1]")

    tab.press("#original", "ArrowLeft")
    tab.expect("#value-reason").to_have_text(re.compile("an e-mail address|адрес электронной почты"))
    tab.keyboard.press("Enter")
    tab.keyboard.press("Enter")
    tab.expect("#sent").to_have_text(f"[ORG_1] 😀 [PERSON_1] at {MAIL}")
    tab.expect("#original").to_be_focused()
    proxy.chat(text)
    assert upstream.texts == [tab.text_content("#sent")]

    tab.press("#tab-chat", "ArrowLeft")
    tab.get_by_role("button", name=f"{tab.say('undo')}: {MAIL}").dblclick(delay=400)
    tab.expect("#sent").to_contain_text("[EMAIL_1]")
    tab.expect("#correction-list li").to_have_text([re.compile("Kestrel")])


def test_undo_brings_back_what_a_correction_replaced_and_holds_in_a_running_conversation(proxy, visit, call, upstream):
    call(proxy, "correct", {"action": "mask", "text": "Grafana", "kind": "ORG"})
    tab = visit(proxy)
    tab.send("Open Grafana")
    tab.write("Close Grafana")
    tab.click("#original mark")
    tab.click("#allow")
    tab.expect("#sent").to_have_text("Close Grafana")
    tab.click("#toast button")
    tab.expect("#sent").to_have_text("Close [ORG_1]")
    tab.click("#tab-corrections")
    tab.expect("#correction-list li").to_contain_text(tab.say("isMasked"))
    tab.press("#correction-list button", "Enter")
    tab.expect("#correction-list").to_be_focused()
    tab.click("#tab-chat")
    tab.expect("#sent").to_have_text("Close Grafana")
    tab.send("Close Grafana")
    assert upstream.texts[-1] == "Close Grafana"


def test_the_list_says_what_really_happens_and_a_revoked_key_loses_it(start, visit, call):
    before = start(policies={"staff": {"may_allow": True}})
    key = before.service.keys.create(Key("ann", "staff"))
    for action, text in [("mask", "Kestrel"), ("allow", "Kestrel Park")]:
        call(before, "correct", {"action": action, "text": text, "kind": "ORG"}, key=key)
    tab = visit(before, f"key={key}", refusals=[401])
    tab.write("In Kestrel Park")
    tab.expect("#sent").to_have_text("In [ORG_1] Park")
    tab.click("#tab-corrections")
    tab.expect("#correction-list li").to_contain_text([tab.say("allowOverruled"), tab.say("isMasked")])

    tab = visit(start(policies={"staff": {"may_allow": False}}), f"key={key}", refusals=[401])
    tab.write(ANN)
    tab.click("#original mark")
    tab.expect("#allow-forbidden").to_be_visible()
    tab.expect("#allow").to_be_hidden()
    tab.click("#tab-corrections")
    tab.expect("#correction-list li").to_contain_text([tab.say("allowNotPermitted"), tab.say("isMasked")])

    before.service.keys.revoke("ann")
    tab.expect("#needs-key").to_be_visible()
    assert not re.search("Kestrel|Annika", tab.content())
