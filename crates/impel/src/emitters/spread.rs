//! A number of an emitter's own that may be a range.

use crate::bodies::{range_value, read_range};
use crate::params::derived;
use crate::params::{Interval, Kind, ParamType, Value};
use crate::{Random, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spread {
    low: f64,
    pub high: f64,
}

impl Spread {
    pub fn draw(self, random: &mut Random) -> f64 {
        self.low + (self.high - self.low) * f64::from(random.unit())
    }
}

impl From<f64> for Spread {
    fn from(number: f64) -> Self {
        Self { low: number, high: number }
    }
}

impl ParamType for Spread {
    fn kind() -> Kind {
        Kind::Number
    }

    fn read(value: &Value) -> Result<Self> {
        match read_range(value, &derived::declaration::<f64>("", "", "", Interval::ANY, None))? {
            Some([low, high]) => Ok(Self { low, high }),
            None => f64::read(value).map(Self::from),
        }
    }

    fn write(&self) -> Option<Value> {
        let range = || range_value([self.low, self.high].into_iter().collect());
        Some(if self.low == self.high { self.low.into() } else { range() })
    }

    fn check(&self, range: Interval) -> Result<()> {
        range.check(self.low).and(range.check(self.high))
    }
}
