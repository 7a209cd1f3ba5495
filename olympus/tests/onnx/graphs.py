"""Seeded random networks, each with onnxruntime's results for it.

Two styles are what onnxruntime's own quantiser makes of a float graph. The other two are QONNX, with
any scales or with powers of two; onnxruntime runs a twin of those, with each `Quant` spelt out.
"""

import logging
import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from onnxruntime import quantization

STYLES = ["qdq", "qoperator", "qonnx", "powers"]
QONNX = "qonnx.custom_op.general"
logging.disable(logging.WARNING)


def run(model, samples):
    """The first output for each sample, with no operator fused."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    name = session.get_inputs()[0].name
    return np.concatenate([session.run(None, {name: sample[None]})[0] for sample in samples])


def quantised(model, samples, **options):
    class Reader(quantization.CalibrationDataReader):
        def __init__(self):
            self.feeds = ({model.graph.input[0].name: sample[None]} for sample in samples)

        def get_next(self):
            return next(self.feeds, None)

    with tempfile.TemporaryDirectory() as folder:
        onnx.save(model, Path(folder, "float.onnx"))
        paths = [Path(folder, name) for name in ("float.onnx", "quantised.onnx")]
        quantization.quantize_static(*paths, Reader(), **options)
        return onnx.load(paths[1])


class Graph:
    def __init__(self, samples):
        self.samples, self.nodes, self.twin, self.constants = samples, [], [], []

    def constant(self, value, dtype=np.float32):
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def node(self, operator, *inputs, lists=None, **attributes):
        name = f"t{len(self.nodes) + len(self.twin)}"
        names = [it if isinstance(it, str) else self.constant(it) for it in inputs]
        for nodes in lists or [self.nodes, self.twin]:
            nodes.append(helper.make_node(operator, names, [name], f"node_{name}", **attributes))
        return name

    def quant(self, operand, scale, zero, bits, signed=1, narrow=0, mode="ROUND"):
        def spelt(operator, *inputs, **attributes):
            return self.node(operator, *inputs, lists=[self.twin], **attributes)

        if bits == 1:
            codes = spelt("Where", spelt("GreaterOrEqual", operand, 0), 1, -1)
            own = ("BipolarQuant", operand, scale), {}
        else:
            low = -(2 ** (bits - 1)) + narrow if signed else 0
            high = 2 ** (bits - 1) - 1 if signed else 2**bits - 1 - narrow
            clipped = spelt("Clip", spelt("Add", spelt("Div", operand, scale), zero), low, high)
            codes = spelt("Sub", spelt(mode.title(), clipped), zero)
            attributes = {"signed": signed, "narrow": narrow, "rounding_mode": mode}
            own = ("Quant", operand, scale, zero, bits), attributes
        name = self.node(*own[0], lists=[self.nodes], domain=QONNX, **own[1])
        spelt("Mul", codes, scale)
        self.twin[-1].output[0] = name
        return name

    def model(self, output, nodes=None, kind=TensorProto.FLOAT):
        nodes = [*(self.nodes if nodes is None else nodes)]
        is_index = bool(nodes) and nodes[-1].op_type == "ArgMax"
        nodes.append(helper.make_node("Identity", [output], ["y"]))
        given = helper.np_dtype_to_tensor_dtype(self.samples.dtype)
        x = helper.make_tensor_value_info("x", given, [1, *self.samples.shape[1:]])
        kind = TensorProto.INT64 if is_index else kind
        y = helper.make_tensor_value_info("y", kind, None)
        graph = helper.make_graph(nodes, "random", [x], [y], self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)

    def values(self, tensor):
        return run(self.model(tensor, self.twin), self.samples)


class Random(Graph):
    """Each `sibling` of a seed has the same graph, and other numbers."""

    def __init__(self, seed, count, sibling=None):
        self.choices, self.style = np.random.default_rng(seed), STYLES[seed % len(STYLES)]
        self.random = self.choices if sibling is None else np.random.default_rng([seed, sibling])
        self.is_qonnx = self.style in ("qonnx", "powers")
        channels = self.pick(1, 2, 3, 4)
        shape = self.pick(
            [self.pick(5, 6, 8, 12)],
            [channels, self.pick(7, 8, 12)],
            [channels, self.pick(4, 5, 6), self.pick(4, 6, 7)],
            [channels, self.pick(5, 7), 4],
        )
        super().__init__(self.random.normal(0.2, 1, [count, *shape]).astype(np.float32))

    def pick(self, *choices):
        return choices[self.choices.integers(len(choices))]

    def scale(self, size):
        size = np.maximum(size, 1e-3) * self.random.uniform(0.6, 1.1, np.shape(size))
        return 2 ** np.round(np.log2(size)) if self.style == "powers" else size

    def activation(self, tensor):
        if not self.is_qonnx:
            return tensor
        values = self.values(tensor)
        wide = [14] if self.style == "powers" and self.twin[-1:] and not self.leaks() else []
        # A sum of equal terms may be zero, whose sign then hangs on the order of a float sum.
        bipolar = [1] if self.style == "powers" and values.min() < 0 else []
        bits, signed = self.pick(2, 3, 4, 6, 8, *wide, *bipolar), int(values.min() < 0)
        scale = self.scale(np.abs(values).max() / 2 ** (bits - signed))
        mode = self.pick("ROUND", "ROUND", "FLOOR", "CEIL") if self.style == "powers" else "ROUND"
        return self.quant(tensor, scale, self.pick(0, 0, 1), bits, signed, self.pick(0, 1), mode)

    def leaks(self):
        return any(node.op_type == "LeakyRelu" for node in self.nodes[-2:])

    def weights(self, *shape):
        values = self.random.normal(0, np.prod(shape[1:]) ** -0.5, shape)
        if not self.is_qonnx:
            return self.constant(values)
        bits = self.pick(1, 2, 3, 4, 6)
        each = self.pick(None, tuple(range(1, len(shape))))
        scale = self.scale(np.abs(values).max(each, keepdims=True) / 2 ** (bits - 1))
        return self.quant(self.constant(values), scale, 0, bits, narrow=self.pick(0, 1))

    def numbers(self, count):
        values = self.random.normal(0, 0.5, count)
        return np.round(values * 16) / 16 if self.style == "powers" else values

    def finish(self, tensor, channels):
        if self.pick(True, False) and self.style != "powers":
            figures = [self.numbers(channels) + 0.5, self.numbers(channels), self.numbers(channels)]
            tensor = self.node("BatchNormalization", tensor, *figures, figures[1] ** 2 + 0.5)
        kind = self.pick("Relu", "Relu", "LeakyRelu", None)
        attributes = {"alpha": 0.125 if self.style == "powers" else 0.1} if kind != "Relu" else {}
        return self.node(kind, tensor, **attributes) if kind else tensor

    def window(self, sizes, odd=False):
        kernel = [min(size, self.pick(1, 3, 3) if odd else self.pick(1, 2, 3, 3)) for size in sizes]
        kernel = [1 if odd and size == 2 else size for size in kernel]
        pads = [self.pick(0, *range(size)) for size in kernel * 2]
        return {
            "kernel_shape": kernel,
            "pads": pads,
            "strides": [self.pick(1, 1, 2, 3) for _ in sizes],
        }

    def conv(self, tensor, shape, keeps_shape=False):
        groups = self.pick(1, *[count for count in (2, 3, 4) if shape[0] % count == 0])
        outputs = shape[0] if keeps_shape else groups * self.pick(1, 2, 3, 4 // groups)
        window = self.window(shape[1:])
        if keeps_shape:
            before = [self.pick(*range(size)) for size in window["kernel_shape"]]
            after = [
                size - 1 - pad for size, pad in zip(window["kernel_shape"], before, strict=True)
            ]
            window.update(pads=before + after, strides=[1] * len(before))
        elif min(shape[1:]) >= 5:
            window["dilations"] = [self.pick(1, 1, 2) for _ in shape[1:]]
        weights = self.weights(outputs, shape[0] // groups, *window["kernel_shape"])
        sums = self.node("Conv", tensor, weights, self.numbers(outputs), group=groups, **window)
        return self.finish(sums, outputs)

    def dense(self, tensor, shape, keeps_shape=False, is_last=False):
        outputs = shape[0] if keeps_shape else self.pick(2, 3, 4, 5, 6)
        weights, bias = self.weights(outputs, shape[0]), self.numbers(outputs)
        if self.is_qonnx and self.pick(True, False):
            sums = self.node(
                "Add", self.node("MatMul", tensor, self.node("Transpose", weights)), bias
            )
        else:
            sums = self.node("Gemm", tensor, weights, bias, transB=1)
        return sums if is_last else self.finish(sums, outputs)

    def pool(self, tensor, shape):
        if self.pick(True, False):
            return self.node("MaxPool", tensor, **self.window(shape[1:]))
        # onnxruntime gives a mean the scale of its terms, so an even count makes ties that its
        # float error decides.
        if not self.is_qonnx:
            return self.node(
                "AveragePool", tensor, count_include_pad=1, **self.window(shape[1:], True)
            )
        if self.pick(True, False, False):
            return self.node("GlobalAveragePool", tensor)
        return self.node(
            "AveragePool", tensor, count_include_pad=self.pick(0, 1), **self.window(shape[1:])
        )

    def block(self, tensor):
        shape = self.values(tensor).shape[1:]
        layer = self.dense if len(shape) == 1 else self.conv
        kind = self.pick("plain", "plain", "residual", "pool")
        if kind == "residual":
            branch = layer(tensor, shape, True)
            if self.pick(True, False):
                branch = layer(self.activation(branch), shape, True)
            if self.leaks() or self.pick(True, False):
                branch = self.activation(branch)
            return self.node("Add", tensor, branch)
        if kind == "pool" and len(shape) > 1:
            return self.pool(tensor, shape)
        result = layer(tensor, shape)
        if len(shape) > 1 and self.pick(True, False, False):
            return self.node("MaxPool", result, **self.window(self.values(result).shape[2:]))
        return result

    def network(self):
        tensor = self.activation("x")
        for _ in range(self.pick(1, 2, 2, 3)):
            tensor = self.activation(self.block(tensor))
        ending = self.pick(None, "sums", "Softmax", "ArgMax")
        if ending:
            tensor = self.node("Flatten", tensor)
            tensor = self.dense(tensor, self.values(tensor).shape[1:], is_last=True)
        if ending in ("Softmax", "ArgMax"):
            tensor = self.node(ending, tensor, axis=1)
        return tensor, ending


def case(seed, count, sibling=None):
    """A model, `count` samples, their results, and how far each may be off."""
    graph = Random(seed, count, sibling)
    output, ending = graph.network()
    model = graph.model(output)
    if graph.is_qonnx:
        expected = graph.values(output)
        return model, graph.samples, expected, 1e-5 * np.abs(expected).max() if ending else 0
    formats, types = quantization.QuantFormat, quantization.QuantType
    model = quantised(
        model,
        graph.samples,
        quant_format=formats.QDQ if graph.style == "qdq" else formats.QOperator,
        activation_type=graph.pick(types.QUInt8, types.QInt8)
        if graph.style == "qdq"
        else types.QUInt8,
        per_channel=graph.pick(True, False),
        # Without it, onnxruntime's sums saturate on some processors.
        reduce_range=True,
    )
    expected = run(model, graph.samples)
    # Its softmax of integers is itself off by a step.
    tolerance = 1.01 / 255 if ending == "Softmax" else rounding_of_floats(model, expected)
    return model, graph.samples, expected, tolerance


def rounding_of_floats(model, expected):
    """ONNX fixes no last bits for a batch normalisation that no quantiser follows."""
    kinds = (node.op_type for node in reversed(model.graph.node))
    last = next(own for own in kinds if own == "BatchNormalization" or "Linear" in own)
    is_float = last == "BatchNormalization" and expected.dtype == np.float32
    return 1e-6 * np.abs(expected).max() if is_float else 0
