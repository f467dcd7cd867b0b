//! What a person can do to a running scene.
//!
//! Places are in the world's units, so input means the same under any camera.

use impel::BodyId;

/// One thing that a person did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// The pointer, for a toy or for rules.
    Pointer(Pointer),
    /// A key, for the same.
    Key(KeyPress),
    /// The canvas has this width and height, in points.
    Resize([u32; 2]),
    /// A body is grabbed, or follows the pointer. Send it again whenever the pointer moves.
    Hold {
        /// The body.
        body: BodyId,
        /// Where it is to go in the next step. In 2D the third part is ignored.
        at: [f32; 3],
    },
    /// A held body is let go, and keeps the speed of the hand.
    LetGo {
        /// The body.
        body: BodyId,
    },
    /// A body is put somewhere at once, as when it is dragged during a pause.
    Place {
        /// The body.
        body: BodyId,
        /// Its new position.
        at: [f32; 3],
    },
}

/// What the pointer did, and where.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer {
    /// What it did.
    pub action: Action,
    /// Where it is.
    pub at: [f32; 2],
    /// How near it must be to a thing to pick it.
    pub reach: f32,
    /// 0 for the mouse. Fingers count from 1, and each keeps its number until it lifts.
    pub finger: u8,
}

impl Pointer {
    /// Whether it is the mouse, or the first of the fingers that are down.
    pub(crate) fn is_first(&self) -> bool {
        self.finger <= 1
    }
}

/// What a pointer can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// It moved, with its button up or down.
    Move,
    /// Its button went down.
    Press,
    /// Its button came up.
    Release,
    /// Its button was clicked twice. The presses and releases are sent as well.
    DoubleClick,
    /// It left the canvas.
    Leave,
}

/// A key going down or coming up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyPress {
    /// The key.
    pub key: Key,
    /// True when it goes down or repeats.
    pub down: bool,
    /// Whether Shift is held.
    pub shift: bool,
    /// Whether Ctrl (Command on a Mac) is held.
    pub command: bool,
}

/// A key that a toy or a rule may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// A digit, a sign or a letter in lower case.
    Char(char),
    /// The space bar.
    Space,
    /// Enter or Return.
    Enter,
    /// Tab.
    Tab,
    /// Escape.
    Escape,
    /// Delete or Backspace.
    Delete,
    /// The up arrow.
    Up,
    /// The down arrow.
    Down,
    /// The left arrow.
    Left,
    /// The right arrow.
    Right,
}

/// What rules and replays call the keys that are no character. It is part of both formats.
const KEYS: [(&str, Key); 9] = [
    ("space", Key::Space),
    ("enter", Key::Enter),
    ("tab", Key::Tab),
    ("escape", Key::Escape),
    ("delete", Key::Delete),
    ("up", Key::Up),
    ("down", Key::Down),
    ("left", Key::Left),
    ("right", Key::Right),
];

impl Key {
    /// The key that a rule or a replay calls so.
    pub fn named(name: &str) -> Option<Self> {
        let known = KEYS.iter().find(|(known, _)| *known == name);
        known.map(|(_, key)| *key).or(name.parse().ok().map(Self::Char))
    }

    /// What they call it.
    pub(crate) fn name(self) -> String {
        match self {
            Self::Char(letter) => letter.into(),
            named => KEYS.iter().filter(|(_, key)| *key == named).map(|(name, _)| *name).collect(),
        }
    }
}

impl Input {
    /// `key` goes down, with no modifier.
    pub fn key_down(key: Key) -> Self {
        Self::Key(KeyPress { key, down: true, shift: false, command: false })
    }

    /// `key` comes up.
    pub fn key_up(key: Key) -> Self {
        Self::Key(KeyPress { key, down: false, shift: false, command: false })
    }

    /// The mouse does `action` at a place, and picks what is within `reach` of it.
    pub fn pointer(action: Action, at: [f32; 2], reach: f32) -> Self {
        Self::Pointer(Pointer { action, at, reach, finger: 0 })
    }

    /// Whether every number in it is one that a world can hold.
    pub(crate) fn is_sane(&self) -> bool {
        let sane = |numbers: &[f32]| numbers.iter().all(|number| number.abs() <= 1e15);
        match self {
            Self::Pointer(Pointer { at: [x, y], reach, .. }) => sane(&[*x, *y, *reach]),
            Self::Hold { at, .. } | Self::Place { at, .. } => sane(at),
            Self::Key(_) | Self::Resize(_) | Self::LetGo { .. } => true,
        }
    }
}
