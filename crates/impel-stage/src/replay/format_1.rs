//! The migration of Soundrop's replays from format 1.
//!
//! In that format a press under the board worked a strip of controls, and Z and Y went through
//! a history of the toy's own. Today a control is a key, and undoing is an edit. So each entry is
//! translated as it falls due. Everything else in format 1 means the same in format 2.

use impel::Vector;

use super::Due;
use crate::{Action, Gesture, History, Input, Key, KeyPress, Pointer, Stage};

/// Each cell of the strip, in order: its key, its width, and its row when there were three.
const CELLS: [(char, f32, usize); 9] = [
    ('g', 2.0, 0),
    ('d', 2.0, 0),
    ('b', 2.0, 0),
    ('k', 2.0, 1),
    ('i', 2.0, 1),
    ('s', 1.0, 2),
    ('c', 1.0, 2),
    ('z', 1.0, 2),
    ('y', 1.0, 2),
];
/// The strip had three rows of this height, in points, in a canvas narrower than [`NARROW`].
const ROW: f32 = 44.0;
const NARROW: f32 = 640.0;
/// Edits from the inspector that were closer than this, in seconds, were undone together.
const SAME_DRAG: f64 = 0.5;

#[derive(Clone)]
pub(super) struct OldSoundrop {
    history: History,
    canvas: Option<[u32; 2]>,
    last_edit: f64,
    is_pressed: bool,
}

impl OldSoundrop {
    pub fn new(text: &str) -> Self {
        Self { history: History::new(text), canvas: None, last_edit: 0.0, is_pressed: false }
    }

    /// What `stage` must do today, in order, for what was `due` then.
    pub fn translate(&mut self, due: Due, stage: &Stage) -> Vec<Due> {
        self.history.record(stage.source().text(), stage.gesture());
        match due {
            Due::Edit(ref text) => {
                if stage.time() - std::mem::replace(&mut self.last_edit, stage.time()) >= SAME_DRAG
                {
                    self.history.settle();
                }
                self.history.record(text, Gesture::Host);
                vec![due]
            }
            // The board did not follow the canvas.
            Due::Input(Input::Resize(size)) => {
                self.canvas = Some(size);
                Vec::new()
            }
            Due::Input(Input::Key(press)) if press.down && !self.is_pressed => {
                self.press(press).into_iter().collect()
            }
            Due::Input(Input::Pointer(pointer)) => {
                let Some(press) = self.cell(pointer, stage) else {
                    self.is_pressed |= pointer.action == Action::Press;
                    self.is_pressed &= pointer.action != Action::Release;
                    return vec![due];
                };
                let beside = Due::Input(Input::Pointer(Pointer { reach: 0.0, ..pointer }));
                let key = Some(press).filter(|_| pointer.action == Action::Press);
                [beside].into_iter().chain(key.and_then(|key| self.press(key))).collect()
            }
            _ => vec![due],
        }
    }

    fn press(&mut self, press: KeyPress) -> Option<Due> {
        let before = self.history.text().clone();
        match press.key {
            Key::Char('z') if !press.shift => self.history.undo(),
            Key::Char('z' | 'y') => self.history.redo(),
            _ => return Some(Due::Input(Input::Key(press))),
        }
        let after = self.history.text();
        (*after != before).then(|| Due::Edit(after.to_string()))
    }

    /// The key that does what a press on the strip did.
    fn cell(&self, pointer: Pointer, stage: &Stage) -> Option<KeyPress> {
        let controls = stage.controls();
        if controls.is_empty() || !matches!(pointer.action, Action::Press | Action::DoubleClick) {
            return None;
        }
        let [min, max] = stage.toy_frame()?.map(Vector::from);
        let board = max - min;
        let canvas = self.canvas.map(|size| size.map(|side| side.max(1) as f32));
        let wrapped = canvas.filter(|[width, height]| {
            *width < NARROW && height - width * board.y() / board.x() >= 3.0 * ROW
        });
        let row_height = wrapped.map_or(board.x() / 20.0, |[width, _]| ROW * board.x() / width);
        let row = ((min.y() - pointer.at[1]) / row_height).floor();

        let is_shown =
            |key| "zy".contains(key) || controls.iter().any(|it| it.key == Key::Char(key));
        let cells = CELLS.into_iter().filter(|&(key, _, own_row)| {
            is_shown(key) && row == if wrapped.is_some() { own_row as f32 } else { 0.0 }
        });
        let total: f32 = cells.clone().map(|(_, width, _)| width).sum();
        let mut across = (pointer.at[0] - min.x()) / board.x() * total;
        for (key, width, _) in cells {
            if (0.0..width).contains(&across) {
                // The left third of a setting turned it down.
                let shift = width > 1.0 && across <= width / 3.0;
                return Some(KeyPress { key: Key::Char(key), down: true, shift, command: false });
            }
            across -= width;
        }
        None
    }
}
