//! The functions that a formula knows. All go through `libm`, for the same bits on every platform.

use super::Operation::{self, One, Three, Two};

pub(super) const FUNCTIONS: &[(&str, Operation)] = &[
    ("abs", One(libm::fabs)),
    ("acos", One(libm::acos)),
    ("asin", One(libm::asin)),
    ("atan", One(libm::atan)),
    ("atan2", Two(libm::atan2)),
    ("cbrt", One(libm::cbrt)),
    ("ceil", One(libm::ceil)),
    ("clamp", Three(clamp)),
    ("cos", One(libm::cos)),
    ("cosh", One(libm::cosh)),
    ("exp", One(libm::exp)),
    ("floor", One(libm::floor)),
    ("hypot", Two(libm::hypot)),
    ("if", Three(|test, yes, no| if is_true(test) { yes } else { no })),
    ("ln", One(libm::log)),
    ("log", One(libm::log)),
    ("log2", One(libm::log2)),
    ("log10", One(libm::log10)),
    ("max", Two(|a, b| if a > b { a } else { b })),
    ("min", Two(|a, b| if a < b { a } else { b })),
    ("mix", Three(|from, to, share| from + (to - from) * share)),
    ("mod", Two(|a, b| a - b * libm::floor(a / b))),
    ("pow", Two(power)),
    ("round", One(libm::round)),
    ("sign", One(|x| f64::from(x > 0.0) - f64::from(x < 0.0))),
    ("sin", One(libm::sin)),
    ("sinh", One(libm::sinh)),
    ("smoothstep", Three(smoothstep)),
    ("sqrt", One(f64::sqrt)),
    ("step", Two(|edge, x| f64::from(x >= edge))),
    ("tan", One(libm::tan)),
    ("tanh", One(libm::tanh)),
];

pub(crate) fn function_names<'a>() -> impl Iterator<Item = &'a str> {
    FUNCTIONS.iter().map(|(name, _)| *name)
}

/// Any number but zero is true. What is not a number is false.
#[inline]
pub fn is_true(number: f64) -> bool {
    number.abs() > 0.0
}

pub(super) fn power(base: f64, exponent: f64) -> f64 {
    if exponent == 2.0 { base * base } else { libm::pow(base, exponent) }
}

fn clamp(x: f64, low: f64, high: f64) -> f64 {
    let raised = if x < low { low } else { x };
    if raised > high { high } else { raised }
}

fn smoothstep(low: f64, high: f64, x: f64) -> f64 {
    let t = clamp((x - low) / (high - low), 0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
