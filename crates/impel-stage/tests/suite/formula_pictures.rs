//! Colour and size by formula, blending, grids, charts and words.

use impel_picture::{Color, Raster};
use impel_stage::Shot;

use crate::support::{drawn, refusal, run, shows, stage};

const FRAMED: &str = "[view]\nmin = [-10, -10]\nmax = [10, 10]\nbackground = 'black'\n";

/// The colours at some places, in a picture that has ten pixels to a unit.
fn colors<const N: usize>(scene: &str, view: &str, places: [[f32; 2]; N]) -> [Color; N] {
    let shot = Shot { caption: false, ..Shot::new([200, 200]) };
    let raster = Raster::of(&drawn(&stage(&format!("{scene}\n{FRAMED}{view}")), &shot));
    places.map(|[x, y]| raster.pixel((100.0 + 10.0 * x) as u32, (100.0 - 10.0 * y) as u32))
}

#[test]
fn a_formula_picks_from_the_ramp_and_scales_the_size() {
    let bodies =
        "body = [{ position = [-5, 0], radius = 1 }, { position = [5, 0], radius = 1, mass = 3 }]";
    let view =
        "color_by = 'x'\nrange = [-5, 15]\nramp = ['red', '#0000c8', 'lime']\nsize_by = 'mass'";
    let seen = colors(bodies, view, [[-5.0, 0.0], [-3.5, 0.0], [7.5, 0.0], [8.5, 0.0]]);
    assert_eq!(seen, [0xff0000, 0, 0x0000c8, 0].map(Color::hex));
    assert!(refusal("a.toml", "\nview.color_by = 'sped'").contains("speed"));
}

#[test]
fn added_marks_sum_as_light_does() {
    let bodies = "body = [{ radius = 2, color = '#c86400' }, { radius = 2, color = '#646432' }]";
    assert_eq!(colors(bodies, "blend = 'add'", [[0.0; 2]]), [Color::hex(0xffc832)]);
    assert_eq!(colors(bodies, "", [[0.0; 2]]), [Color::hex(0x646432)]);
}

#[test]
fn a_grid_is_drawn_the_right_way_up() {
    let grid = "grid = [{ name = 'g', min = [-8, -8], max = [8, 8], table = [[1, 0], [0, 0]] }]";
    let view = "grid = [{ name = 'g', ramp = ['blue', 'red'], range = [0, 1] }]";
    let seen = colors(grid, view, [[-6.0, 6.0], [6.0, 6.0], [-6.0, -6.0], [9.0, 0.0]]);
    assert_eq!(seen, [0xff0000, 0xff, 0xff, 0].map(Color::hex));
}

#[test]
fn the_legend_has_its_own_switch() {
    let has_legend = |view: &str| {
        shows(
            &stage(&format!("title = 'T'\nbody = [{{}}]\nview = {{ color_by = 'mass', {view} }}")),
            "mass",
        )
    };
    let views = ["caption = true", "legend = false", "caption = false, legend = true"];
    assert_eq!(views.map(has_legend), [true, false, true]);
}

#[test]
fn words_and_charts_show_present_values() {
    let mut stage = stage(
        "body = [{ velocity = [3, 0] }, { velocity = [1, 0] }, { velocity = [1.1, 0] }]
        measure = [{ name = 'front', kind = 'max', value = 'x' }]
        view = { text = [{ text = 'at {front / 2:2} m', test = 't > 0.5' }], plot = [{ lines = ['front'] }] }",
    );
    stage.watch();
    assert!(!shows(&stage, "at "));
    run(&mut stage, 60);
    assert!(shows(&stage, "at 1.50 m") && shows(&stage, "front 3"));
    assert_eq!(stage.histogram("speed", None, 2).unwrap().counts, [2, 1]);
}
