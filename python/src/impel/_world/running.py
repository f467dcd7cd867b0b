"""Taking steps, and recording them."""

import sys
import threading
from concurrent.futures import CancelledError
from contextvars import ContextVar
from numbers import Integral

from .._errors import ImpelError
from .._native import Recorder
from .._recording import Recording
from .._types import Tick
from .forces import Forces

# Only the main thread hears Ctrl-C. This is how a sweep passes it on to the threads of its runs.
CANCELLED: ContextVar[threading.Event | None] = ContextVar("cancelled", default=None)


class Running(Forces):
    def step(
        self, steps: int | None = None, *, seconds: float | None = None, until: str | None = None
    ) -> None:
        """Takes one step, or so many, or those of some `seconds`.

        With `until`, a formula of the measures, it stops after the first step that makes that true;
        if it has no length, it runs until then. Other threads go on meanwhile, and Ctrl-C stops it
        between two steps. A step that would blow up is refused.

        >>> world.step(seconds=60, until="inside == 0")
        """
        if steps is None and seconds is None:
            self._run(1 if until is None else sys.maxsize, until)
        else:
            self._run(self._engine.length(steps, seconds), until)

    def advance(self, seconds: float) -> Tick:
        """For a loop in real time: takes the steps that fall due in a frame of `seconds`.

        It keeps what is left over for the next frame, and takes at most a quarter of a second's
        worth. To run for longer, call `step(seconds=...)`.
        """
        steps, skipped = self._engine.begin_frame(seconds)
        self._run(steps, None)
        return Tick(steps=steps, skipped=skipped)

    def record(
        self,
        steps: int | None = None,
        *,
        seconds: float | None = None,
        every: int = 1,
        group: str | None = None,
        until: str | None = None,
    ) -> Recording:
        """Runs on as `step` does, by default for 10 seconds, and keeps the states and the measures.

        It keeps the present, then each step that is a multiple of `every` later, and the last.

        >>> run = world.record(seconds=5, every=6, group="birds")
        >>> run.positions.shape, run.to_pandas()
        """
        if not isinstance(every, Integral) or every < 1:
            raise ImpelError(f"every: expected a whole number of steps, from 1, not {every!r}")
        is_open_ended = until is not None and steps is None and seconds is None
        left = sys.maxsize if is_open_ended else self._engine.length(steps, seconds)
        recorder = Recorder(self._engine, group, 1 if until else left / every + 1)
        frame_rate = self.rate / every
        moments: list[tuple[int, float, dict[str, float]]] = []
        is_met = False
        while True:
            recorder.add(self._engine)
            moments.append((self.steps, self.time, self.measures()))
            if is_met or left <= 0:
                return Recording(recorder.take(), moments, frame_rate)
            is_met = self._run(min(every, left), until, is_first=len(moments) == 1)
            left -= int(every)

    def _run(self, steps: int, until: str | None, *, is_first: bool = True) -> bool:
        """Says whether `until` became true. Python hears Ctrl-C between the engine's slices."""
        is_met = False
        while steps > 0 and not is_met:
            if (cancelled := CANCELLED.get()) and cancelled.is_set():
                raise CancelledError
            forces = self._sum_of_forces if self._forces else None
            taken, is_met = self._engine.run(steps, until, is_first, forces, self._threads)
            steps -= taken
            is_first = False
        return is_met
