"""From whatever stands for a scene, to its text and its files."""

import hashlib
import os
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from . import _native
from ._errors import ImpelError, ImpelWarning
from ._types import Path, Scene

# The engine refuses anything that is nested more deeply, so a walk need go no further.
NESTING = 64


@dataclass(frozen=True)
class Source:
    """A scene's text, the data files that are in memory, and the folder that has any others."""

    name: str
    text: str
    files: dict[str, bytes]
    folder: Path | None


class DataFile(str):
    """The name of a data file that exists only in memory. It brings its contents with it."""

    contents: bytes
    dimensions: int | None
    """For points, how many numbers each has."""

    @classmethod
    def of(cls, text: str, stem: str, extension: str, dimensions: int | None = None) -> "DataFile":
        """Its name comes from its contents, so no two files can clash."""
        contents = text.encode()
        file = cls(f"{stem}-{hashlib.sha256(contents).hexdigest()[:16]}.{extension}")
        file.contents = contents
        file.dimensions = dimensions
        return file


def gallery() -> list[str]:
    """The names of the built-in scenes."""
    return _native.gallery()


def texts_in(value: object, depth: int = 0) -> Iterator[str]:
    """Each text or path in some plain data."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, os.PathLike):
        yield str(value)
    elif isinstance(value, Mapping | list | tuple) and depth <= NESTING:
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from texts_in(item, depth + 1)


def files_in(value: object, dimensions: object = None) -> dict[str, bytes]:
    """The contents of each `DataFile` in some plain data, for a world of so many `dimensions`."""
    files = [text for text in texts_in(value) if isinstance(text, DataFile)]
    for file in files:
        # A table's reader would drop a third column, or fill it with zeros.
        if dimensions and file.dimensions not in (None, dimensions):
            raise ImpelError(
                f"positions: expected {dimensions} numbers for each point, not {file.dimensions}"
            )
    return {str(file): file.contents for file in files}


def source_of(
    scene: Scene, name: str | None = None, files: Mapping[str, str | bytes] | None = None
) -> Source:
    """Reads a scene. One that has no file of its own finds its data from the working folder."""
    if isinstance(scene, os.PathLike) or (isinstance(scene, str) and not is_toml(scene)):
        source = Source(**_native.find_scene(os.path.expanduser(scene)))
        if not source.text.strip():
            warnings.warn(f"`{source.name}` is empty", ImpelWarning, stacklevel=3)
    elif isinstance(scene, bytes | bytearray | memoryview):
        source = replace(Source(**_native.read_bytes(name or "scene", bytes(scene))), folder="")
    elif isinstance(scene, str):
        source = Source("scene", scene, {}, "")
    else:
        text = _native.scene_text(scene)
        world = scene.get("world")
        dimensions = world.get("dimensions") if isinstance(world, Mapping) else None
        source = Source("scene", text, files_in(scene, dimensions or 2), "")
    given = {os.fspath(file): bytes_of(file, data) for file, data in (files or {}).items()}
    # The working folder may change while the world runs.
    folder = None if source.folder is None else os.path.abspath(source.folder)
    return Source(name or source.name, source.text, source.files | given, folder)


def is_toml(scene: str) -> bool:
    """Whether some text is a scene itself, and not the name of one."""
    if "\n" in scene or not scene.strip():
        return True
    is_name = os.path.exists(scene) or scene.endswith((".toml", ".snapshot", ".replay"))
    return not is_name and ("=" in scene or scene.lstrip().startswith(("[", "#")))


def bytes_of(name: str, contents: object) -> bytes:
    if isinstance(contents, str):
        return contents.encode()
    if isinstance(contents, bytes | bytearray | memoryview):
        return bytes(contents)
    raise ImpelError(f"files: expected text or bytes for `{name}`, not {type(contents).__name__}")
