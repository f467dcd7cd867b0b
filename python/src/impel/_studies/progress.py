"""A progress bar on standard error, for a terminal or a notebook."""

import sys
import time

# Work that ends sooner than this, in seconds, shows no bar.
PATIENCE = 0.4
# A notebook or a log keeps every redrawing, so there are at most this many a second.
REDRAWS = 4
WIDTH = 24


class Progress:
    """Counts runs towards a total."""

    def __init__(self, total: int, is_shown: bool) -> None:
        self.total = total
        self.done = 0
        self.failed = 0
        self._is_shown = is_shown and sys.stderr is not None
        self._started = time.monotonic()
        self._due = self._started + PATIENCE
        self._line = ""

    def count(self, has_failed: bool) -> None:
        self.done += 1
        self.failed += has_failed

    def show(self) -> None:
        """Draws it, if that is due."""
        if self._is_shown and time.monotonic() >= self._due:
            self._due = time.monotonic() + 1 / REDRAWS
            self._draw()

    def close(self) -> None:
        if self._line:
            self._draw()
            print(file=sys.stderr)

    def _draw(self) -> None:
        bar = "#" * (WIDTH * self.done // self.total)
        line = f"[{bar:{WIDTH}}] {self.done}/{self.total} runs"
        if self.failed:
            line += f", {self.failed} failed"
        if 0 < self.done < self.total:
            left = (time.monotonic() - self._started) * (self.total / self.done - 1)
            line += f", {left:.0f} s left"
        if line != self._line:
            print(f"\r{line:{len(self._line)}}", end="", file=sys.stderr, flush=True)
            self._line = line
