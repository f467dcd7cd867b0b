//! Rigid polygons.

use impel::{BodyView, Vector, World};
use impel_picture::{Color, Edge, Polygon};

use super::rings::{self, Point, Ring};
use super::seams::Seams;
use super::{Canvas, Lens, lift};

/// The width of a solid thing's edge, in points: enough to tell apart two of one colour that touch.
pub(super) const EDGE: f32 = 1.5;

/// The colour of the edge of a solid thing.
pub(super) fn edge_color(fill: Color) -> Color {
    /// Plain to see, and still the same hue.
    const DARKER: f32 = 0.3;
    fill.mix(Color { a: fill.a, ..Color::BLACK }, DARKER)
}

/// Rings of a flat world in pixels, once for each copy that the seams make of what is within
/// `margin` of them.
pub(super) fn in_picture<const D: usize>(
    rings: &[Vec<Vector<D>>],
    margin: f32,
    world: &World<D>,
    lens: &Lens,
) -> Vec<Vec<Ring>> {
    let copy = |shift: Vector<D>| {
        let pixel = |&corner: &Vector<D>| lens.project(lift(corner + shift)).map(Point::from);
        let ring = |ring: &Vec<Vector<D>>| ring.iter().filter_map(pixel).collect();
        let mut copy: Vec<Ring> = rings.iter().map(ring).collect();
        rings::orient(&mut copy);
        copy
    };
    let outer = rings.first().map_or(&[][..], Vec::as_slice);
    Seams::of(world).copies(outer, margin).map(copy).collect()
}

/// Each copy of a shape in pixels, at a moment within the last step.
fn copies<const D: usize>(
    body: BodyView<'_, D>,
    world: &World<D>,
    lens: &Lens,
    between: f32,
) -> Vec<Vec<Ring>> {
    let center = world.interpolated_position(body.id(), between).unwrap_or(body.position());
    let ago = if world.steps() == 0 { 0.0 } else { (1.0 - between) * world.dt() as f32 };
    let across = Point::from([1.0, 0.0]).rotate(-body.spin() * ago);
    let place = |corner: Vector<D>| {
        let arm = corner - body.position();
        center + (across * arm.x() + across.perpendicular() * arm.y()).resize()
    };
    let rings: Vec<_> = body.rings().map(|ring| ring.map(place).collect()).collect();
    in_picture(&rings, 0.0, world, lens)
}

pub(super) fn draw<const D: usize>(
    body: BodyView<'_, D>,
    color: Color,
    world: &World<D>,
    canvas: &mut Canvas<'_>,
) {
    /// The most of its radius that an edge may be, so that a small shape keeps its colour.
    const SHARE: f32 = 0.15;
    let width = (EDGE * canvas.unit).min(SHARE * body.radius() * canvas.lens.scale()).max(1.0);
    let edge = Some(Edge { width, color: edge_color(color) });
    for copy in copies(body, world, &canvas.lens, canvas.shot.between) {
        canvas.frame.fill(Polygon { rings: rings::plain(&copy), color, edge });
    }
}

/// How many pixels outside a shape a pixel is.
pub(super) fn gap<const D: usize>(
    body: BodyView<'_, D>,
    world: &World<D>,
    (lens, between): (&Lens, f32),
    pixel: Point,
) -> f32 {
    let copies = copies(body, world, lens, between);
    copies.iter().map(|copy| rings::gap(copy, pixel)).fold(f32::INFINITY, f32::min)
}
