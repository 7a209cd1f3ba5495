"""Batches that run while the program goes on."""

import threading
from collections.abc import Callable, Iterable
from ctypes import c_void_p
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from .abi import CallState
from .handle import Handle
from .library import Library

_Result_co = TypeVar("_Result_co", covariant=True)


class Call(Generic[_Result_co]):
    """A started batch. It runs to its end even if this object is dropped."""

    def __init__(
        self,
        library: Library,
        pointer: c_void_p,
        arrays: object,
        finish: Callable[[c_void_p], _Result_co],
    ) -> None:
        self._poll = library.functions.olympus_call_poll
        self._finish = finish
        self._was_waited_for = False

        # Freeing waits for the call, and `arrays` must last until then.
        def free(call: c_void_p, _kept: object = arrays) -> None:
            library.functions.olympus_call_free(call)

        self._handle = Handle("the call", pointer, free)

    def done(self) -> bool:
        """Whether `wait` would return, or raise, at once."""
        return self._state() is not CallState.CALL_RUNNING

    def wait(self) -> _Result_co:
        """Returns or raises as the same call without `start` would have, any number of times."""
        with self._handle.borrow() as pointer:
            try:
                return self._finish(pointer)
            finally:
                self._was_waited_for = True

    def _state(self) -> CallState:
        with self._handle.borrow() as pointer:
            return CallState(self._poll(pointer))


class Started:
    """Keeps a device's calls alive, each beside the arrays that it has yet to write."""

    def __init__(self) -> None:
        self._calls: list[tuple[Call[object], list[NDArray[Any]]]] = []
        self._turn = threading.Lock()

    def add(self, call: Call[object], outputs: Iterable[object]) -> None:
        arrays = [output for output in outputs if isinstance(output, np.ndarray)]
        with self._turn:
            self._calls = [each for each in self._calls if _is_open(each[0])]
            self._calls.append((call, arrays))

    def await_writers(self, value: object) -> None:
        """Waits until `value` can be copied, and raises the error of a call that did not write it."""
        with self._turn:
            calls = list(self._calls)
        for call, outputs in calls:
            if _is_open(call) and any(_shares(value, output) for output in outputs):
                call.wait()

    def forget_ended(self) -> None:
        with self._turn:
            self._calls = [each for each in self._calls if not each[0].done()]


def _is_open(call: Call[object]) -> bool:
    return not call._was_waited_for and call._state() is not CallState.CALL_SUCCEEDED


def _shares(value: object, output: NDArray[Any]) -> bool:
    if isinstance(value, list | tuple):
        return any(_shares(row, output) for row in value)
    return isinstance(value, np.ndarray) and np.may_share_memory(value, output)
