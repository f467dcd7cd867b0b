//! A number that a body carries for its user.

use crate::Result;
use crate::params::{Kind, ParamType, Value};

/// Above this, JSON and JavaScript lose digits, and TOML soon has no whole numbers at all. So a larger
/// number is written as its digits in quotes.
const LARGEST_PLAIN: u64 = (1 << 53) - 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct UserData(pub u64);

impl From<UserData> for Value {
    fn from(UserData(number): UserData) -> Self {
        match number {
            ..=LARGEST_PLAIN => Self::Integer(number as i64),
            _ => number.to_string().into(),
        }
    }
}

impl ParamType for UserData {
    fn kind() -> Kind {
        Kind::OneOf(vec![Kind::Integer, Kind::Text])
    }

    fn read(value: &Value) -> Result<Self> {
        let Some(digits) = value.as_text() else { return u64::read(value).map(Self) };
        digits.parse().map(Self).map_err(|_| value.mismatch("a whole number from 0 to 2^64 - 1"))
    }

    fn write(&self) -> Option<Value> {
        Some((*self).into())
    }
}
