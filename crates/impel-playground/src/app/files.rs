//! Opening, reloading and saving scenes, so that no work is lost.

use std::path::{Path, PathBuf};

use eframe::egui::{Context, ViewportCommand};
use impel_scene::{Error, Source};

use super::data::{Named, with_data};
use super::dialogs::{Dialog, Purpose};
use super::{Opening, Playground};
use crate::command::Command;

/// The file that a scene came from.
pub(super) struct SceneFile {
    pub path: PathBuf,
    /// What it held when it was last read or written.
    text: String,
    /// They apply to each reload, until saving writes them into the file.
    overrides: Vec<String>,
}

impl SceneFile {
    pub fn new(path: PathBuf, text: &str, overrides: &[String]) -> Self {
        Self { path, text: text.to_owned(), overrides: overrides.to_vec() }
    }
}

/// Where the user goes on leaving a scene.
#[derive(Clone, Debug)]
pub(super) enum Destination {
    New,
    Builtin(&'static str),
    /// A scene's file, and the data files that came with it.
    File(PathBuf, Vec<Named>),
    /// The same, where files have no paths.
    Picked(Source, Vec<Named>),
    /// One with no file of its own, as from a link.
    Scene(Source),
    Quit,
}

pub(super) fn builtin(name: &str) -> Result<Source, Error> {
    impel_stage::builtin(name).ok_or_else(|| Error::new(format!("no built-in scene `{name}`")))
}

impl Playground {
    /// Leaves the scene, after asking about any unsaved work.
    pub(super) fn leave(&mut self, destination: Destination, ctx: &Context) {
        self.text_editor.commit(&mut self.player);
        if self.player.is_unsaved() {
            self.dialog = Some(Dialog::Unsaved(destination));
        } else {
            self.go(destination, ctx);
        }
    }

    pub(super) fn go(&mut self, destination: Destination, ctx: &Context) {
        ctx.request_repaint();
        let mut given = Vec::new();
        let opening = match destination {
            Destination::New => Opening::empty(self.data.waiting_files()),
            Destination::Builtin(name) => {
                builtin(name).and_then(|source| Opening::scene(&source, None, &[]))
            }
            Destination::File(path, data) => self.host.read(&path).and_then(|source| {
                given = self.data.for_scene(&source, data);
                Opening::scene(&with_data(&source, &given), Some(path), &[])
            }),
            Destination::Picked(source, data) => {
                given = self.data.for_scene(&source, data);
                Opening::scene(&with_data(&source, &given), None, &[])
            }
            Destination::Scene(source) => Opening::scene(&source, None, &[]),
            Destination::Quit => {
                self.is_closing = true;
                return ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        };
        match opening {
            Ok(opening) => {
                self.open(opening);
                self.data.give(given);
            }
            Err(error) => self.complain(error),
        }
    }

    /// The built-in scene `by` places from this one in the gallery.
    pub(super) fn neighbour_scene(&self, by: isize) -> Destination {
        let names = impel_stage::gallery().collect::<Vec<_>>();
        let here = names.iter().position(|name| *name == self.player.source().name());
        let next = here.map_or(0, |here| (here as isize + by).rem_euclid(names.len() as isize));
        Destination::Builtin(names[next as usize])
    }

    pub(super) fn guard_closing(&mut self, ctx: &Context) {
        if !ctx.input(|input| input.viewport().close_requested()) {
            return;
        }
        self.text_editor.commit(&mut self.player);
        if !self.is_closing && self.dialog.is_none() && ctx.text_edit_focused() {
            self.waiting.push(Command::Quit);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
        } else if !self.is_closing && self.player.is_unsaved() {
            self.dialog = Some(Dialog::Unsaved(Destination::Quit));
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
        } else if self.gif.is_some() {
            // The window closes when the GIF is written.
            self.is_closing = true;
        } else {
            return;
        }
        ctx.send_viewport_cmd(ViewportCommand::CancelClose);
    }

    /// Watches the scene's file, and the data files that it has read.
    pub(super) fn watch(&mut self) {
        let mut paths = Vec::new();
        if let Some(SceneFile { path, .. }) = &self.file {
            let data = self.player.source().files().contents();
            paths.extend(data.iter().map(|(name, _)| path.with_file_name(name)));
            paths.push(path.clone());
        }
        if let Err(error) = self.host.watch(&paths) {
            self.complain(format!("Changes to the file will not be reloaded: {error}"));
        }
    }

    pub(super) fn reload_if_changed(&mut self) {
        if self.host.has_changed()
            && let Err(error) = self.reload()
        {
            self.complain(error);
        }
    }

    fn reload(&mut self) -> Result<(), Error> {
        let Some(file) = &mut self.file else { return Ok(()) };
        let mut source = with_data(&self.host.read(&file.path)?, self.data.given());
        let is_stale =
            |(name, bytes): &(String, _)| source.files().read(name).ok().as_ref() != Some(bytes);
        let has_new_data = self.player.source().files().contents().iter().any(is_stale);
        let has_new_text = source.text() != file.text;
        if has_new_text {
            file.text = source.text().to_owned();
            // If the text is too broken to take them, loading it says where.
            let _ = file.overrides.iter().try_for_each(|assignment| source.set(assignment));
            self.text_editor.commit(&mut self.player);
            let had_edits = self.player.is_unsaved();
            self.player.settle();
            self.player.edit(source.text());
            self.player.settle();
            self.player.mark_saved();
            match had_edits {
                true => {
                    self.complain("The file changed and was reloaded. Undo brings back your edits.")
                }
                false if self.player.problem().is_none() => self.tell("Reloaded"),
                false => {}
            }
        }
        if has_new_data {
            self.player.rehome(&source);
            self.player.reset();
        }
        if has_new_text || has_new_data {
            self.watch();
        }
        Ok(())
    }

    /// Saves to the scene's file, or asks for one; and then goes on to `destination`.
    pub(super) fn save(&mut self, destination: Option<Destination>, ctx: &Context) {
        let Some(path) = self.file.as_ref().map(|file| file.path.clone()) else {
            return self.ask_path(Purpose::Scene(destination));
        };
        match self.save_as(&path) {
            Ok(()) => destination.into_iter().for_each(|destination| self.go(destination, ctx)),
            Err(cause) => self.complain(cause),
        }
    }

    pub(super) fn share(&mut self) {
        if self.player.replay_file().is_none() {
            self.player.write_down_choices();
        }
        if self.player.problem().is_some() {
            self.complain("The scene has an error, so nobody could open a link to it.");
        } else if let Err(error) = self.host.share(&self.document()) {
            self.complain(error);
        }
    }

    pub(super) fn save_as(&mut self, path: &Path) -> Result<(), String> {
        self.player.write_down_choices();
        let text = self.write_with_data(path)?;
        self.data.give(Vec::new());
        self.player.mark_saved();
        self.file = Some(SceneFile::new(path.to_owned(), &text, &[]));
        if path != Path::new(self.player.source().name()) {
            self.host.read(path).iter().for_each(|home| self.player.rehome(home));
        }
        self.watch();
        Ok(())
    }

    pub(super) fn write(&mut self, path: &Path, bytes: &[u8]) -> Result<(), String> {
        let name = path.display();
        self.host.write(path, bytes).map_err(|error| format!("Cannot write {name}: {error}"))?;
        self.tell(format!("Saved {name}"));
        Ok(())
    }
}
