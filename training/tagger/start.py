"""Makes the weights that fitting starts from: nymgate 0.1's network, with more word pieces and blank new features."""

import json
import re
import subprocess
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import regex
import torch
import wordfreq
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors import safe_open

from nymgate.detectors.tagger.lexicon import OTHER_LANGUAGES, lexicon_key
from nymgate.detectors.tagger.pieces import UNKNOWN_PIECE, WORD_START, Pieces
from nymgate.detectors.tagger.words import FEATURES
from training.tagger.network import DEPTH, Network

RELEASE = "6057911"
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_RELEASED_FEATURES = ("frequency", "shape", "length", "ending", "gap", "column")
_NEW_PIECES = 20_000
_SPECIAL_PIECES = 2  # padding and the unknown piece come first
_SPELLABLE = regex.compile(r"▁?[\p{Latin}\p{Cyrillic}]+")

Array = NDArray[Any]


def build_start(work: Path) -> None:
    """Writes pieces.json and start.pt."""
    released = _weights(onnx.load_from_string(_released_file("network.onnx")))
    scores: dict[str, float] = json.loads(_released_file("pieces.json"))
    added, table = _more_pieces(scores, released.pop("pieces.weight")[: len(scores) + _SPECIAL_PIECES])
    (work / "pieces.json").write_text(json.dumps(scores | added, ensure_ascii=False), encoding="utf-8")

    state = {name: np.zeros(tensor.shape, np.float32) for name, tensor in Network(len(table)).state_dict().items()}
    state["pieces.weight"] = table
    listed = released.pop("features.listed.weight")
    state["features.listed.weight"][:, : listed.shape[1]] = listed
    is_released = np.repeat([name in _RELEASED_FEATURES for name in FEATURES][1:], list(FEATURES.values())[1:])
    state["features.table.weight"][is_released] = released.pop("features.table.weight")
    english, russian = np.load(work / "codebook.npy")
    state["features.codebook"][1, ..., :4], state["features.codebook"][2, ..., 4:] = english, russian
    torch.save({name: torch.tensor(array).float() for name, array in (state | released).items()}, work / "start.pt")


def _released_file(name: str) -> bytes:
    command = ["git", "show", f"{RELEASE}:detectors/tagger/data/{name}"]
    return subprocess.run(command, cwd=Path(__file__).parent, stdout=subprocess.PIPE, check=True).stdout


def _weights(model: onnx.ModelProto) -> dict[str, Array]:
    """The weights of an exported network as floats, under their names in `Network`."""
    stored = {it.name.removeprefix("student."): onnx.numpy_helper.to_array(it) for it in model.graph.initializer}
    weights = {name: array for name, array in stored.items() if re.search(r"positions|\.weight|\.bias", name)}
    for table in ("pieces", "features.table"):
        weights[f"{table}.weight"] = stored[f"{table}.values"] * stored[f"{table}.scales"]
    for node in model.graph.node:
        if node.op_type == "MatMulInteger":
            matrix = stored[node.input[1]] * stored[node.input[1].replace("quantized", "scale")]
            weights[".".join([*node.name.split("/")[1:-1], "weight"])] = matrix.T
    taps = np.array([array for name, array in stored.items() if name.startswith("onnx::Mul_")])
    return weights | {f"layers.{index}.neighbours": part for index, part in enumerate(np.split(taps, DEPTH))}


def _more_pieces(scores: dict[str, float], table: Array) -> tuple[dict[str, float], Array]:
    """The encoder's pieces that the other languages use most, and `table` with a row added for each.

    The table is nearly a linear map of the encoder's vectors. That map is recovered, and applied to the new pieces.
    """
    vocabulary = json.loads(Path(hf_hub_download(ENCODER, "tokenizer.json")).read_bytes())["model"]["vocab"]
    variants: defaultdict[str, list[int]] = defaultdict(list)
    for index, (piece, _) in enumerate(vocabulary):
        if _SPELLABLE.fullmatch(piece):
            variants[lexicon_key(piece)].append(index)
    odds = np.exp([score for _, score in vocabulary])
    offered = {piece: round(float(np.log(odds[at].sum())), 2) for piece, at in variants.items() if piece not in scores}
    added = {piece: offered[piece] for piece in islice(filter(offered.get, _by_use(scores | offered)), _NEW_PIECES)}

    with safe_open(hf_hub_download(ENCODER, "model.safetensors"), "numpy") as file:  # type: ignore[no-untyped-call]
        pretrained = file.get_tensor("embeddings.word_embeddings.weight")

    def vectors(pieces: list[str]) -> Array:
        means = [odds[variants[it]] @ pretrained[variants[it]] / odds[variants[it]].sum() for it in pieces]
        return np.column_stack([means, np.ones(len(means))])

    shared = {piece: row for row, piece in enumerate(scores, _SPECIAL_PIECES) if piece in variants}
    known = vectors(list(shared))
    mapping = np.linalg.solve(known.T @ known + 1e-3 * np.eye(known.shape[1]), known.T @ table[list(shared.values())])
    return added, np.concatenate([table, vectors(list(added)) @ mapping])


def _by_use(scores: dict[str, float]) -> list[str]:
    pieces, table = dict(enumerate(scores, UNKNOWN_PIECE + 1)), Pieces(scores)
    uses: Counter[str] = Counter()
    for language in OTHER_LANGUAGES:
        for rank, word in enumerate(filter(str.isalpha, wordfreq.top_n_list(language, 25_000))):
            for index in table.split(WORD_START + lexicon_key(word)):
                uses[pieces.get(index, "")] += round(1000 / (rank + 100) ** 0.5)
    return [piece for piece, _ in uses.most_common()]
