//! Draws a shape, which is rigid or a jelly.

use eframe::egui::Key;
use impel::Vector;
use impel::params::Value;
use impel_scene::Error;

use super::{Glyph, Stroke, Tool, Trace, tidy};
use crate::draft::{Draft, Water, rounded};

/// How far the outline may stray from the stroke, in the scene's usual lengths: a pixel or two.
const TOLERANCE: f32 = 0.03;
/// The least area, in those lengths squared. Less is a slip of the hand.
const SMALLEST: f32 = 0.02;
/// Loops that are up to this share of its area are slips too, and are cut off.
const SLIPS: f32 = 0.2;
/// Its density, as a share of the water's. It floats half under, as wood does.
const DENSITY: f64 = 0.5;
/// The frequency of a jelly's springs. At 20, a C that is a third of the view high folds up.
const FIRMNESS: f64 = 30.0;

pub(super) const TOOL: Tool = Tool {
    name: "Shape",
    key: Key::S,
    icon: &[Glyph::Path(&[
        [2.0, 6.0],
        [10.0, 9.0],
        [17.0, 2.0],
        [18.0, 16.0],
        [5.0, 18.0],
        [2.0, 6.0],
    ])],
    tap: Some("add a corner; on the first or last, finish"),
    drag: Some("draw an outline"),
    kinds: &["rigid", "jelly"],
    trace: Trace::Outline,
    build: Some(build),
};

fn corners(stroke: &Stroke<'_>, length: f32) -> Result<Vec<Vector<2>>, Error> {
    let line: Vec<_> = stroke.path.iter().map(|&at| Vector::new(at).resize()).collect();
    let mut ring = tidy::simplified(&line, TOLERANCE * length);
    let lost = tidy::untangle(&mut ring);
    // A cut may leave two corners that are all but the same.
    let ring = tidy::simplified(&ring, TOLERANCE * length);
    match tidy::area(&ring) {
        area if area < SMALLEST * length * length => {
            Err(Error::new("Draw round an area, or click at least three corners."))
        }
        area if lost > SLIPS * area => {
            Err(Error::new("That outline crosses itself. Draw it again as one loop."))
        }
        _ => Ok(ring),
    }
}

fn build(stroke: &Stroke<'_>, draft: &mut Draft<'_>) -> Result<(), Error> {
    let hints = &draft.sheet.hints;
    if hints.dimensions != 2 {
        return Err(Error::new("Shapes are only in 2D."));
    }
    let corners = corners(stroke, hints.length as f32)?;
    let water = Water::of(draft.sheet, stroke.stage);
    let mass = DENSITY * water.density() * f64::from(tidy::area(&corners));
    let (stem, make) = match TOOL.kinds[stroke.kind] {
        "rigid" => ("shape", ("rigid", true.into())),
        _ => {
            let spring = [("frequency", FIRMNESS.into()), ("damping_ratio", 0.3.into())];
            ("jelly", ("spring", Value::table(spring)))
        }
    };
    // The first colour of the series is too like the water's.
    let color = stroke.stage.palette().nth(1 + draft.sheet.entries("spawn").len() % 5);
    let shape = Value::table([
        ("kind", "shape".into()),
        ("name", draft.free_name(stem).into()),
        ("points", corners.iter().map(|corner| hints.place(corner.resize().into())).collect()),
        make,
        ("mass", rounded(mass, 3).into()),
        ("collide", true.into()),
        ("friction", 0.6.into()),
        ("restitution", 0.0.into()),
        ("color", color.to_string().into()),
    ]);
    draft.push("spawn", shape);
    Ok(())
}
