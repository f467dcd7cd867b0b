//! The liquid that a scene has, or that pouring would give it.

use impel::params::Value;
use impel_scene::in_world;
use impel_stage::Stage;

use super::{Sheet, rounded};

/// As a share of the scene's usual length: a view that is full then holds about 2,500 bodies.
const SPACING: f64 = 0.2;
/// That of one body. At the spacing above, a new ball of mass 1 floats.
const MASS: f64 = 0.2;
const GROUP: &str = "water";

pub(crate) struct Water {
    pub spacing: f64,
    /// That of each body.
    pub mass: f64,
    pub group: Value,
    pub color: Option<Value>,
    /// Whether the scene has a `fluid` force for it yet.
    pub has_force: bool,
    /// Whether that force is on every body.
    pub melts_all: bool,
}

impl Water {
    pub fn of(sheet: &Sheet, stage: &Stage) -> Self {
        let tables = |list| sheet.entries(list).iter().map(|entry| &entry.table);
        let force = tables("force").find(|force| force.get("kind") == Some(&"fluid".into()));
        let on = force.and_then(|force| force.get("on"));
        let first = on.map(|on| on.as_list().and_then(<[_]>::first).unwrap_or(on));
        let group = first.filter(|on| on.as_text().is_some()).cloned().unwrap_or(GROUP.into());
        let (mass, color) = in_world!(stage.scene().world(), world => {
            let body = world.liquid_bodies().next().map(|(body, _)| body);
            (body.map(|body| Value::from(body.mass())), body.and_then(|body| body.color()))
        });
        let source = tables("emitter").find(|emitter| emitter.get("group") == Some(&group));
        let mass = mass.as_ref().or_else(|| source?.get("mass")).and_then(Value::as_number);
        let spacing = force.and_then(|force| force.get("spacing")?.as_number());
        Self {
            spacing: spacing.unwrap_or(rounded(SPACING * sheet.hints.length, 3)),
            mass: mass.unwrap_or(MASS),
            group,
            color: color
                .map(|color| impel_picture::Color::from(color.to_array()).to_string().into()),
            has_force: force.is_some(),
            melts_all: force.is_some() && on.is_none(),
        }
    }

    /// Its mass for each unit of area, in 2D.
    pub fn density(&self) -> f64 {
        self.mass / (self.spacing * self.spacing)
    }

    pub fn force(&self) -> Value {
        let (on, spacing) = (self.group.clone(), self.spacing.into());
        Value::table([("kind", "fluid".into()), ("on", on), ("spacing", spacing)])
    }
}
