//! Liquids, by smoothed particle hydrodynamics.
//!
//! Each body counts its neighbours, weighted by distance, to find how crowded it is. Crowding past that of
//! a square grid at the liquid's spacing gives it a pressure, which pushes on the same neighbours along
//! the slope of the weight. Every force acts along the line between two bodies, so momentum and angular
//! momentum are kept. It goes by number and not by mass, so heavy and light liquids can meet.
//!
//! A liquid meets everything else by contacts, as small smooth balls do. So it cannot leak. What it
//! floats is held up by its pressure, as `solver/shores.rs` tells. Its pressure follows from positions alone, and so
//! there is nothing of it to save.

mod kernel;

use super::Outset;
use crate::Vector;
use crate::bodies::{Kinematics, Rows};
use crate::links::rung_above;
use crate::math::{Random, greater, lesser, max, min};
use crate::solver::{Forces, Motion, Substep};
use kernel::{Law, Neighbourhood};

/// How much the full head squeezes it.
const SQUEEZE: f64 = 0.015;
/// The spacings that sound may cross in a substep.
const COURANT: f64 = 1.0;
/// In spacings for each step: the least speed of sound, for a drop that has no weight and no speed.
const SLOWEST_SOUND: f64 = 1.5;
/// Past this many substeps, it is let be softer than it should.
const MOST_SUBSTEPS: f64 = 64.0;
/// The viscosity that calms the jostling of its bodies, over the speed of sound times the spacing.
const CALMING: f64 = 0.004;
/// The most viscosity that is stable, over the spacing squared for each substep.
const MOST_VISCOUS: f64 = 0.12;
/// In spacings: the least radius with which its bodies meet a surface. Pressure holds them at about half a spacing.
const STANDOFF: f32 = 0.45;
/// The share of that to which a contact may let one sink.
const SUNK: f32 = 0.95;
/// The pull between bodies that gives a unit of surface tension, at a spacing of one. It is from Rayleigh's
/// integral over that pull, and a puddle's depth confirms it.
const COHESION: f64 = 33.0;
/// About the pressure with which that pull squeezes it, times the spacing.
const SUCTION: f64 = 3.0;
/// In spacings: how far each body is taken to be from where it is. Bodies on one spot can then part.
const JITTER: f32 = 1e-3;

/// In spacings: the range of distances at which its bodies lie from a surface. All at one would make a crystal.
const ROUGHNESS: f32 = 0.3;

/// A body of liquid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Droplet {
    pub row: u32,
    pub viscosity: f32,
    pub tension: f32,
}

/// All the liquid that has one spacing.
#[derive(Default)]
pub(super) struct Pool<const D: usize> {
    pub spacing: f32,
    /// In order of row.
    droplets: Vec<Droplet>,
    /// Its speed of sound, and the mass that this is for.
    sound: f64,
    lightest: f64,
    /// The speed of sound that its weight alone would need.
    resting_sound: f64,
    /// The place of each in the working copy. It is empty unless they are in the cohort in hand.
    places: Vec<u32>,
    jitters: Vec<Vector<D>>,
    /// How much each is crowded by surfaces.
    cover: Vec<f32>,
    state: Kinematics<D>,
    indices: Rows,
    neighbourhood: Neighbourhood<D>,
}

#[derive(Default)]
pub(crate) struct Liquids<const D: usize> {
    pools: Vec<Pool<D>>,
    /// By row: the pool that a body of liquid is in, and its place there.
    seats: Vec<(u32, u32)>,
}

impl<const D: usize> Liquids<D> {
    pub fn clear(&mut self) {
        self.pools.retain(|pool| !pool.droplets.is_empty());
        self.pools.iter_mut().for_each(|pool| pool.droplets.clear());
    }

    /// Adds the bodies of one fluid. A body that is in an earlier one stays as that made it.
    pub fn add(&mut self, spacing: f32, droplets: impl Iterator<Item = Droplet>) {
        let index =
            self.pools.iter().position(|pool| pool.spacing == spacing).unwrap_or_else(|| {
                self.pools.push(Pool { spacing, ..Pool::default() });
                self.pools.len() - 1
            });
        let mut own = std::mem::take(&mut self.pools[index].droplets);
        let known = own.len();
        for droplet in droplets {
            let has =
                |list: &[Droplet]| list.binary_search_by_key(&droplet.row, |it| it.row).is_ok();
            if !has(&own[..known]) && !self.pools.iter().any(|pool| has(&pool.droplets)) {
                own.push(droplet);
            }
        }
        if known > 0 {
            crate::math::sort_by_key(&mut own, |droplet| droplet.row);
        }
        self.pools[index].droplets = own;
    }

    pub(super) fn pools(&self) -> impl Iterator<Item = &Pool<D>> {
        self.pools.iter().filter(|pool| !pool.droplets.is_empty())
    }

    pub(super) fn pools_mut(&mut self) -> impl Iterator<Item = &mut Pool<D>> {
        self.pools.iter_mut().filter(|pool| !pool.droplets.is_empty())
    }

    /// Takes up the pools that are in a cohort. `place` gives a row's place, if it is there.
    pub fn begin_cohort(&mut self, outset: &Outset<'_, D>, place: impl Fn(usize) -> Option<u32>) {
        self.seats.resize(self.seats.len().max(outset.bodies.len()), (0, 0));
        for (pool, number) in self.pools.iter_mut().zip(0..) {
            pool.places.clear();
            pool.places
                .extend(pool.droplets.iter().map_while(|droplet| place(droplet.row as usize)));
            pool.jitters.clear();
            for (droplet, index) in pool.droplets[..pool.places.len()].iter().zip(0..) {
                self.seats[droplet.row as usize] = (number, index);
                let mut random = Random::new(outset.bodies.id[droplet.row as usize].0);
                pool.jitters
                    .push(Vector::from_fn(|_| random.unit() - 0.5) * (JITTER * pool.spacing));
            }
        }
    }

    /// Whether any is in the cohort in hand.
    pub fn are_in_hand(&self) -> bool {
        self.pools().any(|pool| !pool.places.is_empty())
    }

    /// The places of their bodies in that cohort's working copy.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        self.pools().flat_map(|pool| &pool.places).map(|&place| place as usize)
    }

    pub(super) fn clear_cover(&mut self) {
        for pool in &mut self.pools {
            pool.cover.clear();
            pool.cover.resize(pool.places.len(), 0.0);
        }
    }

    /// Crowds a body by a surface at some distance from its centre, that counts for `weight`. Returns how fast
    /// that crowding grows as they close.
    ///
    /// It is a cubic that matches the mirror's row of neighbours at half a spacing, and ends at a whole one.
    #[inline]
    pub(super) fn cover(&mut self, row: u32, distance: f32, weight: f32) -> f32 {
        let (pool, index) = self.seats[row as usize];
        let pool = &mut self.pools[pool as usize];
        // One that has been pressed into a surface is its contact's to put out.
        let distance = max(distance / pool.spacing, SUNK * STANDOFF);
        let roughness = pool.jitters[index as usize][0] * (ROUGHNESS / JITTER) / pool.spacing;
        let left = max(1.0 - distance - roughness, 0.0);
        // Close in, it goes on as a straight line. If it stopped growing while it still pushed, it would do work.
        let curved = min(left, 1.0 - STANDOFF);
        let most = 8.0 * pool.neighbourhood.lattice.beyond_a_side * weight;
        let slope = 3.0 * most * curved * curved;
        pool.cover[index as usize] += slope * (left - curved * (2.0 / 3.0));
        slope / pool.spacing
    }

    pub(super) fn spacing_of(&self, row: u32) -> f32 {
        self.pools[self.seats[row as usize].0 as usize].spacing
    }

    /// The force that a body gives for each unit of slope in its crowding.
    #[inline]
    pub(super) fn pressure(&self, row: u32) -> f32 {
        let (pool, index) = self.seats[row as usize];
        self.pools[pool as usize].neighbourhood.pressure(index as usize)
    }

    /// Adds pressure and viscosity.
    pub(super) fn add_forces(
        &mut self,
        outset: &Outset<'_, D>,
        motion: &Motion<D>,
        substep: Substep,
        total: &mut Forces<D>,
    ) {
        for pool in self.pools_mut().filter(|pool| !pool.places.is_empty()) {
            pool.read(outset, motion);
            let law = pool.law(substep.h, outset.dt);
            let Pool { neighbourhood, state, indices, droplets, places, cover, .. } = pool;
            let points = crate::spatial::Points { state, space: outset.space, level: outset.level };
            let masses = &outset.bodies.mass;
            neighbourhood.find_forces(
                &points,
                indices,
                &law,
                (droplets, masses, cover),
                substep.is_first,
            );
            for (index, &place) in places.iter().enumerate() {
                total.linear.add(place as usize, neighbourhood.force(index));
            }
        }
    }
}

impl<const D: usize> Pool<D> {
    pub fn rows(&self) -> impl Iterator<Item = usize> + Clone {
        self.droplets.iter().map(|droplet| droplet.row as usize)
    }

    pub fn standoff(&self) -> f32 {
        STANDOFF * self.spacing
    }

    /// The room that one body fills.
    fn volume(&self) -> f64 {
        (0..D).map(|_| f64::from(self.spacing)).product()
    }

    /// Makes it stiff enough for the head of its weight and its speed, and returns the substeps that it then needs.
    pub fn stiffen(&mut self, [of_weight, of_speed]: [f64; 2], lightest: f64, dt: f64) -> u32 {
        let spacing = f64::from(self.spacing);
        let most = |of: fn(&Droplet) -> f32| {
            self.droplets.iter().map(|it| of(it).into()).fold(0.0, greater)
        };
        let suction = SUCTION * most(|it| it.tension) / spacing * self.volume() / lightest;
        let sound_for = |head: f64| {
            let wanted = greater(((head + suction) / SQUEEZE).sqrt(), SLOWEST_SOUND * spacing / dt);
            lesser(wanted, MOST_SUBSTEPS * COURANT * spacing / dt)
        };
        let for_viscosity = most(|it| it.viscosity) * dt / (MOST_VISCOUS * spacing * spacing);
        self.sound = sound_for(of_weight + of_speed);
        self.resting_sound = sound_for(of_weight);
        self.lightest = lightest;
        rung_above(lesser(self.sound * dt / (COURANT * spacing) + for_viscosity, MOST_SUBSTEPS))
    }

    fn law(&self, h: f32, dt: f64) -> Law {
        let spacing = f64::from(self.spacing);
        let stiffness = self.lightest * self.sound * self.sound;
        Law {
            spacing: self.spacing,
            substeps: dt as f32 / h,
            stiffness: stiffness as f32,
            resting_share: (self.resting_sound * self.resting_sound / (self.sound * self.sound))
                as f32,
            cohesion: (COHESION * self.volume() / (spacing * spacing * spacing)) as f32,
            most_cohesion: (COHESION / SUCTION * SQUEEZE * stiffness / (spacing * spacing)) as f32,
            calming: (CALMING * self.sound * spacing) as f32,
            most_viscosity: (MOST_VISCOUS * spacing * spacing / f64::from(h)) as f32,
        }
    }

    /// Copies its bodies' motion. Unless the world wraps, places are taken from its first body, so that
    /// a pool far from the origin is as precise as any.
    fn read(&mut self, outset: &Outset<'_, D>, motion: &Motion<D>) {
        let count = self.places.len();
        self.state.columns_mut().for_each(|column| column.resize(count, 0.0));
        self.indices.clear();
        self.indices.push_run(0..count);
        for axis in 0..D {
            let [origin, offset, velocity] =
                [&motion.origin, &motion.offset, &motion.velocity].map(|it| &it[axis][..]);
            let base = if outset.space.period[axis].is_finite() {
                0.0
            } else {
                origin[self.places[0] as usize]
            };
            for (index, place) in self.places.iter().map(|&place| place as usize).enumerate() {
                self.state.position[axis][index] =
                    (origin[place] - base) + (offset[place] + self.jitters[index][axis]);
                self.state.velocity[axis][index] = velocity[place];
            }
        }
    }
}
