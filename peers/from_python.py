"""Times the Python package against Mesa and pymunk, and its arrays against its own step.

It needs `pip install ./python mesa networkx pymunk`. Everything runs on one thread.
"""

import itertools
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


def in_a_box(gravity: float, restitution: float) -> impel.World:
    """2,000 balls that hit each other, and cover a sixth of a box."""
    rows = {"kind": "grid", "origin": [5, 89], "columns": 50, "rows": 40, "spacing": 1.8}
    ball = {"radius": 0.5, "collide": True, "restitution": restitution}
    scene = {
        "wall": [{"points": [(0, 0), (100, 0), (100, 100), (0, 100)], "closed": True}],
        "spawn": [{**rows, **ball, "velocity": [{"between": [-10, 10]}] * 2}],
        "force": [{"kind": "gravity", "acceleration": [0, -gravity]}],
    }
    return impel.World(scene, threads=1)


def in_pymunk(world: impel.World) -> Work:
    """The same walls and balls, from the same start. A step reads every position in one batch."""
    space = pymunk.Space()
    space.gravity = world.get("force.gravity.acceleration") or (0, 0)
    for wall in world.get("wall"):
        corners = wall["points"] + wall["points"][: wall.get("closed", 0)]
        for start, end in itertools.pairwise(corners):
            segment = pymunk.Segment(space.static_body, start, end, 0)
            segment.elasticity = 1
            space.add(segment)
    for id in world.ids():
        ball = world.body(id) or {}
        body = pymunk.Body(1, pymunk.moment_for_circle(1, 0, ball["radius"]))
        body.position, body.velocity = ball["position"], ball["velocity"]
        circle = pymunk.Circle(body, ball["radius"])
        circle.elasticity = ball["restitution"]
        # Shapes of one group, other than 0, pass through each other.
        circle.filter = pymunk.ShapeFilter(group=0 if ball["collide"] else 1)
        space.add(body, circle)
    buffer = pymunk.batch.Buffer()
    dt = 1 / world.rate

    def step() -> object:
        space.step(dt)
        buffer.clear()
        pymunk.batch.get_space_bodies(space, pymunk.batch.BodyFields.POSITION, buffer)
        return np.frombuffer(buffer.float_buf()).reshape(-1, 2)

    return step


def balls(name: str, world: impel.World, steps: int) -> None:
    ours, theirs = best_of(steps, stepping(world), lambda: in_pymunk(world))
    print(f"{world.body_count} balls {name}: impel {ours:.3f} ms a step,", end=" ")
    print(f"pymunk {theirs:.3f}: {theirs / ours:.1f}x")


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
    among_segments = impel.World(SCENES / "balls.toml", {"spawn[0].count": 2000}, threads=1)
    balls("among 200 segments", among_segments, 120)
    balls("that fall into a pile", in_a_box(gravity=10, restitution=0), 600)
    balls("in a gas", in_a_box(gravity=0, restitution=1), 300)
    arrays()
