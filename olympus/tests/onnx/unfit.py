"""Writes models that each have one fault, and two that have none, into the given folder."""

import sys
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper, numpy_helper

folder = Path(sys.argv[1])
random = np.random.default_rng(1)
WHOLE = random.integers(-3, 4, [8, 8]).astype(np.float32)


def write(name, operator="Gemm", inputs=("x", "w"), weights=WHOLE, width=8, change=lambda _: None):
    stored = numpy_helper.from_array(weights, "w")
    change(stored)
    x = helper.make_tensor_value_info("x", TensorProto.FLOAT, ["batch", width])
    y = helper.make_tensor_value_info("y", TensorProto.FLOAT, None)
    node = helper.make_node(operator, inputs, ["y"], "odd_one")
    model = helper.make_model(helper.make_graph([node], name, [x], [y], [stored]))
    (folder / f"{name}.onnx").write_bytes(model.SerializeToString())


def elsewhere(**entries):
    def change(tensor):
        tensor.ClearField("raw_data")
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in entries.items():
            tensor.external_data.add(key=key, value=str(value))

    return change


write("tanh", "Tanh", ["x"])
write("float", weights=random.normal(size=[8, 8]).astype(np.float32))
write("square", "Mul", ["x", "x"])
write("open", width="width")
write("loop", "Relu", ["y"])
write("huge", change=lambda tensor: tensor.dims.extend([1 << 40, 1 << 40]))
write("short", change=lambda tensor: setattr(tensor, "raw_data", b"1234"))
# A graph of four million bytes, all in empty nodes.
(folder / "many.onnx").write_bytes(b"\x3a\x80\x80\x80\x02" + b"\x0a\x00" * (1 << 21))
np.save(folder / "wrong.npy", np.zeros([5, 9], np.float32))

(folder / "inner").mkdir()
(folder / "weights").write_bytes(WHOLE.tobytes())
(folder / "inner/weights").write_bytes(b"padding!" + WHOLE.tobytes())
(folder / "inner/linked").symlink_to(folder / "weights")
write("inner/parent", change=elsewhere(location="../weights"))
write("inner/absolute", change=elsewhere(location=folder / "weights"))
write("inner/link", change=elsewhere(location="linked"))
write("inner/beyond", change=elsewhere(location="weights", offset=9, length=256))
write("inner/beside", change=elsewhere(location="weights", offset=8, length=256))
