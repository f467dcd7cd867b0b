//! Takes each body along its route, one leg at a time.
//!
//! `routes` finds the ways. Here, `planning` decides who asks it for what in each step, `journey` is
//! what a body remembers of its answer, `pilot` turns that into a wish, and `jams` prices the crowds.

mod jams;
mod journey;
mod pilot;
mod planning;
mod wayfinder;

use super::goals::own_goal::{aimless, goal_constructors, require_speed};
use crate::exec::precompiled;
use crate::forces::{Caution, WallCare};
use crate::{Batch, Error, Force, Params, Region, Result, Role, Route, Target, Warning};
use wayfinder::{Wayfinder, Workbench};

/// The most regions that one force may price. Each adds up to 64 places at which a route may bend.
const MOST_COSTS: usize = 4096;

/// Ground that costs more or less to cross.
///
/// ```
/// use impel::forces::{Cost, Navigate};
/// use impel::Region;
///
/// let swamp = Cost::new(Region::round([5.0, 0.0], 2.0), 4.0);
/// let navigate = Navigate::new([10.0, 0.0]).costs([swamp]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Params)]
pub struct Cost<const D: usize> {
    /// Where it is.
    region: Region<D>,
    /// For each unit of length. Plain ground costs 1, so a swamp may cost 4, and a road 0.5.
    #[param(range = between(0.01, 1000.0))]
    cost: f32,
}

behaviour! {
    /// 2D only: takes the quickest route round the walls, through gaps that the body fits, and stops as
    /// `arrive` does. With no route, it waits as near as it can get.
    ///
    /// ```
    /// use impel::forces::Navigate;
    /// use impel::{Body, Wall, World2};
    ///
    /// let mut world = World2::new();
    /// world.add_wall(Wall::polyline([[-2.0, 3.0], [2.0, 3.0], [2.0, -4.0], [-2.0, -4.0]]))?;
    /// let agent = world.add_body(Body::new().radius(0.3).max_speed(5.0).max_force(20.0))?;
    /// world.add_force(Navigate::new([8.0, 0.0]))?;
    /// (0..400).try_for_each(|_| world.step())?;
    /// assert!((world.body(agent).unwrap().position() - [8.0, 0.0].into()).length() < 0.01);
    /// # Ok::<(), impel::Error>(())
    /// ```
    #[param(constructor = untargeted, check = Self::check_costs)]
    Navigate<const D: usize> {
        /// Where it goes; by default, each body's own `goal`. `nearest` goes by the time of the route.
        target: Option<Target<D>>,
        /// The distance that counts as arrival. Touching the target always does.
        #[param(default = 0.0, unit = "length", range = LENGTH)]
        within: f32,
        /// Whether a body is removed when it arrives.
        #[param(default = false)]
        leave: bool,
        /// How much it minds being held up in a crowd: at 1 it goes by the time that is lost, and at 0
        /// by distance alone.
        #[param(default = 1.0, range = between(0.0, 10.0))]
        crowding: f32,
        /// Regions that cost more or less to cross. They change its route, and not its speed.
        #[param(default)]
        costs: Vec<Cost<D>>,
    }
}

goal_constructors!(Navigate);

impl<const D: usize> Force<D> for Navigate<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        apply(self, batch);
    }

    fn caution(&self) -> Option<Caution<'_>> {
        Some(Caution { walls: Some(WallCare::Brake), ..Caution::NONE })
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        if D != 2 {
            let help = "in 3D, use `arrive` or `follow_path`, with `avoid_walls`";
            return Err(Error::invalid("`navigate` finds routes only in 2D")
                .with_help(help)
                .at("kind"));
        }
        require_speed(batch, self.target.as_ref())
    }

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        Vec::from_iter(aimless(batch, self.target.as_ref()))
    }
}

precompiled! {
    fn apply<const D: usize>(force: &Navigate<D>, batch: &mut Batch<'_, D>) {
        if D == 2 {
            force.steer(batch);
        }
    }
}

impl<const D: usize> Navigate<D> {
    fn steer(&self, batch: &mut Batch<'_, D>) {
        let context = batch.context();
        let mut journeys = std::mem::take(&mut batch.output.journeys);
        batch.notes.journeys.recall(context.bodies, batch.rows, &mut journeys);
        batch.with_scratch(|batch, bench: &mut Workbench<D>| {
            if self.crowding > 0.0 {
                batch.output.jams = jams::census(batch, &journeys);
            }
            let finder = Wayfinder::new(self, batch, bench);
            planning::plan(&finder, batch, &mut journeys);
            batch.expect_ends();
            let rows = batch.rows;
            batch.request_in_pieces(self.response, &mut journeys, &|piece, journeys, requests| {
                pilot::steer(&finder, (rows, piece.start), journeys, requests);
            });
        });
        batch.output.journeys = journeys;
    }

    /// The route that the body in `row` is on, or is about to set out on.
    pub(crate) fn route_of(&self, batch: &Batch<'_, D>, row: usize) -> Option<Route<D>> {
        let body = batch.context.view(row);
        batch.rows.position(row).filter(|_| D == 2 && !body.is_fixed())?;
        let journey = batch.notes.journeys.get(body.id()).into();
        planning::route(&Wayfinder::new(self, batch, &mut Workbench::default()), body, journey)
    }

    fn check_costs(&self) -> Result<()> {
        if self.costs.len() > MOST_COSTS {
            return Err(
                Error::invalid(format!("may have at most {MOST_COSTS} regions")).at("costs")
            );
        }
        match self.costs.iter().position(|cost| cost.region.fade.is_some()) {
            Some(at) => Err(Error::invalid("a cost has no soft edge")
                .at("fade")
                .at("region")
                .at(at)
                .at("costs")),
            None => Ok(()),
        }
    }
}
