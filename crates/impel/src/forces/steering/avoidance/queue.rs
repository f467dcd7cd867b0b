//! Behind a body that is going its way, it keeps its speed to `that body's speed + gap / headway`,
//! and to one that it can brake from. Of two that are closing on one gap, only the one behind waits,
//! so they cannot both wait for ever. At zero distance neither is behind.

use super::crowd::{Crowd, rim_fade, sizeless};
use super::foresight::room_between;
use super::{Brakes, rank, starved};
use crate::exec::precompiled;
use crate::forces::steering::falloff::Falloff;
use crate::math::{clamp, max, min};
use crate::{Batch, Curve, Force, Params, Result, Role, Selection, Vector, Warning};

/// Waits its turn behind whoever is ahead, in place of shoving, so that a crowd files through a gap.
///
/// ```
/// use impel::forces::{Queue, Seek};
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// world.add_body(Body::at([10.0, 0.0]).radius(0.5).fixed())?;
/// let last = world.add_body(Body::new().radius(0.5).max_speed(5.0).max_force(20.0))?;
/// world.add_force(Seek::new([20.0, 0.0]))?;
/// world.add_force(Queue::new())?;
/// (0..180).try_for_each(|_| world.step())?;
/// assert!(world.body(last).unwrap().position().x() < 9.0);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Queue {
    /// The group, body or list of them to wait behind; by default, all but sensors.
    of: Option<Selection>,
    /// The room that it leaves when standing; by default, a quarter of the two radii.
    #[param(unit = "length", range = LENGTH)]
    margin: Option<f32>,
    /// The time that it takes to close up a gap.
    #[param(default = 0.5, unit = "s", range = between(1e-6, 1e6))]
    headway: f32,
    /// How far it looks; by default, as far as it would travel in two headways, or less in a
    /// large, dense crowd.
    #[param(unit = "length", range = POSITIVE_LENGTH)]
    radius: Option<f32>,
    /// How much it heeds a body, from 0 to 1, against distance. By default that falls over the last
    /// fifth of the radius.
    curve: Option<Curve>,
}

impl<const D: usize> Force<D> for Queue {
    const CORRECTION_RANK: Option<u8> = rank::QUEUE;

    fn apply(&self, batch: &mut Batch<'_, D>) {
        apply(self, batch);
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        batch.require_max_speed(None)
    }

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        let sizeless = sizeless(batch, self.of.as_ref(), self.margin);
        let jump = Falloff::new(self.radius, &self.curve).warning();
        jump.into_iter().chain(sizeless).chain(starved(batch, self)).collect()
    }
}

/// How far a body that lies `toward` goes first, from 0 to 1. One that is coming the other way does
/// not, and nor does one that is behind along the two bodies' mean way.
fn precedence<const D: usize>(toward: Vector<D>, way: Vector<D>, theirs: Vector<D>) -> f32 {
    ramp(4.0 * toward.dot(way + theirs)) * ramp(3.0 * (0.9 + way.dot(theirs)))
}

fn ramp(share: f32) -> f32 {
    clamp(share, 0.0, 1.0)
}

precompiled! {
    fn apply<const D: usize>(force: &Queue, batch: &mut Batch<'_, D>) {
        force.wait(batch);
    }
}

impl Queue {
    fn wait<const D: usize>(&self, batch: &mut Batch<'_, D>) {
        let context = batch.context();
        let clearance = |contact: f32| contact + room_between(self.margin, contact);
        batch.with_scratch(|batch, crowd: &mut Crowd<D>| {
            let reach = crowd.gather(batch, self.of.as_ref(), self.radius, |own, theirs| {
                let lane = clearance(own.radius + theirs.radius);
                (lane, lane + 2.0 * self.headway * own.speed)
            });
            let Some(reach) = reach else { return };
            let curve = self.curve.is_some().then(|| Falloff::new(Some(reach), &self.curve));
            batch.correct(|body, intent| {
                let (way, speed) = intent.velocity.direction_and_length();
                let brakes = Brakes::of(body, intent.lag, context.dt());
                let mut slowing = 0.0;
                crowd.near(body.position(), |entry, offset| {
                    let (other, ahead) = (context.view(entry.row as usize), offset.dot(way));
                    let lane = clearance(body.radius() + other.radius());
                    let aside = (offset - way * ahead).length_squared();
                    if ahead <= 0.0 || aside >= lane * lane {
                        return;
                    }
                    let (toward, distance) = offset.direction_and_length();
                    let theirs = context.intent(other).velocity / max(speed, 1e-30);
                    let heed = curve.map_or(rim_fade(distance, reach), |curve| curve.at(distance));
                    let heed = ramp(heed * context.eagerness())
                        * ramp(4.0 * (1.0 - aside.sqrt() / lane))
                        * precedence(toward, way, theirs.limit(1.0));
                    let gap = max(distance - lane, 0.0);
                    let closing = min(gap / self.headway, brakes.allowed(gap));
                    let allowed = max(entry.velocity.dot(way), 0.0) + closing;
                    slowing = max(slowing, (speed - allowed) * heed);
                });
                way * -slowing
            });
        });
    }
}
