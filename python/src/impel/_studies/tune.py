"""Finds the best settings, by CMA-ES."""

import math
import statistics
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from .._errors import ImpelError, refusal
from .run import Course, Outcome, Report
from .study import Study, Subject, row_of, seed_settings

Objective: TypeAlias = str | Callable[[dict[str, Any]], float]

# With these, a smooth objective of a few settings is found to about a thousandth of their ranges.
TRIALS_FOR_A_SETTING = 100
FEWEST_TRIALS = 200
# The spread of the first trials about the middle, as a share of each range. It covers all of it.
FIRST_SPREAD = 0.3
# A search that has narrowed to this share starts again, since it may be in a local best.
LAST_SPREAD = 1e-5
# If so many trials fail before any works, the mistake is in the call and not in the settings.
FAILURES_AT_FIRST = 24


@dataclass(frozen=True)
class Best:
    """What `tune` found."""

    settings: dict[str, Any]
    """The best settings, by path. `World(scene, best.settings)` runs them."""
    value: float
    """What the objective came to with them, as a mean over the seeds."""
    rows: list[dict[str, Any]] = field(repr=False)
    """Their run for each seed, as `sweep` would give it."""
    history: list[dict[str, Any]] = field(repr=False)
    """Every trial in order: its settings, and its `"value"` or its `"error"`."""


@dataclass(frozen=True)
class Span:
    """The values that one setting may take."""

    low: float
    high: float
    whole: range | None = None

    def at(self, share: float) -> float:
        if self.whole:
            return self.whole[min(int(share * len(self.whole)), len(self.whole) - 1)]
        return min(self.low + share * (self.high - self.low), self.high)


def tune(
    scene: Subject,
    ranges: Mapping[str, tuple[float, float] | range],
    *,
    minimize: Objective | None = None,
    maximize: Objective | None = None,
    seconds: float | None = None,
    steps: int | None = None,
    until: str | None = None,
    seeds: int | Iterable[int] | None = None,
    trials: int | None = None,
    population: int | None = None,
    search_seed: int = 0,
    report: Report | None = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> Best:
    """Finds the settings that minimise or maximise a formula of the last measures.

    The same call gives the same answer on any executor. It needs the package `cma`.

    >>> best = impel.tune(scene, {"values.gain": (0, 5)}, minimize="abs(heat - 3)", seconds=10)

    Args:
        ranges: For each path, its lowest and highest value, or a `range` of whole numbers.
        minimize, maximize: A formula of the measures, the values and the time `t`; or a function
            of a run's dict, as `sweep` gives it. A trial that fails counts as the worst.
        seeds: How many seeds to try each trial with, or a list of them. Their mean counts.
        trials: How many settings to try: by default 100 for each range, and at least 200.
        population: How many to try at once. Raise it for a cluster or a rough objective.
        search_seed: Another number gives another search.

    The other arguments are those of `sweep`.
    """
    objective = minimize if maximize is None else maximize
    if objective is None or (minimize is not None and maximize is not None):
        raise ImpelError("give one of `minimize` and `maximize`")
    spans = {path: span_of(path, bounds) for path, bounds in ranges.items()}
    if not spans:
        raise ImpelError("ranges: expected at least one setting to tune")
    if trials is None:
        trials = max(FEWEST_TRIALS, TRIALS_FOR_A_SETTING * len(spans))
    search = Search(len(spans), at_least(population, 3, "population"), search_seed)
    trials = at_least(trials, 1, "trials") or 1
    each_seed: list[dict[str, int]] = [{}]
    if seeds is not None:
        path, listed = seed_settings(scene, seeds)
        each_seed = [{path: seed} for seed in listed]

    sign = 1 if maximize is None else -1
    history: list[dict[str, Any]] = []
    best: Best | None = None
    course = Course(steps, seconds, until, report, None if callable(objective) else objective)
    with closing(Study(scene, course, executor, trials * len(each_seed), progress)) as study:
        while len(history) < trials:
            tried = [
                {path: spans[path].at(share) for path, share in zip(spans, point, strict=False)}
                for point in search.ask()[: trials - len(history)]
            ]
            runs = [settings | seed for settings in tried for seed in each_seed]
            outcomes = iter(study.outcomes(runs))
            costs = []
            for settings in tried:
                results = [(settings | seed, next(outcomes)) for seed in each_seed]
                verdict = judged(results, objective)
                history.append(settings | verdict)
                costs.append(sign * verdict["value"] if "value" in verdict else math.inf)
                if costs[-1] < (sign * best.value if best else math.inf):
                    rows = [row_of(*result) for result in results]
                    best = Best(settings, verdict["value"], rows, history)
            if best is None and len(history) >= FAILURES_AT_FIRST:
                break
            search.tell(costs)
    if best is None:
        raise ImpelError(f"{len(history)} trials all failed, the first with: {history[0]['error']}")
    return best


def judged(results: list[tuple[dict[str, Any], Outcome]], objective: Objective) -> dict[str, Any]:
    """The mean `value` of one trial's runs, or the first `error` among them."""
    values = []
    for settings, outcome in results:
        if outcome.error is not None:
            return {"error": outcome.error}
        value = objective(row_of(settings, outcome)) if callable(objective) else outcome.value
        if value is None or not math.isfinite(value):
            return {"error": f"the objective came to {value}"}
        values.append(value)
    return {"value": statistics.fmean(values)}


def span_of(path: str, bounds: Any) -> Span:
    if isinstance(bounds, range) and bounds:
        return Span(bounds[0], bounds[-1], bounds)
    is_pair = isinstance(bounds, Sequence | np.ndarray) and len(bounds) == 2
    if is_pair and all(isinstance(end, Real) and math.isfinite(end) for end in bounds):
        low, high = map(float, bounds)
        if low < high:
            return Span(low, high)
    raise refusal(
        f"{path}: expected a lowest and a highest number, or a `range`, not {bounds!r:.60}",
        "tune a vector by its parts, as in `force.wind.force.x`",
    )


def at_least(number: int | None, least: int, name: str) -> int | None:
    if number is not None and not (isinstance(number, int | np.integer) and number >= least):
        raise ImpelError(f"{name}: expected a whole number, from {least}, not {number!r}")
    return number


class Search:
    """CMA-ES within the unit cube, which starts again whenever it has nothing left to learn."""

    def __init__(self, dimensions: int, population: int | None, seed: int) -> None:
        try:
            with warnings.catch_warnings():
                # It warns if Matplotlib is missing, which is only for its own plots.
                warnings.simplefilter("ignore")
                import cma
        except ImportError as error:
            raise ImportError("`impel.tune` needs the package `cma`: pip install cma") from error
        self._strategy_type = cma.CMAEvolutionStrategy
        self._random = np.random.default_rng(seed)
        self._options = {
            "bounds": [0, 1],
            "tolx": LAST_SPREAD,
            # The scale of the objective is unknown, so no difference in it is too small to count.
            "tolfun": 0,
            "tolfunhist": 0,
            # These two keep it from NumPy's global generator, and the next from writing files.
            "randn": lambda *shape: self._random.standard_normal(shape),
            "seed": math.nan,
            "verbose": -9,
        } | ({"popsize": population} if population else {})
        # The method needs two dimensions. A spare one does no harm.
        self._begin(np.full(max(dimensions, 2), 0.5))

    def ask(self) -> list[list[float]]:
        """The points of the next generation."""
        self._points = self._strategy.ask()
        return [point.tolist() for point in self._points]

    def tell(self, costs: list[float]) -> None:
        """Learns from their costs. A last generation that was cut short has nothing to teach."""
        if len(costs) == len(self._points):
            # Only their order counts, and ranks are finite even where a trial has failed.
            ranks = np.searchsorted(sorted(costs), costs)
            self._strategy.tell(self._points, ranks.tolist())
            if self._strategy.stop():
                self._begin(self._random.random(len(self._points[0])))

    def _begin(self, middle: Any) -> None:
        self._strategy = self._strategy_type(middle, FIRST_SPREAD, self._options)
