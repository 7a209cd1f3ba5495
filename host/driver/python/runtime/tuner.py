"""Chooses for each call among functions that do the same work. The driver does the choosing."""

import itertools
import json
import logging
import math
import numbers
import os
import time
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from ctypes import Array, c_double, c_void_p
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, NoReturn

from . import abi
from .goal import Constraint, Rank, figures_in, goal_of
from .library import Library

_Path = str | os.PathLike[str]
Figures = Mapping[str, float]


@dataclass(frozen=True)
class Variant:
    """A function, with what is known of it beforehand."""

    function: Callable[..., Any]
    # It gets these as keyword arguments. Those that are numbers are figures too.
    knobs: Mapping[str, object] = field(default_factory=dict)
    # Figures that hold until it reports them, each a number or a mean and a deviation.
    assume: Mapping[str, float | tuple[float, float]] = field(default_factory=dict)
    # A prediction of its time: seconds + seconds_per_item * size.
    seconds: float = 0
    seconds_per_item: float = 0
    # Variants that name the same hardware slow down, fail and recover together.
    hardware: str = ""


class Tuner:
    """Runs the variant that meets a goal best at the size of the input. Threads may share it.

    The goal is the least time, unless `minimize`, `maximize` or `subject_to` gives another.
    `measure` gives the figures of a result, such as its error. Each variant is offered with every
    combination of the values of `knobs`. `library` is as for a device, but none is opened.
    """

    # The generated subclass sets it.
    _LIBRARY: ClassVar[Path]

    # The variant that gave the last result, and the last error of each that has failed.
    last: str | None
    errors: dict[str, str]

    def __init__(
        self,
        variants: Mapping[str, Callable[..., Any] | Variant],
        clock: Callable[[], float] = time.perf_counter,
        *,
        knobs: Mapping[str, Iterable[object]] | None = None,
        minimize: Rank | None = None,
        maximize: Rank | None = None,
        product: bool = False,
        subject_to: Iterable[Constraint] = (),
        measure: Callable[[Any], Figures] | None = None,
        exploration: float | None = None,
        library: _Path | None = None,
    ) -> None:
        self._load_library(library)
        self._begin(c_void_p(self._c.olympus_tuner_create()), clock, measure, exploration)
        settings = {knob: list(values) for knob, values in (knobs or {}).items()}
        for name, given in variants.items():
            variant = given if isinstance(given, Variant) else Variant(given)
            for values in itertools.product(*settings.values()):
                own = dict(zip(settings, values, strict=True))
                words = [name, *(f"{knob}={value}" for knob, value in own.items())]
                self._add(" ".join(words), replace(variant, knobs={**variant.knobs, **own}))
        if not self._variants:
            raise ValueError("a tuner needs a variant, and each knob a value")
        constraints = list(subject_to)
        if minimize is not None or maximize is not None or constraints:
            self._set_goal(goal_of(minimize, maximize, product, constraints))

    @classmethod
    def from_margot(
        cls,
        function: Callable[..., Any],
        config: _Path,
        points: _Path | None = None,
        *,
        block: str | None = None,
        goal: str | None = None,
        features: Callable[..., Figures] | None = None,
        clock: Callable[[], float] = time.perf_counter,
        measure: Callable[[Any], Figures] | None = None,
        exploration: float | None = None,
        library: _Path | None = None,
    ) -> "Tuner":
        """A tuner from mARGOt's margot.json and operating points.

        `function` gets the knobs as keyword arguments. `features` gets a call's arguments.
        """
        tuner, pointer = cls.__new__(cls), c_void_p()
        tuner._load_library(library)
        given = (None if text is None else os.fsencode(text) for text in (config, points, block, goal))
        _check(tuner._c.olympus_tuner_from_margot(abi.Margot(*given), pointer))
        tuner._begin(pointer, clock, measure, exploration)
        while described := tuner._c.olympus_tuner_variant(pointer, len(tuner._variants)):
            settings = json.loads(described.contents.settings)
            tuner._variants.append((described.contents.name.decode(), Variant(function, settings["knobs"])))
            tuner._feature_names = list(settings["features"])
        tuner._features_of = features
        return tuner

    def run(self, size: float, /, *arguments: Any, **keywords: Any) -> Any:
        """Calls one variant, and another if that raises. If all do, it raises what the last did."""
        features = self._features_of(*arguments, **keywords) if self._features_of else None
        call = abi.Choice(_size(size), self._features(features))
        results: list[Any] = []
        errors: list[Exception] = []
        while self._c.olympus_tuner_next(self._pointer, call):
            name, variant = self._variants[call.variant]
            start = self._clock()
            try:
                results[:] = [variant.function(*arguments, **{**keywords, **variant.knobs})]
            except Exception as error:  # noqa: BLE001 (any failure is a reason to fall back)
                self._c.olympus_tuner_end(self._pointer, call, False, self._clock() - start)
                self._note_failure(name, error)
                errors.append(error)
                continue
            seconds = self._clock() - start
            for figure, value in (self._measure(results[0]) if self._measure else {}).items():
                _check(self._c.olympus_tuner_report(self._pointer, call, figure.encode(), value), figure)
            self._c.olympus_tuner_end(self._pointer, call, True, seconds)
            self.last = name
        if not results:
            raise errors[-1]
        return results[0]

    def variants(self) -> dict[str, Variant]:
        """By name."""
        return dict(self._variants)

    def best(self, size: float = 1, features: Figures | None = None) -> str:
        """The variant that meets the goal best by what is known now. Nothing is run."""
        at: int = self._c.olympus_tuner_best(self._pointer, _size(size), self._features(features))
        return self._variants[at][0]

    def estimate(self, variant: str, size: float = 1, figure: str = "time") -> float | None:
        """What a figure of a variant is expected to be, if anything is known of it."""
        names = list(self.variants())
        if variant not in names:
            raise ValueError(f"there is no variant `{variant}`; expected one of `{'`, `'.join(names)}`")
        at = names.index(variant)
        value: float = self._c.olympus_tuner_estimate(self._pointer, at, figure.encode(), _size(size))
        return None if math.isnan(value) else value

    def save(self, path: _Path) -> None:
        """Writes what has been learned."""
        _check(self._c.olympus_tuner_save(self._pointer, os.fsencode(path)), path, OSError)

    def load(self, path: _Path) -> None:
        """Takes what a tuner has saved of the variants that have the same names here."""
        os.stat(path)
        _check(self._c.olympus_tuner_load(self._pointer, os.fsencode(path)), path)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a tuner cannot leave its process; `save` it, and `load` that in each worker")

    def _load_library(self, path: _Path | None) -> None:
        self._c = Library(path or os.environ.get("OLYMPUS_LIBRARY") or self._LIBRARY).functions

    def _begin(
        self,
        pointer: c_void_p,
        clock: Callable[[], float],
        measure: Callable[[Any], Figures] | None,
        exploration: float | None,
    ) -> None:
        if not pointer:
            raise MemoryError
        # A daemon thread may still be in a call at exit.
        weakref.finalize(self, self._c.olympus_tuner_free, pointer).atexit = False
        self._pointer, self._clock, self._measure = pointer, clock, measure
        self._variants: list[tuple[str, Variant]] = []
        self._feature_names: Sequence[str] = ()
        self._features_of: Callable[..., Figures] | None = None
        self.last, self.errors = None, {}
        if exploration is not None:
            _check(self._c.olympus_tuner_set_exploration(pointer, exploration))

    def _add(self, name: str, variant: Variant) -> None:
        if not callable(variant.function):
            raise TypeError(f"variant `{name}` is not a function")
        times = (variant.seconds, variant.seconds_per_item)
        described = abi.Variant(name.encode(), *times, variant.hardware.encode())
        _check(self._c.olympus_tuner_add(self._pointer, described), name)
        at = len(self._variants)
        self._variants.append((name, variant))
        knobs = {knob: float(value) for knob, value in variant.knobs.items() if isinstance(value, numbers.Real)}
        for figure, value in {**knobs, **variant.assume}.items():
            known = value if isinstance(value, Sequence) else (value, 0)
            _check(self._c.olympus_tuner_assume(self._pointer, at, figure.encode(), *known), figure)

    def _set_goal(self, goal: abi.Goal) -> None:
        known = {"time", "throughput"}
        known.update(*({*variant.knobs, *variant.assume} for _, variant in self._variants))
        if self._measure is None and (unknown := figures_in(goal) - known):
            raise ValueError(f"nothing gives the figure `{min(unknown)}`; pass `measure`")
        _check(self._c.olympus_tuner_set_goal(self._pointer, goal))

    def _features(self, given: Figures | None) -> "Array[c_double] | None":
        if not self._feature_names:
            return None
        if given is None or not all(name in given for name in self._feature_names):
            raise ValueError(f"`features` must give `{'`, `'.join(self._feature_names)}`")
        return (c_double * len(self._feature_names))(*(given[name] for name in self._feature_names))

    def _note_failure(self, name: str, error: Exception) -> None:
        if name not in self.errors:
            logging.getLogger("olympus").warning("variant `%s` failed: %r", name, error)
        self.errors[name] = repr(error)


def _size(size: float) -> float:
    if not isinstance(size, numbers.Real):
        raise TypeError(f"the size of the input comes first, as a number and not {type(size).__name__}")
    if not 0 <= size < math.inf:
        raise ValueError(f"the size of an input cannot be {size}")
    return float(size)


def _check(error: bytes | None, place: object = None, kind: type[Exception] = ValueError) -> None:
    if error is not None:
        raise kind(f"{place}: " * (place is not None) + error.decode(errors="replace"))
