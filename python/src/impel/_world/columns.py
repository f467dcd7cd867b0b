"""Something of every body at once, as an array."""

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import floats, whole_numbers
from .._errors import ImpelError
from .._types import Floats, Grid, Ids
from .core import Core


class Columns(Core):
    """An array is a copy, with a row for each body of a `group`, or of all, in order of id."""

    def ids(self, group: str | None = None) -> Ids:
        """The bodies' ids, rising. Every array of bodies is in this order."""
        return self._engine.ids(group)

    def names(self, group: str | None = None) -> list[str | None]:
        """The bodies' names, where they have any."""
        return self._engine.names(group)

    def positions(self, group: str | None = None, *, fraction: float = 1.0) -> Floats:
        """A row for each body of a group, or of all, at a `fraction` of the last step."""
        return self._vectors("positions", group, fraction)

    def velocities(self, group: str | None = None) -> Floats:
        """In lengths a second, laid out as `positions` are."""
        return self._vectors("velocities", group)

    def headings(self, group: str | None = None) -> Floats:
        """The unit vector that each body faces. It follows the velocity under `face_velocity`."""
        return self._vectors("headings", group)

    def radii(self, group: str | None = None) -> Floats:
        """One number for each body."""
        return self._engine.column("radii", group, 1.0)

    def masses(self, group: str | None = None) -> Floats:
        """One number for each body."""
        return self._engine.column("masses", group, 1.0)

    def angles(self, group: str | None = None) -> Floats:
        """Which way each body is turned, in radians; 0 in 3D."""
        return self._engine.column("angles", group, 1.0)

    def spins(self, group: str | None = None) -> Floats:
        """How fast each body is turning, in radians a second; 0 in 3D."""
        return self._engine.column("spins", group, 1.0)

    def spring_ends(self) -> Floats:
        """By spring, by end and by axis, as Matplotlib's `LineCollection` takes them."""
        return self._engine.spring_ends().reshape(-1, 2, self.dimensions)

    def tensions(self) -> Floats:
        """The `tension` of each spring, in the order of `spring_ends`."""
        return self._engine.tensions()

    def set_positions(
        self, positions: ArrayLike, group: str | None = None, *, ids: ArrayLike | None = None
    ) -> None:
        """Moves the bodies of a group, or those with these `ids`, or else all, through any wall."""
        self._write("position", "positions", positions, group, ids)

    def set_velocities(
        self, velocities: ArrayLike, group: str | None = None, *, ids: ArrayLike | None = None
    ) -> None:
        """Gives a velocity to each body of a group, or each of these `ids`, or else each of all."""
        self._write("velocity", "velocities", velocities, group, ids)

    def apply_forces(
        self, forces: ArrayLike, group: str | None = None, *, ids: ArrayLike | None = None
    ) -> None:
        """Adds a force to each that acts through the next step only.

        It is held as it is, so a force that depends on position would feed in energy. Give such a
        force to `add_force`.
        """
        self._write("force", "forces", forces, group, ids)

    def set_goals(
        self, goals: ArrayLike, group: str | None = None, *, ids: ArrayLike | None = None
    ) -> None:
        """Gives each a point to go to, under a goal force that has no `target`."""
        self._write("goal", "goals", goals, group, ids)

    def grid(self, name: str) -> Grid:
        """A `[[grid]]` as it is now. Its `cells` go by y and then x, and in 3D first by z."""
        shape, cells = self._engine.grid(name)
        counts = shape["counts"]
        cells = cells.reshape(counts[::-1])
        return Grid(min=shape["min"], max=shape["max"], counts=counts, cells=cells)

    def set_grid_cells(self, name: str, cells: ArrayLike) -> None:
        """Gives a grid new values, laid out as those of `grid` are."""
        shape = self.grid(name)["cells"].shape
        self._engine.set_grid_cells(name, np.ravel(floats(cells, "cells", shape)))

    def _vectors(self, column: str, group: str | None, fraction: float = 1.0) -> Floats:
        return self._engine.column(column, group, fraction).reshape(-1, self.dimensions)

    def _write(
        self, how: str, name: str, vectors: ArrayLike, group: str | None, ids: ArrayLike | None
    ) -> None:
        if ids is not None and group is not None:
            raise ImpelError("give `ids` or `group`, not both")
        chosen = None if ids is None else whole_numbers(ids, "ids")
        count = self._engine.count(group) if chosen is None else len(chosen)
        self._engine.write(how, floats(vectors, name, (count, self.dimensions)), group, chosen)
