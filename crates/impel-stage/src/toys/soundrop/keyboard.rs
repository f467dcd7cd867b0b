//! All that the pointer can do, by keys. The arrows move the selection, or else a cursor.

use impel_scene::Error;

use super::board::Handle;
use super::controls::Knob;
use super::{Point, Soundrop};
use crate::toys::{Hint, Play};
use crate::{Key, KeyPress};

pub(super) const HINTS: &[Hint] = &[
    Hint::desk("Drag", "draw a line, or move an end, a line or a source"),
    Hint::desk("Double-click, Delete", "remove"),
    Hint::desk("Arrows", "move the cursor or the selection; finely with Shift"),
    Hint::desk("Enter", "start a line at the cursor, and finish it"),
    Hint::desk("Tab", "select the next line or source"),
    Hint::desk("Space", "take the line by each end in turn"),
    Hint::desk("Escape", "select nothing, or cancel a new line"),
    Hint::desk("G, D, B", "more gravity, drops, bounce; less with Shift"),
    Hint::desk("K, I", "next scale; next instrument, of the selected line if any"),
    Hint::desk("S, C", "add a source; clear the lines"),
    Hint::desk("Z, Y", "undo, redo"),
    Hint::touch("Drag", "draw or move"),
    Hint::touch("Double-tap", "remove"),
    Hint::touch("Pinch", "zoom"),
];

impl Soundrop {
    pub(super) fn press(&mut self, press: KeyPress, play: &mut Play<'_>) -> Result<(), Error> {
        let KeyPress { key, shift, command, .. } = press;
        let direction = match key {
            Key::Left => [-1.0, 0.0],
            Key::Right => [1.0, 0.0],
            Key::Down => [0.0, -1.0],
            Key::Up => [0.0, 1.0],
            Key::Escape => return self.cancel(play),
            // Anything else in the middle of a drag would change what is being dragged.
            _ if self.drag.is_some() && key != Key::Delete => return Ok(()),
            _ if command => return Ok(()),
            _ => return self.command(key, shift, play),
        };
        let stride = self.board.size().x() / if shift { 640.0 } else { 64.0 };
        self.nudge(Point::new(direction) * stride, play)
    }

    fn command(&mut self, key: Key, shift: bool, play: &mut Play<'_>) -> Result<(), Error> {
        let was_drawing = std::mem::take(&mut self.is_drawing);
        self.begin_gesture();
        match (key, self.selected) {
            (Key::Delete, selected) => {
                selected.or(self.hovered()).map_or(Ok(()), |handle| self.remove(handle, play))
            }
            (Key::Enter, None) => {
                self.cursor = Some(self.cursor());
                self.is_drawing = !was_drawing;
                Ok(())
            }
            (Key::Enter, Some(_)) => self.put_down(play),
            (Key::Tab, _) => self.select(self.next_thing(shift), play),
            (Key::Space, Some(Handle::Line(line))) => self.select(Some(Handle::End(line, 0)), play),
            (Key::Space, Some(Handle::End(line, end))) => {
                let next = Handle::End(line, end + 1);
                let next = self.board.points(next).map_or(Handle::Line(line), |_| next);
                self.select(Some(next), play)
            }
            (Key::Char('s'), None) if self.cursor.is_some() => self.add_source(self.cursor(), play),
            (Key::Char(letter), _) => {
                let knob = Knob::ALL.into_iter().find(|knob| knob.label().1 == letter);
                knob.map_or(Ok(()), |knob| self.work(knob, !shift, play))
            }
            _ => Ok(()),
        }
    }

    fn cursor(&self) -> Point {
        self.cursor.unwrap_or((self.board.min + self.board.max) / 2.0)
    }

    fn nudge(&mut self, by: Point, play: &mut Play<'_>) -> Result<(), Error> {
        if self.drag.is_some() {
            return Ok(());
        }
        if !self.is_nudging {
            self.begin_gesture();
            self.is_nudging = true;
        }
        let cursor = self.cursor();
        match self.selected {
            Some(handle) => {
                let origin = self.board.points(handle).unwrap_or_default().to_vec();
                self.shift((handle, &origin), by, play)?;
            }
            // A fine stride is shorter than the shortest line, so the first is a whole one.
            None if self.is_drawing => {
                let end = cursor + by.direction() * (self.board.size().x() / 64.0);
                self.add_line([cursor, end], play)?;
            }
            None => self.cursor = Some(self.board.snap(cursor + by)),
        }
        Ok(())
    }

    /// Selects nothing, and leaves the cursor where the selection was.
    fn put_down(&mut self, play: &mut Play<'_>) -> Result<(), Error> {
        self.cursor = self.selected.and_then(|handle| self.board.center(handle)).or(self.cursor);
        self.begin_gesture();
        self.let_go();
        self.select(None, play)
    }

    fn cancel(&mut self, play: &mut Play<'_>) -> Result<(), Error> {
        if self.is_drawing || self.drag.is_some() {
            self.give_up(play)
        } else {
            self.put_down(play)
        }
    }

    /// The source or line after the selected one, or before it.
    fn next_thing(&self, is_backward: bool) -> Option<Handle> {
        let sources = (0..self.board.sources.len()).map(Handle::Source);
        let lines = self.board.lines.iter().map(|line| Handle::Line(line.index));
        let mut things: Vec<Handle> = sources.chain(lines).collect();
        if is_backward {
            things.reverse();
        }
        let whole = self.selected.map(|handle| handle.line().map_or(handle, Handle::Line));
        let place = things.iter().position(|&thing| Some(thing) == whole);
        things.get(place.map_or(0, |place| place + 1)).copied()
    }
}
