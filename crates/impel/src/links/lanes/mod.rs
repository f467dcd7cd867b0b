//! The forces of plain springs, sixteen at a time and on several threads.
//!
//! Bodies are cut into fixed blocks, and each block sums the forces on its own bodies. So a spring
//! between two blocks is found twice, but no thread waits for another.
//!
//! A sum of floats depends on its order, and where a body sits in the working copy depends on history.
//! So each body takes its springs in an order that follows from ids alone: by the gap between the ids of
//! their ends, then by the lower id. That also puts the springs of a rope or a cloth in runs, `(a, b)`,
//! `(a + 1, b + 1)`, …, which load straight from the columns. A spring that is removed stays in its lane
//! with no stiffness, and adding zero changes no sum.

mod block;
mod kernel;

use super::network::Reading;
use super::spring_element::{SpringElement, Tear};
use crate::bodies::Columns;
use crate::exec::{PerPiece, dispatch, for_pieces};
use crate::solver::Motion;
use block::{Law, Member, SpringBlock};

/// The bodies in a block. Their columns then stay in the second-level cache.
const BLOCK: usize = 8192;

#[derive(Default)]
pub(super) struct Lanes {
    blocks: Vec<SpringBlock>,
}

impl Lanes {
    /// Adds the spring at `place` of the world's list, or changes it if it is here with the same bodies.
    pub fn set(&mut self, place: usize, spring: &SpringElement) {
        let law = Law {
            rest: spring.rest_at(0.0),
            stiffness: spring.stiffness,
            damping: spring.damping,
            break_force: spring.break_force,
        };
        let member =
            Member { spring: place as u32, bodies: [spring.a as u32, spring.b as u32], law };
        self.blocks_of([spring.a, spring.b], |block| block.set(member));
    }

    /// Removes a spring, if it is here.
    pub fn remove(&mut self, place: usize, bodies: [usize; 2]) {
        self.blocks_of(bodies, |block| block.remove(place as u32));
    }

    fn blocks_of(&mut self, bodies: [usize; 2], mut visit: impl FnMut(&mut SpringBlock)) {
        let [a, b] = bodies.map(|body| body / BLOCK);
        if self.blocks.len() <= a.max(b) {
            self.blocks.resize_with(a.max(b) + 1, SpringBlock::default);
        }
        visit(&mut self.blocks[a]);
        if b != a {
            visit(&mut self.blocks[b]);
        }
    }

    /// Lays out the blocks that have gained springs. `id` gives the id of the body at a place.
    pub fn arrange<const D: usize>(&mut self, motion: &Motion<D>, id: &dyn Fn(usize) -> u64) {
        self.blocks.resize_with(motion.len().div_ceil(BLOCK), SpringBlock::default);
        self.blocks.iter_mut().for_each(|block| block.arrange(&motion.inverse_mass, id));
    }

    /// Mends what tore in the last attempt at a step.
    pub fn mend(&mut self) {
        self.blocks.iter_mut().for_each(SpringBlock::mend);
    }

    /// Sets `force` to `held` plus that of these springs. If `energy` is not empty, each spring's
    /// energy is added to one of its free bodies.
    pub fn add_forces<const D: usize>(
        &mut self,
        reading: &Reading<'_, D>,
        held: &Columns<D>,
        force: &mut Columns<D>,
        energy: &mut [f32],
        tears: &mut Vec<Tear>,
    ) {
        let columns =
            (force.slices_mut(), energy, PerPiece { items: &mut self.blocks, grain: BLOCK });
        for_pieces(reading.motion.len(), BLOCK, columns, &|places, (force, energy, blocks)| {
            let mut sums = kernel::Sums { first: places.start, force, energy };
            let held = held.slices().map(|column| &column[places.clone()]);
            dispatch!(reading.level, simd => kernel::add_forces(simd, &mut blocks.items[0], reading, held, &mut sums));
        });
        for (number, block) in self.blocks.iter_mut().enumerate() {
            block.tear(|tear| tears.extend((tear.bodies[0] / BLOCK == number).then_some(tear)));
        }
    }
}
