"""A kernel as variants for the tuner: the card with each of its transfer settings."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import abi
from .abi import Role
from .arrays import Parameter
from .tuner import Variant

Transfers = Mapping[str, Mapping[str, int]]

TRANSFERS: Transfers = {
    "fpga": {},
    "fpga-short-bursts": {"burst_beats": 16},
    "fpga-few-bursts": {"bursts_in_flight": 4},
    "fpga-low-prefetch": {"prefetch_words": 64},
}


@dataclass(frozen=True)
class OnCard:
    """A kernel as a plain function, from its inputs and scalars to its output or a tuple of them."""

    parameters: Mapping[str, Parameter]
    run: Callable[[Mapping[str, object]], Any]
    throttled: Callable[[Mapping[str, int]], AbstractContextManager[None]]

    def variants(self, predicted: abi.Variant, transfers: Transfers) -> dict[str, Variant]:
        times = (predicted.seconds, predicted.seconds_per_item)
        return {
            name: Variant(self._function(transfer), {}, {}, *times, predicted.hardware.decode())
            for name, transfer in transfers.items()
        }

    def _function(self, transfer: Mapping[str, int]) -> Callable[..., Any]:
        def on_card(*arguments: object, **keywords: object) -> Any:
            given = self._named(arguments, keywords)
            # After a failure, the next variant needs what an `inout` array held.
            copies = {name: np.array(given[name]) for name in given if self._is_written(name, given[name])}
            with self.throttled(transfer):
                result = self.run(given | copies)
            for name, copy in copies.items():
                given[name][...] = copy
            names = [name for name, own in self.parameters.items() if own.is_stored]
            outputs = [given[name] if name in copies else self._shaped(name, result[name], given) for name in names]
            return outputs[0] if len(outputs) == 1 else tuple(outputs)

        return on_card

    def _named(self, arguments: tuple[object, ...], keywords: Mapping[str, object]) -> dict[str, Any]:
        names = [name for name, own in self.parameters.items() if own.role is not Role.OUT]
        if len(arguments) > len(names) or not keywords.keys().isdisjoint(names[: len(arguments)]):
            raise TypeError(f"the kernel's arguments are `{'`, `'.join(names)}`, each given once")
        return {**dict(zip(names, arguments, strict=False)), **keywords}

    def _is_written(self, name: str, value: object) -> bool:
        is_inout = name in self.parameters and self.parameters[name].role is Role.INOUT
        return is_inout and isinstance(value, np.ndarray)

    def _shaped(self, name: str, output: NDArray[Any], given: Mapping[str, object]) -> NDArray[Any]:
        """As a NumPy function would give it: like an input whose jobs have the same shape."""
        for other, value in given.items():
            own = self.parameters[other]
            is_alike = own.repeats_each_job and own.shape.axes == self.parameters[name].shape.axes
            if is_alike and isinstance(value, np.ndarray) and value.size == output.size:
                return output.reshape(value.shape)
        return output
