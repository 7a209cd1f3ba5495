"""The Olympus driver for NumPy arrays. This part is the same for every system."""

from . import built
from .abi import Status
from .arrays import Parameter
from .call import Call
from .device import Device, Result, UnitStatus
from .library import Error
from .resident import Resident
from .stream import Stream
from .tuner import Tuner, Variant

__all__ = [
    "Call",
    "Device",
    "Error",
    "Parameter",
    "Resident",
    "Result",
    "Status",
    "Stream",
    "Tuner",
    "UnitStatus",
    "Variant",
    "built",
]
