"""SciPy's `savgol_filter` on the kernel `savgol`."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..runtime.built import Array, Built, find, real, rows_of, windows

_PADDINGS: dict[str, Literal["reflect", "edge", "wrap"]] = {"mirror": "reflect", "nearest": "edge", "wrap": "wrap"}


def savgol_filter(
    x: ArrayLike,
    window_length: int,
    polyorder: int,
    deriv: int = 0,
    delta: float = 1.0,
    axis: int = -1,
    mode: str = "interp",
    cval: float = 0.0,
) -> Array:
    """As `scipy.signal.savgol_filter`, computed in float32."""
    if mode not in ("interp", "constant", *_PADDINGS):
        raise ValueError("mode must be 'mirror', 'constant', 'nearest', 'wrap' or 'interp'")
    series = real("x", np.moveaxis(np.asanyarray(x), axis, -1))
    rows, count, margin = rows_of(series), series.shape[-1], 0
    if mode == "interp" and window_length > count:
        raise ValueError("if mode is 'interp', window_length must be at most the size of x")
    if mode != "interp" and count:
        margin = window_length // 2
        widths, rows = ((0, 0), (margin, margin)), rows.astype(float)
        is_constant = mode == "constant"
        rows = np.pad(rows, widths, constant_values=cval) if is_constant else np.pad(rows, widths, _PADDINGS[mode])
    # A piece of a longer series needs a place that is neither among its first nor its last outputs.
    least = {"length": min(rows.shape[1], window_length | 1)}
    kernel = find("savgol", least, window=window_length, order=polyorder, derivative=deriv)
    filtered = _in_pieces(kernel, rows)[:, margin : margin + count] if rows.size else rows
    dtype = np.float32 if series.dtype == np.float32 else np.float64
    result: Array = (filtered.astype(float) / delta**deriv).astype(dtype)
    return np.moveaxis(result.reshape(series.shape), -1, axis)


def _in_pieces(kernel: Built, rows: Array) -> Array:
    """Pieces overlap, so that the outputs at their own edges are needed only at the series' ends."""
    count, half = rows.shape[1], kernel["window"] // 2
    length = min(kernel["length"], count)
    starts = [*range(0, count - length, max(1, length - 2 * half)), count - length]
    pieces = rows_of(windows(rows, starts, length))
    outputs = kernel.run(len(pieces), x=pieces, n=length)["y"].reshape(len(rows), len(starts), -1)
    result = np.empty(rows.shape, np.float32)
    for at, start in enumerate(starts):
        edge = half if at else 0
        result[:, start + edge : start + length] = outputs[:, at, edge:length]
    return result
