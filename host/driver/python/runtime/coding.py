"""Between numbers and the elements of fixed point or of several lanes that the card holds."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from ctypes import POINTER, c_double
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import abi
from .library import Library

_DOUBLES = POINTER(c_double)


@dataclass(frozen=True)
class Coding:
    """The driver converts. An array of a parameter of plain numbers passes as it is."""

    library: Library
    described: abi.Parameter

    def count_in(self, size: int) -> int:
        """The numbers in `size` bytes of elements."""
        lanes = max(self.described.coding.lanes, 1)
        return int(size // self.described.element_bytes * lanes)

    def encoded(self, array: NDArray[Any]) -> NDArray[Any]:
        if not self.described.coding.lanes:
            return array
        numbers, elements = np.ascontiguousarray(array, float), self._room_for(array)
        source = numbers.ctypes.data_as(_DOUBLES)
        self.library.call(
            "olympus_encode", self.described, source, array.size, elements.ctypes.data
        )
        return elements

    @contextmanager
    def elements_of(
        self, array: NDArray[Any], *, is_loaded: bool, is_stored: bool
    ) -> Iterator[NDArray[Any]]:
        """What the driver reads or writes in place of `array`."""
        if not self.described.coding.lanes:
            yield array
            return
        elements = self.encoded(array) if is_loaded else self._room_for(array)
        yield elements
        if is_stored:
            numbers = np.empty(array.shape, float)
            source, target = elements.ctypes.data, numbers.ctypes.data_as(_DOUBLES)
            self.library.call(
                "olympus_decode", self.described, source, array.size, target
            )
            array[...] = numbers

    def for_run(self, array: NDArray[Any]) -> AbstractContextManager[NDArray[Any]]:
        role = self.described.role
        is_stored = role in (abi.Role.OUT, abi.Role.INOUT)
        return self.elements_of(
            array, is_loaded=role != abi.Role.OUT, is_stored=is_stored
        )

    def _room_for(self, array: NDArray[Any]) -> NDArray[Any]:
        count = array.size // self.described.coding.lanes
        return np.zeros(count * self.described.element_bytes, np.uint8)
