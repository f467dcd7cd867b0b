//! A key to the colours, at the bottom right.

use impel_picture::{Align, Color, Mark, Text};

use super::looks::Looks;
use super::shading::ColorBy;
use super::{Canvas, figure};

pub(super) fn draw<const D: usize>(looks: &Looks<'_, D>, canvas: &mut Canvas<'_>) {
    let view = &looks.sight.view;
    let shading = looks.shading(None);
    let is_usual = canvas.shot.caption
        && view.caption
        && matches!(shading.by, ColorBy::Speed | ColorBy::Formula(_));
    if !view.legend.unwrap_or(is_usual) {
        return;
    }
    let [low, high] = shading.span.0.map(figure);
    let ends = match shading.by {
        ColorBy::Group => return draw_groups(looks, canvas),
        ColorBy::Speed => ["slow".into(), "fast".into()],
        ColorBy::Heading => ["left".into(), "right".into()],
        ColorBy::Index => ["first".into(), "last".into()],
        ColorBy::Formula(formula) => [format!("{formula}   {low}"), high],
    };
    draw_ramp(&shading.ramp, ends, canvas);
}

pub(super) fn text_size(canvas: &Canvas<'_>) -> f32 {
    (12.0 * canvas.unit).max(10.0)
}

fn draw_ramp(ramp: &[Color], ends: [String; 2], canvas: &mut Canvas<'_>) {
    const STEPS: u8 = 16;
    let (size, palette) = (text_size(canvas), canvas.palette);
    let [width, height] = canvas.frame.size.map(|side| side as f32);
    let y = height - 1.5 * size;
    let [low, high] =
        ends.map(|word| Text::new(word, [0.0, y], size, palette.ink).fitted(0.5 * width));
    let right = width - 1.8 * size - high.width();
    let left = right - 5.0 * size;
    let patch = [[left - size - low.width(), y - 0.8 * size], [width - 0.8 * size, y + 0.8 * size]];
    canvas.frame.mark(Mark::rectangle(patch[0], patch[1], palette.background.faded(0.85)));
    for step in 0..STEPS {
        let from = [left + f32::from(step) / f32::from(STEPS) * (right - left), y];
        let color = Color::along(ramp, f32::from(step) / f32::from(STEPS - 1));
        canvas.frame.mark(Mark::line(from, [right, y], 0.4 * size, color.over(palette.background)));
    }
    canvas.frame.text(Text { position: [left - 0.6 * size, y], ..low }.aligned(Align::Right));
    canvas.frame.text(Text { position: [right + 0.6 * size, y], ..high });
}

/// A dot and a name for each of the first few groups that there are.
fn draw_groups<const D: usize>(looks: &Looks<'_, D>, canvas: &mut Canvas<'_>) {
    const MOST: usize = 12;
    let mut groups: Vec<(&str, Color)> = Vec::new();
    looks.each(|body, look| {
        let name = look.style.map(|style| &style.on).or(body.groups().first());
        if let Some(name) =
            name.filter(|name| groups.len() < MOST && groups.iter().all(|known| known.0 != *name))
        {
            groups.push((name, looks.color(body, look)));
        }
    });
    // In one order, whichever has the first body just now.
    impel::internal::sort_by(&mut groups, |a, b| b.0.cmp(a.0));
    let (size, palette) = (text_size(canvas), canvas.palette);
    let [width, height] = canvas.frame.size.map(|side| side as f32);
    let (mut right, y) = (width - 0.8 * size, height - 1.5 * size);
    for (name, color) in groups {
        let text = Text::new(name, [right - 0.5 * size, y], size, palette.ink)
            .aligned(Align::Right)
            .fitted(0.3 * width);
        let left = right - text.width() - 2.0 * size;
        canvas.frame.mark(Mark::rectangle(
            [left, y - 0.8 * size],
            [right, y + 0.8 * size],
            palette.background.faded(0.85),
        ));
        canvas.frame.mark(Mark::disc([left + 0.8 * size, y], 0.35 * size, color));
        canvas.frame.text(text);
        right = left;
    }
}
