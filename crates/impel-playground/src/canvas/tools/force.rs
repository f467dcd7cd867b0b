//! Places a force by its target or its region.

use eframe::egui::Key;
use impel::params::Value;
use impel_scene::Error;

use super::{Glyph, Stroke, Tool, Trace};
use crate::draft::{Draft, rounded};

/// The radius of a region that was only tapped, in the scene's usual lengths.
const RADIUS: f64 = 2.0;

pub(super) const TOOL: Tool = Tool {
    name: "Force",
    key: Key::Num8,
    icon: &[
        Glyph::Path(&[[1.0, 10.0], [18.0, 10.0]]),
        Glyph::Path(&[[12.0, 4.0], [18.0, 10.0], [12.0, 16.0]]),
    ],
    tap: Some("aim at a place or a body"),
    drag: Some("act only within this circle"),
    kinds: &["pull", "push", "swirl", "wind", "slow", "seek", "flee"],
    trace: Trace::Circle,
    build: Some(build),
};

fn build(stroke: &Stroke<'_>, draft: &mut Draft<'_>) -> Result<(), Error> {
    let hints = &draft.sheet.hints;
    let name = TOOL.kinds[stroke.kind];
    let strength = |unit, sign: f64| Some(("strength", Value::from(sign * hints.amount(unit))));
    // The kind of force, the key of its target, and the key that says how strong it is.
    let (kind, aim, amount) = match name {
        "pull" => ("radial", Some("source"), strength("force·length²", 1.0)),
        "push" => ("radial", Some("source"), strength("force·length²", -1.0)),
        "swirl" => ("vortex", Some("center"), strength("force·length", 1.0)),
        "wind" => {
            let way = if stroke.is_tap { [1.0, 0.0, 0.0].into() } else { stroke.way().direction() };
            // Twice a body's weight, so that it can lift one.
            let force = way * (2.0 * hints.amount("force")) as f32;
            let parts = force.to_array().map(|part| rounded(part.into(), 2) + 0.0);
            ("wind", None, Some(("force", parts.into_iter().take(hints.dimensions).collect())))
        }
        "slow" => ("drag", None, None),
        steering => (steering, Some("target"), None),
    };
    let mut keys = vec![("kind", Value::from(kind)), ("name", draft.free_name(name).into())];
    if let Some(aim) = aim {
        // In a crowd there is always some body under the pointer, so only a `[[body]]` is aimed at.
        let body = stroke.from.thing.as_ref().filter(|thing| thing.list == "body");
        let body = body.map(|body| draft.name_body(body.index));
        keys.push((aim, body.unwrap_or_else(|| hints.place(stroke.from.at))));
    }
    keys.extend(amount);
    if !stroke.is_tap || aim.is_none() {
        let radius =
            if stroke.is_tap { RADIUS * hints.length } else { stroke.way().length().into() };
        let circle =
            [("center", hints.place(stroke.from.at)), ("radius", hints.coordinate(radius).into())];
        keys.push(("region", Value::table(circle)));
    }
    draft.push("force", draft.force(kind, Value::table(keys)));
    Ok(())
}
