import json
import os
import subprocess
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def repository():
    return REPOSITORY


@pytest.fixture
def command():
    """Runs the program that `IMPEL` names, or else the one that `cargo test` builds."""
    program = os.environ.get("IMPEL", REPOSITORY / "target/debug/impel")

    def run(*arguments):
        done = subprocess.run(
            [program, *map(str, arguments)], capture_output=True, text=True, check=False
        )
        return done.stdout if done.returncode == 0 else done.stderr

    return run


@pytest.fixture
def commands_hash(command):
    def hash_after(scene, steps, *flags):
        command("run", scene, "--steps", steps, "-o", "x.npy", "--summary", "x.json", *flags)
        return json.loads(Path("x.json").read_text())["hash"]

    return hash_after


@pytest.fixture
def throw():
    """A unit mass under a constant force, so that its pace is `push` times the time."""
    return {
        "values": {"push": 1},
        "body": [{"name": "b"}],
        "force": [{"kind": "field", "x": "push"}],
        "measure": [{"name": "pace", "kind": "max", "value": "vx"}],
    }
