//! A first value for a key that has none, chosen from its declaration and the scene's size.

use impel::params::{Kind, Param, Value};
use impel_stage::{Shot, Stage};

use crate::world;

pub(crate) struct Hints {
    /// The scene's name, so that each scene remembers its own open and closed headings.
    pub scene: String,
    /// A round distance, about a tenth of the view.
    pub length: f64,
    center: [f32; 3],
    /// The first few names of bodies and of groups.
    pub bodies: Vec<String>,
    pub groups: Vec<String>,
}

/// `number` to so many significant figures.
pub(crate) fn rounded(number: f64, figures: usize) -> f64 {
    format!("{number:.*e}", figures - 1).parse().unwrap_or(number)
}

impl Hints {
    pub fn of(stage: &Stage) -> Self {
        let lens = stage.lens(&Shot::new([100, 100]));
        let (bodies, groups) = world::names(stage);
        let length = rounded(f64::from(10.0 / lens.scale()), 1);
        Self { scene: stage.source().name().into(), length, center: lens.center(), bodies, groups }
    }

    /// A table with a value for each key that needs one.
    pub(super) fn table<'a>(&self, params: impl IntoIterator<Item = &'a Param> + Clone) -> Value {
        let has = |name| params.clone().into_iter().any(|param| param.name == name);
        // Regions, bounds and walls require none of their keys, but do need some shape.
        let is_round = has("center") && has("radius") && !has("count");
        let is_needed = |param: &&Param| {
            param.required || (is_round && ["center", "radius"].contains(&param.name))
        };
        let needed = params.clone().into_iter().filter(is_needed).enumerate();
        Value::table(needed.map(|(nth, param)| (param.name, self.value(&param.kind, param, nth))))
    }

    /// A value of `kind`. The `nth` differs from the others, as two corners or two ends must.
    pub(super) fn value(&self, kind: &Kind, param: &Param, nth: usize) -> Value {
        let is_length = param.unit.starts_with("length");
        match kind {
            Kind::Bool => true.into(),
            Kind::Integer => (legal(param, 10.0) as i64).into(),
            Kind::Number => legal(param, if is_length { self.length } else { 1.0 }).into(),
            Kind::Vector(parts) if param.unit != "length" => {
                let size = if is_length { self.length } else { 1.0 };
                (0..*parts).map(|axis| legal(param, if axis == 1 { -size } else { 0.0 })).collect()
            }
            Kind::Vector(parts) => self.point(*parts, nth),
            Kind::Target(parts) => self.point(*parts, 0),
            Kind::Choice(words) => words.first().copied().unwrap_or("").into(),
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
