import json
from dataclasses import replace

import pytest

from nymgate import NymgateError, Span
from nymgate.evaluation.documents import Document, to_spans, to_tags, tokenize
from nymgate.evaluation.formats import read_documents, write_documents
from nymgate.evaluation.table import read_table, write_table
from tests.evaluation.marked import parse, sentence

DOCUMENTS = [
    replace(parse("Ask ‹PERSON Ada Quill›,\n\tor ‹EMAIL a_q@post.example› # = 5%20\u2028😀")[0], id="1"),
    replace(parse("Звонила ‹PERSON Зоя› из ‹ORG ООО Ива›.")[0], id="2", lang="ru"),
]
ROW = '{"id": "a", "text": "Ada", "entities": []}\n'
HEADER = "sentence_id,token,annotation,prediction,start_indices\n"


@pytest.mark.parametrize(
    ("scheme", "tags", "spans"),
    [("io", "P P P P O", 1), ("bio", "B-P I-P I-P B-P O", 2), ("biluo", "B-P I-P L-P U-P O", 2)],
)
def test_schemes(scheme, tags, spans):
    tokens, starts = tokenize("a b c d e")
    assert to_tags(starts, [Span(0, 5, "P"), Span(6, 7, "P")], scheme) == tags.split()
    assert len(to_spans(tokens, starts, tags.split())) == spans


@pytest.mark.parametrize(("minor", "tags"), [((), "B-OUT I-OUT I-OUT"), (("OUT",), "B-OUT B-IN B-OUT")])
def test_nested_spans(minor, tags):
    assert to_tags([0, 2, 4], [Span(2, 3, "IN"), Span(0, 5, "OUT")], minor=minor) == tags.split()


@pytest.mark.parametrize("scheme", ["io", "bio", "biluo"])
@pytest.mark.parametrize("name", ["set.jsonl", "set.conll", "set.json"])
def test_what_is_written_is_read_back_even_from_windows(tmp_path, name, scheme):
    path = tmp_path / name
    write_documents(path, DOCUMENTS, scheme=scheme)
    assert read_documents(path) == DOCUMENTS
    path.write_bytes(b"\xef\xbb\xbf\r\n" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n\r\n")
    assert read_documents(path) == DOCUMENTS


def test_conll_2003_documents_span_their_sentences(tmp_path):
    path = tmp_path / "set.conll"
    path.write_text("-DOCSTART- -X- O\n\nAda NNP I-PER\n\nran VBD O\n\n-DOCSTART- -X- O\n\n# SYM O\n")
    assert read_documents(path) == [Document("1", "en", "Ada ran", (Span(0, 3, "PER"),)), Document("2", "en", "#", ())]


def presidio(value):
    span = {"entity_type": "PERSON", "entity_value": value, "start_position": 0, "end_position": 3}
    return json.dumps({"full_text": "Ada", "spans": [span]})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("s.jsonl", ROW + '\n{"text": "Ada', "line 3: Invalid JSON"),
        ("s.jsonl", '{"text": "Ada"}', "line 1: entities: Field required"),
        ("s.jsonl", ROW.replace("[]", '[{"type": "P", "start": 1, "end": 9}]'), "line 1: span 1-9"),
        ("s.jsonl", ROW.replace("[]", '[{"type": "P", "start": "Ada", "end": 2}]'), "entities.0.start"),
        ("s.jsonl", ROW + ROW, "line 2: an earlier document has the same id"),
        ("s.jsonl", "\n", "no documents"),
        ("s.conll", "Ada B-PER\nAda\n", "line 2: expected a token"),
        ("s.json", f"[\n{presidio('Ada')},\n{presidio('Adam')}]", "line 3: entity_value"),
        ("s.json", ROW + ROW, "line 2: not one JSON array"),
        ("s.txt", ROW, "must end in"),
        ("s.csv", "sentence_id,token\n1,Ada\n", "line 1: the header lacks annotation"),
        ("s.csv", HEADER + "1,Ada,O,O,Ada\n", "line 2: start_indices"),
        ("s.csv", HEADER + "1,Ada,O,O,0\n1,Ada,O,O,1\n", "line 3: start_indices"),
        ("s.csv", HEADER + "1,Ada,O,O,0\nTotal,,,,9\n", "sentence Total has no tokens"),
        ("s.csv", HEADER + "1,Ada,O\n", "line 2: 3 cells"),
    ],
)
def test_a_bad_row_is_named_and_not_quoted(tmp_path, name, content, message):
    path = tmp_path / name
    path.write_text(content)
    with pytest.raises(NymgateError, match=message) as failure:
        read_table(path) if name.endswith(".csv") else read_documents(path)
    assert "Ada" not in str(failure.value)


def test_other_encodings_are_refused(tmp_path):
    (tmp_path / "s.jsonl").write_bytes(ROW.replace("Ada", "Зоя").encode("cp1251"))
    with pytest.raises(NymgateError, match="UTF-8"):
        read_documents(tmp_path / "s.jsonl")


def test_table_is_read_back_and_holds_no_formula(tmp_path):
    original = replace(sentence('Hi, "‹PERSON «Ada» Quill›" = \'x'), id="=1+1")
    write_table(tmp_path / "t.csv", [original])
    assert (tmp_path / "t.csv").read_text().splitlines()[1] == "'=1+1,Hi,O,O,0"
    assert read_table(tmp_path / "t.csv") == [original]


def test_table_from_a_spreadsheet(tmp_path):
    rows = "\ufeff;Token ;sentence_id;annotation;prediction;start_indices\r\n;;;;;\r\n0;Ada;7;PER;;2.0\r\n"
    (tmp_path / "t.csv").write_bytes(rows.encode())
    [found] = read_table(tmp_path / "t.csv")
    assert (found.id, found.text, found.annotated, found.predicted) == ("7", "  Ada", [Span(2, 5, "PER")], [])
