"""Outputs that stay on the card for another kernel, and calls that nothing waits for."""

import gc

import chain_host
import numpy as np

x = np.random.default_rng(1).integers(0, 256, (50, 21), dtype=np.uint8)
with chain_host.Device() as device:
    kept = device.upload("first", "x", x)
    between = device.allocate("first", "y", len(x))
    for _ in range(3):
        device.start_first(x=kept, y=between)
        last = device.start_second(x=between, y=kept)
    assert np.array_equal(last.wait().y, x + 6) and last.done()
    assert [unit.jobs for unit in last.wait().units] == [17, 16, 17]
    assert between.moved().bytes_on_card > 0 == between.moved().bytes_through_host

    # An input may change at once, and a view of an output waits for its call.
    changing, calls, y = x.copy(), [], np.zeros_like(x)
    for _ in range(4):
        calls.append(device.start("first", {"x": changing}))
        changing += 1
    device.start_first(x=changing, y=y)
    assert np.array_equal(device.second(x=y[::-2]).y, x[::-2] + 6)
    assert all(np.array_equal(call.wait()["y"], x + at + 1) for at, call in enumerate(calls))

    try:
        device.start_second(x=between, y=y[:3])
        raise AssertionError("not refused")
    except ValueError as error:
        assert "jobs differ" in str(error)
    unclaimed = device.start_second(x=kept, y=y)
    kept.close()
assert np.array_equal(y, x + 7) and unclaimed.done() and unclaimed.wait().y is y

# Nothing refers to the device or the call.
chain_host.Device().start_first(x=x, y=y)
gc.collect()
assert np.array_equal(y, x + 1)
print("all right")
