"""The `pairwise_distances_argmin` of scikit-learn, and a step of k-means, on the kernel `kmeans`."""

import numpy as np
from numpy.typing import ArrayLike

from ..runtime.built import Array, find, real, windows


def pairwise_distances_argmin(X: ArrayLike, Y: ArrayLike) -> Array:
    """As `sklearn.metrics.pairwise_distances_argmin`: for each row of `X`, the nearest row of `Y`."""
    return kmeans_step(X, Y)[1]


def kmeans_step(X: ArrayLike, centres: ArrayLike) -> tuple[Array, Array, float]:
    """The next centres, and the labels and inertia for those given. A centre without points stays."""
    points, old = real("X", X), real("centres", centres)
    if points.ndim != 2 or old.ndim != 2 or points.shape[1] != old.shape[1] or not old.size:
        raise ValueError(f"points {points.shape} and centres {old.shape} must be rows of the same features")
    if not (np.isfinite(points).all() and np.isfinite(old).all()):
        raise ValueError("the input contains NaN or infinity")
    count, features = old.shape
    kernel = find("kmeans", {"features": features, "centres": count})
    starts = range(0, len(points), kernel["points"])
    blocks = windows(points.T[None], starts, kernel["points"])[0].swapaxes(1, 2)
    sizes = [min(kernel["points"], len(points) - start) for start in starts]
    out = kernel.run(len(blocks), x=blocks, centres=old, n=sizes, k=count)
    sums, members = out["sums"].sum(axis=0, dtype=float)[:count, :features], out["counts"].sum(axis=0)[:count, None]
    new = np.where(members > 0, sums / np.maximum(members, 1), old)
    labels = out["labels"].reshape(-1)[: len(points)].astype(np.intp)
    return new.astype(np.result_type(points, np.float32)), labels, float(out["inertia"].sum(dtype=float))
