import math
import multiprocessing
import os
import pickle
import re
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import impel
from impel._studies import progress

SPAWN = multiprocessing.get_context("spawn")
LEVEL = """
    spawn = [{ kind = "points", file = "a.csv", max_speed = 2 }]
    force = [{ kind = "wander" }]
    measure = [
        { name = "middle", kind = "mean", value = "x" },
        { name = "of_none", kind = "mean", value = "x", test = "0" },
    ]
"""
FILES = {"spawn.points.file": ["a.csv", "b.csv", "missing.csv"], "world.seed": range(2)}


@pytest.fixture
def level():
    Path("level").mkdir()
    Path("level/a.csv").write_text("x,y\n0,0\n")
    Path("level/b.csv").write_text("x,y\n100,0\n")
    Path("level/private.csv").write_text("a secret")
    Path("level/scene.toml").write_text(LEVEL)
    return "level/scene.toml"


def sweep_files(level, executor):
    with pytest.warns(impel.ImpelWarning, match="2 of 6 runs failed"):
        return impel.sweep(level, FILES, seconds=1, executor=executor)


def test_rows_come_in_order_with_settings_and_measures(throw):
    settings = {"values.push": np.array([1.0, 3.0]), "body.b.mass": [1, 2], "title": "Fixed"}
    rows = impel.sweep(throw, settings, seconds=2)
    assert [row["pace"] for row in rows] == pytest.approx([2, 1, 6, 3], rel=1e-4)
    assert list(rows[1]) == ["values.push", "body.b.mass", "title", "pace", "push"]
    assert type(rows[0]["values.push"]) is float
    assert impel.sweep(throw, {"values.push": []}) == []


def test_a_row_is_the_run_of_the_command_line(commands_hash):
    rows = impel.sweep("flock", {}, seeds=[3, 4], steps=9, report=lambda w: {"hash": w.hash()})
    hashes = [commands_hash("flock", 9, "--set", f"world.seed={seed}") for seed in (3, 4)]
    assert [row["hash"] for row in rows] == hashes


def test_a_failed_run_is_a_row_on_every_executor(level):
    rows = sweep_files(level, None)
    assert [round(row["middle"], -2) for row in rows[:4]] == [0, 0, 100, 100]
    assert rows[0]["middle"] != rows[1]["middle"] and math.isnan(rows[0]["of_none"])
    assert list(rows[4]) == [*FILES, "error"] and "missing.csv`: no such file" in rows[4]["error"]
    for executor in ThreadPoolExecutor(3), ProcessPoolExecutor(2, SPAWN):
        with executor:
            assert sweep_files(level, executor) == rows


def test_a_dask_cluster_gives_the_same_rows_and_the_same_best(level, throw):
    from distributed import Client, LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    search = {"minimize": "abs(pace - 7)", "seconds": 2, "trials": 24}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        assert sweep_files(level, client.get_executor()) == sweep_files(level, None)
        there = impel.tune(throw, {"values.push": (0, 9)}, executor=client.get_executor(), **search)
        with pytest.raises(impel.ImpelError, match="get_executor"):
            impel.sweep(throw, {}, executor=client)
    assert there == impel.tune(throw, {"values.push": (0, 9)}, **search)


def test_only_the_files_that_a_run_names_travel_and_it_needs_no_disk(level):
    sent = []

    class Elsewhere(ProcessPoolExecutor):
        def submit(self, *task):
            sent.append(pickle.dumps(task))
            shutil.rmtree("level", ignore_errors=True)
            return super().submit(*task)

    with Elsewhere(1, SPAWN) as executor:
        settings = {"spawn.points.file": "b.csv", "title": "private.csv"}
        rows = impel.sweep(level, settings, seeds=2, steps=0, executor=executor)
    assert [row["middle"] for row in rows] == [100, 100]
    assert b"100,0" in sent[0] and b"a secret" not in sent[0]


def die(world):
    os._exit(1)


def test_a_worker_that_dies_costs_rows_and_not_the_sweep(throw):
    with ProcessPoolExecutor(1, SPAWN) as executor, pytest.warns(impel.ImpelWarning):
        rows = impel.sweep(throw, {}, seeds=3, steps=1, report=die, executor=executor)
    assert [row["error"].split(":")[0] for row in rows] == ["BrokenProcessPool"] * 3


def test_a_function_makes_the_scene_from_its_own_settings(throw):
    made = []

    def scene(half):
        made.append(half)
        return {**throw, "values": {"push": 2 / half}}

    with pytest.warns(impel.ImpelWarning, match="ZeroDivisionError"):
        rows = impel.sweep(scene, {"half": [1, 0], "body.b.mass": [1, 4]}, until="pace > 0.99")
    assert [row.get("time") for row in rows] == pytest.approx([0.5, 119 / 60, None, None])
    assert made[:2] == [1, 0]


def test_a_function_may_write_its_data_file_anew_for_each_run():
    def scene(x):
        Path("a.csv").write_text(f"x,y\n{x},0\n")
        return LEVEL

    rows = impel.sweep(scene, {"x": range(20)}, steps=0)
    assert [row["middle"] for row in rows] == list(range(20))


def test_a_world_brings_its_edits_and_its_python_forces(throw):
    world = impel.World(throw, {"values.push": 0})
    world.set("values.lift", 0)
    world.add_force(lambda bodies: [[bodies.values["lift"], 0]])
    rows = impel.sweep(world, {"values.lift": [1, 2]}, seeds=1, seconds=1)
    assert [row["pace"] for row in rows] == pytest.approx([1, 2], rel=1e-4)
    with pytest.warns(impel.ImpelWarning, match="values.lfit"):
        impel.sweep(world, {"values.lfit": [1]}, steps=1)
    world.set_velocity("b", [10, 0])
    rows = impel.sweep(world, {"values.lift": [1, 2]}, seconds=1)
    assert [row["pace"] for row in rows] == pytest.approx([11, 12], rel=1e-4)
    with pytest.warns(impel.ImpelWarning, match="has moved on"):
        impel.sweep(world, {}, seeds=[1])


def test_a_result_that_a_setting_would_hide_is_an_error(throw):
    with pytest.warns(impel.ImpelWarning, match="1 of 2 runs failed.*`push` is both"):
        impel.sweep(lambda push: throw, {"push": [1, 2]}, steps=1)


def test_tune_does_not_win_by_losing_every_body():
    far = {"name": "far", "kind": "mean", "value": "x"}
    scene = {"body": [{"position": [1, 0]}], "measure": [far]}
    best = impel.tune(scene, {"body[0].lifetime": (0.1, 3)}, minimize="far", seconds=1, trials=18)
    assert best.value == 1 and any("error" in trial for trial in best.history)


def test_a_mistake_in_the_call_is_raised(throw):
    for scene, settings, options, message in [
        ("body = [{ mas = 1 }]", {"world.seed": [1, 2]}, {}, "did you mean `mass`"),
        (throw, {}, {"seconds": -1}, "seconds"),
        (throw, {"world.seed": [1]}, {"seeds": 2}, "not both"),
        (throw, {"values.push": {1, 2}}, {}, "no order"),
        (throw, {"values.push": range(2000), "body.b.mass": range(2000)}, {}, "the limit is"),
    ]:
        with pytest.raises(impel.ImpelError, match=message):
            impel.sweep(scene, settings, **options)
    with pytest.warns(impel.ImpelWarning, match="values.pish"):
        impel.sweep(throw, {"values.pish": [1, 2]}, steps=1)


def test_progress_is_shown_unless_it_is_switched_off(throw, capsys, monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    impel.sweep(throw, {}, seeds=3, steps=1)
    assert re.search(r"\r\[#+\] 3/3 runs *\n$", capsys.readouterr().err)
    impel.sweep(throw, {}, seeds=3, steps=1, progress=False)
    assert capsys.readouterr() == ("", "")


def test_tune_finds_the_best_angle_to_throw_at_and_repeats_itself():
    def shot(angle):
        return {
            "world": {"rate": 200},
            "body": [{"velocity": [10 * math.cos(angle), 10 * math.sin(angle)]}],
            "force": [{"kind": "gravity", "acceleration": [0, -10]}],
            "measure": [
                {"name": "height", "kind": "max", "value": "y"},
                {"name": "reach", "kind": "max", "value": "x - y * vx / vy"},
            ],
        }

    state = np.random.get_state()[1].copy()
    first, again, other = (
        impel.tune(
            shot, {"angle": (0.1, 1.2)}, maximize="reach", until="height < 0", search_seed=seed
        )
        for seed in (0, 0, 1)
    )
    assert first.settings["angle"] == pytest.approx(math.pi / 4, abs=0.02)
    assert first.value == pytest.approx(10, rel=0.01) and first.rows[0]["reach"] == first.value
    assert first == again and first.history != other.history and len(first.history) == 200
    assert np.array_equal(np.random.get_state()[1], state) and list(Path().iterdir()) == []


def test_tune_takes_whole_numbers_seeds_and_a_function_and_passes_over_failures(throw):
    def cost(row):
        return abs(row["pace"] - 2) + abs(row["body.b.mass"] - 3) + row["world.seed"]

    ranges = {"values.push": (0, 10), "body.b.mass": range(-2, 7)}
    best = impel.tune(throw, ranges, minimize=cost, seconds=1, seeds=[2, 4])
    assert best.settings == {"values.push": pytest.approx(6, abs=0.02), "body.b.mass": 3}
    assert best.value == pytest.approx(3, abs=0.01)
    assert any("mass" in trial.get("error", "") for trial in best.history)


def test_tune_refuses_a_mistake(throw, monkeypatch):
    for ranges, options, message in [
        ({"values.push": (0, 1)}, {}, "one of `minimize`"),
        ({"values.push": (1, 0)}, {"minimize": "pace"}, "a lowest and a highest"),
        ({"values.push": (0, 1)}, {"minimize": "pac"}, "did you mean `pace`"),
        ({"body.b.mas": (1, 2)}, {"minimize": "pace"}, "did you mean `mass`"),
        ({"values.push": (0, 1)}, {"minimize": "pace / 0"}, "came to inf"),
        ({"values.push": (0, 1)}, {"minimize": "pace", "trials": 0}, "trials"),
    ]:
        with pytest.raises(impel.ImpelError, match=message):
            impel.tune(throw, ranges, steps=1, **options)
    monkeypatch.setitem(sys.modules, "cma", None)
    with pytest.raises(ImportError, match="pip install cma"):
        impel.tune(throw, {"values.push": (0, 1)}, minimize="pace")
