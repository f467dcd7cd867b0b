//! Walls. What is solid is tinted inside. A sensor is dashed and hollow, because bodies pass through.

use std::f32::consts::TAU;

use impel::{Vector, WallShape, WallView, World};
use impel_picture::{Color, Mark, Polygon};

use super::scenery::{circle, pairs};
use super::{Canvas, lift, paint};

/// The width of a wall's line, in points.
const WALL: f32 = 2.2;

/// A filled wall with more corners is only outlined, since a window fills it afresh in every frame.
const MOST_FILLED_CORNERS: usize = 20_000;

/// How one wall is drawn. Its sizes are in points.
#[derive(Clone, Copy)]
struct Pen {
    width: f32,
    dash: f32,
    color: Color,
    fill: Option<Color>,
}

impl Pen {
    fn stroke(self, ends: [Vector<3>; 2], canvas: &mut Canvas<'_>) {
        canvas.stroke(ends.map(Into::into), self.width, self.dash, self.color);
    }

    fn fill(self, corners: [Vector<3>; 4], canvas: &mut Canvas<'_>) {
        let pixels = corners.into_iter().map(|corner| canvas.lens.project(corner.into())).collect();
        if let (Some(pixels), Some(fill)) = (pixels, self.fill) {
            canvas.frame.polygon(pixels, fill);
        }
    }

    fn thin(self) -> Self {
        Self { width: 1.0, ..self }
    }
}

pub(super) fn draw<const D: usize>(world: &World<D>, canvas: &mut Canvas<'_>) {
    let palette = canvas.palette;
    // A moving wall is drawn back to the moment that the bodies are drawn at.
    let earlier = (1.0 - canvas.shot.between) / world.rate() as f32;
    for wall in world.walls().filter(|wall| wall.is_enabled()) {
        let (plain, width, dash) =
            if wall.is_sensor() { (palette.muted, 1.5, 5.0) } else { (palette.ink, WALL, 0.0) };
        let color = wall.color().map_or(plain, paint);
        let fill = (!wall.is_sensor()).then(|| color.faded(if D == 2 { 0.16 } else { 0.08 }));
        if color.a > 0 {
            draw_wall(wall, earlier, Pen { width, dash, color, fill }, canvas);
        }
    }
}

fn draw_wall<const D: usize>(
    wall: WallView<'_, D>,
    earlier: f32,
    pen: Pen,
    canvas: &mut Canvas<'_>,
) {
    let place = |point: Vector<D>| (point - wall.velocity_at(point) * earlier).resize::<3>();
    match wall.shape() {
        WallShape::Round { center, radius } => {
            draw_round(place(center), radius, wall.angle(), pen, canvas)
        }
        WallShape::Plane { point, normal } => {
            draw_plane(place(point), normal.resize(), pen, canvas)
        }
        WallShape::Box { center, half_axes } => {
            // A face lies across each two axes, at either end of the third if there is one.
            let axis = |index: usize| half_axes.get(index % 3).copied().unwrap_or_default();
            let faces = [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0), (2, 1.0), (2, -1.0)];
            for (first, end) in faces.into_iter().take(if D == 2 { 1 } else { 6 }) {
                let (middle, a, b) = (center + axis(first + 2) * end, axis(first), axis(first + 1));
                pen.fill(
                    [a + b, a - b, -a - b, b - a].map(|corner| place(middle + corner)),
                    canvas,
                );
            }
        }
        _ if wall.is_filled() && wall.paths().flatten().nth(MOST_FILLED_CORNERS).is_none() => {
            let pixel = |corner| canvas.lens.project(place(corner).into());
            let rings = wall.paths().map(|path| path.map(pixel).collect()).collect();
            if let (Some(rings), Some(color)) = (rings, pen.fill) {
                canvas.frame.fill(Polygon { rings, color, edge: None });
            }
        }
        _ => {}
    }
    for path in wall.paths() {
        pairs(path.map(place), |ends| pen.stroke(ends, canvas));
    }
}

/// A disc shows a spoke once it has turned, and a sphere shows its equator.
fn draw_round(center: Vector<3>, radius: f32, angle: f32, pen: Pen, canvas: &mut Canvas<'_>) {
    const ARCS: u8 = 36;
    let Some(seen) = canvas.lens.see(lift(center)) else { return };
    let pixels = radius * seen.scale;
    if let Some(fill) = pen.fill {
        if pixels < 3.0 * WALL * canvas.unit {
            let peg = pixels.max(WALL * canvas.unit / 2.0);
            return canvas.frame.mark(Mark::disc(
                seen.pixel,
                peg,
                canvas.hazed(pen.color, seen.depth),
            ));
        }
        canvas.frame.mark(Mark::disc(seen.pixel, pixels, fill));
    }
    let inner = radius - pen.width * canvas.unit / 2.0 / seen.scale;
    circle(lift(center), inner, [pen.width, pen.dash], pen.color, canvas);
    let spoke = |angle: f32| Vector::from([inner, 0.0, 0.0]).rotate(angle);
    if !canvas.lens.is_flat() {
        let rim = (0..=ARCS).map(|arc| spoke(TAU * f32::from(arc) / f32::from(ARCS)));
        let equator = rim.map(|out| center + Vector::from([out.x(), 0.0, out.y()]));
        pairs(equator, |ends| pen.thin().stroke(ends, canvas));
    } else if angle != 0.0 {
        pen.stroke([center + spoke(angle) * 0.3, center + spoke(angle)], canvas);
    }
}

/// A line across the picture in 2D, and in 3D a grid under the middle of the view.
fn draw_plane(point: Vector<3>, normal: Vector<3>, pen: Pen, canvas: &mut Canvas<'_>) {
    let (center, reach) = (Vector::from(canvas.lens.center()), canvas.lens.reach());
    let height = (center - point).dot(normal);
    let foot = center - normal * height;
    let helper = if normal.z().abs() < 0.9 { [0.0, 0.0, 1.0] } else { [0.0, 1.0, 0.0] };
    let along = normal.cross(helper.into()).direction() * reach;
    if canvas.lens.is_flat() {
        let deep = foot - normal * (reach - height).max(0.0);
        pen.fill([foot - along, foot + along, deep + along, deep - along], canvas);
        return pen.stroke([foot - along, foot + along], canvas);
    }
    let (along, across) = (along * 0.5, normal.cross(along) * 0.5);
    let color = if pen.color == canvas.palette.ink { canvas.palette.muted } else { pen.color };
    for share in (-5..=5i8).map(|line| f32::from(line) / 5.0) {
        for (run, shift) in [(along, across), (across, along)] {
            let middle = foot + shift * share;
            Pen { color, ..pen.thin() }.stroke([middle - run, middle + run], canvas);
        }
    }
}
