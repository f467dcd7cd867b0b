//! One thing that a replay records, and its spelling in JSON.

use impel::BodyId;
use serde_json::{Value, json};

use crate::{Action, Input, Key, KeyPress, Pointer};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Entry {
    Input(Input),
    /// A change to the text of the last edit, or else of the scene.
    Edit(Splice),
    /// The state of the world at this point.
    Hash(u64),
}

/// A change to a text: `remove` bytes at `at` give way to `insert`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Splice {
    at: usize,
    remove: usize,
    insert: String,
}

impl Splice {
    pub fn between(old: &str, new: &str) -> Self {
        fn shared(pairs: impl Iterator<Item = (char, char)>) -> usize {
            pairs.take_while(|(a, b)| a == b).map(|(letter, _)| letter.len_utf8()).sum()
        }
        let at = shared(old.chars().zip(new.chars()));
        let end = shared(old[at..].chars().rev().zip(new[at..].chars().rev()));
        Self { at, remove: old.len() - end - at, insert: new[at..new.len() - end].to_owned() }
    }

    /// The changed text, unless the change does not fit `old`.
    pub fn apply(&self, old: &str) -> Option<String> {
        let after = old.get(self.at.checked_add(self.remove)?..)?;
        Some([old.get(..self.at)?, &self.insert, after].concat())
    }
}

const ACTIONS: [(&str, Action); 5] = [
    ("move", Action::Move),
    ("press", Action::Press),
    ("release", Action::Release),
    ("double_click", Action::DoubleClick),
    ("leave", Action::Leave),
];

fn name_of<T: PartialEq>(names: &[(&'static str, T)], wanted: T) -> Option<&'static str> {
    names.iter().find(|(_, value)| *value == wanted).map(|(name, _)| *name)
}

fn named<T: Copy>(names: &[(&str, T)], wanted: &str) -> Option<T> {
    names.iter().find(|(name, _)| *name == wanted).map(|(_, value)| *value)
}

/// The shortest number that reads back to the same `f32`.
fn brief(number: f32) -> Value {
    impel::params::Value::from(number).as_number().into()
}

impl Entry {
    pub fn write(&self, step: u64) -> Value {
        let moved = |kind: &str, body: BodyId, at: [f32; 3]| {
            let (body, at) = (body.number(), at.map(brief));
            json!({ "step": step, "kind": kind, "body": body, "at": at })
        };
        match *self {
            Self::Hash(hash) => {
                json!({ "step": step, "kind": "hash", "hash": format!("{hash:016x}") })
            }
            Self::Edit(Splice { at, remove, ref insert }) => {
                json!({ "step": step, "kind": "edit", "at": at, "remove": remove, "insert": insert })
            }
            Self::Input(Input::Pointer(Pointer { action, at, reach, finger })) => json!({
                "step": step, "kind": "pointer", "action": name_of(&ACTIONS, action),
                "at": at.map(brief), "reach": brief(reach), "finger": finger,
            }),
            Self::Input(Input::Key(KeyPress { key, down, shift, command })) => {
                json!({
                    "step": step, "kind": "key", "key": key.name(),
                    "down": down, "shift": shift, "command": command,
                })
            }
            Self::Input(Input::Resize(size)) => {
                json!({ "step": step, "kind": "resize", "size": size })
            }
            Self::Input(Input::Hold { body, at }) => moved("hold", body, at),
            Self::Input(Input::Place { body, at }) => moved("place", body, at),
            Self::Input(Input::LetGo { body }) => {
                json!({ "step": step, "kind": "let_go", "body": body.number() })
            }
        }
    }

    pub fn read(line: Fields<'_>) -> Result<Self, String> {
        let body = || line.whole("body").map(BodyId::from_number);
        let input = match line.text("kind")? {
            "hash" => {
                let hash = |value: &Value| u64::from_str_radix(value.as_str()?, 16).ok();
                return line.get("hash", "hexadecimal digits in quotes", hash).map(Self::Hash);
            }
            "edit" => {
                let (at, remove) = (line.whole("at")?, line.whole("remove")?);
                return Ok(Self::Edit(Splice { at, remove, insert: line.text("insert")?.into() }));
            }
            "pointer" => Input::Pointer(Pointer {
                action: line.get(
                    "action",
                    "move, press, release, double_click or leave",
                    |value| named(&ACTIONS, value.as_str()?),
                )?,
                at: line.get("at", "a list of 2 numbers", |value| list(value, number))?,
                reach: line.get("reach", "a number", number)?,
                finger: line.0.get("finger").map_or(Ok(0), |_| line.whole("finger"))?,
            }),
            "key" => Input::Key(KeyPress {
                key: line.get("key", "one character, or the name of a key", |value| {
                    Key::named(value.as_str()?)
                })?,
                down: line.flag("down")?,
                shift: line.flag("shift")?,
                command: line.flag("command")?,
            }),
            "resize" => Input::Resize(line.get("size", "a list of 2 whole numbers", |value| {
                list(value, |side| side.as_u64()?.try_into().ok())
            })?),
            "hold" => Input::Hold { body: body()?, at: line.place()? },
            "place" => Input::Place { body: body()?, at: line.place()? },
            "let_go" => Input::LetGo { body: body()? },
            other => return Err(format!("`{other}` is not a kind of line that a replay holds")),
        };
        Ok(Self::Input(input))
    }
}

fn number(value: &Value) -> Option<f32> {
    Some(value.as_f64()? as f32).filter(|number| number.abs() <= 1e15)
}

fn list<T, const N: usize>(value: &Value, item: impl Fn(&Value) -> Option<T>) -> Option<[T; N]> {
    value.as_array()?.iter().map(item).collect::<Option<Vec<T>>>()?.try_into().ok()
}

/// One line of a replay, whose fields are read with errors that say what was wanted.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'a>(pub &'a Value);

impl<'a> Fields<'a> {
    fn get<T>(
        self,
        key: &str,
        wanted: &str,
        read: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<T, String> {
        let value = self.0.get(key).ok_or_else(|| format!("`{key}` is missing"))?;
        read(value).ok_or_else(|| format!("`{key}` must be {wanted}"))
    }

    pub fn text(self, key: &str) -> Result<&'a str, String> {
        self.get(key, "text in quotes", Value::as_str)
    }

    pub fn whole<T: TryFrom<u64>>(self, key: &str) -> Result<T, String> {
        self.get(key, "a whole number, 0 or more", |value| value.as_u64()?.try_into().ok())
    }

    /// A flag that is absent is false.
    fn flag(self, key: &str) -> Result<bool, String> {
        self.0.get(key).map_or(Ok(false), |_| self.get(key, "true or false", Value::as_bool))
    }

    fn place(self) -> Result<[f32; 3], String> {
        self.get("at", "a list of 3 numbers", |value| list(value, number))
    }
}
