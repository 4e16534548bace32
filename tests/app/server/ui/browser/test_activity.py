"""The list of requests and conversations, and Forget."""

from nymgate.app.proxy.erasure import forget
from nymgate.vault import upkeep
from tests.rig import ANN, BEN, MAIL, assistant, eventually, user

KEYLESS = {"authorization": ""}


def test_conversations_can_be_told_apart_and_requests_lead_to_them(proxy, visit):
    proxy.chat(MAIL, "Отчёт".encode(), headers=KEYLESS)
    proxy.chat([user(ANN), assistant("Who?"), user(f"{ANN}, I said, {ANN}")], headers=KEYLESS)
    for _ in range(3):
        proxy.get("/v1/models")
    tab = visit(proxy)
    tab.click("#tab-activity")
    tab.expect("#conversations .link").to_have_text([ANN, "Отчёт"])
    tab.expect("#conversations mark").to_have_text([ANN, MAIL])
    tab.expect("#request-rows .link").to_have_text([ANN, "Отчёт"])
    assert tab.text_content("#request-rows mark") in ("Person × 1", "Имя × 1")

    tab.click("#request-rows .link >> nth=1")
    tab.expect("#details-values li").to_have_text(f"[EMAIL_1]{MAIL}")
    tab.fill("#details-title", "March")
    tab.keyboard.press("Enter")
    tab.expect("#conversations .link").to_have_text([ANN, "March"])

    proxy.chat(BEN, headers=KEYLESS)
    tab.expect("#request-rows tr").to_have_count(3)
    tab.expect("#request-rows .link >> nth=2").to_be_focused()


def test_conversations_past_the_newest_hundred_are_reached(proxy, visit):
    vault = proxy.service.masker.vault
    for number in range(103):
        vault.commit(vault.caller(""), str(number), None, [], may_branch=False, name=f"chat {number}")
    tab = visit(proxy)
    tab.click("#tab-activity")
    tab.expect("#conversations li").to_have_count(100)
    tab.click("#older")
    tab.expect("#conversations .link >> nth=102").to_have_text("chat 0")
    tab.expect("#older").to_be_hidden()


def test_forget_tells_of_other_conversations_that_hold_the_values(proxy, visit):
    for edit in ("Greet", "Thank", "Warn"):
        proxy.chat(f"{edit} {ANN}", headers=KEYLESS)
    tab, answers = visit(proxy), [True, False, True, True]
    tab.on("dialog", lambda dialog: dialog.accept() if answers.pop(0) else dialog.dismiss())
    tab.click("#tab-activity")
    tab.click("#conversations .end >> nth=0")
    tab.expect("#toast").to_have_text(tab.say("stillHeld", 2))
    tab.expect("#conversations li").to_have_count(2)
    tab.click("#conversations .end >> nth=0")
    tab.expect("#toast").to_have_text(tab.say("forgottenAll"))
    tab.expect("#conversations li").to_have_count(0)


def test_forgetting_the_open_conversation_leaves_nothing_of_it(proxy, visit):
    tab = visit(proxy)
    tab.send(f"Greet {ANN}")
    tab.write(f"Thank {ANN}")
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.click("#show-details")
    tab.click("#details-forget")
    tab.expect("#chats li, #thread .turn").to_have_count(0)
    assert "Annika" not in tab.content() + tab.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_an_open_tab_does_not_write_an_erased_title_back(proxy, visit):
    tab, vault = visit(proxy), proxy.service.masker.vault
    tab.send(f"Greet {ANN}")
    tab.expect("#chats span").to_have_text(f"Greet {ANN}")
    assert eventually(lambda: upkeep.conversations(vault)[0].title)
    forget(vault, value=ANN)
    tab.evaluate("async () => (await import('./conversation.js')).load()")
    assert (tab.input_value("#title"), upkeep.conversations(vault)[0].title) == ("", "")
