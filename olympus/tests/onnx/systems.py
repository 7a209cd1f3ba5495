"""Runs a model through the whole simulated system."""

import json
import subprocess
from types import SimpleNamespace

import numpy as np
import onnx


def write(folder, model, system=None, **keys):
    onnx.save(model, folder / "net.onnx")
    kernel = {"name": "net", "onnx": "net.onnx", **keys}
    file = {"name": "test", "kernels": [kernel], **(system or {})}
    (folder / "system.yaml").write_text(json.dumps(file))


def command(folder, *words):
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr + done.stdout
    return done.stdout


def simulate(olympus, folder, samples, *options, names=("x", "y"), board="u50"):
    """Returns the `outputs` of the system in `folder`, the report of its kernel, and its `plan`."""
    np.save(folder / "x.npy", samples)
    files = [f"--input=net.{names[0]}=x.npy", f"--output=net.{names[1]}=y.npy"]
    line = [olympus, "sim", "system.yaml", f"--board={board}", "-o", "out", "--json"]
    report = json.loads(command(folder, *line, *files, *options))["kernels"][0]
    plan = json.loads((folder / "out/plan.json").read_text())
    return SimpleNamespace(outputs=np.load(folder / "y.npy"), plan=plan, **report)
