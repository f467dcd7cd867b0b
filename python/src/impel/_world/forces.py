"""Forces that are Python functions of whole arrays."""

import zlib
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import floats
from .._errors import ImpelError, refusal
from .._types import BodyKey, Explanation, Floats, Ids
from .columns import Columns
from .core import Force

if TYPE_CHECKING:
    from . import World

# What `explain` calls the forces that last one step, and the links.
APPLIED = "applied"
RESERVED = (APPLIED, "springs")


class Bodies:
    """What a Python force is given: its bodies as the step begins. Each array is read when used."""

    world: "World"
    """The world that is being stepped, for queries and for other groups."""

    def __init__(self, world: "World", name: str, group: str | None) -> None:
        self.world = world
        self._name = name
        self._group = group

    def __len__(self) -> int:
        return self.world._engine.count(self._group)

    @cached_property
    def ids(self) -> Ids:
        """Their ids, rising. Every other array is in this order."""
        return self.world.ids(self._group)

    @cached_property
    def positions(self) -> Floats:
        """A row for each."""
        return self.world.positions(self._group)

    @cached_property
    def velocities(self) -> Floats:
        """A row for each."""
        return self.world.velocities(self._group)

    @cached_property
    def masses(self) -> Floats:
        """A number for each. To scale vectors by them, write `masses[:, None]`."""
        return self.world.masses(self._group)

    @cached_property
    def radii(self) -> Floats:
        """A number for each."""
        return self.world.radii(self._group)

    @property
    def time(self) -> float:
        """Seconds since the world began."""
        return self.world.time

    @property
    def dt(self) -> float:
        """The length of a step, in seconds."""
        return 1 / self.world.rate

    @cached_property
    def values(self) -> dict[str, float]:
        """The scene's values and measures, by which a track or a sweep can steer the force."""
        return self.world.measures()

    @cached_property
    def random(self) -> np.random.Generator:
        """Random numbers that follow from the seed, the step and the force's name alone."""
        name = zlib.crc32(self._name.encode())
        return np.random.default_rng([self.world._engine.seed(), self.world.steps, name])


class Forces(Columns):
    def add_force(
        self,
        function: Callable[[Bodies], ArrayLike],
        group: str | None = None,
        *,
        name: str | None = None,
    ) -> str:
        """Adds a force that is a function of whole arrays, and returns its path for `remove`.

        It is called once before each step with the `Bodies` of a group, or all of them, and returns
        a row for each. The force is held through the step, and no cap applies to it. For a copy or
        a film of the world to agree with it, it must depend on nothing but what it is given.

        >>> world.add_force(lambda bodies: -4 * bodies.positions, name="trap")
        """
        if not callable(function):
            raise refusal(
                f"expected a function, not {type(function).__name__}",
                'for a built-in force, call `add("force", {"kind": ...})`',
            )
        self._engine.count(group)
        own = [path.removeprefix("force.") for path in self._engine.entries("force")]
        taken = {*self._forces, *own, *RESERVED}
        if name in taken:
            raise ImpelError(f"name: a force is already called `{name}`")
        name = name or unused_name(getattr(function, "__name__", ""), taken)
        self._forces[name] = Force(function, group)
        return f"force.{name}"

    def explain(self, body: BodyKey | None = None) -> Explanation:
        """Each force on every body, or on one, as the next step would find it.

        Each body has its `id`, its `name`, its `forces` by name, and their `total` after any cap.
        """
        bodies = self._engine.explain(body, [])
        if given := self._given_forces():
            for entry, pushed in zip(bodies, self._engine.explain(body, given), strict=True):
                # Avoidance allows for what else pushes a body, so the other forces may differ too.
                applied = entry["forces"].get(APPLIED, ())
                entry.update(pushed)
                entry["forces"].pop(APPLIED, None)
                entry["forces"].update({APPLIED: applied} if any(applied) else {})
            by_id: dict[int, Any] = {entry["id"]: entry["forces"] for entry in bodies}
            for name, group, forces in given:
                for id, force in zip(self.ids(group).tolist(), forces.tolist(), strict=True):
                    by_id.get(id, {})[name] = force
        for entry in bodies:
            entry.setdefault("name", None)
        return Explanation(step=self.steps, bodies=bodies)

    def _given_forces(self) -> list[tuple[str, str | None, Floats]]:
        """Calls each Python force that has any bodies."""
        given = []
        for name, (function, group) in list(self._forces.items()):
            bodies = Bodies(cast("World", self), name, group)
            if count := len(bodies):
                shape = (count, self.dimensions)
                given.append((name, group, floats(function(bodies), f"force.{name}", shape)))
        return given


def unused_name(wanted: str, taken: set[str]) -> str:
    stem = wanted if wanted.isidentifier() else "python"
    numbered = (f"{stem}-{number}" for number in range(2, len(taken) + 3))
    return next(name for name in (stem, *numbered) if name not in taken)
