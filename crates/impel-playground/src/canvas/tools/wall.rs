//! Draws a wall.

use eframe::egui::Key;
use impel_scene::Error;

use super::{Glyph, Stroke, Tool, Trace};
use crate::draft::Draft;

pub(super) const TOOL: Tool = Tool {
    name: "Wall",
    key: Key::Num6,
    icon: &[
        Glyph::Path(&[[1.0, 7.0], [19.0, 13.0]]),
        Glyph::Path(&[[6.0, 9.0], [2.0, 14.0]]),
        Glyph::Path(&[[11.0, 10.5], [7.0, 15.5]]),
        Glyph::Path(&[[16.0, 12.0], [12.0, 17.0]]),
    ],
    tap: None,
    drag: Some("draw a wall"),
    kinds: &[],
    trace: Trace::Line,
    build: Some(build),
};

fn build(stroke: &Stroke<'_>, draft: &mut Draft<'_>) -> Result<(), Error> {
    if stroke.is_tap {
        return Err(Error::new("Drag from one end of the wall to the other."));
    }
    draft.push("wall", draft.wall([stroke.from.at, stroke.to.at]));
    Ok(())
}
