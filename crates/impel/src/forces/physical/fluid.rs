//! Makes bodies a liquid. The work is done within the substeps, by `matter::liquid`.

use crate::{Batch, BodyView, Error, Force, Params, Result, Warning};

/// Makes its bodies a liquid, which keeps its volume, and floats whatever is lighter and has `collide`.
/// Its density is a body's mass over `spacing` squared, or in 3D cubed.
///
/// ```
/// use impel::forces::Fluid;
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// world.add_force(Fluid::new(0.2))?;
/// let drops = [0.0, 0.01, 0.02].map(|x| world.add_body(Body::at([x, 0.0])));
/// world.step()?;
/// assert!(world.body(drops[2].clone()?).unwrap().velocity().x() > 0.0);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Fluid {
    /// How far apart its bodies would rest on a square grid.
    #[param(unit = "length", range = between(1e-9, 1e9))]
    pub(crate) spacing: f32,
    /// How thick it is, as a kinematic viscosity. At 0 it runs as freely as its bodies can show.
    #[param(default = 0.0, unit = "length²/s", range = NON_NEGATIVE)]
    pub(crate) viscosity: f32,
    /// Its surface tension, which draws it into drops.
    #[param(default = 0.0, unit = "force, or in 3D force/length", range = NON_NEGATIVE)]
    pub(crate) tension: f32,
}

impl<const D: usize> Force<D> for Fluid {
    fn apply(&self, _: &mut Batch<'_, D>) {}

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        let mut warnings = Vec::new();
        let others = batch.context.forces.iter().filter_map(|slot| slot.applied.fluid());
        if let Some(other) = others.map(|other| other.spacing).find(|&other| other < self.spacing) {
            let message = format!(
                "another fluid has the spacing {other}, so the two will pass through each other"
            );
            warnings.push(Warning::new(
                "spacing",
                message,
                "give both the same spacing, and set them apart by `mass`",
            ));
        }
        warnings
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        let bounds = batch.context.scenery.bounds();
        if bounds.is_some_and(|bounds| bounds.check_room(0.5 * self.spacing).is_err()) {
            return Err(
                Error::invalid("is wider than the bounds, so not one drop would fit").at("spacing")
            );
        }
        let is_too_large = |body: &BodyView<'_, D>| {
            !body.is_fixed()
                && !body.is_shape()
                && !body.is_sensor()
                && body.radius() > self.spacing
        };
        batch.bodies().find(is_too_large).map_or(Ok(()), |body| {
            let (label, radius) = (body.label(), body.radius());
            let message = format!("is less than the radius of {label}, {radius}, so that cannot be a drop of it");
            let help = "use `on` to name the bodies that are liquid, or raise `spacing` to twice their radius";
            Err(Error::invalid(message).with_help(help).at("spacing"))
        })
    }
}
