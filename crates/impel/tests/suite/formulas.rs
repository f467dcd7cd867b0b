//! Formulas read as they do in mathematics, and a mistake is an error that shows where.

use impel::forces::Field;
use impel::{Body, Result, World3};

use crate::support::assert_near;

fn value(formula: &str) -> Result<f32> {
    let mut world = World3::new();
    let id = world.add_body(Body::at([2.0, 3.0, 4.0]).velocity([5.0, 6.0, 7.0]))?;
    world.add_force(Field::new().x(formula))?;
    Ok(world.explain()?.total(id).unwrap().x())
}

#[test]
fn operators_bind_as_on_paper() {
    let cases = [
        ("-x^2", -4.0),
        ("2^3^2", 512.0),
        ("x^-1", 0.5),
        ("1 - x - y", -4.0),
        ("12 / x / y", 2.0),
        ("x + y * z", 14.0),
        ("(x + y) * -z", -20.0),
        ("vx * 100 + vy * 10 + vz + t", 567.0),
        ("1.5e2 + .5", 150.5),
        ("hypot(y, z) + max(x, y) + clamp(9, 0, 1)", 9.0),
        ("sin(pi / 6) + ln(e) + mod(-1, y)", 3.5),
    ];
    for (formula, expected) in cases {
        assert_near(value(formula).unwrap(), expected, 1e-5);
    }
}

#[test]
fn mistakes_are_refused() {
    for formula in ["", "x +", "(x", "x)", "sin()", "sin(x, y)", "x $ y", "2 3", "é"] {
        assert!(value(formula).is_err(), "{formula}");
    }
    assert!(value("sqr(x)").unwrap_err().to_string().contains("sqrt"));
}

#[test]
fn depth_is_limited_and_length_is_not() {
    for opener in ["(", "-", "sin(", "2^"] {
        let deep = value(&(opener.repeat(100_000) + "x")).unwrap_err();
        assert!(deep.to_string().contains("64"), "{opener}");
    }
    assert_eq!(value(&("1 + ".repeat(50_000) + "0")).unwrap(), 50_000.0);
}
