//! Editors for values that fit on one line.

use eframe::egui::{Align2, ComboBox, DragValue, Key, TextEdit, Ui};
use impel::params::{Interval, Kind, Param, Value};
use impel_scene::Document;

use crate::draft::Hints;

/// Edits `value` in about `width` points. `name` is what a screen reader calls it.
pub(super) struct Scalar<'a> {
    pub param: &'a Param,
    pub name: &'a str,
    pub width: f32,
    pub hints: &'a Hints,
}

impl Scalar<'_> {
    pub fn edit(&self, ui: &mut Ui, kind: &Kind, value: &mut Value) {
        match (kind, &mut *value) {
            (Kind::Bool, Value::Bool(flag)) => {
                drop(ui.checkbox(flag, "").accessible_name(self.name))
            }
            (Kind::Number | Kind::Integer, Value::Integer(_) | Value::Number(_)) => {
                self.number(ui, kind, value)
            }
            (Kind::Number, Value::Text(text)) if degrees(text).is_some() => {
                let mut angle = degrees(text).unwrap_or_default();
                let ctx = ui.ctx().clone();
                let field = DragValue::new(&mut angle).suffix("°").update_while_editing(false);
                let field =
                    field.custom_parser(|typed| self.read(&ctx, typed, Interval::ANY, false));
                if ui.add(field).accessible_name(self.name).changed() && angle.is_finite() {
                    *text = format!("{angle}deg");
                }
            }
            (Kind::Number, Value::Table(keys)) if matches!(&keys[..], [(_, Value::List(_))]) => {
                self.edit(ui, &Kind::List(Kind::Number.into()), &mut keys[0].1);
            }
            (Kind::Vector(_), Value::List(parts)) if parts.len() <= 3 => {
                self.parts(ui, &Kind::Number, parts)
            }
            (Kind::List(item), Value::List(parts)) if fits_one_line(item, parts) => {
                self.parts(ui, item, parts)
            }
            (Kind::Choice(words), Value::Text(chosen)) => {
                let menu = ComboBox::from_id_salt("choice").width(self.width).height(320.0);
                let shown = menu.truncate().selected_text(chosen.as_str()).show_ui(ui, |ui| {
                    for word in *words {
                        if crate::widgets::choice(ui, chosen == word, word) {
                            (*word).clone_into(chosen);
                        }
                    }
                });
                shown.response.accessible_name(self.name);
            }
            (Kind::Color, Value::Text(text)) => {
                let mut parts = text.parse::<impel::Color>().map_or([0; 4], impel::Color::to_array);
                if ui
                    .color_edit_button_srgba_unmultiplied(&mut parts)
                    .accessible_name(self.name)
                    .changed()
                {
                    *text = impel::Color::from(parts).to_string();
                }
                let name = &format!("{} as text", self.name);
                Scalar { name, width: self.width - 46.0, ..*self }.text(ui, kind, value);
            }
            _ => self.text(ui, kind, value),
        }
    }

    fn parts(&self, ui: &mut Ui, kind: &Kind, parts: &mut [Value]) {
        ui.spacing_mut().item_spacing.x = 3.0;
        let width = (self.width + 3.0) / parts.len() as f32 - 3.0;
        for (index, part) in parts.iter_mut().enumerate() {
            let name = &format!("{}[{index}]", self.name);
            ui.push_id(index, |ui| Scalar { name, width, ..*self }.edit(ui, kind, part));
        }
    }

    /// Anything else, as typed. It takes effect on Enter, or when the field is left.
    fn text(&self, ui: &mut Ui, kind: &Kind, value: &mut Value) {
        let id = ui.make_persistent_id("text");
        let shown = value.as_text().map_or_else(|| value.to_string(), str::to_owned);
        let mut typed = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| shown.clone());
        let field = TextEdit::singleline(&mut typed)
            .id(id)
            .desired_width(self.width)
            .align(Align2::LEFT_CENTER);
        let mut field = ui
            .add_sized([self.width, ui.spacing().interact_size.y], field)
            .accessible_name(self.name);
        let known = match kind {
            Kind::Selection => [&self.hints.groups[..], &self.hints.bodies].concat(),
            Kind::Body => self.hints.bodies.clone(),
            _ => Vec::new(),
        };
        if !known.is_empty() {
            field = field.on_hover_text(format!("This scene has: {}", known.join(", ")));
        }
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, typed));
        } else if typed != shown && !ui.input(|input| input.key_pressed(Key::Escape)) {
            let is_words = matches!(kind, Kind::Text | Kind::Formula | Kind::Color)
                && value.as_list().is_none();
            let literal = Document::parse(&format!("v = {typed}"))
                .ok()
                .and_then(|toml| toml.get("v").cloned());
            *value = literal.filter(|_| !is_words).unwrap_or(Value::Text(typed));
        }
    }
}

/// Whether a list is a pair or a triple, such as a size or a range.
pub(super) fn fits_one_line(item: &Kind, parts: &[Value]) -> bool {
    matches!(item, Kind::Number | Kind::Integer) && (2..=3).contains(&parts.len())
}

fn degrees(text: &str) -> Option<f64> {
    text.trim().strip_suffix("deg")?.trim().parse().ok()
}
