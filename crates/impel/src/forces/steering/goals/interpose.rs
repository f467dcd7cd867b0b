//! Arrives at `a + share * (b - a)`, and moves with that point. On it, it wants the point's velocity.

use crate::forces::nearest::NearestIndex;
use crate::forces::steering::abilities::Abilities;
use crate::{Batch, Force, Result, Role, Target, Wish};

behaviour! {
    /// Gets between two targets and stays there, as a bodyguard or goalkeeper does.
    ///
    /// ```
    /// use impel::forces::Interpose;
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// let agent = world.add_body(Body::new().max_speed(5.0).max_force(20.0))?;
    /// world.add_force(Interpose::new([0.0, 4.0], [10.0, 4.0]).share(0.2))?;
    /// (0..600).try_for_each(|_| world.step())?;
    /// assert!((world.body(agent).unwrap().position() - [2.0, 4.0].into()).length() < 0.1);
    /// # Ok::<(), impel::Error>(())
    /// ```
    Interpose<const D: usize> {
        /// One end: what it guards.
        a: Target<D>,
        /// The other end: the threat.
        b: Target<D>,
        /// How far from `a` toward `b` it stands.
        #[param(default = 0.5, range = UNIT)]
        share: f32,
    }
}

impl<const D: usize> Force<D> for Interpose<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let context = batch.context();
        let limits = Abilities::under(context, self.response);
        batch.with_scratch(|batch, [for_a, for_b]: &mut [NearestIndex<D>; 2]| {
            let ends = self.a.locator(batch, for_a).zip(self.b.locator(batch, for_b));
            let Some((a, b)) = ends else { return };
            batch.steer(self.response, |body| {
                let (a, b) = (a.seen_from(body)?, b.seen_from(body)?);
                let post = a.offset + context.offset(a.offset, b.offset) * self.share;
                let offset = context.space.shortest(post);
                let velocity = a.velocity() + (b.velocity() - a.velocity()) * self.share;
                Some(Wish::new(limits(body).join(offset, velocity)).range(offset.length()))
            });
        });
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        batch.require_max_speed_except([Some(&self.a), Some(&self.b)])
    }
}
