//! Words in the picture: the caption, and bodies' names.

use impel_picture::{Mark, Text};

use super::looks::Looks;
use super::{Canvas, LEGIBLE, sprites};

/// The corners of the space that a left-aligned text takes.
fn room(text: &Text) -> [[f32; 2]; 2] {
    let ([x, y], pad) = (text.position, 0.3 * text.size);
    [[x - pad, y - 2.3 * pad], [x + text.width() + pad, y + 2.3 * pad]]
}

/// Writes on a patch of background, so that the text keeps its contrast over anything.
fn write(text: Text, canvas: &mut Canvas<'_>) {
    let [low, high] = room(&text);
    canvas.frame.mark(Mark::rectangle(low, high, canvas.palette.background.faded(0.85)));
    canvas.frame.text(text);
}

pub(super) fn draw_title(title: &str, canvas: &mut Canvas<'_>) {
    let (size, width) = ((15.0 * canvas.unit).max(11.0), canvas.frame.size[0] as f32);
    let text = Text::new(title, [size, 1.3 * size], size, canvas.palette.ink);
    write(text.fitted(width - 2.0 * size), canvas);
}

/// Names the bodies, the largest first, and leaves out a name that would cover another.
pub(super) fn draw_labels<const D: usize>(looks: &Looks<'_, D>, canvas: &mut Canvas<'_>) {
    const MOST_TRIED: usize = 400;
    let (lens, shot) = (canvas.lens, canvas.shot);
    let in_view = |pixel: [f32; 2]| (0..2).all(|i| (0.0..shot.size[i] as f32).contains(&pixel[i]));
    let mut named = Vec::new();
    sprites::each(looks, &lens, &shot, |sprite, body, _| {
        if named.len() < MOST_TRIED && in_view(sprite.seen.pixel) {
            named.extend(body.name().map(|name| (sprite, name)));
        }
    });
    named.sort_by(|a, b| b.0.radius.total_cmp(&a.0.radius));
    let size = (11.5 * canvas.unit).max(LEGIBLE);
    let mut taken: Vec<[[f32; 2]; 2]> = Vec::new();
    let mut texts = Vec::new();
    for (sprite, name) in named {
        let [x, y] = sprite.seen.pixel;
        let text = Text::new(name, [x + sprite.radius + 0.45 * size, y], size, canvas.palette.ink);
        let [low, high] = room(&text);
        if taken.iter().all(|[min, max]| (0..2).any(|i| high[i] < min[i] || max[i] < low[i])) {
            taken.push([low, high]);
            texts.push(text);
        }
    }
    texts.into_iter().for_each(|text| write(text, canvas));
}
