"""What particular providers need or send, as their SDKs and manuals describe it."""

import json

import pytest
from starlette.responses import JSONResponse, Response

from nymgate.app.failure import Failure
from nymgate.app.formats.anthropic import Anthropic
from nymgate.app.formats.chat import Chat
from nymgate.app.formats.responses import Responses
from nymgate.app.formats.system_messages import add_to_messages
from nymgate.app.formats.walker import Walker
from nymgate.app.settings import INSTRUCTION
from tests.app.formats import dialects
from tests.rig import ANN, BEN, MAIL, assistant, chunk, content_of, events_of, say, streamed, user

NOTE = {"type": "text", "text": "N"}


def system(content):
    return {"role": "system", "content": content}


def texts_of(wire, request):
    history, others = Walker(wire.layout, False).texts(request)
    return [*(text for _, text in history), *others]


@pytest.mark.parametrize(
    ("messages", "place", "expected"),
    [
        ([user("a"), user("b")], "system", [system("N"), user("a"), user("b")]),
        ([system("S"), user("a")], "system", [system("S\n\nN"), user("a")]),
        ([system([]), user("a")], "system", [system([NOTE]), user("a")]),
        ([system("S"), system("T"), system("U")], "system", [system("S\n\nN"), system("T"), system("U\n\nN")]),
        ([user("a"), user("b")], "turn", [user("a"), system("N"), user("b")]),
        ([system([]), user("a")], "turn", [system([NOTE]), user("a")]),
        ([user("a"), user("b")], "user", [user("N\n\na"), user("b")]),
    ],
)
def test_where_a_note_goes(messages, place, expected):
    add_to_messages(messages, {1: "N"}, place)
    assert messages == expected


def test_an_unknown_upstream_gets_one_system_message(proxy, upstream):
    later = [system("Rules."), user("Hello"), assistant("Hi"), user(MAIL)]
    for wire, field in [
        (dialects.Chat(), "messages"),
        (dialects.OllamaChat(), "messages"),
        (dialects.Responses(), "input"),
    ]:
        upstream.script = wire.script("ok")
        proxy.post(wire.path, json={field: later})
        first, *rest = upstream.seen[-1][field]
        assert first["content"].startswith("Rules.\n\nTokens")
        assert (rest, upstream.seen[-1].get("instructions")) == ([*later[1:3], user("[EMAIL_1]")], None)


def test_a_refused_note_moves_until_the_model_takes_it(start, upstream):
    def no_system_role(body):
        if any(message["role"] == "system" for message in body["messages"]):
            return JSONResponse({"error": {"message": "System role not supported"}}, 400)
        return say("[EMAIL_1]")(body)

    proxy, upstream.script = start(upstream_system_messages="many"), no_system_role
    assert content_of(proxy.chat([user("Hello"), assistant("Hi"), user(MAIL)])) == MAIL
    assert [[INSTRUCTION in it["content"] for it in body["messages"]].index(True) for body in upstream.seen] == [
        2,
        0,
        0,
    ]
    assert (proxy.chat([system("Rules."), user("Hello")]).status_code, len(upstream.seen)) == (400, 4)


@pytest.mark.parametrize(
    "calls",
    [
        [{"type": "tool_use", "id": "t", "caller": {"type": "code_execution_20260120", "tool_id": "s"}}],
        [{"type": "server_tool_use", "id": "s"}, {"type": "tool_use", "id": "t"}],
    ],
)
def test_a_note_waits_while_anthropics_own_tool_does(calls):
    results = user([{"type": "tool_result", "tool_use_id": "t"}])
    request = {"messages": [user("a"), assistant(calls), results, assistant("b"), user("c")]}
    Anthropic().add_notes(request, {2: "N"}, "system")
    assert (len(results["content"]), "system" in request) == (1, False)
    assert request["messages"][-1]["content"][0]["text"] == "<system-reminder>N</system-reminder>\n"


def test_anthropics_summary_keeps_its_placeholders(proxy, upstream):
    summary = {
        "type": "compaction",
        "content": "Wrote to [PERSON_2].",
        "encrypted_content": "RW5j",
        "signature": "c2ln",
    }
    upstream.script = lambda _: JSONResponse({"type": "message", "role": "assistant", "content": [summary]})
    content = dialects.Anthropic().ask(proxy, [ANN, "Yes?", BEN]).json()["content"]
    assert content[0]["content"] == f"Wrote to {BEN}."
    proxy.post("/v1/messages", json={"messages": [assistant(content), user("Go on")]})
    kept, turn = upstream.seen[-1]["messages"]
    assert (kept, INSTRUCTION in turn["content"][0]["text"]) == (assistant([summary]), True)


@pytest.mark.parametrize(
    "fields",
    [
        {"provider": {"order": ["Kept"], "ignore": ["Kept"]}, "models": ["Kept"]},
        {"plugins": [{"id": "Kept", "include_domains": ["Kept"]}], "search_domain_filter": ["Kept"]},
        {"data_sources": [{"parameters": {"endpoint": "Kept", "authentication": {"key": "Kept"}}}]},
        {"messages": [{"role": "assistant", "functions_state_id": "Kept"}]},
        {"messages": [{"role": "assistant", "provider_specific_fields": {"thought_signatures": ["Kept"]}}]},
    ],
)
def test_what_a_vendor_must_read_passes(fields):
    assert not any("Kept" in text.value for text in texts_of(Chat, fields))


@pytest.mark.parametrize(
    ("wire", "fields"),
    [
        (Chat, {"messages": [user([{"type": "document_url", "document_url": "https://example.org/a.pdf"}])]}),
        (Chat, {"messages": [user([{"type": "future", "file_id": "f"}])]}),
        (Chat, {"messages": [user([{"type": "video", "video": ["https://example.org/a.jpg"]}])]}),
        (Chat, {"messages": [user("a") | {"attachments": ["f"]}]}),
        (Responses, {"input": [user([{"type": "input_video_reference", "video_id": "v"}])]}),
        (Anthropic, {"messages": [user([{"type": "future", "source": {"type": "file", "file_id": "f"}}])]}),
    ],
)
def test_a_file_given_by_reference_is_refused(wire, fields):
    with pytest.raises(Failure, match="allow_media"):
        texts_of(wire, fields)


def test_only_a_lower_case_word_passes_as_a_keyword():
    item = {"type": "future", "body": {"status": "completed", "reason": ANN, "mode": MAIL}}
    assert {text.value for text in texts_of(Responses, {"input": [item]})} == {"body", ANN, MAIL}


def test_vendors_texts_in_a_chat_reply_are_restored(proxy, upstream):
    def thinking(text):
        return [{"type": "thinking", "thinking": [{"type": "text", "text": text}]}]

    upstream.script = lambda _: streamed(
        *(chunk(content=thinking(piece)) for piece in ("to [EMA", "IL_1] EMAIL_1")),
        *(chunk(content=piece) for piece in ("Yes", " [EMAIL_1]")),
        *(chunk(audio={"transcript": piece}) for piece in ("EMA", "IL_1")),
        chunk("function_call", function_call={"name": "f", "arguments": {"to": "[EMAIL_1]"}}),
    )
    deltas = [event["choices"][0]["delta"] for event in events_of(proxy.chat(MAIL, stream=True))]
    contents = [delta["content"] for delta in deltas if "content" in delta]
    assert "".join(it if isinstance(it, str) else it[0]["thinking"][0]["text"] for it in contents) == (
        f"to {MAIL} {MAIL}Yes {MAIL}"
    )
    assert "".join(delta["audio"]["transcript"] for delta in deltas if "audio" in delta) == MAIL
    assert deltas[-1]["function_call"]["arguments"] == {"to": MAIL}


def test_a_shells_output_is_restored_across_deltas(proxy, upstream):
    at = {"type": "response.shell_call_output_content.delta", "output_index": 0, "command_index": 0}
    pieces = [{"stdout": "[EMA"}, {"stderr": "EMAIL"}, {"stdout": "IL_1]", "stderr": "_1"}]
    upstream.script = lambda _: streamed(*(at | {"delta": it} for it in pieces), {"type": "response.completed"})
    deltas = [event.get("delta", {}) for event in events_of(dialects.Responses().ask(proxy, MAIL, stream=True))]
    assert ["".join(delta.get(key, "") for delta in deltas) for key in ("stdout", "stderr")] == [MAIL, MAIL]


def built_in_calls(text):
    return [
        {"type": "shell_call", "action": {"commands": [f"mail {text}"]}},
        {"type": "local_shell_call", "action": {"type": "exec", "command": ["mail", text], "env": {"name": text}}},
        {"type": "computer_call", "actions": [{"type": "type", "text": text}]},
        {"type": "apply_patch_call", "operation": {"type": "create_file", "path": "a", "diff": f"+{text}"}},
        {"type": "tool_search_call", "arguments": {"name": text}},
        {"type": "program", "code": f"send('{text}')"},
        {"type": "future_call", "whatever": text},
    ]


@pytest.mark.parametrize(("masked_tools", "held"), [([], 0), (["shell"], 1), (["*"], 7)])
def test_masked_tools_covers_built_in_calls(start, upstream, masked_tools, held):
    proxy, wire = start(masked_tools=masked_tools), dialects.Responses()
    written, result = built_in_calls("[EMAIL_1]"), {"type": "program_output", "result": "[EMAIL_1]"}
    upstream.script = lambda _: JSONResponse({"object": "response", "output": [*written, result]})
    output = wire.ask(proxy, MAIL).json()["output"]
    assert output == [*written[:held], *built_in_calls(MAIL)[held:], result | {"result": MAIL}]

    added = {"type": "response.output_item.added", "output_index": 0, "item": {"type": "shell_call"}}
    delta = {"type": "response.shell_call_command.delta", "output_index": 0, "delta": "mail [EMAIL_1] now"}
    upstream.script = lambda _: streamed(added, delta, {"type": "response.completed"})
    assert (MAIL in wire.ask(proxy, MAIL, stream=True).text) == (not held)


def test_calls_and_results_are_data():
    results = [
        {"type": "function_call_output", "output": MAIL},
        {"type": "shell_call_output", "output": [{"stdout": MAIL}]},
    ]
    texts = [text for text in texts_of(Responses, {"input": built_in_calls(MAIL) + results}) if MAIL in text.value]
    assert [text.is_data for text in texts] == [True] * 10


def test_an_integer_past_64_bits_keeps_its_digits(proxy, upstream):
    block = {"type": "tool_use", "name": "pay", "input": {"to": "[EMAIL_1]", "account": 40702810938000012345}}
    upstream.script = lambda _: Response(json.dumps({"content": [block]}), media_type="application/json")
    restored = dialects.Anthropic().ask(proxy, MAIL).json()["content"][0]["input"]
    assert restored == {"to": MAIL, "account": 40702810938000012345}
