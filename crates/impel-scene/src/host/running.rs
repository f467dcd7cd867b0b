//! Running a scene with its tracks, measures and rules.

use impel::internal::{begin_frame, step_in_frame};
use impel::params::{Interval, ParamType};
use impel::{Tick, Vector, World};

use crate::format::slips;
use crate::logic::{Logic, names};
use crate::{AnyWorld, Error, Pointing, Result, Scene, in_world};

impl Scene {
    /// Takes one step: the tracks act, the world steps, and then the measures and the rules have their turn.
    /// Stepping the [world](Self::world_mut) alone leaves those out.
    ///
    /// # Errors
    ///
    /// Those of [`World::step`], or a value from a track or a rule that the world refuses. Only after the
    /// error of a rule has the step been taken.
    ///
    /// ```
    /// use impel_scene::{Loader, Source};
    ///
    /// let text = r#"
    ///     world.rate = 64
    ///     values.laps = 0
    ///     body = [{ velocity = [3, 0] }]
    ///     measure = [{ name = "front", kind = "max", value = "x" }]
    ///     rule = [{ when = "time", every = 0.5, add = { laps = 1 } }]
    /// "#;
    /// let mut scene = Loader::new().load(&Source::new("laps.toml", text))?;
    /// (0..60).try_for_each(|_| scene.step())?;
    /// assert_eq!(scene.advance(1.0 / 16.0)?.steps, 4);
    /// assert_eq!(scene.measures(), [("front".into(), 3.0), ("laps".into(), 2.0)]);
    /// # Ok::<(), impel_scene::Error>(())
    /// ```
    pub fn step(&mut self) -> Result<()> {
        let Some(logic) = &mut self.logic else { return Ok(self.world.step()?) };
        let stepped = in_world!(&mut self.world, world => logic.step(world, World::step, 0));
        Ok(stepped.map_err(|error| self.report(error))??)
    }

    /// Takes the [steps](Self::step) that fall due in a frame of `seconds`, as [`World::advance`] does.
    pub fn advance(&mut self, seconds: f64) -> Result<Tick> {
        let Some(logic) = &mut self.logic else { return Ok(self.world.advance(seconds)?) };
        let tick = in_world!(&mut self.world, world => begin_frame(world, seconds))?;
        for _ in 0..tick.steps {
            match in_world!(&mut self.world, world => {
                let first_event = world.events().len();
                logic.step(world, step_in_frame, first_event)
            }) {
                Ok(stepped) => stepped?,
                Err(error) => return Err(self.report(error)),
            }
        }
        Ok(tick)
    }

    /// Each measure and then each value, as they are now, in the order of the text. A measure that needs a
    /// body and has none is not a number.
    pub fn measures(&self) -> Vec<(String, f64)> {
        let measures = names::measures(&self.tree).flatten();
        let values = names::values(&self.tree, &self.loader).iter().map(|value| value.0.as_str());
        let read = |any: &AnyWorld| {
            let number = |name| in_world!(any, world => world.value(name)).unwrap_or(f64::NAN);
            measures
                .clone()
                .chain(values.clone())
                .map(|name| (name.to_owned(), number(name)))
                .collect()
        };
        let Some(logic) = self
            .logic
            .as_ref()
            .filter(|logic| logic.is_stale() && measures.clone().next().is_some())
        else {
            return read(&self.world);
        };
        let mut copy = self.world.clone();
        // It can fail only if a value that a measure names has been removed, which the next step reports.
        let _ = in_world!(&mut copy, world => logic.clone().refresh(world));
        read(&copy)
    }

    /// Tells the rules that a key has gone down or come up. They act at once. A key is named as in a rule, or
    /// as a browser names it.
    ///
    /// ```
    /// use impel_scene::{Loader, Pointing, Source};
    ///
    /// let text = r#"
    ///     values = { jumps = 0, aim = 0 }
    ///     rule = [
    ///         { when = "key", key = "space", add = { jumps = 1 } },
    ///         { when = "press", set = { "values.aim" = "pointer_x" } },
    ///     ]
    /// "#;
    /// let mut scene = Loader::new().load(&Source::new("game.toml", text))?;
    /// assert!(scene.takes_key("space") && !scene.takes_key("a") && scene.takes_pointer());
    /// scene.key("space", true)?;
    /// scene.pointer(Pointing::Press, [7.0, 0.0], 0.0)?;
    /// assert_eq!(scene.measures(), [("jumps".into(), 1.0), ("aim".into(), 7.0)]);
    /// # Ok::<(), impel_scene::Error>(())
    /// ```
    pub fn key(&mut self, key: &str, is_down: bool) -> Result<()> {
        let Some(logic) = &mut self.logic else { return Ok(()) };
        in_world!(&mut self.world, world => logic.key(world, key, is_down))
            .map_err(|error| self.report(error))
    }

    /// The same for the pointer, at a place in the world. A body within `reach` of it counts as under it.
    pub fn pointer(&mut self, action: Pointing, at: [f32; 2], reach: f32) -> Result<()> {
        Vector::from(at).check(Interval::COORDINATE).map_err(|error| error.at("at"))?;
        let Some(logic) = &mut self.logic else { return Ok(()) };
        in_world!(&mut self.world, world => logic.pointer(world, action, at, reach))
            .map_err(|error| self.report(error))
    }

    /// Whether a rule waits for this key.
    pub fn takes_key(&self, key: &str) -> bool {
        let key = crate::script::key_name(key);
        self.logic.iter().flat_map(|logic| logic.keys()).any(|own| own.is_empty() || own == key)
    }

    /// Whether a rule or a formula follows the pointer.
    pub fn takes_pointer(&self) -> bool {
        self.logic.as_deref().is_some_and(Logic::takes_pointer)
    }

    /// Words an error whose path starts at the top of the scene, and finds its line.
    pub(crate) fn report(&self, error: impel::Error) -> Error {
        slips::report(error, &self.locator())
    }
}
