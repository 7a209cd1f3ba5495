"""The Olympus driver for NumPy arrays. This part is the same for every system."""

from .abi import Status
from .arrays import Parameter
from .device import Device, Resident, Result, UnitStatus
from .library import Error
from .stream import Stream

__all__ = [
    "Device",
    "Error",
    "Parameter",
    "Resident",
    "Result",
    "Status",
    "Stream",
    "UnitStatus",
]
