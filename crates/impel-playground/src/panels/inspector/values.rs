//! The rows of `[values]`, whose keys the scene names itself.

use eframe::egui::{Id, TextEdit, Ui};
use impel::params::{Params, Value};

use super::Form;
use crate::draft::{Change, Entry};

/// The declaration that every value shares.
#[derive(Params)]
struct Named {
    /// A number that formulas may name.
    value: Option<f64>,
}

impl Form<'_> {
    pub(super) fn values(&mut self, ui: &mut Ui, entry: &Entry) {
        let param = &Named::declared()[0];
        for (name, value) in entry.table.as_table().unwrap_or_default() {
            self.labelled_field(ui, (param, name), &format!("values.{name}"), Some(value));
        }
        let id = Id::unique("new value");
        let mut name: String = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
        let field = ui
            .add(TextEdit::singleline(&mut name).hint_text("the name of a new value"))
            .accessible_name("Name of a new value");
        if !field.lost_focus() {
            ui.data_mut(|data| data.insert_temp(id, name));
        } else if !name.trim().is_empty() && entry.table.get(name.trim()).is_none() {
            self.draft
                .changes
                .push(Change::Set(format!("values.\"{}\"", name.trim()), Value::Integer(1)));
        }
    }
}
