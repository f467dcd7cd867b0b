//! The working copy of some bodies during a step.
//!
//! A step never touches the body table until it is known to be good, which is how a bad one is
//! refused. Positions are held as an origin and a small offset, so that substeps far from the
//! world's origin do not round away.

use crate::Resistance;
use crate::bodies::{Bodies, Columns, Kinematics, Rows};
use crate::math::Space;
use crate::{Vector, exec};

/// One substep, or the whole step if it has none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Substep {
    /// When it starts, in seconds since the world began.
    pub start: f64,
    /// Its length in seconds.
    pub h: f32,
    /// The whole step's length.
    pub dt: f32,
    pub is_first: bool,
    pub is_last: bool,
}

/// Columns with a row for each body of an island: a set of bodies that share their substeps.
#[derive(Debug, Default)]
pub(crate) struct Motion<const D: usize> {
    /// Each body's row in the body table. Linked bodies come first.
    pub rows: Rows,
    /// Zero for a fixed body.
    pub inverse_mass: Vec<f32>,
    /// Zero for a body that torque cannot turn.
    pub inverse_inertia: Vec<f32>,
    /// The share of its velocity that a body keeps over a substep. Empty if all keep all.
    pub decay: Vec<f32>,
    /// Empty if no body has a limit.
    pub max_speed: Vec<f32>,
    /// Empty unless the cap is on all forces, and some body has one.
    pub max_force: Vec<f32>,

    /// A body is at `origin + offset`. Only wrapping should move the origin.
    pub origin: Columns<D>,
    pub offset: Columns<D>,
    /// The velocity that carries a body through this substep, as in semi-implicit Euler.
    pub velocity: Columns<D>,
    /// The change of velocity in this substep, over its length.
    pub acceleration: Columns<D>,
    pub angle: Vec<f32>,
    pub spin: Vec<f32>,

    /// The force held through the step.
    pub force: Columns<D>,
    /// Empty if there is none.
    pub torque: Vec<f32>,
    /// Empty if there is none.
    pub resistance: Vec<Resistance>,
}

impl<const D: usize> Motion<D> {
    #[inline]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    #[inline(always)]
    pub fn position(&self, index: usize) -> Vector<D> {
        self.origin.get(index) + self.offset.get(index)
    }

    /// The offset from one body to another. Origins are subtracted first, so nothing rounds away.
    #[inline(always)]
    pub fn separation(&self, space: &Space<D>, from: usize, to: usize) -> Vector<D> {
        space.offset(self.origin.get(from), self.origin.get(to))
            + (self.offset.get(to) - self.offset.get(from))
    }

    /// Copies what changes only when bodies are edited. `h` is the length of a substep.
    pub(super) fn load_properties(&mut self, bodies: &Bodies<D>, h: f32, cap_all: bool) {
        let rows = &self.rows;
        let fill = |column: &mut Vec<f32>, neutral: Option<f32>, value: &dyn Fn(usize) -> f32| {
            column.clear();
            let neutral_if_fixed =
                |row| neutral.filter(|_| bodies.fixed[row]).unwrap_or_else(|| value(row));
            if rows.iter().any(|row| Some(neutral_if_fixed(row)) != neutral) {
                column.extend(rows.iter().map(neutral_if_fixed));
            }
        };
        fill(&mut self.inverse_mass, None, &|row| bodies.inverse_mass(row));
        fill(&mut self.inverse_inertia, None, &|row| bodies.inverse_inertia(row));
        fill(&mut self.decay, Some(1.0), &|row| libm::expf(-bodies.damping[row] * h));
        fill(&mut self.max_speed, Some(f32::INFINITY), &|row| bodies.max_speed[row]);
        let max_force = |row| if cap_all { bodies.max_force[row] } else { f32::INFINITY };
        fill(&mut self.max_force, Some(f32::INFINITY), &max_force);
    }

    /// Copies the state. The first `linked` bodies start with what rounding left over last time.
    pub fn load_state(&mut self, bodies: &Bodies<D>, linked: usize) {
        self.acceleration.resize(self.len());
        for axis in 0..D {
            self.rows.gather(&bodies.state.position[axis], &mut self.origin[axis]);
            self.rows.gather(&bodies.state.velocity[axis], &mut self.velocity[axis]);
            let remainder = if linked > 0 { &bodies.remainder[axis][..] } else { &[] };
            self.rows.gather(remainder, &mut self.offset[axis]);
            self.offset[axis].truncate(linked);
            exec::resize(&mut self.offset[axis], self.rows.len());
        }
        self.rows.gather(&bodies.state.angle, &mut self.angle);
        self.rows.gather(&bodies.state.spin, &mut self.spin);
    }

    /// Writes the state of these bodies into their rows of `state`.
    pub(super) fn store(&self, state: &mut Kinematics<D>) {
        let copy =
            |from: &[f32], to: &mut [f32]| self.rows.merge([from], to, |to, [from]| *to = from);
        for axis in 0..D {
            let parts = [&self.origin[axis][..], &self.offset[axis]];
            self.rows.merge(parts, &mut state.position[axis], |to, [origin, offset]| {
                *to = origin + offset
            });
            copy(&self.velocity[axis], &mut state.velocity[axis]);
        }
        copy(&self.angle, &mut state.angle);
        copy(&self.spin, &mut state.spin);
    }

    /// Keeps what rounding left out of the first `linked` bodies' positions.
    pub(super) fn store_remainders(&self, remainder: &mut Columns<D>, linked: usize) {
        for axis in 0..D {
            let parts = [&self.origin[axis][..linked], &self.offset[axis]];
            self.rows.merge(parts, &mut remainder[axis], |to, [origin, offset]| {
                *to = offset - ((origin + offset) - origin);
            });
        }
    }

    /// Moves every body in a straight line for `h` seconds.
    pub fn drift(&mut self, h: f32) {
        for (offset, velocity) in self.offset.iter_mut().zip(self.velocity.iter()) {
            exec::update(offset, [velocity], move |offset, [velocity]| *offset += velocity * h);
        }
    }
}
