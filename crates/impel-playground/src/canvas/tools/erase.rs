//! Removes an entry, with whatever is tied to it.

use eframe::egui::Key;
use impel_scene::Error;

use super::{Glyph, Stroke, Tool, Trace};
use crate::canvas::thing::Thing;
use crate::draft::{Change, Draft, Entry};

/// The keys that hold a force's target.
const AIMS: [&str; 3] = ["source", "center", "target"];

pub(super) const TOOL: Tool = Tool {
    name: "Erase",
    key: Key::Num9,
    icon: &[Glyph::Path(&[[4.0, 4.0], [16.0, 16.0]]), Glyph::Path(&[[16.0, 4.0], [4.0, 16.0]])],
    tap: Some("erase a thing, and what is tied to it"),
    drag: None,
    kinds: &[],
    trace: Trace::Point,
    build: Some(build),
};

fn build(stroke: &Stroke<'_>, draft: &mut Draft<'_>) -> Result<(), Error> {
    stroke.to.thing.iter().for_each(|thing| erase(thing, draft));
    Ok(())
}

/// A force that is aimed at a body goes with it, as its springs do.
pub(crate) fn erase(thing: &Thing, draft: &mut Draft<'_>) {
    let sheet = draft.sheet;
    let body = sheet.entries("body").get(thing.index).filter(|_| thing.list == "body");
    if let Some(name) = body.and_then(|body| body.table.get("name")) {
        let is_aimed = |force: &&Entry| AIMS.iter().any(|key| force.table.get(key) == Some(name));
        let aimed = sheet.entries("force").iter().rev().filter(is_aimed);
        draft.changes.extend(aimed.map(|force| Change::Remove(force.path.clone())));
    }
    draft.changes.push(Change::Remove(thing.path()));
}
