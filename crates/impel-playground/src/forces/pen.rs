//! The look of one force's arrows.

use eframe::egui::{Id, Image, Ui, vec2};
use impel_picture::{Color, Frame, Mark, Palette, Raster};

use super::{AFTER_CAP, BEFORE_CAP};
use crate::paint;

/// How one force's arrows look. No two neighbours in the list differ by colour alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pen {
    color: Color,
    head: usize,
    is_dashed: bool,
    width: f32,
}

impl Pen {
    pub fn of(index: usize, name: &str, palette: &Palette) -> Self {
        let total = Self { color: palette.ink, head: 0, is_dashed: false, width: 2.2 };
        match name {
            AFTER_CAP => total,
            BEFORE_CAP => Self { is_dashed: true, width: 1.4, ..total },
            // The series' first colour is usually the bodies' own.
            _ => Self {
                color: palette.nth(index + 1),
                head: index % 4,
                is_dashed: index % 8 >= 4,
                width: 1.4,
            },
        }
    }

    pub(super) fn draw(self, frame: &mut Frame, from: [f32; 2], way: [f32; 2], length: f32) {
        if length < 1.5 {
            return;
        }
        let (color, size) = (self.color, (2.0 + 1.7 * self.width).min(length / 2.0));
        let tip = [0, 1].map(|axis| from[axis] + way[axis] * (length - size));
        frame.mark(Mark::dashed(
            from,
            tip,
            self.width,
            if self.is_dashed { 4.0 } else { 0.0 },
            color,
        ));
        frame.mark(match self.head {
            0 => Mark::dart(tip, way, size * 1.15, color),
            1 => Mark::disc(tip, size * 0.65, color),
            2 => Mark::square(tip, way, size * 0.9, color),
            _ => Mark::ring(tip, size * 0.85, 1.3, color),
        });
    }

    /// Shows a short arrow on the scene's `background`, as a key.
    pub fn show(self, ui: &mut Ui, background: Color) {
        const SIZE: [u32; 2] = [26, 16];
        // Drawn at twice its size, to be sharp on a fine screen.
        let draw = || {
            let mut frame = Frame::new(SIZE.map(|side| 2 * side), background);
            Self { width: 2.0 * self.width, ..self }.draw(
                &mut frame,
                [4.0, 16.0],
                [1.0, 0.0],
                44.0,
            );
            paint::texture(ui.ctx(), "arrow", &Raster::of(&frame))
        };
        let id = Id::unique(format!("{self:?} on {background:?}"));
        let texture = ui.data(|data| data.get_temp(id)).unwrap_or_else(draw);
        ui.data_mut(|data| data.insert_temp(id, texture.clone()));
        let (_, rect) = ui.allocate_space(vec2(SIZE[0] as f32, SIZE[1] as f32));
        Image::new(&texture).corner_radius(3).paint_at(ui, rect);
    }

    pub fn color(self) -> Color {
        self.color
    }
}
