use impel::Vector;
use impel::params::{Interval, ParamType, Params};

use crate::entry::Fault;
use crate::readers::table::DecimalMark;
use crate::readers::{fields_of, points};
use crate::spawn::layout::{Details, Layout, Site, SpawnKind};

/// A body for each row of a table. It reads whichever of the columns `x y z vx vy vz mass radius
/// name` are present.
#[derive(Params)]
pub(crate) struct Points {
    /// A CSV or TSV file.
    file: String,
    /// The headings of columns that go by other names.
    #[param(default)]
    fields: Columns,
    /// The decimal mark, for a table whose numbers could be read either way.
    decimal: Option<DecimalMark>,
    /// What every position is multiplied by.
    #[param(default = 1.0)]
    scale: f32,
}

/// Column headings.
#[derive(Params)]
pub(crate) struct Columns {
    /// The position along x.
    x: Option<String>,
    /// The position along y.
    y: Option<String>,
    /// The position along z.
    z: Option<String>,
    /// The velocity along x, added to `velocity`.
    vx: Option<String>,
    /// The velocity along y, added to `velocity`.
    vy: Option<String>,
    /// The velocity along z, added to `velocity`.
    vz: Option<String>,
    /// The mass. A blank cell leaves the spawn's.
    mass: Option<String>,
    /// The radius. A blank cell leaves the spawn's.
    radius: Option<String>,
    /// The name.
    name: Option<String>,
    /// A further group for the body. It is read only when named here.
    group: Option<String>,
}

impl<const D: usize> SpawnKind<D> for Points {
    fn lay_out(&self, site: &mut Site<'_, '_>) -> Result<Layout<D>, Fault> {
        let (mut layout, fields) = (Layout::default(), fields_of(&self.fields));
        let (room, most) = (site.max_bodies.saturating_sub(site.bodies_before), site.max_bodies);
        site.context.read("file", &self.file, |file, warnings| {
            points::read(file, &fields, self.decimal, D, warnings, |point| {
                if layout.skeleton.positions.len() == room {
                    return Err(crate::Error::new(format!("this row passes `max_bodies`, {most}")));
                }
                let position =
                    Vector::from_fn(|axis| point.position(axis).unwrap_or(0.0) * self.scale);
                let velocity = Vector::from_fn(|axis| point.velocity(axis).unwrap_or(0.0));
                let (mass, radius) = (point.mass(), point.radius());
                position.check(Interval::COORDINATE).map_err(|error| error.at("position"))?;
                velocity.check(Interval::COORDINATE).map_err(|error| error.at("velocity"))?;
                mass.check(Interval::POSITIVE).map_err(|error| error.at("mass"))?;
                radius.check(Interval::LENGTH).map_err(|error| error.at("radius"))?;
                let (name, group) = (point.name.map(str::to_owned), point.group.map(str::to_owned));
                layout.skeleton.positions.push(position);
                layout.velocities.push(velocity);
                layout.details.push(Details { name, group, mass, radius });
                Ok(())
            })
        })?;
        Ok(layout)
    }
}
