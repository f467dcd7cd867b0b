//! What all the sweeps of a substep share.

use fearless_simd::Level;

use super::clearance::Clearance;
use super::state::{StateColumns, Sweep};
use super::travel::launch;
use crate::bodies::Bodies;
use crate::collision::edge::Edge;
use crate::collision::geometry::{Gap, Pose};
use crate::collision::walls::{Index, Placed};
use crate::collision::{Scenery, WallGauge};
use crate::math::{Precise, Space};
use crate::solver::{Motion, Substep};
use crate::{BodyId, Settings, Vector};

/// Times are from the substep's start.
#[derive(Clone, Copy)]
pub(crate) struct SweepContext<'a, const D: usize> {
    pub(in crate::collision) bodies: &'a Bodies<D>,
    pub(in crate::collision) walls: &'a [Placed<D>],
    pub(in crate::collision) index: &'a Index<D>,
    pub(in crate::collision) clearance: &'a Clearance<D>,
    pub(in crate::collision) gauge: &'a WallGauge,
    pub(in crate::collision) edge: Option<Edge<D>>,
    pub(in crate::collision) has_surfaces: bool,
    pub(in crate::collision) hit_speed: f64,
    pub space: Space<D>,
    pub level: Level,
    pub substep: Substep,
    /// The length of the drift, and of the whole step.
    pub(in crate::collision) h: f64,
    pub(in crate::collision) dt: f64,
    step_start: f64,
}

impl<'a, const D: usize> SweepContext<'a, D> {
    /// For a whole step from `time`.
    pub fn new(
        bodies: &'a Bodies<D>,
        scenery: &'a Scenery<D>,
        clearance: &'a Clearance<D>,
        settings: &Settings,
        level: Level,
        time: f64,
    ) -> Self {
        let dt = settings.dt();
        let substep = Substep::whole(time, dt, 1, 0);
        Self {
            bodies,
            walls: &scenery.walls.list,
            index: scenery.walls.index(dt),
            clearance,
            gauge: &scenery.gauge,
            edge: scenery.bounds().map(Edge::of),
            has_surfaces: scenery.has_surfaces(),
            hit_speed: settings.hit_speed.into(),
            space: scenery.space(),
            level,
            substep,
            h: substep.h.into(),
            dt,
            step_start: time,
        }
    }

    /// Makes it the context of one substep of that step.
    #[inline]
    pub fn enter(&mut self, substep: Substep) {
        self.substep = substep;
        self.h = substep.h.into();
    }

    #[inline(always)]
    pub(in crate::collision) fn id(&self, sweep: &Sweep<D>) -> BodyId {
        self.bodies.id[sweep.row]
    }

    #[inline(always)]
    pub(in crate::collision) fn pose(&self, placed: &Placed<D>, time: f64) -> Pose<D> {
        if !placed.pose.is_moving() {
            placed.pose
        } else if self.substep.is_last && time == self.h {
            // As rounded, so that a body is in the same place on the wall when the next step starts.
            placed.next_pose(self.dt)
        } else {
            placed.pose.after(self.substep.start - self.step_start + time)
        }
    }

    /// How a point stands, at `time` in the drift, to a piece of the wall at a place, or with none to a side
    /// of the bounds. Also the velocity of the surface there.
    #[inline]
    pub fn gap_to(
        &self,
        wall: Option<u32>,
        piece: u32,
        point: Precise<D>,
        time: f64,
    ) -> (Gap<D>, Precise<D>) {
        let Some(placed) = wall.map(|place| &self.walls[place as usize]) else {
            let gap = self.edge.as_ref().map(|edge| edge.gap(piece as usize, point));
            return (gap.unwrap_or_default(), Precise::ZERO);
        };
        let pose = self.pose(placed, time);
        let gap = pose.gap_out(placed.shape.pieces[piece as usize].gap(pose.point_in(point)));
        (gap, pose.velocity_at(point - gap.normal * gap.distance))
    }

    /// The way that the body at a place can move along its rail.
    pub fn rail_tangent(&self, motion: &mut Motion<D>, place: usize) -> Vector<D> {
        let (columns, rows) = StateColumns::of(motion);
        let bead = launch(self, &columns, place, rows.get(place)).bead;
        bead.map_or(Vector::ZERO, |bead| bead.tangent.narrow())
    }

    /// Whether a wall stops this body. A shape whose centre is outside it has no core to stop.
    #[inline(always)]
    pub(in crate::collision) fn stops(&self, placed: &Placed<D>, sweep: &Sweep<D>) -> bool {
        placed.is_solid()
            && placed.applies_to(self.bodies, sweep.row)
            && (sweep.radius > 0.0 || !self.bodies.traits[sweep.row].is_shape())
    }

    /// The bounds, if they hold this body in.
    #[inline(always)]
    pub(in crate::collision) fn solid_edge(&self, sweep: &Sweep<D>) -> Option<&Edge<D>> {
        self.edge.as_ref().filter(|edge| edge.is_solid() && !sweep.is_fixed)
    }

    /// How far the true velocity at `time` is from the one that carries a body through the drift,
    /// which is the true one at its middle.
    #[inline(always)]
    pub(in crate::collision) fn lag(&self, sweep: &Sweep<D>, time: f64) -> Precise<D> {
        sweep.acceleration * (time - 0.5 * self.h)
    }

    /// The largest coordinate that a body may reach in what is left of the drift.
    #[inline(always)]
    pub(in crate::collision) fn scale(&self, sweep: &Sweep<D>) -> f64 {
        sweep.position.largest() + sweep.velocity.largest() * (self.h - sweep.time)
    }
}
