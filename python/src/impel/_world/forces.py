"""Forces that are Python functions of whole arrays."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import finite_floats
from .._bodies import Bodies
from .._errors import ImpelError, refusal
from .._types import BodyKey, Explanation, Floats
from .columns import Columns
from .core import Force

# What `explain` calls the forces that last one step, and the links.
APPLIED = "applied"
RESERVED = (APPLIED, "springs")


class Forces(Columns):
    def add_force(
        self,
        function: Callable[[Bodies], ArrayLike],
        group: str | None = None,
        *,
        name: str | None = None,
    ) -> str:
        """Adds a force that is a function of whole arrays, and returns its path for `remove`.

        It is given the `Bodies` of a group, or all of them, and returns a row for each. It is a
        physical force, as `field` is, so it is called once in each step, or under `rk4` at each
        stage. It must depend on nothing but what it is given, and cannot use the world itself.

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
        bodies = self._engine.explain(body, None)
        if self._forces:
            instant = self._engine.instant()
            given = list(self._each_force(instant))
            pushed = self._engine.explain(body, summed(instant, given))
            for entry, with_push in zip(bodies, pushed, strict=True):
                # Avoidance allows for what else pushes a body, so the other forces may differ too.
                applied = entry["forces"].get(APPLIED, ())
                entry.update(with_push)
                entry["forces"].pop(APPLIED, None)
                entry["forces"].update({APPLIED: applied} if any(applied) else {})
            by_id: dict[int, Any] = {entry["id"]: entry["forces"] for entry in bodies}
            for name, members, forces in given:
                # Adding zero turns -0 into 0.
                for id, force in zip(members.ids.tolist(), (forces + 0).tolist(), strict=True):
                    by_id.get(id, {})[name] = force
        for entry in bodies:
            entry.setdefault("name", None)
        return Explanation(step=self.steps, bodies=bodies)

    def _sum_of_forces(self, instant: dict[str, Any]) -> Floats:
        """The engine calls this from within a step."""
        return summed(instant, list(self._each_force(instant)))

    def _each_force(self, instant: dict[str, Any]) -> Iterator[tuple[str, Bodies, Floats]]:
        """Calls each Python force that has any bodies."""
        for name, (function, group) in list(self._forces.items()):
            bodies = Bodies(instant, name, group)
            shape = (len(bodies), instant["dimensions"])
            if len(bodies):
                yield name, bodies, finite_floats(function(bodies), f"force.{name}", shape)


def summed(instant: dict[str, Any], given: list[tuple[str, Bodies, Floats]]) -> Floats:
    total = np.zeros((len(instant["ids"]), instant["dimensions"]), np.float32)
    for _, bodies, forces in given:
        total[bodies._rows] += forces
    return total


def unused_name(wanted: str, taken: set[str]) -> str:
    stem = wanted if wanted.isidentifier() else "python"
    numbered = (f"{stem}-{number}" for number in range(2, len(taken) + 3))
    return next(name for name in (stem, *numbered) if name not in taken)
