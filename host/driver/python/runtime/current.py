"""The device on which library kernels' calls run: the newest that is open, or else one of their own."""

import os
import threading
import weakref
from collections.abc import Callable
from typing import Any, Protocol


class Closable(Protocol):
    def _is_open(self) -> bool: ...

    def close(self) -> None: ...


class Current:
    def __init__(self) -> None:
        self._forget()
        os.register_at_fork(after_in_child=self._forget)

    def _forget(self) -> None:
        self._turn = threading.RLock()
        self._opened: list[weakref.ref[Closable]] = []
        # A child process must not close what its parent still uses.
        self._inherited = getattr(self, "_own", None)
        self._own: Closable | None = None

    def make_way(self) -> None:
        """A card admits one device at a time, and the program's own comes first."""
        with self._turn:
            own, self._own = self._own, None
        if own is not None:
            own.close()

    def add(self, device: Closable) -> None:
        with self._turn:
            self._opened = [each for each in self._opened if each() is not None]
            self._opened.append(weakref.ref(device))

    def device(self, open_one: Callable[[], Closable]) -> Any:
        with self._turn:
            for each in reversed(self._opened):
                if (device := each()) is not None and device._is_open():
                    return device
            self._own = open_one()
            return self._own


CURRENT = Current()
