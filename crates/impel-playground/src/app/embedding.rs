//! What a host may ask between frames. A web page has things to say that a window has not: a link
//! was followed, the work must be kept, the user prefers less motion.

use std::fmt::Display;

use eframe::egui::{Context, Key, Modifiers};
use impel_scene::Source;

use super::Playground;
use super::files::Destination;
use crate::command::{Command, FILE, TIME, WINDOW};

impl Playground {
    /// The scene as the user has left it, error and all, with its name and files.
    pub fn scene(&self) -> Source {
        self.player.source().with_text(self.player.text())
    }

    /// What is open: the file of a replay, until the user edits its scene, or else the scene.
    pub fn document(&self) -> Source {
        self.player.replay_file().cloned().unwrap_or_else(|| self.scene())
    }

    /// The same, with the text that it had when it was opened or last saved.
    pub fn document_as_saved(&self) -> Source {
        let scene = || self.player.source().with_text(self.player.saved_text());
        self.player.replay_file().cloned().unwrap_or_else(scene)
    }

    /// Whether a key that is pressed with Ctrl, or Command, is one of the playground's.
    pub fn has_shortcut(key: &str, is_shifted: bool) -> bool {
        let held = Modifiers { shift: is_shifted, ..Modifiers::COMMAND };
        Key::from_name(key).and_then(|key| Command::of(&[TIME, WINDOW, FILE], held, key)).is_some()
    }

    /// Whether the scene differs from what was opened or last saved.
    pub fn is_unsaved(&self) -> bool {
        self.player.is_unsaved()
    }

    /// What is on the canvas, in words.
    pub fn alt_text(&mut self, ctx: &Context) -> String {
        self.canvas.describe(ctx.input(|input| input.time), &self.player, &self.forces)
    }

    /// Opens another scene, after asking about any unsaved work.
    pub fn visit(&mut self, scene: Source, ctx: &Context) {
        self.leave(Destination::Scene(scene), ctx);
    }

    /// Starts again with the text and files of `scene`, as an edit that can be undone.
    pub fn restart_with(&mut self, scene: &Source) {
        self.player.rehome(scene);
        self.player.edit(scene.text());
        self.player.settle();
        self.player.reset();
    }

    /// Takes up what is being typed in the text editor.
    pub fn commit_text(&mut self) {
        self.text_editor.commit(&mut self.player);
    }

    /// Freezes this scene and those after it, or lets them go on.
    pub fn reduce_motion(&mut self, is_reduced: bool) {
        self.player.pace.is_still = is_reduced;
    }

    /// Lays the window out for fingers, without waiting for the first touch.
    pub fn expect_fingers(ctx: &Context) {
        crate::pointing::expect_fingers(ctx);
    }

    /// Pauses this scene.
    pub fn pause(&mut self) {
        self.player.pace.is_paused = true;
    }

    /// Shows good news briefly.
    pub fn show_news(&mut self, news: impl Display) {
        self.tell(news);
    }

    /// Shows bad news until it is dismissed.
    pub fn show_problem(&mut self, problem: impl Display) {
        self.complain(problem);
    }
}
