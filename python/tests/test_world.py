import math
import re

import numpy as np
import pytest

import impel

TWO_GROUPS = {
    "body": [
        {"position": [0, 1], "group": "odd", "mass": 2},
        {"position": [2, 3], "group": "even", "name": "b", "radius": 0.5},
        {"position": [4, 5], "group": "odd", "angle": math.pi / 2, "spin": 3},
    ]
}


def test_it_has_every_name_of_the_npm_package(repository):
    source = (repository / "web/package/src/world.ts").read_text().split("\n}\n")[0]
    names = set(re.findall(r"^  (?:static |get )?(\w+)\(", source, re.MULTILINE))
    names = {re.sub("[A-Z]", lambda big: f"_{big[0].lower()}", name) for name in names}
    assert len(names) > 50
    assert {name for name in names if not hasattr(impel.World, name)} == {"constructor", "free"}


def test_everything_public_has_a_docstring():
    for owner in [getattr(impel, name) for name in impel.__all__]:
        assert owner.__doc__
        if owner in (impel.World, impel.Bodies, impel.Recording):
            names = [name for name in dir(owner) if not name.startswith("_")]
            assert [name for name in names if not getattr(owner, name).__doc__] == []


def test_arrays_have_a_row_for_each_body():
    world = impel.World(TWO_GROUPS)
    assert world.positions("odd").tolist() == [[0, 1], [4, 5]]
    assert (world.ids("odd").tolist(), world.names()) == ([0, 2], [None, "b", None])
    assert (world.masses().tolist(), world.radii().tolist()) == ([2, 1, 1], [0, 0.5, 0])
    assert (world.angles()[2], world.spins()[2]) == pytest.approx((math.pi / 2, 3))
    assert world.headings()[2] == pytest.approx([0, 1], abs=1e-6)
    world.remove_body(0)
    assert world.positions().tolist() == [[2, 3], [4, 5]]
    world.remove_body("b")
    world.set_velocities([], "even")
    assert world.positions("even").shape == (0, 2)


def test_arrays_go_in_whatever_their_layout():
    world = impel.World(TWO_GROUPS)
    wanted = np.arange(6).reshape(3, 2)
    wide = np.repeat(wanted, 2, axis=1).astype(np.float32)
    for given in wanted.tolist(), np.asfortranarray(wanted, ">f4"), wide[:, ::2], wanted * 1.0:
        world.set_velocities(np.zeros((3, 2)))
        world.set_velocities(given)
        assert world.velocities().tolist() == wanted.tolist()
    world.set_positions([[7, 7], [8, 8]], ids=[2, 0])
    world.set_goals([[9, 9]], "even")
    assert world.positions().tolist() == [[8, 8], [2, 3], [7, 7]]
    assert (world.body("b")["goal"], world.nearest([8, 8.1])["id"]) == ([9, 9], 0)
    world.step()
    assert world.positions(fraction=0.5)[2] == pytest.approx([7 + 4 / 120, 7 + 5 / 120])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda w: w.set_velocities(np.ones((2, 3))), "shape (3, 2), not (2, 3)"),
        (lambda w: w.set_velocities(np.ones(6)), "shape (3, 2), not (6,)"),
        (lambda w: w.set_positions([[1, 2], [3]]), "not all of one length"),
        (lambda w: w.set_positions([[1, 2], [3, 4], [5, np.nan]]), "positions[2][1]"),
        (lambda w: w.apply_forces([[1, 2], [3, 4], [5, 1e300]]), "forces[2][1]"),
        (lambda w: w.set_goals(np.ones((3, 2), complex)), "expected numbers"),
        (lambda w: w.set_goals([["1", "2"]] * 3), "expected numbers"),
        (lambda w: w.set_goals(np.ma.masked_less(np.eye(3, 2), 1)), "masked"),
        (lambda w: w.set_positions(np.ones((2, 2)), ids=[0, 9]), "ids[1]: body 9"),
        (lambda w: w.set_positions(np.ones((1, 2)), ids=[-1]), "too low"),
        (lambda w: w.set_positions(np.ones((1, 2)), ids=[0.5]), "whole numbers"),
        (lambda w: w.set_positions(np.ones((1, 2)), "even", ids=[1]), "not both"),
        (lambda w: w.positions("od"), "did you mean `odd`"),
        (lambda w: w.positions(fraction=2), "from 0 to 1"),
        (lambda w: w.add_body(mas=1), "did you mean `mass`"),
        (lambda w: w.edit_body("b", radius=9, mass=-1), "mass"),
        (lambda w: w.add_spring(a=0, b="nobody", stiffness=1), "nobody"),
        (lambda w: w.spawn(kind="ring", count=3, ring_radius=math.nan), "ring_radius"),
        (lambda w: w.set("body.b.mass", math.nan), "NaN"),
        (lambda w: w.set("world.seed", 3), "restart=True"),
        (lambda w: w.set("sound", {"speeds": [0, 1], "sample": "missing.wav"}), "missing.wav"),
        (lambda w: w.add("force", kind="dragg"), "did you mean `drag`"),
        (lambda w: w.set_value("gain", 1), "no `gain`"),
        (lambda w: w.step(-1), "steps"),
        (lambda w: w.step(1, seconds=1), "not both"),
        (lambda w: w.step(seconds=math.inf), "seconds"),
        (lambda w: w.step(until="nothing > 1"), "unknown name `nothing`"),
        (lambda w: w.advance(-1), "seconds"),
        (lambda w: w.record(every=0), "every"),
        (lambda w: w.record(seconds=1e9), "the limit is"),
        (lambda w: w.pointer("hover", 0, 0), "not a choice"),
        (lambda w: setattr(w, "threads", 0), "threads"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, message):
    world = impel.World(TWO_GROUPS)
    before = world.save(), world.text
    with pytest.raises(impel.ImpelError, match=re.escape(message)):
        mistake(world)
    assert (world.save(), world.text) == before


def test_bodies_and_springs_by_hand():
    world = impel.World()
    assert world.add("force", kind="gravity", acceleration=(0, -10)) == "force.gravity"
    hook = world.add_body(fixed=True)
    weight = world.add_body({"position": [0, -12]}, mass=2, data=2**64 - 1)
    spring = world.add_spring(a=hook, b=weight, rest=10, stiffness=16)
    assert world.explain(weight)["bodies"][0]["forces"] == {"gravity": [0, -20], "springs": [0, 32]}
    assert world.spring_ends().tolist() == [[[0, 0], [0, -12]]]
    world.edit_spring(spring, stiffness=1)
    assert (world.tension(spring), world.totals()["elastic"]) == (2, 2)
    world.remove_spring(spring)
    world.remove("force.gravity")
    world.apply_impulse(weight, [4, 0])
    world.apply_force(weight, np.array([0, 120]))
    world.step()
    world.edit_body(weight, mass=None)
    body = world.body(weight)
    assert (body["velocity"], body["mass"], body["data"]) == (pytest.approx([2, 1]), 1, 2**64 - 1)
    assert world.body("nobody") is None


def test_queries_and_routes():
    world = impel.World({**TWO_GROUPS, "wall": [{"name": "w", "points": [[10, -4], [10, 4]]}]})
    assert world.nearest([2, 0], group="even") == {"id": 1, "distance": 2.5}
    assert world.nearest([2, 0], range=1) is None
    assert [near["id"] for near in world.k_nearest([0, 0], 5, skip="b")] == [0, 2]
    assert world.within_ball([0, 0], 3.2).tolist() == [0, 1]
    assert world.within_box([1, 1], [9, 9], group=["odd"]).tolist() == [2]
    found = world.cast([0, 3], [1, 0], past_bodies=True)
    assert (found["other"], found["distance"]) == ("w", 10)
    assert world.route([7, 0], [13, 0])["length"] == pytest.approx(10, rel=1e-2)
    world.set_position("b", [9.5, 0])
    assert [touch["other"] for touch in world.touching("b")] == ["w"]


def test_events_are_those_of_the_whole_call():
    box = {"kind": "bounce", "min": [-1, -1], "max": [1, 1]}
    world = impel.World({"bounds": box, "body": [{"velocity": [2, 0]}]})
    world.step(seconds=3.2)
    assert [event["time"] for event in world.events()] == pytest.approx([0.5, 1.5, 2.5], abs=1e-4)
    assert world.advance(0.26) == {"steps": 15, "skipped": 0}
    assert world.fraction == pytest.approx(0.6)
    world.advance(0.1)
    assert [event["kind"] for event in world.events()] == ["hit"]
    world.advance(0)
    assert world.events() == []


def test_a_run_stops_as_its_formula_becomes_true(throw):
    world = impel.World(throw)
    world.step(until="pace > 1.51")
    assert (world.steps, world.evaluate("2 * t")) == (91, pytest.approx(91 / 30))
    world.step(9, until="pace > 100")
    assert world.steps == 100


def test_values_keys_the_pointer_and_grids():
    world = impel.World("""
        values = { jumps = 0, aim = 0 }
        grid = [{ name = "heat", min = [0, 0], max = [3, 2], table = [[1, 2, 3], [4, 5, 6]] }]
        rule = [
            { when = "key", key = "space", add = { jumps = 1 } },
            { when = "press", set = { "values.aim" = "pointer_x" } },
        ]
    """)
    world.set_value("jumps", 4)
    world.key("space")
    world.pointer("press", 7, 0)
    assert world.measures() == {"jumps": 5, "aim": 7}
    assert world.grid("heat")["cells"].tolist() == [[4, 5, 6], [1, 2, 3]]
    world.set_grid_cells("heat", np.arange(6).reshape(2, 3))
    assert world.evaluate("heat(2.5, 0.5)") == 2


def test_a_toy_takes_the_pointer():
    left, right = impel.World("instrument"), impel.World("instrument")
    right.pointer("move", 3, 2)
    left.step(5)
    right.step(5)
    assert left.hash() != right.hash()


@pytest.mark.parametrize("toy", ["pong", "soundrop", "instrument"])
def test_a_toy_that_loses_its_bodies_does_not_panic(toy, capfd):
    world = impel.World(toy)
    world.step(90)
    for body in world.ids():
        world.remove_body(body)
    for act in lambda: world.key("space"), lambda: world.step(90), world._repr_png_:
        try:
            act()
        except impel.ImpelError as error:
            assert "fault in impel" not in str(error)
    assert "panicked" not in capfd.readouterr().err


def test_measures_follow_a_spawn():
    world = impel.World({"measure": [{"name": "all", "kind": "count"}]})
    world.spawn(kind="grid", columns=2, rows=3)
    assert (world.measures(), world.evaluate("all")) == ({"all": 6}, 6)
