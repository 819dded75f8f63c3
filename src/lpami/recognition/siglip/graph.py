"""Writes SigLIP's two towers as ONNX graphs, with 8-bit matrix products for CPUs.

A layer norm's scale and shift are folded into the product that follows it. That saves a step, and what
gets quantised is then the plain normalised vector, whose channels have comparable ranges.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from lpami.model.arrays import Floats
from lpami.recognition.siglip.weights import Checkpoint

_CONTRIB = "com.microsoft"


def build(checkpoint: Checkpoint, tower: str, largest_weight: int | None) -> bytes:
    """`tower` is `vision` or `text`. Weights are scaled to +-`largest_weight`, or with None stay floats."""
    with safe_open(checkpoint.weights, "np") as stored:
        names = set(stored.keys())

        def tensor(name: str) -> Floats:
            return np.asarray(stored.get_tensor(f"{tower}_model.{name}"), np.float32)

        graph = _Graph(tensor, largest_weight, checkpoint.setting(tower, "layer_norm_eps"))
        heads = checkpoint.setting(tower, "num_attention_heads")
        layers = sum(name.startswith(f"{tower}_model.") and name.endswith("q_proj.bias") for name in names)
        source, states = _patches(graph) if tower == "vision" else _tokens(graph)
        for layer in range(layers):
            states = _encoder_layer(graph, states, f"encoder.layers.{layer}", heads)
        return graph.model(
            source, _pooled_image(graph, states, heads) if tower == "vision" else _pooled_text(graph, states)
        )


class _Graph:
    def __init__(self, tensor: Callable[[str], Floats], largest_weight: int | None, epsilon: float) -> None:
        self.tensor = tensor
        self._largest_weight = largest_weight
        self._epsilon = epsilon
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(kind, names, [f"value{len(self._nodes)}"], **attributes))
        return str(self._nodes[-1].output[0])

    def parameters(self, name: str) -> tuple[Floats, Floats]:
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")

    def normalised(self, states: str, width: int) -> str:
        return self.op("LayerNormalization", states, np.ones(width, np.float32), epsilon=self._epsilon)

    def after_norm(self, norm: str, weight: Floats, bias: Floats) -> tuple[Floats, Floats]:
        """A linear layer's parameters, with the scale and shift of the norm before it folded in."""
        scale, shift = self.parameters(norm)
        return weight * scale, bias + weight @ shift

    def exact_linear(self, states: str, weight: Floats, bias: Floats) -> str:
        return self.op("Add", self.op("MatMul", states, weight.T), bias)

    def linear(self, states: str, weight: Floats, bias: Floats, *, spiky: bool = False) -> str:
        """In `spiky` states a few tokens are huge. Each is scaled alone, or those would coarsen the rest."""
        if not self._largest_weight:
            return self.exact_linear(states, weight, bias)
        step = np.maximum(np.abs(weight).max(axis=1), 1e-12) / np.float32(self._largest_weight)
        rounded = np.round(weight.T / step).astype(np.int8)
        if not spiky:
            return self.op("DynamicQuantizeMatMul", states, rounded, step, "", bias, domain=_CONTRIB)
        peak = self.op("Max", self.op("ReduceMax", states, axes=[-1]), np.ones(1, np.float32))
        levelled = self.op("Mul", states, self.op("Reciprocal", peak))
        product = self.op("DynamicQuantizeMatMul", levelled, rounded, step, domain=_CONTRIB)
        return self.op("Add", self.op("Mul", product, peak), bias)

    def model(self, source: onnx.ValueInfoProto, result: str) -> bytes:
        output = helper.make_tensor_value_info(result, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "siglip", [source], [output], self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())

    def _constant(self, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(values), f"constant{len(self._constants)}"))
        return str(self._constants[-1].name)


def _patches(graph: _Graph) -> tuple[onnx.ValueInfoProto, str]:
    """From RGB bytes. Scaling them to -1..1 is folded into the patch embedding."""
    kernel, bias = graph.parameters("embeddings.patch_embedding")
    positions = graph.tensor("embeddings.position_embedding.weight")
    patch, across = kernel.shape[-1], round(len(positions) ** 0.5)
    source = helper.make_tensor_value_info("input", TensorProto.UINT8, [1, across * patch, across * patch, 3])
    grid = graph.op("Reshape", "input", _shape(across, patch, across, patch * 3))
    rows = graph.op("Reshape", graph.op("Transpose", grid, perm=[0, 2, 1, 3]), _shape(1, across * across, -1))
    weight = kernel.transpose(0, 2, 3, 1).reshape(len(kernel), -1)
    offset = positions + bias - weight.sum(axis=1)
    return source, graph.exact_linear(graph.op("Cast", rows, to=TensorProto.FLOAT), weight / np.float32(127.5), offset)


def _tokens(graph: _Graph) -> tuple[onnx.ValueInfoProto, str]:
    positions = graph.tensor("embeddings.position_embedding.weight")
    source = helper.make_tensor_value_info("input", TensorProto.INT64, [1, len(positions)])
    return source, graph.op(
        "Add", graph.op("Gather", graph.tensor("embeddings.token_embedding.weight"), "input"), positions
    )


def _encoder_layer(graph: _Graph, states: str, name: str, heads: int) -> str:
    projections = [graph.parameters(f"{name}.self_attn.{part}_proj") for part in "qkv"]
    normalised = graph.normalised(states, len(projections[0][1]))
    inputs = [graph.linear(normalised, *graph.after_norm(f"{name}.layer_norm1", *each)) for each in projections]
    attended = graph.op("MultiHeadAttention", *inputs, num_heads=heads, domain=_CONTRIB)
    states = graph.op("Add", states, graph.linear(attended, *graph.parameters(f"{name}.self_attn.out_proj")))
    return _with_mlp(graph, states, f"{name}.layer_norm2", f"{name}.mlp")


def _with_mlp(graph: _Graph, states: str, norm: str, name: str) -> str:
    weight, bias = graph.after_norm(norm, *graph.parameters(f"{name}.fc1"))
    hidden = graph.linear(graph.normalised(states, weight.shape[1]), weight, bias)
    activated = graph.op("FastGelu", hidden, domain=_CONTRIB)
    return graph.op("Add", states, graph.linear(activated, *graph.parameters(f"{name}.fc2"), spiky=True))


def _pooled_image(graph: _Graph, states: str, heads: int) -> str:
    """Attention from one learned probe. Its query is constant, so no token needs a key or a value of its own."""
    probe = graph.tensor("head.probe").ravel()
    weights, biases = (np.split(graph.tensor(f"head.attention.in_proj_{part}"), 3) for part in ("weight", "bias"))
    width, size = len(probe), len(probe) // heads
    query = (weights[0] @ probe + biases[0]).reshape(heads, size) / np.float32(size**0.5)
    keys, _ = graph.after_norm("post_layernorm", weights[1], biases[1])
    values, value_bias = graph.after_norm("post_layernorm", weights[2], biases[2])
    tokens = graph.op("Reshape", graph.normalised(states, width), _shape(-1, width))
    scores = graph.op("Gemm", np.einsum("hs,hsw->hw", query, keys.reshape(heads, size, width)), tokens, transB=1)
    mixed = graph.op("Reshape", graph.op("MatMul", graph.op("Softmax", scores), tokens), _shape(heads, 1, width))
    by_head = graph.op("MatMul", mixed, values.reshape(heads, size, width).transpose(0, 2, 1))
    attended = graph.op("Add", graph.op("Reshape", by_head, _shape(1, width)), value_bias)
    pooled = graph.exact_linear(attended, *graph.parameters("head.attention.out_proj"))
    return _with_mlp(graph, pooled, "head.layernorm", "head.mlp")


def _pooled_text(graph: _Graph, states: str) -> str:
    weight, bias = graph.after_norm("final_layer_norm", *graph.parameters("head"))
    last = graph.op("Gather", states, _shape(-1), axis=1)
    return graph.exact_linear(graph.normalised(last, weight.shape[1]), weight, bias)


def _shape(*sizes: int) -> NDArray[np.int64]:
    return np.array(sizes, np.int64)


def saturation_probe() -> bytes:
    """A product of two large bytes with two large weights, which overflows on CPUs without VNNI."""
    graph = _Graph(lambda name: np.empty(0, np.float32), 127, 0)
    source = helper.make_tensor_value_info("input", TensorProto.FLOAT, [16, 64])
    return graph.model(source, graph.linear("input", np.ones((16, 64), np.float32), np.zeros(16, np.float32)))
