"""What only the Responses API has."""

import pytest
from starlette.responses import JSONResponse

from nymgate.app.settings import INSTRUCTION
from tests.app.formats.dialects import Responses
from tests.rig import ANN, FIRM, MAIL, OTHER_MAIL, events_of, streamed, user

WIRE = Responses()
SESSION = "0b1c6c52-7f0e-4c3a-9d53-1f6f1f0a2b77"
ENCRYPTED = "gAAAAB 4111111111111111 EMAIL_1"


def test_delta_done_and_completed_events_agree_and_stay_numbered(proxy, upstream):
    upstream.script = WIRE.script("[ORG_1] is at EMAIL_1", '{"firm": "[ORG_1]"}')
    response = WIRE.ask(proxy, f"{FIRM}, {MAIL}", stream=True)
    events, expected = events_of(response), (f"{FIRM} is at {MAIL}", {"firm": FIRM})
    items = [event["item"] for event in events if event["type"] == "response.output_item.done"]
    latest = {event["type"].removeprefix("response."): event for event in events}
    assert WIRE.read(response) == WIRE.read_whole(latest["completed"]["response"]) == expected
    assert items == latest["completed"]["response"]["output"]
    assert latest["output_text.done"]["text"] == latest["content_part.done"]["part"]["text"] == expected[0]
    assert latest["function_call_arguments.done"]["arguments"] == items[1]["arguments"]
    assert [event["sequence_number"] for event in events] == list(range(len(events)))
    assert response.text.count("event: response.") == len(events)


def test_reasoning_and_custom_calls_are_restored_and_go_back_as_written(proxy, upstream):
    def output(mail):
        summary = [{"type": "summary_text", "text": f"Ask {mail}"}]
        return [
            {"type": "reasoning", "id": "rs_1", "summary": summary, "encrypted_content": ENCRYPTED},
            {"type": "custom_tool_call", "call_id": "c1", "name": "email_1", "input": f'send "{mail}"'},
        ]

    def reply(mail):
        return {"id": "r", "object": "response", "output": output(mail), "metadata": {"name": mail}}

    upstream.script = lambda _: JSONResponse(reply("EMAIL_1"))
    assert WIRE.ask(proxy, MAIL).json() == reply(MAIL)
    result = {"type": "custom_tool_call_output", "call_id": "c1", "output": f"sent to {OTHER_MAIL}"}
    proxy.post("/v1/responses/compact", json={"input": [user(MAIL), *output(MAIL), result]})
    assert upstream.seen[-1]["input"][1:] == [*output("EMAIL_1"), result | {"output": "sent to [EMAIL_2.1]"}]


def test_a_failed_response_ends_the_stream_after_the_held_text(proxy, upstream):
    delta = {"type": "response.custom_tool_call_input.delta", "output_index": 0, "delta": "EMAIL_1"}
    upstream.script = lambda _: streamed(delta, {"type": "response.failed", "response": {"object": "response"}})
    assert [event.get("delta") for event in events_of(WIRE.ask(proxy, MAIL, stream=True))] == ["", MAIL, None]


@pytest.mark.parametrize("headers", [{}, {"x-conversation-id": "c"}])
@pytest.mark.parametrize("stream", [False, True])
def test_a_previous_response_continues_its_vault_across_restarts(start, upstream, stream, headers):
    upstream.script = WIRE.script("Noted.")
    WIRE.ask(start(), MAIL, headers, stream=stream)
    proxy, upstream.script = start(), Responses("resp_2").script("[EMAIL_1] [EMAIL_2]")
    assert WIRE.read(WIRE.ask(proxy, OTHER_MAIL, previous_response_id="resp_1"))[0] == f"{MAIL} {OTHER_MAIL}"
    assert upstream.seen[-1]["input"] == "[EMAIL_2]"
    upstream.script = Responses("resp_3").script("[EMAIL_1] [EMAIL_2]")
    assert WIRE.read(WIRE.ask(proxy, "Who?", previous_response_id="resp_2"))[0] == f"{MAIL} {OTHER_MAIL}"
    assert INSTRUCTION in upstream.seen[-1]["instructions"]


def test_two_continuations_of_one_response_share_only_what_came_before(proxy, upstream):
    upstream.script = WIRE.script("Noted.")
    WIRE.ask(proxy, MAIL)
    upstream.script = Responses("resp_2").script("[EMAIL_1] [EMAIL_2]")
    for text, second in [(OTHER_MAIL, OTHER_MAIL), ("Who?", "[EMAIL_2]"), ("c@example.com", "c@example.com")]:
        assert WIRE.read(WIRE.ask(proxy, text, previous_response_id="resp_1"))[0] == f"{MAIL} {second}"


def test_a_stored_response_is_retrieved_resumed_and_deleted_by_its_caller_alone(proxy, upstream):
    upstream.script = script = WIRE.script("To EMAIL_1")
    events = events_of(WIRE.ask(proxy, MAIL, stream=True))
    assert WIRE.read(proxy.get("/v1/responses/resp_1"))[0] == f"To {MAIL}"
    upstream.script = lambda _: script({"stream": True})
    assert events_of(proxy.get("/v1/responses/resp_1?stream=true&starting_after=5")) == events[6:]
    upstream.script = lambda _: JSONResponse({"object": "list", "data": [user("[EMAIL_1]")]})
    assert proxy.get("/v1/responses/resp_1/input_items").json()["data"] == [user(MAIL)]
    assert proxy.delete("/v1/responses/resp_1").status_code == 200
    assert [request.method for request in upstream.requests] == ["POST", "GET", "GET", "GET", "DELETE"]

    other = {"authorization": "Bearer other"}
    refused = [proxy.get("/v1/responses/resp_1", headers=other), WIRE.ask(proxy, "hi", previous_response_id="resp_9")]
    assert [response.json()["error"]["code"] for response in refused] == ["previous_response_not_found"] * 2
    assert len(upstream.seen) == 5


def test_a_stored_conversation_is_one_vault_from_its_creation(proxy, upstream):
    upstream.script = lambda body: JSONResponse({"id": "conv_1", "object": "conversation", **body})
    assert proxy.post("/v1/conversations", json={"metadata": {"to": MAIL}}).json()["metadata"] == {"to": MAIL}
    upstream.script = lambda body: JSONResponse({"object": "list", "data": body["items"]})
    proxy.post("/v1/conversations/conv_1/items", json={"items": [user(f"{ANN}, {OTHER_MAIL}")]})
    assert upstream.seen == [{"metadata": {"to": "[EMAIL_1.1]"}}, {"items": [user("[PERSON_1], [EMAIL_2]")]}]
    upstream.script = WIRE.script("[EMAIL_1] [EMAIL_2]")
    assert WIRE.read(WIRE.ask(proxy, "Who?", conversation={"id": "conv_1"}))[0] == f"{MAIL} {OTHER_MAIL}"
    assert WIRE.ask(proxy, "Who?", conversation="made elsewhere").status_code == 404


def test_codexs_session_ids_pass_but_not_the_text_beside_them(proxy, upstream):
    def fields(mail):
        turn = f'{{"session_id":"{SESSION}","user":"{mail}"}}'
        return {"prompt_cache_key": SESSION, "client_metadata": {"session_id": SESSION, "turn": turn}}

    upstream.script = WIRE.script("ok")
    WIRE.ask(proxy, "hi", {"thread-id": SESSION}, **fields(MAIL))
    assert upstream.seen[-1] == {"model": "m", "input": "hi", **fields("[EMAIL_1.1]")}
    assert upstream.requests[-1].headers["thread-id"] == SESSION


def test_a_compacted_history_keeps_the_placeholders_that_its_summary_holds(proxy, upstream):
    summary = {"type": "compaction", "encrypted_content": ENCRYPTED}
    upstream.script = lambda _: JSONResponse({"object": "response.compaction", "output": [user("[EMAIL_2]"), summary]})
    output = proxy.post("/v1/responses/compact", json=WIRE.request([MAIL, "Yes?", OTHER_MAIL])).json()["output"]
    assert output == [user(OTHER_MAIL), summary]
    upstream.script = WIRE.script("[EMAIL_1]")
    assert WIRE.read(WIRE.ask(proxy, "", input=[*output, user("Who was first?")]))[0] == MAIL
    assert upstream.seen[-1]["input"][:2] == [user("[EMAIL_2]"), summary]
    assert WIRE.ask(proxy, "", input=[summary | {"encrypted_content": "made elsewhere"}]).status_code == 200
