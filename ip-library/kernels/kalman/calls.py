"""A scalar Kalman filter over series of any number and length, on the kernel `kalman`."""

import numpy as np
from numpy.typing import ArrayLike

from ..runtime.built import KERNELS, Array, Built, find, real, rows_of, windows


def kalman_filter(
    z: ArrayLike, q: float = 1e-5, r: float = 1e-2, x0: ArrayLike = 0, p0: ArrayLike = 1, axis: int = 0
) -> Array:
    """The estimates for measurements `z`, whose time runs along `axis`, computed in float32.

    `x0` and `p0` are one number, or one for each series. A NaN or a masked value is missing.
    """
    if np.ma.is_masked(z):
        z = np.where(np.ma.getmaskarray(np.asanyarray(z)), np.nan, np.asarray(z))
    series = real("z", np.moveaxis(np.asarray(z), axis, -1))
    starts, variances = (np.broadcast_to(real(*own), series.shape[:-1]).reshape(-1) for own in (("x0", x0), ("p0", p0)))
    if not all(0 <= own <= 3.4e38 for own in (q, r, variances.min(initial=0), variances.max(initial=0))):
        raise ValueError("the variances `q`, `r` and `p0` must be finite and not negative")
    rows, q, r = rows_of(series), float(np.float32(q)), float(np.float32(r))
    result = np.empty(rows.shape, np.float32 if series.dtype == np.float32 else float)
    shared = [own for own in KERNELS if own.ip == "kalman" and own.parameters["gaps"] == "false"]
    if rows.size and (not shared or np.isnan(rows).any()):
        result[:] = _apart(find("kalman", gaps="true"), rows, q, r, starts, variances)
    elif rows.size:
        for variance in np.unique(variances):
            alike = variances == variance
            result[alike] = _alike(shared[0], rows[alike], q, r, starts[alike], float(variance))
    return np.moveaxis(result.reshape(series.shape), -1, axis)


def _grouped(kernel: Built, rows: Array) -> Array:
    """Its first axis as a last one of the kernel's `series`, for as many jobs as that takes."""
    pieces: Array = windows(np.moveaxis(rows, 0, -1)[None], range(0, len(rows), kernel["series"]), kernel["series"])[0]
    return pieces


def _apart(kernel: Built, rows: Array, q: float, r: float, x: Array, p: Array) -> Array:
    """Each piece starts from the estimates and variances that the last one ended with."""
    z, x, p = (_grouped(kernel, own) for own in (rows, x, p))
    estimates = np.empty(z.shape, np.float32)
    for start in range(0, z.shape[1], kernel["steps"]):
        n = min(kernel["steps"], z.shape[1] - start)
        out = kernel.run(len(z), z=z[:, start : start + n], x0=x, p0=p, n=n, q=q, r=r)
        estimates[:, start : start + n], x, p = out["x"][:, :n], out["x"][:, n - 1], out["p"]
    return rows_of(estimates.swapaxes(1, 2))[: len(rows)]


def _alike(kernel: Built, rows: Array, q: float, r: float, x: Array, p: float) -> Array:
    """With one gain for all series, every piece runs from zero, and its true start fades in on top."""
    steps, count = kernel["steps"], rows.shape[1]
    starts, variances, kept = range(0, count, steps), [], np.empty(count)
    for start in starts:
        p, share = float(np.float32(min(p, 3.4e38) if p > 1.2e-38 else 0)), 1.0
        variances.append(p)
        for step in range(start, min(start + steps, count)):
            gain = p / (p + r) if r else 1.0
            kept[step] = share = share * r / (p + r) if r else 0.0
            p = gain * r + q
    z = _grouped(kernel, windows(rows, starts, steps))
    n, p0 = (np.tile(own, len(z)) for own in ([min(steps, count - start) for start in starts], variances))
    out = kernel.run(len(n), z=rows_of(z, 2), n=n, q=q, r=r, x0=0, p0=p0)["x"]
    estimates = rows_of(out.reshape(len(z), -1, kernel["series"]).swapaxes(1, 2))[: len(rows), :count].astype(float)
    for start in starts:
        estimates[:, start : start + steps] += x[:, None] * kept[start : start + steps]
        x = estimates[:, min(start + steps, count) - 1]
    return estimates
