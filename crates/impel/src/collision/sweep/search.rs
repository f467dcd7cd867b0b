//! Finds the next thing that a body will meet.

use super::clearance::Suspects;
use super::context::SweepContext;
use super::nearby::Image;
use super::rail::next_corner;
use super::state::Sweep;
use super::turning::Turning;
use crate::collision::BoundsKind;
use crate::collision::geometry::{Gap, Piece};
use crate::collision::tolerances::{GRAZE, SIMULTANEOUS, SKIN, SLACK, TOO_DEEP};
use crate::collision::walls::Placed;
use crate::math::{greater, lesser};
use crate::spatial::BallPath;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop<const D: usize> {
    pub time: f64,
    pub obstacle: Obstacle,
    /// For a wall: which image of the body meets it, and how that one's centre will stand to it.
    pub image: Image<D>,
    pub gap: Gap<D>,
    /// Whether it meets something else at the same moment.
    pub is_tied: bool,
}

/// In the order that breaks ties, so that the order of a search cannot matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Obstacle {
    /// It starts too deep in a wall.
    Overlap,
    Wall {
        place: u32,
        piece: u32,
    },
    /// A side of the bounds.
    Side(u32),
    /// A corner or end of its rail.
    Corner,
}

/// How thick a body is to one wall.
#[derive(Clone, Copy)]
pub(crate) struct Fit {
    /// It is at least the skin.
    pub radius: f64,
    pub skin: f64,
}

impl Fit {
    /// `scale` is the largest coordinate that the body may reach.
    #[inline(always)]
    pub fn new<const D: usize>(placed: &Placed<D>, radius: f64, scale: f64) -> Self {
        let skin = SKIN * lesser(scale, placed.margins.span + radius) + placed.margins.skin;
        Self { radius: greater(radius, skin + placed.margins.spin), skin }
    }

    #[inline(always)]
    pub fn slack(self) -> f64 {
        SLACK * self.skin
    }
}

/// The earliest stops so far. Times are from the start of the leg.
struct Earliest<const D: usize> {
    first: Option<Stop<D>>,
    second_time: f64,
    /// Stops that are within this distance of each other, at this speed, are at the same moment.
    tie_distance: f64,
    speed: f64,
}

impl<const D: usize> Earliest<D> {
    /// Takes a stop, and brings forward the time `until` which the search need look.
    #[inline(always)]
    fn offer(
        &mut self,
        until: &mut f64,
        time: f64,
        obstacle: Obstacle,
        image: Image<D>,
        gap: Gap<D>,
    ) {
        let stop = Stop { time, obstacle, image, gap, is_tied: false };
        match self.first {
            Some(old) if (old.time, old.obstacle, old.image) <= (time, obstacle, image) => {
                self.second_time = lesser(self.second_time, time);
            }
            old => {
                self.second_time = old.map_or(f64::INFINITY, |old| old.time);
                self.first = Some(stop);
                *until = lesser(*until, time + 2.0 * self.tie_distance / self.speed);
            }
        }
    }
}

pub(crate) fn next_stop<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
) -> Option<Stop<D>> {
    next_stop_inlined(context, sweep)
}

/// For the loop over lone bodies, where a call would be a good part of the cost.
#[inline(always)]
pub(crate) fn next_stop_inlined<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
) -> Option<Stop<D>> {
    if !sweep.is_moving() {
        return None;
    }
    let left = context.h - sweep.time;
    let scale = context.scale(sweep);
    let mut earliest = Earliest {
        first: None,
        second_time: f64::INFINITY,
        tie_distance: tie_distance(sweep, scale),
        speed: sweep.velocity.largest(),
    };
    let mut until = left;
    if let Some((time, side)) = next_side(context, sweep, left, scale) {
        earliest.offer(
            &mut until,
            time,
            Obstacle::Side(side as u32),
            Image::ITSELF,
            Gap::default(),
        );
    }
    if let Some(time) = next_corner(context, sweep).filter(|&time| time < left) {
        earliest.offer(&mut until, time, Obstacle::Corner, Image::ITSELF, Gap::default());
    }
    if !context.walls.is_empty() {
        let until_side = until;
        search_walls(context, sweep, None, scale, &mut until, &mut earliest);
        if context.space.wraps() {
            search_images(context, sweep, until_side, scale, &mut until, &mut earliest);
        }
    }
    let stop = earliest.first?;
    let is_tied = (earliest.second_time - stop.time) * earliest.speed <= earliest.tie_distance;
    Some(Stop { time: lesser(sweep.time + stop.time, context.h), is_tied, ..stop })
}

/// Surfaces that are within this of a body as it hits another are hit at the same moment.
#[inline(always)]
pub(super) fn tie_distance<const D: usize>(sweep: &Sweep<D>, scale: f64) -> f64 {
    SIMULTANEOUS * sweep.radius + SKIN * scale
}

#[inline(always)]
fn next_side<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
    left: f64,
    scale: f64,
) -> Option<(f64, usize)> {
    let edge = context.edge.as_ref()?;
    if edge.is_solid() {
        let slack = SLACK * SKIN * (scale + edge.round.map_or(0.0, |round| round.1));
        return edge.first_touch(&sweep.path(), left, slack).filter(|_| !sweep.is_fixed);
    }
    let is_outside = |&side: &usize| edge.gap(side, sweep.position).distance < 0.0;
    match (0..edge.side_count()).filter(|_| edge.kind == BoundsKind::Remove).find(is_outside) {
        Some(side) => Some((0.0, side)),
        None if sweep.bead.is_some() && edge.kind == BoundsKind::Wrap => None,
        None => edge.first_touch(&BallPath { radius: 0.0, ..sweep.path() }, left, 0.0),
    }
}

#[inline(never)]
fn search_images<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
    until_side: f64,
    scale: f64,
    until: &mut f64,
    earliest: &mut Earliest<D>,
) {
    let ends = [sweep.position, sweep.position + sweep.velocity * until_side];
    for image in Image::all(&context.space, ends, sweep.radius + SKIN * scale) {
        let moved =
            Sweep { position: sweep.position + image.shift(&context.space), ..sweep.clone() };
        search_walls(context, &moved, Some(image), scale, until, earliest);
    }
}

/// With an `image`, `sweep` is where that is.
#[inline(always)]
fn search_walls<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
    image: Option<Image<D>>,
    scale: f64,
    until: &mut f64,
    earliest: &mut Earliest<D>,
) {
    let wide = BallPath { radius: sweep.radius + SKIN * scale, ..sweep.path() };
    let mut search = |until: &mut f64, place: usize| {
        let placed = &context.walls[place];
        if context.stops(placed, sweep) {
            search_wall(
                context,
                sweep,
                image,
                place,
                Fit::new(placed, sweep.radius, scale),
                until,
                earliest,
            );
        }
    };
    match context.clearance.suspects(&wide, context.h - sweep.time) {
        Suspects::None => {}
        Suspects::Only(place) => search(until, place),
        Suspects::Any => context.index.tree.along(&wide, until, search),
    }
}

/// Works in the wall's own coordinates, as they are when the leg starts.
#[inline(always)]
fn search_wall<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
    image: Option<Image<D>>,
    place: usize,
    fit: Fit,
    until: &mut f64,
    earliest: &mut Earliest<D>,
) {
    let placed = &context.walls[place];
    let left = context.h - sweep.time;
    let pose = context.pose(placed, sweep.time);
    let velocity = pose.direction_in(sweep.velocity - pose.velocity);
    let own = BallPath { from: pose.point_in(sweep.position), velocity, radius: fit.radius };
    let turning = (pose.spin != 0.0).then(|| Turning::new(&pose, &own, left));
    let sway =
        turning.as_ref().map_or(0.0, |turning| turning.sway(placed.margins.reach + fit.radius));
    let may_be_freed = sweep.stops == 0 && sweep.bead.is_none();
    let feels = |time: f64, gap: Gap<D>| {
        image.is_none_or(|image| {
            image.feels(&context.space, sweep.position + sweep.velocity * time, pose.gap_out(gap))
        })
    };
    placed.shape.tree.along(
        &BallPath { radius: fit.radius + sway, ..own },
        until,
        |until, index| {
            let piece = &placed.shape.pieces[index];
            let start = piece.gap(own.from);
            if may_be_freed
                && start.distance < fit.radius - TOO_DEEP * fit.skin
                && feels(0.0, start)
            {
                return earliest.offer(
                    until,
                    0.0,
                    Obstacle::Overlap,
                    Image::ITSELF,
                    Gap::default(),
                );
            }
            let touch = match &turning {
                Some(turning) => turning.first_touch(piece, &own, *until, fit),
                None => piece
                    .first_touch_from(start, &own, left, fit.slack())
                    .filter(|(_, gap)| !is_graze(piece, &own, gap, fit, left)),
            };
            if let Some((time, gap)) = touch.filter(|&(time, gap)| feels(time, gap)) {
                let obstacle = Obstacle::Wall { place: place as u32, piece: index as u32 };
                earliest.offer(
                    until,
                    time,
                    obstacle,
                    image.unwrap_or(Image::ITSELF),
                    pose.gap_out(gap),
                );
            }
        },
    );
}

/// Whether a body would only clip the piece with its skin, as when it slides over a seam.
#[inline(always)]
fn is_graze<const D: usize>(
    piece: &Piece<D>,
    path: &BallPath<D>,
    gap: &Gap<D>,
    fit: Fit,
    left: f64,
) -> bool {
    /// In drifts. A body that is nearly level with a face must not be let sink into it drift by drift.
    const FAR_AHEAD: f64 = 1e6;
    // A line that meets a circle of radius `r` at the angle `θ` goes `r θ² / 2` into it.
    let closing = gap.normal.dot(path.velocity);
    let is_shallow =
        closing * closing * fit.radius <= 2.0 * fit.skin * path.velocity.dot(path.velocity);
    let thinner = BallPath { radius: fit.radius - GRAZE * fit.skin, ..*path };
    is_shallow && piece.first_touch(&thinner, FAR_AHEAD * left, fit.slack()).is_none()
}
