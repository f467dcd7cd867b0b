//! What happened, and why, as tables with the keys of the command line's output.

use impel::params::{ParamType, Value};
use impel::{BodyId, BodyView, Error, ErrorKind, Explanation, GridView, Result, Vector, World};

use crate::{AnyWorld, in_world};

impl AnyWorld {
    /// What happened in the last step or advance, in order. Each has a `time` and a `kind`.
    pub fn events(&self) -> Vec<Value> {
        in_world!(self, world => world.events().iter().map(|event| event.to_value(world)).collect())
    }

    /// The forces that the next step would find, on `only` some bodies or else on all.
    ///
    /// Each table has the body's `id`, any `name`, its `forces` by name, their `total` after the cap,
    /// and any `torque`. They are made one at a time, since a world may have millions.
    pub fn explain(
        &self,
        only: Option<Vec<BodyId>>,
    ) -> Result<Box<dyn Iterator<Item = Value> + '_>> {
        in_world!(self, world => explain(world, only))
    }

    /// A grid's `min`, `max` and `counts` as a table, and its [cells](impel::GridView::cells).
    ///
    /// ```
    /// use impel_scene::{Loader, Source};
    ///
    /// let text = "values.gain = 1\ngrid = [{ name = 'heat', min = [0, 0], max = [2, 1], table = [[3, 4]] }]";
    /// let mut scene = Loader::new().load(&Source::new("plate.toml", text))?;
    /// assert_eq!(scene.world().grid("heat")?.1, [3.0, 4.0]);
    /// scene.world_mut().set_value("gain", 2.0)?;
    /// assert!(scene.world_mut().set_value("gian", 2.0).is_err());
    /// # Ok::<(), impel_scene::Error>(())
    /// ```
    pub fn grid(&self, name: &str) -> Result<(Value, &[f32])> {
        in_world!(self, world => {
            let unknown = || Error::new(ErrorKind::NotFound, format!("no grid is called `{name}`"));
            let grid = world.grid(name).ok_or_else(|| unknown().suggesting(name, world.grids().map(GridView::name)))?;
            let (min, max) = grid.corners();
            let counts = grid.counts().into_iter().map(|count| count as i64).collect();
            Ok((Value::table([("min", min.into()), ("max", max.into()), ("counts", counts)]), grid.cells()))
        })
    }

    /// Changes one of `[values]` as a rule would: in the running world, and not in the scene's text.
    pub fn set_value(&mut self, name: &str, number: f64) -> Result<()> {
        in_world!(self, world => {
            if world.values().all(|value| value.0 != name) {
                let error = Error::new(ErrorKind::NotFound, format!("[values] has no `{name}`"));
                return Err(error.suggesting(name, world.values().map(|value| value.0)));
            }
            world.set_value(name, number).map_err(|error| error.at(name))
        })
    }

    /// The energy and momentum of the bodies that are not fixed; see [`impel::Totals`].
    pub fn totals(&self) -> Result<Value> {
        in_world!(self, world => world.totals().map(|totals| Value::table([
            ("kinetic", totals.kinetic.into()),
            ("elastic", totals.elastic.into()),
            ("potential", totals.potential.into()),
            ("energy", totals.energy().into()),
            ("momentum", totals.momentum.into_iter().collect()),
            ("angular_momentum", totals.angular_momentum.into_iter().collect()),
        ])))
    }
}

fn explain<const D: usize>(
    world: &World<D>,
    only: Option<Vec<BodyId>>,
) -> Result<Box<dyn Iterator<Item = Value> + '_>> {
    let explanation = world.explain()?;
    let ids = only.unwrap_or_else(|| world.bodies().map(BodyView::id).collect());
    Ok(Box::new(
        ids.into_iter().filter_map(move |id| Some(explained(&explanation, world.body(id)?))),
    ))
}

fn explained<const D: usize>(explanation: &Explanation<D>, body: BodyView<'_, D>) -> Value {
    // Adding zero turns -0 into 0.
    let vector = |force: Vector<D>| Value::from(force + Vector::ZERO);
    let id = body.id();
    let forces = explanation.forces_on(id).map(|(name, force)| (name, vector(force)));
    Value::table([])
        .with("id", id.number().write())
        .with("name", body.name().map(|name| Value::from(&*name)))
        .with("forces", Some(Value::table(forces)))
        .with("total", Some(vector(explanation.total(id).unwrap_or_default())))
        .with("torque", explanation.torque(id).filter(|&torque| torque != 0.0).map(Value::from))
}
