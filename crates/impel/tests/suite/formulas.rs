//! Formulas read as they do in mathematics, and a mistake is an error that shows where.

use impel::forces::Field;
use impel::{Body, Result, Settings, World3};

use crate::support::{assert_near, run};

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
        ("(x < y) + 2 * (x >= y) + 4 * (x + 1 == y) + 8 * (x != 2)", 5.0),
        ("1 or 0 and 0", 1.0),
        ("not x > y and z <= 4", 1.0),
        ("if(x > y, 1 / 0, mix(x, z, 0.25))", 2.5),
        ("speed^2 + mass + radius + id + age", 111.0),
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

#[test]
fn age_counts_from_a_bodys_own_birth_in_a_snapshot_too() {
    let mut world = World3::new();
    for _ in 0..2 {
        world.add_body(Body::new()).unwrap();
        run(&mut world, 30);
    }
    let (world, age) = (World3::from_snapshot(&world.snapshot().unwrap()).unwrap(), "age".into());
    let age = world.evaluator(&age, &[]).unwrap();
    assert!(world.bodies().map(|body| age.of(body)).eq([1.0, 0.5]));
}

#[test]
fn noise_is_smooth_bounded_and_follows_the_seed() {
    let course = |seed, formula: &str| {
        let (world, formula) =
            (World3::with_settings(Settings::new().seed(seed)).unwrap(), formula.into());
        Vec::from_iter(
            (0..5000).map(|at| world.evaluate(&formula, &[("u", f64::from(at) * 0.01)]).unwrap()),
        )
    };
    for formula in ["noise(u)", "noise(0.3, u)", "noise(u, 7, -2)", "noise(1, 2, 3, u)"] {
        let values = course(1, formula);
        assert!(values.iter().all(|value| value.abs() <= 1.0), "{formula}");
        assert!(
            values.iter().any(|&value| value > 0.3) && values.iter().any(|&value| value < -0.3),
            "{formula}"
        );
        assert!(values.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.05), "{formula}");
        assert!(values == course(1, formula) && values != course(2, formula), "{formula}");
    }
}

#[test]
fn random_is_even_and_depends_only_on_its_values() {
    let (world, formula) = (World3::new(), "random(u, 7)".into());
    let throw = |u: f64| world.evaluate(&formula, &[("u", u)]).unwrap();
    let mut tenths = [0; 10];
    (0..10_000).for_each(|u| tenths[(10.0 * throw(u.into())) as usize] += 1);
    // Four standard deviations.
    assert!(tenths.iter().all(|count| (880..=1120).contains(count)), "{tenths:?}");
    assert_eq!(throw(0.0), throw(-0.0));
}

#[test]
fn a_formula_may_have_64_names() {
    let mut world = World3::new();
    (0..65).for_each(|n| world.set_value(&format!("v{n}"), n.into()).unwrap());
    let sum = |count| Vec::from_iter((0..count).map(|n| format!("v{n}"))).join("+").as_str().into();
    assert_eq!(world.evaluate(&sum(64), &[]), Ok(63.0 * 32.0));
    assert!(world.evaluate(&sum(65), &[]).is_err());
}
