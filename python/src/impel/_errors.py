"""What impel raises, and what it warns of."""

from typing import NamedTuple


class Place(NamedTuple):
    """A position in a scene or in a data file. Lines and columns count from 1."""

    file: str
    line: int
    column: int


class ImpelError(ValueError):
    """Why something was refused, in the command line's words."""

    help: str | None
    """The suggested fix."""
    path: str | None
    """The path of the scene's value that is wrong, such as `force.flock.radius`."""
    place: Place | None
    """Where that value is."""

    def __init__(
        self,
        message: str,
        help: str | None = None,
        path: str | None = None,
        place: tuple[str, int, int] | None = None,
    ) -> None:
        super().__init__(message)
        self.help = help
        self.path = path
        self.place = Place(*place) if place else None


class ImpelWarning(UserWarning):
    """Something that is legal but will misbehave, or input that was passed over."""


def refusal(message: str, help: str) -> ImpelError:
    """An error with a suggested fix, laid out as the engine's own are."""
    return ImpelError(f"{message}\n = help: {help}", help)
