"""What every part of `World` shares, and what it tells of itself."""

from collections.abc import Callable
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from .._bodies import Bodies
from .._native import Engine
from .._types import Totals


class Force(NamedTuple):
    """A force that is written in Python."""

    function: Callable[[Bodies], ArrayLike]
    group: str | None


class Core:
    _engine: Engine
    _forces: dict[str, Force]
    _threads: int | None

    def _hold(self, engine: Engine, forces: dict[str, Force], threads: int | None) -> None:
        self._engine = engine
        self._forces = dict(forces)
        self.threads = threads

    @property
    def threads(self) -> int | None:
        """How many threads may share a step, or `None` for all cores. It never changes a result."""
        return self._threads

    @threads.setter
    def threads(self, count: int | None) -> None:
        self._threads = None if count is None else Engine.check_threads(count)

    @property
    def dimensions(self) -> int:
        """How many numbers a vector has: 2 or 3."""
        return self._engine.dimensions()

    @property
    def steps(self) -> int:
        """How many steps it has taken."""
        return self._engine.steps()

    @property
    def time(self) -> float:
        """Seconds since it began."""
        return self._engine.time()

    @property
    def rate(self) -> float:
        """Steps in a second."""
        return self._engine.rate()

    @property
    def fraction(self) -> float:
        """How far `advance` is toward the next step, from 0 to 1. Give it to `positions`."""
        return self._engine.fraction()

    @property
    def body_count(self) -> int:
        """How many bodies there are."""
        return self._engine.count(None)

    @property
    def spring_count(self) -> int:
        """How many springs there are."""
        return self._engine.spring_count()

    @property
    def text(self) -> str:
        """The scene as TOML, with every edit by path. For the world as it is now, see `save`."""
        return str(self._engine.source()["text"])

    def events(self) -> list[dict[str, Any]]:
        """What happened in all the steps of the last `step`, `advance` or `record`, in order.

        Each has a `time` and a `kind`, such as `"hit"`, with the keys of `impel run --events`.
        """
        return [with_whole_data(event) for event in self._engine.events()]

    def measures(self) -> dict[str, float]:
        """Each `[[measure]]` and each of `[values]`. One that needs a body and has none is NaN."""
        return dict(self._engine.measures())

    def evaluate(self, formula: str) -> float:
        """Works out a formula of the time `t`, the values, the measures and the grids."""
        return self._engine.evaluate(formula)

    def totals(self) -> Totals:
        """The energy and momentum of the bodies that are not fixed."""
        return self._engine.totals()

    def warnings(self) -> list[str]:
        """What in the scene is legal but will misbehave, as `impel check` words it."""
        return [
            warning
            for path, warning in self._engine.warnings()
            if not (self._forces and is_value(path))
        ]

    def hash(self) -> str:
        """Sixteen hexadecimal digits that change with any bit of the motion."""
        return self._engine.hash()


def is_value(path: str | None) -> bool:
    """The one warning about a value is that nothing uses it, though a Python force may."""
    return path is not None and path.startswith("values.")


def with_whole_data(table: dict[str, Any]) -> dict[str, Any]:
    """The engine gives a body's `data` as digits when it is large."""
    if "data" in table:
        table["data"] = int(table["data"])
    return table
