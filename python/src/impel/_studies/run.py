"""One run: all that it needs, in a form that can be pickled, and what comes of it."""

import math
import re
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from .._errors import ImpelError, refusal
from .._source import Source
from .._world import World, load
from .._world.core import Force
from .._world.running import CANCELLED

Report = Callable[[World], Mapping[str, Any]]


@dataclass(frozen=True)
class Recipe:
    """A scene that each run loads afresh, with any Python forces to give it."""

    source: Source
    forces: dict[str, Force] = field(default_factory=dict)
    for_python: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Course:
    """How long each run goes on, and what is read from it at the end."""

    steps: int | None
    seconds: float | None
    until: str | None
    report: Report | None
    formula: str | None = None


@dataclass(frozen=True)
class Outcome:
    """What a run measured and its formula came to, or else why it failed."""

    results: dict[str, Any] = field(default_factory=dict)
    value: float | None = None
    warnings: list[tuple[str | None, str]] = field(default_factory=list)
    error: str | None = None

    @classmethod
    def of_failure(cls, error: BaseException) -> "Outcome":
        is_own = isinstance(error, ImpelError)
        return cls(error=str(error) if is_own else f"{type(error).__name__}: {error}")


class Run:
    """Calling it does the work. It is no dataclass, because Dask takes those apart."""

    def __init__(
        self, start: Recipe | World, settings: dict[str, Any], course: Course, threads: int
    ) -> None:
        self.start = start
        self.settings = settings
        self.course = course
        self.threads = threads

    def __call__(self, cancelled: threading.Event | None) -> Outcome:
        token = CANCELLED.set(cancelled)
        try:
            return self._finish(self._begin())
        except Exception as error:  # noqa: BLE001 - it becomes the run's row
            return Outcome.of_failure(error)
        finally:
            CANCELLED.reset(token)

    def _begin(self) -> World:
        if isinstance(self.start, Recipe):
            engine = load(self.start.source, self.settings)
            return World._holding(engine, self.start.forces, self.threads)
        world = self.start.clone()
        world.threads = self.threads
        for path, value in self.settings.items():
            try:
                world.set(path, value)
            except ImpelError as error:
                if "restart=True" not in (error.help or ""):
                    raise
                raise refusal(
                    f"{path}: changes how the world starts, and this one has moved on",
                    "give the scene itself, or a function that makes the world",
                ) from None
        return world

    def _finish(self, world: World) -> Outcome:
        course = self.course
        warnings = world._opening_warnings(self.settings.keys() - self._values_for_python())
        world._run(world._engine.length(course.steps, course.seconds), course.until)
        measures = world.measures()
        value = None if course.formula is None else value_of(course.formula, world, measures)
        results: dict[str, Any] = {"time": world.time} if course.until else {}
        results |= measures
        if course.report:
            report = course.report(world)
            if not isinstance(report, Mapping):
                raise ImpelError(f"report: expected a dict, not {type(report).__name__}")
            results |= report
        return Outcome(results, value, warnings)

    def _values_for_python(self) -> set[str]:
        start = self.start
        return start.for_python if isinstance(start, Recipe) else values_for_python(start)


def values_for_python(world: World) -> set[str]:
    """The paths of the values that its Python forces may use. Any other may be a misspelling."""
    return {f"values.{name}" for name in world.get("values") or {}} if world._forces else set()


def value_of(formula: str, world: World, measures: dict[str, float]) -> float:
    """A formula reads the mean of no bodies as 0, by which losing them all could be the best."""
    value = world.evaluate(formula)
    names = re.findall(r"\w+", formula)
    is_unguarded = "if" not in names and any(math.isnan(measures.get(name, 0)) for name in names)
    return math.nan if is_unguarded else value
