//! What a rule does when it fires.

use impel::internal::add_to_value;
use impel::params::Value;
use impel::{BodyId, Error, Formula, Groups, Party, Result, Vector, World};

use super::Live;
use super::amount::Amount;
use super::memory::Firing;
use super::rule::{Manner, Rule, Setting};
use super::sieve::witness;

impl Rule {
    /// Does all that it does, in the order of the reference. What needs a body that is gone is left undone.
    pub fn act<const D: usize>(
        &self,
        firing: &Firing,
        world: &mut World<D>,
        live: &mut Live<'_>,
    ) -> Result<()> {
        for setting in &self.settings {
            self.apply(setting, firing, world, live).map_err(|error| setting.blame(error))?;
        }
        if let Some(body) = firing.body() {
            self.regroup(body, world).map_err(|error| error.at("join"))?;
        }
        if let Some(burst) = &self.emit
            && let Some(emitter) = world.find_emitter(&burst.emitter)
            && let Some(count) = self.work_out(firing, world, |evaluate| evaluate(&burst.count))?
        {
            let made = world.emit(emitter, count.round() as u64, firing.place.map(Vector::resize));
            made.map_err(|error| Error::invalid(error.message()).at("emit"))?;
        }
        for party in self.remove.into_iter().flat_map(|whom| firing.parties(whom)) {
            // Either may be gone already. A wall stays, so that events and rules can still name it.
            let _ = match party {
                Party::Body(id) => world.remove_body(id),
                Party::Wall(id) => world.edit_wall(id, |wall| wall.enabled(false)),
                _ => Ok(()),
            };
        }
        Ok(())
    }

    fn apply<const D: usize>(
        &self,
        setting: &Setting,
        firing: &Firing,
        world: &mut World<D>,
        live: &mut Live<'_>,
    ) -> Result<()> {
        let Setting { manner, target, amount, .. } = setting;
        if let (Manner::Add, Amount::Written(Value::Number(number))) = (manner, amount) {
            return add_to_value(world, &target.key, *number);
        }
        let Some(value) = self.work_out(firing, world, |evaluate| amount.work_out(evaluate))?
        else {
            return Ok(());
        };
        match (manner, firing.body()) {
            (Manner::Set, _) => target.set(world, live, value),
            (Manner::Change, body) => {
                body.map_or(Ok(()), |body| target.for_body(body).set(world, live, value))
            }
            (Manner::Add, _) => add_to_value(world, &target.key, value.as_number().unwrap_or(0.0)),
        }
    }

    /// Lets `work` evaluate formulas about the firing's body. It gives none if they need that, and it is gone.
    fn work_out<T, const D: usize>(
        &self,
        firing: &Firing,
        world: &World<D>,
        work: impl FnOnce(&dyn Fn(&Formula) -> Result<f64>) -> Result<T>,
    ) -> Result<Option<T>> {
        let body = firing.body().and_then(|id| witness(world, id, self.after > 0.0));
        match work(&|formula| self.evaluate(formula, body, firing.impact, world)) {
            Err(_) if self.has_body && body.is_none() => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// A group that it joins goes where the first that it leaves was, since a body takes its colour from
    /// its first group.
    fn regroup<const D: usize>(&self, id: BodyId, world: &mut World<D>) -> Result<()> {
        let Some(body) =
            world.body(id).filter(|_| !(self.leave.is_empty() && self.join.is_empty()))
        else {
            return Ok(());
        };
        let old = body.groups();
        let place = old.iter().position(|group| self.leave.contains(group)).unwrap_or(old.len());
        let mut new =
            Vec::from_iter(old.iter().filter(|group| !self.leave.contains(group)).cloned());
        for group in self.join.iter().rev() {
            if !new.contains(group) {
                new.insert(place, group.clone());
            }
        }
        if new == old {
            return Ok(());
        }
        world
            .edit_body(id, |body| body.group(Groups::from_iter(new)))
            .map_err(|error| Error::invalid(error.message()))
    }
}
