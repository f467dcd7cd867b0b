//! Hangs a chain from a new pin or from a body, with its far end loose or tied to a body.

use eframe::egui::Key;
use impel::Vector;
use impel::params::Value;
use impel_scene::Error;

use super::{Anchor, Glyph, Stroke, Tool, Trace};
use crate::draft::{Draft, merged, taut_spring};

/// The distance between beads, as a share of the scene's usual length.
const SPACING: f32 = 0.5;
/// More beads than this would stretch the top links under their weight.
const MOST_BEADS: f32 = 24.0;

pub(super) const TOOL: Tool = Tool {
    name: "Chain",
    key: Key::Num5,
    icon: &[
        Glyph::Path(&[[1.0, 5.0], [5.0, 12.0], [10.0, 15.0], [15.0, 12.0], [19.0, 5.0]]),
        Glyph::Disc([1.0, 5.0], 2.0),
        Glyph::Disc([5.0, 12.0], 2.0),
        Glyph::Disc([10.0, 15.0], 2.0),
        Glyph::Disc([15.0, 12.0], 2.0),
        Glyph::Disc([19.0, 5.0], 2.0),
    ],
    tap: None,
    drag: Some("hang a chain, or tie two bodies with one"),
    kinds: &[],
    trace: Trace::Line,
    build: Some(build),
};

fn build(stroke: &Stroke<'_>, draft: &mut Draft<'_>) -> Result<(), Error> {
    stroke.need_drag("Drag from where the chain hangs to where it ends.")?;
    let hints = &draft.sheet.hints;
    let [first, last] = stroke.anchors(draft)?;
    let from = Vector::new(first.as_ref().map_or(stroke.from.at, |body| body.start));
    let to = Vector::new(last.as_ref().map_or(stroke.to.at, |body| body.start));
    let (way, length) = (to - from).direction_and_length();
    let spacing = SPACING * hints.length as f32;
    // An end that is tied to a body starts clear of it.
    let gap = |body: &Anchor| (body.radius + spacing / 2.0).min(length / 3.0);
    let [before, after] = [&first, &last].map(|body| body.as_ref().map_or(0.0, gap));
    let count = ((length - before - after) / spacing + 1.0).round().clamp(3.0, MOST_BEADS) as i64;

    let name = draft.free_name("chain");
    let chain = Value::table([
        ("kind", "chain".into()),
        ("name", name.as_str().into()),
        ("count", count.into()),
        ("from", hints.place((from + way * before).into())),
        ("to", hints.place((to - way * after).into())),
        ("radius", hints.lengths(0.12)),
        ("collide", true.into()),
        ("restitution", 0.0.into()),
        ("damping", 0.2.into()),
        ("spring", taut_spring()),
    ]);
    draft.push("spawn", chain.with("pin", first.is_none().then(|| Value::from_iter([0_i64]))));
    for (body, bead, gap) in [(first, 0, before), (last, count - 1, after)] {
        let Some(body) = body else { continue };
        let ends = Value::table([("a", body.reference), ("b", format!("{name}/{bead}").into())]);
        draft.push(
            "spring",
            merged(ends, &taut_spring()).with("rest", Some(hints.coordinate(gap.into()).into())),
        );
    }
    Ok(())
}
