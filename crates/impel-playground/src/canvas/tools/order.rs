//! Sends bodies somewhere: it sets their `goal`, or else the `target` of the forces that route them.

use eframe::egui::Key;
use impel::params::Value;
use impel_scene::Error;
use impel_stage::Stage;

use super::{Glyph, Stroke, Tool, Trace};
use crate::draft::Draft;

/// The kinds of force that take each body to its own goal, when they have no target.
const GOAL_FORCES: [&str; 4] = ["navigate", "arrive", "seek", "pursue"];
/// The lists whose entries may have a `goal`.
const BODY_LISTS: [&str; 3] = ["body", "spawn", "emitter"];

pub(super) const TOOL: Tool = Tool {
    name: "Order",
    key: Key::Num0,
    icon: &[Glyph::Path(&[[5.0, 19.0], [5.0, 1.0], [17.0, 6.0], [5.0, 11.0]])],
    tap: Some("send everyone here"),
    drag: Some("send a body or its squad there"),
    kinds: &[],
    trace: Trace::Line,
    build: Some(build),
};

fn kind(force: &Value) -> &str {
    force.get("kind").and_then(Value::as_text).unwrap_or_default()
}

fn follows_goals(force: &Value) -> bool {
    GOAL_FORCES.contains(&kind(force)) && force.get("target").is_none()
}

/// Whether any force of the scene would heed an order.
pub(super) fn is_heeded(stage: &Stage) -> bool {
    let forces = stage.scene().get("force").and_then(Value::as_list).unwrap_or_default();
    forces.iter().any(|force| kind(force) == "navigate" || follows_goals(force))
}

fn build(stroke: &Stroke<'_>, draft: &mut Draft<'_>) -> Result<(), Error> {
    if !is_heeded(stroke.stage) {
        return Err(Error::new("Nothing here takes orders. Add a `navigate` force first."));
    }
    let sheet = draft.sheet;
    let chosen = stroke.from.thing.as_ref().filter(|thing| thing.body.is_some() && !stroke.is_tap);
    // In a crowd there is always some body under the pointer, so only a `[[body]]` is made for.
    let quarry =
        stroke.to.thing.as_ref().filter(|thing| thing.list == "body" && Some(*thing) != chosen);
    let goal =
        quarry.map_or_else(|| sheet.hints.place(stroke.to.at), |body| draft.name_body(body.index));

    let forces = sheet.entries("force");
    let has_goals = forces.iter().any(|force| follows_goals(&force.table));
    if let Some(thing) = chosen.filter(|_| has_goals) {
        draft.set(format!("{}.goal", thing.path()), goal);
        return Ok(());
    }
    for force in
        forces.iter().filter(|it| kind(&it.table) == "navigate" && !follows_goals(&it.table))
    {
        draft.set(format!("{}.target", force.path), goal.clone());
    }
    let can_go = |table: &Value| {
        let has_speed = table.get("max_speed").or(table.get("cruise")).is_some();
        has_goals && has_speed && table.get("name") != Some(&goal)
    };
    for entry in
        BODY_LISTS.iter().flat_map(|list| sheet.entries(list)).filter(|it| can_go(&it.table))
    {
        draft.set(format!("{}.goal", entry.path), goal.clone());
    }
    Ok(())
}
