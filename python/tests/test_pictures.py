import base64
import re
import shutil
from pathlib import Path

import pytest

import impel


@pytest.mark.parametrize(
    ("scene", "name", "options", "flags"),
    [
        ("flock", "a.png", {"size": (320, 180), "still": True}, ["--size", "320x180", "--still"]),
        ("epidemic", "a.svg", {"plot": "ill"}, ["--plot", "ill"]),
        ("pong", "a.gif", {"size": (160, 90), "fps": 10}, ["--size", "160x90", "--fps", 10]),
        ("harp", "a.wav", {"skip": 0.5}, ["--skip", 0.5]),
        ("nocturne", "a.mid", {"skip": 1}, ["--skip", 1]),
        ("harp", "a.mp4", {"size": (160, 90)}, ["--size", "160x90"]),
        ("cloth", "a-%02d.png", {"fps": 4}, ["--fps", 4]),
    ],
)
def test_it_writes_what_the_command_line_writes(scene, name, options, flags, command):
    if name.endswith("mp4") and not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    written = []
    world = impel.World(scene)
    for render in (
        lambda: world.render(name, seconds=1, **options),
        lambda: command("render", scene, "-o", name, "--seconds", 1, *flags),
    ):
        render()
        written.append({path.name: path.read_bytes() for path in Path().iterdir()})
        for path in Path().iterdir():
            path.unlink()
    assert written[0] and written[0] == written[1]
    assert (world.steps, world.text) == (0, impel.World(scene).text)


def test_a_bad_request_leaves_the_old_file():
    Path("old.gif").write_text("old")
    world = impel.World("flock")
    for name, options, message in [
        ("old.gif", {"fps": 200}, "at most"),
        ("old.gif", {"size": (1, 2, 3)}, "a width and a height"),
        ("old.gif", {"plot": ["nothing"]}, "nothing"),
        ("new.jpg", {}, "cannot tell what to write"),
        ("no/new.png", {}, "no such folder"),
        ("new.wav", {}, "has no sound"),
    ]:
        with pytest.raises(impel.ImpelError, match=message):
            world.render(name, **options)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("old.gif", "old")]


def test_it_does_not_write_over_a_file_that_the_scene_reads():
    Path("map.svg").write_text("<svg><path d='M0 0h9v9'/></svg>")
    with pytest.raises(impel.ImpelError, match="is an input"):
        impel.World({"wall": [{"svg": "map.svg"}]}).render("map.svg")


def test_silence_gets_a_warning():
    with pytest.warns(impel.ImpelWarning, match="no note was played"):
        impel.World({"sound": {"speeds": [0, 1]}}).render("quiet.wav", seconds=0.1)


def test_a_notebook_gets_a_picture_and_a_film_with_safe_words():
    world = impel.World("cradle", {"description": '"><script>'})
    assert world._repr_png_().startswith(b"\x89PNG")
    page = world.play(0.2, size=(80, 45))._repr_html_()
    assert "<script>" not in page and "&lt;script&gt;" in page
    assert base64.b64decode(re.search('base64,([^"]*)', page)[1]).startswith(b"GIF89a")


def test_a_chart_has_the_curves_of_the_steps_so_far():
    scene = {
        "view": {"min": [0, 0], "max": [1, 1], "plot": [{"lines": ["sin(t)"]}]},
        "body": [{"fixed": True}],
    }
    world = impel.World(scene)
    world.render("run.png", seconds=5)
    world.step(seconds=5)
    assert world._repr_png_() == Path("run.png").read_bytes()
