"""Times the stars on pytreegrav, for `src/stars.rs`, whose constants these are.

The arguments are the steps and the r.m.s. error that is allowed. Each line of input is a star's
position and velocity. It uses the quickest settings that are within that error, and names them on
standard error.
"""

import itertools
import sys
import time
from typing import NamedTuple

import numpy as np
import pytreegrav
from numpy.typing import NDArray

DT = 1e-6
# It softens by a spline. At this radius, that is as deep as Plummer's softening of 0.01.
SOFTENING = 0.028
THETAS = [0.05 * step for step in range(20, 1, -1)]
GROUP_SIZES = [8, 16, 32, 64]

Vectors = NDArray[np.float64]


class Settings(NamedTuple):
    theta: float
    quadrupole: bool
    group_size: int


def accelerations(positions: Vectors, **settings: object) -> Vectors:
    masses = np.ones(len(positions))
    return np.asarray(pytreegrav.Accel(positions, masses, SOFTENING * masses, **settings))


def by_tree(positions: Vectors, settings: Settings) -> Vectors:
    return accelerations(positions, method="tree", **settings._asdict())


def error(found: Vectors, exact: Vectors) -> float:
    squares = ((found - exact) ** 2).sum(axis=1) / (exact**2).sum(axis=1)
    return float(np.sqrt(squares.mean()))


def seconds(start: Vectors, settings: Settings, steps: int) -> float:
    """The best of three runs."""
    times = []
    for _ in range(3):
        positions, velocities = start.copy(), np.zeros_like(start)
        began = time.perf_counter()
        for _ in range(steps):
            velocities += by_tree(positions, settings) * DT
            positions += velocities * DT
        times.append(time.perf_counter() - began)
    return min(times)


def main() -> None:
    steps, allowed = int(sys.argv[1]), float(sys.argv[2])
    flat = np.loadtxt(sys.stdin)[:, :2]
    positions = np.column_stack([flat, np.zeros(len(flat))])
    exact = accelerations(positions, method="bruteforce")
    good = []
    for quadrupole, size in itertools.product([False, True], GROUP_SIZES):
        each = (Settings(round(theta, 2), quadrupole, size) for theta in THETAS)
        good.append(next(it for it in each if error(by_tree(positions, it), exact) <= allowed))
    best = min(good, key=lambda settings: seconds(positions, settings, 1))
    print(f"    {best}: an error of {error(by_tree(positions, best), exact):.3%}", file=sys.stderr)
    print(seconds(positions, best, steps))


if __name__ == "__main__":
    main()
