"""Trains a small convolutional network, and writes it into the working folder.

`float.onnx` is the network as it was trained, and `digits.onnx` the same in eight bits. `images.npy`
holds new images to try them on. It needs the packages numpy and onnx.
"""

from pathlib import Path
from typing import Any

import numpy as np
from drawing import SIZE, draw
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

Array = NDArray[Any]
CHANNELS = 8
POOLED = (SIZE - 2) // 2


def forward(weights: list[Array], images: Array) -> tuple[Array, Array, Array, Array]:
    """The 3 x 3 patches, the features after the ReLU, those after the pooling, and the scores."""
    kernels, kernel_bias, dense, dense_bias = weights
    patches = sliding_window_view(images[:, 0], (3, 3), (1, 2)).reshape(len(images), -1, 9)
    features = np.maximum(patches @ kernels.T + kernel_bias, 0).transpose(0, 2, 1)
    features = features.reshape(-1, CHANNELS, POOLED, 2, POOLED, 2)
    pooled = features.max((3, 5), keepdims=True)
    return patches, features, pooled, pooled.reshape(len(images), -1) @ dense.T + dense_bias


def train(images: Array, digits: Array) -> list[Array]:
    random = np.random.default_rng(1)
    kernels = random.normal(0, 0.4, (CHANNELS, 9))
    dense = random.normal(0, 0.05, (10, CHANNELS * POOLED**2))
    weights = [kernels, np.zeros(CHANNELS), dense, np.zeros(10)]
    for _ in range(1500):
        batch = random.integers(len(images), size=16)
        patches, features, pooled, scores = forward(weights, images[batch])
        shares = np.exp(scores - scores.max(1, keepdims=True))
        error = shares / shares.sum(1, keepdims=True) - np.eye(10)[digits[batch]]
        back = (error @ dense).reshape(pooled.shape) * (features == pooled) * (features > 0)
        back = back.reshape(len(batch), CHANNELS, -1)
        of_dense = error.T @ pooled.reshape(len(batch), -1)
        slopes = [(back @ patches).sum(0), back.sum((0, 2)), of_dense, error.sum(0)]
        for weight, slope in zip(weights, slopes, strict=True):
            weight -= 0.01 * slope
    return weights


def export(path: str, weights: list[Array], images: Array | None) -> None:
    """With `images`, each layer's operands pass a quantiser that covers their range."""
    nodes: list[NodeProto] = []
    stored: list[TensorProto] = []

    def constant(name: str, value: Array) -> str:
        stored.append(numpy_helper.from_array(value, name))
        return name

    def node(operator: str, name: str, *inputs: str, **attributes: Any) -> str:
        nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        return name

    def quantised(tensor: str, values: Array) -> str:
        if images is None:
            return tensor
        kind, top = (np.int8, 127) if values.min() < 0 else (np.uint8, 255)
        scale = constant(f"{tensor}_scale", np.array(np.abs(values).max() / top, np.float32))
        zero = constant(f"{tensor}_zero", np.zeros((), kind))
        codes = node("QuantizeLinear", f"{tensor}_codes", tensor, scale, zero)
        return node("DequantizeLinear", f"{tensor}_rounded", codes, scale, zero)

    seen = draw(1, 0)[0] if images is None else images
    kernels, kernel_bias, dense, dense_bias = (it.astype(np.float32) for it in weights)
    taps = quantised(constant("kernels", kernels.reshape(-1, 1, 3, 3)), kernels)
    sums = node("Conv", "conv", quantised("image", seen), taps, constant("bias1", kernel_bias))
    features = quantised(node("Relu", "relu", sums), forward(weights, seen)[1])
    pooled = node("MaxPool", "pool", features, kernel_shape=[2, 2], strides=[2, 2])
    rows = quantised(constant("weights", dense), dense)
    flat = node("Flatten", "flat", pooled)
    scores = node("Gemm", "scores", flat, rows, constant("bias2", dense_bias), transB=1)
    node("ArgMax", "digit", scores, axis=1, keepdims=0)

    image = helper.make_tensor_value_info("image", TensorProto.FLOAT, ["batch", 1, SIZE, SIZE])
    digit = helper.make_tensor_value_info("digit", TensorProto.INT64, ["batch"])
    graph = helper.make_graph(nodes, "digits", [image], [digit], stored)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=7)
    Path(path).write_bytes(model.SerializeToString())


def main() -> None:
    images, digits = draw(4000, seed=1)
    weights = train(images, digits)
    export("float.onnx", weights, None)
    export("digits.onnx", weights, images[:500])
    images, digits = draw(100, seed=2)
    np.save("images.npy", images)
    right = (forward(weights, images)[3].argmax(1) == digits).sum()
    print(f"the float network reads {right} of 100 new digits")


if __name__ == "__main__":
    main()
