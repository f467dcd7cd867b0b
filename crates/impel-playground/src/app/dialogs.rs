//! Questions that must be answered before anything else.
//!
//! A file is named in the window itself, since many Linux desktops have no file dialog. The
//! system's own is a button away.

use std::path::{Path, PathBuf};
use std::task::{self, Poll, Waker};

use eframe::egui::{Context, Id, Key, Modal, ScrollArea, TextEdit, Ui};

use super::Playground;
use super::files::Destination;
use crate::host::{Browsing, IS_BROWSER};
use crate::panels::keys;
use crate::theme;

/// How often the system's dialog is asked for its answer.
const POLL_SECONDS: f32 = 0.1;

pub(super) enum Dialog {
    Keys,
    Unsaved(Destination),
    Path(PathPrompt),
}

/// What a file is being named for.
#[derive(Clone)]
pub(super) enum Purpose {
    Open,
    /// With where to go once it is saved.
    Scene(Option<Destination>),
    Moment,
    Replay,
    Picture,
    Gif,
}

impl Purpose {
    /// A heading, an explanation, and the endings that the file may have.
    fn words(&self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Open => (
                "Open a file",
                "A scene, a snapshot, a replay, or a data file for a scene. You can also drop them here.",
                &[],
            ),
            Self::Scene(_) => {
                ("Save the scene", "With your edits, comments and layout.", &["toml"])
            }
            Self::Moment => (
                "Save this moment",
                "A scene that starts where this one is now. A .snapshot is smaller.",
                &["toml", "snapshot"],
            ),
            Self::Replay => {
                ("Save a replay", "All that you have done since the last reset.", &["replay"])
            }
            Self::Picture => ("Export a picture", "The canvas, as PNG or SVG.", &["png", "svg"]),
            Self::Gif => ("Export a GIF", "The last six seconds.", &["gif"]),
        }
    }
}

pub(super) struct PathPrompt {
    purpose: Purpose,
    name: String,
    /// The file that the user has been told would be replaced.
    doomed: Option<PathBuf>,
    problem: Option<String>,
    /// The system's dialog, while it is open. Its answer is for this prompt and no other.
    browsing: Option<Browsing>,
}

impl PathPrompt {
    /// The file that has been chosen in the system's dialog, once.
    fn browsed(&mut self, ctx: &Context) -> Option<PathBuf> {
        let mut idle = task::Context::from_waker(Waker::noop());
        let Poll::Ready(chosen) = self.browsing.as_mut()?.as_mut().poll(&mut idle) else {
            ctx.request_repaint_after_secs(POLL_SECONDS);
            return None;
        };
        self.browsing = None;
        // A dialog that could not be shown answers as one that was cancelled does.
        let advice = "No file was chosen. If no dialog came, this desktop has none: type the name here, \
                      or install xdg-desktop-portal or zenity.";
        self.problem = chosen.is_none().then(|| advice.into());
        chosen
    }

    /// The file that was named, with an ending added if it has none that fits.
    fn path(&self, home: Option<PathBuf>) -> PathBuf {
        let name = self.name.trim();
        let home = name.strip_prefix("~/").zip(home);
        let path = home.map_or_else(|| name.into(), |(rest, home)| home.join(rest));
        let (.., endings) = self.purpose.words();
        let fits = |end: &&str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(end));
        match endings.first() {
            Some(ending) if !endings.iter().any(fits) => path.with_added_extension(ending),
            _ => path,
        }
    }
}

impl Playground {
    pub(super) fn ask_path(&mut self, purpose: Purpose) {
        if IS_BROWSER && matches!(purpose, Purpose::Open) {
            return drop(self.host.browse(None));
        }
        let scene =
            self.file.as_ref().map_or(Path::new(self.player.source().name()), |file| &file.path);
        let suffix = if matches!(purpose, Purpose::Moment) { "-moment" } else { "" };
        let name = match purpose.words().2.first() {
            Some(ending) => format!("{}{suffix}.{ending}", scene.with_extension("").display()),
            None => String::new(),
        };
        self.dialog = Some(Dialog::Path(PathPrompt {
            purpose,
            name,
            doomed: None,
            problem: None,
            browsing: None,
        }));
    }

    pub(super) fn show_dialog(&mut self, ctx: &Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let room = ctx.content_rect().size() * 0.9;
        let modal = Modal::new(Id::unique(("dialog", std::mem::discriminant(&dialog))));
        let shown = modal.show(ctx, |ui| {
            let width = if matches!(dialog, Dialog::Keys) { 980.0 } else { 420.0 };
            ui.set_width((room.x - 16.0).clamp(1.0, width));
            let scroll = ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y);
            let contents = scroll.show(ui, |ui| match &mut dialog {
                Dialog::Keys => keys::sheet(ui, self.player.stage()),
                Dialog::Unsaved(destination) => self.ask_unsaved(ui, destination),
                Dialog::Path(prompt) => self.prompt(ui, prompt),
            });
            contents.inner
        });
        // A click beside it may only be on the way to the system's dialog.
        let is_browsing = matches!(&dialog, Dialog::Path(prompt) if prompt.browsing.is_some());
        let is_stray_click = is_browsing && shown.backdrop_response.clicked();
        if shown.inner || !is_stray_click && shown.should_close() {
            ctx.request_repaint();
        } else {
            self.dialog = Some(dialog);
        }
    }

    /// Returns whether it has been answered.
    fn ask_unsaved(&mut self, ui: &mut Ui, destination: &Destination) -> bool {
        ui.heading("Save your changes?");
        ui.label(format!("Your edits to {} will be lost otherwise.", self.player.source().name()));
        ui.add_space(6.0);
        let buttons = ui.horizontal(|ui| ["Save", "Discard", "Cancel"].map(|name| ui.button(name)));
        let [save, discard, cancel] = &buttons.inner;
        if !buttons.inner.iter().any(|button| button.has_focus())
            && !ui.input(|i| i.key_down(Key::Enter))
        {
            save.request_focus();
        }
        if save.clicked() {
            self.save(Some(destination.clone()), ui.ctx());
        } else if discard.clicked() {
            self.go(destination.clone(), ui.ctx());
        }
        save.clicked() || discard.clicked() || cancel.clicked()
    }

    /// Returns whether it has been answered.
    fn prompt(&mut self, ui: &mut Ui, prompt: &mut PathPrompt) -> bool {
        let (heading, explanation, _) = prompt.purpose.words();
        let is_opening = matches!(prompt.purpose, Purpose::Open);
        ui.heading(heading);
        ui.weak(explanation);
        let field = ui.add(TextEdit::singleline(&mut prompt.name).desired_width(f32::INFINITY));
        let mut is_confirmed =
            field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let field = field.accessible_name("File name");
        let focus = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
        if focus.is_none_or(|focus| focus.layer_id != ui.layer_id()) {
            field.request_focus();
        }
        if let Some(chosen) = prompt.browsed(ui.ctx()) {
            // The system's dialog has asked about replacing it.
            prompt.name = chosen.display().to_string();
            (prompt.doomed, is_confirmed) = (Some(chosen), true);
        }

        let path = prompt.path(self.host.home());
        let is_doomed = prompt.doomed.as_ref() == Some(&path);
        if let Some(problem) = &prompt.problem {
            ui.colored_label(theme::ERROR, problem);
        } else if is_doomed {
            ui.colored_label(theme::ACCENT, format!("{} exists. Replace it?", path.display()));
        }
        ui.add_space(6.0);
        let verb = if is_opening {
            "Open"
        } else if is_doomed {
            "Replace"
        } else {
            "Save"
        };
        let buttons = ui.horizontal(|ui| {
            let offers = [
                (verb, true),
                ("Browse…", !IS_BROWSER && prompt.browsing.is_none()),
                ("Cancel", true),
            ];
            offers.map(|(name, is_offered)| is_offered && ui.button(name).clicked())
        });
        let [is_clicked, wants_browser, is_cancelled] = buttons.inner;
        if wants_browser {
            prompt.browsing = Some(self.host.browse((!is_opening).then_some(&path)));
            prompt.problem = None;
            ui.ctx().request_repaint();
        }
        if !(is_confirmed || is_clicked) || prompt.name.trim().is_empty() {
            return is_cancelled;
        }
        ui.ctx().request_repaint();
        if !is_opening && !is_doomed && self.host.exists(&path) {
            (prompt.doomed, prompt.problem) = (Some(path), None);
            return false;
        }
        prompt.problem = self.carry_out(&prompt.purpose, &path, ui.ctx()).err();
        prompt.problem.is_none()
    }

    fn carry_out(&mut self, purpose: &Purpose, path: &Path, ctx: &Context) -> Result<(), String> {
        match purpose {
            Purpose::Open if !self.host.exists(path) => {
                Err(format!("There is no {}.", path.display()))
            }
            Purpose::Open => {
                self.open_paths(&[path.to_owned()], ctx).map_err(|error| error.to_string())
            }
            Purpose::Scene(destination) => {
                self.save_as(path)?;
                destination.iter().for_each(|destination| self.go(destination.clone(), ctx));
                Ok(())
            }
            Purpose::Moment => {
                let bytes =
                    self.player.stage().save_for(path).map_err(|error| error.to_string())?;
                self.write(path, &bytes)
            }
            Purpose::Replay => self.write(path, self.player.stage().replay().as_bytes()),
            Purpose::Picture => self.export_picture(path),
            Purpose::Gif => self.export_gif(path),
        }
    }
}
