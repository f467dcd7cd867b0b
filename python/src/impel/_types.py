"""The shapes of the data that goes in and comes out."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Ids: TypeAlias = NDArray[np.int64]
Vector: TypeAlias = Sequence[float] | NDArray[Any]
"""Two or three numbers, as the world has dimensions. y points up."""
BodyKey: TypeAlias = int | np.integer[Any] | str
"""A body, by id or by name."""
Selection: TypeAlias = BodyKey | Sequence[BodyKey]
"""A group, a body, or a list of them."""
Table: TypeAlias = Mapping[str, Any]
"""A table of a scene file. A key whose value is `None` is not given."""
Path: TypeAlias = str | os.PathLike[str]
Scene: TypeAlias = Path | bytes | Table
"""A built-in name, a path, TOML text, the bytes of a file, or a dict of a scene's tables."""
Pointing: TypeAlias = Literal["move", "press", "release"]


class Tick(TypedDict):
    """What one frame came to: its whole steps, and the seconds dropped because it was too long."""

    steps: int
    skipped: float


class Near(TypedDict):
    """A body that a search has found, and the distance to its surface."""

    id: int
    distance: float


class Found(TypedDict):
    """What a ray has met, or a body is touching: a body's id, a wall's name, or `"bounds"`."""

    other: int | str
    distance: float
    point: list[float]
    normal: list[float]


class Route(TypedDict):
    """A way round the walls. One that is not `complete` ends as near to the goal as any can."""

    points: list[list[float]]
    length: float
    complete: bool


class Grid(TypedDict):
    """A `[[grid]]` as it is now. `cells[row, column]` counts from the lowest corner."""

    min: list[float]
    max: list[float]
    counts: list[int]
    cells: Floats


class Totals(TypedDict):
    """The energy and momentum of the bodies that are not fixed."""

    kinetic: float
    elastic: float
    potential: float
    energy: float
    momentum: list[float]
    angular_momentum: list[float]


class Explanation(TypedDict):
    """Each force on each body, as `impel explain --json` writes it."""

    step: int
    bodies: list[dict[str, Any]]
