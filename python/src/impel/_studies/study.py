"""Turns settings into runs, sends those to an executor, and gathers what comes of them."""

import inspect
import math
import queue
import threading
import warnings
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import replace
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np

from .. import _native
from .._errors import ImpelError, ImpelWarning, refusal
from .._source import Source, source_of, texts_in
from .._types import Scene
from .._world import World, load
from .progress import Progress
from .run import Course, Outcome, Recipe, Run, values_for_python

Subject: TypeAlias = Scene | World | Callable[..., Scene | World]
"""What is studied: a scene, a world, or a function that makes one from some of the settings."""

# Each run's settings and measures are kept in memory.
MOST_RUNS = 1_000_000
# How long to wait for a run before looking up, in seconds. On Windows a wait cannot be interrupted.
GLANCE = 0.1
# Enough runs to keep a large cluster busy, and few enough that their scenes fit in memory.
MOST_WAITING = 4096


class Study:
    """Closing it ends its progress bar and gives its warnings."""

    def __init__(
        self, subject: Subject, course: Course, executor: Executor | None, runs: int, progress: bool
    ) -> None:
        if executor is not None and not isinstance(executor, Executor):
            raise refusal(
                f"executor: expected an `Executor`, not {type(executor).__name__}",
                "for a Dask client, give `client.get_executor()`",
            )
        if runs > MOST_RUNS:
            raise ImpelError(f"that would be {runs} runs, and the limit is {MOST_RUNS}")
        # A length that no run could have is refused now, and not in every row.
        World()._engine.length(course.steps, course.seconds)
        self._make = subject if callable(subject) else None
        self._start = None if callable(subject) else start_of(subject)
        self._parameters = parameters_of(subject)
        self._course = course
        self._executor = executor
        self._progress = Progress(runs, progress)
        self._warnings: dict[str, str] = {}

    def close(self) -> None:
        self._progress.close()
        for warning in self._warnings.values():
            warnings.warn(warning, ImpelWarning, stacklevel=4)

    def check_scene(self) -> None:
        """Raises the scene's own error, if it has one whatever its settings are."""
        if isinstance(self._start, Recipe):
            load(self._start.source, {})

    def outcomes(self, trials: Sequence[dict[str, Any]]) -> list[Outcome]:
        """Makes a run for each dict of settings."""
        if self._executor is not None:
            return self._gather(trials, self._executor, threads=1)
        cores = _native.cores()
        with ThreadPoolExecutor(cores, "impel") as executor:
            return self._gather(trials, executor, threads=max(1, cores // max(1, len(trials))))

    def _gather(
        self, trials: Sequence[dict[str, Any]], executor: Executor, threads: int
    ) -> list[Outcome]:
        is_here = isinstance(executor, ThreadPoolExecutor)
        cancelled = threading.Event()
        starts = Starts(self._start, self._make)
        outcomes: dict[int, Outcome] = {}
        waiting: dict[Future[Outcome], int] = {}
        finished: queue.SimpleQueue[Future[Outcome]] = queue.SimpleQueue()

        def keep(index: int, outcome: Outcome) -> None:
            outcomes[index] = without_clash(trials[index], outcome)
            self._progress.count(outcomes[index].error is not None)

        def wait_until_at_most(count: int) -> None:
            while len(waiting) > count or not finished.empty():
                self._progress.show()
                try:
                    future = finished.get(timeout=GLANCE)
                except queue.Empty:
                    continue
                keep(waiting.pop(future), outcome_of(future))

        try:
            for index, trial in enumerate(trials):
                arguments = {key: trial[key] for key in trial if key in self._parameters}
                settings = {key: trial[key] for key in trial if key not in arguments}
                try:
                    run = Run(starts.get(arguments, settings), settings, self._course, threads)
                    future = executor.submit(run, cancelled if is_here else None)
                except Exception as error:  # noqa: BLE001 - it becomes the run's row
                    keep(index, Outcome.of_failure(error))
                    continue
                waiting[future] = index
                future.add_done_callback(finished.put)
                wait_until_at_most(MOST_WAITING)
            wait_until_at_most(0)
        finally:
            cancelled.set()
            for future in waiting:
                future.cancel()
        ordered = [outcomes[index] for index in range(len(trials))]
        for path, warning in (each for outcome in ordered for each in outcome.warnings):
            self._warnings.setdefault(path or warning, warning)
        return ordered


class Starts:
    """What each run starts from. It remembers the last, which the next run often shares.

    A run's data files are read here and now, so that no executor needs a disk or sees a later file.
    """

    def __init__(
        self, start: Recipe | World | None, make: Callable[..., Scene | World] | None
    ) -> None:
        self._start = start
        self._make = make
        self._arguments: dict[str, Any] | None = None
        self._packed: dict[tuple[str, ...], Recipe] = {}

    def get(self, arguments: dict[str, Any], settings: dict[str, Any]) -> Recipe | World:
        if self._make and not self._has_made(arguments):
            self._start = start_of(self._make(**arguments))
            self._arguments = arguments
            self._packed.clear()
        assert self._start is not None
        if isinstance(self._start, World):
            return self._start
        # Only a text can name a file, so other settings need the same files.
        texts = tuple(texts_in(settings))
        if texts not in self._packed:
            source = self._start.source
            files = load(source, settings).named_files()
            source = replace(source, files=files, folder=None)
            self._packed[texts] = replace(self._start, source=source)
        return self._packed[texts]

    def _has_made(self, arguments: dict[str, Any]) -> bool:
        last = self._arguments
        return last is not None and all(last[key] is value for key, value in arguments.items())


def start_of(subject: Scene | World) -> Recipe | World:
    """A world that is still as its scene says is loaded afresh, so that any setting can apply."""
    if not isinstance(subject, World):
        return Recipe(source_of(subject))
    if subject._engine.is_as_written():
        source = Source(**subject._engine.source())
        return Recipe(source, dict(subject._forces), values_for_python(subject))
    return subject.clone()


def parameters_of(subject: Subject) -> set[str]:
    """The settings that go to a function, and are not paths."""
    return set(inspect.signature(subject).parameters) if callable(subject) else set()


def seed_settings(subject: Subject, seeds: int | Iterable[int]) -> tuple[str, Sequence[int]]:
    """The setting that takes a seed, and the seeds."""
    listed = range(seeds) if isinstance(seeds, Integral | int) else list(seeds)
    if not listed:
        raise ImpelError("seeds: expected at least one")
    return "seed" if "seed" in parameters_of(subject) else "world.seed", listed


def outcome_of(future: "Future[Outcome]") -> Outcome:
    """A worker may die, or be unable to pickle, and that too is the failure of one run."""
    try:
        return future.result()
    except Exception as error:  # noqa: BLE001 - it becomes the run's row
        return Outcome.of_failure(error)


def without_clash(settings: dict[str, Any], outcome: Outcome) -> Outcome:
    """A row has room for one thing by each name. A value may repeat its setting."""
    for name in settings.keys() & outcome.results.keys():
        if not np.array_equal(settings[name], outcome.results[name]):
            return Outcome(error=f"`{name}` is both a setting and a result; rename one of them")
    return outcome


def row_of(settings: dict[str, Any], outcome: Outcome) -> dict[str, Any]:
    if outcome.error is not None:
        return {**settings, "error": outcome.error}
    row = dict(settings)
    for name, result in outcome.results.items():
        # Only the same NaN makes two dicts equal, and one that was pickled is another.
        is_nan = isinstance(result, float) and math.isnan(result)
        row.setdefault(name, math.nan if is_nan else result)
    return row
