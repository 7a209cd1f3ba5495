"""The `distance` and `distance_matrix` of dtaidistance on the kernel `dtw`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..runtime.built import Array, find, real, rows_of

_METRICS = {"squared euclidean": "squared", "euclidean": "absolute"}
# The pairs of a matrix that are held at a time.
_BATCH = 4096


def distance(s1: ArrayLike, s2: ArrayLike, *, inner_dist: str = "squared euclidean") -> float | Array:
    """As `dtaidistance.dtw.distance`, in float32. Axes before the last broadcast, as a query over a batch."""
    first, second = np.atleast_1d(real("s1", s1), real("s2", s2))
    batch = np.broadcast_shapes(first.shape[:-1], second.shape[:-1])
    a, b = (rows_of(np.broadcast_to(own, batch + own.shape[-1:])) for own in (first, second))
    found = _distances(a, b, a.shape[1], b.shape[1], inner_dist).reshape(batch)
    return found if batch else float(found)


def distance_matrix(s: Sequence[ArrayLike], *, inner_dist: str = "squared euclidean") -> Array:
    """As `dtaidistance.dtw.distance_matrix`: all pairs of some series, whose lengths may differ."""
    series = [real("s", own) for own in s]
    if any(own.ndim != 1 for own in series):
        raise ValueError("each series must be a vector")
    counts = np.array([len(own) for own in series], int)
    padded = np.zeros((len(series), counts.max(initial=0)), np.float32)
    for row, own in zip(padded, series, strict=True):
        row[: len(own)] = own
    matrix = np.zeros((len(series), len(series)))
    firsts, seconds = np.triu_indices(len(series), 1)
    for start in range(0, len(firsts), _BATCH):
        a, b = firsts[start : start + _BATCH], seconds[start : start + _BATCH]
        matrix[a, b] = matrix[b, a] = _distances(padded[a], padded[b], counts[a], counts[b], inner_dist)
    return matrix


def _distances(a: Array, b: Array, n: ArrayLike, m: ArrayLike, inner_dist: str) -> Array:
    if inner_dist not in _METRICS:
        raise ValueError("inner_dist must be 'squared euclidean' or 'euclidean'")
    kernel = find("dtw", {"length": max(a.shape[1], b.shape[1])}, metric=_METRICS[inner_dist])
    return kernel.run(len(a), a=a, b=b, n=n, m=m)["distance"][:, 0].astype(float)
