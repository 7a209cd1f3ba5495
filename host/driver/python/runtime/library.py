"""The compiled driver, and its errors. `abi` is generated from the C headers."""

import ctypes
import os

from . import abi
from .abi import Status


class Error(RuntimeError):
    """A failure of the device. Bad arguments raise TypeError or ValueError instead."""

    def __init__(self, status: Status, message: str) -> None:
        # With both in `args`, the error survives pickling on its way out of a worker.
        super().__init__(status, message)
        self.status = status

    def __str__(self) -> str:
        return str(self.args[1])


class Library:
    """The compiled driver of one system. Other threads run while a call waits for the device."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        try:
            self.functions = ctypes.CDLL(os.path.abspath(path))
        except OSError as error:
            message = f"cannot load the driver ({error}); run `make library` in the host folder"
            raise Error(Status.NO_DEVICE, message) from None
        for name, (result, arguments) in abi.FUNCTIONS.items():
            function = getattr(self.functions, name)
            function.restype = result
            function.argtypes = arguments
        name = "olympus_linked_plan"
        self.plan: abi.Plan = abi.VARIABLES[name].in_dll(self.functions, name).contents

    def call(self, name: str, *arguments: object) -> None:
        """Calls a function that returns a status, and raises unless that is OK."""
        status = Status(getattr(self.functions, name)(*arguments))
        if status is Status.OK:
            return
        message = self.functions.olympus_error().decode(errors="replace")
        raise (
            ValueError(message)
            if status is Status.BAD_ARGUMENT
            else Error(status, message)
        )
