//! Every key of a scene, editable while it runs.
//!
//! It is made from the loader's declarations, and knows no force by name. It edits the text, so
//! undo, saving and replays need nothing more.

mod field;
mod form;
mod number;
mod rows;
mod scalar;
mod values;

use std::rc::Rc;
use std::sync::Arc;

use eframe::egui::{Context, Ui};
pub(super) use form::Form;
use impel_scene::internal::Section;
use impel_stage::Camera;

use crate::canvas::Canvas;
use crate::draft::{Draft, Sheet};
use crate::player::Player;
use crate::{theme, widgets};

/// What people come to change is first. Other sections follow in the loader's order.
const FIRST: [&str; 5] = ["toy", "values", "sound", "force", "spawn"];

#[derive(Default)]
pub(crate) struct Inspector {
    sheet: Option<Rc<Sheet>>,
    /// The path of the entry to open and scroll to, and for how many more frames.
    wanted: Option<(String, u8)>,
}

impl Inspector {
    /// Opens an entry and scrolls to it, the next time that the inspector is shown.
    pub fn reveal(&mut self, path: String) {
        // Its section opens in one frame and it in the next, and only then is its size known.
        self.wanted = Some((path, 4));
    }

    pub fn show(&mut self, ui: &mut Ui, player: &mut Player, canvas: &mut Canvas) {
        let sheet = self.sheet(player, canvas.camera);
        let Some(document) = &sheet.document else {
            ui.weak("The text is not TOML. Mend it on the Text page or in your editor, or undo.");
            return;
        };
        player.stage().scene().description().into_iter().for_each(|about| drop(ui.weak(about)));
        advice(ui, &sheet);
        let mut form = Form::new(&sheet);
        form.selected = canvas.selection();
        if let Some((path, frames @ 1..)) = &mut self.wanted {
            *frames -= 1;
            form.wanted = Some(path.clone());
            ui.ctx().request_repaint();
        }
        let mut sections: Vec<_> = sheet.sections.iter().collect();
        let rank = |section: &Section| FIRST.iter().position(|name| *name == section.name);
        sections.sort_by_key(|(section, _)| rank(section).unwrap_or(FIRST.len()));
        for (section, entries) in &sections {
            form.section(ui, section, entries);
        }
        ui.separator();
        form.adder(ui, &sections);
        for param in sheet.top_keys.iter().filter(|param| param.default.is_none()) {
            form.field(ui, param, param.name, param.name, document.get(param.name));
        }
        if let Some(added) = apply(ui.ctx(), &form.draft, player) {
            canvas.select_path(added, player);
            self.reveal(added.to_owned());
        }
    }

    pub(super) fn sheet(&mut self, player: &Player, camera: Camera) -> Rc<Sheet> {
        let files = |source: &impel_scene::Source| source.files().contents().len();
        self.sheet.take_if(|sheet| {
            !Arc::ptr_eq(&sheet.text, player.text())
                || files(&sheet.source) != files(player.source())
        });
        self.sheet.get_or_insert_with(|| Sheet::of(player, camera).into()).clone()
    }
}

/// Makes a draft's changes, or says why not. Returns the path of the entry that they have added.
pub(super) fn apply<'a>(
    ctx: &Context,
    draft: &'a Draft<'_>,
    player: &mut Player,
) -> Option<&'a str> {
    draft.apply(player).inspect_err(|error| widgets::refuse(ctx, error.message())).ok()?;
    draft.added.as_deref()
}

/// What `impel check` would say.
pub(super) fn advice(ui: &mut Ui, sheet: &Sheet) {
    for warning in sheet.warnings.iter().take(5) {
        ui.colored_label(theme::ACCENT, format!("Warning: {}", warning.message()));
        warning.help().into_iter().for_each(|help| drop(ui.weak(help)));
    }
}
