"""Builds the core of each random network for weights from the host, and loads a sibling's into it.

Usage: loaded.py OLYMPUS FIRST_SEED COUNT
"""

import subprocess
import sys
import tempfile
from pathlib import Path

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
        lint = ["verilator", "--lint-only", "-Wall", "--top-module", cores.TOP]
        command(core, *lint, *cores.sources(core))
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
    first, count = map(int, sys.argv[2:])
    fitting = failures = 0
    for seed in range(first, first + count):
        try:
            with tempfile.TemporaryDirectory() as folder:
                fitting += check(sys.argv[1], seed, Path(folder))
        except (AssertionError, ValueError) as error:
            print(f"seed {seed}: {str(error)[:2000]}", file=sys.stderr)
            failures += 1
    print(f"{count - failures} of {count} agree, and {fitting} siblings fit")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
