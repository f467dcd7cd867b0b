//! Formulas: their text, and the program that it becomes. What their names mean is for
//! `variables` to say.

mod functions;
mod parser;

use std::fmt;
use std::sync::Arc;

use crate::Result;
use crate::params::{Interval, Kind, ParamType, Value};
pub(crate) use functions::function_names;
pub use functions::is_true;

/// A formula, such as `sin(t) * y` or `speed > 2 and age < 1`.
///
/// | | |
/// |---|---|
/// | of a body | `x y z vx vy vz speed mass radius age id data`. In 2D, `z` and `vz` are 0 |
/// | of the world | the time `t`, its [values](crate::World::set_value), and its [grids](crate::FieldGrid) |
/// | constants | `pi tau e` |
/// | operators, the tightest first | `^`, a sign, `* /`, `+ -`, `< <= > >= == !=`, `not`, `and`, `or` |
/// | functions | `abs acos asin atan atan2 cbrt ceil clamp cos cosh exp floor hypot if ln log log2 log10 max min mix mod noise pow random round sign sin sinh smoothstep sqrt step tan tanh` |
///
/// `2^3^2` is `2^(3^2)`, and `log` is natural. What is true is 1, and what is false is 0. `noise` takes
/// one to four numbers, and wanders smoothly between -1 and 1 as they change by about 1. `random` takes
/// the same, and throws a number from 0 to 1 that depends only on them and on the seed. A mistake in
/// the text is reported when the force that holds it is added to a world.
///
/// ```
/// use impel::forces::Field;
/// use impel::{Formula, World2};
///
/// let mut world = World2::new();
/// assert!(world.add_force(Field::new().x(Formula::from("sin(t) * y"))).is_ok());
/// assert!(world.add_force(Field::new().x("sin(t")).is_err());
/// ```
#[derive(Clone)]
pub struct Formula {
    text: Arc<str>,
    program: Result<Arc<Program>>,
}

/// Postfix, so that a long sum needs no recursion.
pub(crate) struct Program {
    operations: Vec<Operation>,
    /// The most numbers that are ever on the stack.
    height: usize,
    /// Each name that is not one of the fixed functions, once.
    pub names: Vec<Name>,
}

#[derive(PartialEq)]
pub(crate) struct Name {
    pub text: String,
    /// How many numbers it is given in brackets.
    pub arguments: usize,
}

#[derive(Clone, Copy)]
enum Operation {
    Number(f64),
    /// A place in [`Program::names`].
    Name {
        slot: u32,
        arguments: u32,
    },
    One(fn(f64) -> f64),
    Two(fn(f64, f64) -> f64),
    Three(fn(f64, f64, f64) -> f64),
}

impl Formula {
    pub(crate) fn program(&self) -> Result<&Program> {
        self.program.as_deref().map_err(Clone::clone)
    }
}

impl Program {
    /// `look_up` gives the number for a place in [`names`](Self::names), from its arguments.
    #[inline]
    pub fn run(&self, look_up: impl Fn(usize, &[f64]) -> f64) -> f64 {
        /// Nearly every formula fits, and so needs no allocation.
        const USUAL_HEIGHT: usize = 12;
        let mut usual = [0.0; USUAL_HEIGHT];
        let mut tall = Vec::new();
        let mut stack = &mut usual[..];
        if self.height > USUAL_HEIGHT {
            tall.resize(self.height, 0.0);
            stack = &mut tall;
        }
        let mut top = 0;
        for operation in &self.operations {
            let end = top;
            top -= operation.arguments();
            stack[top] = match *operation {
                Operation::Number(number) => number,
                Operation::Name { slot, .. } => look_up(slot as usize, &stack[top..end]),
                Operation::One(function) => function(stack[top]),
                Operation::Two(function) => function(stack[top], stack[top + 1]),
                Operation::Three(function) => function(stack[top], stack[top + 1], stack[top + 2]),
            };
            top += 1;
        }
        stack[0]
    }
}

impl Operation {
    #[inline]
    fn arguments(self) -> usize {
        match self {
            Self::Number(_) => 0,
            Self::Name { arguments, .. } => arguments as usize,
            Self::One(_) => 1,
            Self::Two(_) => 2,
            Self::Three(_) => 3,
        }
    }
}

/// Whether a formula would read this text as one name.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(parser::is_in_name)
        && !parser::KEYWORDS.contains(&text)
}

impl From<&str> for Formula {
    fn from(text: &str) -> Self {
        Self { text: text.into(), program: parser::parse(text).map(Arc::new) }
    }
}

impl From<String> for Formula {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

/// Zero.
impl Default for Formula {
    fn default() -> Self {
        "0".into()
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Formula").field(&self.text).finish()
    }
}

impl ParamType for Formula {
    fn kind() -> Kind {
        Kind::Formula
    }

    fn read(value: &Value) -> Result<Self> {
        match value {
            Value::Text(text) => Ok(text.as_str().into()),
            Value::Integer(_) | Value::Number(_) => Ok(value.to_string().into()),
            _ => Err(value.mismatch("a formula in quotes")),
        }
    }

    fn write(&self) -> Option<Value> {
        Some((*self.text).into())
    }

    fn check(&self, _: Interval) -> Result<()> {
        self.program().map(drop)
    }
}
