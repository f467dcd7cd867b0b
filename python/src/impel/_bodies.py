"""What a force in Python is given."""

import zlib
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import ImpelError
from ._types import Floats, Ids


class Bodies:
    """The bodies of a force's group, or all of them, at the moment that the force is wanted."""

    def __init__(self, instant: dict[str, Any], name: str, group: str | None) -> None:
        self._instant = instant
        self._name = name
        self._rows = slice(None) if group is None else rows_of(instant, group)

    def __len__(self) -> int:
        return len(self.ids)

    def of(self, group: str | None) -> "Bodies":
        """The bodies of another group at the same moment, or with `None` all of them."""
        return Bodies(self._instant, self._name, group)

    @cached_property
    def ids(self) -> Ids:
        """Their ids, rising. Every other array is in this order."""
        return np.array(self._instant["ids"][self._rows])

    @cached_property
    def positions(self) -> Floats:
        """A row for each."""
        return self._vectors("positions")

    @cached_property
    def velocities(self) -> Floats:
        """A row for each."""
        return self._vectors("velocities")

    @cached_property
    def masses(self) -> Floats:
        """A number for each. To scale vectors by them, write `masses[:, None]`."""
        return np.array(self._instant["masses"][self._rows])

    @cached_property
    def radii(self) -> Floats:
        """A number for each."""
        return np.array(self._instant["radii"][self._rows])

    @property
    def time(self) -> float:
        """Seconds since the world began."""
        return float(self._instant["time"])

    @property
    def dt(self) -> float:
        """The length of a step, in seconds."""
        return float(self._instant["dt"])

    @cached_property
    def values(self) -> dict[str, float]:
        """The scene's values and measures, by which a track or a sweep can steer the force."""
        return dict(self._instant["values"])

    @cached_property
    def random(self) -> np.random.Generator:
        """Random numbers that follow from the seed, the step and the force's name alone."""
        name = zlib.crc32(self._name.encode())
        return np.random.default_rng([*self._instant["seed_and_steps"], name])

    def _vectors(self, column: str) -> Floats:
        """It is a copy, so that one force cannot change what the next is given."""
        return np.array(self._instant[column].reshape(-1, self._instant["dimensions"])[self._rows])


def rows_of(instant: dict[str, Any], group: str) -> NDArray[np.intp]:
    if group not in instant["groups"]:
        raise ImpelError(f"no group is called `{group}`")
    has_group = np.array([group in groups for groups in instant["group_lists"]], bool)
    return np.flatnonzero(has_group[instant["memberships"]])
