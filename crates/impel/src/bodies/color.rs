//! A body's colour.

use std::fmt;
use std::str::FromStr;

use crate::params::{Kind, ParamType, Value};
use crate::{Error, Result};

/// An sRGB colour with opacity. The engine only carries it, for whatever draws the world.
///
/// ```
/// let color: impel::Color = "#ff8000".parse()?;
/// assert_eq!(color.to_array(), [255, 128, 0, 255]);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color([u8; 4]);

impl Color {
    /// Red, green, blue and opacity.
    pub fn to_array(self) -> [u8; 4] {
        self.0
    }
}

impl From<[u8; 3]> for Color {
    fn from([red, green, blue]: [u8; 3]) -> Self {
        Self([red, green, blue, 255])
    }
}

impl From<[u8; 4]> for Color {
    fn from(parts: [u8; 4]) -> Self {
        Self(parts)
    }
}

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        csscolorparser::parse(text).map(|color| Self(color.to_rgba8())).map_err(|_| {
            let help = "write it as in CSS, such as \"#ff8800\" or \"tomato\"";
            Value::from(text).mismatch("a colour").with_help(help)
        })
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = if self.0[3] == 255 { &self.0[..3] } else { &self.0 };
        f.write_str("#")?;
        parts.iter().try_for_each(|part| write!(f, "{part:02x}"))
    }
}

impl ParamType for Color {
    fn kind() -> Kind {
        Kind::Color
    }

    fn read(value: &Value) -> Result<Self> {
        value.as_text().ok_or_else(|| value.mismatch("a colour such as \"#ff8800\""))?.parse()
    }

    fn write(&self) -> Option<Value> {
        Some(self.to_string().into())
    }
}
