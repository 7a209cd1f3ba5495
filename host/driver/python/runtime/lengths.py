"""The sizes of buffers whose lengths follow from the scalars of a batch."""

import math
from collections.abc import Mapping
from ctypes import c_uint64
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import abi
from .arrays import Parameter
from .coding import Coding
from .library import Library
from .resident import Resident


def sized_as(
    parameter: Parameter, item: NDArray[Any] | Resident, jobs: int | None = None
) -> Parameter:
    """`parameter` with the length that `item` shows: a row is a job, and so is a plain vector."""
    if isinstance(item, Resident):
        axes: tuple[int, ...] = (item.size // item.parameter.elements, item.parameter.elements)
        is_flat = item.parameter.is_flat
    else:
        axes = parameter.axes_of(item)
        is_flat = len(axes) == 1
    elements = math.prod(axes)
    if parameter.repeats_each_job and axes:
        elements = elements // jobs if jobs else axes[-1]
    return replace(parameter, elements=elements, is_flat=is_flat and jobs in (None, 1))


def sized(
    library: Library,
    kernel: abi.Kernel,
    parameters: Mapping[str, Parameter],
    data: dict[str, NDArray[Any] | Resident],
    jobs: int | None,
) -> dict[str, Parameter]:
    """The parameters of this batch. A missing scalar that is an array's length is added to `data`."""
    names = list(parameters)
    given = [own for own in parameters.values() if own.length and own.name in data]
    for buffer in given:
        terms = kernel.parameters[names.index(buffer.name)].length_terms.decode()
        for at, scalar in enumerate(parameters.values()):
            if terms == f"${at}" and scalar.name not in data:
                elements = sized_as(buffer, data[buffer.name], jobs).elements
                data[scalar.name] = scalar.scalar(elements // buffer.lanes)

    arguments = (abi.Argument * len(names))()
    held = [data.get(name) for name in names]
    for at, (argument, own) in enumerate(zip(arguments, parameters.values(), strict=True)):
        item = held[at]
        if isinstance(item, np.ndarray):
            if own.role is abi.Role.SCALAR:
                held[at] = item = Coding(library, kernel.parameters[at]).encoded(item)
            argument.host, argument.bytes = item.ctypes.data, item.nbytes
    result = dict(parameters)
    for at, own in enumerate(parameters.values()):
        if own.length:
            count = c_uint64()
            library.call("olympus_elements", kernel, at, arguments, count)
            result[own.name] = replace(own, elements=count.value * own.lanes)

    shown = [sized_as(own, data[own.name], jobs) for own in given if own.repeats_each_job]
    if all(
        own.is_flat
        and (own.elements == result[own.name].elements or isinstance(data[own.name], Resident))
        for own in shown
    ):
        is_flat = jobs in (None, 1)
        result |= {name: replace(own, is_flat=is_flat) for name, own in result.items() if own.length}
    return result
