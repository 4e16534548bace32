"""Replaces each layer's convolution and attention in the exported network by onnxruntime's own kernels.

The weights stay as they are, and the network runs about a sixth faster.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
from onnx import NodeProto, helper, numpy_helper

from training.tagger.network import DEPTH, HEADS, REACH, WIDTH

_CONTRIBUTED = "com.microsoft"


def fuse(path: Path) -> None:
    """Rewrites the file. Torch names each node after the module that it comes from."""
    model = onnx.load(path)
    graph, nodes = model.graph, list(model.graph.node)
    graph.initializer.append(numpy_helper.from_array(np.array([1], np.int64), "height_axis"))
    replacements: dict[str, list[NodeProto]] = {}
    for layer in (f"/network/layers.{number}" for number in range(DEPTH)):
        for new in (_convolution(graph, layer), _attention(graph, layer)):
            replacements[new[-1].output[0]] = new
    kept = _needed([it for node in nodes for it in replacements.get(node.output[0], [node])], graph.output[0].name)
    used = {name for node in kept for name in node.input}
    weights = [it for it in graph.initializer if it.name in used]
    fused = helper.make_graph(kept, graph.name, graph.input, graph.output, weights)
    opsets = [*model.opset_import, helper.make_opsetid(_CONTRIBUTED, 1)]
    onnx.save(helper.make_model(fused, opset_imports=opsets, ir_version=model.ir_version), path)


def _of(graph: onnx.GraphProto, module: str, operator: str) -> list[NodeProto]:
    return [node for node in graph.node if node.op_type == operator and node.name.rpartition("/")[0] == module]


def _convolution(graph: onnx.GraphProto, layer: str) -> list[NodeProto]:
    """The words become a picture one pixel high, because only the two-dimensional kernel is fast."""
    stored = {it.name: it for it in graph.initializer}
    products = [node for node in _of(graph, layer, "Mul") if node.input[1] in stored]
    taps = np.stack([numpy_helper.to_array(stored[node.input[1]]) for node in products], 1)
    graph.initializer.append(numpy_helper.from_array(taps[:, None, None], f"{layer}/taps"))
    [padding] = _of(graph, layer, "Pad")
    [total] = [node for node in _of(graph, layer, "Add") if products[-1].output[0] in node.input]
    picture, planes, mixed, back = (f"{layer}/{name}" for name in ("picture", "planes", "mixed", "back"))
    return [
        helper.make_node("Unsqueeze", [padding.input[0], "height_axis"], [picture]),
        helper.make_node("Transpose", [picture], [planes], perm=[0, 3, 1, 2]),
        helper.make_node("Conv", [planes, f"{layer}/taps"], [mixed], group=WIDTH, pads=[0, REACH, 0, REACH]),
        helper.make_node("Transpose", [mixed], [back], perm=[0, 2, 3, 1]),
        helper.make_node("Squeeze", [back, "height_axis"], total.output),
    ]


def _attention(graph: onnx.GraphProto, layer: str) -> list[NodeProto]:
    [parts], joined = _of(graph, f"{layer}/attention", "Split"), _of(graph, f"{layer}/attention", "Reshape")[-1]
    return [helper.make_node("MultiHeadAttention", parts.output, joined.output, domain=_CONTRIBUTED, num_heads=HEADS)]


def _needed(nodes: Iterable[NodeProto], output: str) -> list[NodeProto]:
    """The nodes that `output` depends on, in their order."""
    wanted, kept = {output}, []
    for node in reversed(list(nodes)):
        if wanted.intersection(node.output):
            wanted.update(node.input)
            kept.append(node)
    return kept[::-1]
