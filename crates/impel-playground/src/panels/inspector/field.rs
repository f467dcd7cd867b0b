//! An editor for any parameter, made from its declaration.

use eframe::egui::{Align, Button, Id, Label, Layout, RichText, Ui, UiBuilder, vec2};
use impel::params::{Interval, Kind, Param, Value};

use super::scalar::{Scalar, fits_one_line};
use crate::draft::Hints;
use crate::widgets::small_button;
use crate::{pointing, theme};

/// The most items of a list that show at once.
const PAGE: usize = 12;

/// One parameter, or one part of one.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub param: &'a Param,
    pub hints: &'a Hints,
    /// Its path, as `--set` would write it.
    pub name: &'a str,
    /// Stays the same while rows come and go, so that a drag is never cut short.
    pub id: Id,
}

impl Field<'_> {
    /// Edits a key that the text may leave out.
    pub fn edit(&self, ui: &mut Ui, label: &str, slot: &mut Option<Value>) {
        let param = self.param;
        let label =
            RichText::new(label).color(if slot.is_some() { theme::INK } else { theme::MUTED });
        let Some(shown) = slot.clone().or_else(|| param.default.clone()) else {
            let add = |ui: &mut Ui, width| ui.add(Button::new("Set").min_size(vec2(width, 0.0)));
            let (button, _) = self.row(ui, label, false, add);
            if button.accessible_name(format!("Set {}", self.name)).clicked() {
                *slot = Some(self.hints.value(&param.kind, param, 0));
            }
            return;
        };
        let mut value = shown.clone();
        if self.value(ui, label, &param.kind, &mut value, slot.is_some() && !param.required) {
            *slot = None;
        } else if value != shown {
            *slot = Some(value);
        }
    }

    /// Edits a value on one row or several. Returns whether it is to be removed.
    fn value(
        &self,
        ui: &mut Ui,
        label: RichText,
        kind: &Kind,
        value: &mut Value,
        is_removable: bool,
    ) -> bool {
        let forms = self.forms(kind);
        let form = forms.iter().position(|form| form.fits(value));
        let kind = form.map_or(kind, |form| &forms[form]);
        let is_nested = match (kind, &*value) {
            (Kind::List(item), Value::List(items)) => !fits_one_line(item, items),
            (kind, value) => matches!((kind, value), (Kind::Table(_), Value::Table(_))),
        };
        let (next_form, is_removed) = self.row(ui, label, is_removable, |ui, mut width| {
            let mut next_form = None;
            if forms.len() > 1 {
                width -= ui.spacing().interact_size.y + ui.spacing().item_spacing.x;
                let next = &forms[form.map_or(0, |form| (form + 1) % forms.len())];
                let button = small_button(ui, "↔", format!("Change the form of {}", self.name));
                next_form = button.clicked().then(|| self.hints.value(next, self.param, 0));
            }
            if !is_nested {
                Scalar { param: self.param, name: self.name, width, hints: self.hints }
                    .edit(ui, kind, value);
            }
            next_form
        });
        if is_nested {
            ui.indent(self.id, |ui| match (kind, &mut *value) {
                (Kind::List(item), Value::List(items)) => self.list(ui, item, items),
                (Kind::Table(params), table) => self.table(ui, params, table),
                _ => {}
            });
        }
        next_form.into_iter().for_each(|other| *value = other);
        is_removed
    }

    /// The shapes that a value of `kind` may choose between.
    fn forms(&self, kind: &Kind) -> Vec<Kind> {
        match kind {
            Kind::OneOf(kinds) => kinds.clone(),
            Kind::Target(parts) => {
                let mut nearest = self.param.clone();
                (nearest.name, nearest.doc) =
                    ("nearest", "Each body aims at the nearest of these.");
                (nearest.kind, nearest.default, nearest.required) = (Kind::Selection, None, true);
                vec![Kind::Vector(*parts), Kind::Body, Kind::Table(vec![nearest])]
            }
            _ => Vec::new(),
        }
    }

    fn table(&self, ui: &mut Ui, params: &[Param], table: &mut Value) {
        for param in params {
            let mut slot = table.get(param.name).cloned();
            let name = &format!("{}.{}", self.name, param.name);
            Field { param, name, id: self.id.with(param.name), ..*self }
                .edit(ui, param.name, &mut slot);
            if slot.as_ref() != table.get(param.name) {
                *table = table.clone().with(param.name, slot);
                if self.param.name == "spring" {
                    *table = super::rows::sound_spring(table.clone(), param.name);
                }
            }
        }
    }

    fn list(&self, ui: &mut Ui, kind: &Kind, items: &mut Vec<Value>) {
        let mut removed = None;
        for index in page(ui, self.id, self.name, items.len()) {
            let item = Field {
                name: &format!("{}[{index}]", self.name),
                id: self.id.with(index),
                ..*self
            };
            if item.value(ui, index.to_string().into(), kind, &mut items[index], true) {
                removed = Some(index);
            }
        }
        removed.into_iter().for_each(|index| drop(items.remove(index)));
        if small_button(ui, "+", format!("Add to {}", self.name)).clicked() {
            items.push(match items.last() {
                Some(Value::List(last)) if matches!(kind, Kind::Vector(_)) => {
                    let beyond = |axis| if axis == 0 { self.hints.length } else { 0.0 };
                    last.iter()
                        .enumerate()
                        .map(|(axis, part)| part.as_number().unwrap_or(0.0) + beyond(axis))
                        .collect()
                }
                _ => self.hints.value(kind, self.param, items.len()),
            });
        }
    }

    /// A label, an editor that is told its width, and perhaps a button that removes the value.
    fn row<R>(
        &self,
        ui: &mut Ui,
        label: RichText,
        is_removable: bool,
        editor: impl FnOnce(&mut Ui, f32) -> R,
    ) -> (R, bool) {
        let (room, gap) = (ui.available_width(), ui.spacing().item_spacing.x);
        let width =
            ((ui.max_rect().width() + 28.0) * 0.5).clamp(90.0, 240.0).min(room - 90.0).max(40.0);
        let size = vec2(
            (room - width - ui.spacing().interact_size.y - 2.0 * gap).max(0.0),
            ui.spacing().interact_size.y,
        );
        let row = ui.scope_builder(UiBuilder::new().scope_id(self.id), |ui| {
            let shown = ui.horizontal(|ui| {
                let label =
                    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                        ui.set_min_size(size);
                        ui.add(Label::new(label).truncate().show_tooltip_when_elided(false))
                    });
                let edited = ui.scope(|ui| {
                    ui.set_min_width(width);
                    editor(ui, width)
                });
                let is_removed = is_removable
                    && small_button(ui, "×", format!("Remove {}", self.name)).clicked();
                if has_tab_focus(ui) || pointing::is_long_pressed(ui, ui.min_rect()) {
                    label.inner.show_tooltip_ui(|ui| self.explain(ui));
                } else {
                    label.inner.on_hover_ui(|ui| self.explain(ui));
                }
                (edited.inner, is_removed)
            });
            shown.inner
        });
        row.inner
    }

    fn explain(&self, ui: &mut Ui) {
        let param = self.param;
        ui.label(param.doc.replace('`', ""));
        let is_bounded = ![Interval::ANY, Interval::COORDINATE].contains(&param.range);
        let facts = [
            (!param.unit.is_empty()).then(|| format!("Unit: {}", param.unit)),
            is_bounded.then(|| format!("Must be {}", param.range)),
            param.default.as_ref().map(|default| format!("Default: {default}")),
        ];
        facts.into_iter().flatten().for_each(|fact| drop(ui.weak(fact)));
        ui.label(RichText::new(self.name).monospace().color(theme::MUTED));
    }
}

/// Whether Tab has brought the keyboard to a control in `ui`.
fn has_tab_focus(ui: &Ui) -> bool {
    crate::widgets::tabbed_to(ui.ctx()).is_some_and(|control| {
        control.layer_id == ui.layer_id() && ui.min_rect().contains(control.rect.center())
    })
}

/// Makes the page that has an item the one that is in view.
pub(super) fn turn_to(ui: &Ui, id: Id, index: usize) {
    ui.data_mut(|data| data.insert_temp(id.with("page"), index / PAGE));
}

/// The items of a long list that are in view, with buttons that turn the page.
pub(super) fn page(ui: &mut Ui, id: Id, name: &str, count: usize) -> std::ops::Range<usize> {
    if count <= PAGE {
        return 0..count;
    }
    let (id, last) = (id.with("page"), (count - 1) / PAGE);
    let mut page = ui.data(|data| data.get_temp(id)).unwrap_or(0_usize).min(last);
    ui.horizontal(|ui| {
        if small_button(ui, "‹", format!("Earlier in {name}")).clicked() {
            page = page.checked_sub(1).unwrap_or(last);
        }
        if small_button(ui, "›", format!("Later in {name}")).clicked() {
            page = (page + 1) % (last + 1);
        }
        ui.weak(format!("{} to {} of {count}", page * PAGE + 1, count.min((page + 1) * PAGE)));
    });
    ui.data_mut(|data| data.insert_temp(id, page));
    page * PAGE..count.min((page + 1) * PAGE)
}
