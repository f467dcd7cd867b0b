//! What a toy offers its player. The host lays it out, to suit the screen.

use crate::Key;

/// A button beside a toy. It presses a key, so a replay and the keyboard need nothing more.
#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    /// What it is called.
    pub name: String,
    /// The key that it presses.
    pub key: Key,
    /// The value of a setting, which the key turns up, and with Shift down.
    pub value: Option<String>,
    /// Whether a switch is on.
    pub is_on: Option<bool>,
}

impl Control {
    pub(super) fn button(name: &str, key: char) -> Self {
        Self { name: name.to_owned(), key: Key::Char(key), value: None, is_on: None }
    }

    pub(super) fn switch(name: &str, key: char, is_on: bool) -> Self {
        Self { is_on: Some(is_on), ..Self::button(name, key) }
    }

    pub(super) fn setting(name: &str, key: char, value: &str) -> Self {
        Self { value: Some(value.to_owned()), ..Self::button(name, key) }
    }
}

/// A key or a gesture, and what it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hint {
    /// The key or gesture.
    pub how: &'static str,
    /// What it does.
    pub what: &'static str,
    /// Whether it is for a touch screen, and not for a mouse and keyboard.
    pub is_touch: bool,
}

impl Hint {
    /// One for a mouse and keyboard.
    pub const fn desk(how: &'static str, what: &'static str) -> Self {
        Self { how, what, is_touch: false }
    }

    /// One for a touch screen.
    pub const fn touch(how: &'static str, what: &'static str) -> Self {
        Self { how, what, is_touch: true }
    }
}
