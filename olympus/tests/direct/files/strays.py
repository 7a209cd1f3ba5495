import numpy as np
from wander_host import Device, Error, Status

DEEDS = {
    1: "read or wrote beyond `a`, whose length is `n`",
    2: "wrote the input `a`",
    3: "an address far beyond",
    4: "neither FIXED nor INCR",
    5: "read or wrote beyond `b`, whose length is `n`",
    6: "wrote the constant `t`",
}

a, b, t = np.random.default_rng(1).integers(256, size=(3, 101), dtype=np.uint8)
with Device() as device:
    first = device.k(a=a, b=b.copy(), t=t).b
    assert not np.array_equal(first, b)
    kept = device.upload("k", "a", a)
    for fault, deed in DEEDS.items():
        try:
            device.k(a=kept, b=b.copy(), t=t, fault=fault)
            raise AssertionError(f"fault {fault} passed")
        except Error as error:
            assert error.status is Status.OUT_OF_BOUNDS and deed in str(error), error
        assert np.array_equal(kept.read(), a)
        assert np.array_equal(device.k(a=a, b=b.copy(), t=t).b, first)
print("all strays were stopped")
