"""Forces, steering and springs, in 2D and 3D, in one deterministic world.

`World` runs a scene, with NumPy arrays in and out. `sweep` runs it for many settings, and `tune`
finds the best of them.

>>> world = impel.World("flock")
>>> world.step(60)
>>> world.positions().mean(axis=0)
"""

from . import _native
from ._bodies import Bodies
from ._errors import ImpelError, ImpelWarning, Place
from ._recording import Recording
from ._source import gallery
from ._spawns import graph, points
from ._studies.sweep import sweep
from ._studies.tune import Best, tune
from ._types import Explanation, Found, Grid, Near, Route, Tick, Totals
from ._world import World
from ._world.pictures import Clip

__version__: str = _native.VERSION

__all__ = [
    "Best",
    "Bodies",
    "Clip",
    "Explanation",
    "Found",
    "Grid",
    "ImpelError",
    "ImpelWarning",
    "Near",
    "Place",
    "Recording",
    "Route",
    "Tick",
    "Totals",
    "World",
    "gallery",
    "graph",
    "points",
    "sweep",
    "tune",
]

# Pickles and tracebacks then give the public names, which outlive any move of a file.
for _name in __all__:
    globals()[_name].__module__ = __name__
