//! Arrives at the nearest point that has the middle of a wall between it and the threat, going round
//! that wall. With no wall to hide behind, it flees.

use super::cover::Cover;
use super::steer_with;
use crate::forces::nearest::NearestIndex;
use crate::forces::steering::avoidance::{Course, Foresight, Terrain};
use crate::forces::steering::{abilities::Abilities, falloff::Falloff, formulas};
use crate::math::max;
use crate::{Batch, Curve, Force, Result, Role, Target, Warning, Wish};

behaviour! {
    /// Puts a wall between itself and a threat.
    ///
    /// ```
    /// use impel::forces::Hide;
    /// use impel::{Body, Wall, World2};
    ///
    /// let mut world = World2::new();
    /// world.add_wall(Wall::round([5.0, 5.0], 2.0))?;
    /// let agent = world.add_body(Body::new().max_speed(5.0).max_force(20.0))?;
    /// world.add_force(Hide::new([5.0, 20.0]))?;
    /// (0..600).try_for_each(|_| world.step())?;
    /// let place = world.body(agent).unwrap().position();
    /// assert!((place.x() - 5.0).abs() < 0.1 && place.y() < 3.0);
    /// # Ok::<(), impel::Error>(())
    /// ```
    Hide<const D: usize> {
        /// What it hides from.
        target: Target<D>,
        /// The room that it leaves behind the wall: by default its own radius, or what it travels in a
        /// tenth of a second if that is more.
        #[param(unit = "length", range = LENGTH)]
        margin: Option<f32>,
        /// The threat's distance at which it has faded to nothing; by default it acts at any distance.
        #[param(unit = "length", range = POSITIVE_LENGTH)]
        radius: Option<f32>,
        /// Its strength against the threat's distance, in place of `1 - d² / radius²`.
        curve: Option<Curve>,
    }
}

impl<const D: usize> Force<D> for Hide<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let context = batch.context();
        let limits = Abilities::under(context, self.response);
        let falloff = Falloff::new(self.radius, &self.curve);
        batch.with_scratch(|batch, (index, cover): &mut (NearestIndex<D>, Cover<D>)| {
            let Some(target) = self.target.locator(batch, index) else { return };
            cover.survey(context);
            let terrain = Terrain::new(context, Foresight::USUAL, None);
            steer_with(batch, &target, falloff, self.response, |body, seen| {
                let margin = self.margin.unwrap_or(max(body.radius(), 0.1 * body.cruise()));
                let threat = body.position() + seen.offset;
                let Some(offset) = cover.nearest(context, body, threat, body.radius() + margin)
                else {
                    return Wish::new(formulas::flee(seen.offset, body.cruise()));
                };
                let (toward, distance) = offset.direction_and_length();
                let straight = toward * limits(body).stopping_speed(distance);
                let detour = terrain.detour(body, &Course::round_walls(straight, distance));
                Wish::new(straight + detour).range(distance)
            });
        });
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        batch.require_max_speed(Some(&self.target))
    }

    fn warnings(&self, _: &Batch<'_, D>) -> Vec<Warning> {
        Vec::from_iter(Falloff::new(self.radius, &self.curve).warning())
    }
}
