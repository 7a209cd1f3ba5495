"""Lets the tuner choose how many drives each request needs, and compares that with a fixed count.

The goal is a mean travel time whose 95 % confidence interval is within 1 %. Nights are predictable
and need few drives; rush hours need many.

usage: samples.py [REQUESTS]
"""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from ptdr_host import Tuner, travel_times  # type: ignore[import-not-found]
from route import QUARTER, WEEK, Table, drive

SEGMENTS, GOAL = 4, 0.01
COUNTS = [round(50 * 2 ** (step / 2)) for step in range(11)]
LEVELS = np.array([1.0, 0.8, 0.5, 0.25])


def weekly_profiles(generator: np.random.Generator) -> Table:
    """Made-up traffic: jams are rare at night, likelier by day, and likeliest in weekdays' rush hours."""
    hour, day = np.arange(672) / 4 % 24, np.arange(672) // 96
    rush = (np.exp(-((hour - 8) ** 2) / 3) + np.exp(-((hour - 17) ** 2) / 4)) * (day < 5)
    load = (0.03 + 0.15 * np.exp(-((hour - 13) ** 2) / 40) + 0.6 * rush) * generator.uniform(0.7, 1.2, (SEGMENTS, 1))
    likelihoods = load[..., None] ** np.arange(4)
    cumulative = (likelihoods / likelihoods.sum(axis=-1, keepdims=True)).cumsum(axis=-1)
    levels = np.broadcast_to(LEVELS * 32768, cumulative.shape)
    return np.concatenate([levels, cumulative * 65535], axis=-1).round().astype(np.int64)


def unpredictability(profiles: Table, departure: int) -> float:
    """How widely the speeds spread when the route is entered, from the profiles alone."""
    likelihoods = np.diff(profiles[:, departure // QUARTER, 4:] / 65535, prepend=0)
    mean = likelihoods @ LEVELS
    return float(np.mean(np.sqrt(likelihoods @ LEVELS**2 - mean**2) / mean))


def error(durations: NDArray[Any]) -> float:
    return float(1.96 * durations.std(ddof=1) / np.sqrt(len(durations)) / durations.mean())


def main(requests: int = 300) -> None:
    generator = np.random.default_rng(1)
    lengths, speeds = generator.integers([200_000, 10_000], [500_000, 25_000], (SEGMENTS, 2)).T
    profiles = weekly_profiles(generator)
    drawn = []

    def on_card(departure: int, seed: int, samples: int) -> Any:
        drawn.append(samples)
        return travel_times(lengths, speeds, profiles, departure, samples=samples, seed=seed)

    tuner = Tuner(
        {"fpga": on_card},
        knobs={"samples": COUNTS},
        minimize="samples",
        subject_to=[("error", "<=", GOAL, 1)],
        measure=lambda durations: {"error": error(durations)},
    )
    tuned, fixed = [], []
    for departure, seed in generator.integers(0, [WEEK, 2**31], (requests, 2)).tolist():
        durations = tuner.run(unpredictability(profiles, departure), departure, seed)
        # A fixed count would draw the first of the same drives, which software gives bit for bit.
        same = drive(lengths, speeds, profiles, departure, seed, COUNTS[-1])[0]
        np.testing.assert_array_equal(durations, same[: len(durations)])
        tuned.append(error(durations))
        fixed.append({count: error(same[:count]) for count in range(50, COUNTS[-1] + 1, 10)})

    met = sum(found <= GOAL for found in tuned)
    least = next(count for count in fixed[0] if sum(own[count] <= GOAL for own in fixed) >= met)
    print(f"requests that meet the goal: {met} of {requests}")
    print(f"tuned samples a request, with all trials: {sum(drawn) / requests:.0f}")
    print(f"least fixed count that meets it as often: {least}")
    print(f"samples saved: {100 * (1 - sum(drawn) / requests / least):.0f} %")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
