//! A force against distance.

use super::Probe;
use super::track::Track;
use crate::forces::WallCare;
use crate::math::{max, min};
use crate::params::Interval;
use crate::{Result, Vector};

const MOST_SAMPLES: usize = 100_000;

/// A force sampled against distance. See [`Probe::profile`].
///
/// [`World::probe`](crate::World::probe) has an example.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    origin: String,
    speed: f32,
    distances: Vec<f32>,
    pull: Vec<f32>,
    sideways: Vec<f32>,
    jumps: Vec<Jump>,
}

/// A place where a force changes all at once, so that a body will jitter across it.
///
/// ```
/// use impel::forces::Radial;
/// use impel::{Curve, Ends, World2};
///
/// let mut world = World2::new();
/// let step = Curve::new().power(0.0).cutoff(3.0).ends(Ends::Raw);
/// let well = world.add_force(Radial::new([0.0, 0.0], 2.0).curve(step))?;
/// let jump = world.probe(well)?.profile(Some(5.0), 50)?.jumps()[0];
/// assert!((jump.distance - 3.0).abs() < 1e-3 && jump.size == 2.0);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Jump {
    /// Where it is.
    pub distance: f32,
    /// How much the force changes by.
    pub size: f32,
}

impl Profile {
    /// What the distances are from, in words, such as "its target" or "a neighbour".
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// How fast the test body moves toward the origin.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// The distances, evenly spaced. Zero is left out, since there is no direction there.
    pub fn distances(&self) -> &[f32] {
        &self.distances
    }

    /// The force toward the origin at each distance. A push is negative.
    pub fn pull(&self) -> &[f32] {
        &self.pull
    }

    /// The rest of the force: in 2D, toward the left of a body that faces the origin; in 3D, its size.
    pub fn sideways(&self) -> &[f32] {
        &self.sideways
    }

    /// Where the force jumps, as opposed to being only steep.
    pub fn jumps(&self) -> &[Jump] {
        &self.jumps
    }
}

impl<const D: usize> Probe<'_, D> {
    /// In a profile, has it move toward the origin at this speed. By default it is at rest, unless
    /// the force is then zero everywhere, as drag and avoidance are.
    #[must_use]
    pub fn speed(self, speed: f32) -> Self {
        Self { speed: Some(speed), ..self }
    }

    /// Samples the force along a line out from its origin: its target, a neighbour, a wall or the
    /// middle of its region. With no `reach`, it goes a little past where the force stops changing.
    pub fn profile(&self, reach: Option<f32>, samples: usize) -> Result<Profile> {
        let check = |key: &str, range: Interval, value: Option<f32>| {
            value.map_or(Ok(()), |value| range.check_f32(value).map_err(|error| error.at(key)))
        };
        check("reach", Interval::POSITIVE_LENGTH, reach)?;
        check("speed", Interval::COORDINATE, self.speed)?;
        check("samples", Interval::between(2.0, MOST_SAMPLES as f64), Some(samples as f32))?;

        let mut track = Track::new(self)?;
        track.speed = self.speed.unwrap_or(0.0);
        let mut needs_motion = || {
            self.force
                .force
                .erased_caution()
                .is_some_and(|it| it.avoids() || it.walls == Some(WallCare::Turn))
                || survey(&mut track).iter().all(|(_, force)| *force == Vector::ZERO)
        };
        if self.speed.is_none() && needs_motion() {
            track.speed = track.cruising_speed();
        }
        let reach = reach.unwrap_or_else(|| natural_reach(&mut track));
        let distance = |index: usize| (f64::from(reach) * index as f64 / samples as f64) as f32;
        let samples: Vec<Sample> =
            (1..=samples).map(|index| track.sample(distance(index))).collect();
        Ok(Profile {
            jumps: find_jumps(&mut track, &samples),
            origin: track.origin,
            speed: track.speed,
            distances: samples.iter().map(|(distance, _)| *distance).collect(),
            pull: samples.iter().map(|(_, force)| force.x()).collect(),
            sideways: samples.iter().map(|(_, force)| force.y()).collect(),
        })
    }
}

/// A distance, and the pull and sideways force there.
pub(super) type Sample = (f32, Vector<2>);

/// Samples over many orders of magnitude.
fn survey<const D: usize>(track: &mut Track<D>) -> Vec<Sample> {
    let (nearest, furthest) = (1e-3 * track.scale, min(1e3 * track.scale, track.room));
    let distances = std::iter::successors(Some(nearest), |distance| Some(distance * 1.05));
    distances
        .take_while(|distance| *distance < furthest)
        .take(300)
        .map(|d| track.sample(d))
        .collect()
}

fn natural_reach<const D: usize>(track: &mut Track<D>) -> f32 {
    let samples = survey(track);
    let far = samples.last().map_or(Vector::ZERO, |(_, force)| *force);
    let changing =
        samples.iter().rposition(|(_, force)| (*force - far).length() > 1e-5 * far.length());
    let reach = match changing {
        Some(last) if samples[last].0 < 100.0 * track.scale => 1.25 * samples[last].0,
        _ => track.scale,
    };
    min(reach, track.room)
}

/// Halves each interval again and again, keeping the half that changes more. The change over a steep
/// slope shrinks with the interval, and a jump does not.
fn find_jumps<const D: usize>(track: &mut Track<D>, samples: &[Sample]) -> Vec<Jump> {
    const HALVINGS: usize = 16;
    let change = |(a, b): (Sample, Sample)| (b.1 - a.1).length();
    let outer = samples[samples.len() / 16..].iter().map(|(_, force)| force.length());
    let least = 2e-3 * outer.filter(|size| size.is_finite()).fold(0.0, max);
    let mut jumps = Vec::new();
    for pair in samples.windows(2).filter(|pair| change((pair[0], pair[1])) > least) {
        let (mut span, mut halfway) = ((pair[0], pair[1]), 0.0);
        for halving in 0..HALVINGS {
            let middle = track.sample(0.5 * (span.0.0 + span.1.0));
            let halves = [(span.0, middle), (middle, span.1)];
            span = halves[usize::from(change(halves[1]) > change(halves[0]))];
            if halving == 3 {
                halfway = change(span);
            }
        }
        let size = change(span);
        if size > max(least, 0.5 * halfway) && size > 1e-3 * span.0.1.length() {
            jumps.push(Jump { distance: span.1.0, size });
        }
    }
    jumps
}
