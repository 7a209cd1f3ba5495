"""A product of matrices over GF(2^8) on the kernel `rlnc-encode`."""

import numpy as np
from numpy.typing import ArrayLike

from ..runtime.built import Array, find, rows_of, whole, windows


def rlnc_encode(coefficients: ArrayLike, data: ArrayLike, *, polynomial: int = 0x11D) -> Array:
    """As `GF(coefficients) @ GF(data)` in galois, for any sizes. Axes before the last two broadcast."""
    mix, symbols = whole("coefficients", coefficients, np.uint8), whole("data", data, np.uint8)
    if mix.ndim < 2 or symbols.ndim < 2 or mix.shape[-1] != symbols.shape[-2]:
        raise ValueError(f"coefficients {mix.shape} need a column for each row of the data {symbols.shape}")
    kernel = find("rlnc-encode", polynomial=f"{polynomial:#x}")
    batch = np.broadcast_shapes(mix.shape[:-2], symbols.shape[:-2])
    mix, symbols = (rows_of(np.broadcast_to(own, batch + own.shape[-2:]), 2) for own in (mix, symbols))
    count, length = symbols.shape[2], kernel["length"]
    starts = range(0, count, length)
    coded = np.zeros((len(mix), len(starts), mix.shape[1], length), np.uint8)
    for symbol in range(0, mix.shape[2], kernel["symbols"]):
        columns = slice(symbol, symbol + kernel["symbols"])
        pieces = rows_of(windows(symbols[:, columns], starts, length), 2)
        for packet in range(0, mix.shape[1], kernel["packets"]):
            part = mix[:, packet : packet + kernel["packets"], columns].repeat(len(starts), axis=0)
            m, k = part.shape[1:]
            out = kernel.run(len(pieces), data=pieces, coefficients=part, n=min(count, length), k=k, m=m)
            coded[:, :, packet : packet + m] ^= out["coded"][:, :m].reshape(len(mix), len(starts), m, length)
    return coded.swapaxes(1, 2).reshape(*batch, mix.shape[1], len(starts) * length)[..., :count]
