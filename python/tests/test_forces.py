import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import impel

DOTS = {
    "view": {"min": [-9, -9], "max": [9, 9], "guides": False},
    "values": {"stiffness": 4},
    "body": [{"position": [1, 0], "group": "held"}, {"position": [0, 2], "mass": 2}],
}


def trap(bodies):
    return -bodies.values["stiffness"] * bodies.positions


def shake(bodies):
    return bodies.random.normal(size=(len(bodies), 2))


def test_a_function_gives_the_motion_of_the_closed_form():
    world = impel.World(DOTS, {"world.rate": 1000})
    world.add_force(trap)
    world.step(seconds=1)
    exact = [[math.cos(2), 0], [0, 2 * math.cos(math.sqrt(2))]]
    assert world.positions() == pytest.approx(np.array(exact), abs=2e-3)


@pytest.mark.parametrize("integrator", ["auto", "euler", "rk4", "stiff"])
def test_it_has_the_bits_of_a_built_in_force_among_springs_and_tracks(integrator):
    scene = {
        **DOTS,
        "world": {"integrator": integrator},
        "spring": [{"a": 0, "b": 1, "stiffness": 100}],
        "track": [{"set": "values.stiffness", "keys": [[0, 4], [1, 8]], "ease": "step"}],
    }
    field = {"kind": "field", "x": "-stiffness * x", "y": "-stiffness * y"}
    ours, theirs = impel.World(scene), impel.World({**scene, "force": [field]})
    ours.add_force(trap)
    ours.step(600)
    theirs.step(600)
    assert ours.hash() == theirs.hash()


def test_it_reads_other_groups_and_not_the_world():
    world = impel.World(DOTS)
    world.add_force(lambda bodies: bodies.of(None).positions[1:] - bodies.positions, "held")
    assert world.explain(0)["bodies"][0]["forces"] == {"python": [-1, 2]}
    world.add_force(lambda bodies: world.positions())
    with pytest.raises(impel.ImpelError, match="cannot use the world"):
        world.step()


@pytest.mark.parametrize("count", [2, 9000])
def test_two_threads_that_step_it_get_what_one_does(count):
    scatter = {"kind": "scatter", "count": count, "region": {"center": [0, 0], "radius": 9}}
    world = impel.World({"values": {"stiffness": 1}, "spawn": [scatter]})
    world.add_force(trap)
    twin = world.clone()
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(world.step, [1] * 200))
    twin.step(200)
    assert world.hash() == twin.hash()


def test_it_is_explained_by_name_and_can_be_removed():
    world = impel.World({**DOTS, "force": [{"kind": "gravity", "acceleration": [0, -1]}]})
    assert world.add_force(trap, "held") == "force.trap"
    assert world.add_force(lambda bodies: np.ones((2, 2))) == "force.python"
    world.apply_force(0, [10, 0])
    first, second = world.explain()["bodies"]
    forces = {"gravity": [0, -1], "applied": [10, 0], "trap": [-4, 0], "python": [1, 1]}
    assert first == {"id": 0, "name": None, "forces": forces, "total": [7, 0]}
    assert second["forces"] == {"gravity": [0, -2], "python": [1, 1]}
    with pytest.raises(impel.ImpelError, match="already called"):
        world.add_force(trap, name="gravity")
    with pytest.raises(impel.ImpelError, match="cannot save the force `trap`"):
        world.snapshot()
    world.remove("force.trap")
    assert "trap" not in world.explain(0)["bodies"][0]["forces"]


def test_its_randomness_follows_the_seed_and_survives_a_pickle():
    world, other = impel.World(DOTS), impel.World(DOTS, {"world.seed": 5})
    for each in world, other:
        each.add_force(shake)
        each.step(10)
    assert world.hash() != other.hash()
    twin = pickle.loads(pickle.dumps(world))
    twin.explain()
    world.step(10)
    twin.record(10)
    assert twin.hash() == world.hash()


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda bodies: 1 / 0, ZeroDivisionError, "zero"),
        (lambda bodies: bodies.of("none"), impel.ImpelError, "no group is called `none`"),
        (lambda bodies: None, impel.ImpelError, "force.bad: expected numbers, not None"),
        (lambda bodies: bodies.masses, impel.ImpelError, r"force.bad: .* shape \(2, 2\)"),
        (
            lambda bodies: bodies.positions * np.nan,
            impel.ImpelError,
            r"force.bad\[0\]: must be finite",
        ),
    ],
)
def test_a_failure_leaves_no_force_behind(function, error, message):
    world = impel.World(DOTS)
    before = world.save()
    world.add_force(trap)
    world.add_force(function, name="bad")
    for act in world.step, lambda: world.render("out.gif", seconds=1):
        with pytest.raises(error, match=message):
            act()
    world.remove("force.trap")
    world.remove("force.bad")
    assert (world.save(), list(Path().iterdir())) == (before, [])


def test_it_follows_births_and_deaths():
    world = impel.World(
        {"emitter": [{"group": "sparks", "every": 0.1, "lifetime": 0.25, "start": 0.2}]}
    )
    seen = set()

    def lift(bodies):
        seen.add(len(bodies))
        return np.tile([0, 60], (len(bodies), 1))

    world.add_force(lift, "sparks")
    world.step(60)
    assert seen == {1, 2, 3}
    assert world.velocities()[:, 1].max() > 10


def test_a_film_has_it_too():
    world = impel.World(DOTS)
    world.add_force(lambda bodies: -4 * bodies.positions)
    world.render("run.png", steps=40)
    world.step(40)
    assert Path("run.png").read_bytes() == world._repr_png_()
