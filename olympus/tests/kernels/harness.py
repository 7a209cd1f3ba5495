"""Runs a library kernel through the whole simulated system.

Each kernel's script ends in `main(check, published)`, and is run as `SCRIPT OLYMPUS [published]`.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np

random = np.random.default_rng(1)
SMALLEST = {"units": 1, "cores": 1, "buffer_sets": 2}
FILLS = [-9999, 1e20, -1e30, 9.96921e36]


def write_system(folder, ip, parameters, per_job, mhz=300, **pins):
    kernel = {"name": "k", "ip": ip, "parameters": parameters, **pins}
    kernel["scalars"] = [{"name": name, "per": "job"} for name in per_job]
    file = {"name": "test", "clock_mhz": mhz, "kernels": [kernel]}
    Path(folder, "system.yaml").write_text(json.dumps(file))


def simulate(ip, parameters, inputs, outputs, *, per_job=(), board="u50", **pins):
    """Returns the named outputs with a row for each job, and the run's `cycles`.

    `inputs` holds arrays, values for each job of the scalars in `per_job`, and other scalars. Besides
    the planner's pins, `simulated` limits the units that run and `mhz` sets the clock. With `slow`,
    a job may take longer than its descriptor says.
    """
    simulated, mhz = pins.pop("simulated", "all"), pins.pop("mhz", 300)
    slow = pins.pop("slow", False)
    with tempfile.TemporaryDirectory() as folder:
        write_system(folder, ip, parameters, per_job, mhz, **pins)
        command = [sys.argv[1], "sim", "system.yaml", f"--board={board}", "--json"]
        command.append(f"--units={simulated}")
        for name, value in inputs.items():
            if isinstance(value, np.ndarray):
                np.save(Path(folder, name), value)
                command.append(f"--input=k.{name}={name}.npy")
            else:
                command.append(f"--set=k.{name}={value}")
        command += [f"--output=k.{name}=out-{name}.npy" for name in outputs]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        assert run.returncode == 0, run.stderr + run.stdout
        # A plan that fills the board may trade its clock for throughput, which changes no result.
        warnings = run.stderr.count("warning") - run.stderr.count("warning[slow-path]")
        assert warnings == slow, run.stderr
        report = json.loads(run.stdout)["kernels"][0]
        found = {name: np.load(Path(folder, f"out-{name}.npy")) for name in outputs}
        plan = json.loads(next(Path(folder).glob("build/*/plan.json")).read_text())
    rows = {name: array.reshape(report["jobs"], -1) for name, array in found.items()}
    result = SimpleNamespace(cycles=report["cycles"], plan=plan, **rows)
    result.latency_error = report["measured_latency"] - describe(ip, parameters)["latency"]
    return result


def describe(ip, parameters):
    settings = [f"--set={name}={value}" for name, value in parameters.items()]
    output = subprocess.check_output([sys.argv[1], "ip", ip, "--json", *settings])
    return json.loads(output)["kernels"][0]


def one_core(ip, parameters, inputs, outputs, *, per_job=(), longest=True):
    """On the smallest system. If `longest`, a job must take just what the descriptor says."""
    result = simulate(ip, parameters, inputs, outputs, per_job=per_job, **SMALLEST)
    assert result.latency_error == 0 or (result.latency_error < 0 and not longest), (
        f"{ip} {parameters}: the latency is {result.latency_error} more than its descriptor's"
    )
    return result


def padded(rows, length, dtype=np.float32):
    """The rows side by side. What follows each must not matter, so it is as harmful as can be."""
    filler = np.nan if np.issubdtype(dtype, np.floating) else 0xA5
    array = np.full((len(rows), length), filler, dtype)
    for place, row in zip(array, rows, strict=True):
        place[: len(row)] = row
    return array


def lengths(rows):
    return np.array([len(row) for row in rows], np.uint32)


def signals(length):
    """Series of the scales and shapes that are hard on floating point."""
    noise = random.standard_normal(length)
    spike = 1e-3 * noise
    spike[length // 3] = 1e9
    shapes = [noise, 1e-25 * noise, 1e30 * noise, 1e6 + noise, spike, 0 * noise, 0 * noise - 4]
    shapes.append(noise * 10 ** random.uniform(-12, 12, length))
    shapes += [with_fills(1e-3 * noise, FILLS[-1]), with_fills(1e9 + 1e3 * noise, 0)]
    return [shape.astype(np.float32) for shape in shapes]


def with_fills(series, *fills):
    """A copy with these values at random places."""
    filled = np.array(series, np.float32)
    filled[np.sort(random.choice(len(series), len(fills), replace=False))] = fills
    return filled


def assert_within(found, expected, bound, what):
    # Results below the smallest normal number are flushed to zero.
    excess = np.abs(found - expected) - bound - np.finfo(np.float32).tiny
    assert np.shape(found) == np.shape(expected), what
    assert np.all(excess <= 0), f"{what}: {found} is not {expected}, at {np.argmax(excess)}"


def figure(run, board, cycles, published_ms, result, *, extrapolated=False):
    """One row of the table of published runs."""
    kernel = result.plan["kernels"][0]
    row = {"run": run, "board": board, "cycles": int(cycles), "mhz": result.plan["clock_mhz"]}
    row |= {"published_ms": published_ms, "extrapolated": extrapolated}
    print(json.dumps(row | {"units": kernel["units"], "cores": kernel["cores"]}), flush=True)


def extrapolated_figure(run, board, published_ms, simulate_rounds, rounds):
    """The row of a run of `rounds` equal rounds, from one and two of them, if the time is linear."""
    one, two = simulate_rounds(1), simulate_rounds(2)
    assert abs(two.cycles / one.cycles - 2) < 0.1, f"not linear: {one.cycles}, {two.cycles}"
    whole = one.cycles + (rounds - 1) * (two.cycles - one.cycles)
    print(f"{run}: one round takes {one.cycles} cycles, and two take {two.cycles}", file=sys.stderr)
    figure(run, board, whole, published_ms, two, extrapolated=True)


def rate(run, found, target, things):
    """The row of a kernel that has no published run, but a rate for one core to reach."""
    print(json.dumps({"run": run, "rate": found, "target": target, "things": things}), flush=True)


def main(check, published):
    (published if sys.argv[2:] == ["published"] else check)()
