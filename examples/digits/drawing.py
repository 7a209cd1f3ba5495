"""Draws the digits of a seven-segment display, shifted and noisy, as 12 x 12 images."""

import numpy as np
from numpy.typing import NDArray

SIZE = 12
# The rows and the columns of each segment.
SEGMENTS: dict[str, tuple[int | slice, int | slice]] = {
    "a": (0, slice(0, 5)),
    "b": (slice(0, 5), 4),
    "c": (slice(4, 9), 4),
    "d": (8, slice(0, 5)),
    "e": (slice(4, 9), 0),
    "f": (slice(0, 5), 0),
    "g": (4, slice(0, 5)),
}
DIGITS = "abcdef bc abdeg abcdg bcfg acdfg acdefg abc abcdefg abcdfg"


def draw(count: int, seed: int) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Images of the shape (count, 1, 12, 12), and the digit in each."""
    random = np.random.default_rng(seed)
    digits = random.integers(10, size=count)
    images = random.normal(0, 0.15, (count, 1, SIZE, SIZE)).astype(np.float32)
    for image, digit in zip(images, digits, strict=True):
        strokes = np.zeros((9, 5), np.float32)
        for segment in DIGITS.split()[digit]:
            strokes[SEGMENTS[segment]] = random.uniform(0.7, 1)
        top, left = random.integers(4), random.integers(2, 6)
        image[0, top : top + 9, left : left + 5] += strokes
    return images, digits
