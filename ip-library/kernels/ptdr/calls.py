"""Travel times along a route on the kernel `ptdr`."""

import numpy as np
from numpy.typing import ArrayLike

from ..runtime.built import Array, find, whole

# The core gives drive i the seed `seed + i * _STRIDE`.
_STRIDE = 0x1E3779B9


def travel_times(
    lengths: ArrayLike,
    speeds: ArrayLike,
    profiles: ArrayLike,
    departure: ArrayLike = 0,
    *,
    samples: int,
    seed: ArrayLike = 1,
    step: int = 10_000,
) -> Array:
    """The milliseconds of any number of drives, as a last axis behind those of `departure` and `seed`."""
    route = whole("lengths", lengths, np.uint32)
    free_flow, table = whole("speeds", speeds, np.uint16), whole("profiles", profiles, np.uint16)
    if route.ndim != 1 or free_flow.shape != route.shape or table.shape != (len(route), 672, 8):
        raise ValueError("each segment needs a length, a speed, and a profile of the shape (672, 8)")
    if samples < 0:
        raise ValueError("`samples` must not be negative")
    kernel = find("ptdr", {"segments": len(route)})
    times, seeds = np.broadcast_arrays(whole("departure", departure, np.uint32), whole("seed", seed, np.int64))
    starts = np.arange(0, samples, kernel["samples"])
    durations = kernel.run(
        times.size * len(starts),
        lengths=route,
        speeds=free_flow,
        profiles=table,
        used_segments=len(route),
        used_samples=np.tile(np.minimum(samples - starts, kernel["samples"]), times.size),
        step=step,
        departure=times.repeat(len(starts)),
        seed=(seeds.reshape(-1, 1) + _STRIDE * starts) % 2**31,
    )["durations"]
    return durations.reshape(*times.shape, len(starts) * kernel["samples"])[..., :samples]
