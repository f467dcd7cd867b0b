"""`World`: making, copying and storing one. Its other methods are in the files beside this."""

import copy
import warnings
from collections.abc import Container, Mapping
from dataclasses import replace
from typing import Any

from .._errors import ImpelError, ImpelWarning, refusal
from .._native import Engine
from .._source import Source, files_in, source_of
from .._types import Scene, Table
from .core import Force, is_value
from .edits import Edits
from .pictures import Pictures
from .queries import Queries

# A pickle in this format must open in every later release.
PICKLE_FORMAT = 1


class World(Edits, Queries, Pictures):
    """Bodies, and everything that moves them.

    The same scene gives the same bits as the command line. A method that raises an `ImpelError`
    has changed nothing, though steps that were taken before a failed one stay taken.

    Args:
        scene: The name of a built-in scene; the path of a scene, a snapshot or a replay; TOML
            text; or a dict with the same tables and keys. With none, the world is empty.
        settings: Values by path, such as `{"world.seed": 7}`, as `impel run --set` takes them.
        files: The contents of data files that the scene names. Any others are read from the
            scene's folder, or else from the working folder.
        name: What errors call the scene.
        threads: How many threads may share a step; by default, one for each core.
    """

    def __init__(
        self,
        scene: Scene = "",
        settings: Table | None = None,
        *,
        files: Mapping[str, str | bytes] | None = None,
        name: str | None = None,
        threads: int | None = None,
    ) -> None:
        self._hold(load(source_of(scene, name, files), settings or {}), {}, threads)
        for _, warning in self._opening_warnings(settings or {}):
            warnings.warn(warning, ImpelWarning, stacklevel=2)

    @classmethod
    def from_snapshot(cls, snapshot: bytes) -> "World":
        """The world of a `snapshot`, from this package, from Rust or from `impel run --save`."""
        # Under this name, bytes that are no snapshot are refused and not read as text.
        return cls(bytes(memoryview(snapshot)), name="world.snapshot")

    @classmethod
    def _holding(cls, engine: Engine, forces: dict[str, Force], threads: int | None) -> "World":
        world = cls.__new__(cls)
        world._hold(engine, forces, threads)
        return world

    def _opening_warnings(self, doubted: Container[str]) -> list[tuple[str | None, str]]:
        """A value that the scene does not use may be for Python, unless its path is `doubted`."""
        return [
            (path, warning)
            for path, warning in self._engine.warnings()
            if not is_value(path) or (path or "") in doubted
        ]

    def __repr__(self) -> str:
        title = self.get("title")
        called = f" {title!r}" if title else ""
        return f"<impel.World{called} of {self.body_count} bodies, at {self.time:g} s>"

    def save(self) -> str:
        """The world as it is now, as scene text that resumes bit for bit."""
        self._refuse_python_forces()
        return self._engine.save()

    def snapshot(self) -> bytes:
        """The same as bytes, which are far fewer and quicker. See `from_snapshot`."""
        self._refuse_python_forces()
        return self._engine.snapshot()

    def _refuse_python_forces(self) -> None:
        for name in self._forces:
            raise refusal(
                f"cannot save the force `{name}`: it is a Python function",
                f'pickle the world, or first call `remove("force.{name}")`',
            )

    def clone(self) -> "World":
        """A copy that continues bit for bit. `copy.copy`, `copy.deepcopy` and `pickle` work too."""
        return self.__copy__()

    def __copy__(self) -> "World":
        twin = self._holding(self._engine.copy(), self._forces, self.threads)
        twin.__dict__ = self.__dict__ | twin.__dict__
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> "World":
        twin = memo[id(self)] = self.__copy__()
        twin.__dict__.update(copy.deepcopy(self._own_attributes(), memo))
        twin._forces = copy.deepcopy(self._forces, memo)
        return twin

    def __getstate__(self) -> dict[str, Any]:
        source, world = self._engine.pack()
        return {
            "format": PICKLE_FORMAT,
            "source": {key: source[key] for key in ("name", "text", "files")},
            "world": world,
            "forces": {name: tuple(force) for name, force in self._forces.items()},
            "threads": self.threads,
            "attributes": self._own_attributes(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] > PICKLE_FORMAT:
            message = f"this pickle is in format {state['format']}, and this impel reads"
            raise refusal(f"{message} {PICKLE_FORMAT}", "update impel")
        engine = Engine.unpack(Source(**state["source"], folder=None), state["world"])
        forces = {name: Force(*force) for name, force in state["forces"].items()}
        self._hold(engine, forces, state["threads"])
        self.__dict__.update(state["attributes"])

    def _own_attributes(self) -> dict[str, Any]:
        """What a subclass, or the program, has added."""
        held = ("_engine", "_forces", "_threads")
        return {name: value for name, value in self.__dict__.items() if name not in held}


def load(source: Source, settings: Table) -> Engine:
    """Starts a scene with some values set by path."""
    if not isinstance(settings, Mapping):
        raise ImpelError(f"settings: expected a dict by path, not {type(settings).__name__}")
    source = replace(source, files=source.files | files_in(settings))
    return Engine(source, list(settings.items()))
