//! Draws into each island the bodies that it may touch in this step.
//!
//! Bodies in contact must share their substeps. Which will touch is foreseen from how far each could go,
//! and checked afterwards against where each went. If two met that were stepped apart, the step is
//! taken again with them joined.

use super::Inputs;
use super::islands::{Islands, Pace};
use crate::bodies::Columns;
use crate::collision::{Layers, Meeting};
use crate::math::sort_by;
use crate::spatial::Aabb;
use crate::{BodyId, Vector};

/// How far a body is expected to get, over what its own speed and force would carry it.
const FURTHER: f32 = 1.5;

/// Its box is this many radii about that, which takes in the contacts that are near but not touching.
const RADII: f32 = 1.15;

/// Up to this many searches, looking at every box is quicker than bringing the tree up to date.
const FEW_SEARCHES: u32 = 8;

#[derive(Default)]
pub(super) struct Reach<const D: usize> {
    /// The bodies that collide, in order of id, and the revision of the table that they are from.
    rows: Vec<u32>,
    ids: Vec<BodyId>,
    listed_for: Option<u64>,
    layers: Layers<D>,
    searches: u32,
    found: Vec<usize>,
    waiting: Vec<usize>,
    /// The rows of bodies that met unforeseen in an earlier attempt at this step. The first is free.
    met: Vec<[usize; 2]>,
    /// Each fixed body's row, after a unit that may strike it.
    pub guests: Vec<(usize, usize)>,
}

impl<const D: usize> Reach<D> {
    pub fn begin_step(&mut self) {
        self.met.clear();
        self.guests.clear();
    }

    /// Joins units that may touch, and draws in the bodies that they may touch, and so on.
    /// `force` may be empty.
    pub fn spread(&mut self, inputs: &Inputs<'_, D>, force: &Columns<D>, islands: &mut Islands) {
        self.list_colliders(inputs);
        self.foresee(inputs, force);
        self.guests.clear();
        for index in 0..self.met.len() {
            let [row, other] = self.met[index];
            let unit = islands.draw_in(inputs, row);
            self.touch(inputs, islands, unit, other);
        }
        self.waiting.clear();
        self.waiting.extend(
            (0..self.rows.len())
                .filter(|&item| islands.unit(inputs, self.rows[item] as usize).is_some()),
        );
        while let Some(item) = self.waiting.pop() {
            let unit = islands.draw_in(inputs, self.rows[item] as usize);
            self.search(inputs, item);
            while let Some(other) = self.found.pop() {
                if self.touch(inputs, islands, unit, self.rows[other] as usize) {
                    self.waiting.push(other);
                }
            }
        }
    }

    /// Takes note that a unit may touch the body in `row`. Returns whether that drew it in.
    fn touch(
        &mut self,
        inputs: &Inputs<'_, D>,
        islands: &mut Islands,
        unit: usize,
        row: usize,
    ) -> bool {
        if inputs.context.bodies.fixed[row] {
            self.guests.push((unit, row));
            return false;
        }
        let is_new = islands.unit(inputs, row).is_none();
        let other = islands.draw_in(inputs, row);
        islands.join(unit, other);
        is_new
    }

    /// Once the islands are settled, lists each guest once for each island.
    pub fn settle(&mut self, islands: &Islands) {
        self.guests.iter_mut().for_each(|guest| guest.0 = islands.island(guest.0));
        sort_by(&mut self.guests, Ord::cmp);
        self.guests.dedup();
    }

    /// Takes the rows of the bodies that collide with boxes around where they went, and returns whether
    /// any met unforeseen.
    pub fn has_missed(
        &mut self,
        inputs: &Inputs<'_, D>,
        islands: &Islands,
        ranges: impl Iterator<Item = (usize, Aabb<D>)>,
    ) -> bool {
        let (mut item, mut has_strays) = (0, false);
        let (rows, boxes) = (&self.rows[..], &mut self.layers.whole.boxes[..]);
        ranges.for_each(|(row, range)| {
            if rows.get(item) != Some(&(row as u32)) {
                let Ok(found) = rows.binary_search(&(row as u32)) else { return };
                item = found;
            }
            has_strays |= !std::mem::replace(&mut boxes[item], range).holds(range);
            item += 1;
        });
        let known = self.met.len();
        let island = |row: usize| islands.unit(inputs, row).map(|unit| islands.island(unit));
        self.searches = 0;
        for item in (0..self.rows.len()).take_while(|_| has_strays) {
            let row = self.rows[item] as usize;
            // Matter keeps watch over its own bodies.
            let is_own = |&island: &usize| {
                !islands.pace(island).has_matter && islands.pace(island) != Pace::ASLEEP
            };
            let Some(own) = island(row).filter(is_own) else { continue };
            self.search(inputs, item);
            for other in self.found.drain(..).map(|other| self.rows[other] as usize) {
                if island(other) != Some(own) && self.guests.binary_search(&(own, other)).is_err() {
                    self.met.push([row, other]);
                }
            }
        }
        self.met.len() > known
    }

    fn list_colliders(&mut self, inputs: &Inputs<'_, D>) {
        let bodies = inputs.context.bodies;
        if self.listed_for.replace(bodies.revision) != Some(bodies.revision) {
            // What touches a free rough ball is in an isle with it already.
            let is_smooth = |row: usize| {
                bodies.traits[row].collides_as_ball()
                    && (bodies.fixed[row] || !bodies.traits[row].is_rough())
            };
            self.rows.clear();
            for run in bodies.live.iter() {
                self.rows.extend(run.filter(|&row| is_smooth(row)).map(|row| row as u32));
            }
            self.ids.clear();
            self.ids.extend(self.rows.iter().map(|&row| bodies.id[row as usize]));
        }
    }

    /// Gives each body a box that holds where it could go, in any direction.
    fn foresee(&mut self, inputs: &Inputs<'_, D>, force: &Columns<D>) {
        let (bodies, dt) = (inputs.context.bodies, inputs.context.dt);
        self.searches = 0;
        self.layers.whole.boxes.clear();
        // With one length, one check of a row serves for every column.
        let (radius, state) = (&bodies.radius[..], &bodies.state);
        let [position, velocity] = [&state.position, &state.velocity]
            .map(|columns| columns.slices().map(|column| &column[..radius.len()]));
        let has_force = force.rows() > 0;
        self.layers.whole.boxes.extend(self.rows.iter().map(move |&row| {
            let row = row as usize;
            let mut speed =
                Vector::<D>::from_fn(|axis| velocity[axis][row]).length_squared().sqrt();
            if has_force && !bodies.fixed[row] {
                speed += force.get(row).length_squared().sqrt() * (dt / bodies.mass[row]);
            }
            let half = Vector::new([RADII * radius[row] + FURTHER * speed * dt; D]);
            let center = Vector::from_fn(|axis| position[axis][row]);
            Aabb { low: center - half, high: center + half }
        }));
    }

    /// Puts the others that one meets, and whose boxes overlap its own, in `found`.
    fn search(&mut self, inputs: &Inputs<'_, D>, item: usize) {
        let (bodies, space) = (inputs.context.bodies, &inputs.context.space);
        let own = self.layers.whole.boxes[item];
        self.searches += 1;
        let few = if space.wraps() { 0 } else { FEW_SEARCHES };
        if self.searches <= few {
            let meets = |other: usize| {
                other != item && bodies.meet(self.rows[item] as usize, self.rows[other] as usize)
            };
            let boxes = self.layers.whole.boxes.iter().enumerate();
            let near = boxes.filter(|(_, it)| it.overlaps(own)).map(|(other, _)| other);
            return self.found.extend(near.filter(|&other| meets(other)));
        }
        if self.searches == few + 1 {
            self.layers.update(Meeting::Contact, bodies, &self.ids);
        }
        self.layers.overlapping(bodies, item, own, space, |other| {
            self.found.extend((other != item).then_some(other));
        });
    }
}
