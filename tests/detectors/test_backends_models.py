"""The real libraries, on tiny models built here."""

import shutil
import socket
import string
from concurrent.futures import ThreadPoolExecutor

import pytest

from nymgate.detectors import registry
from nymgate.types import NymgateError

transformers = pytest.importorskip("transformers")
torch = pytest.importorskip("torch")

LETTERS = string.ascii_lowercase
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "ann", "lee", "mars", "word", ",", ";", *LETTERS]
WORDS += [f"##{letter}" for letter in LETTERS]
TAGS = {"word": "O", "ann": "B-PER", "lee": "I-PER", "mars": "B-PLANET"}
FILLERS = {
    "none": "",
    "words": "word " * 300,
    "signs": "a,b;c" * 100,
    "many tokens a word": "qwertyuiopzxcv " * 40,
    "one word": "x" * 2000,
    "spaces": " " * 2000,
    "no tokens": "\x00 \ud800 \u0301 \ufffd word " * 20,
}
each_filler = pytest.mark.parametrize("filler", FILLERS.values(), ids=FILLERS)


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    attempts = []

    def refuse(*address, **_):
        attempts.append(address)
        raise OSError

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    yield
    assert not attempts


def backbone(folder, layers, **settings):
    (folder / "vocab.txt").write_text("\n".join(WORDS))
    transformers.BertTokenizerFast.from_pretrained(folder, model_max_length=64).save_pretrained(folder)
    sizes = {"hidden_size": 8, "num_attention_heads": 1, "intermediate_size": 8, "max_position_embeddings": 64}
    return transformers.BertConfig(vocab_size=len(WORDS), num_hidden_layers=layers, **sizes, **settings)


@pytest.fixture(scope="module")
def classifier(tmp_path_factory):
    """A BERT with no layers, whose weights are set to tag each word as `TAGS` says."""
    folder = tmp_path_factory.mktemp("classifier")
    model = transformers.BertForTokenClassification(backbone(folder, 0, id2label=dict(enumerate(TAGS.values()))))
    classes = [list(TAGS).index(word) if word in TAGS else 0 for word in WORDS]
    model.bert.embeddings.word_embeddings.weight.data = torch.eye(8)[classes] * 10
    model.classifier.weight.data = torch.eye(8)[: len(TAGS)]
    model.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def gliner(tmp_path_factory):
    """An untrained GLiNER for single words. At threshold 0 it marks each one that it has read."""
    library = pytest.importorskip("gliner")
    base, folder = tmp_path_factory.mktemp("backbone"), tmp_path_factory.mktemp("gliner")
    backbone(base, 1).save_pretrained(base)
    torch.manual_seed(0)
    config = {"model_name": str(base), "hidden_size": 8, "max_len": 24, "max_width": 1}
    library.GLiNER.from_config(config, backbone_from_pretrained=False).save_pretrained(folder)
    return folder


def found(detector, text):
    return sorted((text[span.start : span.end], span.kind) for span in detector.find(text))


@each_filler
def test_a_classifier_finds_names_anywhere(classifier, filler):
    detector = registry.load("huggingface", {"model": str(classifier)})
    assert found(detector, f"{filler} Ann Lee {filler} Annie") == [("Ann Lee", "PERSON"), ("Annie", "PERSON")]


def test_a_name_on_a_windows_edge_is_whole(classifier):
    detector = registry.load("huggingface", {"model": str(classifier)})
    for before in range(35, 70):
        assert found(detector, "word " * before + "Ann Lee" + " word" * 60) == [("Ann Lee", "PERSON")]


@pytest.mark.parametrize(("labels", "kind"), [({}, "PLANET"), ({"PLANET": "ADDRESS"}, "ADDRESS")])
def test_an_unknown_label_is_masked(classifier, labels, kind):
    detector = registry.load("huggingface", {"model": str(classifier), "labels": labels})
    assert found(detector, "word Mars") == [("Mars", kind)]


@each_filler
def test_gliner_reads_every_word(gliner, filler):
    detector = registry.load("gliner", {"model": str(gliner), "labels": {"a client": "CLIENT"}, "threshold": 0})
    text = f"{filler} Ann {filler} Lee"
    spans = detector.find(text)
    covered = {index for span in spans for index in range(span.start, span.end)}
    assert covered == {index for index, sign in enumerate(text) if sign in string.ascii_letters + ",;"}
    assert {span.kind for span in spans} == {"CLIENT"}


def test_gliner_refuses_labels_that_fill_its_window(gliner):
    with pytest.raises(NymgateError, match="fewer or shorter"):
        registry.load("gliner", {"model": str(gliner), "labels": dict.fromkeys(LETTERS, "ID")})


@pytest.fixture(params=["huggingface", "gliner"])
def backend(request):
    if request.param == "gliner":
        folder = request.getfixturevalue("gliner")
        return "gliner", {"model": str(folder), "labels": {"a": "PERSON"}, "threshold": 0}
    return "huggingface", {"model": str(request.getfixturevalue("classifier"))}


def test_threads_get_their_own_answers(backend):
    detector = registry.load(*backend)
    texts = ["word " * count + "Ann Lee" for count in range(0, 120, 10)] + ["", " ", "\u0301"]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(detector.find, texts)) == [detector.find(text) for text in texts]


def test_a_cached_model_loads_by_name_without_the_hub(backend, tmp_path, monkeypatch):
    name, options = backend
    repository, commit = tmp_path / "models--team--tiny", "0" * 40
    shutil.copytree(options["model"], repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    assert found(registry.load(name, options | {"model": "team/tiny"}), "Ann") == [("Ann", "PERSON")]


@pytest.mark.parametrize(
    ("options", "message"), [({"device": "cuda"}, "no CUDA GPU"), ({"model": "./missing"}, "no model folder")]
)
def test_what_is_not_there_is_named(backend, options, message, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(NymgateError, match=message):
        registry.load(backend[0], backend[1] | options)


@pytest.mark.parametrize("lost", [("*.safetensors", "*.bin"), ("vocab.txt", "tokenizer.json")])
def test_a_folder_that_lacks_files_is_refused(backend, lost, tmp_path):
    name, options = backend
    folder = shutil.copytree(options["model"], tmp_path / "model", ignore=shutil.ignore_patterns(*lost))
    with pytest.raises(NymgateError, match="can't be loaded"):
        registry.load(name, options | {"model": str(folder)})


def test_a_model_with_no_trained_head_is_refused(tmp_path):
    transformers.BertModel(backbone(tmp_path, 0)).save_pretrained(tmp_path)
    with pytest.raises(NymgateError, match="not a trained token classifier"):
        registry.load("huggingface", {"model": str(tmp_path)})
