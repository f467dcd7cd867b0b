//! Advice about values that are legal but will misbehave.

use std::fmt;

use crate::{BodyId, ForceId, SpringId, WallId};

/// A value that is legal but will misbehave. See [`World::warnings`](crate::World::warnings).
///
/// ```
/// use impel::{Body, Subject, World2};
///
/// let mut world = World2::new();
/// let ball = world.add_body(Body::new().restitution(1.5))?;
/// let warning = &world.warnings()[0];
/// assert_eq!((warning.subject, warning.key), (Subject::Body(ball), "restitution"));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Warning {
    /// What has the value.
    pub subject: Subject,
    /// The value's key; empty if no one key is at fault.
    pub key: &'static str,
    /// What will go wrong.
    pub message: String,
    /// What to do about it.
    pub help: String,
}

/// What a [`Warning`] is about.
///
/// [`Warning`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// The world's settings.
    World,
    /// A body.
    Body(BodyId),
    /// A spring.
    Spring(SpringId),
    /// A force.
    Force(ForceId),
    /// A wall.
    Wall(WallId),
}

impl Warning {
    /// A warning about `key`. For a force's warnings, the world fills in the subject.
    pub fn new(key: &'static str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { subject: Subject::World, key, message: message.into(), help: help.into() }
    }

    pub(crate) fn about(self, subject: Subject) -> Self {
        Self { subject, ..self }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.message, self.help)
    }
}
