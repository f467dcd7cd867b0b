//! Where a thing is in the picture, for picking it and for marking it as selected.

use eframe::egui::{Painter, Pos2, Stroke, Vec2, vec2};
use impel::params::Value;
use impel::{BodyId, SpringId, SpringView, Vector, WallId, WallShape, WallView};
use impel_scene::in_world;
use impel_scene::internal::entry_id;
use impel_stage::{Lens, Stage};

use super::thing::Thing;
use crate::draft::places::REGIONS;

/// The radius of the ring round a point, in points.
const HANDLE: f32 = 8.0;

/// In points from the canvas's corner.
#[derive(Clone, Copy)]
pub(super) enum Outline {
    Point(Vec2),
    Line([Vec2; 2]),
    Circle(Vec2, f32),
}

impl Outline {
    /// How far a pixel is from it.
    pub fn gap(self, pixel: Vec2) -> f32 {
        match self {
            Self::Point(at) => (pixel - at).length(),
            Self::Circle(center, radius) => ((pixel - center).length() - radius).abs(),
            Self::Line([from, to]) => {
                let way = (to - from).normalized();
                let along = way.dot(pixel - from).clamp(0.0, (to - from).length());
                (pixel - from - way * along).length()
            }
        }
    }

    pub fn paint(self, painter: &Painter, corner: Pos2, stroke: Stroke) {
        match self {
            Self::Point(at) => painter.circle_stroke(corner + at, HANDLE, stroke),
            Self::Circle(center, radius) => painter.circle_stroke(corner + center, radius, stroke),
            Self::Line(ends) => painter.line_segment(ends.map(|end| corner + end), stroke),
        };
    }
}

fn pixel<const D: usize>(lens: &Lens, at: Vector<D>) -> Option<Vec2> {
    lens.project(at.resize().into()).map(Vec2::from)
}

fn line<const D: usize>(lens: &Lens, [from, to]: [Vector<D>; 2]) -> Option<Outline> {
    Some(Outline::Line([pixel(lens, from)?, pixel(lens, to)?]))
}

fn circle<const D: usize>(lens: &Lens, center: Vector<D>, radius: f32) -> Option<Outline> {
    Some(Outline::Circle(pixel(lens, center)?, radius * lens.scale()))
}

pub(super) fn of(thing: &Thing, stage: &Stage, lens: &Lens) -> Vec<Outline> {
    let number = entry_id(stage.scene(), &thing.list, thing.index);
    let body = thing.body.or(number.filter(|_| thing.list == "body").map(BodyId::from_number));
    in_world!(stage.scene().world(), world => match (body, &*thing.list, number) {
        (Some(body), ..) if world.body(body).is_some_and(|body| body.is_shape()) => {
            let rings = world.body(body).into_iter().flat_map(|body| body.rings());
            let edges = rings.flat_map(|ring| ring.clone().zip(ring.cycle().skip(1)));
            edges.filter_map(|(from, to)| line(lens, [from, to])).collect()
        }
        (Some(body), ..) => {
            let rim = |body: impel::BodyView<'_, _>| {
                circle(
                    lens,
                    body.position(),
                    body.radius().max(HANDLE / 2.0 / lens.scale()) + 4.0 / lens.scale(),
                )
            };
            world.body(body).and_then(rim).into_iter().collect()
        }
        (_, "spring", Some(number)) => {
            let spring = world.spring(SpringId::from_number(number));
            spring.and_then(|spring| line(lens, spring.ends())).into_iter().collect()
        }
        (_, "wall", Some(number)) => {
            world
                .wall(WallId::from_number(number))
                .map(|wall| of_wall(wall, lens))
                .unwrap_or_default()
        }
        _ => of_entry(thing, stage, lens),
    })
}

fn of_wall<const D: usize>(wall: WallView<'_, D>, lens: &Lens) -> Vec<Outline> {
    let mut outlines = Vec::new();
    match wall.shape() {
        WallShape::Round { center, radius } => {
            outlines.extend(circle(lens, center, radius));
            outlines.extend(pixel(lens, center).map(Outline::Point));
        }
        WallShape::Plane { point, normal } if D == 2 => {
            // Long enough to cross any window.
            let along = Vector::from([normal.y(), -normal.x()]).resize() * (1e4 / lens.scale());
            outlines.extend(line(lens, [point - along, point + along]));
        }
        WallShape::Plane { point, .. } => outlines.extend(pixel(lens, point).map(Outline::Point)),
        _ => {}
    }
    for path in wall.paths() {
        let points: Vec<_> = path.collect();
        outlines.extend(points.windows(2).filter_map(|ends| line(lens, [ends[0], ends[1]])));
    }
    outlines
}

/// An entry's points, and the edge of its region.
fn of_entry(thing: &Thing, stage: &Stage, lens: &Lens) -> Vec<Outline> {
    let places = thing.places(stage);
    let place = |key: String| Some(Vector::new(places.iter().find(|place| place.key == key)?.at));
    let points = places.iter().filter_map(|place| lens.project(place.at));
    let mut outlines: Vec<_> = points.map(|at| Outline::Point(at.into())).collect();
    for region in REGIONS {
        let radius = stage.scene().get(&format!("{}.{region}.radius", thing.path()));
        let round = place(format!("{region}.center")).zip(radius.and_then(Value::as_number));
        outlines.extend(round.and_then(|(center, radius)| circle(lens, center, radius as f32)));
        let corner = |key| pixel(lens, place(format!("{region}.{key}"))?);
        if let Some((a, c)) = corner("min").zip(corner("max")) {
            let (b, d) = (vec2(a.x, c.y), vec2(c.x, a.y));
            outlines.extend([[a, b], [b, c], [c, d], [d, a]].map(Outline::Line));
        }
    }
    outlines
}

/// The spring that is nearest to a pixel, and how far it is.
pub(super) fn nearest_spring(stage: &Stage, lens: &Lens, pixel: Vec2) -> Option<(f32, SpringId)> {
    in_world!(stage.scene().world(), world => {
        let gap =
            |spring: SpringView<'_, _>| Some((line(lens, spring.ends())?.gap(pixel), spring.id()));
        world.springs().filter_map(gap).min_by(|a, b| a.0.total_cmp(&b.0))
    })
}
