//! The hashes that a sleeping isle's fingerprint is made of. They go by content, so a saved world has the same.

use crate::collision::Piece;
use crate::math::{Hasher, Precise, hash_text};
use crate::matter::Outset;
use crate::spatial::Aabb;
use crate::{BodyKey, Selection};

/// Adds numbers to a hash in a way that is quick, since each step does so for every sleeper. A change of
/// any one always shows.
#[inline(always)]
fn fold(numbers: impl IntoIterator<Item = f32>) -> u64 {
    /// Odd, and with its bits well mixed.
    const FACTOR: u64 = 0x9E37_79B9_7F4A_7C15;

    // Adding zero takes the sign off a zero.
    let step = |sum: u64, number: f32| {
        (sum.rotate_left(23) ^ u64::from((number + 0.0).to_bits())).wrapping_mul(FACTOR)
    };
    numbers.into_iter().fold(0, step)
}

fn fold_points<const D: usize>(points: impl IntoIterator<Item = Precise<D>>) -> u64 {
    fold(points.into_iter().flat_map(|point| point.narrow().to_array()))
}

fn hash_selection(selection: Option<&Selection>) -> u64 {
    let key = |key: &BodyKey| match key {
        BodyKey::Id(id) => id.0,
        BodyKey::Name(name) => hash_text(name),
    };
    selection.map_or(0, |it| it.keys().iter().map(key).fold(1, u64::wrapping_add))
}

/// Hashes bodies. Most are like the one before, so what is slow to hash is remembered.
#[derive(Default)]
pub(super) struct BodyHasher {
    lists: Option<((u32, Option<u32>), u64)>,
}

impl BodyHasher {
    #[inline(always)]
    pub fn hash<const D: usize>(&mut self, outset: &Outset<'_, D>, row: usize) -> u64 {
        let bodies = outset.bodies;
        let (details, state) = (&bodies.details[row], &bodies.state);
        let key = (details.groups, details.accepts);
        let lists =
            self.lists.filter(|known| known.0 == key).map(|known| known.1).unwrap_or_else(|| {
                let groups = bodies.groups.list(details.groups).iter().map(|name| hash_text(name));
                groups.fold(hash_selection(bodies.accepted(row)).rotate_left(1), u64::wrapping_add)
            });
        self.lists = Some((key, lists));
        let torque = outset.forces.iter().filter_map(|sum| sum.torque.get(row)).sum();
        let parts = [
            fold(state.position.get(row).to_array().into_iter().chain([state.angle[row]])),
            fold(
                state
                    .velocity
                    .get(row)
                    .to_array()
                    .into_iter()
                    .chain([bodies.spin(row).length_squared()]),
            ),
            fold(outset.force(row).to_array().into_iter().chain([torque])),
            fold([bodies.mass[row], bodies.radius[row], details.friction, details.rolling]),
            details
                .outline
                .as_ref()
                .map_or(0, |it| fold_points(it.corners.iter().map(|corner| corner.at))),
            details
                .rail
                .as_ref()
                .map_or(0, |rail| fold(rail.iter().flat_map(|point| point.to_array()))),
        ];
        let plain = lists ^ bodies.id[row].0 << 8 ^ u64::from(bodies.traits[row].bits());
        parts.into_iter().fold(plain, |sum, part| sum.rotate_left(7).wrapping_add(part))
    }
}

/// A hash of the length of a step, the bounds, and what there is of the walls within a box.
pub(super) fn hash_scenery<const D: usize>(outset: &Outset<'_, D>, extent: Aabb<D>) -> u64 {
    let mut sum = fold([outset.dt as f32]);
    if let Some(bounds) = outset.scenery.bounds() {
        let (low, high) = bounds.region().corners();
        let ends = (0..D).flat_map(|axis| bounds.ends(axis));
        let shape = [
            f32::from(bounds.region().as_round().is_some()),
            f32::from(bounds.kind() as u8),
            bounds.friction,
        ];
        sum ^= fold(ends.chain(low.to_array()).chain(high.to_array()).chain(shape));
    }
    outset.each_image(extent, |_, extent| sum = sum.wrapping_add(hash_walls(outset, extent)));
    sum
}

fn hash_walls<const D: usize>(outset: &Outset<'_, D>, extent: Aabb<D>) -> u64 {
    let (walls, mut sum) = (&outset.scenery.walls, 0_u64);
    walls.index(outset.dt).tree.overlapping(&extent, |place| {
        let placed = &walls.list[place];
        let pose = &placed.pose;
        let middle = extent.middle();
        let mut reach = if placed.is_solid() { extent.farthest_from(middle) } else { return };
        let whole = fold([placed.wall.friction, placed.wall.angle, placed.wall.spin])
            ^ fold_points([pose.shift, pose.pivot, pose.velocity])
            ^ hash_selection(placed.wall.on.as_ref());
        placed.shape.tree.near(pose.point_in(middle), &mut reach, |_, index| {
            let mut hasher = Hasher::default();
            hasher.word(whole);
            hasher.word(fold_points(match placed.shape.pieces[index] {
                Piece::Segment { start, span, .. } => [start, span],
                Piece::Ball { center, radius } => [center, Precise::along(0, radius)],
                Piece::Box { center, half } => [center, half],
                Piece::Plane { point, normal } => [point, normal],
            }));
            sum = sum.wrapping_add(hasher.finish());
        });
    });
    sum
}
