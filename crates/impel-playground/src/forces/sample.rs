//! Which bodies get arrows. Too many hide one another, so a crowd is thinned.

use impel::{BodyId, BodyView, Explanation, World};
use impel_stage::Lens;

/// The square points of canvas for each body that has arrows.
const ROOM: u32 = 3000;
/// So many always have arrows, however small the canvas.
const HANDFUL: usize = 64;
/// The bodies of a force that acts on no more than this always have arrows.
const RARE: usize = 8;

#[derive(Default)]
pub(super) struct Sample {
    /// The lens and the canvas's size. Bodies out of view are left out, so zooming in shows more.
    pub view: Option<(Lens, [u32; 2])>,
    /// How many times the crowd is halved.
    halvings: u32,
}

impl Sample {
    /// One body in this many has arrows.
    pub fn stride(&self) -> usize {
        1 << self.halvings
    }

    pub fn of<'a, const D: usize>(
        &mut self,
        world: &'a World<D>,
        explanation: &Explanation<D>,
    ) -> Vec<BodyView<'a, D>> {
        let Some((lens, [width, height])) = self.view else { return Vec::new() };
        let is_seen = |body: &BodyView<'_, D>| {
            lens.project(body.position().resize().into()).is_some_and(|[x, y]| {
                (0.0..=width as f32).contains(&x) && (0.0..=height as f32).contains(&y)
            })
        };
        let mut bodies: Vec<_> = world.bodies().filter(|b| !b.is_fixed() && is_seen(b)).collect();

        // Between the two limits nothing changes, so that arrows do not blink.
        let most = ((width.saturating_mul(height) / ROOM) as usize).max(HANDFUL);
        while bodies.len() >> self.halvings > most {
            self.halvings += 1;
        }
        while self.halvings > 0 && bodies.len() >> self.halvings < most * 2 / 5 {
            self.halvings -= 1;
        }

        let rare = explanation.parts().iter().filter(|part| part.forces().len() <= RARE);
        let mut rare: Vec<BodyId> = rare.flat_map(|part| part.forces()).map(|on| on.0).collect();
        rare.sort_by_key(|body| body.number());
        bodies.retain(|body| {
            // Steps of the golden ratio spread evenly, where every nth body would stripe a grid.
            let number = body.id().number();
            number.wrapping_mul(0x9e37_79b9_7f4a_7c15).leading_zeros() >= self.halvings
                || rare.binary_search_by_key(&number, |body| body.number()).is_ok()
        });
        bodies
    }
}
