"""Conversations with the upstream, and replies that go wrong."""

import asyncio
import threading

from starlette.responses import JSONResponse, StreamingResponse

from nymgate.vault import transcripts, upkeep
from tests.rig import ANN, BEN, MAIL, chunk, eventually, frame, say, streamed

HOSTILE = '<img src=x onerror="document.title=1"></mark><script>document.title=1</script> $& {0} 😀'
LAST = "#thread .turn:last-child"


def test_a_conversation_is_named_found_again_and_continued(proxy, visit, answer_with, upstream):
    answer_with(say("Yes, [PERSON_1]."))
    tab = visit(proxy)
    tab.fill("#title", "Долг <b>")
    tab.send(f"Is it {ANN}?")
    tab.click("#new-chat")
    tab.send(f"Is it {BEN}?")
    tab.reload()
    tab.expect("#chats span").to_have_text([f"Is it {BEN}?", "Долг <b>"])
    tab.click("#chats button >> nth=1")
    tab.expect_reply(f"Yes, {ANN}.")
    tab.send(f"Not {BEN}?")
    assert upstream.texts == ["Is it [PERSON_1]?", "Yes, [PERSON_1].", "Not [PERSON_2]?"]
    tab.expect("#thread .outside .text").to_have_text([*upstream.texts, "Yes, [PERSON_1]."])


def test_hostile_text_stays_text_and_a_reply_says_what_it_holds(proxy, visit, answer_with, upstream):
    answer_with(say(f"{HOSTILE} [PERSON_1.first], [PERSON_7], PERSON_8, [ПЕРСОНА_1]"))
    tab = visit(proxy)
    tab.send(f"{HOSTILE} {ANN} at {MAIL}")
    tab.expect_reply(f"{HOSTILE} Annika, [PERSON_7], PERSON_8, [ПЕРСОНА_1]")
    tab.expect(f"{LAST} .own mark.left").to_have_text(["[PERSON_7]", "PERSON_8", "[ПЕРСОНА_1]"])
    tab.expect(f"{LAST} .forms").to_have_text(f"{tab.say('forms')} [PERSON_1.first] → Annika")
    assert upstream.texts == [tab.text_content(".user .outside .text")]
    tab.click("#tab-activity")
    tab.expect("#conversations li").to_contain_text("<img src=x")
    assert (tab.title(), tab.locator("main img, main script").count()) == ("nymgate", 0)
    assert "token" not in tab.url


def test_a_double_click_sends_once_and_only_stop_stops(proxy, visit, answer_with, upstream):
    left = threading.Event()

    async def endless():
        try:
            yield frame(chunk(content="Ask [EMAIL_1] now or [PERS"))
            await asyncio.Event().wait()
        finally:
            left.set()

    answer_with(lambda _: StreamingResponse(endless(), media_type="text/event-stream"))
    tab = visit(proxy)
    tab.write(f"{ANN} at {MAIL}")
    tab.expect("#model-list").to_have_value("m")
    tab.dblclick("#send", delay=150)
    tab.expect("#live .outside .text").to_have_text("Ask [EMAIL_1] now or [PERS")
    tab.expect("#live .own .text").to_have_text(f"Ask {MAIL} now or")
    assert not left.is_set() and len(list(filter(None, upstream.seen))) == 1
    tab.click("#stop")
    tab.expect(f"{LAST} .warning").to_have_text(tab.say("stopped"))
    assert eventually(left.is_set)
    vault = proxy.service.masker.vault
    assert eventually(lambda: len(transcripts.read(vault, upkeep.logs(vault)[0].id)) == 2)
    tab.reload()
    tab.expect("#thread .turn").to_have_count(2)
    tab.expect_reply(f"Ask {MAIL} now or")


def test_a_reply_that_is_not_whole_says_so_even_after_a_reload(proxy, visit, answer_with):
    tab = visit(proxy)
    endings = {
        "tokenLimit": [chunk("length", content="Dear"), "[DONE]"],
        "filtered": [chunk("content_filter"), "[DONE]"],
        "empty": [chunk("stop", content=" "), "[DONE]"],
        "broken": [chunk(content="Dear ")],
    }
    for ending, events in endings.items():
        answer_with(lambda _, events=events: streamed(*events))
        tab.send(ending)
        tab.expect(f"{LAST} .warning").to_be_in_viewport()
    tab.reload()
    tab.expect("#thread .warning").to_have_text(list(map(tab.say, endings)))


def test_a_refusal_gives_the_upstreams_reason_in_view_and_keeps_the_draft(proxy, visit, answer_with):
    tab = visit(proxy, refusals=[400, 401], viewport={"width": 380, "height": 420})
    tab.write(ANN)
    tab.expect("#model-list").to_be_visible()
    for status, body, reason in [
        (400, {"message": "No credit"}, "No credit"),
        (400, {"detail": [{"msg": "Field required"}]}, "Field required"),
        (400, {"error": "Bad Request", "message": "Too long"}, "Bad Request Too long"),
        (401, [{"error": {"message": HOSTILE, "code": "invalid_api_key"}}], tab.say("keyRefused") + HOSTILE),
    ]:
        answer_with(lambda _, body=body, status=status: JSONResponse(body, status))
        tab.click("#send")
        tab.expect("#chat-problem").to_contain_text(reason)
        tab.expect("#chat-problem").to_be_in_viewport()
        tab.expect("#text").to_have_value(ANN)
    tab.expect("#thread .turn").to_have_count(0)


def test_the_page_goes_on_when_the_proxy_comes_back(proxy, visit):
    tab = visit(proxy, refusals=["ERR_INTERNET_DISCONNECTED"])
    tab.context.set_offline(True)
    tab.fill("#text", ANN)
    tab.expect("#text-problem").to_contain_text("nymgate serve")
    tab.context.set_offline(False)
    tab.expect("#sent").to_have_text("[PERSON_1]")
    tab.expect("#text-problem").to_be_empty()
    tab.expect("#model-list").to_be_visible()
    tab.press("#text", "Control+Enter")
    tab.expect_reply(ANN)
