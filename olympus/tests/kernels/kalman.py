import numpy as np
from harness import assert_within, figure, main, one_core, random, signals, simulate

GAPS = {"steps": 60, "series": 10, "lanes": 2, "gaps": "true"}


def reference(z, q, r, x0, p0):
    q, r, x, p = (float(np.float32(value)) for value in (q, r, x0, p0))
    estimates, errors, error = np.zeros(z.shape), np.zeros(z.shape), 0
    for t, measured in enumerate(z.astype(float)):
        k = p / (p + r)
        kept = r / (p + r)  # 1 - k
        errors[t] = error = kept * error + 2.0**-31 * np.maximum(abs(x) * (r > 0), abs(measured))
        estimates[t] = x = kept * x + k * measured
        p = k * r + q  # (1 - k) p + q, without the cancellation when p is far above r
    return estimates, errors


def compare(x, z, q=1e-5, r=1e-2, x0=0, p0=1):
    expected, errors = reference(z, q, r, x0, p0)
    assert_within(x[: len(z)], expected, 2.0**-23 * np.abs(expected) + errors, f"q={q} r={r} p0={p0}")
    assert not x[len(z) :].any()


def check_jobs():
    steps = 300
    cases = [(n, 1e-5, 1e-2, 0, 1) for n in (0, 1, steps)] + [
        (steps, 0, 1, 0, 1),
        (steps, 1, 0, 0, 1),
        (steps, 1, 1e-1, 0, 1),
        (steps, 1, 1e-7, 1e30, 1),
        (steps, 0, 1, 5, 0),
        (steps, 1e-30, 1e-20, -3, 1e10),
        (steps, 1e30, 1e29, 1e6, 1e-10),
    ]
    z = np.stack([np.stack(signals(steps), axis=1) for _ in cases])
    names, types = ["n", "q", "r", "x0", "p0"], [np.uint32] + 4 * [np.float32]
    columns = zip(names, zip(*cases, strict=True), types, strict=True)
    inputs = {name: np.array(values, dtype) for name, values, dtype in columns} | {"z": z}
    x = one_core("kalman", {"steps": steps, "series": 10}, inputs, ["x"], per_job=names).x
    x = x.reshape(z.shape)
    for found, measured, (n, *model) in zip(x, z, cases, strict=True):
        compare(found, measured[:n], *model)


def check_chain():
    """Two sets of series, of two and a half jobs each."""
    z = np.stack([np.stack(signals(48), axis=1) for _ in range(2)])
    parameters = {"steps": 16, "series": 10, "lanes": 2, "chain": "true"}
    x = one_core("kalman", parameters, {"z": z.reshape(6, 16, 10), "n": 40}, ["x"]).x
    for found, measured in zip(x.reshape(z.shape), z, strict=True):
        compare(found, measured[:40])


def with_gaps(z, q, r, x0, p0):
    """The estimates, their bounds, and the last variances."""
    q, r, x, p = (np.float32(value).astype(float) for value in (q, r, x0, p0))
    estimates, errors, error = np.zeros(z.shape), np.zeros(z.shape), 0
    for t, measured in enumerate(z.astype(float)):
        is_missing, measured = np.isnan(measured), np.nan_to_num(measured)
        k = np.where(is_missing, 0, p / (p + r) if r else 1)
        kept = np.where(is_missing, 1, r / (p + r) if r else 0)
        errors[t] = error = kept * error + 2.0**-30 * np.maximum(abs(x) * (kept > 0), abs(measured))
        estimates[t] = x = kept * x + k * measured
        p = kept * p + q
    return estimates, 2.0**-23 * np.abs(estimates) + errors, p


def check_gaps():
    steps = 60
    cases = [(n, 1e-5, 1e-2) for n in (0, 1, steps)]
    cases += [(steps, q, r) for q, r in [(0, 1), (1, 0), (0, 0), (1, 1e-7), (1e-30, 1e-20), (1e30, 1e29), (3, 3)]]
    z = np.stack([np.stack(signals(steps), axis=1) for _ in cases])
    z[random.random(z.shape) < 0.3] = np.nan
    z[:, :20, 0] = z[:, :, 5] = np.nan
    x0 = random.standard_normal((len(cases), 10)).astype(np.float32)
    p0 = np.tile(np.float32([1, 0, 1e30, 1e-30, 3, 1e-2, 1e10, 1e-10, 0.5, 1]), (len(cases), 1))
    columns = zip("nqr", zip(*cases, strict=True), [np.uint32, np.float32, np.float32], strict=True)
    inputs = {name: np.array(values, dtype) for name, values, dtype in columns} | {"z": z, "x0": x0, "p0": p0}
    result = one_core("kalman", GAPS, inputs, ["x", "p"], per_job="nqr")
    for at, (n, q, r) in enumerate(cases):
        expected, bound, p = with_gaps(z[at, :n], q, r, x0[at], p0[at])
        x = result.x[at].reshape(steps, 10)
        assert_within(x[:n], expected, bound, f"gaps, q={q} r={r}")
        assert_within(result.p[at], p * (n > 0), 2.0**-23 * p, f"variances, q={q} r={r}")
        assert not x[n:].any()


def check():
    check_gaps()
    check_jobs()
    check_chain()


def published():
    z = (100 + random.standard_normal((20_000, 20)).cumsum(axis=0)).astype(np.float32)
    parameters = {"steps": 1000, "series": 20, "lanes": 4, "chain": "true"}
    result = simulate("kalman", parameters, {"z": z.reshape(20, 1000, 20), "n": 20_000}, ["x"])
    compare(result.x.reshape(z.shape), z)
    figure("20 series of 20,000", "u50", result.cycles, 1.122, result)


if __name__ == "__main__":
    main(check, published)
