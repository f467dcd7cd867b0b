//! Every palette meets WCAG level AA.

use impel_picture::{Color, Palette};

#[test]
fn contrast_matches_known_ratios() {
    assert!((Color::BLACK.contrast(Color::WHITE) - 21.0).abs() < 1e-3);
    // The lightest grey that passes for text on white, and the next one.
    assert!(Color::hex(0x767676).contrast(Color::WHITE) > 4.5);
    assert!(Color::hex(0x777777).contrast(Color::WHITE) < 4.5);
    assert_eq!(Color::BLACK.faded(0.0).contrast(Color::WHITE), 1.0);
}

#[test]
fn every_colour_can_be_read_on_its_background() {
    for palette in Palette::ALL {
        let Palette { background, ink, muted, accent, stretched, compressed, series, .. } = palette;
        let ramp = (0..=40u8).map(|step| palette.along_ramp(f32::from(step) / 40.0));
        let text = [ink, muted, accent].map(|color| (color, 4.5));
        let shapes = [stretched, compressed].into_iter().chain(series).chain(ramp);
        for (color, least) in shapes.map(|color| (color, 3.0)).chain(text) {
            let ratio = color.contrast(background);
            assert!(ratio >= least, "{color} on {background}: {ratio}");
        }
    }
}

#[test]
fn a_colour_fades_only_as_far_as_it_stays_readable() {
    for palette in Palette::ALL {
        for color in palette.series {
            let ratio = color.faintest(palette.background, 3.0).contrast(palette.background);
            assert!((3.0..3.4).contains(&ratio), "{color}: {ratio}");
        }
    }
    assert_eq!(Color::hex(0x202020).faintest(Color::BLACK, 3.0), Color::hex(0x202020));
}

#[test]
fn colours_have_plain_names() {
    let words = Palette::NIGHT.series.map(Color::word);
    assert_eq!(words, ["teal", "orange", "purple", "green", "pink", "yellow", "blue", "red"]);
    assert_eq!([Color::BLACK, Color::WHITE].map(Color::word), ["black", "white"]);
}
