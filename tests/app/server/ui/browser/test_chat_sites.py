"""Copying a text for an outside chat site, and pasting its answer back."""

import pytest

from nymgate.vault import upkeep
from tests.rig import ANN, BEN

DEBT, ANSWER = f"{ANN} owes {BEN} £400", "[PERSON_1] owes [PERSON_2] £400"


def test_the_numbering_outlasts_a_reload_a_clear_a_file_a_key_and_the_tab(proxy, visit):
    tab = visit(proxy)
    assert tab.copy(DEBT).startswith(f"{ANSWER}\n\n{proxy.service.settings.instruction}")
    tab.reload()
    tab.set_input_files("#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": BEN.encode()})
    tab.expect("#sent").to_have_text("[PERSON_2]")
    tab.click("#clear")
    tab.use_key("sk-one")
    tab.expect("#open-key").to_have_text(tab.say("keyIsSet"))
    assert tab.copy(f"{BEN} asks {ANN}").startswith("[PERSON_2] asks [PERSON_1]\n")
    tab = visit(proxy)
    tab.paste(ANSWER)
    tab.expect_reply(DEBT)
    tab.expect("#thread .turn").to_have_count(3)
    assert "Annika" not in tab.evaluate("JSON.stringify([localStorage, sessionStorage, location.href])")


def test_an_answer_that_fits_two_conversations_is_not_restored_until_one_is_chosen(proxy, visit):
    tab = visit(proxy)
    tab.copy(DEBT)
    tab.click("#new-chat")
    tab.copy(f"{BEN} asks {ANN}")
    tab.paste(ANSWER)
    tab.expect("#candidates .text").to_have_text([f"{BEN} owes {ANN} £400", DEBT])
    tab.expect("#thread .assistant").to_have_count(0)
    tab.get_by_role("button", name=tab.say("restoreIn", DEBT)).click()
    tab.expect("#title").to_have_value(DEBT)
    tab.expect_reply(DEBT)


def test_a_conversation_that_has_left_the_vault_does_not_start_again_unnoticed(proxy, visit):
    tab, vault = visit(proxy), proxy.service.masker.vault
    tab.copy(DEBT)
    upkeep.forget(vault, [it.id for it in upkeep.conversations(vault)])
    tab.write(BEN)
    tab.click("#copy")
    tab.expect("#chat-problem").to_contain_text(tab.say("numberingRestarts"))
    tab.expect("#text").to_have_value(BEN)
    tab.expect("#thread .turn").to_have_count(0)


@pytest.mark.parametrize("mode", ["placeholder", "substitute"])
def test_a_text_that_is_copied_by_hand_is_restored_too(start, visit, mode):
    tab = visit(start(mode=mode))
    tab.write(f"Tell {ANN} today")
    previewed, note = tab.text_content("#sent"), tab.text_content("#note-text")
    tab.locator("#sent").select_text()
    tab.keyboard.press("ControlOrMeta+c")
    tab.expect("#answer").to_be_focused()
    assert tab.evaluate("navigator.clipboard.readText()") == f"{previewed}\n\n{note}".strip() and ANN not in previewed
    tab.fill("#answer", previewed)
    tab.click("#restore")
    tab.expect_reply(f"Tell {ANN} today")
