//! Ways to say which bodies are meant.

use crate::BodyId;
use std::fmt;

use crate::Result;
use crate::params::{Kind, ParamType, Value};

/// A body, by id or by name. In a [`Selection`], a name may be a group's.
///
/// ```
/// use impel::{Body, BodyKey, World2};
///
/// let mut world = World2::new();
/// let id = world.add_body(Body::new().name("ball"))?;
/// for key in [BodyKey::from(id), BodyKey::from("ball")] {
///     assert_eq!(world.body(key).map(|ball| ball.id()), Some(id));
/// }
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum BodyKey {
    /// By id.
    Id(BodyId),
    /// By name.
    Name(String),
}

impl From<BodyId> for BodyKey {
    fn from(id: BodyId) -> Self {
        Self::Id(id)
    }
}

impl From<&str> for BodyKey {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
    }
}

impl From<String> for BodyKey {
    fn from(name: String) -> Self {
        Self::Name(name)
    }
}

impl fmt::Display for BodyKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => id.fmt(f),
            Self::Name(name) => write!(f, "`{name}`"),
        }
    }
}

impl ParamType for BodyKey {
    fn kind() -> Kind {
        Kind::Body
    }

    fn read(value: &Value) -> Result<Self> {
        match value {
            Value::Text(name) => Ok(name.as_str().into()),
            Value::Integer(_) => u64::read(value).map(|number| BodyId(number).into()),
            _ => Err(value.mismatch("a name in quotes, or a body's id")),
        }
    }

    fn write(&self) -> Option<Value> {
        match self {
            Self::Id(id) => id.0.write(),
            Self::Name(name) => name.write(),
        }
    }
}

/// Some bodies: a group, a body, or a list of them. Bodies that join a group later are included.
///
/// ```
/// use impel::Selection;
///
/// let hunters = Selection::from("hunters");
/// let everyone = Selection::from(["hunters", "prey"]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection(Vec<BodyKey>);

impl Selection {
    /// The groups and bodies that it names.
    pub fn keys(&self) -> &[BodyKey] {
        &self.0
    }
}

impl<K: Into<BodyKey>> From<K> for Selection {
    fn from(key: K) -> Self {
        Self(vec![key.into()])
    }
}

impl<K: Into<BodyKey>, const N: usize> From<[K; N]> for Selection {
    fn from(keys: [K; N]) -> Self {
        keys.into_iter().collect()
    }
}

impl<K: Into<BodyKey>> FromIterator<K> for Selection {
    fn from_iter<I: IntoIterator<Item = K>>(keys: I) -> Self {
        Self(keys.into_iter().map(Into::into).collect())
    }
}

impl ParamType for Selection {
    fn kind() -> Kind {
        Kind::Selection
    }

    fn read(value: &Value) -> Result<Self> {
        match value {
            Value::List(_) => Vec::read(value).map(Self),
            _ => BodyKey::read(value).map(Self::from),
        }
    }

    fn write(&self) -> Option<Value> {
        if let [only] = &self.0[..] { only.write() } else { self.0.write() }
    }
}
