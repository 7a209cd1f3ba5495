"""Writes ONNX's own node tests, with their inputs stored in the model and their outputs as JSON.

Usage: nodes.py FOLDER OPERATOR...
"""

import json
import sys
from importlib import resources
from pathlib import Path

import onnx
import onnxruntime
from onnx import numpy_helper

folder, operators = Path(sys.argv[1]), set(sys.argv[2:])
for test in (resources.files("onnx") / "backend/test/data/node").iterdir():
    model = onnx.load(test / "model.onnx")
    if len(model.graph.node) > 1 or model.graph.node[0].op_type not in operators:
        continue
    if not all(value.type.HasField("tensor_type") for value in model.graph.input):
        continue
    for place, value in enumerate(model.graph.input):
        tensor = onnx.load_tensor(test / f"test_data_set_0/input_{place}.pb")
        tensor.name = value.name
        model.graph.initializer.append(tensor)
    onnx.save(model, folder / f"{test.name}.onnx")
    output = numpy_helper.to_array(onnx.load_tensor(test / "test_data_set_0/output_0.pb"))
    if test.name == "test_qlinearmatmul_2D_int8_float32":
        # Its stored result has wrapped round, where the operator saturates.
        output = onnxruntime.InferenceSession(model.SerializeToString()).run(None, {})[0]
    numbers = [repr(float(it)) for it in output.flat] if output.dtype.kind in "fiub" else []
    (folder / f"{test.name}.json").write_text(
        json.dumps([model.graph.node[0].op_type, output.shape, numbers])
    )
