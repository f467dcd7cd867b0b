//! Where the bodies of a jelly go, and which of them are joined.
//!
//! Bodies stand round each ring of the polygon, a radius inside it ([`rim`]). A triangular lattice
//! fills the rest, and springs join the near pairs that see each other through the inside
//! ([`bracing`]). All lengths here are about the polygon's centroid.

mod bracing;
mod cells;
mod rim;

use rim::Rim;

use crate::bodies::Outline;
use crate::math::{Precise, greater, lesser, sort_by};
use crate::{Error, ErrorKind, Result, Vector};

type Point = Precise<2>;

/// The default radius, in spacings. A limb must be four radii thick, and so may be under a spacing.
const RADIUS: f64 = 0.15;

/// The largest radius, in spacings. Neighbours on the rim can be two thirds of a spacing apart.
const LARGEST_RADIUS: f64 = 0.3;

/// The default spacing cuts the area into this many squares, which gives about 60 bodies.
const SQUARES: f64 = 40.0;

/// Where the default spacing is too coarse, it is multiplied by this until it suits.
const REFINEMENT: f64 = 0.8;

/// The default spacing is refined no further than to this many bodies, since more are slow to step.
const MOST_BY_DEFAULT: f64 = 5000.0;

/// The most bodies in one jelly. Each has about six springs, and is laid out before any is added.
const MOST_BODIES: usize = 250_000;

/// The distance between the rows of a triangular lattice, in spacings: √3 / 2.
const ROW_PITCH: f64 = 0.866_025_403_784_438_6;

pub(super) struct Jelly {
    pub points: Vec<Point>,
    /// How many of the first points, and of the first links, are on its surface.
    pub rim: usize,
    pub links: Vec<[usize; 2]>,
    /// One ring that goes round the outline and every hole.
    pub skin: Vec<usize>,
    pub radius: f32,
}

/// A place where the polygon is too thin or too finely drawn for the spacing.
struct TooCoarse(Point);

impl Jelly {
    /// `origin` is where the outline's own origin is in the world, for errors.
    pub fn new(
        outline: &Outline,
        origin: Vector<2>,
        spacing: Option<f32>,
        radius: Option<f32>,
        most: usize,
    ) -> Result<Self> {
        let radius = radius.map(f64::from);
        let finest = radius.map_or(0.0, |radius| radius / LARGEST_RADIUS);
        let usual = lesser((outline.area / SQUARES).sqrt(), outline.size.into());
        let mut tried = spacing.map_or(greater(usual, finest), f64::from);
        // The two may be given in just the right ratio, and then be rounded.
        if tried < finest * (1.0 - f64::from(f32::EPSILON)) {
            let message = format!("is too large for a `spacing` of {}", tried as f32);
            let help = format!("a jelly's bodies may have a radius of {LARGEST_RADIUS} spacings");
            return Err(Error::invalid(message).with_help(help).at("radius"));
        }
        loop {
            admit(outline, tried, most.min(MOST_BODIES))?;
            let place = match Self::at_spacing(outline, tried, radius.unwrap_or(RADIUS * tried)) {
                Ok(jelly) => return Ok(jelly),
                Err(TooCoarse(place)) => (origin + place.narrow()).to_array(),
            };
            let finer = tried * REFINEMENT;
            let (key, fault) = match spacing {
                Some(_) => ("spacing", "is too coarse for this shape"),
                None if finer < finest => ("radius", "is too large for this shape"),
                None if estimate(outline, finer) > MOST_BY_DEFAULT => {
                    ("spacing", "has no default that suits this shape")
                }
                None => {
                    tried = finer;
                    continue;
                }
            };
            let message =
                format!("{fault}, which is too thin or too finely drawn near {place:.3?}");
            let help = "give a smaller `spacing` or `radius`, or thicken the shape there";
            return Err(Error::invalid(message).with_help(help).at(key));
        }
    }

    fn at_spacing(outline: &Outline, spacing: f64, radius: f64) -> Result<Self, TooCoarse> {
        let rim = Rim::new(outline, spacing, radius)?;
        let points = [rim.points.clone(), lattice(&rim, spacing)].concat();
        let links = bracing::links(&rim, &points, spacing)?;
        Ok(Self { points, rim: rim.points.len(), links, skin: rim.skin(), radius: radius as f32 })
    }

    /// The area inside its skin, over the sum of the squares of that area's slope at each body.
    pub fn area_over_slopes(&self) -> f64 {
        let point = |place: usize| self.points[self.skin[place % self.skin.len()]];
        let (mut area, mut slopes) = (0.0, 0.0);
        for place in 0..self.skin.len() {
            let slope = (point(place + 2) - point(place)) * 0.5;
            area += 0.5 * cross(point(place), point(place + 1));
            slopes += slope.dot(slope);
        }
        area.abs() / slopes
    }
}

/// About how many bodies a spacing gives.
fn estimate(outline: &Outline, spacing: f64) -> f64 {
    let perimeter: f64 = outline.corners.iter().map(|edge| (edge.next - edge.at).length()).sum();
    let on_the_rim = perimeter / spacing;
    greater(outline.area / (ROW_PITCH * spacing * spacing), on_the_rim)
}

/// Refuses too many bodies before the first is placed.
fn admit(outline: &Outline, spacing: f64, most: usize) -> Result<()> {
    let count = estimate(outline, spacing);
    if count <= most as f64 {
        return Ok(());
    }
    let message =
        format!("is too fine: it makes about {count:.0} bodies, and there is room for {most}");
    let help = format!("a jelly is limited to {MOST_BODIES} bodies, and a world by `max_bodies`");
    Err(Error::new(ErrorKind::Limit, message).with_help(help).at("spacing"))
}

/// The points of a triangular lattice that are inside the rim, and clear of it.
fn lattice(rim: &Rim, spacing: f64) -> Vec<Point> {
    /// In spacings. Any nearer would make short springs, and bodies that overlap those of the rim.
    const CLEARANCE: f64 = 2.0 * LARGEST_RADIUS;
    let pitch = ROW_PITCH * spacing;
    let mut crossings = Vec::new();
    for [from, to] in (0..rim.points.len()).map(|index| rim.edge(index)) {
        let [start, end] = [from, to].map(|point| (point[1] / pitch).ceil() as i64);
        for row in start.min(end)..start.max(end) {
            let share = (row as f64 * pitch - from[1]) / (to[1] - from[1]);
            crossings.push((row, from[0] + share * (to[0] - from[0])));
        }
    }
    sort_by(&mut crossings, |a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    // Along a row, the rim is crossed inward and outward by turns.
    let mut points = Vec::new();
    for stretch in crossings.chunks_exact(2) {
        let row = stretch[0].0;
        let shift = 0.5 * row.rem_euclid(2) as f64;
        let [start, end] = [0, 1].map(|end| (stretch[end].1 / spacing - shift).ceil() as i64);
        let place = |column| Precise([(column as f64 + shift) * spacing, row as f64 * pitch]);
        points.extend((start..end).map(place));
    }
    points.retain(|&point| rim.edges_within(point, CLEARANCE * spacing).next().is_none());
    points
}

/// Positive if `b` points to the left of `a`.
fn cross(a: Point, b: Point) -> f64 {
    a.perpendicular().dot(b)
}

fn distance_to_segment(point: Point, [from, to]: [Point; 2]) -> f64 {
    let (direction, length) = (to - from).direction_and_length();
    let along = lesser(greater((point - from).dot(direction), 0.0), length);
    (point - from - direction * along).length()
}
