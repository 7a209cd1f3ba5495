"""Buffers that stay on the device."""

from ctypes import c_void_p
from typing import Any, NamedTuple

from numpy.typing import NDArray

from . import abi
from .arrays import Parameter
from .call import Started
from .coding import Coding
from .handle import Handle


class Moved(NamedTuple):
    bytes_on_card: int
    bytes_through_host: int


class Resident:
    """Elements that stay on the device, for any parameter of their type, of any kernel.

    `Device.allocate` and `Device.upload` make one, with the type and the shape of `parameter`.
    """

    def __init__(
        self,
        coding: Coding,
        pointer: c_void_p,
        parameter: Parameter,
        jobs: int,
        started: Started,
    ):
        self.parameter = parameter
        self.jobs = jobs
        self._coding = coding
        self._library = library = coding.library
        self._started = started
        what = f"the resident buffer of `{parameter.name}`"
        self._handle = Handle(what, pointer, library.functions.olympus_resident_free)

    @property
    def size(self) -> int:
        """The number of elements."""
        return self.parameter.elements * (self.jobs if self.parameter.repeats_each_job else 1)

    def write(self, value: object) -> None:
        """Replaces the whole buffer."""
        self._started.await_writers(value)
        array = self.parameter.readable(value)
        self.parameter.jobs_in(array)
        self._copy("olympus_resident_write", self._coding.encoded(array))

    def read(self) -> NDArray[Any]:
        array = self.parameter.empty(self.jobs)
        with self._coding.elements_of(array, is_loaded=False, is_stored=True) as room:
            self._copy("olympus_resident_read", room)
        return array

    def moved(self) -> Moved:
        """What was copied so far for units that could not use the elements where they lay."""
        moved = abi.Moved()
        with self._handle.borrow() as pointer:
            self._library.call("olympus_resident_moved", pointer, moved)
        return Moved(moved.bytes_on_card, moved.bytes_through_host)

    def jobs_for(self, parameter: Parameter) -> int:
        """The jobs of `parameter` that it holds. One with a `length` may take the start of one row."""
        if parameter.length and (self.size == self.parameter.elements or not parameter.elements):
            return self.size // self.parameter.elements
        jobs, rest = divmod(self.size, parameter.elements)
        if rest and parameter.repeats_each_job:
            raise ValueError(
                f"the resident buffer given for `{parameter.name}` holds {self.size} elements, "
                f"which are no whole jobs of {parameter.elements}"
            )
        return jobs

    def close(self) -> None:
        """Gives the memory back now, instead of when this object is collected."""
        self._handle.close()

    def _copy(self, function: str, array: NDArray[Any]) -> None:
        with self._handle.borrow() as pointer:
            self._library.call(function, pointer, array.ctypes.data, array.nbytes)
