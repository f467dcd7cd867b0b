//! How shapes, jellies, solid springs and liquids are drawn and picked.

use impel_picture::{Color, Layer, Raster, write_svg};
use impel_stage::{Input, Shot, Stage};

use crate::support::{drawn, id, run, stage, world};

const VIEW: &str = "view = { min = [-5, -5], max = [5, 5] }\n";
const RED: Color = Color::hex(0xff0000);
const WATER: Color = Color::hex(0x2b7de0);
const FLUID: &str = "force = [{ kind = 'fluid', spacing = 0.2 }]\n";

/// A square with a notch in its top, and a hole that runs the same way as the outline.
const NOTCHED: &str = "body = [{ name = 'it', color = '#f00', outline = \
    [[-3, -3], [3, -3], [3, 3], [0, 1], [-3, 3]], holes = [[[-1, -2], [1, -2], [1, -1], [-1, -1]]] }]";

fn shot() -> Shot {
    Shot::new([540, 540])
}

fn pixel(stage: &Stage, [x, y]: [f32; 2]) -> [f32; 2] {
    stage.lens(&shot()).project([x, y, 0.0]).unwrap()
}

fn colors_in<const N: usize>(stage: &Stage, shot: &Shot, places: [[f32; 2]; N]) -> [Color; N] {
    let raster = Raster::of(&drawn(stage, shot));
    places.map(|at| pixel(stage, at)).map(|[x, y]| raster.pixel(x as u32, y as u32))
}

fn colors<const N: usize>(stage: &Stage, places: [[f32; 2]; N]) -> [Color; N] {
    colors_in(stage, &shot(), places)
}

/// A block of bodies 0.2 apart.
fn block([x, y]: [f32; 2], [columns, rows]: [u8; 2], keys: &str) -> String {
    let body = |column: u8, row: u8| {
        let [x, y] = [x + 0.2 * f32::from(column), y + 0.2 * f32::from(row)];
        format!("[[body]]\nposition = [{x}, {y}]\n{keys}\n")
    };
    (0..columns).flat_map(|column| (0..rows).map(move |row| body(column, row))).collect()
}

/// A square with a square hole, one body within, and a ball that hangs from it.
fn jelly(is_solid: bool) -> Stage {
    let places =
        [[-3, -3], [3, -3], [3, 3], [-3, 3], [-1, -1], [-1, 1], [1, 1], [1, -1], [2, 0], [4, -4]];
    let body = |at| format!("[[body]]\nposition = {at:?}\nradius = 0.2\ncolor = '#f00'\n");
    let skin = [[0, 1], [1, 2], [2, 3], [3, 0], [4, 5], [5, 6], [6, 7], [7, 4]];
    let ties = skin.map(|ends| (ends, is_solid)).into_iter();
    let ties = ties.chain([[8, 1], [8, 2], [1, 9]].map(|ends| (ends, false)));
    let spring = |([a, b], solid): ([u8; 2], bool)| {
        format!("[[spring]]\na = {a}\nb = {b}\nstiffness = 1\nsolid = {solid}\n")
    };
    let blob = "[[blob]]\nbodies = [0, 1, 2, 3, 0, 4, 5, 6, 7, 4]\nstiffness = 1\n";
    stage(&[VIEW, &places.map(body).concat(), &ties.map(spring).collect::<String>(), blob].concat())
}

#[test]
fn a_shape_is_filled_and_picked_by_its_polygon() {
    let stage = stage(&[VIEW, NOTCHED].concat());
    let places = [[2.5, 2.0], [0.0, 2.0], [0.0, -1.5], [3.5, 0.0]];
    let empty = stage.palette().background;
    assert_eq!(colors(&stage, places), [RED, empty, empty, empty]);
    let [edge] = colors(&stage, [[2.995, 0.0]]);
    assert!((100..220).contains(&edge.r), "{edge} is not a darker red");
    let picked = places.map(|at| stage.pick(&shot(), pixel(&stage, at), 5.0));
    assert_eq!(picked, [Some(id(&stage, "it")), None, None, None]);
    assert!(stage.describe().contains("1 red polygon"));
}

#[test]
fn a_shape_is_framed_by_its_corners() {
    let stage = stage("body = [{ outline = [[-10, -1], [10, -1], [10, 1], [-10, 1]] }]");
    let [x, _] = stage.lens(&Shot::new([1000, 200])).project([10.0, 0.0, 0.0]).unwrap();
    assert!((900.0..1000.0).contains(&x), "{x}");
}

#[test]
fn a_shape_turns_between_steps_and_stops_turning_in_the_hand() {
    let plank = "outline = [[-4, -0.1], [4, -0.1], [4, 0.1], [-4, 0.1]]";
    let mut stage =
        stage(&format!("{VIEW}body = [{{ name = 'it', color = '#f00', spin = 30, {plank} }}]"));
    run(&mut stage, 1);
    let tips = [0.0, 0.25, 0.5].map(|angle| impel::Vector::new([3.5, 0.0]).rotate(angle).into());
    let halfway = colors_in(&stage, &Shot { between: 0.5, ..shot() }, tips);
    assert_eq!(halfway.map(|color| color == RED), [false, true, false]);
    stage.send(Input::Hold { body: id(&stage, "it"), at: [0.0; 3] }).unwrap();
    assert_eq!(world(&stage).body("it").unwrap().spin(), 0.0);
}

#[test]
fn a_shape_on_a_seam_shows_on_both_sides() {
    let bounds = "bounds = { kind = 'wrap', min = [-5, -5], max = [5, 5] }\n";
    let stage = stage(&[bounds, &NOTCHED.replace("name", "position = [4, 0], name")].concat());
    assert_eq!(colors(&stage, [[2.0, 0.0], [-4.0, 0.0]]), [RED; 2]);
    assert!(stage.pick(&shot(), pixel(&stage, [-4.0, 0.0]), 1.0).is_some());
}

#[test]
fn a_jelly_is_one_shape_with_no_seam_and_a_balloon_is_only_tinted() {
    let stage = jelly(true);
    let empty = stage.palette().background;
    // On the seam, on an inner spring, on the skin's thickness, and on the ball that hangs outside.
    assert_eq!(colors(&stage, [[-1.6, -1.6], [2.3, 0.9], [3.1, 0.0], [4.0, -4.0]]), [RED; 4]);
    assert_eq!(colors(&stage, [[0.0, 0.0], [3.3, 0.0]]), [empty; 2]);
    assert_ne!(colors(&stage, [[3.5, -3.5]]), [empty], "the ball's spring shows");
    assert!(stage.pick(&shot(), pixel(&stage, [0.0, 2.0]), 1.0).is_some());
    assert!(stage.pick(&shot(), pixel(&stage, [0.0, 0.0]), 1.0).is_none());
    let [tint] = colors(&jelly(false), [[0.0, 2.0]]);
    assert!(tint != RED && tint != empty);
}

#[test]
fn a_solid_spring_is_as_thick_as_its_thinner_body() {
    let bodies =
        "body = [{ position = [-3, 0], radius = 0.5 }, { position = [3, 0], radius = 1 }]\n";
    let stage =
        stage(&[VIEW, bodies, "spring = [{ a = 0, b = 1, stiffness = 1, solid = true }]"].concat());
    let is_empty = |color| color == stage.palette().background;
    assert_eq!(colors(&stage, [[0.0, 0.46], [0.0, 0.54]]).map(is_empty), [false, true]);
}

#[test]
fn a_wheel_has_a_spoke_before_it_has_turned() {
    let has_spoke = |keys: &str| {
        let stage = stage(&format!("{VIEW}body = [{{ radius = 2, color = '#f00', {keys} }}]"));
        colors(&stage, [[1.0, 0.0]]) != [RED]
    };
    assert_eq!(["friction = 1", "rolling = 0.1", "mass = 1"].map(has_spoke), [true, true, false]);
}

#[test]
fn a_liquid_is_one_body_that_reaches_its_walls_and_lies_under_what_floats() {
    let lone = block([3.0, 3.0], [1, 1], "");
    let raft = "[[body]]\nname = 'raft'\ncolor = '#f00'\noutline = [[-1, -1], [0, -1], [0, 0]]\n";
    let stage = stage(&[VIEW, FLUID, &block([-2.0, -2.0], [21, 11], ""), &lone, raft].concat());
    // Between bodies, 0.6 spacings beyond the last of them, and on the lone drop.
    assert_eq!(colors(&stage, [[1.1, -1.1], [1.1, -2.12], [3.0, 3.0]]), [WATER; 3]);
    let [rim, above, raft] = colors(&stage, [[1.1, 0.17], [1.1, 0.25], [-0.2, -0.6]]);
    assert!(rim.r > WATER.r + 40, "{rim}");
    assert_eq!([above, raft], [stage.palette().background, RED]);
    assert_eq!(stage.pick(&shot(), pixel(&stage, [-0.8, -0.99]), 5.0), Some(id(&stage, "raft")));
    assert!(drawn(&stage, &shot()).marks().is_empty());
}

#[test]
fn liquids_of_two_colours_meet_with_no_gap() {
    let blocks = [block([-2.0, 0.0], [10, 10], ""), block([0.0, 0.0], [10, 10], "color = '#f00'")];
    let stage = stage(&[VIEW, FLUID, &blocks.concat()].concat());
    assert_eq!(colors(&stage, [[-0.16, 1.0], [-0.04, 1.0]]), [WATER, RED]);
    assert_ne!(colors(&stage, [[-0.1, 1.0]]), [stage.palette().background]);
}

#[test]
fn a_style_with_a_shape_shows_the_bodies_of_a_liquid() {
    let style = "view.style = [{ on = 'water', shape = 'disc' }]\n";
    let stage = stage(&[style, FLUID, &block([0.0, 0.0], [3, 3], "group = 'water'")].concat());
    let frame = drawn(&stage, &shot());
    assert!(matches!(frame.layers().collect::<Vec<_>>()[..], [Layer::Marks([_, ..])]));
    assert_eq!(frame.marks().len(), 9);
}

#[test]
fn a_large_liquid_is_a_small_svg_at_any_zoom_and_in_either_dimension() {
    let flat = "region = { min = [-14, -7], max = [14, 7] }";
    let deep = "region = { min = [-3, -1, -3], max = [3, 1, 3] }";
    for (region, dimensions) in [(flat, 2), (deep, 3)] {
        for zoom in [0.01, 1.0, 20.0] {
            let spawn = format!("spawn = [{{ kind = 'scatter', count = 20000, {region} }}]\n");
            let keys = format!("view.zoom = {zoom}\nworld.dimensions = {dimensions}\n");
            let frame = drawn(&stage(&[FLUID, &spawn, &keys].concat()), &shot());
            let mut svg = Vec::new();
            write_svg(&frame, &mut svg).unwrap();
            assert!(svg.len() < 100_000, "{} bytes in {dimensions}D at {zoom}", svg.len());
            assert!(frame.layers().any(|layer| matches!(layer, Layer::Polygon(_))), "at {zoom}");
        }
    }
}

#[test]
fn two_bands_of_a_ramp_have_no_bright_line_between_them() {
    let view = "view = { min = [-5, -5], max = [5, 5], color_by = 'x > 0', range = [0, 1], \
        ramp = ['#0000ff', '#0080ff'], legend = false }\n";
    let stage = stage(&[view, FLUID, &block([-0.9, -0.9], [10, 10], "")].concat());
    let across: [_; 41] = std::array::from_fn(|step| [0.01 * step as f32 - 0.2, 0.0]);
    let across = colors(&stage, across);
    assert!(across[0] != across[40] && across.iter().all(|color| color.r < 50), "{across:?}");
}
