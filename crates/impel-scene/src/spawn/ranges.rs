//! `{ between = [low, high] }` in the keys of a spawn that are not a body's.

use impel::params::{Kind, Param, ParamType, Params, Value};
use impel::{Error, Random, Result};

/// The two ends, if `value` is a range. The ends of a range of angles may be in degrees.
pub(super) fn ends(value: &Value, unit: &str) -> Result<Option<[f64; 2]>> {
    let Some(given) = value.get("between") else { return Ok(None) };
    let (Some([low, high]), Some([_])) = (given.as_list(), value.as_table()) else {
        return Err(Error::invalid("a range is `{ between = [low, high] }`"));
    };
    let number = |end: &Value| match unit.starts_with("rad") {
        true => Angle::from_value(&Value::table([("between", end.clone())])).map(|end| end.between),
        false => f64::read(end).map_err(|error| error.at("between")),
    };
    match [number(low)?, number(high)?] {
        [low, high] if low <= high => Ok(Some([low, high])),
        _ => Err(Error::invalid("the low end must come first").at("between")),
    }
}

#[derive(Params)]
struct Angle {
    #[param(unit = "rad")]
    between: f64,
}

pub(crate) fn has_any(value: &Value) -> bool {
    match value {
        Value::List(items) => items.iter().any(has_any),
        Value::Table(keys) => keys.iter().any(|(key, value)| key == "between" || has_any(value)),
        _ => false,
    }
}

/// `table` with each range in it replaced by the number that lies `share()` of the way along.
/// Keys are taken in the order of `declared`, so that their order in a file does not matter.
pub(crate) fn settle(
    table: &Value,
    declared: &[Param],
    share: &mut dyn FnMut() -> f32,
) -> Result<Value> {
    let mut settled = table.clone();
    for param in declared {
        if let Some(given) = table.get(param.name).filter(|given| has_any(given)) {
            let value = settle_one(given, &param.kind, param.unit, share)
                .map_err(|error| error.at(param.name))?;
            settled = settled.with(param.name, Some(value));
        }
    }
    Ok(settled)
}

fn settle_one(
    value: &Value,
    kind: &Kind,
    unit: &str,
    share: &mut dyn FnMut() -> f32,
) -> Result<Value> {
    match (kind, value) {
        (Kind::Table(declared), _) => settle(value, declared, share),
        (Kind::Vector(_), Value::List(parts)) => {
            let part = |(axis, part)| {
                settle_one(part, &Kind::Number, unit, share).map_err(|error| error.at(axis))
            };
            parts.iter().enumerate().map(part).collect::<Result<_>>().map(Value::List)
        }
        (Kind::Number | Kind::Integer, _) => {
            let Some([low, high]) = ends(value, unit)? else { return Ok(value.clone()) };
            let share = f64::from(share());
            Ok(Value::Number(match kind {
                Kind::Integer => (low + (high + 1.0 - low) * share).floor().min(high),
                _ => low + (high - low) * share,
            }))
        }
        _ => Ok(value.clone()),
    }
}

/// Shares drawn from a generator.
pub(crate) fn drawn(mut random: Random) -> impl FnMut() -> f32 {
    move || random.unit()
}
