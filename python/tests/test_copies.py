import copy
import pickle

import pytest

import impel

COPIERS = [impel.World.clone, copy.copy, copy.deepcopy, lambda w: pickle.loads(pickle.dumps(w))]
BUSY = """
    view.trails = 1
    values.hits = 0
    sound = { speeds = [0, 9], notes = [60, 62, 64, 65, 67] }
    bounds = { kind = "bounce", min = [-3, -3], max = [9, 3] }
    body = [{ name = "ball", velocity = [9, 7], radius = 0.1 }]
    force = [{ kind = "gravity", acceleration = [0, -1] }]
    rule = [
        { name = "count", when = "hit", add = { hits = 1 } },
        { when = "time", at = 1, set = { "rule.count.enabled" = false, "view.trails" = 2 } },
    ]
    track = [{ set = "spawn.rope.spring.damping", keys = [[0, 0], [9, 1]] }]

    [[spawn]]
    kind = "chain"
    name = "rope"
    count = 5
    from = [0, 1]
    to = [4, 1]
    pin = [0]
    spring = { stiffness = 50 }
"""


class Tagged(impel.World):
    pass


def busy_world():
    """Its scene has been edited by path, by hand and by its own rules."""
    world = impel.World(BUSY)
    world.add("body", name="late", position=[5, 2])
    world.add("spring", a="late", b="ball", stiffness=0.1)
    world.add_body(name="stray", position=[6, 2])
    world.remove_body("rope/4")
    world.step(100)
    world.apply_force("ball", [3, 0])
    return world


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copy_takes_the_same_edits_and_goes_the_same_way(copier, tmp_path):
    world = busy_world()
    twin = copier(copier(world))
    assert (twin.text, twin.events(), twin.save()) == (world.text, world.events(), world.save())
    for name, each in ("a", world), ("b", twin):
        each.set("spawn.rope.spring.stiffness", 80)
        each.set("body.late.mass", 3)
        each.set("spring[0].stiffness", 2)
        each.set("sound.volume", 0.5)
        each.add("force", kind="drag", linear=0.1)
        each.render(f"{name}.mid", seconds=2)
        each.step(100)
    assert twin.save() == world.save()
    assert (tmp_path / "a.mid").read_bytes() == (tmp_path / "b.mid").read_bytes()
    twin.step()
    assert twin.steps == world.steps + 1


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copy_keeps_its_class_and_attributes(copier):
    world = Tagged(threads=1)
    world.tag = ["mine"]
    twin = copier(world)
    assert (type(twin), twin.tag, twin.threads) == (Tagged, ["mine"], 1)


def test_saves_and_snapshots_pass_to_the_command_line_and_back(command, commands_hash, tmp_path):
    world = busy_world()
    (tmp_path / "w.toml").write_text(world.save())
    (tmp_path / "w.snapshot").write_bytes(world.snapshot())
    world.step(20)
    assert commands_hash("w.toml", 20) == commands_hash("w.snapshot", 20) == world.hash()
    command("run", "w.toml", "--steps", 20, "--save", "later.snapshot")
    later = impel.World.from_snapshot((tmp_path / "later.snapshot").read_bytes())
    assert pickle.loads(pickle.dumps(later)).hash() == world.hash()


def test_a_pickle_says_so_if_it_left_its_events_out():
    world = impel.World("gas")
    world.step(300)
    assert len(world.events()) > 10_000
    twin = pickle.loads(pickle.dumps(world))
    with pytest.raises(impel.ImpelError, match="at most 10000 events"):
        twin.events()
    twin.step()
    world.step()
    assert twin.events() == world.events()


def test_a_toy_in_play_can_be_pickled_at_any_moment():
    world = impel.World("pong")
    for key in "1234567890":
        world.key(key)
        world.key(key, False)
        world.step(50)
        twin = pickle.loads(pickle.dumps(world))
        world.step(50)
        twin.step(50)
        assert twin.hash() == world.hash()


def test_a_toy_that_would_not_open_as_it_is_is_not_stored():
    tied, ringless = impel.World("instrument"), impel.World("instrument")
    tied.add_spring(a=1, b=2, stiffness=5)
    ringless.remove_body("ring")
    for world, cause in (tied, "would undo"), (ringless, "called `ring`"):
        for store in pickle.dumps, impel.World.save, impel.World.snapshot:
            with pytest.raises(impel.ImpelError, match=cause):
                store(world)


def test_a_damaged_or_newer_pickle_is_refused():
    state = busy_world().__getstate__()
    for change, message in [
        ({"format": 2}, "update impel"),
        ({"source": state["source"] | {"text": ""}}, "does not fit"),
        ({"world": state["world"] | {"snapshot": state["world"]["snapshot"][:-9]}}, "damaged"),
    ]:
        with pytest.raises(impel.ImpelError, match=message):
            impel.World.__new__(impel.World).__setstate__(state | change)


def test_a_pickle_in_format_1_opens(repository):
    folder = repository / "compatibility/pickle-1"
    world = pickle.loads((folder / "busy.pickle").read_bytes())
    assert world.hash() == (folder / "busy.hash").read_text().strip()
    assert world.names() == ["ball", "rope/0", "rope/1", "rope/2", "rope/3", "late", "stray"]
    world.set("spawn.rope.mass", 4)
    world.set("body.late.mass", 3)
    assert world.masses().tolist() == [1, 4, 4, 4, 4, 3, 1]
