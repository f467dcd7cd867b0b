//! Adds a ball, or pins a body in place.

use eframe::egui::Key;
use impel::params::Value;
use impel_scene::Error;

use super::{Glyph, Stroke, Tool, Trace};
use crate::draft::{Change, Draft};
use crate::world;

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
    let path = |key: &str| format!("{}.{key}", thing.path());
    let written = |key: &str| stroke.stage.scene().get(&path(key));
    if written("fixed") == Some(&Value::Bool(true)) {
        draft.changes.push(Change::Remove(path("fixed")));
        return Ok(());
    }
    draft.set(path("fixed"), true);
    // A fixed body keeps its velocity. Only a key that changes is given to a running body.
    let hints = &draft.sheet.hints;
    if written("velocity").is_some() {
        draft.changes.push(Change::Remove(path("velocity")));
    } else if stroke.stage.steps() > 0 {
        draft.set(path("velocity"), hints.place([0.0; 3]));
    }
    if let Some(at) = thing.body.and_then(|body| world::position(stroke.stage, body))
        && stroke.stage.steps() > 0
    {
        draft.set(path("position"), hints.place(at));
    }
    Ok(())
}
