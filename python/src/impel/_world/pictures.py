"""Pictures, films and sound, in files and in notebooks."""

import base64
import copy
import html
import pathlib
import tempfile
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from .._errors import ImpelError, ImpelWarning
from .._types import Path
from .running import Running

# A film is stored in the notebook, so it is short and small unless more is asked for.
CLIP_SECONDS = 4.0
CLIP_SIZE = (640, 360)
PLAYERS = {
    "gif": '<img alt="{words}" src="data:image/gif;base64,{data}">',
    "mp4": '<video controls aria-label="{words}" src="data:video/mp4;base64,{data}"></video>',
    "wav": '<audio controls aria-label="{words}" src="data:audio/wav;base64,{data}"></audio>',
}


@dataclass(frozen=True)
class Clip:
    """A film or a sound, which plays when it is the value of a notebook's cell."""

    format: str
    data: bytes = field(repr=False)
    description: str = field(repr=False)

    def _repr_html_(self) -> str:
        data = base64.b64encode(self.data).decode()
        return PLAYERS[self.format].format(words=html.escape(self.description), data=data)


class Pictures(Running):
    def render(
        self,
        path: Path,
        *,
        seconds: float | None = None,
        steps: int | None = None,
        skip: float = 0.0,
        size: tuple[int, int] | None = None,
        fps: float | None = None,
        still: bool = False,
        plot: Sequence[str] | str = (),
    ) -> None:
        """Writes what `impel render` writes, from a copy: this world does not move.

        Args:
            path: A `.png` or `.svg` of the last step; a `.gif`, `.mp4`, `.wav` or `.mid` of the
                run; or numbered frames, as in `frame-%04d.png`. Only an MP4 needs `ffmpeg`.
            seconds, steps: How long to run. With neither, a picture is of the present, and
                anything else lasts 10 seconds.
            skip: Seconds to run before the output starts.
            size: The width and height in pixels; by default, the scene's `view.size`.
            fps: Frames for each second of a film: by default 25 for a GIF, and otherwise 60.
            still: For reduced motion: arrows show where things are heading, with no trails.
            plot: The names of measures to draw over time, in one chart.
        """
        twin = copy.copy(self)
        if plot:
            lines = [name.strip() for name in plot.split(",")] if isinstance(plot, str) else plot
            twin._engine.set("view.plot", [{"lines": lines}], {}, False)
        options: dict[str, object] = {"seconds": seconds, "steps": steps, "skip": skip}
        options |= {"size": size, "fps": fps, "still": still}
        for warning in twin._engine.render(pathlib.Path(path).expanduser(), options, twin.step):
            warnings.warn(warning, ImpelWarning, stacklevel=2)

    def play(
        self,
        seconds: float = CLIP_SECONDS,
        *,
        format: Literal["gif", "mp4", "wav"] = "gif",
        **options: Any,
    ) -> Clip:
        """The next few seconds, for a notebook to play. It takes the options of `render`.

        A GIF is silent, a WAV is the sound alone, and an MP4 has both but needs `ffmpeg`.
        """
        if format not in PLAYERS:
            raise ImpelError(f"format: expected one of {', '.join(PLAYERS)}, not {format!r}")
        length = {} if "steps" in options else {"seconds": seconds}
        size = {} if format == "wav" else {"size": CLIP_SIZE}
        return Clip(format, self._rendered(format, **length | size | options), self.describe())

    def describe(self) -> str:
        """What a picture of it shows, in sentences, for someone who cannot see that."""
        return self._engine.alt_text()

    def _repr_png_(self) -> bytes:
        return self._rendered("png")

    def _rendered(self, extension: str, **options: Any) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, f"world.{extension}")
            self.render(path, **options)
            return path.read_bytes()
