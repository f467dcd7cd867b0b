import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import impel

# Enough bodies for a step to be shared among threads.
LARGE = {"spawn.birds.count": 12_000}
on_unix = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")


def test_threads_never_change_a_result():
    hashes = set()
    for threads in 1, 3, None:
        world = impel.World("flock", LARGE, threads=threads)
        world.step(5)
        hashes.add(world.hash())
    assert len(hashes) == 1


def test_another_thread_can_look_and_act_during_one_long_call():
    world = impel.World({"values": {"stop": 0}, "body": [{}]})
    runner = threading.Thread(target=world.step, kwargs={"until": "stop"}, daemon=True)
    runner.start()
    while world.steps == 0:
        pass
    world.set_value("stop", 1)
    runner.join(60)
    assert not runner.is_alive()


def test_python_runs_while_a_step_does():
    stars = {"kind": "scatter", "count": 30_000, "region": {"center": [0, 0], "radius": 99}}
    gravity = {"kind": "gravitation", "softening": 1, "method": "exact"}
    world = impel.World({"spawn": [stars], "force": [gravity]}, threads=1)
    turns, is_over = [], threading.Event()

    def count():
        while not is_over.wait(0.001):
            turns.append(None)

    counter = threading.Thread(target=count)
    counter.start()
    # With so long an interval, only a call that gives up the GIL lets the counter run.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    before = len(turns)
    world.step()
    during = len(turns) - before
    sys.setswitchinterval(interval)
    is_over.set()
    counter.join()
    assert during > 0


def step_and_send(world, pipe):
    world.step(3)
    world.explain(0)
    pipe.send(world.hash())


@on_unix
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_it_steps_after_a_fork():
    world = impel.World("flock", LARGE, threads=2)
    world.step(3)
    receiver, sender = multiprocessing.Pipe(False)
    child = multiprocessing.get_context("fork").Process(
        target=step_and_send, args=(world, sender), daemon=True
    )
    child.start()
    world.step(3)
    assert receiver.poll(60) and receiver.recv() == world.hash()


@on_unix
@pytest.mark.parametrize(
    "call",
    [
        "world.step(10**12)",
        "world.record(until='0', every=10**9)",
        "world.render('film.gif', seconds=10**6, size=(64, 36))",
        "impel.sweep('flock', {'world.seed': range(99)}, seconds=10**9)",
        "impel.sweep('flock', {}, steps=1, report=lambda run: run.step(10**12))",
        "world.add_force(lambda bodies: 0 * bodies.positions); world.step(10**12)",
    ],
)
def test_ctrl_c_stops_it_and_leaves_a_sound_world(call):
    script = f"""
import impel, os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
world = impel.World("flock")
threading.Timer(0.3, os.kill, (os.getpid(), {int(signal.SIGINT)})).start()
try:
    {call}
except KeyboardInterrupt:
    fresh = impel.World("flock")
    fresh.step(world.steps)
    print(fresh.hash() == world.hash())
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, timeout=120, check=True
    )
    assert (done.stdout, list(Path().iterdir())) == (b"True\n", [])
