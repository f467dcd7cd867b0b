//! The board as a picture, and in words.

use impel::World2;
use impel_picture::{Align, Mark, Palette, Text};

use super::board::Handle;
use super::{Point, Soundrop};
use crate::view::{Canvas, LEGIBLE, count};

impl Soundrop {
    pub(super) fn paint(&self, world: &World2, canvas: &mut Canvas<'_>) {
        let palette = canvas.palette;
        canvas.world();
        for line in &self.board.lines {
            line.points.iter().for_each(|end| canvas.disc(end.to_array(), 2.6, palette.ink));
            let middle = self.board.center(Handle::Line(line.index));
            if let Some((name, middle)) = line.instrument.as_ref().zip(middle) {
                let [x, y] = canvas.pixel(middle);
                let size = (11.0 * canvas.unit).max(LEGIBLE);
                let text = Text::new(name, [x, y + 2.0 * size], size, palette.muted);
                canvas.frame.text(text.aligned(Align::Center));
            }
        }
        for source in &self.board.sources {
            canvas.ring(source.to_array(), 11.0, 2.5, palette.ink);
        }
        // What is hovered gets thin rings, and what is selected gets solid handles.
        if let Some(handle) = self.hovered().filter(|&handle| Some(handle) != self.selected) {
            self.highlight(handle, false, canvas);
        }
        match (self.selected, self.cursor) {
            (Some(handle), _) => self.highlight(handle, true, canvas),
            (None, Some(cursor)) => self.crosshair(cursor, canvas),
            (None, None) => {}
        }

        if self.board.lines.is_empty() && world.walls().next().is_none() {
            canvas.text(
                "Drag to draw a line under a source",
                [0.5, 0.48],
                20.0,
                Align::Center,
                palette.muted,
            );
        }
    }

    fn highlight(&self, handle: Handle, is_selected: bool, canvas: &mut Canvas<'_>) {
        let (points, accent) =
            (self.board.points(handle).unwrap_or_default(), canvas.palette.accent);
        let width = if is_selected { 5.0 } else { 3.0 };
        for ends in points.windows(2) {
            canvas.line([ends[0].to_array(), ends[1].to_array()], width, accent);
        }
        for (index, point) in points.iter().map(|point| point.to_array()).enumerate() {
            match handle {
                Handle::Source(_) => canvas.ring(point, 18.0, width - 1.5, accent),
                Handle::End(_, end) if end == index => {
                    canvas.ring(point, 12.0, width - 1.5, accent)
                }
                _ => {}
            }
            if is_selected {
                canvas.disc(point, 5.5, accent);
            }
        }
    }

    fn crosshair(&self, at: Point, canvas: &mut Canvas<'_>) {
        let ([x, y], accent, unit) = (canvas.pixel(at), canvas.palette.accent, canvas.unit);
        for [across, down] in [[10.0 * unit, 0.0], [0.0, 10.0 * unit]] {
            canvas.frame.mark(Mark::line(
                [x - across, y - down],
                [x + across, y + down],
                2.0 * unit,
                accent,
            ));
        }
        if self.is_drawing {
            canvas.disc(at.to_array(), 5.5, accent);
        }
    }

    pub(super) fn tell(&self, world: &World2, palette: &Palette) -> String {
        let mut text = format!(
            "Soundrop: {} drawn as rings, {}, and {} falling. Each bounce plays a note and spreads \
             a ripple, from thick and {} for a slow ball and a low note to thin and {} for a fast \
             ball and a high one.",
            count(self.board.sources.len(), "source"),
            count(self.board.lines.len(), "line"),
            count(world.body_count(), "ball"),
            palette.along_ramp(0.0).word(),
            palette.along_ramp(1.0).word(),
        );
        for (knob, value) in self.knobs.iter().filter(|(knob, _)| !knob.is_button()) {
            text += &format!(" {}: {value}.", knob.label().0);
        }
        let place = |at: Point| {
            let [across, up] =
                [0, 1].map(|i| 100.0 * (at - self.board.min)[i] / self.board.size()[i]);
            format!("{across:.0}% across and {up:.0}% up")
        };
        let center = self.selected.and_then(|handle| self.board.center(handle));
        let what = match self.selected {
            Some(Handle::Source(index)) => format!("Source {} is selected", index + 1),
            Some(Handle::Line(index)) => format!("Line {} is selected", index + 1),
            Some(Handle::End(index, end)) => {
                format!("End {} of line {} is selected", end + 1, index + 1)
            }
            None if self.is_drawing => "A new line starts at the cursor".into(),
            None => "The cursor is a cross".into(),
        };
        text.extend(center.or(self.cursor).map(|at| format!(" {what}, {}.", place(at))));
        text
    }
}
