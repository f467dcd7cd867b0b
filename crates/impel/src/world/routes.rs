//! Asking for routes, without moving any body.

use std::sync::Arc;

use super::World;
use super::bodies::coordinates;
use crate::exec::precompiled;
use crate::forces::Navigate;
use crate::params::{Interval, ParamType};
use crate::routes::{GoalKey, Point, Request};
use crate::step::Runner;
use crate::{BodyId, Error, Result, Route, Vector};

impl<const D: usize> World<D> {
    /// 2D only: the shortest way for a disc between two points, round every solid wall and within any
    /// solid bounds. If there is none, it is the way to the nearest place that the disc can reach.
    ///
    /// Further routes to the same point, for the same radius, share most of the work.
    pub fn route(
        &self,
        from: impl Into<Vector<D>>,
        to: impl Into<Vector<D>>,
        radius: f32,
    ) -> Result<Route<D>> {
        if D != 2 {
            return Err(Error::invalid("routes are found only in 2D"));
        }
        let ends = [coordinates(from.into(), "from")?, coordinates(to.into(), "to")?];
        radius.check(Interval::LENGTH).map_err(|error| error.at("radius"))?;
        Ok(route(self, ends[0].resize(), ends[1].resize(), radius).resized())
    }

    /// The route that `navigate` is taking a body along, or is about to. It allows for that force's
    /// costs and crowds, and only for the walls that stop this body.
    pub fn route_of(&self, id: BodyId) -> Option<Route<D>> {
        route_of(&self.tidied(), id)
    }
}

precompiled! {
    fn route<const D: usize>(world: &World<D>, start: Vector<2>, goal: Vector<2>, radius: f32) -> Route<2> {
        let space = world.scenery.space().flat();
        let (start, goal) = (Point::from(space.wrapped(start)), space.wrapped(goal));
        let context = world.context();
        let mut atlas = context.routes();
        let traveller = atlas.traveller(&world.scenery, None, radius, &[]);
        let from = atlas.freed(traveller, start);
        let tolls = Arc::default();
        let mut end = goal;
        for is_complete in [true, false] {
            let request = Request { asker: 0, key: GoalKey::point(end), goals: &[end.into()], tolls: &tolls };
            let mut planner = atlas.planner(traveller, request);
            if let Some((first, _)) = planner.first_leg(from) {
                return Route::along(&mut planner, [start, from], first, is_complete);
            }
            end = atlas.refuge(traveller, from, goal.into());
        }
        Route::nowhere(start)
    }
}

precompiled! {
    fn route_of<const D: usize>(world: &World<D>, id: BodyId) -> Option<Route<D>> {
        let row = world.bodies.row(id).filter(|_| D == 2)?;
        let mut slots = world.forces.slots.iter().filter(|slot| slot.applied.is_enabled());
        slots.find_map(|slot| {
            let force = slot.applied.downcast_ref::<Navigate<D>>()?;
            force.route_of(&Runner::default().batch(world.context(), &slot.applied, &slot.notes), row)
        })
    }
}
