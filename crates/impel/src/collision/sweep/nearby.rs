//! The surfaces that are near a body as it stands.
//!
//! In a wrapped world, a body that reaches over a seam is also at its image on the other side, where it
//! meets the parts of walls that are within the bounds.

use super::clearance::Suspects;
use super::context::SweepContext;
use super::search::Fit;
use super::state::Sweep;
use super::surface::Surface;
use crate::collision::geometry::Gap;
use crate::collision::tolerances::{SKIN, SMOOTH};
use crate::math::{Precise, Space, sort_by, sort_by_key};
use crate::spatial::BallPath;

/// Which image of a body is meant: on each axis, how many periods are added to its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Image<const D: usize>([i8; D]);

impl<const D: usize> Image<D> {
    pub const ITSELF: Self = Self([0; D]);

    #[inline]
    pub fn shift(self, space: &Space<D>) -> Precise<D> {
        let on = |axis: usize| f64::from(self.0[axis]) * f64::from(space.period[axis]);
        Precise::from_fn(|axis| if self.0[axis] == 0 { 0.0 } else { on(axis) })
    }

    /// A number of its own, which is 0 for the body itself.
    pub fn number(self) -> u32 {
        self.0.iter().fold(0, |number, laps| 3 * number + laps.rem_euclid(3) as u32)
    }

    /// The images, other than itself, of a ball of `radius` that goes from one point to another.
    pub fn all(
        space: &Space<D>,
        [from, to]: [Precise<D>; 2],
        radius: f64,
    ) -> impl Iterator<Item = Self> {
        let reaches: [[bool; 3]; D] = std::array::from_fn(|axis| {
            let low = f64::from(space.origin[axis]);
            let high = low + f64::from(space.period[axis]);
            let is_under = from[axis] - radius < low || to[axis] - radius < low;
            let is_over = from[axis] + radius > high || to[axis] + radius > high;
            [true, is_under && high.is_finite(), is_over]
        });
        let count = if reaches.iter().any(|reach| reach[1] || reach[2]) {
            3_usize.pow(D as u32)
        } else {
            0
        };
        (1..count).filter_map(move |code| {
            let choices: [usize; D] =
                std::array::from_fn(|axis| code / 3_usize.pow(axis as u32) % 3);
            let is_reached = (0..D).all(|axis| reaches[axis][choices[axis]]);
            is_reached.then(|| Self(choices.map(|choice| [0, 1, -1][choice])))
        })
    }

    /// Whether it feels a piece to which its `center` stands so.
    pub fn feels(self, space: &Space<D>, center: Precise<D>, gap: Gap<D>) -> bool {
        self == Self::ITSELF
            || (gap.distance > 0.0 && self.can_reach(space, center - gap.normal * gap.distance))
    }

    /// Whether a point is within the bounds, along the axes that it has lapped.
    pub fn can_reach(self, space: &Space<D>, point: Precise<D>) -> bool {
        (0..D).all(|axis| {
            let period = f64::from(space.period[axis]);
            let depth = point[axis] - f64::from(space.origin[axis]);
            self.0[axis] == 0 || (-SKIN * period..=(1.0 + SKIN) * period).contains(&depth)
        })
    }
}

/// A piece of a wall near a body.
#[derive(Clone, Copy)]
pub(super) struct Nearby<const D: usize> {
    pub place: usize,
    pub piece: usize,
    /// The body's centre, or its image's, and how that stands to the piece.
    pub center: Precise<D>,
    pub gap: Gap<D>,
    pub fit: Fit,
}

/// Visits each piece of the walls that stop a body, within `margin` of its surface, in no set order.
pub(super) fn pieces_near<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
    margin: f64,
    mut visit: impl FnMut(Nearby<D>),
) {
    if context.walls.is_empty() {
        return;
    }
    let scale = context.scale(sweep);
    let reach = sweep.radius + margin + SKIN * scale;
    for image in
        [Image::ITSELF].into_iter().chain(Image::all(&context.space, [sweep.position; 2], reach))
    {
        let center = sweep.position + image.shift(&context.space);
        let standing = BallPath { from: center, velocity: Precise::ZERO, radius: reach };
        if matches!(context.clearance.suspects(&standing, 0.0), Suspects::None) {
            continue;
        }
        context.index.tree.near(center, &mut { reach }, |_, place| {
            let placed = &context.walls[place];
            if !context.stops(placed, sweep) {
                return;
            }
            let pose = context.pose(placed, sweep.time);
            let fit = Fit::new(placed, sweep.radius, scale);
            let own = pose.point_in(center);
            placed.shape.tree.near(own, &mut (fit.radius + margin), |reach, piece| {
                let gap = pose.gap_out(placed.shape.pieces[piece].gap(own));
                if gap.distance < *reach && image.feels(&context.space, center, gap) {
                    visit(Nearby { place, piece, center, gap, fit });
                }
            });
        });
    }
}

/// Fills `near` with the walls and sides within `margin` of a body's surface, in order of wall and piece.
pub(crate) fn surfaces_near<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
    margin: f64,
    near: &mut Vec<Surface<D>>,
) {
    // A body that rests on a surface may be off it by rounding, and a point has no other margin.
    let margin = margin + SKIN * context.scale(sweep);
    near.clear();
    pieces_near(context, sweep, margin, |Nearby { place, piece, center, gap, .. }| {
        near.push(Surface::of_wall(
            context,
            sweep,
            (&context.walls[place], piece as u32),
            center,
            gap,
        ));
    });
    if let Some(edge) = context.solid_edge(sweep) {
        let sides = (0..edge.side_count())
            .filter(|&side| edge.gap(side, sweep.position).distance - sweep.radius < margin);
        near.extend(sides.filter_map(|side| Surface::of_side(context, sweep, side)));
    }
    if near.len() < 2 {
        return;
    }

    // The end of the next piece along a floor would trip the body, so a nearer piece hides it.
    sort_by(near, |a, b| {
        a.room.total_cmp(&b.room).then((a.party, a.piece).cmp(&(b.party, b.piece)))
    });
    let mut kept = 1;
    for index in 1..near.len() {
        if near[..kept].iter().all(|nearer| nearer.gap.normal.dot(near[index].gap.normal) <= SMOOTH)
        {
            near.swap(kept, index);
            kept += 1;
        }
    }
    near.truncate(kept);
    sort_by_key(near, |surface| (surface.party, surface.piece));
}
