//! Moves scattered bodies until nothing overlaps.
//!
//! Throwing darts until each lands clear jams at 54% of a plane. So darts only keep bodies out of walls,
//! and then each overlap is pushed apart in turn, over and over, which reaches past 75%.

mod obstacles;
mod pairs;

use obstacles::Obstacles;
pub(crate) use obstacles::Surroundings;
use pairs::Ball;

use crate::math::{Space, clamp, max};
use crate::{BodyId, Error, Random, Region, Vector};

/// Bodies are pushed this much further apart than they must be, so that the pushing comes to an end.
const ROOM: f32 = 1.015;

/// They count as clear at this, which leaves a margin for rounding.
const CLEAR: f32 = 1.0001;

/// Each push is multiplied by this, which spreads a dense patch several times sooner.
const OVERSHOOT: f32 = 1.7;

/// The most passes over the near pairs before those are found again.
const PASSES: usize = 12;

/// It has stalled if this many rounds of passes leave more than this share of the least overlap so far.
const PATIENCE: usize = 8;
const PROGRESS: f64 = 0.9;

/// How many darts a body throws for a place outside every wall. They all but never miss a region that
/// is a hundredth free.
const DARTS: usize = 4096;

/// A stall of few bodies may be a pocket that is too small for them. They are thrown again, this often.
const FRESH_STARTS: usize = 12;

/// Some bodies that must start apart.
#[derive(Clone, Debug)]
pub struct Scattering<const D: usize> {
    /// The bodies, which are in the world already.
    pub ids: Vec<BodyId>,
    /// Where their centres must stay.
    pub region: Region<D>,
    /// The source of other places to try.
    pub random: Random,
}

/// Why the scattering at an index does not fit.
pub type Misfit = (usize, Error);

struct Mover {
    id: BodyId,
    scattering: usize,
    random: Random,
}

struct Crowd<'a, const D: usize> {
    scatterings: &'a [Scattering<D>],
    space: Space<D>,
    obstacles: Obstacles<'a, D>,
    movers: Vec<Mover>,
    /// One for each mover, and then one round each of the obstacles' capsules and areas.
    balls: Vec<Ball<D>>,
}

/// A place for each body of the scatterings, in their order.
pub(crate) fn places<const D: usize>(
    surroundings: Surroundings<'_, D>,
    scatterings: &[Scattering<D>],
) -> Result<Vec<(BodyId, Vector<D>)>, Misfit> {
    let mut crowd = Crowd::new(surroundings, scatterings);
    (0..scatterings.len()).try_for_each(|index| crowd.check_room(index))?;
    (0..crowd.movers.len()).try_for_each(|mover| crowd.land(mover))?;
    crowd.relax()?;
    Ok(crowd.movers.iter().zip(&crowd.balls).map(|(mover, ball)| (mover.id, ball.center)).collect())
}

impl<'a, const D: usize> Crowd<'a, D> {
    fn new(surroundings: Surroundings<'a, D>, scatterings: &'a [Scattering<D>]) -> Self {
        let (bodies, space) = (surroundings.bodies, surroundings.scenery.space());
        let (mut movers, mut balls) = (Vec::new(), Vec::new());
        let mut moves = vec![false; bodies.len()];
        for (scattering, Scattering { ids, random, .. }) in scatterings.iter().enumerate() {
            for (index, row) in ids.iter().filter_map(|&id| bodies.row(id)).enumerate() {
                let body = bodies.view(row);
                movers.push(Mover { id: body.id(), scattering, random: random.fork(index as u64) });
                balls.push(Ball { center: body.position(), radius: body.radius() });
                moves[row] = true;
            }
        }
        let obstacles = Obstacles::new(surroundings, &moves);
        balls.extend(obstacles.capsules.iter().map(|capsule| capsule.bounding_ball()));
        balls.extend(obstacles.areas.iter().map(|area| area.around));
        Self { scatterings, space, obstacles, movers, balls }
    }

    /// Refuses at once what not even the densest packing of equal balls could hold.
    fn check_room(&self, scattering: usize) -> Result<(), Misfit> {
        // π / √12 for discs, and π / √18 for balls.
        let densest = if D == 2 { 0.907 } else { 0.741 };
        match self.cover(scattering) {
            cover if cover > densest && self.scatterings[scattering].ids.len() > 1 => {
                let why = format!("they need {:.0}% of their region", 100.0 * cover);
                Err(misfit::<D>(scattering, &why))
            }
            _ => Ok(()),
        }
    }

    /// The share that a scattering's bodies cover of the space that they can reach into.
    fn cover(&self, scattering: usize) -> f64 {
        let ball = |radius: f32| {
            let unit = std::f64::consts::PI * if D == 2 { 1.0 } else { 4.0 / 3.0 };
            (0..D).fold(unit, |size, _| size * f64::from(radius))
        };
        let all = self.movers.iter().zip(&self.balls);
        let radii =
            all.filter(|(mover, _)| mover.scattering == scattering).map(|(_, ball)| ball.radius);
        let largest = radii.clone().fold(0.0, max);
        let region = &self.scatterings[scattering].region;
        let (low, high) = region.corners();
        let side = |axis: usize| f64::from(high[axis] - low[axis] + 2.0 * largest);
        let round = region.as_round().map(|(_, radius)| ball(radius + largest));
        radii.map(ball).sum::<f64>() / round.unwrap_or_else(|| (0..D).map(side).product())
    }

    fn throw(&mut self, mover: usize) {
        let Mover { scattering, random, .. } = &mut self.movers[mover];
        self.balls[mover].center = self.scatterings[*scattering].region.sample(random);
    }

    /// Throws a body until its centre is outside all that is solid.
    fn land(&mut self, mover: usize) -> Result<(), Misfit> {
        for _ in 0..DARTS {
            if !self.obstacles.bury(self.movers[mover].id, self.balls[mover].center) {
                return Ok(());
            }
            self.throw(mover);
        }
        let why = "their region is inside walls or shapes, or outside the bounds";
        Err(misfit::<D>(self.movers[mover].scattering, why))
    }

    fn relax(&mut self) -> Result<(), Misfit> {
        let (mut least, mut waited, mut fresh_starts) = (f64::INFINITY, 0, 0);
        let mut passes = 1;
        loop {
            let (pairs, sunk) = self.survey();
            let mut overlaps = self.overlaps(&pairs);
            sunk.iter().for_each(|&mover| overlaps[mover] += 1.0);
            let stuck = Vec::from_iter((0..overlaps.len()).filter(|&mover| overlaps[mover] > 0.0));
            let Some(&last) = stuck.last() else { return Ok(()) };
            let total = overlaps.iter().map(|&overlap| f64::from(overlap)).sum();
            (least, waited) =
                if total < PROGRESS * least { (total, 0) } else { (least, waited + 1) };
            if waited < PATIENCE {
                // No push would bring these out again.
                sunk.into_iter().try_for_each(|mover| self.land(mover))?;
                self.push_apart(&pairs, passes);
                // At first bodies move far, and soon have other neighbours.
                passes = PASSES.min(passes + 1);
            } else if fresh_starts < FRESH_STARTS && stuck.len() <= few(self.movers.len()) {
                for mover in stuck {
                    self.throw(mover);
                    self.land(mover)?;
                }
                (least, fresh_starts) = (f64::INFINITY, fresh_starts + 1);
            } else {
                let scattering = self.movers[last].scattering;
                let why = format!(
                    "they need {:.0}% of their region, and {} still overlap each other, other bodies or walls",
                    100.0 * self.cover(scattering),
                    stuck.len()
                );
                return Err(misfit::<D>(scattering, &why));
            }
        }
    }

    /// The near pairs of a mover and a mover or a capsule, and the movers that are inside an area.
    fn survey(&self) -> (Vec<[u32; 2]>, Vec<usize>) {
        let first_area = self.balls.len() - self.obstacles.areas.len();
        let mut pairs = pairs::near(&self.balls, self.movers.len(), &self.space);
        let mut sunk = Vec::new();
        pairs.retain(|pair| {
            let [mover, other] = pair.map(|end| end as usize);
            let Some(area) = other.checked_sub(first_area) else { return true };
            if self.obstacles.area_has(area, self.balls[mover].center) {
                sunk.push(mover);
            }
            false
        });
        (pairs, sunk)
    }

    /// The offset to a mover from the nearest point of another ball's core, and the sum of their radii.
    #[inline]
    fn gap(&self, [mover, other]: [usize; 2]) -> (Vector<D>, f32) {
        let (own, ball) = (self.balls[mover], self.balls[other]);
        let offset = self.space.offset(ball.center, own.center);
        match other.checked_sub(self.movers.len()).map(|index| &self.obstacles.capsules[index]) {
            Some(capsule) => (capsule.offset_from_core(offset), own.radius + capsule.radius),
            None => (offset, own.radius + ball.radius),
        }
    }

    /// How deep each mover is in other things, as shares of the distances that it should keep.
    fn overlaps(&self, pairs: &[[u32; 2]]) -> Vec<f32> {
        let in_scenery = |(mover, ball): (&Mover, &Ball<D>)| match self.obstacles.wall(
            mover.id,
            ball.center,
            CLEAR * ball.radius,
        ) {
            Some(wall) if wall.distance < 0.0 => 1.0,
            Some(wall) if ball.radius > 0.0 => max(CLEAR - wall.distance / ball.radius, 0.0),
            _ => 0.0,
        };
        let mut overlaps = Vec::from_iter(self.movers.iter().zip(&self.balls).map(in_scenery));
        for pair in pairs.iter().map(|pair| pair.map(|end| end as usize)) {
            let (offset, reach) = self.gap(pair);
            let overlap = if reach > 0.0 { max(CLEAR - offset.length() / reach, 0.0) } else { 0.0 };
            for end in pair.into_iter().filter(|&end| end < self.movers.len()) {
                overlaps[end] += overlap;
            }
        }
        overlaps
    }

    fn push_apart(&mut self, pairs: &[[u32; 2]], passes: usize) {
        let is_by_a_wall = |&mover: &usize| {
            let Ball { center, radius } = self.balls[mover];
            self.obstacles.wall(self.movers[mover].id, center, 2.0 * radius).is_some()
        };
        let by_walls = Vec::from_iter((0..self.movers.len()).filter(is_by_a_wall));
        for _ in 0..passes {
            pairs.iter().for_each(|pair| self.push_pair(pair.map(|end| end as usize)));
            by_walls.iter().for_each(|&mover| self.push_off_walls(mover));
            (0..self.movers.len()).for_each(|mover| self.keep_in_region(mover));
        }
    }

    #[inline]
    fn push_pair(&mut self, pair @ [mover, other]: [usize; 2]) {
        let (offset, reach) = self.gap(pair);
        let wanted = ROOM * reach;
        if offset.length_squared() >= wanted * wanted {
            return;
        }
        let (direction, distance) = offset.direction_and_length();
        let direction =
            if distance > 0.0 { direction } else { self.movers[mover].random.direction() };
        let push = direction * (wanted - distance);
        if other >= self.movers.len() {
            self.balls[mover].center += push;
            return;
        }
        // The smaller gives way more, or grains would knock a boulder about for ever.
        let [own, others] = pair.map(|end| self.balls[end].radius / reach);
        let share = others * others / (own * own + others * others);
        self.balls[mover].center += push * (OVERSHOOT * share);
        self.balls[other].center -= push * (OVERSHOOT * (1.0 - share));
    }

    fn push_off_walls(&mut self, mover: usize) {
        let Ball { center, radius } = &mut self.balls[mover];
        // In a corner, there is a wall for each axis.
        for _ in 0..D {
            let Some(wall) = self.obstacles.wall(self.movers[mover].id, *center, CLEAR * *radius)
            else {
                return;
            };
            *center += wall.normal * (ROOM * *radius - wall.distance);
        }
    }

    fn keep_in_region(&mut self, mover: usize) {
        let region = &self.scatterings[self.movers[mover].scattering].region;
        let center = &mut self.balls[mover].center;
        let (low, high) = region.corners();
        let goes_all_round = |axis: usize| high[axis] - low[axis] >= self.space.period[axis];
        // A body that has been wrapped is measured from the copy of it that is by its region.
        let middle = (low + high) * 0.5;
        let offset = self.space.offset(middle, *center);
        let near = if self.space.wraps() { middle + offset } else { *center };
        *center = match region.as_round() {
            Some((_, radius)) if offset.length() > radius => middle + offset.limit(radius),
            Some(_) => near,
            None => Vector::from_fn(|axis| match goes_all_round(axis) {
                true => near[axis],
                false => clamp(near[axis], low[axis], high[axis]),
            }),
        };
        *center = self.space.wrapped(*center);
    }
}

/// How many stuck bodies may be a pocket, and not a crowd that is too dense: a tenth, or a handful.
fn few(count: usize) -> usize {
    count / 10 + 8
}

fn misfit<const D: usize>(scattering: usize, why: &str) -> Misfit {
    let most = if D == 2 { 75 } else { 55 };
    let help = format!(
        "they can fill about {most}% of the free space; lower `count` or `radius`, or widen `region`"
    );
    let error = Error::invalid(format!("these bodies do not fit apart: {why}"));
    (scattering, error.with_help(help).at("apart"))
}
