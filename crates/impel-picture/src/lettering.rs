//! Text to pixels, in the font that the window uses.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, PxScale, ScaleFont, point};

use crate::{Align, MAX_SIDE, Text};

/// From the middle of a capital letter down to the baseline, in ems.
pub(crate) const BASELINE: f32 = 0.35;

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("the font is built in")
});

/// Hands over each glyph, placed from the origin, and returns the whole width.
fn lay_out(text: &Text, mut place: impl FnMut(Glyph)) -> f32 {
    let ems = FONT.height_unscaled() / FONT.units_per_em().unwrap_or(1000.0);
    let font = FONT.as_scaled(PxScale::from(text.size.min(MAX_SIDE as f32 / 4.0) * ems));
    let (mut x, mut previous) = (0.0, None);
    for letter in text.content.chars() {
        let mut glyph = font.scaled_glyph(if letter.is_control() { ' ' } else { letter });
        x += previous.replace(glyph.id).map_or(0.0, |previous| font.kern(previous, glyph.id));
        glyph.position = point(x, 0.0);
        x += font.h_advance(glyph.id);
        place(glyph);
    }
    x
}

pub(crate) fn width(text: &Text) -> f32 {
    lay_out(text, |_| {})
}

/// Calls `cover` with each pixel of a picture of `size` that the text touches, and by how much.
pub(crate) fn paint(text: &Text, size: [u32; 2], mut cover: impl FnMut(usize, usize, f32)) {
    let before = match text.align {
        Align::Left => 0.0,
        Align::Center => 0.5,
        Align::Right => 1.0,
    };
    let left = text.position[0] - before * width(text);
    let baseline = (text.position[1] + BASELINE * text.size).round();
    let [columns, rows] = size.map(|side| side as f32);
    lay_out(text, |mut glyph| {
        glyph.position = point(left + glyph.position.x, baseline);
        let Some(outline) = FONT.outline_glyph(glyph) else { return };
        let bounds = outline.px_bounds();
        if bounds.max.x < 0.0 || bounds.min.x > columns || bounds.max.y < 0.0 || bounds.min.y > rows
        {
            return;
        }
        outline.draw(|x, y, coverage| {
            let (x, y) = (bounds.min.x + x as f32, bounds.min.y + y as f32);
            if (0.0..columns).contains(&x) && (0.0..rows).contains(&y) {
                // The font is light: its thin stems need a lift to keep the colour's contrast.
                let coverage = coverage.min(1.0);
                cover(x as usize, y as usize, coverage * (2.0 - coverage));
            }
        });
    });
}
