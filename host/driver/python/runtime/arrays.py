"""Between a caller's values and the bytes of host buffers.

No message shows a value, since any may be a key.
"""

import math
import numbers
import operator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import abi
from .abi import Role, Type
from .shapes import Shape


@dataclass(frozen=True)
class Parameter:
    """A buffer or a scalar of a kernel.

    An integer takes the smallest NumPy type that holds it. One of more than 64 bits is a last axis
    of `uint64`, lowest word first. Fixed point is `float64`, and lanes are a last axis.
    """

    name: str
    role: Role
    type: Type
    width: int
    element_bytes: int
    elements: int
    declared: Shape | None = None
    # This scalar is the length of series that go on from job to job.
    chains: bool = False
    # As in the system file. `elements` is 0 until the scalars that this depends on are known.
    length: str | None = None
    # It has one job, whose inputs came as plain vectors.
    is_flat: bool = False
    # The numbers that the card holds in one element. `elements` counts numbers.
    lanes: int = 1
    is_fixed_point: bool = False

    @staticmethod
    def described_by(c: abi.Parameter) -> "Parameter":
        name, kind = c.name.decode(), (Role(c.role), Type(c.type))
        sizes = (c.width, c.element_bytes, c.elements)
        axes = tuple(c.shape[axis] for axis in range(c.rank))
        shape = Shape(axes, bool(c.is_exact), bool(c.is_series)) if axes else None
        length = c.length.decode() if c.length else None
        parameter = Parameter(name, *kind, *sizes, shape, bool(c.chains), length)
        return parameter._as_numbers(c.coding) if c.coding.lanes else parameter

    def _as_numbers(self, coding: abi.Coding) -> "Parameter":
        width = 64 if coding.is_fixed else coding.bits
        axes = self.shape.axes if self.shape.axes != (1,) or coding.lanes == 1 else ()
        counts_elements = self.shape.elements == self.elements
        lanes = (coding.lanes,) if coding.lanes > 1 and counts_elements else ()
        return replace(
            self,
            type=Type.FLOAT if coding.is_fixed else Type(coding.type),
            width=width,
            element_bytes=next(size for size in (1, 2, 4, 8) if 8 * size >= width),
            elements=self.elements * coding.lanes,
            declared=None if self.length else replace(self.shape, axes=axes + lanes),
            lanes=coding.lanes,
            is_fixed_point=bool(coding.is_fixed),
        )

    @property
    def shape(self) -> Shape:
        return self.declared or Shape((self.elements,))

    @property
    def dtype(self) -> np.dtype[Any]:
        if self._words:
            return np.dtype(np.uint64)
        return np.dtype(f"{'uif'[self.type]}{self.element_bytes}")

    @property
    def repeats_each_job(self) -> bool:
        return self.role not in (Role.CONST, Role.SCALAR)

    @property
    def is_converted(self) -> bool:
        return self.is_fixed_point or self.lanes > 1

    @property
    def is_stored(self) -> bool:
        return self.role in (Role.OUT, Role.INOUT)

    @property
    def _words(self) -> tuple[int, ...]:
        return (self.element_bytes // 8,) if self.element_bytes > 8 else ()

    def empty(self, jobs: int) -> NDArray[Any]:
        """An array for `jobs` jobs: one row a job, or a plain vector if a job has one element."""
        rows = (jobs,) if self.repeats_each_job and not self.is_flat else ()
        columns = (self.elements,) if self.elements > 1 or self.length or not rows else ()
        return np.empty(rows + columns + self._words, self.dtype)

    def readable(self, value: object) -> NDArray[Any]:
        """`value` in the buffer's layout. An array is never cast; plain numbers are converted."""
        self.check_unmasked(value)
        if isinstance(value, bytes | bytearray):
            if self.element_bytes == 1 and self.width == 8:
                return np.frombuffer(value, self.dtype).copy()
            if isinstance(value, bytes):
                raise TypeError(
                    f"`{self.name}` takes numbers of {self.width} bits, whose order in bytes is "
                    "yours to give: convert them with np.frombuffer or int.from_bytes"
                )
        if not isinstance(value, np.ndarray) or value.dtype == object:
            return self._convert(np.asarray(value, dtype=object))
        is_widened = self.is_fixed_point and value.dtype in (np.float16, np.float32)
        dtype = self.dtype if is_widened else None
        return self._as_elements(np.ascontiguousarray(value, dtype))

    def writable(self, value: object) -> NDArray[Any]:
        """Like `readable`, but an array is used in place."""
        if not isinstance(value, np.ndarray) or value.dtype == object:
            return self.readable(value)
        self.check_unmasked(value)
        if not (value.flags.c_contiguous and value.flags.writeable):
            raise ValueError(
                f"`{self.name}` is written in place, so it must be writable and C-contiguous; "
                "pass a copy"
            )
        return self._as_elements(value)

    def check_unmasked(self, value: object) -> None:
        """A conversion would drop the mask, and so use the values under it."""
        if _is_masked(value):
            raise ValueError(
                f"`{self.name}` has masked values, which a kernel cannot skip; "
                "remove them, or choose their value with .filled(...)"
            )

    def scalar(self, value: object) -> NDArray[Any]:
        """One number of any Python or NumPy type that holds such a value."""
        self.check_unmasked(value)
        boxed = np.asarray(value, dtype=object)
        if boxed.ndim != 0:
            raise TypeError(
                f"scalar `{self.name}` takes one number, not shape {boxed.shape}"
            )
        number = self._convert(boxed)
        if not number.any() and boxed != 0:
            raise ValueError(f"`{self.name}` is too small for {self.dtype}")
        return number

    def jobs_in(self, array: NDArray[Any]) -> int:
        """Checks that `array` is flat or has whole jobs in its last axes, and counts them."""
        shape = self.axes_of(array)
        size = math.prod(shape)
        if self.elements == 0 == size:
            return math.prod(shape[:-1])
        fits = self.elements > 0 and self.shape.admits(shape)
        fits = fits and (self.repeats_each_job or size == self.elements)
        if not fits or array.shape[len(shape) :] != self._words:
            axes = ["jobs"] * self.repeats_each_job + [
                *map(str, (*self.shape.axes, *self._words))
            ]
            advice = "; transpose or pad it, or build the kernel for its size"
            raise ValueError(
                f"`{self.name}` has shape {array.shape}, but needs ({', '.join(axes)})"
                + advice * self.shape.is_exact
                + f", since its length is `{self.length}`" * bool(self.length)
            )
        return size // self.elements

    def is_long_series(self, array: NDArray[Any]) -> bool:
        """Whether `array` may be one signal that is longer than a job."""
        shape = self.axes_of(array)
        is_long = math.prod(shape) > self.elements
        return self.shape.is_series and is_long and not self.shape.ends_in_a_job(shape)

    def rounded(self, values: NDArray[Any]) -> NDArray[Any]:
        """Real numbers in the buffer's type, if none is too large for it."""
        try:
            with np.errstate(over="raise"):
                return values.astype(float, copy=False).astype(self.dtype, order="C")
        except (FloatingPointError, OverflowError):
            message = f"a value of `{self.name}` is too large for {self.dtype}"
            raise ValueError(message) from None

    def integers(self, array: NDArray[Any]) -> NDArray[np.object_]:
        """The elements of an output as Python integers, which helps beyond 64 bits."""
        if not self._words:
            return array.astype(object)
        rows = array.reshape(-1, *self._words)
        signed = self.type is Type.INT
        values = [
            int.from_bytes(row.tobytes(), "little", signed=signed) for row in rows
        ]
        return np.array(values, dtype=object).reshape(array.shape[:-1])

    def axes_of(self, array: NDArray[Any]) -> tuple[int, ...]:
        """Its shape in elements."""
        return array.shape[:-1] if self._words else array.shape

    @property
    def _complex(self) -> np.dtype[Any] | None:
        """The type that holds the last axis, if that is a pair of real numbers."""
        is_pair = self.type is Type.FLOAT and self.shape.axes[1:][-1:] == (2,)
        return np.dtype(f"c{2 * self.element_bytes}") if is_pair else None

    def _as_elements(self, array: NDArray[Any]) -> NDArray[Any]:
        """A view of a contiguous array."""
        if self._complex is not None and array.dtype == self._complex:
            return array.view(self.dtype).reshape(*array.shape, 2)
        if array.dtype != self.dtype:
            raise TypeError(
                f"`{self.name}` has dtype {array.dtype}, but needs {self.dtype}; "
                + self._advice(array)
            )
        return array

    def _advice(self, array: NDArray[Any]) -> str:
        """Suggests no conversion that would lose more than a rounding."""
        wanted = self._complex if array.dtype.kind == "c" else self.dtype
        if wanted is None:
            return "the kernel takes no complex numbers"
        if self.is_fixed_point and array.dtype.kind in "iu":
            return "it takes the real numbers, and not the bits that hold them"
        if array.dtype.kind not in "biufc":
            return "give it numbers"
        with np.errstate(all="ignore"):
            cast = array.astype(wanted)
        if self.type is not Type.FLOAT:
            if not np.array_equal(cast, array):
                return "some of its values are not whole, or do not fit"
        elif not np.array_equal(np.isfinite(cast), np.isfinite(array)):
            return "some of its values are too large for that"
        return f"convert it with .astype(np.{wanted})"

    def _convert(self, values: NDArray[Any]) -> NDArray[Any]:
        is_real = self.type is Type.FLOAT
        for value in values.flat:
            if not isinstance(value, numbers.Real if is_real else numbers.Integral):
                kind = "real numbers" if is_real else "integers"
                raise TypeError(
                    f"`{self.name}` takes {kind}, in rows of one length, "
                    f"not {type(value).__name__}"
                )
        if is_real:
            return self.rounded(values)
        data = bytearray().join(
            self._encode(operator.index(value)) for value in values.flat
        )
        return np.frombuffer(data, self.dtype).reshape(values.shape + self._words)

    def _encode(self, value: int) -> bytes:
        signed = self.type is Type.INT
        end = 1 << (self.width - signed)
        least = -end if signed else 0
        if not least <= value < end:
            raise ValueError(
                f"a value does not fit `{self.name}`, whose {self.width} bits hold "
                f"{least} to {end - 1}"
            )
        return value.to_bytes(self.element_bytes, "little", signed=signed)


def _is_masked(value: object) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_is_masked, value))
    return isinstance(value, np.ma.MaskedArray) and bool(np.any(value.mask))
