"""PyWavelets' `wavedec` on the kernel `wavelet`."""

import itertools

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from ..runtime.built import KERNELS, Array, Built, find, real, rows_of, windows


def wavedec(
    data: ArrayLike, wavelet: object, mode: str = "symmetric", level: int | None = None, axis: int = -1
) -> list[Array]:
    """As `pywt.wavedec`, computed in float32.

    The kernel's `levels` are applied as often as they fit in `level`, and NumPy does the few that are left.
    """
    if mode != "symmetric":
        raise ValueError("the kernel extends a series only in the mode 'symmetric'")
    name = str(getattr(wavelet, "name", wavelet)).lower()
    low_pass = np.array(find("wavelet", wavelet=name).tables["wavelet"])
    series = real("data", np.moveaxis(np.asanyarray(data), axis, -1), allows_complex=True)
    if series.shape[-1] == 0 or (level is not None and level < 0):
        raise ValueError("`data` must not be empty, nor `level` negative")
    if level is None:
        level = max(0, (series.shape[-1] // (len(low_pass) - 1)).bit_length() - 1)
    rows = rows_of(series)
    parts = np.concatenate([rows.real, rows.imag]) if series.dtype.kind == "c" else rows
    bands = _decomposed(name, low_pass, parts, level)
    if series.dtype.kind == "c":
        bands = [band[: len(rows)] + 1j * band[len(rows) :] for band in bands]
    dtype = np.result_type(series, np.float32) if series.dtype.kind in "fc" else np.dtype(float)
    return [np.moveaxis(band.astype(dtype).reshape(*series.shape[:-1], band.shape[1]), -1, axis) for band in bands]


def _decomposed(name: str, low_pass: Array, rows: Array, level: int) -> list[Array]:
    kernels = [own for own in KERNELS if own.ip == "wavelet" and own.parameters["wavelet"] == name]
    bands = [rows]
    while (left := level + 1 - len(bands)) > 0:
        fitting = [own for own in kernels if own["levels"] <= left]
        if fitting or len(bands) == 1:
            kernel = find("wavelet", wavelet=name, levels=max((own["levels"] for own in fitting), default=left))
            bands[:1] = _in_pieces(kernel, len(low_pass), bands[0])
        else:
            reaches = _reaches(np.pad(bands[0], ((0, 0), (len(low_pass) - 1,) * 2), "symmetric"), len(low_pass))
            bands[:1] = reaches @ low_pass[::-1], reaches @ (low_pass * (-1) ** np.arange(len(low_pass)))
    return bands


def _reaches(extended: Array, taps: int) -> Array:
    """The values under the filter, for each output of one level."""
    return sliding_window_view(extended, taps, axis=-1)[..., 1::2, :]


def _sound(count: int, taps: int, levels: int, is_first: bool, is_last: bool) -> list[Array]:
    """For each band of a piece, the outputs that no cut has touched."""
    sound, bands = np.ones(count, bool), []
    for _ in range(levels):
        extended = np.pad(sound, taps - 1, "symmetric")
        extended[: taps - 1] &= is_first
        extended[1 - taps :] &= is_last
        sound = np.asarray(_reaches(extended, taps).all(axis=-1))
        bands.append(sound)
    return [sound, *bands[::-1]]


def _in_pieces(kernel: Built, taps: int, rows: Array) -> list[Array]:
    """Pieces start at multiples of 2^levels, so their outputs are those of the whole series."""
    count, length, levels = rows.shape[1], kernel["length"], kernel["levels"]
    grain = 1 << levels
    overlap = -(-(taps - 2) * (grain - 1) // grain) * grain
    if count > length and length < overlap + grain:
        raise ValueError(f"to take a series in pieces, `{kernel.name}` needs `length: {overlap + grain}` or more")
    last = max(0, -(-(count - length) // grain) * grain)
    starts = [*range(0, last, max(1, (length - overlap) // grain * grain)), last]
    counts = [min(length, count - start) for start in starts]
    pieces = rows_of(windows(rows, starts, min(length, count)))
    outputs = kernel.run(len(pieces), x=pieces, n=np.tile(counts, len(rows)))["y"]
    outputs = outputs.reshape(len(rows), len(starts), outputs.shape[1])

    missing = _sound(count, taps, levels, True, True)
    bands = [np.empty((len(rows), len(own)), np.float32) for own in missing]
    kinds = [(own, start == 0, start == last) for start, own in zip(starts, counts, strict=True)]
    masks = {kind: _sound(kind[0], taps, levels, *kind[1:]) for kind in set(kinds)}
    for at, (start, kind) in enumerate(zip(starts, kinds, strict=True)):
        offsets = itertools.accumulate(map(len, masks[kind]), initial=0)
        depths = [levels, *range(levels, 0, -1)]
        for band, lacks, sound, offset, depth in zip(bands, missing, masks[kind], offsets, depths, strict=False):
            places = np.flatnonzero(sound)
            band[:, (start >> depth) + places] = outputs[:, at, offset + places]
            lacks[(start >> depth) + places] = False
    if any(lacks.any() for lacks in missing):
        raise ValueError(f"to take this series in pieces, `{kernel.name}` needs `length: {2 * (overlap + grain)}`")
    return bands
