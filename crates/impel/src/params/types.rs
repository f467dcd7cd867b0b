//! The types that a parameter may have.

use super::{Interval, Kind, Value};
use crate::{Error, Result, Vector};

/// A type that a parameter may have.
///
/// ```
/// use impel::params::{Choice, Kind, ParamType};
///
/// #[derive(Clone, Debug, PartialEq, Choice)]
/// enum Hand {
///     Left,
///     Right,
/// }
///
/// assert_eq!(Hand::kind(), Kind::Choice(&["left", "right"]));
/// assert_eq!(Hand::read(&"left".into())?, Hand::Left);
/// # Ok::<(), impel::Error>(())
/// ```
pub trait ParamType: Sized {
    /// The shape of its value.
    fn kind() -> Kind;

    /// Converts from a value.
    fn read(value: &Value) -> Result<Self>;

    /// Converts to a value, or to nothing if it is unset.
    fn write(&self) -> Option<Value>;

    /// Checks every number in it against `range`, and any rule of its own.
    fn check(&self, range: Interval) -> Result<()> {
        let _ = range;
        Ok(())
    }

    /// A `#[param(skip)]` field, in it or in a table inside it, that may not be at its default.
    #[doc(hidden)]
    fn undescribed(&self) -> Option<&'static str> {
        None
    }

    /// Takes the `#[param(skip)]` fields of an earlier version of itself.
    #[doc(hidden)]
    fn inherit(&mut self, _old: &mut Self) {}
}

impl ParamType for Value {
    fn kind() -> Kind {
        Kind::Any
    }

    fn read(value: &Value) -> Result<Self> {
        Ok(value.clone())
    }

    fn write(&self) -> Option<Value> {
        Some(self.clone())
    }
}

impl ParamType for bool {
    fn kind() -> Kind {
        Kind::Bool
    }

    fn read(value: &Value) -> Result<Self> {
        if let Value::Bool(flag) = value { Ok(*flag) } else { Err(value.mismatch("true or false")) }
    }

    fn write(&self) -> Option<Value> {
        Some((*self).into())
    }
}

impl ParamType for f64 {
    fn kind() -> Kind {
        Kind::Number
    }

    fn read(value: &Value) -> Result<Self> {
        value.as_number().ok_or_else(|| {
            let error = value.mismatch("a number");
            match value.as_text().map(|text| text.trim().parse::<f64>()) {
                Some(Ok(_)) => error.with_help("remove the quotes"),
                _ => error,
            }
        })
    }

    fn write(&self) -> Option<Value> {
        Some((*self).into())
    }

    fn check(&self, range: Interval) -> Result<()> {
        range.check(*self)
    }
}

impl ParamType for f32 {
    fn kind() -> Kind {
        Kind::Number
    }

    fn read(value: &Value) -> Result<Self> {
        let wide = f64::read(value)?;
        if wide.is_finite() && (wide as f32).is_infinite() {
            return Err(Error::invalid(format!("{wide:e} is too large; numbers end at 3.4e38")));
        }
        Ok(wide as f32)
    }

    fn write(&self) -> Option<Value> {
        Some((*self).into())
    }

    #[inline]
    fn check(&self, range: Interval) -> Result<()> {
        range.check_f32(*self)
    }
}

macro_rules! whole_numbers {
    ($($whole:ty),*) => {$(
        impl ParamType for $whole {
            fn kind() -> Kind {
                Kind::Integer
            }

            fn read(value: &Value) -> Result<Self> {
                let whole = match *value {
                    Value::Integer(whole) => whole,
                    Value::Number(number) if number.fract() == 0.0 && number.abs() < 9e15 => {
                        number as i64
                    }
                    _ => return Err(value.mismatch("a whole number")),
                };
                Self::try_from(whole).map_err(|_| {
                    let fault = if whole < 0 { "too low" } else { "too large" };
                    Error::invalid(format!("{whole} is {fault}"))
                })
            }

            fn write(&self) -> Option<Value> {
                i64::try_from(*self).ok().map(Value::Integer)
            }

            fn check(&self, range: Interval) -> Result<()> {
                if i64::try_from(*self).is_err() {
                    return Err(Error::invalid(format!("{self} is too large; the most is 2^63 - 1")));
                }
                range.check(*self as f64)
            }
        }
    )*};
}

whole_numbers!(u8, u16, u32, u64, usize, i32, i64);

impl ParamType for String {
    fn kind() -> Kind {
        Kind::Text
    }

    fn read(value: &Value) -> Result<Self> {
        value.as_text().map(str::to_owned).ok_or_else(|| value.mismatch("text in quotes"))
    }

    fn write(&self) -> Option<Value> {
        Some(self.as_str().into())
    }
}

impl<const D: usize> ParamType for Vector<D> {
    fn kind() -> Kind {
        Kind::Vector(D)
    }

    fn read(value: &Value) -> Result<Self> {
        let Some(parts) = value.as_list().filter(|parts| parts.len() == D) else {
            let error = value.mismatch(&format!("a list of {D} numbers"));
            return Err(match value.as_list().map(<[Value]>::len) {
                Some(other @ (2 | 3)) => error.with_help(format!(
                    "a world with vectors of {other} has `dimensions = {other}` in [world]"
                )),
                _ => error,
            });
        };
        let mut vector = Self::ZERO;
        for (axis, part) in parts.iter().enumerate() {
            vector[axis] = f32::read(part).map_err(|error| error.at(axis))?;
        }
        Ok(vector)
    }

    fn write(&self) -> Option<Value> {
        Some((*self).into())
    }

    fn check(&self, range: Interval) -> Result<()> {
        (0..D).try_for_each(|axis| self[axis].check(range).map_err(|error| error.at(axis)))
    }
}

impl<T: ParamType> ParamType for Option<T> {
    fn kind() -> Kind {
        T::kind()
    }

    fn read(value: &Value) -> Result<Self> {
        T::read(value).map(Some)
    }

    fn write(&self) -> Option<Value> {
        self.as_ref()?.write()
    }

    fn check(&self, range: Interval) -> Result<()> {
        self.as_ref().map_or(Ok(()), |value| value.check(range))
    }

    fn undescribed(&self) -> Option<&'static str> {
        self.as_ref()?.undescribed()
    }

    fn inherit(&mut self, old: &mut Self) {
        self.iter_mut().zip(old).for_each(|(new, old)| new.inherit(old));
    }
}

impl<T: ParamType> ParamType for Vec<T> {
    fn kind() -> Kind {
        Kind::List(Box::new(T::kind()))
    }

    fn read(value: &Value) -> Result<Self> {
        let items = value.as_list().ok_or_else(|| value.mismatch("a list"))?.iter().enumerate();
        items.map(|(index, item)| T::read(item).map_err(|error| error.at(index))).collect()
    }

    fn write(&self) -> Option<Value> {
        Some(self.iter().filter_map(T::write).collect())
    }

    fn check(&self, range: Interval) -> Result<()> {
        let mut items = self.iter().enumerate();
        items.try_for_each(|(index, item)| item.check(range).map_err(|error| error.at(index)))
    }

    fn undescribed(&self) -> Option<&'static str> {
        self.iter().find_map(T::undescribed)
    }

    fn inherit(&mut self, old: &mut Self) {
        self.iter_mut().zip(old).for_each(|(new, old)| new.inherit(old));
    }
}
