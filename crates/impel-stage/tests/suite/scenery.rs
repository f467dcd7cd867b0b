//! Walls, guides and links are drawn where they are, in 2D and in 3D.

use impel_picture::{Frame, Layer, Mark, Palette, Raster, Shape};
use impel_stage::Shot;

use crate::support::{drawn, near, run, stage};

const PALETTE: Palette = Palette::NIGHT;
const FLAT: &str = "view = { min = [-10, -10], max = [10, 10] }";
const SOLID: &str = "world = { dimensions = 3 }\nview = { min = [-9, -9, -9], max = [9, 9, 9] }";

/// In a flat view a unit is 27 pixels, and the origin is at 270.
fn picture(view: &str, text: &str, steps: u64) -> Frame {
    let mut stage = stage(&format!("{view}\n{text}"));
    run(&mut stage, steps);
    drawn(&stage, &Shot::new([540, 540]))
}

fn lines(frame: &Frame) -> Vec<Mark> {
    frame.marks().iter().filter(|mark| mark.shape == Shape::Line).copied().collect()
}

fn polygons(frame: &Frame) -> usize {
    frame.layers().filter(|layer| matches!(layer, Layer::Polygon(_))).count()
}

#[test]
fn a_wall_is_solid_a_sensor_is_dashed_and_one_that_is_off_is_absent() {
    let [wall, sensor, off] = ["", ", sensor = true", ", enabled = false"].map(|keys| {
        lines(&picture(FLAT, &format!("wall = [{{ points = [[0, 2], [4, 2]]{keys} }}]"), 0))
    });
    near(wall[0].center, [324.0, 216.0], 0.01);
    assert_eq!((wall[0].reach, wall[0].stroke, off.len()), (54.0, 0.0, 0));
    assert!(sensor[0].stroke > 0.0);
}

#[test]
fn the_solid_side_of_a_disc_a_box_and_a_plane_is_tinted() {
    for shape in [
        "center = [5, 0], radius = 2",
        "min = [3, -2], max = [7, 2]",
        "center = [3, 0], normal = [-1, 0]",
    ] {
        let raster = Raster::of(&picture(FLAT, &format!("wall = [{{ {shape} }}]"), 0));
        let [outside, inside] = [340, 405].map(|x| raster.pixel(x, 270));
        assert!(outside == PALETTE.background && inside != outside, "{shape}");
    }
}

#[test]
fn what_has_turned_shows_it() {
    // A quarter turn in a second leaves each pointing up.
    let spin = std::f32::consts::FRAC_PI_2;
    for text in [
        format!("wall = [{{ points = [[-3, 0], [3, 0]], spin = {spin} }}]"),
        format!("wall = [{{ center = [0, 0], radius = 3, spin = {spin} }}]"),
        format!("body = [{{ radius = 3, spin = {spin} }}]"),
    ] {
        near(lines(&picture(FLAT, &text, 60))[0].axis, [0.0, -1.0], 1e-3);
    }
}

#[test]
fn a_spring_tied_off_centre_shows_its_pin_over_the_body() {
    let text = "body = [{ name = 'a', position = [-8, 0] }, { name = 'b', radius = 3 }]
                spring = [{ a = 'a', b = 'b', stiffness = 1, b_offset = [0, 2] }]";
    near(picture(FLAT, text, 0).marks().last().unwrap().center, [270.0, 216.0], 0.01);
}

#[test]
fn an_open_side_of_the_bounds_has_no_line() {
    let bounds = "bounds = { kind = 'bounce', min = [-5, -5], max = [5, 5], open = ['top'] }";
    let sides = lines(&picture(FLAT, bounds, 0));
    assert!(sides.len() == 3 && sides.iter().all(|side| side.center[1] > 269.0));
}

#[test]
fn targets_paths_regions_and_rails_are_guides() {
    let text = "body = [{ max_speed = 1, rail = [[0, 0], [2, 0]] }]
        [[force]]
        kind = 'seek'
        target = [5, 5]
        region = { min = [-9, -9], max = [9, 9] }
        [[force]]
        kind = 'follow_path'
        points = [[0, -4], [4, -4], [4, -8]]
        closed = true
        width = 2";
    let frame = picture(FLAT, text, 0);
    let target = frame.marks().iter().find(|mark| mark.color == PALETTE.accent).unwrap();
    near(target.center, [405.0, 135.0], 0.01);
    let count =
        |wanted: fn(&Mark) -> bool| lines(&frame).iter().filter(|line| wanted(line)).count();
    assert_eq!(count(|line| line.stroke > 0.0), 4 + 3, "the region and the path");
    assert_eq!(count(|line| (line.breadth - 27.0).abs() < 0.01), 3, "the corridor");
    assert_eq!(count(|line| line.center == [297.0, 270.0]), 1, "the rail");
    assert_eq!(picture("view = { guides = false }", text, 0).marks().len(), 1);
}

#[test]
fn a_blob_is_filled_in_2d_and_3d() {
    let blob = "[[spawn]]\nkind = 'blob'\ncount = 6\nblob_radius = 5
                spring = { stiffness = 1 }\ngas = { stiffness = 1 }";
    assert_ne!(Raster::of(&picture(FLAT, blob, 0)).pixel(270, 270), PALETTE.background);
    assert_eq!(polygons(&picture(SOLID, blob, 0)), 8, "the faces of an octahedron");
}

#[test]
fn in_3d_a_box_has_edges_and_faces_and_a_plane_is_a_grid() {
    let cube = picture(SOLID, "wall = [{ min = [-2, -2, -2], max = [2, 2, 2] }]", 0);
    assert_eq!((lines(&cube).len(), polygons(&cube)), (12, 6));
    let floor = picture(SOLID, "wall = [{ center = [0, -3, 0], normal = [0, 1, 0] }]", 0);
    assert_eq!(lines(&floor).len(), 2 * 11);
}
