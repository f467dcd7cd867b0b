//! Formulas in a body's position, velocity and the time.

mod functions;
mod parser;

use std::fmt;
use std::sync::Arc;

use crate::params::{Interval, Kind, ParamType, Value};
use crate::{Result, Vector};

const VARIABLES: [&str; 7] = ["x", "y", "z", "vx", "vy", "vz", "t"];

/// A formula in `x y z vx vy vz t`, with `+ - * / ^`, the constants `pi`, `tau` and `e`, and the
/// functions `abs acos asin atan atan2 cbrt ceil clamp cos cosh exp floor hypot ln log log2 log10
/// max min mod pow round sign sin sinh smoothstep sqrt step tan tanh`.
///
/// `-x^2` is `-(x^2)`, `2^3^2` is `2^(3^2)`, and `log` is natural. In 2D, `z` and `vz` are 0. A
/// mistake in the text is reported when the force that holds it is added to a world.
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
struct Program {
    operations: Vec<Operation>,
    /// The most numbers that are ever on the stack.
    height: usize,
}

#[derive(Clone, Copy)]
enum Operation {
    Number(f64),
    Variable(usize),
    One(fn(f64) -> f64),
    Two(fn(f64, f64) -> f64),
    Three(fn(f64, f64, f64) -> f64),
}

impl Formula {
    /// The value for a body at this place, velocity and time. NaN if the text has a mistake.
    pub(crate) fn at<const D: usize>(
        &self,
        position: Vector<D>,
        velocity: Vector<D>,
        time: f64,
    ) -> f32 {
        self.run(&variables(position, velocity, time)) as f32
    }

    /// How fast it rises along a unit vector, by a central difference in `f64`.
    pub(crate) fn slope<const D: usize>(
        &self,
        position: Vector<D>,
        along: Vector<D>,
        velocity: Vector<D>,
        time: f64,
    ) -> f32 {
        let here = variables(position, velocity, time);
        let size: f64 = (0..D).map(|axis| (here[axis] * f64::from(along[axis])).abs()).sum();
        let (mut before, mut after, reach) = (here, here, 1e-6 + 1e-8 * size);
        for axis in 0..D {
            before[axis] -= reach * f64::from(along[axis]);
            after[axis] += reach * f64::from(along[axis]);
        }
        ((self.run(&after) - self.run(&before)) / (2.0 * reach)) as f32
    }

    fn run(&self, variables: &[f64; 7]) -> f64 {
        match &self.program {
            Ok(program) if program.height <= 12 => program.run(variables, &mut [0.0; 12]),
            Ok(program) => program.run(variables, &mut vec![0.0; program.height]),
            Err(_) => f64::NAN,
        }
    }
}

fn variables<const D: usize>(position: Vector<D>, velocity: Vector<D>, time: f64) -> [f64; 7] {
    let [[x, y, z], [vx, vy, vz]] =
        [position, velocity].map(|v| v.resize::<3>().to_array().map(f64::from));
    [x, y, z, vx, vy, vz, time]
}

impl Program {
    fn run(&self, variables: &[f64; 7], stack: &mut [f64]) -> f64 {
        let mut top = 0;
        for operation in &self.operations {
            top -= operation.arguments();
            stack[top] = match *operation {
                Operation::Number(number) => number,
                Operation::Variable(index) => variables[index],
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
            Self::Number(_) | Self::Variable(_) => 0,
            Self::One(_) => 1,
            Self::Two(_) => 2,
            Self::Three(_) => 3,
        }
    }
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
        self.program.as_ref().map(drop).map_err(Clone::clone)
    }
}
