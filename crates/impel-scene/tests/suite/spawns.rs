//! Where each kind of spawn puts its bodies and springs. Released scenes depend on it.

use crate::{flat, links, load, names, positions};

fn spawn(keys: &str) -> impel_scene::Scene {
    load(&format!("spawn = [{{ {keys} }}]"))
}

fn fixed(scene: &impel_scene::Scene) -> Vec<u64> {
    flat(scene).bodies().filter(|body| body.is_fixed()).map(|body| body.id().number()).collect()
}

#[test]
fn bodies_come_before_spawns_and_take_the_spawns_name() {
    let scene = load(
        "[[spawn]]\nkind = 'ring'\nname = 'r'\ncount = 2\nring_radius = 1\n[[body]]\nname = 'a'",
    );
    assert_eq!(names(&scene), ["a", "r/0", "r/1"]);
    assert_eq!(flat(&scene).bodies().last().unwrap().groups(), ["r"]);
}

#[test]
fn a_ring_goes_counter_clockwise_from_the_right() {
    let scene = spawn(
        "kind = 'ring', count = 4, center = [1, 0], ring_radius = 2, speed = 3, spring.stiffness = 1",
    );
    assert_eq!(positions(&scene), [[3.0, 0.0], [1.0, 2.0], [-1.0, 0.0], [1.0, -2.0]]);
    assert_eq!(flat(&scene).bodies().next().unwrap().velocity().to_array(), [0.0, 3.0]);
    assert_eq!(links(&scene), [[0, 1], [1, 2], [2, 3], [3, 0]]);
}

#[test]
fn a_grid_goes_row_by_row_downwards() {
    let grid = "kind = 'grid', columns = 2, rows = 2, spacing = 2";
    assert_eq!(
        positions(&spawn(&format!("{grid}, origin = [1, 1]"))),
        [[1.0, 1.0], [3.0, 1.0], [1.0, -1.0], [3.0, -1.0]]
    );
    assert_eq!(positions(&spawn(&format!("{grid}, stagger = true")))[2], [1.0, -2.0]);
    let solid = |keys| {
        positions::<3>(&load(&format!("world.dimensions = 3\nspawn = [{{ {grid}, {keys} }}]")))
    };
    assert_eq!(solid("layers = 2")[7], [2.0, -2.0, -2.0]);
    assert_eq!(solid("down = [0, 0, 1]")[3], [2.0, 0.0, 2.0]);
}

#[test]
fn a_chain_is_even_and_pinned_from_either_end() {
    let scene = spawn(
        "kind = 'chain', count = 3, from = [0, 0], to = [4, 2], pin = [0, -1], spring.stiffness = 1",
    );
    assert_eq!(positions(&scene), [[0.0, 0.0], [2.0, 1.0], [4.0, 2.0]]);
    assert_eq!((links(&scene), fixed(&scene)), (vec![[0, 1], [1, 2]], vec![0, 2]));
}

#[test]
fn a_cloth_joins_its_neighbours() {
    let cloth = |keys| {
        spawn(&format!("kind = 'cloth', columns = 3, rows = 2, spring.stiffness = 1, {keys}"))
    };
    let plain = cloth("pin = 'top'");
    assert_eq!(links(&plain), [[0, 1], [1, 2], [3, 4], [4, 5], [0, 3], [1, 4], [2, 5]]);
    assert_eq!(fixed(&plain), [0, 1, 2]);
    assert_eq!(fixed(&cloth("pin = ['top', 'left']")), [0, 1, 2, 3]);
    let braced = cloth("braced = true, pin = 'corners'");
    assert_eq!(links(&braced)[7..], [[0, 4], [1, 5], [1, 3], [2, 4]]);
    assert_eq!(fixed(&braced), [0, 2, 3, 5]);
}

#[test]
fn a_scatter_fills_its_region_evenly() {
    let scene = spawn(
        "kind = 'scatter', count = 4000, region = { center = [5, 0], radius = 2 }, speed = 3, velocity = [10, 0]",
    );
    let from_middle = |body: impel::BodyView<'_, 2>| (body.position() - [5.0, 0.0].into()).length();
    assert!(flat(&scene).bodies().all(|body| from_middle(body) <= 2.0));
    assert!(
        flat(&scene)
            .bodies()
            .all(|body| ((body.velocity() - [10.0, 0.0].into()).length() - 3.0).abs() < 1e-5)
    );
    // A quarter of the area, to within four standard deviations.
    let inner = flat(&scene).bodies().filter(|&body| from_middle(body) < 1.0).count();
    assert!((890..=1110).contains(&inner), "{inner}");
}

/// The expected point is worked out here from SplitMix64 itself.
#[test]
fn the_generator_is_part_of_the_format() {
    const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
    let mix = |bits: u64| {
        let bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        bits ^ (bits >> 31)
    };
    let fork = |state: u64, key: u64| mix(mix(state.wrapping_add(GOLDEN)) ^ key);
    let state = [u64::from_le_bytes(*b"spawn\0\0\0"), 0, 1, 2].into_iter().fold(7, fork);
    let unit = |draw: u64| {
        (mix(state.wrapping_add(GOLDEN.wrapping_mul(draw))) >> 40) as f32 / 16_777_216.0
    };

    let scene = load(
        "world.seed = 7\nspawn = [{ kind = 'scatter', count = 3, region = { min = [0, 0], max = [1, 1] } }]",
    );
    assert_eq!(positions(&scene)[2], [unit(1), unit(2)]);
}

#[test]
fn ranges_are_drawn_for_each_body_and_move_nothing() {
    let scatter = "kind = 'scatter', region = { min = [0, 0], max = [1, 1] }";
    let plain = spawn(&format!("{scatter}, count = 10"));
    let ranged = spawn(&format!(
        "{scatter}, count.between = [200, 210], mass.between = [2, 4], speed.between = [1, 2]"
    ));
    assert_eq!(positions::<2>(&ranged)[..10], positions(&plain));
    let masses: Vec<f32> = flat(&ranged).bodies().map(|body| body.mass()).collect();
    assert!(
        (200..=210).contains(&masses.len()) && masses.iter().all(|mass| (2.0..=4.0).contains(mass))
    );
    assert!(masses.iter().any(|&mass| mass < 2.1) && masses.iter().any(|&mass| mass > 3.9));
}

#[test]
fn bends_lie_along_chains_and_the_threads_of_cloth() {
    let bends = |keys| {
        flat(&spawn(&format!("{keys}, spring.stiffness = 9, bend.stiffness = 1"))).bends().count()
    };
    assert_eq!(bends("kind = 'chain', count = 5, from = [0, 0], to = [4, 0]"), 3);
    assert_eq!(bends("kind = 'ring', count = 5, ring_radius = 1"), 5);
    assert_eq!(bends("kind = 'cloth', columns = 4, rows = 3"), 2 * 3 + 4);
    assert_eq!(bends("kind = 'cloth', columns = 1, rows = 1"), 0);
}

#[test]
fn a_solid_blob_is_a_closed_sphere() {
    use impel::params::Params;

    for (asked, count) in [(3, 6), (6, 6), (7, 18), (18, 18), (19, 38), (400, 402)] {
        let keys = format!(
            "kind = 'blob', count = {asked}, blob_radius = 2, spring.stiffness = 9, gas.stiffness = 9"
        );
        let scene = load(&format!("world.dimensions = 3\nspawn = [{{ {keys} }}]"));
        let world = scene.world().get::<3>().unwrap();
        // Euler's formula, for a mesh of triangles.
        assert_eq!((world.body_count(), world.spring_count()), (count, 3 * count - 6));
        let volume = world.blobs().next().unwrap().1.get("volume").unwrap().as_number().unwrap();
        let share = volume / (4.0 / 3.0 * std::f64::consts::PI * 8.0);
        assert!(share < 1.0 && share > if count == 402 { 0.98 } else { 0.3 }, "{share}");
    }
}

#[test]
fn each_muscle_draws_its_own_phase_in_degrees() {
    use impel::params::Params;

    let drive = "{ amplitude = 0.1, frequency = 1, phase.between = ['90deg', '180deg'] }";
    let scene = spawn(&format!(
        "kind = 'ring', count = 200, ring_radius = 9, spring = {{ stiffness = 1, drive = {drive} }}"
    ));
    let world = flat(&scene);
    let phase = |id| world.describe_spring(id)?.get("drive")?.get("phase")?.as_number();
    let mut phases: Vec<f64> = world.springs().filter_map(|spring| phase(spring.id())).collect();
    phases.sort_by(f64::total_cmp);
    let [low, high] = [phases[0], phases[199]].map(f64::to_degrees);
    assert!((90.0..95.0).contains(&low) && (175.0..=180.0).contains(&high), "{low} {high}");
}
