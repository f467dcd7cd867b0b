//! What is drawn meets WCAG level AA, and nothing strobes.

use impel_picture::{Frame, Mark, Raster, SHAPE_CONTRAST, Shape, TEXT_CONTRAST};
use impel_stage::{Key, Shot, gallery};

use crate::support::{built_in, drawn, run, stage, tap};

/// Translucent marks (trails, halos, ripples) and faint tints only decorate other marks.
#[track_caller]
fn assert_readable(frame: &Frame, name: &str) {
    const TINT: f32 = 1.3;
    let is_sky =
        |mark: &&Mark| mark.shape == Shape::Box && 2.0 * mark.reach == frame.size[0] as f32;
    let (sky, marks): (Vec<&Mark>, Vec<&Mark>) = frame.marks().iter().partition(is_sky);
    for ground in [frame.background].into_iter().chain(sky.last().map(|band| band.color)) {
        for color in marks.iter().map(|mark| mark.color).filter(|color| color.a == 255) {
            let ratio = color.contrast(ground);
            assert!(!(TINT..SHAPE_CONTRAST).contains(&ratio), "{name}: {color} has {ratio}");
        }
    }
    for text in frame.texts() {
        let ratio = text.color.contrast(frame.background);
        assert!(ratio >= TEXT_CONTRAST, "{name}: `{}` has {ratio}", text.content);
    }
}

#[test]
fn every_built_in_scene_is_readable_moving_and_still() {
    for name in gallery() {
        let mut stage = built_in(name, &[]);
        run(&mut stage, 10);
        for still in [false, true] {
            assert_readable(&drawn(&stage, &Shot { still, ..Shot::new([960, 540]) }), name);
        }
    }
}

#[test]
fn both_modes_of_the_instrument_and_the_back_of_a_3d_scene_are_readable_in_every_palette() {
    for palette in ["night", "paper", "ember", "dusk"] {
        for name in ["instrument", "murmuration", "cloth"] {
            let palette = format!("view.palette={palette}");
            let plain =
                ["view.background=", "view.horizon="].into_iter().filter(|_| name == "murmuration");
            let overrides: Vec<_> = plain.chain([&palette, "view.color_by=index"]).collect();
            let mut stage = built_in(name, &overrides);
            for _ in 0..2 {
                run(&mut stage, 3);
                assert_readable(
                    &drawn(&stage, &Shot::new([960, 540])),
                    &format!("{name} in {palette}"),
                );
                tap(&mut stage, Key::Space);
            }
        }
    }
}

#[test]
fn a_background_of_ones_own_gets_a_palette_that_can_be_read_on_it() {
    for view in ["background = 'white'", "background = 'black', palette = 'paper'"] {
        let stage = stage(&format!("title = 'T'\nview = {{ {view} }}\nbody = [{{}}]"));
        let frame = drawn(&stage, &Shot::new([960, 540]));
        assert_readable(&frame, view);
        assert!(frame.marks()[0].color.contrast(frame.background) >= SHAPE_CONTRAST);
    }
}

#[test]
fn a_body_that_cannot_be_seen_is_warned_of() {
    let warnings = stage("body = [{ color = 'black' }]").warnings();
    assert!(warnings[0].message().contains("#000000 can hardly be seen"));
    assert_eq!(stage("view = { palette = 'paper' }\nbody = [{ color = 'black' }]").warnings(), []);
}

/// WCAG counts a change of a tenth in luminance towards a flash. No ninth of the picture has one.
#[test]
fn no_toy_flashes() {
    let ninths = |frame: &Frame| {
        let (raster, mut sums) = (Raster::of(frame), [0.0f32; 9]);
        for (x, y) in (0..180).flat_map(|y| (0..321).map(move |x| (x, y))) {
            let luminance = 0.05 * (raster.pixel(x, y).contrast(impel_picture::Color::BLACK) - 1.0);
            sums[(y / 60 * 3 + x / 107) as usize] += luminance / (60.0 * 107.0);
        }
        sums
    };
    for (name, keys) in [("instrument", "21"), ("pong", "2345")] {
        let mut stage = built_in(name, &[]);
        stage.watch();
        let mut before = ninths(&drawn(&stage, &Shot::new([321, 180])));
        for key in keys.chars().cycle().take(24) {
            tap(&mut stage, Key::Char(key));
            run(&mut stage, 6);
            let now = ninths(&drawn(&stage, &Shot::new([321, 180])));
            assert!(
                now.iter().zip(before).all(|(now, before)| (now - before).abs() < 0.1),
                "{name}"
            );
            before = now;
        }
    }
}
