"""Asks how long a made-up route takes at several times, and checks each drive in software.

usage: route.py [SEGMENTS]
"""

import sys

import numpy as np
from numpy.typing import NDArray
from ptdr_host import Device, travel_times  # type: ignore[import-not-found]

QUARTER, WEEK, STEP = 900_000, 604_800_000, 10_000
Table = NDArray[np.int64]


def made_up_profiles(generator: np.random.Generator, segments: int) -> Table:
    """For each quarter-hour, four levels from free flow down to a jam, and how likely each is."""
    levels = -np.sort(-generator.uniform(0.15, 1.0, (segments, 672, 4)))
    likelihoods = generator.dirichlet([8, 4, 2, 1], (segments, 672)).cumsum(axis=-1)
    return np.concatenate([levels * 32768, likelihoods * 65535], axis=-1).astype(np.int64)


def drive(
    lengths: Table, speeds: Table, profiles: Table, departure: int, seed: int, samples: int
) -> tuple[Table, int]:
    """The milliseconds of each drive, and the steps of all."""
    state = (seed + 0x1E3779B9 * np.arange(samples)).astype(np.uint32) << 1 | 1
    segment, driven, elapsed = np.zeros((3, samples), np.int64)
    steps = 0
    while (on := np.flatnonzero((segment < len(lengths)) & (elapsed < WEEK))).size:
        state ^= state << 13
        state ^= state >> 17
        state ^= state << 5
        draws = state[on] * np.uint32(0x2545F491) >> 16
        profile = profiles[segment[on], (departure + elapsed[on]) % WEEK // QUARTER]
        is_enough = profile[:, 4:] > draws[:, None]
        is_enough[:, 3] = True
        level = profile[np.arange(on.size), is_enough.argmax(axis=1)]
        speed = np.maximum(speeds[segment[on]] * level >> 15, 1)
        left = 1000 * lengths[segment[on]] - driven[on]
        ends = speed * STEP >= left
        elapsed[on] += np.where(ends, -(-left // speed), STEP)
        driven[on] = np.where(ends, 0, driven[on] + speed * STEP)
        segment[on] += ends
        steps += on.size
    return elapsed, steps


def main(segments: int = 160) -> None:
    generator = np.random.default_rng(1)
    lengths, speeds = generator.integers([20_000, 8_000], [300_000, 35_000], (160, 2)).T
    profiles = made_up_profiles(generator, segments)
    # Monday at eight, and just before the week ends
    departures, seeds = [8 * 3_600_000, WEEK - 20_000], [1, 2]
    with Device() as device:
        result = device.drive(
            lengths=lengths.astype(np.uint32),
            speeds=speeds.astype(np.uint16),
            profiles=profiles.astype(np.uint16),
            used_segments=segments,
            departure=departures,
            seed=seeds,
        )
        # This call takes natural shapes, and more drives than one job holds.
        short = lengths[:2], speeds[:2], profiles[:2]
        np.testing.assert_array_equal(travel_times(*short, samples=1100), drive(*short, 0, 1, 1100)[0])
    all_steps = 0
    for durations, departure, seed in zip(result.durations, departures, seeds, strict=True):
        expected, steps = drive(lengths[:segments], speeds, profiles, departure, seed, len(durations))
        np.testing.assert_array_equal(durations, expected)
        median, late = np.percentile(durations, [50, 95]) / 1000
        print(f"leaving at {departure} ms: {median:.0f} s, and at most {late:.0f} s in 95 % of drives")
        all_steps += steps
    cycles = sum(unit.cycles for unit in result.units)
    print(f"all drives equal the reference; {all_steps} steps in {cycles} cycles")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
