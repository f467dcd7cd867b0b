"""Questions about where things are."""

from .._types import BodyKey, Found, Ids, Near, Route, Selection, Vector
from .core import Core


class Queries(Core):
    """A search may be kept to a `group` and within a `range`, and may `skip` one body."""

    def nearest(
        self,
        point: Vector,
        *,
        group: Selection | None = None,
        range: float | None = None,
        skip: BodyKey | None = None,
    ) -> Near | None:
        """The body whose surface is nearest to a point. A tie goes to the lower id."""
        return next(iter(self.k_nearest(point, 1, group=group, range=range, skip=skip)), None)

    def k_nearest(
        self,
        point: Vector,
        count: int,
        *,
        group: Selection | None = None,
        range: float | None = None,
        skip: BodyKey | None = None,
    ) -> list[Near]:
        """Up to `count` bodies, the nearest first."""
        found = self._engine.nearest(point, count, {"group": group, "range": range, "skip": skip})
        return [Near(id=id, distance=distance) for id, distance in found]

    def within_ball(
        self,
        center: Vector,
        radius: float,
        *,
        group: Selection | None = None,
        range: float | None = None,
        skip: BodyKey | None = None,
    ) -> Ids:
        """The ids of the bodies of which any part is in a ball, rising."""
        filter = {"group": group, "range": range, "skip": skip}
        return self._engine.within_ball(center, radius, filter)

    def within_box(
        self,
        corner: Vector,
        opposite: Vector,
        *,
        group: Selection | None = None,
        range: float | None = None,
        skip: BodyKey | None = None,
    ) -> Ids:
        """The ids of the bodies of which any part is in the box between two corners, rising."""
        filter = {"group": group, "range": range, "skip": skip}
        return self._engine.within_box(corner, opposite, filter)

    def cast(
        self,
        origin: Vector,
        direction: Vector,
        *,
        group: Selection | None = None,
        range: float | None = None,
        skip: BodyKey | None = None,
        radius: float = 0.0,
        cast_by: BodyKey | None = None,
        past_bodies: bool = False,
        wrapping: bool = False,
    ) -> Found | None:
        """The first body, wall or bound that a ray meets, or a ball of some `radius` along it.

        It passes through the body that it is `cast_by`, and whatever that body would. With
        `past_bodies` it meets only walls and bounds, and with `wrapping` it goes on through
        bounds that wrap.
        """
        filter = {"group": group, "range": range, "skip": skip}
        ray = {"radius": radius, "cast_by": cast_by, "past_bodies": past_bodies}
        return self._engine.cast(origin, direction, {**filter, **ray, "wrapping": wrapping})

    def touching(self, body: BodyKey) -> list[Found]:
        """The walls, bounds and bodies that a body is touching. Each `normal` points at it."""
        return self._engine.touching(body)

    def route(self, start: Vector, end: Vector, radius: float = 0.0) -> Route:
        """2D only: the shortest way for a disc between two points, round every solid wall."""
        return self._engine.route(start, end, radius)

    def route_of(self, body: BodyKey) -> Route | None:
        """The route that `navigate` is taking a body along, if it has a goal."""
        return self._engine.route_of(body)

    def tension(self, spring: int) -> float:
        """The present force of a spring or a rod: positive for a pull, and negative for a push."""
        return self._engine.tension(spring)
