//! Places an emitter, which drops balls or shoots them.

use eframe::egui::Key;
use impel_scene::Error;

use super::{Glyph, Stroke, Tool, Trace};
use crate::draft::Draft;

/// A ball takes this many seconds to go as far as the drag, if nothing acts on it.
const FLIGHT: f32 = 0.4;

pub(super) const TOOL: Tool = Tool {
    name: "Emitter",
    key: Key::Num7,
    icon: &[
        Glyph::Ring([10.0, 5.0], 4.0),
        Glyph::Disc([10.0, 12.5], 1.8),
        Glyph::Disc([10.0, 18.0], 1.8),
    ],
    tap: Some("drop balls from here"),
    drag: Some("shoot them that way"),
    kinds: &[],
    trace: Trace::Line,
    build: Some(build),
};

fn build(stroke: &Stroke<'_>, draft: &mut Draft<'_>) -> Result<(), Error> {
    let velocity =
        (!stroke.is_tap).then(|| draft.sheet.hints.place((stroke.way() / FLIGHT).into()));
    draft.push("emitter", draft.emitter(stroke.from.at).with("velocity", velocity));
    Ok(())
}
