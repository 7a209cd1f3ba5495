"""Adds vectors of several lengths, and then doubles one again and again on the card."""

import numpy as np
from vadd_host import Device  # type: ignore[import-not-found]

generator = np.random.default_rng(1)
with Device() as device:
    for length in (0, 1, 1000, 20_001):
        a, b = generator.integers(1 << 32, size=(2, length), dtype=np.uint32)
        np.testing.assert_array_equal(device.add(a=a, b=b).c, a + b, strict=True)

    old, new = device.upload("add", "a", a), device.allocate("add", "c", elements=a.size)
    for _ in range(4):
        device.start_add(a=old, b=old, c=new)
        old, new = new, old
    np.testing.assert_array_equal(old.read(), 16 * a, strict=True)
print("all sums are right")
