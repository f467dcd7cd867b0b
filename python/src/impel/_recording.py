"""A run as arrays and tables."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import ImpelError
from ._types import Floats, Ids


class Recording:
    """What `World.record` kept: a frame for each recorded step."""

    steps: Ids
    """The step of each frame."""
    times: NDArray[np.float64]
    """The time of each frame, in seconds."""
    measures: dict[str, NDArray[np.float64]]
    """Each measure and value, with a number for each frame."""
    frame_rate: float
    """Frames in a second."""

    def __init__(
        self,
        columns: dict[str, Any],
        moments: list[tuple[int, float, dict[str, float]]],
        frame_rate: float,
    ) -> None:
        steps, times, measures = zip(*moments, strict=True)
        self.steps = np.array(steps, np.int64)
        self.times = np.array(times, np.float64)
        self.measures = {
            name: np.array([frame.get(name, np.nan) for frame in measures]) for name in measures[-1]
        }
        self.frame_rate = frame_rate
        self._columns = columns
        self._frames = np.repeat(np.arange(len(moments)), columns["counts"])
        self._motions: Floats = columns["motions"].reshape(-1, len(columns["motion_names"]))
        self._dimensions = 3 if "z" in columns["motion_names"] else 2

    def __len__(self) -> int:
        return len(self.steps)

    def __repr__(self) -> str:
        return f"<impel.Recording of {len(self)} frames and {len(self._frames)} rows>"

    @cached_property
    def ids(self) -> Ids:
        """The id of each body that is in any frame, rising."""
        return np.unique(np.asarray(self._columns["ids"], np.int64))

    @cached_property
    def positions(self) -> Floats:
        """By frame, by body as in `ids`, and by axis. It is NaN where a body was not there."""
        return self._by_frame(0)

    @cached_property
    def velocities(self) -> Floats:
        """Laid out as `positions` are."""
        return self._by_frame(self._dimensions)

    @cached_property
    def table(self) -> dict[str, NDArray[Any]]:
        """Columns with a row for each body in each frame: `frame`, and those of `impel run`."""

        def spelled(column: str) -> NDArray[Any]:
            texts, codes = self._columns[column]
            spelling: NDArray[Any] = np.array(texts, object)[codes]
            return spelling

        return {
            "frame": self._frames,
            "step": self.steps[self._frames],
            "time": self.times[self._frames],
            "id": self._columns["ids"],
            "name": spelled("names"),
            "group": spelled("groups"),
            **dict(zip(self._columns["motion_names"], self._motions.T, strict=True)),
        }

    def to_pandas(self) -> Any:
        """The `table` as a `pandas.DataFrame`."""
        import pandas

        return pandas.DataFrame(self.table)

    def to_pedpy(self) -> Any:
        """The run as a `pedpy.TrajectoryData`. It leaves out a last frame that came early."""
        import pandas
        import pedpy

        if self._dimensions != 2:
            raise ImpelError("PedPy needs a world of 2 dimensions")
        gaps = np.diff(self.steps)
        is_last_early = len(gaps) > 1 and gaps[-1] != gaps[0]
        x, y = self._motions[:, :2].T.astype(np.float64)
        rows = pandas.DataFrame({"id": self._columns["ids"], "frame": self._frames, "x": x, "y": y})
        rows = rows[rows["frame"] < len(self) - is_last_early]
        return pedpy.TrajectoryData(data=rows, frame_rate=self.frame_rate)

    def _by_frame(self, first_column: int) -> Floats:
        dense = np.full((len(self), len(self.ids), self._dimensions), np.nan, np.float32)
        bodies = np.searchsorted(self.ids, self._columns["ids"])
        dense[self._frames, bodies] = self._motions[:, first_column:][:, : self._dimensions]
        return dense
