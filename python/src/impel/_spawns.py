"""Spawns whose points or graph come from Python, and not from a file."""

import csv
import io
import json
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import array_of, finite_floats
from ._errors import ImpelError, refusal
from ._source import DataFile


def points(
    positions: ArrayLike,
    *,
    velocities: ArrayLike | None = None,
    masses: ArrayLike | None = None,
    radii: ArrayLike | None = None,
    names: Iterable[object] | None = None,
    groups: Iterable[object] | None = None,
    **keys: Any,
) -> dict[str, Any]:
    """A spawn with a body for each row of `positions`, for `World.spawn` or a scene's `spawn` list.

    The other arrays have an entry for each body too. `keys` are those that all the bodies share,
    such as `group="dots"` or `radius=0.5`.

    >>> world = impel.World({"spawn": [impel.points(np.random.rand(100, 2), group="dots")]})
    """
    shape = array_of(positions, "positions", "fiu", "numbers").shape
    if len(shape) != 2 or shape[1] not in (2, 3):
        raise ImpelError(f"positions: expected an array of shape (n, 2) or (n, 3), not {shape}")
    axes = "xyz"[: shape[1]]
    numbers = {
        "positions": (positions, list(axes), shape),
        "velocities": (velocities, [f"v{axis}" for axis in axes], shape),
        "masses": (masses, ["mass"], shape[:1]),
        "radii": (radii, ["radius"], shape[:1]),
    }
    columns: dict[str, Sequence[object]] = {}
    for name, (given, headings, wanted) in numbers.items():
        if given is not None:
            # A table's reader would take NaN for a blank cell.
            by_column = np.atleast_2d(finite_floats(given, name, wanted).T)
            columns.update(zip(headings, by_column.tolist(), strict=True))
    for heading, labels in ("name", names), ("group", groups):
        if labels is not None:
            columns[heading] = texts(labels, f"{heading}s", shape[0])

    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(columns)
    writer.writerows(zip(*columns.values(), strict=True))
    file = DataFile.of(table.getvalue(), "points", "csv", len(axes))
    # A column that `fields` names must be there, and cannot be passed over in silence.
    fields = {heading: heading for heading in columns}
    return {"kind": "points", "file": file, "fields": fields, "decimal": "point", **keys}


def texts(labels: Iterable[object], name: str, count: int) -> list[str]:
    if isinstance(labels, str):
        raise refusal(f"{name}: expected a list, not one text", f"for all, give `{name[:-1]}`")
    listed = ["" if is_missing(label) else str(label) for label in labels]
    if len(listed) != count:
        raise ImpelError(f"{name}: expected one for each of {count} bodies, not {len(listed)}")
    return listed


def is_missing(label: object) -> bool:
    """Whether it is `None`, NaN or pandas' `NA`."""
    return not isinstance(label, str) and str(label) in ("None", "nan", "<NA>")


def graph(
    links: Any, *, weight: str | None = None, group_by: str | None = None, **keys: Any
) -> dict[str, Any]:
    """A spawn with a body for each node and a spring for each link, as `points` makes one.

    `links` is a NetworkX graph, or an array or a list of pairs. Each body is named `str(node)`.
    They come in the graph's own order; for pairs of whole numbers, in rising order; and for other
    pairs, as they are first met. They start on a spiral, and `World.set_positions` moves them.

    `weight` is the attribute of a link that multiplies its stiffness. `group_by` is the attribute
    of a node that gives it a group. `keys` are the spawn's others, such as `spring`.

    >>> club = impel.graph(nx.karate_club_graph(), spring={"rest": 30, "stiffness": 4})
    """
    if hasattr(links, "nodes") and hasattr(links, "edges"):
        nodes = dict(links.nodes(data=group_by)) if group_by else dict.fromkeys(links.nodes)
        edges = list(links.edges(data=weight or "weight"))
    else:
        edges = [(source, target, None) for source, target in pairs_of(links)]
        ends = dict.fromkeys(end for edge in edges for end in edge[:2])
        nodes = dict.fromkeys(sorted(ends)) if all(type(end) is int for end in ends) else ends

    places = {node: place for place, node in enumerate(nodes)}
    node_link = {
        "nodes": [
            {"id": places[node], "name": str(node)}
            | attribute(group_by, None if is_missing(group) else plain(group))
            for node, group in nodes.items()
        ],
        "links": [
            {"source": places[source], "target": places[target]} | attribute(weight, plain(value))
            for source, target, value in edges
        ],
    }
    try:
        text = json.dumps(node_link, allow_nan=False, default=str)
    except ValueError:
        raise ImpelError("links: a weight is not a finite number") from None
    fields = {"name": "name", "weight": weight, "group": group_by}
    return {"kind": "graph", "file": DataFile.of(text, "graph", "json"), "fields": fields, **keys}


def pairs_of(links: Any) -> list[Sequence[Hashable]]:
    rows = list(np.asarray(links).tolist() if hasattr(links, "__array__") else links)
    for index, row in enumerate(rows):
        if not isinstance(row, list | tuple | np.ndarray) or len(row) != 2:
            raise ImpelError(f"links[{index}]: expected a pair of nodes, not {row!r:.60}")
    return [[plain(end) for end in row] for row in rows]


def plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def attribute(name: str | None, value: object) -> dict[str, object]:
    return {} if name is None or value is None else {name: value}
