//! The ink that a shape leaves adds up to its area, wherever it falls on the pixel grid.

use std::f32::consts::PI;

use impel_picture::{Align, Color, Frame, Layer, Mark, Raster, Text};

const WHITE: Color = Color::WHITE;

fn painted(paint: impl FnOnce(&mut Frame)) -> Raster {
    let mut frame = Frame::new([120, 100], Color::BLACK);
    paint(&mut frame);
    Raster::of(&frame)
}

/// Each inked pixel's centre, and its coverage.
fn ink(raster: &Raster) -> Vec<([f32; 2], f32)> {
    let pixels = (0..100).flat_map(|y| (0..120).map(move |x| (x, y)));
    pixels
        .map(|(x, y)| ([x as f32 + 0.5, y as f32 + 0.5], f32::from(raster.pixel(x, y).g) / 255.0))
        .filter(|(_, coverage)| *coverage > 0.0)
        .collect()
}

fn area(raster: &Raster) -> f32 {
    ink(raster).iter().map(|(_, coverage)| coverage).sum()
}

#[test]
fn ink_adds_up_to_the_area() {
    let at = [60.3, 49.8];
    let (from, to) = ([20.2, 20.6], [100.2, 80.6]);
    for (mark, expected) in [
        (Mark::disc(at, 20.0, WHITE), PI * 400.0),
        (Mark::ring(at, 20.0, 3.0, WHITE), PI * (400.0 - 289.0)),
        (Mark::square(at, [3.0, 1.0], 20.0, WHITE), 800.0),
        (Mark::diamond(at, 20.0, WHITE), 800.0),
        (Mark::rectangle(from, to, WHITE).outlined(2.0), 80.0 * 60.0 - 76.0 * 56.0),
        // Two triangles of base 1.4 r and height 0.6 r.
        (Mark::dart(at, [-1.0, 2.0], 30.0, WHITE), 1.4 * 0.6 * 900.0),
        (Mark::line(from, to, 4.0, WHITE), 400.0 + PI * 4.0),
        (Mark::band(from, to, 4.0, WHITE), 400.0),
        (Mark::band(from, to, 0.25, WHITE), 25.0),
        (Mark::dashed(from, to, 2.0, 20.0, WHITE), 120.0),
        // The integral of (1 - d / r)² over a disc.
        (Mark::glow(at, 40.0, WHITE), PI * 1600.0 / 6.0),
    ] {
        let got = area(&painted(|frame| frame.mark(mark)));
        assert!((got / expected - 1.0).abs() < 0.02, "{mark:?}: {got}, not {expected}");
    }
}

#[test]
fn a_concave_polygon_is_filled() {
    let corners = vec![[10.0, 10.0], [90.0, 10.0], [50.0, 40.0], [90.0, 70.0], [10.0, 70.0]];
    let got = area(&painted(|frame| frame.polygon(corners, WHITE)));
    assert!((got - (80.0 * 60.0 - 40.0 * 30.0)).abs() < 20.0, "{got}");
}

#[test]
fn a_dart_points_along_its_heading_and_stays_in_its_radius() {
    let raster = painted(|frame| frame.mark(Mark::dart([60.0, 50.0], [0.0, -5.0], 30.0, WHITE)));
    assert_eq!(raster.pixel(60, 26), WHITE, "behind the tip");
    assert_eq!(raster.pixel(60, 70), Color::BLACK, "in the notch");
    for ([x, y], _) in ink(&raster) {
        assert!(libm::hypotf(x - 60.0, y - 50.0) < 30.5);
    }
}

#[test]
fn later_shapes_cover_earlier_ones_of_any_kind() {
    let (red, blue) = (Color::hex(0xff0000), Color::hex(0x0000ff));
    let raster = painted(|frame| {
        frame.mark(Mark::disc([60.0, 50.0], 40.0, WHITE));
        frame.polygon(vec![[60.0, 0.0], [120.0, 0.0], [120.0, 100.0], [60.0, 100.0]], red);
        frame.mark(Mark::disc([60.0, 50.0], 10.0, blue));
        assert!(matches!(
            frame.layers().collect::<Vec<_>>()[..],
            [Layer::Marks([_]), Layer::Polygon(_), Layer::Marks([_])]
        ));
    });
    assert_eq!([40, 65, 80].map(|x| raster.pixel(x, 50)), [WHITE, blue, red]);
}

#[test]
fn text_is_placed_by_its_alignment() {
    for (align, before) in [(Align::Left, 0.0), (Align::Center, 0.5), (Align::Right, 1.0)] {
        let text = Text::new("HH", [60.0, 50.0], 30.0, WHITE).aligned(align);
        let width = text.width();
        let ink = ink(&painted(|frame| frame.text(text)));
        let total: f32 = ink.iter().map(|(_, coverage)| coverage).sum();
        let mean = |axis: usize| ink.iter().map(|(at, ink)| at[axis] * ink).sum::<f32>() / total;
        assert!((mean(0) - (60.0 + (0.5 - before) * width)).abs() < 1.5, "{align:?}");
        assert!((mean(1) - 50.0).abs() < 1.5, "{align:?}");
    }
}

#[test]
fn wild_numbers_draw_nothing_wrong() {
    let wild = [f32::NAN, f32::INFINITY, -1e30, 1e15, 0.0, -3.0];
    for a in wild {
        for b in wild {
            painted(|frame| {
                frame.mark(Mark::disc([a, 5.0], b, WHITE));
                frame.mark(Mark::dart([5.0, 5.0], [a, b], 4.0, WHITE));
                frame.mark(Mark::dashed([a, b], [9.0, 9.0], 2.0, a, WHITE));
                frame.polygon(vec![[a, b], [9.0, 9.0], [b, 50.0]], WHITE);
                frame.text(Text::new("x\0\u{1f600}", [a, 5.0], b, WHITE));
            });
        }
    }
    assert_eq!(area(&painted(|frame| frame.mark(Mark::disc([f32::NAN, 5.0], 9.0, WHITE)))), 0.0);
    let across = Mark::line([-1e6, 50.0], [1e6, 50.0], 2.0, WHITE);
    assert_eq!(area(&painted(|frame| frame.mark(across))), 240.0);
}
