"""The Python API, on a card with two units."""

import threading

import numpy as np
import shell_host


def refused(kind, words, call):
    try:
        call()
    except kind as error:
        assert words in str(error), error
    else:
        raise AssertionError(f"not refused: {words}")


x = np.random.default_rng(1).integers(0, 256, (300, 21), dtype=np.uint8)
with shell_host.Device() as device:
    result = device.increment(x=x, pause=2)
    assert np.array_equal(result.y, x + 1)
    assert [(unit.jobs, unit.runs) for unit in result.units] == [(150, 1), (150, 1)]
    assert device.increment(x=x[:0]).y.shape == (0, 21)
    assert np.array_equal(device.increment(x=x[::-7]).y, x[::-7] + 1)
    assert device.run("increment", {"x": [list(range(21))]})["y"].tolist() == [list(range(1, 22))]

    planned = result.units[0]
    assert planned.bytes >= 2 * 150 * 21 and 0 < planned.busy_cycles < planned.cycles
    device.set_transfer("increment", burst_beats=2, bursts_in_flight=1)
    held = device.increment(x=x, pause=2)
    assert np.array_equal(held.y, x + 1) and held.units[0].bytes == planned.bytes
    assert held.units[0].starved_cycles + held.units[0].blocked_cycles > planned.cycles
    device.set_transfer("increment")

    kept, left = device.upload("increment", "x", x), device.allocate("increment", "y", 300)
    device.increment(x=kept, y=left)
    assert np.array_equal(left.read(), x + 1)
    assert np.array_equal(device.increment(x=kept).y, x + 1)

    results = {}
    threads = [
        threading.Thread(target=lambda n=n: results.update({n: device.increment(x=x[:n]).y}))
        for n in (5, 6, 7)
    ]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    assert all(np.array_equal(results[n], x[:n] + 1) for n in (5, 6, 7))

    refused(TypeError, "dtype int64", lambda: device.increment(x=x.astype(np.int64)))
    refused(ValueError, "shape (300, 20)", lambda: device.increment(x=x[:, 1:]))
    refused(ValueError, "jobs differ", lambda: device.increment(x=x[:9], y=left))
    refused(ValueError, "does not fit", lambda: device.increment(x=x, pause=-1))
    refused(shell_host.Error, "free", lambda: device.allocate("increment", "x", 1 << 40))
refused(ValueError, "closed", left.read)

with shell_host.Device(piece_bytes=42 * 40) as device:
    result = device.increment(x=x)
    assert np.array_equal(result.y, x + 1)
    assert [unit.runs for unit in result.units] == [4, 4]
print("all right")
