"""Networks that the random ones never are, in Icarus Verilog. Usage: unusual.py OLYMPUS"""

import sys
import tempfile
from pathlib import Path

import cores
import graphs
import numpy as np
from onnx import TensorProto

random = np.random.default_rng(1)


def whole(*shape):
    return random.integers(-7, 8, shape)


def ties(graph):
    """Each eighth is a tie, and an odd zero point must not change which way it goes."""
    scale, zero = graph.constant(0.25), graph.constant(3, np.int8)
    codes = graph.node("QuantizeLinear", "x", scale, zero)
    halved = graph.node("DequantizeLinear", codes, graph.constant(0.125), zero)
    pooled = graph.node("MaxPool", halved, kernel_shape=[2], strides=[2], ceil_mode=1)
    return graph.node("QuantizeLinear", pooled, scale, zero), TensorProto.INT8


def integers(graph):
    weights, zeros = graph.constant(whole(4, 2, 2) + 8, np.uint8), graph.constant(8, np.uint8)
    sums = graph.node("ConvInteger", "x", weights, graph.constant(-5, np.int8), zeros, pads=[1, 0])
    return sums, TensorProto.INT32


def unquantised(graph):
    """Whole weights, and no quantiser at all."""
    hidden = graph.node(
        "Relu", graph.node("Gemm", graph.node("Flatten", "x"), whole(14, 6), whole(6))
    )
    return graph.node(
        "Clip", graph.node("MatMul", hidden, whole(6, 3) / 4), -90, 70
    ), TensorProto.FLOAT


def channels_last(graph):
    scaled = graph.node(
        "Mul", graph.node("Transpose", "x", perm=[0, 2, 1]), np.arange(7)[:, None] - 2.5
    )
    codes = graph.quant(scaled, 0.5, 0, 5)
    sums = graph.node("Conv", codes, whole(3, 7, 2) / 8, auto_pad="SAME_LOWER")
    return graph.node("Softmax", sums, axis=1), TensorProto.FLOAT


def wide(graph):
    scale, zero = graph.constant(0.0003), graph.constant(100, np.int16)
    return graph.node("QuantizeLinear", "x", scale, zero), TensorProto.INT16


def last_of_equals(graph):
    codes = graph.node("Relu", graph.quant("x", 2, 0, 3))
    return graph.node("ArgMax", codes, axis=2, select_last_index=1), TensorProto.INT64


eighths = (random.integers(-40, 40, [cores.SAMPLES, 2, 7]) / 8).astype(np.float32)
extremes = eighths.copy()
extremes[0, 0, :6] = [np.inf, -np.inf, 3e38, -1e-42, -0.0, 31.125]
octets = random.integers(-128, 128, eighths.shape).astype(np.int8)
for network, samples, tolerance in [
    (ties, extremes, 0),
    (integers, octets, 0),
    (unquantised, eighths, 0),
    (channels_last, eighths, 3e-6),
    (wide, extremes, 0),
    (last_of_equals, eighths, 0),
]:
    graph = graphs.Graph(samples)
    output, kind = network(graph)
    model, expected = (
        graph.model(output, kind=kind),
        graphs.run(graph.model(output, graph.twin, kind), samples),
    )
    for target in (1e5, 1e8):
        with tempfile.TemporaryDirectory() as folder:
            built, interval = cores.build(sys.argv[1], Path(folder), model, target=target)
            cores.compare(built, interval, samples, expected, tolerance, network.__name__)
