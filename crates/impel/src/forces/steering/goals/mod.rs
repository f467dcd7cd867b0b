//! Behaviours that go to, or away from, a target.

mod arrive;
mod basket;
mod cover;
mod evade;
mod flee;
mod hide;
mod interpose;
mod match_velocity;
mod offset_pursuit;
pub(super) mod own_goal;
mod pursue;
mod seek;

pub use arrive::Arrive;
pub use basket::Basket;
pub use evade::Evade;
pub use flee::Flee;
pub use hide::Hide;
pub use interpose::Interpose;
pub use match_velocity::MatchVelocity;
pub use offset_pursuit::OffsetPursuit;
pub use pursue::Pursue;
pub use seek::Seek;

use super::falloff::Falloff;
use crate::forces::target::{Locator, Sighting};
use crate::{Batch, BodyView, Target, Warning, Wish};

/// Steers each body that is within the falloff's range of a target by `wish`, faded.
fn steer_by<const D: usize>(
    batch: &mut Batch<'_, D>,
    target: &Target<D>,
    falloff: Falloff<'_>,
    response: f32,
    wish: impl Fn(BodyView<'_, D>, Sighting<'_, D>) -> Wish<D> + Sync,
) {
    target.locate(batch, |batch, target| steer_with(batch, target, falloff, response, wish));
}

fn steer_with<const D: usize>(
    batch: &mut Batch<'_, D>,
    target: &Locator<'_, D>,
    falloff: Falloff<'_>,
    response: f32,
    wish: impl Fn(BodyView<'_, D>, Sighting<'_, D>) -> Wish<D> + Sync,
) {
    batch.steer(response, |body| {
        let seen = target.seen_from(body)?;
        let strength = falloff.at(seen.offset.length());
        (strength != 0.0).then(|| wish(body, seen).strength(strength))
    });
}

/// Warns if a behaviour that goes by its target's velocity was given a point.
fn motionless<const D: usize>(target: &Target<D>, instead: &str) -> Option<Warning> {
    matches!(target, Target::Point(_)).then(|| {
        let help = format!("name a body, or use `{instead}`");
        Warning::new("target", "the target is a point, which has no velocity to go by", help)
    })
}
