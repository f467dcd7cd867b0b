//! Whatever legal values a force is given, the state stays finite or the step is cleanly refused.
//! The cases come from the declarations, so a new force is covered without a line here.

use impel::params::{Kind, Param, Value};
use impel::{Body, ErrorKind, Random, Registry, Settings, World};

use crate::support::INTEGRATORS;

fn pick<'a, T>(random: &mut Random, choices: &'a [T]) -> &'a T {
    &choices[random.bits() as usize % choices.len()]
}

fn number(random: &mut Random, param: &Param) -> f64 {
    const TAME: [f64; 6] = [0.5, 1.0, 2.0, 5.0, 0.1, -1.0];
    const WILD: [f64; 8] = [0.0, 1e-38, 1e-20, 1e-6, 1e6, 1e15, 3e38, -1e15];
    let pool = if random.unit() < 0.6 { &TAME[..] } else { &WILD[..] };
    let legal: Vec<f64> = pool.iter().copied().filter(|&n| param.range.contains(n)).collect();
    if legal.is_empty() { param.range.low().unwrap_or(1.0) } else { *pick(random, &legal) }
}

fn value(random: &mut Random, param: &Param, kind: &Kind) -> Value {
    match kind {
        Kind::Bool => (random.unit() < 0.5).into(),
        Kind::Integer => Value::Integer(number(random, param) as i64),
        Kind::Target(_) if random.unit() < 0.3 => Value::table([("nearest", "crowd".into())]),
        Kind::Target(_) if random.unit() < 0.5 => "leader".into(),
        Kind::Vector(size) | Kind::Target(size) => {
            Value::List((0..*size).map(|_| number(random, param).into()).collect())
        }
        Kind::Choice(words) => (*pick(random, words)).into(),
        Kind::List(item) => Value::List((0..3).map(|_| value(random, param, item)).collect()),
        Kind::Table(params) => table(random, params),
        Kind::OneOf(kinds) => {
            let kind = pick(random, kinds);
            value(random, param, kind)
        }
        Kind::Formula => (*pick(random, &["x * y", "1 / x", "sqrt(y)", "exp(x^2)", "0"])).into(),
        Kind::Text => "Ab".into(),
        Kind::Body => "leader".into(),
        Kind::Selection => "crowd".into(),
        _ => number(random, param).into(),
    }
}

fn table(random: &mut Random, params: &[Param]) -> Value {
    let mut entries = Vec::new();
    for param in params {
        if param.required || random.unit() < 0.35 {
            entries.push((param.name, value(random, param, &param.kind)));
        }
    }
    Value::table(entries)
}

fn crowd<const D: usize>(random: &mut Random) -> World<D> {
    let settings = Settings::new().integrator(*pick(random, &INTEGRATORS));
    let mut world = World::with_settings(settings.rate(*pick(random, &[1.0, 60.0, 1e6]))).unwrap();
    let agent = Body::new().max_speed(3.0).max_force(10.0).radius(0.2);
    world.add_body(agent.clone().name("leader")).unwrap();
    for spread in [0.0, 0.0, 1e-25, 1.0, 1.0, 1.0, 1e12] {
        let body = agent.clone().position(random.in_ball::<D>() * spread).group("crowd");
        world.add_body(body.velocity(random.in_ball::<D>() * *pick(random, &[0.0, 3.0]))).unwrap();
    }
    world
}

fn try_every_kind<const D: usize>() {
    let registry = Registry::<D>::new();
    for kind in registry.kinds() {
        let mut accepted = 0;
        for seed in 0..120 {
            let mut random = Random::new(seed);
            let values = table(&mut random, &kind.params).with("kind", Some(kind.name.into()));
            let mut world = crowd::<D>(&mut random);
            if registry.build(&values).and_then(|force| world.add_force(force)).is_err() {
                continue;
            }
            accepted += 1;
            world.warnings();
            if let Some(error) = (0..5).find_map(|_| world.step().err()) {
                assert_eq!(error.kind(), ErrorKind::Diverged, "{values}: {error}");
            }
            let finite =
                world.bodies().all(|b| b.position().is_finite() && b.velocity().is_finite());
            assert!(finite, "{values}");
        }
        let only_2d = D == 3 && kind.doc.starts_with("2D only");
        assert!(accepted > 0 || only_2d, "no case of `{}` was legal", kind.name);
    }
}

#[test]
fn in_2d() {
    try_every_kind::<2>();
}

#[test]
fn in_3d() {
    try_every_kind::<3>();
}
