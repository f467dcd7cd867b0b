//! The working copy of some bodies during a step.
//!
//! A step never touches the body table until it is known to be good, which is how a bad one is
//! refused. Positions are held as an origin and a small offset, so that substeps far from the
//! world's origin do not round away.

use std::ops::Range;

use super::Mobility;
use crate::bodies::{Bodies, Columns, Kinematics, Rows};
use crate::math::{Precise, Space, sort_by_key};
use crate::{Vector, exec};

/// Why a working copy has a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    /// It is moved here, and written back to the table.
    Owned,
    /// It is fixed, and owned by another copy. This one has it to pull on or to strike.
    Guest,
    /// It has left, and its place is kept so that no other body need move.
    Vacant,
}

/// What has happened to a body in this step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Marks {
    /// It met a wall or a rail in the last drift, or rested on a body.
    pub is_leaning: bool,
    /// It is liquid, or a liquid has pressed on it.
    pub is_wet: bool,
    pub is_liquid: bool,
    /// It has touched something that it cannot move, so its momentum was not its own.
    pub is_braced: bool,
    /// It has touched something that can give it energy, such as a moving wall.
    pub is_driven: bool,
}

/// Consecutive places of a working copy that own consecutive rows of the table.
#[derive(Clone, Debug)]
pub(crate) struct Stretch {
    pub rows: Range<usize>,
    pub places: Range<usize>,
}

/// Columns with a place for each of some bodies that share their substeps.
#[derive(Debug, Default)]
pub(crate) struct Motion<const D: usize> {
    /// Each body's row in the body table. No result depends on their order.
    pub rows: Rows,
    /// Empty if it owns them all.
    pub presence: Vec<Presence>,
    /// The bodies that it owns, in order of id. A sum over bodies must follow this order.
    pub owned: Vec<Stretch>,

    /// Zero for a fixed body.
    pub inverse_mass: Vec<f32>,
    /// Zero for a body that torque cannot turn.
    pub inverse_inertia: Vec<f32>,
    /// Empty if no body has a limit.
    pub max_speed: Vec<f32>,
    /// Empty unless the cap is on all forces, and some body has one.
    pub max_force: Vec<f32>,

    /// A body is at `origin + offset`.
    pub origin: Columns<D>,
    pub offset: Columns<D>,
    /// The velocity that carries a body through the next drift.
    pub velocity: Columns<D>,
    /// What the latest kick did to the velocity, for each second. Contacts do not count.
    pub acceleration: Columns<D>,
    pub angle: Vec<f32>,
    pub spin: Vec<f32>,
    /// Empty if nothing needs them.
    pub marks: Vec<Marks>,
}

impl<const D: usize> Motion<D> {
    #[inline]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    #[inline(always)]
    pub fn presence(&self, place: usize) -> Presence {
        self.presence.get(place).copied().unwrap_or(Presence::Owned)
    }

    /// The place and row of each body that it owns, in order of id.
    #[inline]
    pub fn each_owned(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.owned.iter().flat_map(|stretch| stretch.places.clone().zip(stretch.rows.clone()))
    }

    /// Calls `change` with the place and the row of each body that it owns, in order of row.
    #[inline(always)]
    pub fn change_owned(&mut self, mut change: impl FnMut(&mut Self, usize, usize)) {
        for index in 0..self.owned.len() {
            let stretch = self.owned[index].clone();
            stretch.places.zip(stretch.rows).for_each(|(place, row)| change(self, place, row));
        }
    }

    #[inline(always)]
    pub fn position(&self, place: usize) -> Vector<D> {
        self.origin.get(place) + self.offset.get(place)
    }

    #[inline(always)]
    pub fn precise_position(&self, place: usize) -> Precise<D> {
        Precise::from(self.origin.get(place)) + self.offset.get(place).into()
    }

    /// Zero for a fixed body.
    #[inline(always)]
    pub fn kinetic_energy(&self, place: usize) -> f32 {
        kinetic_energy(self.velocity.get(place).length_squared(), self.inverse_mass[place])
            + kinetic_energy(self.spin[place] * self.spin[place], self.inverse_inertia[place])
    }

    /// Adds each body's [`kinetic_energy`](Self::kinetic_energy) to its place.
    pub fn add_kinetic_energies(&self, energy: &mut [f32]) {
        let len = energy.len();
        let velocity = self.velocity.slices().map(|column| &column[..len]);
        let [spin, inverse_mass, inverse_inertia] =
            [&self.spin, &self.inverse_mass, &self.inverse_inertia].map(|column| &column[..len]);
        for place in 0..len {
            let squared =
                (0..D).fold(0.0, |sum, axis| sum + velocity[axis][place] * velocity[axis][place]);
            energy[place] += kinetic_energy(squared, inverse_mass[place])
                + kinetic_energy(spin[place] * spin[place], inverse_inertia[place]);
        }
    }

    /// How freely a body moves, but for any rail.
    #[inline]
    pub fn mobility(&self, place: usize) -> Mobility<D> {
        Mobility {
            inverse_mass: self.inverse_mass[place].into(),
            inverse_inertia: self.inverse_inertia[place].into(),
            rail: None,
        }
    }

    /// The offset from one body to another. Origins are subtracted first, so nothing rounds away.
    #[inline(always)]
    pub fn separation(&self, space: &Space<D>, from: usize, to: usize) -> Vector<D> {
        space.offset(self.origin.get(from), self.origin.get(to))
            + (self.offset.get(to) - self.offset.get(from))
    }

    /// Works out `owned`, after `rows` or `presence` has changed.
    pub fn list_owned(&mut self) {
        self.owned.clear();
        for (first, rows) in self.rows.runs() {
            let Some(presence) = self.presence.get(first..first + rows.len()) else {
                self.owned.push(Stretch { places: first..first + rows.len(), rows });
                continue;
            };
            let mut done = 0;
            for alike in presence.chunk_by(|a, b| a == b) {
                let from = |start: usize| start + done..start + done + alike.len();
                if alike[0] == Presence::Owned {
                    self.owned.push(Stretch { rows: from(rows.start), places: from(first) });
                }
                done += alike.len();
            }
        }
        sort_by_key(&mut self.owned, |stretch| stretch.rows.start);
    }

    /// Copies what changes only when bodies are edited.
    pub fn load_properties(&mut self, bodies: &Bodies<D>, caps_all_forces: bool) {
        self.rows.gather(&bodies.inverse_inertia, &mut self.inverse_inertia);
        self.rows.gather(&bodies.mass, &mut self.inverse_mass);
        self.inverse_mass.iter_mut().for_each(|mass| *mass = 1.0 / *mass);
        for (first, rows) in self.rows.runs() {
            for (inverse, &is_fixed) in
                self.inverse_mass[first..].iter_mut().zip(&bodies.fixed[rows])
            {
                *inverse = if is_fixed { 0.0 } else { *inverse };
            }
        }
        for (inverse, &presence) in self.inverse_mass.iter_mut().zip(&self.presence) {
            *inverse = if presence == Presence::Vacant { 0.0 } else { *inverse };
        }
        let max_force = if caps_all_forces { &bodies.max_force[..] } else { &[] };
        for (whole, part) in
            [(&bodies.max_speed[..], &mut self.max_speed), (max_force, &mut self.max_force)]
        {
            gather_unless_neutral(&self.rows, &self.inverse_mass, whole, f32::INFINITY, part);
        }
    }

    /// Fills `part` from a column of the table, in which fixed bodies count as `neutral`. It is left
    /// empty if all are.
    pub fn gather_unless_neutral(&self, whole: &[f32], neutral: f32, part: &mut Vec<f32>) {
        gather_unless_neutral(&self.rows, &self.inverse_mass, whole, neutral, part);
    }

    pub fn load_state(&mut self, bodies: &Bodies<D>) {
        self.acceleration.resize(self.len());
        for axis in 0..D {
            self.rows.gather(&bodies.state.position[axis], &mut self.origin[axis]);
            self.rows.gather(&bodies.remainder[axis], &mut self.offset[axis]);
            self.rows.gather(&bodies.state.velocity[axis], &mut self.velocity[axis]);
        }
        self.rows.gather(&bodies.state.angle, &mut self.angle);
        self.rows.gather(&bodies.state.spin, &mut self.spin);
    }

    /// Writes the state of the bodies that it owns into their rows of `state`.
    pub fn store(&self, state: &mut Kinematics<D>) {
        let copy = |from: &[f32], to: &mut [f32]| self.write([from], to, |to, [from]| *to = from);
        for axis in 0..D {
            let parts = [&self.origin[axis][..], &self.offset[axis]];
            self.write(parts, &mut state.position[axis], |to, [origin, offset]| {
                *to = origin + offset;
            });
            copy(&self.velocity[axis], &mut state.velocity[axis]);
        }
        copy(&self.angle, &mut state.angle);
        copy(&self.spin, &mut state.spin);
    }

    /// Keeps what rounding left out of the positions that [`store`](Self::store) wrote.
    pub fn store_remainders(&self, remainder: &mut Columns<D>) {
        for axis in 0..D {
            let parts = [&self.origin[axis][..], &self.offset[axis]];
            self.write(parts, &mut remainder[axis], |to, [origin, offset]| {
                *to = offset - ((origin + offset) - origin);
            });
        }
    }

    #[inline]
    fn write<const N: usize>(
        &self,
        parts: [&[f32]; N],
        whole: &mut [f32],
        write: impl Fn(&mut f32, [f32; N]) + Sync,
    ) {
        for Stretch { rows, places } in &self.owned {
            if rows.len() == 1 {
                write(&mut whole[rows.start], parts.map(|part| part[places.start]));
            } else {
                exec::update(
                    &mut whole[rows.clone()],
                    parts.map(|part| &part[places.start..]),
                    &write,
                );
            }
        }
    }

    /// Moves every body in a straight line for `h` seconds.
    pub fn drift(&mut self, h: f32) {
        for (offset, velocity) in self.offset.iter_mut().zip(self.velocity.iter()) {
            exec::update(offset, [velocity], move |offset, [velocity]| *offset += velocity * h);
        }
    }
}

#[inline(always)]
fn kinetic_energy(speed_squared: f32, inverse_mass: f32) -> f32 {
    if inverse_mass > 0.0 { 0.5 * speed_squared / inverse_mass } else { 0.0 }
}

fn gather_unless_neutral(
    rows: &Rows,
    inverse_mass: &[f32],
    whole: &[f32],
    neutral: f32,
    part: &mut Vec<f32>,
) {
    let differs =
        |values: &[f32]| values.iter().fold(false, |any, &value| any | (value != neutral));
    part.clear();
    if !whole.is_empty() && rows.runs().any(|(_, run)| differs(&whole[run])) {
        rows.gather(whole, part);
        for (value, &inverse_mass) in part.iter_mut().zip(inverse_mass) {
            *value = if inverse_mass == 0.0 { neutral } else { *value };
        }
    }
}
