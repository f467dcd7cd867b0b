//! A first value for a key that has none, chosen from its declaration and the scene's size.

use impel::params::{Kind, Param, Value};
use impel_stage::{Camera, Shot, Stage};

use crate::world;

/// A ball's radius, as a share of [`Hints::length`]: a fingertip, on a phone.
const BALL: f64 = 0.3;

/// What new values must fit.
pub(crate) struct Hints {
    /// The scene's name, so that each scene remembers its own open and closed headings.
    pub scene: String,
    /// A round distance, about a tenth of the view's shorter side.
    pub length: f64,
    pub center: [f32; 3],
    /// The size of the view.
    pub(super) extent: [f32; 3],
    pub dimensions: usize,
    /// That of the scene's first free body.
    pub(super) mass: f64,
    pub(super) largest_radius: f64,
    /// A new ball has a colour of its own, or it would take the first of the series from the others.
    color: String,
    /// The first few names of bodies and of groups.
    pub bodies: Vec<String>,
    pub groups: Vec<String>,
}

/// `number` to so many significant figures.
pub(crate) fn rounded(number: f64, figures: usize) -> f64 {
    format!("{number:.*e}", figures - 1).parse().unwrap_or(number)
}

impl Hints {
    pub(super) fn of(stage: &Stage, camera: Camera) -> Self {
        // In a very tall picture the view's width fits, and in a very wide one its height.
        let lens = |size| stage.lens(&Shot { camera, ..Shot::new(size) });
        let [width, height] = [[100, 10_000], [10_000, 100]].map(|size| 100.0 / lens(size).scale());
        // A row of bodies has almost no shorter side.
        let shorter = width.min(height).max(width.max(height) / 3.0);
        let (bodies, groups) = world::names(stage);
        Self {
            scene: stage.source().name().into(),
            length: rounded(f64::from(shorter) / 10.0, 1),
            extent: [width.max(shorter), height.max(shorter), width.max(shorter)],
            center: lens([100, 100]).center(),
            dimensions: world::dimensions(stage),
            mass: world::usual_mass(stage),
            largest_radius: world::largest_radius(stage).into(),
            color: stage.palette().nth(1).to_string(),
            bodies,
            groups,
        }
    }

    /// An amount of `unit` whose effect is plain to see within a second or two.
    pub fn amount(&self, unit: &str) -> f64 {
        // A fall crosses half the view in a second, as it does on Earth in a view of ten metres.
        let force = 10.0 * self.length * self.mass;
        // What falls off with distance has that force at a third of the view.
        let reach = 3.0 * self.length;
        let amount = match unit {
            "length" => self.length,
            "length/s" => 5.0 * self.length,
            "length/s²" => 10.0 * self.length,
            "force" => force,
            "force·length" => force * reach,
            "force·length²" => force * reach * reach,
            "force·length/rad" => force * self.length,
            "force/length" => 4.0 * force / self.length,
            "force/speed" => self.mass,
            "pressure" if self.dimensions == 2 => 10.0 * force / self.length,
            "pressure" => 10.0 * force / (self.length * self.length),
            _ => 1.0,
        };
        rounded(amount, 2)
    }

    /// So many lengths, as a short number.
    pub fn lengths(&self, count: f64) -> Value {
        rounded(count * self.length, 3).into()
    }

    /// A coordinate without the digits that are finer than a pixel.
    pub fn coordinate(&self, part: f64) -> f64 {
        let steps = libm::exp10(2.0 - libm::log10(self.length).floor());
        rounded((part * steps).round() / steps, 12) + 0.0
    }

    pub fn place(&self, at: [f32; 3]) -> Value {
        at.iter().take(self.dimensions).map(|part| self.coordinate(f64::from(*part))).collect()
    }

    /// The keys `min` and `max` of a box that fills the view.
    pub(super) fn corners(&self) -> [(&'static str, Value); 2] {
        [("min", -1.0), ("max", 1.0)].map(|(key, way)| {
            (
                key,
                self.place([0, 1, 2].map(|axis| self.center[axis] + way * self.extent[axis] / 2.0)),
            )
        })
    }

    /// The point that is so many lengths right of the middle of the view, and above it.
    pub fn near(&self, right: f64, up: f64) -> [f32; 3] {
        let [x, y, z] = self.center;
        [x + (right * self.length) as f32, y + (up * self.length) as f32, z]
    }

    /// `entry` with the keys of a ball that can be seen, hits others and comes to rest.
    pub fn ball(&self, entry: Value) -> Value {
        let entry = entry.with("radius", Some(self.lengths(BALL)));
        let entry = entry.with("color", Some(self.color.as_str().into()));
        let entry = entry.with("mass", (self.mass != 1.0).then(|| self.mass.into()));
        entry.with("collide", Some(true.into())).with("restitution", Some(0.8.into()))
    }

    /// A table with a value for each key that needs one.
    pub fn table<'a>(&self, params: impl IntoIterator<Item = &'a Param> + Clone) -> Value {
        let has = |name| params.clone().into_iter().any(|param| param.name == name);
        // Regions, bounds and walls require none of their keys, but do need some shape.
        let is_round = has("center") && has("radius") && !has("count");
        let is_needed = |param: &&Param| {
            // With no target a force goes by goals, and few bodies have one.
            param.required
                || matches!(param.kind, Kind::Target(_))
                || (is_round && ["center", "radius"].contains(&param.name))
        };
        let needed = params.clone().into_iter().filter(is_needed).enumerate();
        let table = Value::table(
            needed.map(|(nth, param)| (param.name, self.value(&param.kind, param, nth))),
        );
        if is_round { table.with("radius", Some(self.lengths(3.0))) } else { table }
    }

    /// A value of `kind`. The `nth` differs from the others, as two corners or two ends must.
    pub fn value(&self, kind: &Kind, param: &Param, nth: usize) -> Value {
        let is_length = param.unit.starts_with("length");
        match kind {
            Kind::Bool => true.into(),
            Kind::Integer => (legal(param, 10.0) as i64).into(),
            Kind::Number => legal(param, self.amount(param.unit)).into(),
            Kind::Vector(parts) if param.unit != "length" => {
                let size = self.amount(param.unit);
                (0..*parts).map(|axis| legal(param, if axis == 1 { -size } else { 0.0 })).collect()
            }
            Kind::Vector(parts) => self.point(*parts, nth),
            Kind::Target(parts) => self.point(*parts, 0),
            Kind::Choice(words) => words.first().copied().unwrap_or("").into(),
            Kind::List(item) if **item == Kind::Color => {
                ["#3f9cf5", "#ffd166"].into_iter().collect()
            }
            Kind::List(item) if **item == Kind::Any => {
                [[0.0, 0.0], [2.0, 1.0]].into_iter().map(Value::from_iter).collect()
            }
            Kind::Any if param.name == "formula" => "t".into(),
            Kind::Any => Value::table([]),
            Kind::List(item) if matches!(**item, Kind::Table(_)) => {
                Value::List(vec![self.value(item, param, 0)])
            }
            Kind::List(item) if **item == Kind::Number => {
                [0.0, if is_length { self.length } else { 1.0 }]
                    .map(|end| legal(param, end))
                    .into_iter()
                    .collect()
            }
            Kind::List(item) if matches!(**item, Kind::Vector(_)) && param.unit.is_empty() => {
                [[0.0, 1.0], [self.length, 0.0]].into_iter().map(Value::from_iter).collect()
            }
            Kind::List(item) => (0..2).map(|nth| self.value(item, param, nth)).collect(),
            Kind::Table(_) if param.name == "spring" => super::entries::taut_spring(),
            Kind::Table(params) => self.table(params),
            Kind::OneOf(kinds) => {
                kinds.first().map_or("".into(), |kind| self.value(kind, param, nth))
            }
            Kind::Formula => "0".into(),
            Kind::Color => "#ffd166".into(),
            Kind::Body => {
                self.bodies.get(nth).map_or(Value::Integer(nth as i64), |name| name.as_str().into())
            }
            Kind::Selection => {
                self.groups.iter().chain(&self.bodies).next().map_or("", String::as_str).into()
            }
            _ => param.name.into(),
        }
    }

    fn point(&self, parts: usize, nth: usize) -> Value {
        let near =
            |part: &f32| ((f64::from(*part) / self.length).round() + nth as f64) * self.length;
        self.center.iter().take(parts).map(|part| rounded(near(part), 6) + 0.0).collect()
    }
}

/// The nearest number that a parameter may take.
fn legal(param: &Param, number: f64) -> f64 {
    let low = param
        .range
        .low()
        .map(|low| if param.range.excludes_low() && number <= low { low + 1.0 } else { low });
    number.max(low.unwrap_or(f64::MIN)).min(param.range.high().unwrap_or(f64::MAX))
}
