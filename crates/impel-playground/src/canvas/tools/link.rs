//! Ties two bodies with a spring or a rod. An end in empty space gets a new body.

use eframe::egui::Key;
use impel::params::Value;
use impel_scene::Error;

use super::{Glyph, Stroke, Tool, Trace};
use crate::draft::{Draft, merged, soft_spring};

const DRAG: &str = "tie two bodies, or hang a new ball";

pub(super) const SPRING: Tool = Tool {
    name: "Spring",
    key: Key::Num3,
    icon: &[Glyph::Path(&[
        [0.0, 10.0],
        [3.0, 10.0],
        [5.0, 4.0],
        [8.3, 16.0],
        [11.7, 4.0],
        [15.0, 16.0],
        [17.0, 10.0],
        [20.0, 10.0],
    ])],
    tap: None,
    drag: Some(DRAG),
    kinds: &[],
    trace: Trace::Line,
    build: Some(spring),
};

pub(super) const ROD: Tool = Tool {
    name: "Rod",
    key: Key::Num4,
    icon: &[
        Glyph::Disc([4.0, 3.0], 2.0),
        Glyph::Path(&[[4.0, 3.0], [14.0, 15.0]]),
        Glyph::Disc([14.0, 15.0], 4.0),
    ],
    build: Some(|stroke, draft| tie(stroke, draft, &Value::table([("rigid", true.into())]))),
    ..SPRING
};

/// Its rest length is written down, so that dragging an end stretches it. A rod's follows its ends.
fn spring(stroke: &Stroke<'_>, draft: &mut Draft<'_>) -> Result<(), Error> {
    let rest = draft.sheet.hints.coordinate(stroke.span().into());
    tie(stroke, draft, &soft_spring().with("rest", Some(rest.into())))
}

fn tie(stroke: &Stroke<'_>, draft: &mut Draft<'_>, keys: &Value) -> Result<(), Error> {
    stroke.need_drag("Drag from where it starts to where it ends.")?;
    let mut bodies = Vec::new();
    let mut ends = Vec::new();
    // A new body is a pin at the start and a ball at the end, so that one drag makes a pendulum.
    let sides = [("a", &stroke.from, true), ("b", &stroke.to, false)];
    for ((key, end, is_pin), anchor) in sides.into_iter().zip(stroke.anchors(draft)?) {
        let reference = anchor.map(|anchor| anchor.reference).or_else(|| {
            bodies.push(draft.body(end.at, is_pin));
            bodies.last()?.get("name").cloned()
        });
        ends.extend(reference.map(|reference| (key, reference)));
    }
    // Adding a body renumbers the references that are already in the text, so this goes first.
    draft.push("spring", merged(Value::table(ends), keys));
    bodies.into_iter().for_each(|body| draft.push("body", body));
    Ok(())
}
