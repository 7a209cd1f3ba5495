"""One simulated system serves a forecaster for each of several roads.

Usage: roads.py OLYMPUS
"""

import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import graphs
import numpy as np
import onnx
import systems

ROADS = 3
HOST = f"""
import numpy as np, test_host
with test_host.Device() as device:
    def forecast(weights):
        return device.net(x=np.load("x.npy"), weights=weights).y
    roads = [np.load(f"weights/road{{road}}.npy") for road in range({ROADS})]
    results = [forecast(weights) for weights in roads]
    try:
        forecast(roads[0][::-1])
    except Exception as error:
        assert "`weights` that were made for other hardware" in str(error), error
        np.save("y.npy", [*results, forecast(roads[1])])
"""

olympus = sys.argv[1]
samples = np.random.default_rng(0).normal(size=[20, 17]).astype(np.float32)


def forecaster(road, widths=(17, 16, 8, 4)):
    random, graph, tensor = np.random.default_rng(road), graphs.Graph(samples), "x"
    for inputs, outputs in pairwise(widths):
        weights = random.normal(0, 0.3 * (1 + road), [inputs, outputs])
        tensor = graph.node("Gemm", tensor, weights, random.normal(0, 0.5, outputs))
        tensor = graph.node("Relu", tensor) if outputs != widths[-1] else tensor
    return graphs.quantised(graph.model(tensor), samples * (1 + road / 2), reduce_range=True)


with tempfile.TemporaryDirectory() as name:
    folder, models = Path(name), [forecaster(road) for road in range(ROADS)]
    systems.write(folder, models[0], weights="host", multipliers=12, units=1)
    files = [f"road{road}.onnx" for road in range(ROADS)]
    for model, file in zip(models, files, strict=True):
        onnx.save(model, folder / file)
    onnx.save(forecaster(0, (17, 12, 8, 4)), folder / "narrow.onnx")
    line = [olympus, "weights", "system.yaml", "--board=u50", *files]
    refused = subprocess.run([*line, "narrow.onnx"], cwd=folder, capture_output=True, check=False)
    assert b"error[other-model]: `narrow.onnx`" in refused.stderr, refused.stderr
    assert not (folder / "weights").exists()
    systems.command(folder, *line)

    expected = [graphs.run(model, samples) for model in models]
    assert not np.array_equal(expected[0], expected[1])
    np.testing.assert_array_equal(systems.simulate(olympus, folder, samples).outputs, expected[0])
    line = [olympus, "sim", "system.yaml", "--board=u50", "-o", "out"]
    files = ["--input=net.x=x.npy", "--input=net.weights=weights/road2.npy"]
    assert "net.onnx" not in systems.command(folder, *line, *files, "--stall=0.2")
    systems.command(folder, *line, "--run", "--", sys.executable, "-c", HOST)
    np.testing.assert_array_equal(np.load(folder / "y.npy"), [*expected, expected[1]])
