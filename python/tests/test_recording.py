import io

import numpy as np
import pandas
import pedpy
import pytest

import impel


@pytest.mark.parametrize("scene", ["epidemic", "murmuration", "galton"])
def test_the_table_is_that_of_the_command_line(scene, command):
    ours = impel.World(scene).record(50, every=20).to_pandas()
    written = command("run", scene, "--steps", 50, "--every", 20)
    theirs = pandas.read_csv(io.StringIO(written), keep_default_na=False)
    assert list(ours) == ["frame", *theirs]
    for column in theirs:
        if column in ("name", "group"):
            assert ours[column].fillna("").tolist() == theirs[column].tolist()
        else:
            assert np.array_equal(ours[column].astype("f4"), theirs[column].astype("f4"))


def test_arrays_have_gaps_where_a_body_was_not_there():
    world = impel.World(
        {
            "world": {"rate": 4},
            "body": [{"velocity": [4, 0], "lifetime": 0.6}, {"position": [0, 9]}],
            "measure": [{"name": "left", "kind": "count"}],
        }
    )
    run = world.record(seconds=10, until="left < 2")
    assert (run.times.tolist(), run.ids.tolist()) == ([0, 0.25, 0.5, 0.75], [0, 1])
    assert np.array_equal(run.positions[:, 0, 0], [0, 1, 2, np.nan], equal_nan=True)
    assert run.velocities[0].tolist() == [[4, 0], [0, 0]]
    assert run.measures["left"].tolist() == [2, 2, 2, 1]
    assert (len(run), world.steps, [event["kind"] for event in world.events()]) == (
        4,
        3,
        ["expire"],
    )


def test_an_empty_world_can_be_recorded():
    run = impel.World().record(2)
    assert (run.positions.shape, len(run.to_pandas())) == ((3, 0, 2), 0)


def test_pedpy_finds_the_speed():
    walker = {"velocity": [1.5, 0], "group": "people"}
    world = impel.World({"body": [walker, {"fixed": True}]})
    trajectory = world.record(63, every=6, group="people").to_pedpy()
    speeds = pedpy.compute_individual_speed(traj_data=trajectory, frame_step=1)
    assert (trajectory.frame_rate, trajectory.number_pedestrians) == (10, 1)
    assert speeds["speed"].tolist() == pytest.approx([1.5] * 9, rel=1e-4)
