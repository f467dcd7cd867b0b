//! Friction between bodies, rigid shapes, solid springs, motors and liquids.
//!
//! `collision` follows smooth balls from one impact to the next. That is exact, but it cannot follow a
//! polygon that turns, and a heap that friction holds up needs many short substeps at a low cost for each.
//! So an island that has any matter takes its contacts from here. Its substeps, links and forces are those
//! of any other island, and the sweeps of `collision` still stand guard so that no ball passes a wall.
//!
//! | module | job |
//! |---|---|
//! | `survey` | once a step: what may touch, the islands that this makes, their substeps, and which are asleep |
//! | `features` | the points and lines that surfaces are made of, and how two of them stand to each other |
//! | `solver` | in each substep: the impacts, and then the impulses of the contacts that last |
//! | `liquid` | in each substep: pressure and viscosity |
//! | `carried` | what one step hands to the next |

mod carried;
mod features;
mod liquid;
mod solver;
mod spin;
mod survey;
mod tolerances;

pub(crate) use carried::{Carried, Key, Load, Rest};
pub(crate) use liquid::{Droplet, Liquids};
pub(crate) use solver::Solver;
pub(crate) use survey::Survey;

use fearless_simd::Level;

use crate::Vector;
use crate::bodies::Bodies;
use crate::collision::{Image, Scenery};
use crate::links::Links;
use crate::math::Space;
use crate::solver::Forces;
use crate::spatial::Aabb;

/// The world as a step begins.
#[derive(Clone, Copy)]
pub(crate) struct Outset<'a, const D: usize> {
    pub bodies: &'a Bodies<D>,
    pub links: &'a Links,
    pub scenery: &'a Scenery<D>,
    pub carried: &'a Carried,
    /// The physical forces and the steering, by row.
    pub forces: [&'a Forces<D>; 2],
    pub space: Space<D>,
    pub level: Level,
    pub time: f64,
    pub dt: f64,
    pub hit_speed: f32,
}

impl<const D: usize> Outset<'_, D> {
    /// Visits a box, and then its image beyond each seam that it crosses.
    #[inline]
    fn each_image(&self, extent: Aabb<D>, mut visit: impl FnMut(Image<D>, Aabb<D>)) {
        visit(Image::ITSELF, extent);
        if self.space.wraps() {
            for image in Image::all(&self.space, [extent.low.into(), extent.high.into()], 0.0) {
                visit(image, extent.moved(image.shift(&self.space)));
            }
        }
    }

    /// The force that is held on a body through the step.
    #[inline(always)]
    fn force(&self, row: usize) -> Vector<D> {
        let part = |sum: &Forces<D>| {
            if sum.linear.rows() > 0 { sum.linear.get(row) } else { Vector::ZERO }
        };
        part(self.forces[0]) + part(self.forces[1])
    }

    #[inline]
    fn acceleration(&self, row: usize) -> Vector<D> {
        if self.bodies.fixed[row] { Vector::ZERO } else { self.force(row) / self.bodies.mass[row] }
    }
}
