"""Devices and batches, with kernels and parameters named by strings."""

import os
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from ctypes import Array, c_uint64, c_void_p
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import abi, lengths
from .abi import Role
from .adaptive import TRANSFERS, OnCard, Transfers
from .arrays import Parameter
from .call import Call, Started
from .coding import Coding
from .current import CURRENT
from .handle import Handle
from .library import Error, Library
from .resident import Resident
from .stream import Stream
from .tuner import Tuner, Variant

_Device = TypeVar("_Device", bound="Device")
_Value = TypeVar("_Value")
_Result = TypeVar("_Result", bound="Result")


@dataclass(frozen=True)
class UnitStatus:
    """What one unit did for a batch. `runs` counts the pieces that its jobs came in."""

    instance: str
    jobs: int
    cycles: int
    runs: int
    busy_cycles: int
    starved_cycles: int
    blocked_cycles: int
    bytes: int


_Data = NDArray[Any] | Resident


@dataclass(frozen=True)
class Result:
    """The outputs of a batch, by name, and the work of each unit."""

    outputs: Mapping[str, _Data]
    units: tuple[UnitStatus, ...]

    def __getitem__(self, name: str) -> NDArray[Any]:
        """An output. One that is resident is copied from the device now."""
        output = _look_up(self.outputs, name, "output")
        return output.read() if isinstance(output, Resident) else output


class Device:
    """The simulator if $OLYMPUS_SIMULATOR is set, and otherwise the card. Threads may share it.

    The options are those of olympus.h. `library` is the compiled driver: by default
    $OLYMPUS_LIBRARY, else the one that `make` leaves in the host folder.
    """

    # The generated subclass sets both.
    _LIBRARY: ClassVar[Path]
    _PLAN_ID: ClassVar[int]

    def __init__(
        self,
        bitstream: str | os.PathLike[str] | None = None,
        *,
        device: str | int | None = None,
        timeout_ms: int = 0,
        piece_bytes: int = 0,
        library: str | os.PathLike[str] | None = None,
    ) -> None:
        path = library or os.environ.get("OLYMPUS_LIBRARY") or self._LIBRARY
        self._library, self._library_path = Library(path), path
        plan = self._library.plan
        if plan.id != self._PLAN_ID:
            message = (
                f"{path} and this package come from different plans; run `make` again"
            )
            raise Error(abi.Status.WRONG_PLAN, message)
        self._kernels = {
            plan.kernels[at].name.decode(): at for at in range(plan.kernel_count)
        }
        self._residents: weakref.WeakSet[Resident | Stream] = weakref.WeakSet()
        self._transfers: dict[str, tuple[int, int, int]] = {}

        options = abi.Options(
            None if bitstream is None else os.fsencode(bitstream),
            None if device is None else str(device).encode(),
            _count("timeout_ms", timeout_ms),
            _count("piece_bytes", piece_bytes),
        )
        pointer = c_void_p()
        CURRENT.make_way()
        self._library.call("olympus_open", plan, options, pointer)
        self._handle = Handle(
            "the device", pointer, self._library.functions.olympus_close
        )
        self._started = Started()
        # Without `close`, started calls still end before their arrays or the process do.
        self._finish = weakref.finalize(
            self, _finish, self._library, self._handle, self._started
        )
        self._finish.atexit = False
        CURRENT.add(self)

    def _is_open(self) -> bool:
        return self._finish.alive

    def __enter__(self: _Device) -> _Device:  # noqa: PYI019 (typing.Self needs Python 3.11)
        return self

    def __exit__(self, kind: object = None, *_: object) -> None:
        # The error of a started call must not hide one that is on its way.
        with suppress(*(() if kind is None else (Error, ValueError))):
            self.close()

    def close(self) -> None:
        """Does a last `wait`, lets go of the card, and closes every resident buffer and stream."""
        try:
            self._finish()
        finally:
            for resident in list(self._residents):
                resident.close()
            self._handle.close()

    def wait(self) -> None:
        """Waits for all started calls, and raises the first error that has not been raised yet."""
        _finish(self._library, self._handle, self._started)

    def kernels(self) -> list[str]:
        """The names of the kernels and pipelines."""
        return list(self._kernels)

    def parameters(self, kernel: str) -> dict[str, Parameter]:
        """The buffers and scalars of a kernel."""
        c = self._described(kernel)
        parameters = map(Parameter.described_by, c.parameters[: c.parameter_count])
        return {parameter.name: parameter for parameter in parameters}

    def is_stateful(self, kernel: str) -> bool:
        """Whether a job's result may depend on the jobs before it."""
        return bool(self._described(kernel).stateful)

    def allocate(
        self, kernel: str, name: str, jobs: int = 1, *, elements: int | None = None
    ) -> Resident:
        """A resident buffer of zeros, as many as the parameter `name` has in a batch of `jobs`.

        `elements` are those of each job, for a parameter whose length depends on scalars.
        """
        parameter = _look_up(self.parameters(kernel), name, "parameter")
        if elements is not None:
            is_flat = jobs == 1 and parameter.length is not None
            parameter = replace(parameter, elements=_count("elements", elements), is_flat=is_flat)
        return self._allocate(kernel, parameter, jobs)

    def _allocate(self, kernel: str, parameter: Parameter, jobs: int) -> Resident:
        place = (self._index_of(kernel), list(self.parameters(kernel)).index(parameter.name))
        size = (_count("jobs", jobs), parameter.elements // parameter.lanes)
        if parameter.elements % parameter.lanes:
            raise ValueError(f"`{parameter.name}` takes numbers in groups of {parameter.lanes}")
        pointer = c_void_p()
        with self._handle.borrow() as device:
            self._library.call("olympus_resident_create_sized", device, *place, *size, pointer)
        resident = Resident(self._coding(*place), pointer, parameter, jobs, self._started)
        self._residents.add(resident)
        return resident

    def upload(self, kernel: str, name: str, value: object) -> Resident:
        """A resident buffer that holds `value`."""
        parameters = self.parameters(kernel)
        parameter = _look_up(parameters, name, "parameter")
        self._started.await_writers(value)
        array = parameter.readable(value)
        if parameter.elements == 0:
            parameter = lengths.sized_as(parameter, array)
        jobs = parameter.jobs_in(array)
        _check_series(parameters, {name: array}, jobs)
        resident = self._allocate(kernel, parameter, jobs)
        resident.write(array)
        return resident

    def set_transfer(
        self,
        kernel: str,
        *,
        burst_beats: int = 0,
        bursts_in_flight: int = 0,
        prefetch_words: int = 0,
    ) -> None:
        """Holds the DMA below its planned figures in later batches. Zero leaves the planned one."""
        limits = (burst_beats, bursts_in_flight, prefetch_words)
        self._throttle(kernel, *limits)
        self._transfers[kernel] = limits

    def _throttle(
        self, kernel: str, burst_beats: int = 0, bursts_in_flight: int = 0, prefetch_words: int = 0
    ) -> None:
        transfer = abi.Transfer(
            min(_count("burst_beats", burst_beats), 0xFF),
            min(_count("bursts_in_flight", bursts_in_flight), 0xFF),
            min(_count("prefetch_words", prefetch_words), 0xFFFF),
        )
        with self._handle.borrow() as device:
            self._library.call(
                "olympus_set_transfer", device, self._index_of(kernel), transfer
            )

    @contextmanager
    def _throttled(self, kernel: str, transfer: Mapping[str, int]) -> Iterator[None]:
        if not transfer:
            yield
            return
        self._throttle(kernel, **transfer)
        try:
            yield
        finally:
            self._throttle(kernel, *self._transfers.get(kernel, ()))

    def adaptive(
        self,
        kernel: str,
        cpu: Callable[..., Any] | Variant | None = None,
        *,
        gpu: Callable[..., Any] | Variant | None = None,
        transfers: Transfers = TRANSFERS,
        **options: Any,
    ) -> Tuner:
        """A tuner over the card, at the speed that the plan predicts, and functions of your own.

        Its size is the number of jobs. `options` are those of `Tuner`.
        """
        if self.is_stateful(kernel):
            raise ValueError(f"`{kernel}` keeps state, which would miss the calls that run elsewhere")
        card = OnCard(self.parameters(kernel), partial(self.run, kernel), partial(self._throttled, kernel))
        predicted = self._library.functions.olympus_variant_of_kernel(self._described(kernel))
        own = {name: given for name, given in {"cpu": cpu, "gpu": gpu}.items() if given is not None}
        return Tuner({**card.variants(predicted, transfers), **own}, library=self._library_path, **options)

    def rejected_records(self) -> int:
        """The records of protected buffers that the card or the driver has rejected so far."""
        count = c_uint64()
        with self._handle.borrow() as device:
            self._library.call("olympus_rejected_records", device, count)
        return count.value

    def run(
        self, kernel: str, values: Mapping[str, object], jobs: int | None = None
    ) -> Result:
        """Runs a batch, whose size follows from the arrays unless `jobs` gives it.

        Outputs and scalars with a default may be left out, or be None.
        """
        jobs, data = self._batch(kernel, values, jobs)
        units = self._room_for_units(kernel)
        with ExitStack() as conversions:
            held = self._held(kernel, data, conversions)
            with self._borrowed(kernel, jobs, held) as batch:
                self._library.call("olympus_run", *batch, units)
        return Result(self._outputs(kernel, data), _statuses(self._described(kernel), units))

    def start(
        self, kernel: str, values: Mapping[str, object], jobs: int | None = None
    ) -> Call[Result]:
        """Like `run`, but returns at once. Inputs are copied; leave outputs alone until it ends."""
        return self._start(kernel, values, jobs, Result)

    def _start(
        self,
        kernel: str,
        values: Mapping[str, object],
        jobs: int | None,
        result: type[_Result],
    ) -> Call[_Result]:
        for name, own in self.parameters(kernel).items():
            if own.is_stored and own.is_converted and isinstance(values.get(name), np.ndarray):
                raise ValueError(
                    f"`{name}` is converted, so a started call cannot write it in place; "
                    "pass a resident buffer, or take the result from `wait`"
                )
        jobs, data = self._batch(kernel, values, jobs)
        outputs = self._outputs(kernel, data)
        for name, item in data.items():
            if name not in outputs and isinstance(item, np.ndarray):
                data[name] = item.copy()
        # The call must not refer to the device, or that would never be collected.
        library, described = self._library, self._described(kernel)
        units, conversions = self._room_for_units(kernel), ExitStack()
        data = self._held(kernel, data, conversions)
        turn = threading.Lock()

        def finish(pointer: c_void_p) -> _Result:
            library.call("olympus_call_wait", pointer, units)
            with turn:
                conversions.close()
            return result(outputs, _statuses(described, units))

        pointer = c_void_p()
        arrays = [item for item in data.values() if isinstance(item, np.ndarray)]
        with self._borrowed(kernel, jobs, data) as batch:
            library.call("olympus_start", *batch, pointer)
            call = Call(library, pointer, arrays, finish)
        self._finish.atexit = True
        self._started.add(call, outputs.values())
        return call

    def _batch(
        self, kernel: str, values: Mapping[str, object], jobs: int | None
    ) -> tuple[int, dict[str, _Data]]:
        """The number of jobs, and the checked data with room for every output."""
        parameters = self.parameters(kernel)
        for name, value in values.items():
            # The driver itself orders the calls that write an array in place.
            own = _look_up(parameters, name, "parameter")
            if own.is_converted or not (own.is_stored and isinstance(value, np.ndarray)):
                self._started.await_writers(value)
        data = {
            name: _prepare(parameters[name], value)
            for name, value in values.items()
            if value is not None
        }
        parameters = lengths.sized(self._library, self._described(kernel), parameters, data, jobs)
        is_stated, jobs = jobs is not None, _agreed_jobs(parameters, data, jobs)
        if not is_stated:
            _check_series(parameters, data, jobs)
        for name, parameter in parameters.items():
            if parameter.role is Role.OUT and name not in data:
                data[name] = parameter.empty(jobs)
        return jobs, data

    def stream(
        self,
        kernel: str,
        settings: Mapping[str, object] | None = None,
        *,
        batch: int = 0,
        buffers: int = 0,
        ring: bool = True,
    ) -> Stream:
        """Opens an unbounded stream through a pipeline. `settings` has its constants and scalars.

        The options are those of olympus.h, and zero asks for the default.
        """
        parameters = self.parameters(kernel)
        arguments = (abi.Argument * len(parameters))()
        arrays = []
        for name, value in (settings or {}).items():
            parameter = _look_up(parameters, name, "parameter")
            if parameter.repeats_each_job:
                raise ValueError(f"`{name}` is no constant or scalar; push or pop it")
            is_scalar = parameter.role is Role.SCALAR
            array = parameter.scalar(value) if is_scalar else parameter.readable(value)
            place = list(parameters).index(name)
            arrays.append(self._coding(self._index_of(kernel), place).encoded(array))
            argument = arguments[place]
            argument.host, argument.bytes = arrays[-1].ctypes.data, arrays[-1].nbytes
        slots = min(_count("buffers", buffers), 1 << 31)
        options, pointer = (
            abi.StreamOptions(_count("batch", batch), slots, not ring),
            c_void_p(),
        )
        with self._handle.borrow() as device:
            index = self._index_of(kernel)
            self._library.call(
                "olympus_stream_open", device, index, arguments, options, pointer
            )
        codings = [self._coding(index, place) for place in range(len(parameters))]
        stream = Stream(self._library, pointer, parameters, codings)
        self._residents.add(stream)
        return stream

    def _held(
        self, kernel: str, data: Mapping[str, _Data], conversions: ExitStack
    ) -> dict[str, _Data]:
        """`data` as the driver takes it. Outputs are converted back when `conversions` closes."""
        held, index = dict(data), self._index_of(kernel)
        for place, (name, parameter) in enumerate(self.parameters(kernel).items()):
            item = data.get(name)
            if parameter.is_converted and isinstance(item, np.ndarray):
                held[name] = conversions.enter_context(self._coding(index, place).for_run(item))
        return held

    @contextmanager
    def _borrowed(
        self, kernel: str, jobs: int, data: Mapping[str, _Data]
    ) -> Iterator[tuple[object, ...]]:
        """The first arguments of olympus_run and olympus_start."""
        names = self.parameters(kernel)
        arguments = (abi.Argument * len(names))()
        with ExitStack() as borrowed:
            device = borrowed.enter_context(self._handle.borrow())
            for argument, item in zip(arguments, map(data.get, names), strict=True):
                if isinstance(item, Resident):
                    argument.resident = borrowed.enter_context(item._handle.borrow())
                elif item is not None:
                    argument.host, argument.bytes = item.ctypes.data, item.nbytes
            yield device, self._index_of(kernel), jobs, arguments

    def _outputs(self, kernel: str, data: Mapping[str, _Data]) -> dict[str, _Data]:
        parameters = self.parameters(kernel)
        return {name: data[name] for name in data if parameters[name].is_stored}

    def _room_for_units(self, kernel: str) -> "Array[abi.UnitStatus]":
        return (abi.UnitStatus * int(self._described(kernel).unit_count))()

    def _described(self, kernel: str) -> abi.Kernel:
        described: abi.Kernel = self._library.plan.kernels[self._index_of(kernel)]
        return described

    def _coding(self, kernel: int, place: int) -> Coding:
        described = self._library.plan.kernels[kernel].parameters[place]
        return Coding(self._library, described)

    def _index_of(self, kernel: str) -> int:
        return _look_up(self._kernels, kernel, "kernel")


def _finish(library: Library, handle: Handle, started: Started) -> None:
    with handle.borrow() as device:
        try:
            library.call("olympus_wait", device)
        finally:
            started.forget_ended()


def _statuses(kernel: abi.Kernel, units: "Array[abi.UnitStatus]") -> tuple[UnitStatus, ...]:
    return tuple(
        UnitStatus(
            kernel.units[at].instance.decode(),
            *(getattr(unit, field.name) for field in fields(UnitStatus)[1:]),
        )
        for at, unit in enumerate(units)
        if unit.present
    )


def _look_up(known: Mapping[str, _Value], name: str, what: str) -> _Value:
    if name not in known:
        raise ValueError(
            f"there is no {what} `{name}`; expected one of `{'`, `'.join(known)}`"
        )
    return known[name]


def _count(name: str, value: int) -> int:
    """ctypes would wrap a value that does not fit."""
    if not 0 <= value < 1 << 64:
        raise ValueError(f"`{name}` cannot be {value}")
    return value


def _prepare(parameter: Parameter, value: object) -> _Data:
    if parameter.role is Role.SCALAR:
        return parameter.scalar(value)
    if isinstance(value, Resident):
        return value
    return (
        parameter.writable(value) if parameter.is_stored else parameter.readable(value)
    )


def _agreed_jobs(
    parameters: Mapping[str, Parameter], data: Mapping[str, _Data], jobs: int | None
) -> int:
    counts = {} if jobs is None else {"the batch": _count("jobs", jobs)}
    spacious: dict[str, Resident] = {}
    for name, parameter in parameters.items():
        item = data.get(name)
        if item is None:
            if parameter.role not in (Role.OUT, Role.SCALAR):
                raise ValueError(f"`{name}` was not given")
        elif isinstance(item, Resident) and parameter.length:
            spacious[name] = item
        elif parameter.role is not Role.SCALAR:
            count = (
                item.jobs_for(parameter)
                if isinstance(item, Resident)
                else parameter.jobs_in(item)
            )
            if parameter.repeats_each_job and (parameter.elements or not counts):
                counts[f"`{name}`"] = count
    # A length may take just the start of a buffer, so any other count of the jobs comes first.
    if not counts:
        counts = {
            f"`{name}`": item.jobs_for(parameters[name])
            for name, item in spacious.items()
            if parameters[name].repeats_each_job
        }
    if not counts and any(parameter.length for parameter in parameters.values()):
        return 1
    if not counts:
        raise ValueError("no array gives the number of jobs: pass `jobs`")
    if len(set(counts.values())) > 1:
        listed = ", ".join(f"{who} has {count}" for who, count in counts.items())
        raise ValueError(f"the numbers of jobs differ: {listed}")
    return next(iter(counts.values()))


def _check_series(
    parameters: Mapping[str, Parameter], data: Mapping[str, _Data], jobs: int
) -> None:
    """Refuses to cut a series into jobs, unless it goes on across them or an input counts them."""
    series = None
    for name, item in data.items():
        if parameters[name].role in (Role.IN, Role.INOUT):
            series = parameters[name]
            if isinstance(item, Resident) or not series.is_long_series(item):
                return
    if series is None:
        return
    axes = series.shape.axes
    remedy = f"build the kernel for {jobs * axes[0]}"
    for chain in (parameter for parameter in parameters.values() if parameter.chains):
        length = data.get(chain.name)
        if not isinstance(length, np.ndarray) or length.item() > (jobs - 1) * axes[0]:
            return
        remedy = f"pass {chain.name}={jobs * axes[0]}"
    raise ValueError(
        f"`{series.name}` is a series of {jobs * axes[0]}, but the kernel would start afresh "
        f"after every {axes[0]}: {remedy}. If these are {jobs} separate series, give them the "
        f"shape {(jobs, *axes)}"
    )
