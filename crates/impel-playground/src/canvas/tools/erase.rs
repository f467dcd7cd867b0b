//! Removes an entry, with whatever is tied to it.

use eframe::egui::Key;
use impel_scene::Error;

use super::{Glyph, Stroke, Tool, Trace};
use crate::canvas::thing::Thing;
use crate::draft::{Change, Draft};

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

pub(crate) fn erase(thing: &Thing, draft: &mut Draft<'_>) {
    draft.changes.push(Change::Remove(thing.path()));
}
