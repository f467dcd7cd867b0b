//! Drawing, dragging and removing with a mouse or a finger.

use impel_scene::Error;

use super::board::Handle;
use super::{Point, Soundrop};
use crate::toys::Play;
use crate::{Action, Pointer};

/// What the pointer is doing while its button is down.
#[derive(Clone)]
pub(super) enum Drag {
    /// It went down on nothing, and a line begins there once it has moved far enough.
    Pressed(Point),
    Dragging {
        handle: Handle,
        /// Where the pointer took hold, and where the handle's points were then.
        grip: Point,
        origin: Vec<Point>,
    },
}

impl Soundrop {
    pub(super) fn point(&mut self, pointer: Pointer, play: &mut Play<'_>) -> Result<(), Error> {
        let (at, reach) = (Point::new(pointer.at), pointer.reach);
        self.hover = Some((at, reach)).filter(|_| pointer.action != Action::Leave);
        match pointer.action {
            Action::Press => self.take_hold(at, reach, play),
            Action::Move => self.follow(at, reach, play),
            Action::Release => {
                let dragged = self.follow(at, reach, play);
                self.drag = None;
                dragged
            }
            Action::DoubleClick => {
                self.board.pick(at, reach).map_or(Ok(()), |handle| self.remove(handle, play))
            }
            Action::Leave => Ok(()),
        }
    }

    /// What a press would take hold of.
    pub(super) fn hovered(&self) -> Option<Handle> {
        let (at, reach) = self.hover.filter(|_| self.drag.is_none())?;
        self.board.pick(at, reach)
    }

    fn take_hold(&mut self, at: Point, reach: f32, play: &mut Play<'_>) -> Result<(), Error> {
        (self.drag, self.cursor, self.is_drawing) = (None, None, false);
        self.begin_gesture();
        let picked = self.board.pick(at, reach);
        if picked.is_none() && !self.board.contains(at) {
            return Ok(());
        }
        self.drag = match picked {
            Some(handle) => self.grip(handle, at),
            None => Some(Drag::Pressed(at)),
        };
        self.select(picked, play)
    }

    fn grip(&self, handle: Handle, grip: Point) -> Option<Drag> {
        Some(Drag::Dragging { handle, grip, origin: self.board.points(handle)?.to_vec() })
    }

    fn follow(&mut self, at: Point, reach: f32, play: &mut Play<'_>) -> Result<(), Error> {
        match self.drag.clone() {
            // The line is a wall from its first moment, so balls bounce off it as it is drawn.
            Some(Drag::Pressed(from)) if (at - from).length() > reach => {
                if let Some(end) = self.add_line([from, at], play)? {
                    self.drag = self.grip(end, self.board.snap(at));
                }
                Ok(())
            }
            // A click that wobbles moves nothing.
            Some(Drag::Dragging { handle, grip, origin })
                if self.unchanged.is_some() || (at - grip).length() > reach / 3.0 =>
            {
                self.shift((handle, &origin), at - grip, play)
            }
            _ => Ok(()),
        }
    }
}
