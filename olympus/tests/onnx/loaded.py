"""Builds the core of each random network for weights from the host, and loads a sibling's into it.

Usage: loaded.py OLYMPUS FIRST_SEED COUNT
"""

import subprocess
import sys

import cores
import graphs
import numpy as np
import onnx
from systems import command


def check(olympus, seed, folder):
    """Whether the sibling fits."""
    own, sibling = (graphs.case(seed, cores.SAMPLES, number) for number in (1, 2))
    multipliers = int(np.random.default_rng(seed).choice([8, 12, 50, 600]))
    keys = {"multipliers": multipliers, "units": 1, "weights": "host"}
    core, interval = cores.build(olympus, folder, own[0], **keys)
    if seed % 3 == 0:
        cores.lint(core)
    onnx.save(sibling[0], folder / "sibling.onnx")
    line = [olympus, "weights", "system.yaml", "--board=u50"]
    done = subprocess.run([*line, "sibling.onnx"], cwd=folder, capture_output=True, check=False)
    fits = done.returncode == 0
    if not fits:
        assert b"error[other-model]" in done.stderr, done.stderr
        print(f"seed {seed}: {done.stderr.decode().splitlines()[0]}", file=sys.stderr)
        command(folder, *line, "net.onnx")
    name, case = ("sibling", sibling) if fits else ("net", own)
    cores.compare(core, interval, *case[1:], name, np.load(folder / f"weights/{name}.npy"))
    return fits


def main():
    fits, count = cores.sweep(check)
    print(f"{len(fits)} of {count} agree, and {sum(fits)} siblings fit")
    sys.exit(len(fits) < count)


if __name__ == "__main__":
    main()
