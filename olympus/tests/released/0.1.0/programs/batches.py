"""The Python API, on `blend.yaml`."""

import demo_host
import numpy as np


def refused(kind, call):
    try:
        call()
    except kind as error:
        return error
    raise AssertionError(f"no {kind.__name__}")


JOBS = 5
w = np.arange(8, dtype=np.uint8)
x = np.arange(-20, 20, dtype=np.int16).reshape(JOBS, 2, 4)
bias = np.arange(JOBS, dtype=np.uint8)


def expected(gain):
    return gain * x.reshape(JOBS, 8).astype(np.int32) + w + bias[:, None]


def inputs(**others):
    total = np.ones((JOBS, 8), dtype=np.int32)
    return {"w": w, "x": x, "bias": bias, "total": total, **others}


with demo_host.Device(timeout_ms=60_000, piece_bytes=1 << 20) as device:
    assert device.kernels() == ["blend"]
    described = device.parameters("blend")["x"]
    assert (described.dtype, described.width, described.elements) == (np.int16, 16, 8)
    assert described.role.name == "IN"

    given = inputs(gain=7)
    result = device.blend(**given)
    assert np.array_equal(result.y, expected(7))
    assert np.array_equal(given["total"], expected(7) + 1)
    (unit,) = result.units
    assert (unit.jobs, unit.runs) == (JOBS, 1)
    assert 32 * JOBS <= unit.busy_cycles < unit.cycles and unit.bytes >= x.nbytes
    assert max(unit.starved_cycles, unit.blocked_cycles) < unit.cycles

    # The scalar's default, a flat array, a list, and an output of the caller's.
    y = np.zeros((JOBS, 8), dtype=np.int32)
    result = device.run("blend", inputs(x=x.ravel(), w=w.tolist(), y=y), jobs=JOBS)
    assert np.array_equal(y, expected(3))
    assert np.array_equal(result["return"].view(np.int32).ravel(), y[:, -1])

    device.set_transfer("blend", burst_beats=2, bursts_in_flight=1, prefetch_words=4)
    kept = device.upload("blend", "x", x)
    left = device.allocate("blend", "y", JOBS)
    device.blend(**inputs(x=kept, y=left, gain=2))
    assert np.array_equal(left.read(), expected(2))
    kept.write(np.zeros_like(x))
    assert np.array_equal(device.blend(**inputs(x=kept)).y, expected(0))
    kept.close()
    left.close()

    refused(TypeError, lambda: device.blend(**inputs(x=x.astype(np.int32))))
    refused(ValueError, lambda: device.blend(**inputs(gain=11)))
    error = refused(demo_host.Error, lambda: device.allocate("blend", "x", 1 << 36))
    assert error.status == demo_host.Status.OUT_OF_MEMORY
    assert device.rejected_records() == 0

print("Python agrees")
