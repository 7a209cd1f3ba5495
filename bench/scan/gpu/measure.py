"""Times the patched blocks.c on a GPU, beside its original and beside other ways to do the same.

It needs `olympus`, gcc and nvcc on PATH, FFTW's libfftw3f.so.3, SciPy, CuPy and PyTorch. Every way
starts and ends with arrays in the host's pageable memory.
"""

import ctypes
import importlib
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

SIDE, SAMPLES, TAPS, POINTS, CENTRES, FEATURES, SERIES = (
    2048,
    1 << 22,
    1024,
    1 << 20,
    64,
    32,
    16384,
)
ROUNDS = 21
MOST_OVER_BY_HAND = 1.1

Arguments = list[Any]
Way = Callable[[Arguments], Any]


def arguments(block: str) -> Arguments:
    generator = np.random.default_rng(1)

    def reals(*shape: int) -> Any:
        return generator.standard_normal(shape, dtype=np.float32)

    makers: dict[str, Callable[[], Arguments]] = {
        "fft": lambda: [reals(SIDE, SIDE, 2), SIDE, SIDE, -1],
        "lu": lambda: [
            np.linalg.qr(reals(SIDE, SIDE))[0].copy(),
            SIDE,
            np.ones(SIDE, np.int32),
        ],
        "uniform": lambda: [reals(2 * SIDE * SIDE), 2 * SIDE * SIDE],
        "fir": lambda: [
            reals(SAMPLES + TAPS - 1),
            reals(TAPS),
            reals(SAMPLES),
            SAMPLES,
            TAPS,
        ],
        "kmeans": lambda: [
            *[
                reals(POINTS, FEATURES),
                reals(CENTRES, FEATURES),
                np.ones(POINTS, np.int32),
            ],
            *[POINTS, CENTRES, FEATURES],
        ],
        "dtw": lambda: [reals(SERIES), reals(SERIES), SERIES, SERIES],
    }
    return makers[block]()


def in_c(library: Path, block: str) -> Way:
    function = ctypes.CDLL(str(library))[block]
    function.restype = ctypes.c_float if block == "dtw" else None
    return lambda given: function(
        *[
            own if isinstance(own, int) else ctypes.c_void_p(own.ctypes.data)
            for own in given
        ]
    )


def with_fftw(given: Arguments) -> Way:
    """One thread, with a measured plan."""
    fftw, data = ctypes.CDLL("libfftw3f.so.3"), ctypes.c_void_p(given[0].ctypes.data)
    fftw.fftwf_plan_dft_2d.restype = ctypes.c_void_p
    plan = ctypes.c_void_p(fftw.fftwf_plan_dft_2d(SIDE, SIDE, data, data, -1, 0))
    return lambda _: fftw.fftwf_execute(plan)


def with_openblas(given: Arguments) -> None:
    """All threads. It factors the transpose, which takes as long and needs no copy."""
    importlib.import_module("scipy.linalg.lapack").sgetrf(given[0].T, overwrite_a=True)


def cupy_fir(module: str, name: str) -> Way:
    cupy, convolve = (
        importlib.import_module("cupy"),
        getattr(importlib.import_module(module), name),
    )
    return lambda own: convolve(
        cupy.asarray(own[0]), cupy.asarray(own[1]), "valid"
    ).get(out=own[2])


def torch_fir(given: Arguments) -> None:
    torch = importlib.import_module("torch")
    x, h = (torch.from_numpy(own).cuda()[None, None] for own in given[:2])
    torch.from_numpy(given[2]).copy_(torch.nn.functional.conv1d(x, h.flip(2))[0, 0])


def cupy_kmeans(given: Arguments) -> None:
    cupy = importlib.import_module("cupy")
    x, centres = cupy.asarray(given[0]), cupy.asarray(given[1])
    scores = (centres * centres).sum(1) - x @ (2 * centres).T
    scores.argmin(1).astype(cupy.int32).get(out=given[2])


def torch_kmeans(given: Arguments) -> None:
    torch = importlib.import_module("torch")
    x, centres = (torch.from_numpy(own).cuda() for own in given[:2])
    scores = torch.addmm((centres * centres).sum(1), x, centres.T, alpha=-2)
    torch.from_numpy(given[2]).copy_(scores.argmin(1).int())


def torch_dtw(given: Arguments) -> float:
    """Neither library has DTW. This does a row at a time, by a running sum and a running minimum."""
    torch = importlib.import_module("torch")
    a, b = (torch.from_numpy(own).cuda() for own in given[:2])
    costs = (a[:, None] - b).abs()
    sums = costs.cumsum(1)
    costs -= sums
    row = torch.full((SERIES + 1,), float("inf"), device="cuda")
    row[1:] = sums[0]
    for i in range(1, SERIES):
        row[1:] = (torch.minimum(row[1:], row[:-1]) + costs[i]).cummin(0).values + sums[
            i
        ]
    return float(row[-1])


def rivals(folder: Path, block: str, given: Arguments) -> dict[str, Way]:
    def by_hand() -> dict[str, Way]:
        return {"by hand": in_c(folder / "by_hand.so", block)}

    makers: dict[str, Callable[[], dict[str, Way]]] = {
        "fft": lambda: by_hand() | {"FFTW": with_fftw(given)},
        "lu": lambda: by_hand() | {"OpenBLAS": with_openblas},
        "uniform": by_hand,
        "fir": lambda: {
            "CuPy convolve": cupy_fir("cupy", "convolve"),
            "CuPy oaconvolve": cupy_fir("cupyx.scipy.signal", "oaconvolve"),
            "PyTorch": torch_fir,
        },
        "kmeans": lambda: {"CuPy": cupy_kmeans, "PyTorch": torch_kmeans},
        "dtw": lambda: {"PyTorch": torch_dtw},
    }
    return makers[block]()


def error(block: str, given: Arguments, left: Arguments, original: Arguments) -> float:
    """As a share of the largest result. Each list ends with the returned value."""
    if block == "lu":
        rows, factors = given[0].copy(), left[0].astype(np.float64)
        for k, p in enumerate(left[2]):
            rows[[k, p]] = rows[[p, k]]
        product = (np.tril(factors, -1) + np.eye(SIDE)) @ np.triu(factors)
        return float(abs(product - rows).max() / abs(factors).max())
    if block == "uniform":
        is_inside = left[0].min() > 0 and left[0].max() < 1
        quantiles = np.linspace(0, 1, left[0].size)
        return float(abs(np.sort(left[0]) - quantiles).max()) if is_inside else 1.0
    if block == "kmeans":
        return float((left[2] != original[2]).mean())
    at = {"fft": 0, "fir": 2, "dtw": -1}[block]
    return float(np.max(abs(left[at] - original[at])) / np.max(np.abs(original[at])))


def timed(way: Way, given: Arguments, fresh: Arguments) -> tuple[float, Any]:
    if not np.array_equal(given[0], fresh[0]):
        given[0][...] = fresh[0]
    start = time.perf_counter()
    result = way(given)
    return 1e3 * (time.perf_counter() - start), result


def measure(folder: Path, block: str) -> bool:
    """In a new process, so that the first call pays for all of the start-up."""
    fresh, given, original = arguments(block), arguments(block), arguments(block)
    patched = in_c(folder / "patched.so", block)
    first, result = timed(patched, given, fresh)
    on_cpu, expected = timed(in_c(folder / "original.so", block), original, fresh)
    wrong = error(block, fresh, [*given, result], [*original, expected])
    print(
        f"{block}: original {on_cpu:.1f} ms, first patched call {first:.1f} ms, error {wrong:.1e}"
    )
    ways = {"patched": patched} | rivals(folder, block, given)
    times: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(3 if block == "dtw" else ROUNDS):
        for name, way in ways.items():
            # The first of two calls takes what the way before it has left in caches and threads.
            times[name].append([timed(way, given, fresh)[0] for _ in range(2)][1])
    medians = {name: statistics.median(own) for name, own in times.items()}
    passes = wrong < 1e-3
    for name, median in medians.items():
        ratio = medians["patched"] / median
        print(
            f"  {name}: {median:.2f} ms, from {min(times[name]):.2f}; patched / this {ratio:.3f}"
        )
        passes &= ratio <= (MOST_OVER_BY_HAND if name == "by hand" else 1)
    return passes


def main() -> bool:
    if len(sys.argv) == 3:
        return measure(Path(sys.argv[1]), sys.argv[2])
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(Path(__file__).parent, folder, dirs_exist_ok=True)
        steps = """nvidia-smi -L
            gcc -O2 -shared -fPIC blocks.c -o original.so -lm
            olympus scan blocks.c -o out --target gpu --accept uniform
            patch -p1 < out/offload.patch
            gcc -O2 -shared -fPIC blocks.c -o patched.so -lm
            nvcc -O2 -shared -Xcompiler -fPIC by_hand.cu -o by_hand.so \
                -lcufft -lcusolver -lcublas -lcurand"""
        subprocess.run(["sh", "-ec", steps], cwd=folder, check=True)
        blocks = ["fft", "lu", "uniform", "fir", "kmeans", "dtw"]
        runs = [
            subprocess.run([sys.executable, __file__, folder, own], check=False)
            for own in blocks
        ]
    return all(run.returncode == 0 for run in runs)


if __name__ == "__main__":
    sys.exit(0 if main() else "a result is wrong, or a block is slower than it may be")
