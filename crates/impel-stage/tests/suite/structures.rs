//! The built-in structures do what their descriptions say.

use crate::support::{built_in, position, run, world};

#[test]
fn the_walker_climbs_its_hill_upright() {
    let mut stage = built_in("walker", &[]);
    run(&mut stage, 660);
    let (back, belly) = (position(&stage, "back/4"), position(&stage, "belly/4"));
    assert!(belly.x() > 17.0 && back.y() > belly.y() + 0.5, "{back:?} {belly:?}");
}

#[test]
fn the_cloth_tears_and_most_of_it_hangs_on() {
    let mut stage = built_in("tear", &[]);
    let whole = world(&stage).spring_count();
    run(&mut stage, 600);
    assert!((whole * 3 / 4..whole - 20).contains(&world(&stage).spring_count()));
}

#[test]
fn the_bridge_holds_its_loads_without_stretching() {
    let mut stage = built_in("bridge", &[]);
    run(&mut stage, 500);
    assert!(position(&stage, "loads/0").y() > -6.0);
    assert!(world(&stage).springs().all(|spring| spring.length() < 1.05 * spring.rest()));
}
