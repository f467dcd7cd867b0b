//! The sky, the bounds, and the outlines of regions.

use std::f32::consts::TAU;

use impel::{BoundsKind, Region, Side, Vector, World};
use impel_picture::{Color, Frame, Mark};

use super::{Canvas, lift};

/// The two sides of a box on each axis.
const SIDES: [[Side; 2]; 3] =
    [[Side::Left, Side::Right], [Side::Bottom, Side::Top], [Side::Far, Side::Near]];

/// Calls `visit` with each two points that follow one another.
pub(super) fn pairs<P: Copy>(points: impl Iterator<Item = P>, mut visit: impl FnMut([P; 2])) {
    points.reduce(|from, to| {
        visit([from, to]);
        to
    });
}

/// Blends the background into `horizon`, in bands too fine to see.
pub(super) fn draw_sky(horizon: Color, frame: &mut Frame) {
    const BANDS: u32 = 90;
    let [width, height] = frame.size;
    for band in 0..BANDS {
        let share = band as f32 / BANDS as f32;
        // A solid band reaches under the next, so that no seam shows on a scaled display.
        let (color, overlap) = match frame.tint {
            None => (frame.background.mix(horizon.over(frame.background), share), 1),
            Some(_) => (horizon.faded(share), 0),
        };
        let [top, bottom] = [height * band / BANDS, height * (band + 1) / BANDS + overlap];
        frame.mark(Mark::rectangle([0.0, top as f32], [width as f32, bottom as f32], color));
    }
}

/// Solid bounds are a line. Those that wrap or remove are no barrier, so they are dashed.
pub(super) fn draw_bounds<const D: usize>(world: &World<D>, canvas: &mut Canvas<'_>) {
    let Some(bounds) = world.bounds() else { return };
    let is_solid = matches!(bounds.kind(), BoundsKind::Bounce | BoundsKind::Clamp);
    let width = if is_solid && D == 2 { 1.6 } else { 1.0 };
    let dash = if is_solid { 0.0 } else { 5.0 };
    let region = bounds.region();
    if region.as_round().is_some() {
        return outline(region, width, dash, canvas);
    }
    // Outside the box, so that it covers no body, and is out of a picture that the box fills.
    let clear = Vector::from_fn(|_| (0.5 + width * canvas.unit / 2.0) / canvas.lens.scale());
    let (min, max) = region.corners();
    let color = canvas.palette.muted;
    edges(min - clear, max + clear, |ends, sides| {
        if !sides.iter().all(|&side| bounds.is_open(side)) {
            canvas.stroke(ends, width, dash, color);
        }
    });
}

/// Calls `visit` with each edge of a box, and the sides that it borders.
fn edges<const D: usize>(
    min: Vector<D>,
    max: Vector<D>,
    mut visit: impl FnMut([[f32; 3]; 2], &[Side]),
) {
    let corner =
        |bits: usize| lift(Vector::<D>::from_fn(|axis| [min, max][bits >> axis & 1][axis]));
    for bits in 0..1 << D {
        for along in (0..D).filter(|along| bits >> along & 1 == 0) {
            let across = (0..D).filter(|&axis| axis != along);
            let sides: Vec<_> = across.map(|axis| SIDES[axis][bits >> axis & 1]).collect();
            visit([corner(bits), corner(bits | 1 << along)], &sides);
        }
    }
}

pub(super) fn outline<const D: usize>(
    region: &Region<D>,
    width: f32,
    dash: f32,
    canvas: &mut Canvas<'_>,
) {
    let color = canvas.palette.muted;
    match region.as_round() {
        Some((center, radius)) => circle(lift(center), radius, [width, dash], color, canvas),
        None => {
            let (min, max) = region.corners();
            edges(min, max, |ends, _| canvas.stroke(ends, width, dash, color));
        }
    }
}

/// The rim of a disc, or the silhouette of a sphere.
pub(super) fn circle(
    center: [f32; 3],
    radius: f32,
    pen: [f32; 2],
    color: Color,
    canvas: &mut Canvas<'_>,
) {
    let Some(seen) = canvas.lens.see(center) else { return };
    let ([width, dash], radius) = (pen.map(|part| part * canvas.unit), radius * seen.scale);
    if dash == 0.0 {
        return canvas.frame.mark(Mark::ring(seen.pixel, radius + width / 2.0, width, color));
    }
    let dashes = (TAU * radius / (2.0 * dash)).clamp(6.0, 1000.0).round();
    let rim =
        |turns: f32| Vector::from(seen.pixel) + Vector::from([radius, 0.0]).rotate(TAU * turns);
    for index in (0..dashes as u16).map(f32::from) {
        let [from, to] = [index, index + 0.5].map(|place| rim(place / dashes).into());
        canvas.frame.mark(Mark::band(from, to, width, color));
    }
}
