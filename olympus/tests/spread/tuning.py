import json
import os
from pathlib import Path

import numpy as np
import scale_host
from scale_host import Tuner, Variant

now = 0.0


def clock():
    return now


def taking(name, seconds):
    def variant(size):
        global now
        now += seconds(size)
        return name

    return variant


def raises(kind, words, call, *arguments, **keywords):
    try:
        call(*arguments, **keywords)
    except kind as error:
        assert words in str(error), error
    else:
        raise AssertionError(f"nothing raised: {words}")


def it_learns_by_size_without_a_device():
    variants = {"cpu": taking("cpu", lambda size: size), "fpga": taking("fpga", lambda size: 100 + size / 10)}
    tuner, later = Tuner(variants, clock=clock), Tuner(variants, clock=clock)
    assert tuner.estimate("cpu") is None
    for size in [10, 10_000, 300] * 20:
        assert tuner.run(size, size) == tuner.last
    tuner.save("learned")
    later.load(Path("learned"))
    assert (later.best(10), later.best(10_000)) == ("cpu", "fpga")
    assert abs(later.estimate("fpga", 10_000, "throughput") - 10_000 / 1100) < 0.01
    raises(FileNotFoundError, "absent", later.load, "absent")
    raises(ValueError, "damaged", later.load, "system.yaml")
    raises(TypeError, "comes first", tuner.run, np.zeros(3))
    raises(ValueError, "needs a variant", Tuner, {})
    raises(ValueError, "`eror`", Tuner, variants, minimize="eror")
    raises(ValueError, "no constraint", Tuner, variants, subject_to=("time", "<=", 1))


def it_falls_back_and_raises_only_if_all_fail():
    tuner = Tuner({"inverse": lambda size: 1 / size, "first": lambda size: [7][size]})
    assert [tuner.run(1, size=0) for _ in range(5)] == [7] * 5
    assert tuner.run(1, size=2) == 0.5 and set(tuner.errors) == {"inverse", "first"}
    raises(TypeError, "", tuner.run, 1, size="text")


def a_knob_meets_an_error_goal_by_size():
    tuner = Tuner(
        {"draw": lambda spread, samples: spread / samples**0.5},
        knobs={"samples": [100, 400, 1600]},
        minimize="samples",
        subject_to=[("error", "<=", 0.1)],
        measure=lambda error: {"error": error},
    )
    assert all(tuner.run(spread, spread) <= 0.1 for spread in [0.5, 1.5, 3] * 20)
    assert [tuner.best(spread) for spread in (0.5, 1.5, 3)] == [f"draw samples={n}" for n in (100, 400, 1600)]


def it_reads_margot():
    block = {
        "name": "b",
        "knobs": [{"name": "kind", "type": "string", "values": ["a", 'b"']}],
        "metrics": [{"name": "quality"}],
        "features": [{"name": "n"}],
        "extra-functional_requirements": [{"name": "g", "maximize": {"linear_mean": [{"quality": 1}]}}],
    }
    rows = [(1, "a", 2), (1, 'b"', 1), (9, "a", 1), (9, 'b"', 2)]
    points = [{"features": {"n": n}, "knobs": {"kind": kind}, "metrics": {"quality": q}} for n, kind, q in rows]
    Path("margot.json").write_text(json.dumps({"blocks": [block]}))
    Path("ops.json").write_text(json.dumps({"b": points}))
    tuner = Tuner.from_margot(lambda n, kind: kind, "margot.json", "ops.json", features=lambda n: {"n": n})
    assert [tuner.run(n, n) for n in (2, 8)] == ["a", 'b"']
    raises(ValueError, "`features` must give `n`", tuner.best)
    raises(ValueError, "ops.json:1: `blocks` is missing", Tuner.from_margot, print, "ops.json")


def the_card_is_a_variant():
    x = np.arange(4 * 64, dtype=np.uint32)
    with scale_host.Device() as device:
        # On this clock nothing takes time, so each variant may win.
        tuner = device.adaptive("scale", cpu=Variant(lambda x, gain: x * gain, seconds=1), clock=clock)
        assert tuner.best(4) == "fpga" and 0 < tuner.estimate("fpga", 4) < 1e-4
        assert np.array_equal(tuner.run(4, x, 3), 3 * x) and tuner.last == "fpga"
        for variant in tuner.variants().values():
            assert np.array_equal(variant.function(x=x.reshape(4, 64), gain=2), 2 * x.reshape(4, 64))
    assert np.array_equal(tuner.run(4, x, gain=5), 5 * x) and tuner.last == "cpu"


def a_task_opens_only_a_card_that_it_was_given():
    os.environ["OLYMPUS_DEVICE"] = "none"
    raises(scale_host.Error, "given no card", scale_host.Device)
    os.environ["HQ_RESOURCE_VALUES_fpga_u280"] = "1"
    raises(scale_host.Error, "given no card", scale_host.Device)
    os.environ["HQ_RESOURCE_VALUES_fpga_u50"] = "1"
    scale_host.Device().close()


it_learns_by_size_without_a_device()
it_falls_back_and_raises_only_if_all_fail()
a_knob_meets_an_error_goal_by_size()
it_reads_margot()
the_card_is_a_variant()
a_task_opens_only_a_card_that_it_was_given()
print("all cases passed")
