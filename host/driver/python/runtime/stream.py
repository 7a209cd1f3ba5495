"""Unbounded streams through a pipeline."""

from collections.abc import Iterator, Mapping, Sequence
from ctypes import c_uint64, c_void_p
from typing import Any, TypeVar

from numpy.typing import NDArray

from .arrays import Parameter
from .coding import Coding
from .handle import Handle
from .library import Library

_Stream = TypeVar("_Stream", bound="Stream")


class Stream:
    """Elements go in and results come out, in batches. `Device.stream` opens one."""

    def __init__(
        self,
        library: Library,
        pointer: c_void_p,
        parameters: Mapping[str, Parameter],
        codings: Sequence[Coding],
    ) -> None:
        self._library = library
        self._parameters = parameters
        self._codings = codings
        self._handle = Handle(
            "the stream", pointer, library.functions.olympus_stream_close
        )

    def __enter__(self: _Stream) -> _Stream:  # noqa: PYI019 (typing.Self needs Python 3.11)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the stream if that has not been done, and drops what has not been popped."""
        self._handle.close()

    def push(self, name: str, elements: object) -> None:
        """Adds to an input. Each batch is sent as soon as it is full."""
        place = self._place_of(name)
        array = self._codings[place].encoded(self._parameters[name].readable(elements))
        self._call("olympus_stream_push", place, array.ctypes.data, array.nbytes)

    def flush(self) -> None:
        """Sends what has been pushed as a short batch."""
        self._call("olympus_stream_flush")

    def end(self) -> None:
        """Sends the rest, and the end of the stream."""
        self._call("olympus_stream_end")

    def pop(self, name: str) -> NDArray[Any]:
        """Up to a batch of results. None means that those of all batches sent have been popped."""
        place, taken = self._place_of(name), c_uint64()
        parameter = self._parameters[name]
        room, coding = parameter.empty(1), self._codings[place]
        with coding.elements_of(room, is_loaded=False, is_stored=True) as raw:
            self._call("olympus_stream_pop", place, raw.ctypes.data, raw.nbytes, taken)
        elements: NDArray[Any] = room[0] if parameter.elements > 1 else room
        return elements[: coding.count_in(taken.value)]

    def results(self, name: str) -> Iterator[NDArray[Any]]:
        """Pops until the results of all batches sent are there."""
        while len(elements := self.pop(name)):
            yield elements

    def _place_of(self, name: str) -> int:
        if name not in self._parameters:
            raise ValueError(
                f"there is no `{name}`; expected `{'`, `'.join(self._parameters)}`"
            )
        return list(self._parameters).index(name)

    def _call(self, function: str, *arguments: object) -> None:
        with self._handle.borrow() as pointer:
            self._library.call(function, pointer, *arguments)
