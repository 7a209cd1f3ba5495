"""A tuner's goal, from Python's words to those of olympus_tuner.h."""

from collections.abc import Iterable, Mapping

from . import abi
from .abi import Comparison

Rank = str | Mapping[str, float]
# A figure, a comparison, a limit, and perhaps a confidence in deviations.
Constraint = tuple[str, str, float] | tuple[str, str, float, float]

_COMPARISONS = {
    "<=": Comparison.AT_MOST,
    ">=": Comparison.AT_LEAST,
    "<": Comparison.BELOW,
    ">": Comparison.ABOVE,
}


def goal_of(
    minimize: Rank | None, maximize: Rank | None, product: bool, subject_to: Iterable[Constraint]
) -> abi.Goal:
    if minimize is not None and maximize is not None:
        raise ValueError("a goal has `minimize` or `maximize`, and not both")
    rank = maximize or minimize or "time"
    weights = {rank: 1.0} if isinstance(rank, str) else rank
    terms = [abi.Term(name.encode(), weight) for name, weight in weights.items()]
    constraints = [_constraint(given) for given in subject_to]
    return abi.Goal(
        len(terms),
        (abi.Term * len(terms))(*terms),
        product,
        maximize is not None,
        len(constraints),
        (abi.Constraint * len(constraints))(*constraints),
    )


def figures_in(goal: abi.Goal) -> set[str]:
    parts = goal.terms[: goal.term_count] + goal.constraints[: goal.constraint_count]
    return {part.figure.decode() for part in parts}


def _constraint(given: Constraint) -> abi.Constraint:
    if isinstance(given, str) or len(given) not in (3, 4) or given[1] not in _COMPARISONS:
        raise ValueError(
            f"{given!r} is no constraint; `subject_to` is a list such as [('error', '<=', 0.01)], "
            f"with one of {', '.join(_COMPARISONS)}"
        )
    return abi.Constraint(given[0].encode(), _COMPARISONS[given[1]], *given[2:])
