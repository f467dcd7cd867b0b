import pickle
import re
from pathlib import Path

import networkx
import numpy as np
import pandas
import pytest

import impel

TEXT = "body = [{ position = [1, 2] }]"


@pytest.mark.parametrize("scene", impel.gallery())
def test_every_scene_has_the_bits_of_the_command_line(scene, commands_hash):
    world = impel.World(scene)
    world.step(25)
    twin = pickle.loads(pickle.dumps(world))
    world.step(15)
    twin.step(15)
    assert world.hash() == twin.hash() == commands_hash(scene, 40)
    assert world.save() == twin.save()


def test_settings_are_those_of_set(commands_hash):
    world = impel.World("flock", {"world.seed": np.int64(7), "force.wander": None})
    world.step(20)
    flags = ["--set", "world.seed=7", "--set", "force.wander="]
    assert world.hash() == commands_hash("flock", 20, *flags)


def test_a_replay_plays_as_on_the_command_line(repository, commands_hash):
    replay = repository / "compatibility/format-1/pong.replay"
    world = impel.World(replay)
    with pytest.raises(impel.ImpelError, match="still playing"):
        pickle.dumps(world)
    world.step(300)
    assert world.hash() == commands_hash(replay, 300)


def test_a_scene_comes_in_any_form():
    Path("gain=2.toml").write_text(TEXT)
    Path("wide.toml").write_text(TEXT, encoding="utf-16")
    table = {"body": ({"position": np.array([1, 2]), "name": None},)}
    for scene in TEXT, TEXT.encode(), "gain=2.toml", Path("wide.toml"), table:
        assert impel.World(scene).positions().tolist() == [[1, 2]]
    assert impel.World().body_count == 0


def test_files_are_found_beside_the_scene_or_given(monkeypatch):
    Path("level").mkdir()
    Path("level/a.csv").write_text("x,y\n1,2\n")
    Path("level/b.csv").write_text("x,y\n3,4\n")
    Path("level/s.toml").write_text("spawn = [{ kind = 'points', file = 'a.csv' }]")
    assert impel.World("level/s.toml", files={"a.csv": "x,y\n5,6"}).positions().tolist() == [[5, 6]]
    world = impel.World("level/s.toml")
    monkeypatch.chdir("level")
    world.set("spawn.points.file", "b.csv", restart=True)
    assert world.positions().tolist() == [[3, 4]]


def test_an_error_has_the_command_lines_words_and_survives_a_pickle(command):
    Path("bad.toml").write_text("[[body]]\nmas = 2\n")
    with pytest.raises(impel.ImpelError) as caught:
        impel.World("bad.toml")
    error = pickle.loads(pickle.dumps(caught.value))
    assert f"error: {error}\n" == command("check", "bad.toml")
    assert (error.help, error.path) == ("did you mean `mass`?", "body[0].mas")
    assert error.place == impel.Place("bad.toml", 2, 1)


def test_what_is_no_scene_is_refused():
    loop = []
    loop.append(loop)
    for scene, message in [
        ("flok", "did you mean `flock`"),
        ("missing.toml", "no such file"),
        (3, "expected a scene"),
        ({"meta": {"a": loop}}, "nesting"),
        ({"meta": {1: 2}}, "meta: a key must be text"),
        ({"body": [{"position": {1, 2}}]}, "body[0].position: expected plain data, not set"),
        ({"title": "\ud800"}, "title: is not valid Unicode"),
        ({"world": {"seed": 2**70}}, "world.seed: does not fit"),
    ]:
        with pytest.raises(impel.ImpelError, match=re.escape(message)):
            impel.World(scene)
    with pytest.raises(impel.ImpelError, match="not a snapshot"):
        impel.World.from_snapshot(TEXT.encode())


def test_what_is_passed_over_gets_a_warning(throw):
    Path("empty.toml").touch()
    with pytest.warns(impel.ImpelWarning, match="is empty"):
        impel.World("empty.toml")
    Path("dots.csv").write_text("x\n1\n")
    with pytest.warns(impel.ImpelWarning, match="no column `y`"):
        impel.World({"spawn": [{"kind": "points", "file": "dots.csv"}]})
    with pytest.warns(impel.ImpelWarning, match="no column `y`"):
        impel.World().spawn(kind="points", file="dots.csv")
    with pytest.warns(impel.ImpelWarning, match="values.pish"):
        impel.World(throw, {"values.pish": 2})


@pytest.mark.parametrize("dimensions", [2, 3])
def test_points_arrive_exactly(dimensions):
    random = np.random.default_rng(1)
    scales = 10.0 ** random.integers(-30, 12, (6, 1))
    positions, velocities = random.normal(size=(2, 6, dimensions)) * scales
    names = ["Total", "NA", "#x", "=1+1", 'é,"', "a\nb"]
    masses = np.arange(1, 7)
    spawn = impel.points(
        positions, velocities=velocities, masses=masses, names=names, groups=[*"aabbbb"], radius=2
    )
    space = {"world": {"dimensions": dimensions}}
    later = impel.World(space)
    assert later.spawn(spawn).tolist() == list(range(6))
    for world in later, pickle.loads(pickle.dumps(impel.World({**space, "spawn": [spawn]}))):
        assert np.array_equal(world.positions(), positions.astype(np.float32))
        assert np.array_equal(world.velocities(), velocities.astype(np.float32))
        assert (world.names(), world.masses().tolist()) == (names, masses.tolist())
        assert (world.ids("a").tolist(), world.radii().tolist()) == ([0, 1], [2] * 6)


def test_bad_points_are_refused():
    for make, message in [
        (lambda: impel.points([1, 2]), "shape"),
        (lambda: impel.points([[1, 2]], masses=[np.nan]), "masses[0]: must be finite"),
        (lambda: impel.points([[1, 2]], names=["a", "b"]), "each of 1 bodies"),
        (lambda: impel.World().spawn(impel.points([[1, 2, 3]])), "expected 2 numbers"),
        (lambda: impel.World({"spawn": [impel.points([[1, 2, 3]])]}), "expected 2 numbers"),
        (lambda: impel.graph([[1, 2, 3]]), "links[0]: expected a pair"),
    ]:
        with pytest.raises(impel.ImpelError, match=re.escape(message)):
            make()


def test_a_graph_keeps_its_nodes_groups_and_weights():
    club = networkx.karate_club_graph()
    spring = {"rest": 0, "stiffness": 2}
    world = impel.World()
    world.spawn(impel.graph(club, weight="weight", group_by="club", spring=spring))
    assert world.names() == [str(node) for node in club]
    officers = [node for node, side in club.nodes(data="club") if side == "Officer"]
    assert world.ids("Officer").tolist() == officers
    at = world.positions()
    pulls = [2 * w * np.linalg.norm(at[a] - at[b]) for a, b, w in club.edges(data="weight")]
    assert sorted(world.tensions()) == pytest.approx(sorted(pulls), rel=1e-4)


def test_pairs_of_numbers_come_in_rising_order():
    world = impel.World(
        {"spawn": [impel.graph(np.array([[2, 0], [0, 1]]), spring={"rest": 1, "stiffness": 1})]}
    )
    assert (world.names(), world.spring_count) == (["0", "1", "2"], 2)


def test_a_data_frame_with_gaps_gives_bodies_with_no_label():
    rows = pandas.DataFrame({"x": [1, 2], "y": [3.5, 4], "team": ["red", None]})
    for frame in rows, rows.convert_dtypes():
        world = impel.World()
        world.spawn(impel.points(frame[["x", "y"]], groups=frame["team"], names=[np.nan, "b"]))
        assert (world.positions().tolist(), world.names()) == ([[1, 3.5], [2, 4]], [None, "b"])
        assert (world.ids("red").tolist(), world.body(1).get("group")) == ([0], None)
