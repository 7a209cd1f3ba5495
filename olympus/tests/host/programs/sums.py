"""Resident buffers for the direct arrays of an element-wise kernel."""

import numpy as np
import vadd_host

x, y = np.random.default_rng(1).integers(0, 1 << 20, (2, 40_001), dtype=np.uint32)
with vadd_host.Device() as device:
    a, b = device.upload("add", "a", x), device.upload("add", "b", y)
    total = device.allocate("add", "c", elements=len(x))
    first = device.start_add(a=a, b=b, c=total)
    device.start_add(a=total, b=b, c=total)
    expected = x + 2 * y
    assert np.array_equal(total.read(), expected)
    assert all(unit.bytes > 0 for unit in first.wait().units) and len(first.wait().units) > 1
    assert b.moved() == (0, 0) and total.moved().bytes_through_host == 0

    for n in (0, 1, 1000, 20_480):
        device.add(a=total, b=b, c=total, n=n)
        expected[:n] += y[:n]
    assert np.array_equal(total.read(), expected)
    assert np.array_equal(device.add(a=total, b=b, n=77).c, (expected + y)[:77])
    rows = y[:90].reshape(3, 30)
    assert np.array_equal(device.add(a=total, b=rows, n=30).c, expected[:90].reshape(3, 30) + rows)

    try:
        device.add(a=a, b=b, c=total, n=len(x) + 1)
        raise AssertionError("not refused")
    except ValueError as error:
        assert "holds 40001 elements, but the batch needs 40002" in str(error), error
    assert np.array_equal(total.read(), expected)
print("all right")
