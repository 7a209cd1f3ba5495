"""Any kernel of the system, over an RDD or a DataFrame."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from pyspark import RDD, SparkContext, StorageLevel
from pyspark.sql import DataFrame, Row
from pyspark.sql.types import StructField, StructType

from . import values
from .link import connect
from .resident import ResidentBatches
from .store import Batch, Outputs, Settings, Store

_Value = TypeVar("_Value")


class Kernel:
    """A kernel, by its name in the system file. Each element or row is one of its jobs.

    `settings` has what is the same for all jobs: constants, scalars, and any other input. `outputs`
    names those that are fetched, by default all. A task runs `batch_bytes` of jobs at a time.
    """

    def __init__(self, name: str, *, batch_bytes: int = values.BATCH_BYTES) -> None:
        self.name = name
        if SparkContext._active_spark_context is None:
            raise ValueError("start a Spark session before making a `Kernel`")
        self._link, kernels = connect(SparkContext._active_spark_context)
        _check_names([name], kernels, "kernel")
        self._parameters, is_stateful = kernels[name]
        if is_stateful and not any(it.chains for it in self._parameters.values()):
            raise ValueError(
                f"`{name}` is `stateful`, but Spark runs jobs in any order, and some twice; "
                "run it from one program, with the system's host package"
            )
        if any(it.elements == 0 for it in self._parameters.values()):
            raise ValueError(
                f"`{name}` has a `length` that depends on a scalar, but Spark needs rows of one "
                "size; write that `length` as a number"
            )
        self._jobs_in_batch = values.jobs_in_batch(self._parameters, batch_bytes)

    def map(
        self, rdd: RDD[Any], settings: Settings | None = None, outputs: Sequence[str] | None = None
    ) -> RDD[dict[str, Any]]:
        """The outputs of each element, in order.

        An element is a dictionary or `Row` of inputs, or the value of the only one.
        """
        settings = settings or {}
        inputs = self._inputs_besides(settings)
        prepared, wanted = self._prepare(inputs, settings, outputs)

        def run(batch: Batch) -> Iterator[dict[str, Any]]:
            return _by_job(self._link.call(Store.run_once, batch, prepared, wanted))

        return self._batches(rdd, inputs).flatMap(run)

    def transform(
        self,
        frame: DataFrame,
        settings: Settings | None = None,
        *,
        inputs: Mapping[str, str] | None = None,
        outputs: Mapping[str, str] | None = None,
    ) -> DataFrame:
        """Adds or replaces a column for each output.

        `inputs` and `outputs` give the columns of parameters, which by default have their names.
        """
        settings, inputs = settings or {}, inputs or {}
        names = self._inputs_besides(settings)
        _check_names(inputs, names, "input")
        prepared, wanted = self._prepare(names, settings, None if outputs is None else [*outputs])
        sources = {name: inputs.get(name, name) for name in names}
        _check_names(sources.values(), frame.columns, "column")
        places = {name: frame.columns.index(source) for name, source in sources.items()}
        added = [
            StructField((outputs or {}).get(name, name), values.column_type(self._parameters[name]))
            for name in wanted
        ]
        replaced = {field.name for field in added}
        kept = [at for at, name in enumerate(frame.columns) if name not in replaced]

        def run(partition: Iterable[Row]) -> Iterator[tuple[Any, ...]]:
            for rows in values.chunks(partition, self._jobs_in_batch):
                jobs = [{name: row[at] for name, at in places.items()} for row in rows]
                found = self._link.call(Store.run_once, self._batch(jobs, names), prepared, wanted)
                columns = [values.column(self._parameters[name], found[name]) for name in wanted]
                for row, *results in zip(rows, *columns, strict=True):
                    yield *(row[at] for at in kept), *results

        schema = StructType([frame.schema.fields[at] for at in kept] + added)
        rows = frame.rdd.mapPartitions(run)
        return frame.sparkSession.createDataFrame(rows, schema, verifySchema=False)

    def upload(self, rdd: RDD[Any], inputs: Sequence[str] | None = None) -> "ResidentRDD":
        """Copies the elements to the devices now. They hold `inputs`, by default all of a job's."""
        names = self._inputs_besides({})
        _check_names(inputs or [], names, "input")
        names = names if inputs is None else list(inputs)
        batches = self._batches(rdd, names).map(lambda batch: (batch, None))
        resident = ResidentBatches(self._link, batches, StorageLevel.MEMORY_AND_DISK)
        return ResidentRDD(self, names, resident)

    def _inputs_besides(self, settings: Settings) -> list[str]:
        loaded = (it for it in self._parameters.values() if it.role.name in ("IN", "INOUT"))
        return [it.name for it in loaded if it.name not in settings]

    def _prepare(
        self, inputs: Collection[str], settings: Settings, outputs: Sequence[str] | None
    ) -> tuple[Settings, list[str]]:
        """Checks a call on the driver, before any task starts."""
        roles = {name: it.role.name for name, it in self._parameters.items() if name not in inputs}
        _check_names(settings, [name for name, role in roles.items() if role != "OUT"], "setting")
        for name, role in roles.items():
            if role not in ("OUT", "SCALAR") and name not in settings:
                raise ValueError(f"`{name}` was not given; add it to the settings")
        stored = [name for name, it in self._parameters.items() if it.is_stored]
        wanted = stored if outputs is None else list(outputs)
        _check_names(wanted, stored, "output")
        if not wanted:
            raise ValueError("no output is asked for")
        return values.converted(self._parameters, self._unchained(inputs, settings)), wanted

    def _unchained(self, inputs: Collection[str], settings: Settings) -> Settings:
        """Makes each job a series of its own, since Spark keeps no order among them."""
        every = self._parameters.values()
        for name in (it.name for it in every if it.chains):
            steps = min((it.shape.axes[0] for it in every if it.shape.is_series), default=0)
            settings = {name: steps, **settings}
            if name in inputs or np.any(np.greater(np.asarray(settings[name]), steps)):
                raise ValueError(
                    f"in Spark a series cannot go on in the next job, so `{name}` must be a setting "
                    f"of at most {steps}; build `{self.name}` for the longest series"
                )
        return settings

    def _batches(self, rdd: RDD[Any], inputs: Sequence[str]) -> RDD[Batch]:
        def batches(elements: Iterable[object]) -> Iterator[Batch]:
            jobs = (_job(element, inputs) for element in elements)
            return (self._batch(it, inputs) for it in values.chunks(jobs, self._jobs_in_batch))

        return rdd.mapPartitions(batches)

    def _batch(self, jobs: Sequence[Mapping[str, object]], inputs: Sequence[str]) -> Batch:
        columns = {name: [job[name] for job in jobs] for name in inputs}
        arrays = {name: values.pack(self._parameters[name], it) for name, it in columns.items()}
        return Batch(self.name, len(jobs), arrays)


class ResidentRDD:
    """Jobs that stay on the devices until `close`. `Kernel.upload` makes one."""

    def __init__(self, kernel: Kernel, inputs: list[str], batches: ResidentBatches[None]) -> None:
        self._kernel = kernel
        self._inputs = inputs
        self._batches = batches

    def __enter__(self) -> "ResidentRDD":  # noqa: PYI034 (typing.Self needs Python 3.11)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def map(
        self, settings: Settings | None = None, outputs: Sequence[str] | None = None
    ) -> RDD[dict[str, Any]]:
        """Like `Kernel.map`."""
        prepared, wanted = self._kernel._prepare(self._inputs, settings or {}, outputs)
        return self._batches.map(lambda run, _: run(prepared, wanted)).flatMap(_by_job)

    def summarise(
        self,
        summary: Callable[[Outputs], _Value],
        settings: Settings | None = None,
        outputs: Sequence[str] | None = None,
    ) -> list[_Value]:
        """Runs now, and collects the `summary` of each batch's outputs, which have a row a job."""
        prepared, wanted = self._kernel._prepare(self._inputs, settings or {}, outputs)
        return self._batches.collect(lambda run, _: summary(run(prepared, wanted)))

    def close(self) -> None:
        self._batches.close()


def _job(element: object, inputs: Sequence[str]) -> Mapping[str, object]:
    named = element.asDict() if isinstance(element, Row) else element
    if isinstance(named, Mapping):
        _check_names(inputs, named, "entry")
        return named
    if len(inputs) > 1:
        raise TypeError(f"an element must be a dictionary or a Row with `{'`, `'.join(inputs)}`")
    return dict.fromkeys(inputs, element)


def _by_job(outputs: Outputs) -> Iterator[dict[str, Any]]:
    return (dict(zip(outputs, job, strict=True)) for job in zip(*outputs.values(), strict=True))


def _check_names(names: Iterable[str], known: Collection[str], what: str) -> None:
    for name in names:
        if name not in known:
            listed = ", ".join(f"`{it}`" for it in known) or "none"
            raise ValueError(f"there is no {what} `{name}`; there are: {listed}")
