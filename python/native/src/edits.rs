//! Changes: by path, to one thing in the world, and by input.

use impel_scene::internal::{self, PathEdit};
use impel_scene::{Files, Pointing, Update};
use impel_stage::{Action, Input, Key, Stage};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::convert::{Data, choice, signed};
use crate::engine::{Engine, Held};
use crate::error::Result;
use crate::source::{Contents, with_contents};

#[pymethods]
impl Engine {
    fn get(&self, py: Python<'_>, path: &str) -> Result<Option<Data>> {
        self.with(py, |held| Ok(held.stage.scene().get(path).cloned().map(Data)))
    }

    fn entries(&self, py: Python<'_>, list: &str) -> Result<Vec<String>> {
        self.with(py, |held| Ok(held.stage.scene().entries(list)))
    }

    /// Sets or removes the value at `path`, which may name the new `files`.
    fn set(
        &self,
        py: Python<'_>,
        path: &str,
        value: Option<Data>,
        files: Contents,
        may_restart: bool,
    ) -> Result<()> {
        let edit = value.map_or(PathEdit::Remove, |value| PathEdit::Set(value.0));
        self.with(py, |held| held.edit(path, &edit, files, may_restart))
    }

    /// Adds an entry to a list, and gives its path.
    fn add(
        &self,
        py: Python<'_>,
        list: &str,
        entry: Data,
        files: Contents,
        may_restart: bool,
    ) -> Result<String> {
        self.detached(py, |held| {
            held.edit(list, &PathEdit::Add(entry.0), files, may_restart)?;
            Ok(held.stage.scene().entries(list).pop().unwrap_or_default())
        })
    }

    /// Adds what a `[[spawn]]` makes, and gives its ids and any warnings. Nothing will read its `files`
    /// again, so they are not kept.
    fn spawn<'py>(
        &self,
        py: Python<'py>,
        table: Data,
        files: Contents,
    ) -> Result<(Bound<'py, PyArray1<i64>>, Vec<String>)> {
        let (ids, warnings) = self.detached(py, |held| {
            held.change(|scene| {
                let known = internal::file_warnings(scene).len();
                let own = internal::files(scene).clone();
                internal::set_files(scene, with_contents(own.clone(), files));
                let spawned = scene.spawn(&table.0);
                internal::set_files(scene, own);
                let warnings = internal::file_warnings(scene)[known..].iter();
                Ok((spawned?, warnings.map(ToString::to_string).collect()))
            })
        })?;
        Ok((signed(ids).into_pyarray(py), warnings))
    }

    fn add_entry(&self, py: Python<'_>, list: &str, table: Data) -> Result<u64> {
        self.change(py, |world| world.add(list, &table.0))
    }

    fn describe(&self, py: Python<'_>, list: &str, key: Data) -> Result<Option<Data>> {
        self.ask(py, |world| Ok(world.describe(list, &key.0)?.map(Data)))
    }

    /// Changes some `keys` of a thing. One that `table` lacks goes back to its default.
    fn edit_entry(
        &self,
        py: Python<'_>,
        list: &str,
        key: Data,
        keys: Vec<String>,
        table: Data,
    ) -> Result<()> {
        let changes: Vec<_> = keys.iter().map(|key| (key.as_str(), table.0.get(key))).collect();
        self.change(py, |world| world.edit(list, &key.0, &changes))
    }

    fn remove_entry(&self, py: Python<'_>, list: &str, key: Data) -> Result<()> {
        self.change(py, |world| world.remove(list, &key.0))
    }

    fn push(&self, py: Python<'_>, key: Data, how: &str, vector: Data) -> Result<()> {
        self.change(py, |world| world.push(&key.0, choice(how)?, &vector.0))
    }

    fn set_value(&self, py: Python<'_>, name: &str, number: Data) -> Result<()> {
        self.change(py, |world| world.set_value(name, number.read(name)?))
    }

    fn key(&self, py: Python<'_>, name: &str, is_down: bool) -> Result<()> {
        let press = if is_down { Input::key_down } else { Input::key_up };
        let key = Key::named(&internal::key_name(name));
        self.with(py, |held| match key.filter(|_| held.stage.is_toy()) {
            Some(key) => held.play(press(key)),
            None => held.change(|scene| scene.key(name, is_down)),
        })
    }

    fn pointer(&self, py: Python<'_>, action: &str, at: [f32; 2], reach: f32) -> Result<()> {
        let pointing: Pointing = choice(action)?;
        let action = match pointing {
            Pointing::Press => Action::Press,
            Pointing::Release => Action::Release,
            _ => Action::Move,
        };
        self.with(py, |held| match held.stage.is_toy() {
            true => held.play(Input::pointer(action, at, reach)),
            false => held.change(|scene| scene.pointer(pointing, at, reach)),
        })
    }
}

impl Held {
    fn edit(
        &mut self,
        path: &str,
        edit: &PathEdit,
        files: Contents,
        may_restart: bool,
    ) -> Result<()> {
        if files.is_empty() {
            return self.edit_or_restart(path, edit, may_restart);
        }
        let own = internal::files(self.stage.scene()).clone();
        self.set_files(with_contents(own.clone(), files))?;
        self.edit_or_restart(path, edit, may_restart)
            .or_else(|error| self.set_files(own).and(Err(error)))
    }

    fn edit_or_restart(&mut self, path: &str, edit: &PathEdit, may_restart: bool) -> Result<()> {
        if self.stage.edit_path(path, edit)? == Update::Applied {
            return Ok(());
        }
        if !may_restart {
            return Err(PathEdit::needs_restart(path, "restart=True").into());
        }
        *self = Self::new(Stage::new(&edit.written_into(path, self.stage.source())?)?);
        Ok(())
    }

    fn set_files(&mut self, files: Files) -> Result<()> {
        Ok(self.stage.change(|scene| {
            internal::set_files(scene, files);
            Ok(())
        })?)
    }

    /// Gives input to the toy, and to the rules.
    fn play(&mut self, input: Input) -> Result<()> {
        self.is_as_written = false;
        Ok(self.stage.send(input)?)
    }
}
