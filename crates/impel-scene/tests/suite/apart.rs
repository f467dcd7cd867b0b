//! `apart` on a `scatter`.

use impel::{Vector, World};

use crate::{flat, load, positions, refused, try_load};

const SQUARE: &str = "region = { min = [0, 0], max = [10, 10] }";

fn scatter(keys: &str) -> String {
    format!("[[spawn]]\nkind = 'scatter'\napart = true\n{keys}\n")
}

/// The least gap between two bodies, in a world that repeats after `period`.
fn least_gap<const D: usize>(world: &World<D>, period: f32) -> f32 {
    let balls = Vec::from_iter(world.bodies().map(|body| (body.position(), body.radius())));
    let gap = |(a, first): (Vector<D>, f32), (b, second): (Vector<D>, f32)| {
        let part = |axis| a[axis] - b[axis] - period * ((a[axis] - b[axis]) / period).round();
        Vector::<D>::from_fn(part).length() - first - second
    };
    let pairs = (0..balls.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.map(|(a, b)| gap(balls[a], balls[b])).min_by(f32::total_cmp).unwrap()
}

#[test]
fn discs_fill_three_quarters_of_a_world_that_wraps() {
    // 382 π 0.25² is 75.
    let bounds = "bounds = { kind = 'wrap', min = [0, 0], max = [10, 10] }\n";
    let text = bounds.to_owned() + &scatter(&format!("count = 382\nradius = 0.25\n{SQUARE}"));
    let scene = load(&text);
    assert!(least_gap(flat(&scene), 10.0) >= 0.0);
    assert_eq!(positions::<2>(&scene), positions::<2>(&load(&text)));
}

#[test]
fn balls_fill_more_than_half_of_a_box_that_wraps() {
    // 227 (4 / 3) π 0.5³ is 55% of 6³.
    let cube = "min = [0, 0, 0], max = [6, 6, 6]";
    let spawn = scatter(&format!("count = 227\nradius = 0.5\nregion = {{ {cube} }}"));
    let scene =
        load(&format!("world.dimensions = 3\nbounds = {{ kind = 'wrap', {cube} }}\n{spawn}"));
    assert!(least_gap(scene.world().get::<3>().unwrap(), 6.0) >= 0.0);
}

#[test]
fn bodies_of_many_sizes_start_clear_of_walls_bounds_and_other_bodies() {
    let scene = load(
        &[
            "bounds = { kind = 'bounce', min = [0, 0], max = [10, 8] }\n",
            "body = [{ position = [2, 2], radius = 1.5 }]\n",
            "wall = [{ center = [7, 5], radius = 2 }, { points = [[4, -1], [4, 11]] }]\n",
            &scatter(&format!("count = 300\nradius = {{ between = [0.05, 0.25] }}\n{SQUARE}")),
            &scatter(&format!("count = 12\nradius = 0.5\n{SQUARE}")),
        ]
        .concat(),
    );
    assert!(least_gap(flat(&scene), 1e9) >= 0.0);
    for body in flat(&scene).bodies() {
        let [x, y] = body.position().to_array();
        let from_disc = (body.position() - [7.0, 5.0].into()).length() - 2.0;
        let gaps = [x, 10.0 - x, y, 8.0 - y, (x - 4.0).abs(), from_disc];
        assert!(gaps.iter().all(|&gap| gap >= body.radius()), "{body:?}");
    }
    assert_eq!(positions::<2>(&scene)[0], [2.0, 2.0]);
}

#[test]
fn bodies_start_in_the_hollow_of_a_shape_and_not_in_its_flesh() {
    let ell =
        "[[spawn]]\nkind = 'shape'\npoints = [[0, 0], [10, 0], [10, 4], [4, 4], [4, 10], [0, 10]]";
    let sand = scatter(
        "name = 'sand'\ncount = 100\nradius = 0.2\nregion = { min = [1, 1], max = [9, 9] }",
    );
    for keys in ["rigid = true", "spring.stiffness = 9"] {
        let scene = load(&format!("{sand}{ell}\n{keys}"));
        for grain in flat(&scene).bodies().filter(|body| body.is_in("sand")) {
            // A jelly rounds the inner corner by a fraction of its radius.
            assert!(grain.position().to_array().iter().all(|&part| part > 4.1), "{grain:?}");
        }
    }
}

#[test]
fn springs_and_swirl_go_by_where_the_bodies_end_up() {
    let keys = "name = 'a'\ncount = 50\nradius = 0.3\nswirl = 2\nregion = { center = [0, 0], radius = 2.5 }";
    let scene = load(&(scatter(keys) + "[[spring]]\na = 'a/0'\nb = 'a/1'\nstiffness = 1"));
    let spring = flat(&scene).springs().next().unwrap();
    assert_eq!(spring.rest(), spring.length());
    for body in flat(&scene).bodies() {
        assert!((body.velocity() - body.position().perpendicular() * 2.0).length() < 1e-5);
        assert!(body.position().length() <= 2.5 + 1e-5);
    }
}

#[test]
fn bodies_that_are_clear_already_stay_where_they_were() {
    let text = scatter(&format!("count = 20\nradius = 0.001\n{SQUARE}"));
    assert_eq!(positions::<2>(&load(&text)), positions::<2>(&load(&text.replace("true", "false"))));
}

#[test]
fn bodies_that_do_not_fit_are_refused_with_the_reason() {
    let crowd = |count: usize| scatter(&format!("count = {count}\nradius = 0.5\n{SQUARE}"));
    // 200 π 0.5² over 11² is 130%.
    refused(try_load(&crowd(200), &[]), &["apart", "do not fit", "130%"]);
    refused(try_load(&crowd(138), &[]), &["do not fit", "still overlap"]);
    let buried = crowd(3) + "[[wall]]\nnormal = [0, 1]\ncenter = [0, 20]";
    refused(try_load(&buried, &[]), &["do not fit", "inside walls"]);
}

#[test]
fn a_scatter_that_is_added_to_a_running_scene_starts_apart_too() {
    let text = scatter(&format!("count = 100\nradius = 0.25\n{SQUARE}"));
    let mut scene = load(&text);
    let again = scene.get("spawn[0]").unwrap().clone();
    assert_eq!(scene.spawn(&again).unwrap(), 100..200);
    assert!(least_gap(flat(&scene), 1e9) >= 0.0);
}
