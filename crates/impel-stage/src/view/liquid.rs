//! Liquids, as filled outlines.
//!
//! Each body adds a bump to a density over the picture, and the surface is a contour of that. Where
//! liquids of several colours meet, the densest shows. In 3D the outline is a silhouette, so what
//! faces up is drawn lighter, to give it a shape.

use impel::{BoundsKind, Side, Vector, World};
use impel_picture::{Color, Edge, Polygon};

use super::density::Density;
use super::forms::Form;
use super::looks::Looks;
use super::rings::{self, Point, Ring};
use super::seams::Seams;
use super::{Canvas, lift, sprites};

/// How far the surface is from the outermost bodies, in spacings. They rest this far from a wall.
pub(super) const DEPTH: f32 = 0.7;
/// The radius of a bump, in spacings. It takes in the next bodies, so a row of them looks flat.
const REACH: f32 = 1.7;
/// The density at the surface. A row of bodies has it a little beyond [`DEPTH`], so no gap shows at
/// a wall, and a lone body has it at 0.5 spacings.
const SURFACE: f32 = 0.85;
/// In 3D many bodies lie behind one another and swell the outline, so each is drawn this much smaller.
const SLIMMER: f32 = 0.75;
/// The least spacing that is drawn, in points. It keeps a lone drop in sight, and the grid small.
const FINEST: f32 = 2.5;
/// Each colour costs a pass over the grid. Any more are drawn as the nearest of these.
const MOST_COLORS: usize = 12;
/// How much lighter the rim is, and in 3D the top.
const RIM: f32 = 0.55;
const TOP: f32 = 0.3;
/// A strong rim round each would hide more colours than this, or the bands of a ramp.
const FEW_COLORS: usize = 4;
const FAINT_RIM: f32 = 0.12;

/// A body of a liquid, in the picture.
#[derive(Clone, Copy)]
struct Drop {
    pixel: Point,
    /// In pixels.
    spacing: f32,
    /// Its place among the colours.
    color: usize,
    /// In 3D: whether there is no liquid just above it.
    is_on_top: bool,
    /// Whether its colour is a band of a ramp.
    is_on_ramp: bool,
}

/// The place of the nearest of some colours.
pub(super) fn nearest(colors: &[Color], color: Color) -> usize {
    let difference = |other: Color| {
        let apart = |own: u8, other: u8| u32::from(own.abs_diff(other));
        apart(color.r, other.r) + apart(color.g, other.g) + apart(color.b, other.b)
    };
    (0..colors.len()).min_by_key(|&place| difference(colors[place])).unwrap_or(0)
}

fn lighter(color: Color, share: f32) -> Color {
    color.mix(Color { a: color.a, ..Color::WHITE }, share)
}

/// Which cubes of space hold some of a 3D liquid.
struct Cubes(Vec<bool>);

impl Cubes {
    /// They repeat after this many, which is wider than a pool that can be stepped in real time.
    const SIDE: usize = 96;
    /// In spacings: wide enough that none within the liquid is empty.
    const WIDTH: f32 = 1.5;

    fn of<const D: usize>(looks: &Looks<'_, D>) -> Self {
        let mut cubes = vec![false; Self::SIDE.pow(3)];
        for &(body, spacing) in &looks.forms.liquid {
            cubes[Self::place(body.position(), spacing, 0.0)] = true;
        }
        Self(cubes)
    }

    /// That of the cube that is so many `above` the one that holds a point.
    fn place<const D: usize>(at: Vector<D>, spacing: f32, above: f32) -> usize {
        let [x, y, z] = lift(at / (Self::WIDTH * spacing));
        let wrapped = |part: f32| (part.floor() as i32).rem_euclid(Self::SIDE as i32) as usize;
        (wrapped(x) * Self::SIDE + wrapped(y + above)) * Self::SIDE + wrapped(z)
    }

    fn is_on_top<const D: usize>(&self, at: Vector<D>, spacing: f32) -> bool {
        !self.0[Self::place(at, spacing, 1.0)]
    }
}

/// The drops that are in sight, and their colours.
fn drops<const D: usize>(looks: &Looks<'_, D>, canvas: &Canvas<'_>) -> (Vec<Drop>, Vec<Color>) {
    let (mut drops, mut colors) = (Vec::with_capacity(looks.forms.liquid.len()), Vec::new());
    let (seams, cubes) = (Seams::of(looks.world), (D > 2).then(|| Cubes::of(looks)));
    let half = Point::from(canvas.shot.size.map(|side| side as f32 / 2.0));
    let mut forms = looks.forms.reader();
    sprites::each(looks, &canvas.lens, &canvas.shot, |sprite, body, look| {
        if sprite.form != Form::Liquid {
            return;
        }
        let own = looks.liquid_color(body, look);
        let color = colors.iter().position(|&known| known == own).unwrap_or_else(|| {
            colors.extend((colors.len() < MOST_COLORS).then_some(own));
            nearest(&colors, own)
        });
        let is_on_ramp = looks.is_on_ramp(body, look);
        let (_, apart) = forms(body);
        let is_on_top = cubes.as_ref().is_some_and(|it| it.is_on_top(body.position(), apart));
        let spacing = sprite.radius / DEPTH * if D > 2 { SLIMMER } else { 1.0 };
        let spacing = spacing.max(FINEST * canvas.unit);
        for shift in seams.copies(&[Vector::from(sprite.at).resize()], REACH * apart) {
            let moved = Point::from(canvas.lens.heading(lift(shift))) * sprite.seen.scale;
            let pixel = Point::from(sprite.seen.pixel) + moved;
            let shows =
                |axis: usize| (pixel[axis] - half[axis]).abs() < half[axis] + REACH * spacing;
            if shows(0) && shows(1) && (spacing * spacing).is_finite() {
                drops.push(Drop { pixel, spacing, color, is_on_top, is_on_ramp });
            }
        }
    });
    (drops, colors)
}

/// The pixels that a flat liquid is kept within: those of bounds that it cannot cross.
fn tank<const D: usize>(world: &World<D>, canvas: &Canvas<'_>) -> Option<[Point; 2]> {
    let bounds = world.bounds().filter(|it| D == 2 && it.kind() != BoundsKind::Remove)?;
    if bounds.region().as_round().is_some() {
        return None;
    }
    let (min, max) = bounds.region().corners();
    // An open side is moved out of sight, however far the view has been panned.
    let beyond =
        (Vector::from(canvas.lens.center()).resize() - min).length() + 2.0 * canvas.lens.reach();
    let corner = |at: Vector<D>, sides: [Side; 2], way: f32| {
        let out = sides.map(|side| if bounds.is_open(side) { way * beyond } else { 0.0 });
        canvas.pixel(at.resize() + Point::from(out))
    };
    let low = corner(min, [Side::Left, Side::Bottom], -1.0);
    let high = corner(max, [Side::Right, Side::Top], 1.0);
    Some([f32::min, f32::max].map(|end| Point::from_fn(|axis| end(low[axis], high[axis]))))
}

fn within(point: Point, [min, max]: [Point; 2]) -> Point {
    Point::from_fn(|axis| point[axis].max(min[axis]).min(max[axis]))
}

/// Adds the mirror images of the drops beside a tank's sides, so that they fill its corners.
fn reflect(drops: &mut Vec<Drop>, tank: [Point; 2]) {
    for (axis, side) in [0, 1].into_iter().flat_map(|axis| tank.map(|corner| (axis, corner[axis])))
    {
        for place in 0..drops.len() {
            let mut image = drops[place];
            if (image.pixel[axis] - side).abs() < REACH * image.spacing {
                image.pixel[axis] = 2.0 * side - image.pixel[axis];
                drops.push(image);
            }
        }
    }
}

/// An empty grid that holds the drops, and the size of its cells.
fn grid(drops: &[Drop], canvas: &Canvas<'_>) -> (Density, f32) {
    // By the mean square, the bumps cover the same number of nodes in all, however their sizes vary.
    let squares = drops.iter().map(|drop| f64::from(drop.spacing * drop.spacing)).sum::<f64>();
    let spacing = (squares / drops.len() as f64).sqrt() as f32;
    // Two cells to a spacing miss no drop. Large drops get up to five, so that they are round.
    let size = Point::from(canvas.shot.size.map(|side| side as f32));
    let cell = (4.0 * canvas.unit).max(spacing / 5.0).min(spacing / 2.0).min(size.length());
    let [mut min, mut max] = [size, Point::ZERO];
    for drop in drops {
        let reach = REACH * drop.spacing.max(2.0 * cell);
        min = Point::from_fn(|axis| min[axis].min(drop.pixel[axis] - reach));
        max = Point::from_fn(|axis| max[axis].max(drop.pixel[axis] + reach));
    }
    // It ends far enough outside the picture that its rim there is not seen.
    let margin = Point::from([2.0 * cell + 4.0 * canvas.unit; 2]);
    let corners = [min, max].map(|corner| within(corner, [-margin, size + margin]));
    (Density::new(corners, cell), cell)
}

pub(super) fn draw<const D: usize>(looks: &Looks<'_, D>, canvas: &mut Canvas<'_>) {
    if looks.forms.liquid.is_empty() {
        return;
    }
    let (mut drops, colors) = drops(looks, canvas);
    if drops.is_empty() {
        return;
    }
    let (tank, unit) = (tank(looks.world, canvas), canvas.unit);
    let is_wrapped = looks.world.bounds().is_some_and(|bounds| bounds.kind() == BoundsKind::Wrap);
    tank.filter(|_| !is_wrapped).into_iter().for_each(|tank| reflect(&mut drops, tank));
    let is_banded = colors.len() > FEW_COLORS || drops.iter().any(|drop| drop.is_on_ramp);
    let rim = |color| lighter(color, if is_banded { FAINT_RIM } else { RIM });
    let (empty, cell) = grid(&drops, canvas);
    let density = |is_counted: &dyn Fn(&Drop) -> bool| {
        let mut density = empty.clone();
        for drop in drops.iter().filter(|drop| is_counted(drop)) {
            density.add(drop.pixel, REACH * drop.spacing.max(2.0 * cell));
        }
        density
    };
    let mut fill = |contours: Vec<Ring>, color: Color, rim: Color| {
        let finish = |mut ring: Ring| {
            // The corners of cells that are smaller than this cannot be made out.
            if cell > 3.0 {
                ring = rings::rounded(&ring);
            }
            ring.iter_mut().for_each(|point| *point = tank.map_or(*point, |it| within(*point, it)));
            rings::thinned(&ring)
        };
        let rings: Vec<Ring> = contours.into_iter().map(finish).collect();
        let edge = Edge { width: (cell / 2.0).clamp(unit, 2.0 * unit).max(1.0), color: rim };
        canvas.frame.fill(Polygon { rings: rings::plain(&rings), color, edge: Some(edge) });
    };

    let mut whole = density(&|_| true);
    whole.values.iter_mut().for_each(|value| *value -= SURFACE);
    fill(whole.contours(), colors[0], rim(colors[0]));
    // Each later colour is painted where it is denser than all before it.
    let mut densest = (colors.len() > 1).then(|| density(&|drop| drop.color == 0).values);
    for (place, &color) in colors.iter().enumerate().skip(1) {
        let mut own = density(&|drop| drop.color == place);
        let others = densest.iter_mut().flatten().zip(&whole.values);
        for (own, (densest, whole)) in own.values.iter_mut().zip(others) {
            (*own, *densest) = (whole.min(*own - *densest), densest.max(*own));
        }
        fill(own.contours(), color, rim(color));
    }
    for (place, &color) in colors.iter().enumerate().filter(|_| D > 2) {
        let mut top = density(&|drop| drop.is_on_top && drop.color == place);
        top.values.iter_mut().for_each(|value| *value -= SURFACE);
        // A hole in it is only where the top layer happens to be sparse.
        let mut contours = top.contours();
        contours.retain(|ring| rings::signed_area(ring) > 0.0);
        fill(contours, lighter(color, TOP), rim(color));
    }
}
