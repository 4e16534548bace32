"""Getting in, and the page as a whole."""

from nymgate.app.server.ui import tokens
from nymgate.types import KINDS
from nymgate.vault.callers import Key
from tests.rig import ANN, BEN


def test_it_asks_for_what_it_lacks(proxy, visit):
    vault = proxy.service.masker.vault
    tab = visit(proxy, f"token={tokens.issue(vault, -1)}", refusals=[401])
    tab.expect("#needs-token").to_be_visible()
    tab.goto(f"{tab.url}#token={tokens.issue(vault)}")
    proxy.chat(ANN, "of the client", key="sk-one")
    tab.write(BEN)
    tab.click("#tab-activity")
    tab.expect("#no-requests").to_be_visible()
    tab.use_key("sk-one")
    tab.expect("#conversations").to_contain_text("of the client")

    key = proxy.service.keys.create(Key("ann"))
    tab.fill("#gateway-key", key)  # which appears at the next check
    tab.keyboard.press("Enter")
    tab.expect("#open-key").to_have_text("ann")
    tab.expect("#samples button").to_have_count(4)
    tab.expect("#text").to_have_value("")


def test_loading_the_page_leaves_a_keys_requests_for_sending(proxy, visit):
    tab = visit(proxy, f"key={proxy.service.keys.create(Key('ann', requests_a_minute=1))}")
    tab.reload()
    tab.send(ANN)
    tab.expect_reply(ANN)
    tab.expect("#chats span").to_have_text(ANN)


def test_a_user_behind_a_shared_key_gets_a_link_to_their_own_data(start, visit):
    proxy = start(user_header="x-user")
    key = proxy.service.keys.create(Key("front"))
    for name, text in [("Аня", ANN), ("ben", BEN)]:
        proxy.chat(text, key=key, headers={"x-user": name.encode()})
    tab = visit(proxy, f"key={key}")
    tab.click("#open-key")
    tab.fill("#user", "Аня")
    tab.keyboard.press("Enter")
    tab.expect("#open-key").to_have_text("front · Аня")
    tab.click("#open-key")
    tab.click("#user-link")
    tab.expect("#toast").to_have_text(tab.say("copiedLink", 12))
    link = tab.evaluate("navigator.clipboard.readText()")
    assert key not in link

    tab = visit(proxy, link.partition("#")[2])
    tab.expect("#send").to_be_hidden()
    tab.click("#tab-activity")
    tab.expect("#conversations mark").to_have_text([ANN])


def test_shadow_mode_is_told_and_the_page_still_masks(start, visit, upstream):
    proxy = start(shadow=True)
    proxy.chat(ANN, headers={"authorization": ""})
    tab = visit(proxy)
    tab.expect("#shadow").to_contain_text(tab.say("shadowTitle"))
    tab.send(ANN)
    assert upstream.texts == ["[PERSON_1]"]
    tab.click("#tab-activity")
    tab.expect("#request-rows tr >> nth=1").to_contain_text(tab.say("sentUnmasked"))


def test_dark_and_narrow(proxy, visit, locale):
    tab = visit(proxy, color_scheme="dark", viewport={"width": 360, "height": 700})
    tab.click("#samples button >> nth=0")
    tab.send(tab.input_value("#text"))
    tab.check("#as-model")
    tab.expect(".assistant .outside").to_be_visible()
    tab.click("#toggle-chats")
    tab.expect("#chats button").to_be_visible()
    for name, content in [("activity", "#request-rows tr"), ("corrections", "#correction-list"), ("chat", "#text")]:
        tab.click(f"#tab-{name}")
        tab.expect(content).to_be_visible()
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    tab.expect("html").to_have_css("background-color", "rgb(18, 21, 23)")
    tab.click("#theme")
    tab.click("#language")
    tab.reload()
    tab.expect("html").to_have_css("background-color", "rgb(246, 246, 243)")
    tab.expect("#send").to_have_text("Send" if locale == "ru-RU" else "Отправить")

    names = """async (file) => Object.entries((await import(file)).default).flatMap(
        ([table, entries]) => table === "messages" ? [] : Object.keys(entries).map((name) => `${table}.${name}`))"""
    english, russian = (tab.evaluate(names, f"./{language}.js") for language in ("en", "ru"))
    assert english == russian and {f"kinds.{kind}" for kind in KINDS} <= set(english)
