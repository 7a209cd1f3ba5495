import numpy as np
from vadd_host import Device


def refused(words, call):
    try:
        call()
    except ValueError as error:
        assert words in str(error), error
        return
    raise AssertionError(f"nothing said {words}")


a, b = np.random.default_rng(2).integers(1 << 32, size=(2, 5 * 4096 + 77), dtype=np.uint32)
with Device(piece_bytes=60_000) as device:
    result = device.add(a=a, b=b)
    assert np.array_equal(result.c, a + b)
    assert sorted(unit.runs for unit in result.units) == [2, 3], result.units

    result = device.add(a=a[:16], b=b[:16])
    assert np.array_equal(result.c, (a + b)[:16])
    assert 3 * 64 <= sum(unit.bytes for unit in result.units) < 1024, result.units

    rows_a, rows_b = a[:35].reshape(5, 7), b[:35].reshape(5, 7)
    assert np.array_equal(device.add(a=rows_a, b=rows_b).c, rows_a + rows_b)
    assert np.array_equal(device.add(a=a[:35], b=b[:35], n=7).c, rows_a + rows_b)

    # Part of a call comes from the card, and part in pieces from the host.
    kept = device.upload("add", "a", a)
    assert np.array_equal(device.add(a=kept, b=b).c, a + b)
    total = device.allocate("add", "c", elements=a.size)
    device.add(a=kept, b=b, c=total)
    assert np.array_equal(device.add(a=total, b=kept).c, 2 * a + b)
    assert total.moved().bytes_through_host == kept.moved().bytes_through_host == 0
    rows = device.upload("add", "b", rows_b)
    assert np.array_equal(device.add(a=rows_a, b=rows).c, rows_a + rows_b)

    room = np.full(10, 7, np.uint32)
    refused("its length is `n`", lambda: device.add(a=a[:10], b=b[:10], c=room, n=11))
    refused("`b` has shape (9,)", lambda: device.add(a=a[:10], b=b[:9], c=room))
    assert (room == 7).all()
    refused("needs its number of elements", lambda: device.allocate("add", "c"))
print("all calls passed")
