//! A body whose numbers may be random.

use super::{Body, Goal};
use crate::params::derived;
use crate::params::{Kind, Param, ParamType, Params, Value};
use crate::{Error, Random, Result};

/// The body of a spawn or emitter. Any of its numbers, or any part of a vector, may be a range:
/// `{ between = [low, high] }` in a scene file.
///
/// ```
/// use impel::{Body, BodyTemplate, Random};
///
/// let template = BodyTemplate::from(Body::<2>::new().radius(0.1)).between("mass", 1.0, 4.0)?;
/// let body = template.draw(&mut Random::new(0));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BodyTemplate<const D: usize> {
    /// With each range at its low end.
    pub(crate) body: Body<D>,
    /// In the order of the body's keys, so that the order in a file does not matter.
    ranges: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq)]
struct Span {
    key: &'static str,
    axis: Option<usize>,
    ends: [f64; 2],
}

impl<const D: usize> BodyTemplate<D> {
    /// Makes the number called `key` a range.
    pub fn between(mut self, key: &str, low: f32, high: f32) -> Result<Self> {
        self.set(key, Some(range_value([low, high].into_iter().collect())))?;
        Ok(self)
    }

    /// A body with a number drawn evenly from each range, in the order that [`Body`] declares them.
    pub fn draw(&self, random: &mut Random) -> Body<D> {
        self.body_at(|| random.unit())
    }

    /// The body with every range at its high end.
    pub(crate) fn highest(&self) -> Body<D> {
        self.body_at(|| 1.0)
    }

    fn body_at(&self, mut share: impl FnMut() -> f32) -> Body<D> {
        let mut body = self.body.clone();
        for &Span { key, axis, ends: [low, high] } in &self.ranges {
            let wide = low + (high - low) * f64::from(share());
            let (number, axis) = (wide as f32, axis.unwrap_or(0));
            match key {
                "position" => body.position[axis] = number,
                "velocity" => body.velocity[axis] = number,
                "heading" => body.heading.get_or_insert_default()[axis] = number,
                "mass" => body.mass = number,
                "radius" => body.radius = number,
                "max_speed" => body.max_speed = Some(number),
                "cruise" => body.cruise = Some(number),
                "max_force" => body.max_force = Some(number),
                "damping" => body.damping = number,
                "lifetime" => body.lifetime = Some(wide),
                "restitution" => body.restitution = number,
                "friction" => body.friction = number,
                "rolling" => body.rolling = number,
                "angular_velocity" => body.angular_velocity.get_or_insert_default()[axis] = number,
                "angle" => body.angle = number,
                "spin" => body.spin = number,
                "inertia" => body.inertia = Some(number),
                "turn_rate" => body.turn_rate = Some(number),
                "goal" => {
                    if let Some(Goal::Point(point)) = &mut body.goal {
                        point[axis] = number;
                    }
                }
                _ => debug_assert!(false, "`{key}` is a number with no arm here"),
            }
        }
        body
    }
}

impl<const D: usize> From<Body<D>> for BodyTemplate<D> {
    fn from(body: Body<D>) -> Self {
        Self { body, ranges: Vec::new() }
    }
}

pub(crate) fn range_value(ends: Value) -> Value {
    Value::table([("between", ends)])
}

/// The ends of `{ between = [low, high] }`, or nothing if `value` is not a table.
pub(crate) fn read_range(value: &Value, param: &Param) -> Result<Option<[f64; 2]>> {
    if value.as_table().is_none() {
        return Ok(None);
    }
    let declared = derived::declaration::<Vec<f64>>("between", "", "", param.range, None);
    derived::known_keys(value, &[declared])?;
    let Some([low, high]) = value.get("between").and_then(Value::as_list) else {
        return Err(Error::invalid("a range is `{ between = [low, high] }`"));
    };
    let end = |end: &Value| {
        f64::read(&derived::in_unit(end, param.unit)).map_err(|error| error.at("between"))
    };
    match [end(low)?, end(high)?] {
        [low, high] if low > high => {
            Err(Error::invalid("the low end must come first").at("between"))
        }
        ends => Ok(Some(ends)),
    }
}

/// Replaces the number that `span` stands for in a body's table.
fn substitute(table: Value, span: &Span, number: Value) -> Value {
    let value = match (span.axis, table.get(span.key).cloned()) {
        (Some(axis), Some(Value::List(mut parts))) => {
            parts[axis] = number;
            Value::List(parts)
        }
        _ => number,
    };
    table.with(span.key, Some(value))
}

impl<const D: usize> Params for BodyTemplate<D> {
    const KIND: &'static str = Body::<D>::KIND;
    const DOC: &'static str = Body::<D>::DOC;

    fn declared() -> Vec<Param> {
        Body::<D>::declared()
    }

    fn from_value(value: &Value) -> Result<Self> {
        let mut ranges = Vec::new();
        for param in Self::declared() {
            let key = param.name;
            let Some(given) = value.get(key) else { continue };
            match (param.kind.form_of(given), given) {
                (Kind::Number, _) => {
                    let ends = read_range(given, &param).map_err(|error| error.at(key))?;
                    ranges.extend(ends.map(|ends| Span { key, axis: None, ends }));
                }
                (Kind::Vector(_), Value::List(parts)) => {
                    for (axis, part) in parts.iter().enumerate() {
                        let ends =
                            read_range(part, &param).map_err(|error| error.at(axis).at(key))?;
                        ranges.extend(ends.map(|ends| Span { key, axis: Some(axis), ends }));
                    }
                }
                _ => {}
            }
        }
        let body_at = |end: usize| {
            let fill = |table, span: &Span| substitute(table, span, span.ends[end].into());
            Body::from_value(&ranges.iter().fold(value.clone(), fill))
        };
        let (body, _) = (body_at(0)?, body_at(1)?);
        Ok(Self { body, ranges })
    }

    fn to_value(&self) -> Value {
        self.ranges.iter().fold(self.body.to_value(), |table, span| {
            substitute(table, span, range_value(span.ends.into_iter().collect()))
        })
    }

    fn validate(&self) -> Result<()> {
        self.body.validate()
    }
}
