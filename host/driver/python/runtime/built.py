"""What the `calls.py` of a library kernel builds on: the kernel as this system has it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .abi import Role
from .arrays import Parameter
from .current import CURRENT
from .device import Device

Array = NDArray[Any]


@dataclass(frozen=True)
class Built:
    """A library kernel in this system, with the parameters that it was built for."""

    name: str
    ip: str
    parameters: Mapping[str, int | str]
    # The numbers behind each parameter whose choices are tables.
    tables: Mapping[str, Sequence[float]]
    open_device: Callable[[], Device]

    def __getitem__(self, parameter: str) -> int:
        return int(self.parameters[parameter])

    def run(self, jobs: int, **values: ArrayLike) -> dict[str, Array]:
        """Runs jobs, and gives each output with its declared axes behind one for the jobs.

        An array is padded with zeros to its declared axes. Without an axis for the jobs before
        those, it serves all jobs. A scalar is one number, or one for each job.
        """
        device: Device = CURRENT.device(self.open_device)
        parameters = device.parameters(self.name)
        data = {name: _spread(parameters[name], value, jobs) for name, value in values.items()}
        outputs = {
            name: np.empty((jobs, *own.shape.axes), own.dtype) for name, own in parameters.items() if own.is_stored
        }
        scalars = [name for name in data if parameters[name].role is Role.SCALAR]
        batches: dict[tuple[object, ...], list[int]] = {}
        for job, *settings in zip(range(jobs), *(data[name].tolist() for name in scalars), strict=True):
            batches.setdefault(tuple(settings), []).append(job)
        for setting, members in batches.items():
            given: dict[str, object] = dict(zip(scalars, setting, strict=True))
            for name in data.keys() - scalars:
                given[name] = data[name][members] if parameters[name].repeats_each_job else data[name]
            result = device.run(self.name, given, len(members))
            for name, output in outputs.items():
                output[members] = result[name].reshape(-1, *output.shape[1:])
        return outputs


# The generated package fills this in.
KERNELS: list[Built] = []


def find(ip: str, least: Mapping[str, int] | None = None, **exactly: int | str) -> Built:
    """The first kernel `ip` with just these parameters, and with those of `least` or more."""
    kernels = [kernel for kernel in KERNELS if kernel.ip == ip]
    wanted = dict(exactly)
    for kernel in kernels:
        lacking = {name: value for name, value in (least or {}).items() if kernel[name] < value}
        if not lacking and all(kernel.parameters[name] == value for name, value in exactly.items()):
            return kernel
        wanted |= lacking
    have = "; ".join(f"`{own.name}` has {_listed({name: own.parameters[name] for name in wanted})}" for own in kernels)
    raise ValueError(f"this call needs `ip: {ip}` with `parameters: {_listed(wanted)}`; {have}")


def real(name: str, value: ArrayLike, *, allows_complex: bool = False) -> Array:
    """`value` as an array, if float32 can hold its range. Masked values are refused."""
    if np.ma.is_masked(value):
        raise ValueError(f"`{name}` has masked values; choose their value with .filled(...)")
    array = np.asarray(value)
    if array.dtype.kind not in "biuf" + "c" * allows_complex:
        raise TypeError(f"`{name}` must hold {'' if allows_complex else 'real '}numbers, not {array.dtype}")
    if array.dtype.kind in "fc" and array.real.dtype.itemsize > 4 and array.size:
        sizes = np.abs(np.atleast_1d(array))
        largest = np.max(sizes, axis=-1, where=np.isfinite(sizes), initial=0)
        if np.any((largest > 3.4e38) | ((largest > 0) & (largest < 1e-30))):
            raise ValueError(f"the kernel works in float32, whose range `{name}` is beyond; scale it")
    return array


def whole(name: str, value: ArrayLike, dtype: DTypeLike) -> Array:
    """`value` in an integer type that holds it exactly. `bytes` are a vector."""
    array = np.frombuffer(value, np.uint8) if isinstance(value, bytes | bytearray) else real(name, value)
    with np.errstate(invalid="ignore"):
        converted = array.astype(dtype)
    if not np.array_equal(converted, array):
        raise ValueError(f"`{name}` must hold whole numbers that fit {np.dtype(dtype)}")
    return converted


def rows_of(array: Array, axes: int = 1) -> Array:
    """With all but its last `axes` axes made into one."""
    cut = array.ndim - axes
    return array.reshape(math.prod(array.shape[:cut]), *array.shape[cut:])


def windows(rows: Array, starts: Sequence[int], length: int) -> Array:
    """`length` places of the last axis from each start, and zeros beyond its end, as a new axis 1."""
    pieces = np.zeros((len(rows), len(starts), *rows.shape[1:-1], length), rows.dtype)
    for at, start in enumerate(starts):
        piece = rows[..., start : start + length]
        pieces[:, at, ..., : piece.shape[-1]] = piece
    return pieces


def _listed(parameters: Mapping[str, object]) -> str:
    return "{" + ", ".join(f"{name}: {value}" for name, value in parameters.items()) + "}"


def _spread(parameter: Parameter, value: ArrayLike, jobs: int) -> Array:
    array = np.asarray(value)
    if parameter.role is Role.SCALAR:
        return np.broadcast_to(array.reshape(-1), jobs)
    if parameter.length is not None:
        return array.astype(parameter.dtype).reshape(-1)
    axes = parameter.shape.axes
    if parameter.elements == 1:
        array = array.reshape(-1, *axes) if parameter.repeats_each_job else array.reshape(axes)
    padded = np.zeros((jobs,) * parameter.repeats_each_job + axes, parameter.dtype)
    corner: Any = (..., *map(slice, array.shape[-len(axes) :]))
    padded[corner] = array
    return padded
