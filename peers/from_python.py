"""Times the Python package against Mesa and pymunk, and its arrays against its own step.

It needs `pip install ./python mesa networkx pymunk`. Everything runs on one thread.
"""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pymunk
import pymunk.batch
from mesa.examples.basic.boid_flockers.model import BoidFlockers

import impel

SCENES = Path(__file__).resolve().parents[1] / "crates/impel-bench/scenes"
# The sides take turns, and each keeps its best, so that a busy moment counts against neither.
ROUNDS = 7

Work = Callable[[], object]


def best_of(steps: int, *starts: Callable[[], Work]) -> list[float]:
    """For each side, the least milliseconds a step. A start is not timed, and gives the step."""
    least = [float("inf")] * len(starts)
    for _ in range(ROUNDS):
        for side, start in enumerate(starts):
            step = start()
            began = time.perf_counter()
            for _ in range(steps):
                step()
            least[side] = min(least[side], (time.perf_counter() - began) * 1e3 / steps)
    return least


def stepping(world: impel.World) -> Callable[[], Work]:
    """Steps a copy of the world, and reads every position after each step."""

    def start() -> Work:
        twin = world.clone()

        def step() -> object:
            twin.step()
            return twin.positions()

        return step

    return start


def boids(count: int) -> None:
    """Mesa's own example, and impel's flock, with as many boids that see as far on one torus."""
    # As in the flock of `impel-bench`, each has 20 neighbours within a radius of 10.
    side = round((count * np.pi * 10**2 / 20) ** 0.5)
    square = {"min": [0, 0], "max": [side, side]}
    settings = {"bounds.max": [side, side], "spawn[0].region": square, "spawn[0].count": count}
    world = impel.World(SCENES / "flock.toml", settings, threads=1)

    def mesa() -> Work:
        model = BoidFlockers(count, width=side, height=side, vision=10, seed=1)
        step: Work = model.step
        return step

    ours, theirs = best_of(10, stepping(world), mesa)
    print(f"{count} boids: impel {ours:.3f} ms a step, Mesa {theirs:.1f}: {theirs / ours:.0f}x")


def balls(name: str, steps: int, settings: dict[str, object]) -> None:
    """2,000 balls that hit each other in a box, from the same start."""
    corners = [(0, 0), (100, 0), (100, 100), (0, 100)]
    rows = {"kind": "grid", "origin": [5, 89], "columns": 50, "rows": 40, "spacing": 1.8}
    speeds = [{"between": [-10, 10]}] * 2
    scene = {
        "wall": [{"points": corners, "closed": True}],
        "spawn": [{**rows, "radius": 0.5, "collide": True, "velocity": speeds}],
        "force": [{"kind": "gravity", "acceleration": [0, 0]}],
    }
    world = impel.World(scene, settings, threads=1)

    def chipmunk() -> Work:
        space = pymunk.Space()
        space.gravity = world.get("force.gravity.acceleration")
        for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
            wall = pymunk.Segment(space.static_body, start, end, 0)
            wall.elasticity = 1
            space.add(wall)
        for at, velocity in zip(world.positions(), world.velocities(), strict=True):
            body = pymunk.Body(1, pymunk.moment_for_circle(1, 0, 0.5))
            body.position, body.velocity = at.tolist(), velocity.tolist()
            ball = pymunk.Circle(body, 0.5)
            ball.elasticity = (world.body(0) or {})["restitution"]
            space.add(body, ball)
        buffer = pymunk.batch.Buffer()

        def step() -> object:
            space.step(1 / world.rate)
            buffer.clear()
            pymunk.batch.get_space_bodies(space, pymunk.batch.BodyFields.POSITION, buffer)
            return np.frombuffer(buffer.float_buf()).reshape(-1, 2)

        return step

    ours, theirs = best_of(steps, stepping(world), chipmunk)
    print(f"{name}: impel {ours:.3f} ms a step, pymunk {theirs:.3f}: {theirs / ours:.1f}x")


def arrays() -> None:
    world = impel.World(SCENES / "flock.toml", threads=1)

    def round_trip() -> None:
        world.set_positions(world.positions())
        world.set_velocities(world.velocities())

    step, state = best_of(20, lambda: world.clone().step, lambda: round_trip)
    print(f"{world.body_count} boids: a step {step:.2f} ms; reading and writing their", end=" ")
    print(f"positions and velocities {state:.2f}: {state / step:.1%}")


if __name__ == "__main__":
    boids(1000)
    balls("2,000 balls in a gas", 300, {})
    falling = {"force.gravity.acceleration": [0, -10], "spawn[0].restitution": 0}
    balls("2,000 balls that pile up", 600, falling)
    arrays()
