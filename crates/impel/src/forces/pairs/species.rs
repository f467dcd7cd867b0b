//! `force = u * strength * f(d / radius)`, from each neighbour, where `u` points to it. Within the core,
//! `f` rises in a straight line from -1 to 0. Beyond it, `f` rises to the pair's entry in the matrix, half
//! way to the radius, and falls back to 0. At zero distance there is no direction, and no force.

use fearless_simd::{Simd, f32x8, prelude::*};

use super::law::TOUCHING;
use crate::bodies::Members;
use crate::exec::precompiled;
use crate::forces::survey::{Reach, Rule, Survey};
use crate::math::{LANES, Wide, greatest, least, only};
use crate::spatial::{Block, Entry};
use crate::{Batch, Error, Force, Params, Random, Result, Selection};

/// A block keeps a column of the matrix for each, which should stay in the processor's nearest cache.
const MOST_SPECIES: usize = 16;
/// The species of a body that is in none of the groups.
const NONE: u8 = MOST_SPECIES as u8;

/// Groups that each chase or flee each other group by their own amount: "particle life". It takes one
/// search for neighbours, however many groups there are. Give the bodies some `damping`, or they will
/// chase each other ever faster.
///
/// ```
/// use impel::forces::Species;
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let cat = world.add_body(Body::new().group("cats"))?;
/// let mouse = world.add_body(Body::at([3.0, 0.0]).group("mice"))?;
/// let matrix = [[0.0, 1.0], [-0.5, 0.0]];
/// world.add_force(Species::new(["cats", "mice"], 4.0, 10.0).core(0.5).matrix(matrix))?;
/// let forces = world.explain()?;
/// assert_eq!([cat, mouse].map(|body| forces.total(body).unwrap().x()), [10.0, 5.0]);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
#[param(check = Self::check_matrix)]
pub struct Species {
    /// The groups, of which there are at most 16. A body that is in several counts as of the first.
    groups: Selection,
    /// The distance from which the force is zero.
    #[param(unit = "length", range = POSITIVE_LENGTH)]
    radius: f32,
    /// The force for an entry of 1.
    #[param(unit = "force")]
    strength: f32,
    /// A row for each group, of how much it is drawn to each group; below 0, it flees. By default they
    /// are random, from -1 to 1, by the world's seed.
    matrix: Option<Vec<Vec<f32>>>,
    /// The share of the radius within which all repel.
    #[param(default = 0.3, range = between(0.01, 0.99))]
    core: f32,
}

impl Species {
    fn check_matrix(&self) -> Result<()> {
        let count = self.groups.keys().len();
        if !(1..=MOST_SPECIES).contains(&count) {
            return Err(
                Error::invalid(format!("must have from 1 to {MOST_SPECIES} groups")).at("groups")
            );
        }
        let Some(matrix) = &self.matrix else { return Ok(()) };
        let misfit =
            |what| Error::invalid(format!("needs a {what} for each of the {count} groups"));
        match matrix.iter().position(|row| row.len() != count) {
            _ if matrix.len() != count => Err(misfit("row").at("matrix")),
            Some(row) => Err(misfit("number").at(row).at("matrix")),
            None => Ok(()),
        }
    }

    fn liking(&self, seed: u64, own: usize, other: usize) -> f32 {
        match &self.matrix {
            Some(matrix) => matrix[own][other],
            None => Random::new(seed).fork(own as u64).fork(other as u64).between(-1.0, 1.0),
        }
    }
}

impl<const D: usize> Force<D> for Species {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        push(self, batch);
    }
}

#[derive(Default)]
struct Workings<const D: usize> {
    survey: Survey<D>,
    members: Members,
    /// The species in each row of the table, and what that was found for.
    species: Vec<u8>,
    found_for: Option<(u64, Selection)>,
}

precompiled! {
    fn push<const D: usize>(force: &Species, batch: &mut Batch<'_, D>) {
        batch.with_scratch(|batch, Workings { survey, members, species, found_for }: &mut Workings<D>| {
            let (bodies, keys) = (batch.context.bodies, force.groups.keys());
            if found_for.as_ref().is_none_or(|old| old.0 != bodies.revision || old.1 != force.groups) {
                species.clear();
                species.resize(bodies.len(), NONE);
                for (number, key) in keys.iter().enumerate().rev() {
                    let rows = members.refresh(bodies, Some(&key.clone().into()));
                    rows.iter().for_each(|row| species[row] = number as u8);
                }
                *found_for = Some((bodies.revision, force.groups.clone()));
            }
            let mut matrix = [[0.0; MOST_SPECIES]; MOST_SPECIES + 1];
            for own in 0..keys.len() {
                (0..keys.len()).for_each(|other| matrix[own][other] = force.liking(batch.context.seed, own, other));
            }
            let of = members.refresh(bodies, Some(&force.groups));
            let reach = Reach { of, radius: force.radius, limit: usize::MAX };
            survey.push(batch, reach, &Kernel { force, species, matrix });
        });
    }
}

struct Kernel<'a> {
    force: &'a Species,
    species: &'a [u8],
    matrix: [[f32; MOST_SPECIES]; MOST_SPECIES + 1],
}

struct Tally<S: Simd, const D: usize> {
    sum: Wide<S, D>,
    /// How much each lane's body is drawn to each species.
    likings: [[f32; LANES]; MOST_SPECIES],
    /// Zero for a body of no species.
    strength: [f32; LANES],
}

impl<const D: usize> Rule<D> for Kernel<'_> {
    type Tally<S: Simd> = Tally<S, D>;

    type Desk = ();

    const IS_PER_MASS: bool = false;

    #[inline(always)]
    fn begin<S: Simd>(&self, block: &Block<S, D>, _: bool) -> Tally<S, D> {
        let own = block.row.to_array().map(|row| self.species[row as usize]);
        let mut likings = [[0.0; LANES]; MOST_SPECIES];
        for (other, lanes) in likings.iter_mut().enumerate().take(self.force.groups.keys().len()) {
            *lanes = own.map(|own| self.matrix[usize::from(own)][other]);
        }
        let strength = own.map(|own| if own == NONE { 0.0 } else { self.force.strength });
        Tally { sum: Wide::zero(block.simd), likings, strength }
    }

    #[inline(always)]
    fn add<S: Simd>(
        &self,
        tally: &mut Tally<S, D>,
        block: &Block<S, D>,
        entries: &[Entry<D>],
        chosen: &[u32],
        _: &mut (),
    ) {
        let Species { radius, core, .. } = *self.force;
        let core = core * radius;
        let (peak, per_half_width) = (0.5 * (radius + core), 2.0 / (radius - core));
        for &index in chosen {
            let other = &entries[index as usize];
            let liking =
                &tally.likings[usize::from(self.species[other.row as usize]) % MOST_SPECIES];
            let offset = block.offset::<true>(other);
            let squared = offset.dot(offset);
            let distance = squared.sqrt();
            let push = least(distance * (1.0 / core) - 1.0, 0.0);
            let tent = greatest(-(distance - peak).abs() * per_half_width + 1.0, 0.0);
            let size = push + tent * f32x8::load_array_ref(block.simd, liking);
            // Beyond the radius it must be exactly zero, whichever bodies share the block.
            let acts = squared.simd_gt(TOUCHING) & squared.simd_lt(radius * radius);
            tally.sum += offset * only(acts, size / distance);
        }
    }

    #[inline(always)]
    fn finish<S: Simd>(&self, tally: &Tally<S, D>, _: usize, _: f32) -> Wide<S, D> {
        tally.sum * f32x8::load_array(tally.sum.0[0].simd, tally.strength)
    }
}
