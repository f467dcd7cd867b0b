//! Writing to many bodies from one array.

use impel::forces::Arrive;
use impel::{Body, BodyId, Result, Which, World2, internal};

use crate::support::run;

/// Six bodies, of which the second is gone. The odd ones are a group.
fn six() -> (World2, Vec<BodyId>) {
    let mut world = World2::new();
    let body =
        |index: usize| Body::new().group(["even", "odd"][index % 2]).cruise(5.0).max_force(9.0);
    let mut ids: Vec<_> = (0..6).map(|index| world.add_body(body(index)).unwrap()).collect();
    world.add_force(Arrive::own_goal()).unwrap();
    world.remove_body(ids.remove(1)).unwrap();
    (world, ids)
}

type Many = fn(&mut World2, Which<'_>, &[[f32; 2]]) -> Result<()>;
type One = fn(&mut World2, BodyId, [f32; 2]) -> Result<()>;

const WRITES: [(&str, Many, One); 4] = [
    ("positions", |world, which, all| world.set_positions(which, all), World2::set_position),
    ("velocities", |world, which, all| world.set_velocities(which, all), World2::set_velocity),
    ("forces", |world, which, all| world.apply_forces(which, all), World2::apply_force),
    ("goals", |world, which, all| world.set_goals(which, all), World2::set_goal),
];

#[test]
fn an_array_does_what_a_call_for_each_body_does() {
    let (start, ids) = six();
    let backwards = [ids[4], ids[0], ids[2]];
    let cases = [
        (Which::All, &ids[..]),
        ("odd".into(), &[ids[2], ids[4]]),
        ((&backwards).into(), &backwards),
    ];
    for (key, many, one) in WRITES {
        for (which, ids) in cases.clone() {
            let values: Vec<_> = (1..=ids.len()).map(|place| [place as f32, -2.0]).collect();
            let [mut at_once, mut singly, mut untouched] = [(); 3].map(|()| start.clone());
            // An index that was made before the write must not outlive it.
            assert_eq!(at_once.bodies_within([0.0, 0.0], 0.1).count(), 5);
            many(&mut at_once, which, &values).unwrap();
            ids.iter().zip(values).for_each(|(&id, value)| one(&mut singly, id, value).unwrap());
            let count = |world: &World2| world.bodies_within([1.0, -2.0], 0.1).count();
            assert_eq!(count(&at_once), usize::from(key == "positions"));
            [&mut at_once, &mut singly, &mut untouched].into_iter().for_each(|world| run(world, 3));
            assert!(at_once.hash() == singly.hash() && at_once.hash() != untouched.hash(), "{key}");
        }
    }
}

#[test]
fn a_bad_array_changes_nothing_and_the_error_names_its_place() {
    let (mut world, ids) = six();
    let state = |world: &World2| {
        let bodies = Vec::from_iter(ids.iter().map(|&id| world.describe_body(id)));
        (bodies, internal::hidden_state(world))
    };
    let before = state(&world);
    let stale = [ids[0], BodyId::from_number(1)];
    for (key, many, _) in WRITES {
        for (which, last, fault) in [
            ("odd".into(), f32::NAN, format!("{key}[1][1]")),
            ("odd".into(), 1e38, format!("{key}[1][1]")),
            (Which::All, 1.0, "each of 5 bodies, not 2".into()),
            ("odds".into(), 1.0, "`odd`".into()),
            ((&stale).into(), 1.0, "ids[1]".into()),
        ] {
            let error =
                many(&mut world, which, &[[1.0, 1.0], [1.0, last]]).unwrap_err().to_string();
            assert!(error.contains(&fault), "{error}");
            assert_eq!(state(&world), before);
        }
    }
}
