"""Changes: to the scene by path, to one body or spring, and by input."""

import warnings
from collections.abc import Mapping
from typing import Any

from .._errors import ImpelError, ImpelWarning
from .._source import files_in
from .._types import BodyKey, Ids, Pointing, Table, Vector
from .core import Core, with_whole_data


class Edits(Core):
    """A method that takes a table also takes its keys as arguments: `add_body(mass=2)`."""

    def get(self, path: str) -> Any:
        """The value at a path such as `force.flock.radius`, or `None` if the scene gives none."""
        return self._engine.get(path)

    def set(self, path: str, value: object, *, restart: bool = False) -> None:
        """Changes any value of the scene as it runs. Paths are those of `impel run --set`.

        A change to how the world starts, such as its seed, needs `restart=True`.
        """
        self._engine.set(path, value, files_in(value, self.dimensions), restart)

    def add(
        self, list: str, entry: Table | None = None, /, *, restart: bool = False, **keys: Any
    ) -> str:
        """Adds an entry to a list of the scene, and returns its path, such as `force.drag`.

        It may copy the world and rewrite the scene's text, so for many bodies use `add_body`.

        >>> world.add("force", kind="drag", linear=0.5)
        """
        table = merged(entry, keys)
        return self._engine.add(list, table, files_in(table, self.dimensions), restart)

    def remove(self, path: str, *, restart: bool = False) -> None:
        """Removes an entry or a Python force, or puts a key back to its default."""
        if path in (f"force.{name}" for name in self._forces):
            del self._forces[path.removeprefix("force.")]
        else:
            self.set(path, None, restart=restart)

    def set_value(self, name: str, value: float) -> None:
        """Changes one of `[values]` as a rule would: in the running world, and not in the scene."""
        self._engine.set_value(name, value)

    def spawn(self, entry: Table | None = None, /, **keys: Any) -> Ids:
        """Adds what a `[[spawn]]` with these keys makes, and returns the ids of its bodies.

        It takes what `impel.points` and `impel.graph` give. It copies the world, so it is not for
        every step.
        """
        table = merged(entry, keys)
        ids, passed_over = self._engine.spawn(table, files_in(table, self.dimensions))
        for warning in passed_over:
            warnings.warn(warning, ImpelWarning, stacklevel=2)
        return ids

    def add_body(self, body: Table | None = None, /, **keys: Any) -> int:
        """Adds a body with the keys of a `[[body]]`, and returns its id. No id is used twice."""
        return self._engine.add_entry("body", merged(body, keys))

    def body(self, body: BodyKey) -> dict[str, Any] | None:
        """A body's keys as they are now, or `None` if there is none such."""
        keys = self._engine.describe("body", body)
        return keys and with_whole_data(keys)

    def edit_body(self, body: BodyKey, changes: Table | None = None, /, **keys: Any) -> None:
        """Changes some of a body's keys. One that is `None` goes back to its default."""
        table = merged(changes, keys)
        self._engine.edit_entry("body", body, [*table], table)

    def remove_body(self, body: BodyKey) -> None:
        """Removes a body, and its springs."""
        self._engine.remove_entry("body", body)

    def set_position(self, body: BodyKey, position: Vector) -> None:
        """Moves a body at once, through any wall."""
        self._engine.push(body, "position", position)

    def set_velocity(self, body: BodyKey, velocity: Vector) -> None:
        """Gives a body a velocity, in lengths a second."""
        self._engine.push(body, "velocity", velocity)

    def apply_force(self, body: BodyKey, force: Vector) -> None:
        """Adds a force that acts through the next step, and no longer."""
        self._engine.push(body, "force", force)

    def apply_impulse(self, body: BodyKey, impulse: Vector) -> None:
        """Changes a body's momentum at once."""
        self._engine.push(body, "impulse", impulse)

    def set_goal(self, body: BodyKey, goal: Vector | BodyKey) -> None:
        """Gives a body a point or a body to go to, under a goal force that has no `target`."""
        self._engine.push(body, "goal", goal)

    def clear_goal(self, body: BodyKey) -> None:
        """Takes a body's goal away, so that such forces leave it alone."""
        self.edit_body(body, goal=None)

    def add_spring(self, spring: Table | None = None, /, **keys: Any) -> int:
        """Adds a spring with the keys of a `[[spring]]`, such as `a` and `b`; returns its id."""
        return self._engine.add_entry("spring", merged(spring, keys))

    def edit_spring(self, spring: int, changes: Table | None = None, /, **keys: Any) -> None:
        """Changes some of a spring's keys. One that is `None` goes back to its default."""
        table = merged(changes, keys)
        self._engine.edit_entry("spring", spring, [*table], table)

    def remove_spring(self, spring: int) -> None:
        """Removes a spring, by its id."""
        self._engine.remove_entry("spring", spring)

    def key(self, key: str, is_down: bool = True) -> None:
        """Tells the rules, or the toy, that a key went down or came up."""
        self._engine.key(key, is_down)

    def pointer(self, action: Pointing, x: float, y: float, reach: float = 0.0) -> None:
        """Tells them what the pointer did, and where. A body within `reach` is under it."""
        self._engine.pointer(action, (x, y), reach)


def merged(table: Table | None, keys: dict[str, Any]) -> dict[str, Any]:
    if table is not None and not isinstance(table, Mapping):
        raise ImpelError(f"expected a dict of keys, not {type(table).__name__}")
    return {**(table or {}), **keys}
