"""SciPy's `lfilter` and `convolve` on the kernel `fir`."""

import numpy as np
from numpy.typing import ArrayLike

from ..runtime.built import Array, Built, find, real, rows_of, windows


def lfilter(
    b: ArrayLike, a: ArrayLike, x: ArrayLike, axis: int = -1, zi: ArrayLike | None = None
) -> Array | tuple[Array, Array]:
    """As `scipy.signal.lfilter` without feedback, computed in float32.

    `b` may have more axes before its taps, which broadcast against the other axes of `x`.
    """
    taps, feedback = np.atleast_1d(real("b", b, allows_complex=True), real("a", a, allows_complex=True))
    if feedback.ndim != 1 or feedback.size == 0 or feedback[0] == 0 or feedback[1:].any():
        raise ValueError("the kernel is an FIR filter, so `a` must be one number, which is not zero")
    series = real("x", np.moveaxis(np.asanyarray(x), axis, -1), allows_complex=True)
    axis = axis - series.ndim if axis >= 0 else axis
    state = None if zi is None else np.moveaxis(real("zi", zi, allows_complex=True), axis, -1)
    order, count = max(taps.shape[-1], len(feedback)) - 1, series.shape[-1]
    if state is not None and state.shape[-1] != order:
        raise ValueError(f"`zi` must have {order} values along the axis")
    dtype = _result_type(taps, feedback, series, *(() if state is None else (state,)))
    whole = _convolved(series, taps) / feedback[0]
    whole = np.pad(whole, [(0, 0)] * (whole.ndim - 1) + [(0, count + order - whole.shape[-1])])
    if state is not None:
        whole[..., :order] += state
    whole = _as(dtype, whole)
    y, final = np.moveaxis(whole[..., :count], -1, axis), np.moveaxis(whole[..., count:], -1, axis)
    return y if state is None else (y, final)


def convolve(in1: ArrayLike, in2: ArrayLike, mode: str = "full", method: str = "auto") -> Array:
    """As `scipy.signal.convolve` of two vectors, computed in float32 whatever the `method`."""
    first, second = real("in1", in1, allows_complex=True), real("in2", in2, allows_complex=True)
    if first.ndim != 1 or second.ndim != 1 or not first.size or not second.size:
        raise ValueError("the kernel convolves two vectors that are not empty; `lfilter` takes a batch")
    if first.dtype.kind not in "fc" and second.dtype.kind not in "fc":
        raise TypeError("SciPy convolves integers exactly, and the kernel does not; convert one to floats")
    taps, series = sorted((first, second), key=len)
    sizes = {"full": len(series) + len(taps) - 1, "same": len(first), "valid": len(series) - len(taps) + 1}
    if mode not in sizes:
        raise ValueError("mode must be 'full', 'same' or 'valid'")
    start = (sizes["full"] - sizes[mode]) // 2
    return _as(_result_type(first, second), _convolved(series, taps)[start : start + sizes[mode]])


def _result_type(*arrays: Array) -> np.dtype[np.generic]:
    dtype = np.result_type(*arrays)
    return dtype if dtype.kind in "fc" else np.dtype(float)


def _as(dtype: np.dtype[np.generic], values: Array) -> Array:
    return (values if dtype.kind == "c" else values.real).astype(dtype)


def _convolved(series: Array, taps: Array) -> Array:
    """All outputs, along the last axes. A filter that is too long is the sum of its parts."""
    kernel, count, tap_count = find("fir"), series.shape[-1], taps.shape[-1]
    if tap_count == 0:
        raise ValueError("the filter has no taps")
    batch = np.broadcast_shapes(series.shape[:-1], taps.shape[:-1])
    rows, filters = (rows_of(np.broadcast_to(own, batch + own.shape[-1:])) for own in (series, taps))
    most = kernel["taps"] if count <= kernel["length"] else min(kernel["taps"], max(1, kernel["length"] * 3 // 4))
    result = np.zeros((len(rows), count + tap_count - 1), complex)
    for first in range(0, tap_count if rows.size else 0, most):
        part = _in_pieces(kernel, rows.astype(np.complex64), filters[:, first : first + most])
        result[:, first : first + part.shape[1]] += part
    return result.reshape(batch + result.shape[1:])


def _in_pieces(kernel: Built, rows: Array, filters: Array) -> Array:
    """Pieces overlap by the filter's memory, so each output is one sum of the kernel's."""
    count, memory = rows.shape[1], filters.shape[1] - 1
    length = min(kernel["length"], count)
    starts = [*range(0, count - length, max(1, length - memory)), count - length]
    pieces, taps = rows_of(windows(rows, starts, length)), filters.repeat(len(starts), axis=0)
    x, h = (np.stack([own.real, own.imag], axis=-1) for own in (pieces, taps))
    y = kernel.run(len(pieces), x=x, h=h, n=length, m=memory + 1)["y"]
    outputs = y.view(np.complex64).reshape(len(rows), len(starts), -1)
    result = np.empty((len(rows), count + memory), np.complex64)
    for at, start in enumerate(starts):
        edge = memory if at else 0
        result[:, start + edge : start + length + memory] = outputs[:, at, edge : length + memory]
    return result
