//! The board as a picture, and in words.

use impel::World2;
use impel_picture::{Align, Color, Mark, Palette, Text};

use super::board::Handle;
use super::controls::Control;
use super::strip::Cell;
use super::{Point, Soundrop};
use crate::view::Canvas;

impl Soundrop {
    pub(super) fn paint(&self, world: &World2, canvas: &mut Canvas<'_>) {
        let palette = canvas.palette;
        canvas.world();
        for line in &self.board.lines {
            line.points.iter().for_each(|end| canvas.disc(end.to_array(), 2.6, palette.ink));
            let middle = self.board.center(Handle::Line(line.index));
            if let Some((name, middle)) = line.instrument.as_ref().zip(middle) {
                let [x, y] = canvas.pixel(middle);
                let text =
                    Text::new(name, [x, y + 22.0 * canvas.unit], 11.0 * canvas.unit, palette.muted);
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
        self.cells().iter().for_each(|cell| self.paint_cell(cell, canvas));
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

    fn paint_cell(&self, cell: &Cell<'_>, canvas: &mut Canvas<'_>) {
        let [[left, bottom], [right, top]] = cell.corners.map(|corner| canvas.pixel(corner));
        let (palette, height, gap) = (canvas.palette, bottom - top, 0.06 * (bottom - top));
        let pointed = self.hover.filter(|_| self.gesture.is_none());
        let pointed =
            pointed.and_then(|(at, _)| self.control_at(at)).filter(|it| it.0 == cell.control);
        let corners = [[left + gap, top + gap], [right - gap, bottom - gap]];
        let edge = if pointed.is_some() { palette.accent } else { palette.muted.faded(0.4) };
        let thickness = if pointed.is_some() { 2.0 } else { 1.0 };
        canvas.frame.mark(Mark::rectangle(corners[0], corners[1], palette.background));
        canvas.frame.mark(Mark::rectangle(corners[0], corners[1], edge).outlined(thickness));

        let mut write = |text: &str, [across, down]: [f32; 2], size: f32, color: Color| {
            let place = [left + across * (right - left), top + down * height];
            let text = Text::new(text, place, size * height, color).aligned(Align::Center);
            canvas.frame.text(text.fitted(0.74 * (right - left)));
        };
        let (name, key) = cell.control.label();
        let key = key.to_ascii_uppercase();
        if cell.control.is_button() {
            let is_idle = match cell.control {
                Control::Undo | Control::Redo => {
                    !self.history.can_travel(cell.control == Control::Redo)
                }
                Control::Clear => self.board.lines.is_empty(),
                _ => false,
            };
            write(&key.to_string(), [0.5, 0.3], 0.23, palette.muted);
            write(name, [0.5, 0.65], 0.31, if is_idle { palette.muted } else { palette.ink });
            return;
        }
        let is_for_line =
            cell.control == Control::Instrument && self.selected.and_then(Handle::line).is_some();
        let name = if is_for_line { "This line" } else { name };
        write(&format!("{name} ({key})"), [0.5, 0.3], 0.23, palette.muted);
        write(cell.value, [0.5, 0.65], 0.31, palette.ink);
        for (sign, across, is_up) in [("‹", 0.09, false), ("›", 0.91, true)] {
            let is_pointed = pointed.is_some_and(|(_, side)| side == is_up);
            let (size, color) =
                if is_pointed { (0.7, palette.accent) } else { (0.5, palette.muted) };
            write(sign, [across, 0.46], size, color);
        }
    }

    pub(super) fn tell(&self, world: &World2, palette: &Palette) -> String {
        let count =
            |count: usize, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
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
        for (control, value) in self.controls.iter().filter(|(control, _)| !control.is_button()) {
            text += &format!(" {}: {value}.", control.label().0);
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
