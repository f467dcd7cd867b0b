//! Springs and blobs. A stretched spring is thinner and a compressed one thicker, so colour is not
//! the only cue.

use impel::{Acts, BodyView, BoundsKind, SpringView, Vector, World};
use impel_picture::{Color, Frame, Mark};

use super::looks::Looks;
use super::shapes::edge_color;
use super::{Canvas, lift};

/// Springs are drawn as coils if no more than this many are long enough. Rods never are.
const FEW: usize = 12;
/// The length in points that a coil needs.
const COIL: f32 = 50.0;
/// A world with more springs is a fabric, and is not searched for long ones.
const FABRIC: usize = 200;
/// How much wider a driven spring is.
const MUSCLE: f32 = 2.2;

/// From -1 when fully compressed to 1 when fully stretched.
#[inline]
fn tension(length: f32, rest: f32, full_strain: f32) -> f32 {
    if length == rest { 0.0 } else { ((length - rest) / (rest * full_strain)).clamp(-1.0, 1.0) }
}

pub(super) fn draw<const D: usize>(looks: &Looks<'_, D>, canvas: &mut Canvas<'_>) {
    let (world, full_strain) = (looks.world, looks.sight.view.strain);
    let (palette, between, count) = (canvas.palette, canvas.shot.between, world.spring_count());
    let plain = canvas.unit * spread(world).clamp(0.3, 2.4);
    let least = COIL * canvas.unit / canvas.lens.scale();
    let is_coil = |spring: &SpringView<'_, D>| {
        spring.rest() > least && spring.acts() == Acts::Both && !spring.is_rigid()
    };
    let has_coils = count <= FABRIC && world.springs().filter(is_coil).count() <= FEW;
    let wrapping = world.bounds().filter(|bounds| bounds.kind() == BoundsKind::Wrap);
    let wrapped_size = wrapping.map(|bounds| bounds.region().corners()).map(|(min, max)| max - min);
    for spring in world.springs() {
        let (bodies, tied) = ([spring.a(), spring.b()], spring.ends());
        let jelly = looks.forms.jelly_of(bodies[0].id());
        if jelly.is_some() && jelly == looks.forms.jelly_of(bodies[1].id()) {
            continue;
        }
        let tension = tension((tied[1] - tied[0]).length(), spring.rest(), full_strain);
        let tension = match spring.acts() {
            Acts::Pull => tension.max(0.0),
            Acts::Push => tension.min(0.0),
            _ => tension,
        };
        let strained = if tension > 0.0 { palette.stretched } else { palette.compressed };
        let color = palette.muted.mix(strained, tension.abs());
        let width = plain * (1.0 - tension * if tension > 0.0 { 0.4 } else { 1.0 });
        let width = if spring.is_driven() { MUSCLE * width } else { width };
        let [from, to] = [0, 1].map(|end| tied[end] + lag(world, bodies[end], between));
        let solid = spring.solid_radius().filter(|&radius| radius > 0.0);
        let color = if solid.is_some() { capsule_color(looks, bodies) } else { color };
        let mut draw = |from: Vector<D>, to: Vector<D>| {
            let Some([from, to]) = canvas.lens.segment(lift(from), lift(to)) else { return };
            let color = canvas.hazed(color, (from.depth + to.depth) / 2.0);
            let rest = spring.rest() * from.scale;
            if let Some(radius) = solid {
                let width = (radius * (from.scale + to.scale)).max(canvas.unit);
                canvas.frame.mark(Mark::line(from.pixel, to.pixel, width, color));
            } else if has_coils && is_coil(&spring) && spring.solid_radius().is_none() {
                coil([from.pixel, to.pixel], rest, width, color, canvas.unit, canvas.frame);
            } else {
                canvas.frame.mark(Mark::line(from.pixel, to.pixel, width, color));
            }
        };
        draw(from, to);
        // One that leaves a wrapped world by one side comes back by the other.
        if let Some(size) = wrapped_size {
            let past = tied[1] - bodies[1].position();
            let shift = Vector::from_fn(|axis| (past[axis] / size[axis]).round() * size[axis]);
            if shift != Vector::ZERO {
                draw(from - shift, to - shift);
            }
        }
    }
}

/// A solid spring is a shade darker than its thinner body, so that the bodies show as its joints.
fn capsule_color<const D: usize>(looks: &Looks<'_, D>, [a, b]: [BodyView<'_, D>; 2]) -> Color {
    let rank = |body: BodyView<'_, D>| (body.is_shape(), body.radius(), body.is_fixed());
    let body = if rank(b) < rank(a) { b } else { a };
    edge_color(looks.color(body, &looks.look(body, false)))
}

/// A pin wherever a spring is tied off the centre of a body, which would hide that end.
pub(super) fn draw_ties<const D: usize>(world: &World<D>, canvas: &mut Canvas<'_>) {
    const MOST: usize = 500;
    let (palette, between, unit) = (canvas.palette, canvas.shot.between, canvas.unit);
    for spring in world.springs().take(if D == 2 { MOST } else { 0 }) {
        for (body, end) in [spring.a(), spring.b()].into_iter().zip(spring.ends()) {
            let arm = (end - body.position()).length();
            if arm * canvas.lens.scale() > 3.0 * unit && arm <= 1.01 * body.radius() {
                let Some(at) = canvas.lens.project(lift(end + lag(world, body, between))) else {
                    continue;
                };
                canvas.frame.mark(Mark::disc(at, 4.0 * unit, palette.background));
                canvas.frame.mark(Mark::disc(at, 2.4 * unit, palette.ink));
            }
        }
    }
}

/// The width of a resting spring, in points. More springs are thinner, and all the more so in a
/// tangle such as a graph, where each body has many.
fn spread<const D: usize>(world: &World<D>) -> f32 {
    let (springs, bodies) = (world.spring_count() as f32, world.body_count() as f32);
    11.0 / (springs.sqrt() * (springs / (2.0 * bodies)).max(1.0)).sqrt()
}

/// From where a body is to where it was at a moment within the last step.
#[inline]
fn lag<const D: usize>(world: &World<D>, body: BodyView<'_, D>, between: f32) -> Vector<D> {
    let then = (between < 1.0).then(|| world.interpolated_position(body.id(), between)).flatten();
    then.map_or(Vector::ZERO, |then| then - body.position())
}

/// Tints the inside of each blob, and fills each that is a jelly.
pub(super) fn draw_blobs<const D: usize>(looks: &Looks<'_, D>, canvas: &mut Canvas<'_>) {
    let (world, lens, between) = (looks.world, canvas.lens, canvas.shot.between);
    for (_, blob) in world.blobs() {
        let Some(first) = blob.ids().find_map(|id| world.body(id)) else { continue };
        let color = looks.color(first, &looks.look(first, false));
        if let Some(jelly) = looks.forms.jelly_of(first.id()) {
            looks.forms.jellies[jelly].draw(color, world, canvas);
            continue;
        }
        let corner = |id| lens.project(lift(world.interpolated_position(id, between)?));
        let Some(skin) = blob.ids().map(corner).collect::<Option<Vec<_>>>() else { continue };
        for face in blob.triangles() {
            let corners = face.iter().filter_map(|&corner| skin.get(corner as usize).copied());
            canvas.frame.polygon(corners.collect(), color.faded(0.14));
        }
        if D == 2 {
            canvas.frame.polygon(skin, color.faded(0.3));
        }
    }
}

/// A zigzag whose number of turns goes by its `rest` length in pixels, so they spread and bunch.
fn coil(ends: [[f32; 2]; 2], rest: f32, width: f32, color: Color, unit: f32, frame: &mut Frame) {
    const LEAD: f32 = 0.14;
    let [from, to] = ends.map(Vector::from);
    let swing = (to - from).direction().perpendicular() * (0.07 * rest).min(11.0 * unit);
    let bends = 16u8;
    let mut points = vec![ends[0], (from + (to - from) * LEAD).into()];
    for bend in 0..bends {
        let share = LEAD + (1.0 - 2.0 * LEAD) * (f32::from(bend) + 0.5) / f32::from(bends);
        points
            .push((from + (to - from) * share + if bend % 2 == 0 { swing } else { -swing }).into());
    }
    points.extend([(to + (from - to) * LEAD).into(), ends[1]]);
    frame.polyline(&points, width, color);
}
