import json
import re

import docx
import openpyxl
import pytest
from click.testing import CliRunner
from starlette.responses import JSONResponse

import nymgate
from nymgate import caches
from nymgate.app.proxy.erasure import forget
from nymgate.app.settings import load_settings
from nymgate.cli import main
from nymgate.vault import upkeep
from nymgate.vault.records import decode, encode
from tests.rig import ANN, BEN, FIRM, MAIL, assistant, content_of, say, user


def test_the_model_sees_stand_ins_and_no_instruction_and_its_history_as_it_wrote_it(start, upstream):
    proxy, ask = start(mode="substitute"), f"Write to {ANN} at {MAIL}"
    assert content_of(proxy.chat(ask, stream=True)) == ask
    [message] = upstream.seen[-1]["messages"]
    first, last, mail = re.fullmatch(r"Write to (\w+) (\w+) at (\S+)", message["content"]).groups()
    assert mail.startswith(f"{first[0]}.{last}@".lower())

    upstream.script = say(f"Dear Ms {last}, or {first}")
    history = [user(ask), assistant(ask), user("Shorter")]
    reply = content_of(proxy.chat(history))
    assert reply == "Dear Ms Thorvald, or Annika"
    caches.clear_all()
    proxy.chat([*history, assistant(reply), user(f"And {BEN}, for Annika?")])
    assert upstream.texts[:4] == [message["content"]] * 2 + ["Shorter", f"Dear Ms {last}, or {first}"]
    assert upstream.texts[4].endswith(f"for {first}?")
    assert not re.search("(?i)annika|thorvald|benedict|quill", upstream.last)


def test_a_reply_that_the_client_changed_is_masked_again(start, upstream):
    proxy = start(mode="substitute")
    proxy.chat(f"{ANN}, born 03.05.1961, card 4929 1234 5678 9015", conversation="c")
    sent = upstream.texts[0]
    upstream.script = say(f"{sent.split()[0]} has a card ending in {sent[-4:]}")
    reply = content_of(proxy.chat("Who?", conversation="c"))
    assert reply == "Annika has a card ending in 9015"
    proxy.chat([assistant(reply + " (edited)"), user("So?")], conversation="c")
    assert upstream.texts[0] == f"{sent.split()[0]} has a card ending in {sent[-4:]} (edited)"


def test_tool_arguments_are_restored_unless_the_tool_is_kept_from_them(start, upstream):
    def script(body):
        arguments = json.dumps({"to": body["messages"][-1]["content"]})
        calls = [{"id": name, "function": {"name": name, "arguments": arguments}} for name in ("send", "search")]
        return JSONResponse({"choices": [{"index": 0, "message": {"tool_calls": calls}}]})

    upstream.script = script
    response = start(mode="substitute", masked_tools=["search"]).chat(ANN).json()
    arguments = [json.loads(call["function"]["arguments"]) for call in response["choices"][0]["message"]["tool_calls"]]
    assert arguments == [{"to": ANN}, {"to": upstream.texts[0]}]


def test_the_mode_is_chosen_for_everything_for_a_type_or_for_a_policy(few_names):
    text = f"{ANN}, {MAIL}"
    with nymgate.Gate(types={"PERSON": "substitute"}) as gate:
        assert re.fullmatch(r"\w+ \w+, \[EMAIL_1\]", masked := gate.mask(text, conversation="a"))
        assert gate.restore(masked, conversation="a") == text
        assert gate.mask(masked, conversation="a") == masked
    with nymgate.Gate(mode="substitute", types={"PERSON": "mask"}) as gate:
        assert re.fullmatch(r"\[PERSON_1\], \S+@example\.\w+", gate.mask(text, conversation="b"))
    settings = load_settings(policies={"hr": {"mode": "substitute"}})
    assert (settings.mode, settings.under("hr").mode) == ("placeholder", "substitute")


def test_conversations_do_not_share_stand_ins_and_survive_a_change_of_mode(few_names):
    text = f"{ANN}, card 4929 1234 5678 9015"
    with nymgate.Gate(mode="substitute") as gate:
        first, second = (gate.mask(text, conversation=name) for name in "ab")
        assert first != second
    with nymgate.Gate() as gate:
        later = gate.mask(f"And {ANN}?", conversation="a")
        assert gate.restore(f"{first} {later}", conversation="a") == f"{text} And {ANN}?"


def test_a_document_comes_back(few_names, monkeypatch, tmp_path):
    monkeypatch.setenv("NYMGATE_MODE", "substitute")
    document = docx.Document()
    document.add_paragraph("For Annika ").add_run(f"Thorvald, {MAIL}").bold = True
    document.save(tmp_path / "a.docx")
    masked, restored = (docx.Document(path).paragraphs[0].text for path in converted(tmp_path, "docx"))
    assert re.fullmatch(r"For \w+ \w+, \S+@example\.\w+", masked)
    assert "Thorvald" not in masked
    assert restored == f"For {ANN}, {MAIL}"


def converted(tmp_path, suffix):
    for command, source, target in [("mask", "a", "b"), ("restore", "b", "c")]:
        paths = [str(tmp_path / f"{source}.{suffix}"), "--out", str(tmp_path / f"{target}.{suffix}")]
        assert CliRunner().invoke(main, [command, *paths]).exit_code == 0
    return tmp_path / f"b.{suffix}", tmp_path / f"c.{suffix}"


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("csv", f"name,mail,phone\n{ANN},{MAIL},+44 7911 123456\n"),
        ("json", json.dumps({"name": ANN, "mail": MAIL, "phone": 447911123456, "firm": FIRM})),
        ("eml", f'From: "{ANN}" <{MAIL}>\nSubject: For {ANN}\n\nRing {ANN} on +44 7911 123456\n'),
    ],
)
def test_a_text_file_comes_back(few_names, monkeypatch, tmp_path, suffix, text):
    monkeypatch.setenv("NYMGATE_MODE", "substitute")
    (tmp_path / f"a.{suffix}").write_text(text, encoding="utf-8")
    masked, restored = (path.read_text(encoding="utf-8") for path in converted(tmp_path, suffix))
    assert not re.search(r"(?i)annika|thorvald|123456|\[", masked)
    assert restored.endswith(text)


def test_a_workbook_comes_back(few_names, monkeypatch, tmp_path):
    monkeypatch.setenv("NYMGATE_MODE", "substitute")
    book, rows = openpyxl.Workbook(), [("name", "mail", "phone"), (ANN, MAIL, "+44 7911 123456")]
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    masked, restored = (list(openpyxl.load_workbook(path).active.values) for path in converted(tmp_path, "xlsx"))
    assert not re.search(r"(?i)annika|thorvald|123456|_1", str(masked))
    assert restored == rows


@pytest.mark.parametrize(
    ("path", "ask", "answer"),
    [
        ("/v1/completions", {"prompt": ANN}, {"choices": [{"index": 0, "text": ANN}]}),
        (
            "/v1/responses",
            {"input": ANN},
            {"output": [{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": ANN}]}]},
        ),
        ("/v1/messages", {"messages": [user(ANN)]}, {"role": "assistant", "content": [{"type": "text", "text": ANN}]}),
        ("/api/chat", {"messages": [user(ANN)], "stream": False}, {"message": assistant(ANN), "done": True}),
        ("/api/generate", {"prompt": ANN, "stream": False}, {"response": ANN, "done": True}),
        ("/v1/embeddings", {"input": [ANN]}, {"data": [{"embedding": [0.5]}]}),
    ],
)
def test_every_wire_format(start, upstream, path, ask, answer):
    def script(body):
        [fake] = re.findall(r'"([A-Z][a-z]+ [A-Z][a-z]+)"', json.dumps(body))
        return JSONResponse(json.loads(json.dumps(answer).replace(ANN, fake)))

    upstream.script = script
    response = start(mode="substitute").post(path, json={"model": "m", **ask}, headers={"authorization": "Bearer one"})
    assert response.json() == answer
    assert not re.search("Annika|Thorvald", upstream.last)


def test_an_erased_name_leaves_no_form_behind(start):
    proxy = start(mode="substitute")
    proxy.chat("ФИО: Зимин Олег Ильич, тел. +7 912 345-67-89", conversation="c")
    vault = proxy.service.masker.vault
    assert forget(vault, value="Зимин").conversations == 1
    [summary] = upkeep.conversations(vault)
    stored = encode(vault.read(summary.end)).decode()
    assert "345-67-89" in stored
    assert not re.search("(?i)зимин|zimin", stored)


def test_a_record_without_stand_ins_is_as_the_first_release_wrote_it():
    record = (
        b'[{"digest":"d","marks":[{"start":0,"end":3,"sent":"[PERSON_1]","placeholder":{"kind":"PERSON","number":1},'
        b'"mention":{"text":"Ann","before":"","after":",\\"swaps\\":null","escaped":""}}],"by_model":false,'
        b'"fingerprint":"f","masked_digest":"m","reserved":[{"kind":"ORG","number":2}]}]'
    )
    assert encode(decode(record)) == record
