//! The key to the arrows, in a corner of the canvas.

use eframe::egui::{self, Align2, Area, Id, Rect, Ui, Vec2, pos2, vec2};
use impel_picture::{Frame, Mark, Palette, Text};

use super::Pen;
use super::arrows::USUAL_LENGTH;
use crate::theme;
use crate::widgets::small_button;

const ROW: f32 = 18.0;
const MOST_ROWS: usize = 15;
const MARGIN: f32 = 8.0;
/// How much room is kept clear round the selected body, in points.
const CLEARANCE: f32 = 24.0;
const CORNERS: [Align2; 4] =
    [Align2::LEFT_TOP, Align2::RIGHT_TOP, Align2::RIGHT_BOTTOM, Align2::LEFT_BOTTOM];

#[derive(Default)]
pub(crate) struct Legend {
    pub is_closed: bool,
    /// Which of [`CORNERS`] it is in. It stays there until the selected body comes near.
    corner: usize,
    /// Where it was drawn in this frame.
    drawn: Option<Rect>,
}

impl Legend {
    pub(super) fn forget(&mut self) {
        self.drawn = None;
    }

    /// Draws a row for each pen, or for the scale where there is none. It keeps clear of the
    /// `selected` body's centre and radius, and is left out if no corner does.
    pub(super) fn draw(
        &mut self,
        rows: &[(Option<Pen>, String)],
        selected: Option<([f32; 2], f32)>,
        closer: f32,
        palette: &Palette,
        frame: &mut Frame,
    ) {
        // The scale is last, and is kept if forces have to go.
        let skipped = rows.len().saturating_sub(MOST_ROWS);
        let rows = rows
            .iter()
            .enumerate()
            .filter(|(row, _)| !(MOST_ROWS - 1..MOST_ROWS - 1 + skipped).contains(row));
        let texts: Vec<_> = rows
            .map(|(_, (pen, name))| (pen, Text::new(name, [0.0; 2], 13.0, palette.ink)))
            .collect();
        let widest = texts.iter().map(|(_, text)| text.width()).reduce(f32::max);
        let Some(widest) = widest.filter(|_| !self.is_closed) else { return };

        let words = 2.0 * MARGIN + USUAL_LENGTH;
        let size = vec2(words + widest + closer, (ROW * texts.len() as f32 + MARGIN).max(closer));
        let room =
            Rect::from_min_size(pos2(0.0, 0.0), Vec2::from(frame.size.map(|side| side as f32)));
        let place =
            |corner: usize| CORNERS[corner].align_size_within_rect(size, room.shrink(MARGIN));
        let is_clear = |corner: &usize| {
            selected.is_none_or(|(at, radius)| {
                place(*corner).distance_to_pos(at.into()) > radius + CLEARANCE
            })
        };
        let Some(corner) = (0..4).map(|turn| (self.corner + turn) % 4).find(is_clear) else {
            return;
        };
        let rect = place(corner);
        self.corner = corner;
        self.drawn = Some(rect);

        frame.mark(Mark::rectangle(
            rect.min.into(),
            rect.max.into(),
            palette.background.faded(0.92),
        ));
        let middle = |row: usize| rect.top() + (MARGIN + ROW) / 2.0 + ROW * row as f32;
        for (row, (pen, _)) in texts.iter().enumerate() {
            let from = [rect.left() + MARGIN, middle(row)];
            match pen {
                Some(pen) => pen.draw(frame, from, [1.0, 0.0], USUAL_LENGTH),
                None => frame.mark(Mark::band(
                    from,
                    [from[0] + USUAL_LENGTH, from[1]],
                    3.0,
                    palette.muted,
                )),
            }
        }
        for (row, (_, text)) in texts.into_iter().enumerate() {
            frame.text(Text { position: [rect.left() + words, middle(row)], ..text });
        }
    }

    /// The button that closes it. It is no part of the frame, so exported pictures lack it.
    pub fn show_closer(&mut self, ui: &Ui, canvas: Rect) {
        let Some(legend) = self.drawn.map(|rect| rect.translate(canvas.min.to_vec2())) else {
            return;
        };
        let area =
            Area::new(Id::unique("legend")).pivot(Align2::RIGHT_TOP).fixed_pos(legend.right_top());
        area.show(ui.ctx(), |ui| {
            egui::Frame::new().fill(theme::PANEL).corner_radius(4).show(ui, |ui| {
                self.is_closed = small_button(ui, "×", "Close the legend".into()).clicked();
            })
        });
    }
}
