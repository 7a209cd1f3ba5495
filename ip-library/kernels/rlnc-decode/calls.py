"""The solution of a linear system over GF(2^8) on the kernel `rlnc-decode`."""

import numpy as np
from numpy.typing import ArrayLike

from ..runtime.built import Array, find, rows_of, whole, windows


def rlnc_decode(coefficients: ArrayLike, coded: ArrayLike, *, polynomial: int = 0x11D) -> Array:
    """As `np.linalg.solve(GF(coefficients), GF(coded))` in galois, with spare packets too.

    Packets may be of any length, and axes before the last two broadcast.
    """
    mix, packets = whole("coefficients", coefficients, np.uint8), whole("coded", coded, np.uint8)
    if mix.ndim < 2 or packets.ndim < 2 or mix.shape[-2] != packets.shape[-2] or 0 in mix.shape[-2:]:
        raise ValueError(f"coefficients {mix.shape} need a row for each of the packets {packets.shape}")
    m, k = mix.shape[-2:]
    kernel = find("rlnc-decode", {"symbols": k, "packets": m}, polynomial=f"{polynomial:#x}")
    batch = np.broadcast_shapes(mix.shape[:-2], packets.shape[:-2])
    mix, packets = (rows_of(np.broadcast_to(own, batch + own.shape[-2:]), 2) for own in (mix, packets))
    count, length = packets.shape[2], kernel["length"]
    starts = range(0, max(count, 1), length)
    pieces, matrices = rows_of(windows(packets, starts, length), 2), mix.repeat(len(starts), axis=0)
    out = kernel.run(len(pieces), coded=pieces, coefficients=matrices, n=min(count, length), k=k, m=m)
    if (out["rank"] < k).any():
        raise np.linalg.LinAlgError(f"the coefficients have rank {out['rank'].min()}, and {k} symbols need {k}")
    data = out["data"][:, :k].reshape(len(mix), len(starts), k, length)
    return data.swapaxes(1, 2).reshape(*batch, k, len(starts) * length)[..., :count]
