//! One force, sampled over the space in view.

use impel::{BodyId, Vector, World};
use impel_picture::{Color, Frame};
use impel_scene::in_world;
use impel_stage::Lens;

use super::arrows::direction;
use super::{length, usual};
use crate::player::Player;
use crate::world;

/// The points between two samples.
const SPACING: u32 = 34;

pub(crate) struct Field {
    /// The force's name.
    pub force: String,
    /// Why it cannot be sampled.
    pub problem: Option<String>,
    /// Each place, and the force there.
    samples: Vec<([f32; 3], [f32; 3])>,
    /// The revision and the view that they are of.
    sampled: Option<(u64, Lens)>,
}

impl Field {
    pub fn of(force: &str) -> Self {
        Self { force: force.into(), problem: None, samples: Vec::new(), sampled: None }
    }

    /// Draws what a body like `probe` would feel at each place. In 3D they lie in a plane through
    /// the middle of the view.
    pub(super) fn draw(
        &mut self,
        player: &Player,
        probe: Option<BodyId>,
        lens: &Lens,
        color: Color,
        frame: &mut Frame,
    ) {
        let stage = player.stage();
        // Sampling can cost a step, so a large world that is running is sampled less often.
        let patience =
            if player.pace.is_running() { world::body_count(stage) as u64 / 5000 } else { 0 };
        if self
            .sampled
            .is_none_or(|(then, view)| player.revision() > then + patience || view != *lens)
        {
            let [columns, rows] = frame.size.map(|side| side / SPACING);
            let along = |index: u32, axis: usize| {
                (index * SPACING) as f32 + (frame.size[axis] % SPACING + SPACING) as f32 / 2.0
            };
            let place = |cell| {
                lens.unproject([along(cell % columns, 0), along(cell / columns, 1)], lens.center())
            };
            let places: Vec<[f32; 3]> = (0..columns * rows).map(place).collect();
            let forces = in_world!(stage.scene().world(), world => sample(world, &self.force, probe, &places));
            self.problem = forces.as_ref().err().map(ToString::to_string);
            self.samples = places.into_iter().zip(forces.unwrap_or_default()).collect();
            self.sampled = Some((player.revision(), *lens));
        }
        let Some(usual) = usual(self.samples.iter().map(|(_, force)| length(*force))) else {
            return;
        };
        for &(place, force) in &self.samples {
            let (Some([x, y]), Some(way)) = (lens.project(place), direction(lens, place, force))
            else {
                continue;
            };
            // A root keeps the weak parts of a steep field in sight.
            let half = (length(force) / usual).sqrt().min(1.15) * 0.38 * SPACING as f32;
            let [dx, dy] = way.map(|part| part * half);
            frame.arrow([x - dx, y - dy], [x + dx, y + dy], 1.1, color);
        }
    }
}

fn sample<const D: usize>(
    world: &World<D>,
    force: &str,
    like: Option<BodyId>,
    places: &[[f32; 3]],
) -> impel::Result<Vec<[f32; 3]>> {
    let places: Vec<Vector<D>> = places.iter().map(|place| Vector::new(*place).resize()).collect();
    let forces = world::probe(world, force, like)?.field(&places);
    Ok(forces.into_iter().map(|force| force.resize().into()).collect())
}
