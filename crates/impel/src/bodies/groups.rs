//! Named groups of bodies.

use std::collections::BTreeMap;

use super::Runs;
use crate::params::{Interval, Kind, ParamType, Value};
use crate::{Error, Result};

/// The groups that a body belongs to: one name, or a list.
///
/// ```
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let fox = world.add_body(Body::new().group(["hunters", "mammals"]))?;
/// assert_eq!(world.body(fox).unwrap().groups(), ["hunters", "mammals"]);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Groups(pub(crate) Vec<String>);

impl From<&str> for Groups {
    fn from(name: &str) -> Self {
        name.to_owned().into()
    }
}

impl From<String> for Groups {
    fn from(name: String) -> Self {
        Self(vec![name])
    }
}

impl<S: Into<String>, const N: usize> From<[S; N]> for Groups {
    fn from(names: [S; N]) -> Self {
        names.into_iter().collect()
    }
}

impl<S: Into<String>> FromIterator<S> for Groups {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        Self(names.into_iter().map(Into::into).collect())
    }
}

impl ParamType for Groups {
    fn kind() -> Kind {
        Kind::OneOf(vec![Kind::Text, Vec::<String>::kind()])
    }

    fn read(value: &Value) -> Result<Self> {
        match value {
            Value::List(_) => Vec::read(value).map(Self),
            _ => String::read(value).map(Self::from),
        }
    }

    fn write(&self) -> Option<Value> {
        if let [only] = &self.0[..] { only.write() } else { self.0.write() }
    }

    fn check(&self, _: Interval) -> Result<()> {
        if self.0.iter().any(String::is_empty) {
            return Err(Error::invalid("a group's name must not be empty"));
        }
        Ok(())
    }
}

/// Every group, and every list of groups that some body has had. A body stores only its list's number.
#[derive(Clone, Debug, Default)]
pub(crate) struct GroupTable {
    lists: Vec<Vec<String>>,
    /// The bodies that have each list.
    pub(super) rows: Vec<Runs>,
    list_numbers: BTreeMap<Vec<String>, u32>,
    /// For each group, the lists that have it.
    lists_with: BTreeMap<String, Vec<u32>>,
}

impl GroupTable {
    /// The number of a list, which is added if it is new.
    pub fn intern(&mut self, groups: Option<&Groups>) -> u32 {
        let list = groups.map_or(&[][..], |groups| &groups.0);
        if let Some(&number) = self.list_numbers.get(list) {
            return number;
        }
        let number = self.lists.len() as u32;
        for name in list {
            self.lists_with.entry(name.clone()).or_default().push(number);
        }
        self.lists.push(list.to_vec());
        self.rows.push(Runs::default());
        self.list_numbers.insert(list.to_vec(), number);
        number
    }

    pub fn list_count(&self) -> usize {
        self.lists.len()
    }

    pub fn list(&self, number: u32) -> &[String] {
        &self.lists[number as usize]
    }

    pub fn rows(&self, list: u32) -> &Runs {
        &self.rows[list as usize]
    }

    pub fn lists_with(&self, group: &str) -> Option<&[u32]> {
        self.lists_with.get(group).map(Vec::as_slice)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.lists_with.keys().map(String::as_str)
    }
}
