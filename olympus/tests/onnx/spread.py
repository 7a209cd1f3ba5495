"""Runs a network that no node holds on a simulated cluster, with and without packet loss.

Usage: spread.py OLYMPUS WIDTH. Three layers of that width fill three nodes' block RAM at 960, and
narrower ones get a system that allows few multipliers.
"""

import sys
import tempfile
from pathlib import Path

import graphs
import numpy as np
import systems
from onnxruntime import quantization

width, random = int(sys.argv[2]), np.random.default_rng(1)
samples = random.normal(size=[24 if width < 100 else 4, width]).astype(np.float32)
graph, tensor = graphs.Graph(samples), "x"
for _ in range(3):
    weights = random.normal(0, width**-0.5, [width, width])
    tensor = graph.node("Relu", graph.node("MatMul", tensor, weights))
options = {
    "quant_format": quantization.QuantFormat.QOperator,
    "weight_type": quantization.QuantType.QUInt8,
}
model = graphs.quantised(
    graph.model(tensor), samples, activation_type=options["weight_type"], **options
)
system = {"cluster": {"nodes": "auto"}, "max_utilisation": {"dsp": 0.01} if width < 100 else {}}
with tempfile.TemporaryDirectory() as name:
    systems.write(Path(name), model, system, target=4e6 if width < 100 else 5000)
    for loss in (0, 0.1):
        result = systems.simulate(
            sys.argv[1], Path(name), samples, f"--loss={loss}", board="cloudfpga"
        )
        np.testing.assert_array_equal(result.outputs, graphs.run(model, samples))
        print(len(result.plan["nodes"]), result.cycles)
