//! Every key of a scene, editable while it runs.
//!
//! It is made from the loader's declarations, and knows no force by name. It edits the text, so
//! undo, saving and replays need nothing more.

mod field;
mod form;
mod number;
mod scalar;
mod sheet;
mod starter;

use std::rc::Rc;
use std::sync::Arc;

use eframe::egui::Ui;
pub(super) use form::{Form, variant};
use impel_scene::internal::Section;
pub(super) use sheet::{Change, Entry, Sheet};
pub(super) use starter::rounded;

use crate::player::Player;
use crate::theme;

/// What people come to change is first. Other sections follow in the loader's order.
const FIRST: [&str; 4] = ["toy", "sound", "force", "spawn"];

#[derive(Default)]
pub(crate) struct Inspector {
    sheet: Option<Rc<Sheet>>,
    /// Why the last change did not fit the text.
    refusal: Option<String>,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, player: &mut Player) {
        let sheet = self.sheet(player);
        let Some(document) = &sheet.document else {
            ui.weak("The text is not TOML. Mend it on the Text page or in your editor, or undo.");
            return;
        };
        player.stage().scene().description().into_iter().for_each(|about| drop(ui.weak(about)));
        self.advice(ui, &sheet);
        let mut form = Form { sheet: &sheet, changes: Vec::new() };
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
        self.apply(&form.changes, player);
    }

    pub(super) fn sheet(&mut self, player: &Player) -> Rc<Sheet> {
        self.sheet.take_if(|sheet| !Arc::ptr_eq(&sheet.text, player.text()));
        self.sheet.get_or_insert_with(|| Sheet::of(player).into()).clone()
    }

    pub(super) fn apply(&mut self, changes: &[Change], player: &mut Player) {
        if !changes.is_empty() {
            let text = self.sheet(player).changed(changes);
            self.refusal =
                text.map(|text| player.edit(&text)).err().map(|error| error.message().into());
        }
    }

    /// What `impel check` would say.
    pub(super) fn advice(&self, ui: &mut Ui, sheet: &Sheet) {
        self.refusal.iter().for_each(|refusal| drop(ui.colored_label(theme::ERROR, refusal)));
        for warning in sheet.warnings.iter().take(5) {
            ui.colored_label(theme::ACCENT, format!("Warning: {}", warning.message()));
            warning.help().into_iter().for_each(|help| drop(ui.weak(help)));
        }
    }
}
