//! Checks that the names in some parameters refer to something, so that a typo is an error and not
//! a force that silently does nothing.

use std::borrow::Cow;

use super::World;
use crate::math::sort_by;
use crate::params::{Kind, Param, ParamType, Value};
use crate::{BodyKey, Error, ErrorKind, Result, Selection, Target};

impl<const D: usize> World<D> {
    /// Lets forces and walls refer to a group or body that does not exist yet.
    ///
    /// ```
    /// use impel::{Force, World2, forces::Gravity};
    ///
    /// let mut world = World2::new();
    /// world.declare("sparks");
    /// world.add_force(Gravity::new([0.0, -9.81]).on("sparks"))?;
    /// # Ok::<(), impel::Error>(())
    /// ```
    pub fn declare(&mut self, key: impl Into<BodyKey>) {
        self.bodies.declared.insert(key.into());
    }

    /// Refuses a table of parameters that names an unknown body or group. Those that it does name
    /// stay known, so that it can still be edited and saved when they are gone.
    pub(crate) fn check_references(&mut self, declared: &[Param], table: &Value) -> Result<()> {
        let mut found = Vec::new();
        self.walk_table(declared, table, &mut found)?;
        self.bodies.declared.extend(found);
        Ok(())
    }

    fn walk_table(
        &self,
        declared: &[Param],
        table: &Value,
        found: &mut Vec<BodyKey>,
    ) -> Result<()> {
        declared.iter().try_for_each(|param| match table.get(param.name) {
            Some(value) => {
                self.walk(&param.kind, value, found).map_err(|error| error.at(param.name))
            }
            None => Ok(()),
        })
    }

    fn walk(&self, kind: &Kind, value: &Value, found: &mut Vec<BodyKey>) -> Result<()> {
        match kind.form_of(value) {
            Kind::Body => self.check_body(BodyKey::read(value)?, found),
            Kind::Selection => self.check_selection(&Selection::read(value)?, found),
            Kind::Target(_) => match Target::<D>::read(value)? {
                Target::Point(_) => Ok(()),
                Target::Body(key) if self.is_group(&key) => {
                    self.check_body(key, found).map_err(|error| {
                        error.with_help(format!(
                            "for its nearest member, write `{{ nearest = {value} }}`"
                        ))
                    })
                }
                Target::Body(key) => self.check_body(key, found),
                Target::Nearest(selection) => {
                    self.check_selection(&selection, found).map_err(|error| error.at("nearest"))
                }
            },
            Kind::Table(declared) => self.walk_table(declared, value, found),
            Kind::List(kind) => {
                (value.as_list().into_iter().flatten().enumerate()).try_for_each(|(index, item)| {
                    self.walk(kind, item, found).map_err(|error| error.at(index))
                })
            }
            _ => Ok(()),
        }
    }

    fn check_body(&self, key: BodyKey, found: &mut Vec<BodyKey>) -> Result<()> {
        self.require_body(&key).map(|()| found.push(key))
    }

    fn check_selection(&self, selection: &Selection, found: &mut Vec<BodyKey>) -> Result<()> {
        self.require_selection(selection).map(|()| found.extend_from_slice(selection.keys()))
    }

    /// Refuses a key that is not a body's, and has not been declared.
    pub(crate) fn require_body(&self, key: &BodyKey) -> Result<()> {
        if self.is_group(key) || !self.bodies.declared.contains(key) {
            self.bodies.require(key)?;
        }
        Ok(())
    }

    /// Refuses a key that is not a body's or a group's, and has not been declared.
    pub(crate) fn require_selection(&self, selection: &Selection) -> Result<()> {
        for key in selection.keys() {
            if !self.is_group(key)
                && !self.bodies.declared.contains(key)
                && self.bodies.find(key).is_none()
            {
                let BodyKey::Name(name) = key else { return Err(Error::stale(key)) };
                let declared = self.bodies.declared.iter().filter_map(|key| match key {
                    BodyKey::Name(name) => Some(name.as_str()),
                    BodyKey::Id(_) => None,
                });
                let known = self.groups().chain(declared).map(Cow::from);
                let mut known = Vec::from_iter(known.chain(self.bodies.names.examples()));
                sort_by(&mut known, Ord::cmp);
                known.dedup();
                let message = format!("no group or body is called {key}");
                return Err(Error::new(ErrorKind::NotFound, message).suggesting(name, known));
            }
        }
        Ok(())
    }

    fn is_group(&self, key: &BodyKey) -> bool {
        matches!(key, BodyKey::Name(name) if self.bodies.groups.lists_with(name).is_some())
    }
}
