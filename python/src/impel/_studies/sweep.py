"""A run for every combination of some settings."""

import itertools
import math
import warnings
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from typing import Any

import numpy as np

from .._errors import ImpelError, ImpelWarning
from .run import Course, Report
from .study import MOST_RUNS, Study, Subject, row_of, seed_settings


def sweep(
    scene: Subject,
    settings: Mapping[str, Any],
    *,
    seconds: float | None = None,
    steps: int | None = None,
    until: str | None = None,
    seeds: int | Iterable[int] | None = None,
    report: Report | None = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> list[dict[str, Any]]:
    """Runs every combination of some settings, and gives a dict for each, in order.

    A dict has the run's settings by path, and its last measures and values by name. A run that
    fails has its settings and its `"error"`. The last setting changes fastest.

    >>> rows = impel.sweep("epidemic", {"rule[0].chance": [0.1, 0.5]}, seeds=5, seconds=20)
    >>> pandas.DataFrame(rows).groupby("rule[0].chance").mean()

    Args:
        scene: Whatever `World` takes; or a world, which each run copies; or a function that
            returns either, from the settings that are named as its parameters are.
        settings: For each path, the values to try. Anything but a list holds for every run.
        seconds, steps: How long each run is; by default, 10 seconds.
        until: A formula of the measures that ends a run early. Each dict then has its `"time"`.
        seeds: How many seeds to try for each combination, or a list of them.
        report: A function of the world as a run leaves it, whose dict is added to that run's.
        executor: Where to run; by default, on this machine's cores. The results are the same.
        progress: Whether to show a progress bar on standard error.
    """
    if not isinstance(settings, Mapping):
        raise ImpelError(f"settings: expected a dict by path, not {type(settings).__name__}")
    axes = {path: choices(path, values) for path, values in settings.items()}
    if seeds is not None:
        path, listed = seed_settings(scene, seeds)
        if path in axes:
            raise ImpelError(f"give `seeds` or `{path}`, not both")
        axes[path] = listed
    count = math.prod(len(values) for values in axes.values())
    course = Course(steps, seconds, until, report)
    with closing(Study(scene, course, executor, count, progress)) as study:
        trials = [dict(zip(axes, each, strict=True)) for each in itertools.product(*axes.values())]
        outcomes = study.outcomes(trials)
        errors = [outcome.error for outcome in outcomes if outcome.error is not None]
        if errors and len(errors) == count:
            study.check_scene()
    if errors:
        message = f"{len(errors)} of {count} runs failed, the first with: {errors[0]}"
        warnings.warn(message, ImpelWarning, stacklevel=2)
    return [row_of(trial, outcome) for trial, outcome in zip(trials, outcomes, strict=True)]


def choices(path: str, values: Any) -> Sequence[Any]:
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        return [values]
    if isinstance(values, set | frozenset):
        raise ImpelError(f"{path}: a set has no order, so give a list")
    # One more than the limit is enough to refuse it, and an iterator may have no end.
    listed = itertools.islice(values, MOST_RUNS + 1)
    return [each.tolist() if isinstance(each, np.generic | np.ndarray) else each for each in listed]
