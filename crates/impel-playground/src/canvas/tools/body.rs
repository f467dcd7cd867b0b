//! Adds a ball, or pins a body in place.

use eframe::egui::Key;
use impel::params::Value;
use impel_scene::Error;

use super::{Glyph, Stroke, Tool, Trace};
use crate::draft::{Change, Draft};

pub(super) const TOOL: Tool = Tool {
    name: "Body",
    key: Key::Num2,
    icon: &[Glyph::Disc([10.0, 10.0], 6.5)],
    tap: Some("add a ball; on a ball, pin or free it"),
    drag: None,
    kinds: &[],
    trace: Trace::Point,
    build: Some(build),
};

fn build(stroke: &Stroke<'_>, draft: &mut Draft<'_>) -> Result<(), Error> {
    let Some(thing) = stroke.to.thing.as_ref().filter(|thing| thing.list == "body") else {
        let ball = draft.body(stroke.to.at, false);
        draft.push("body", ball);
        return Ok(());
    };
    let path = format!("{}.fixed", thing.path());
    if stroke.stage.scene().get(&path) == Some(&Value::Bool(true)) {
        draft.changes.push(Change::Remove(path));
    } else {
        // A fixed body keeps its velocity, and would sail on at that of its fall.
        let rest = draft.sheet.hints.place([0.0; 3]);
        draft.set(format!("{}.velocity", thing.path()), rest);
        draft.set(path, true);
    }
    Ok(())
}
