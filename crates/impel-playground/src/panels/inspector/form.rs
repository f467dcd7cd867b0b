//! A scene's sections and their entries, as headings with rows of keys under them.

use eframe::egui::collapsing_header::CollapsingState;
use eframe::egui::{Button, Id, RichText, ScrollArea, Ui};
use impel::params::{Param, Value};
use impel_scene::internal::{Section, Variant};

use super::FIRST;
use super::field::{Field, page, small_button};
use super::sheet::{Change, Entry, Sheet, compare};
use crate::panels::{follow_focus, is_chosen};
use crate::theme;

/// Draws a sheet's tables, and gathers what the user changes.
pub(crate) struct Form<'a> {
    pub sheet: &'a Sheet,
    pub changes: Vec<Change>,
}

pub(crate) fn variant<'a>(section: &'a Section, entry: &Entry) -> Option<&'a Variant> {
    let kind = entry.table.get("kind")?.as_text()?;
    section.kinds.iter().find(|variant| variant.name == kind)
}

impl Form<'_> {
    pub(super) fn section(&mut self, ui: &mut Ui, section: &Section, entries: &[Entry]) {
        let is_first = FIRST.contains(&section.name);
        if entries.is_empty() && section.name != "force" {
            return;
        }
        ui.separator();
        if !section.is_list {
            return entries.iter().for_each(|entry| self.entry(ui, section, entry, is_first));
        }
        let id = Id::unique(("section", section.name, &self.sheet.hints.scene));
        let mut state = CollapsingState::load_with_default_open(ui.ctx(), id, is_first);
        ui.horizontal(|ui| {
            let label = format!("{} ({})", section.name, entries.len());
            disclosure(ui, &mut state, [&label, section.doc], 46.0);
            self.add(ui, section, "Add", &format!("Add {}", section.name));
        });
        state.show_body_unindented(ui, |ui| {
            ui.indent(id, |ui| {
                for index in page(ui, id, section.name, entries.len()) {
                    let is_open = is_first && (index == 0 || entries.len() <= 4);
                    self.entry(ui, section, &entries[index], is_open);
                }
            })
        });
        state.store(ui.ctx());
    }

    fn entry(&mut self, ui: &mut Ui, section: &Section, entry: &Entry, is_open: bool) {
        let id = Id::unique(("entry", &entry.path, &self.sheet.hints.scene));
        let variant = variant(section, entry);
        let switch = section.keys.iter().find(|param| param.name == "enabled");
        let mut state = CollapsingState::load_with_default_open(ui.ctx(), id, is_open);
        ui.horizontal(|ui| {
            let label = match variant.filter(|variant| !entry.label().starts_with(variant.name)) {
                Some(variant) => format!("{} · {}", entry.label(), variant.name),
                None => entry.label().to_owned(),
            };
            let doc = variant.map_or(section.doc, |variant| variant.doc);
            disclosure(ui, &mut state, [&label, doc], if switch.is_some() { 74.0 } else { 28.0 });
            if switch.is_some() {
                let mut is_on = entry.table.get("enabled") != Some(&false.into());
                if ui
                    .checkbox(&mut is_on, "On")
                    .accessible_name(format!("{}.enabled", entry.name))
                    .changed()
                {
                    let path = format!("{}.enabled", entry.path);
                    self.changes.push(if is_on {
                        Change::Remove(path)
                    } else {
                        Change::Set(path, false.into())
                    });
                }
            }
            if small_button(ui, "×", format!("Remove {}", entry.name)).clicked() {
                self.changes.push(Change::Remove(entry.path.clone()));
            }
        });
        state.show_body_unindented(ui, |ui| {
            let own = variant.map_or(&[][..], |variant| &variant.keys);
            let common = section.keys.iter().filter(|param| Some(*param) != switch);
            ui.indent(id, |ui| {
                self.keys(ui, id, entry, own.iter().chain(common).collect(), own.len())
            });
        });
        state.store(ui.ctx());
    }

    /// The keys that the text gives and, with a value, the first `featured`; or all, on request.
    fn keys(&mut self, ui: &mut Ui, id: Id, entry: &Entry, params: Vec<&Param>, featured: usize) {
        let mut shows_all = ui.data(|data| data.get_temp(id.with("all"))).unwrap_or(false);
        let is_sparse = entry.table.as_table().is_none_or(|keys| keys.is_empty());
        let mut hidden = 0;
        for (index, param) in params.into_iter().enumerate() {
            let is_featured = (index < featured || is_sparse || !entry.path.contains('['))
                && param.default.as_ref().is_some_and(|default| default.as_table().is_none());
            let is_shown = is_featured || param.required || entry.table.get(param.name).is_some();
            hidden += usize::from(!is_shown);
            if is_shown || shows_all {
                self.key(ui, entry, param);
            }
        }
        let label = if shows_all { "Fewer".to_owned() } else { format!("{hidden} more…") };
        let button = Button::new(RichText::new(label).small().color(theme::MUTED));
        let button = button.small().frame_when_inactive(false);
        if hidden > 0
            && ui.add(button).accessible_name(format!("All keys of {}", entry.name)).clicked()
        {
            shows_all ^= true;
            ui.data_mut(|data| data.insert_temp(id.with("all"), shows_all));
        }
    }

    pub fn key(&mut self, ui: &mut Ui, entry: &Entry, param: &Param) {
        let [path, name] =
            [&entry.path, &entry.name].map(|table| format!("{table}.{}", param.name));
        self.field(ui, param, &path, &name, entry.table.get(param.name));
    }

    pub(super) fn field(
        &mut self,
        ui: &mut Ui,
        param: &Param,
        path: &str,
        name: &str,
        old: Option<&Value>,
    ) {
        let mut new = old.cloned();
        Field { param, hints: &self.sheet.hints, name, id: Id::unique(("field", path)) }
            .edit(ui, &mut new);
        compare(path, old, new.as_ref(), &mut self.changes);
    }

    /// Buttons for the sections that the scene lacks.
    pub(super) fn adder(&mut self, ui: &mut Ui, sections: &[&(Section, Vec<Entry>)]) {
        ui.horizontal_wrapped(|ui| {
            for (section, _) in
                sections.iter().filter(|(s, entries)| entries.is_empty() && s.name != "force")
            {
                self.add(
                    ui,
                    section,
                    &format!("+ {}", section.name),
                    &format!("Add {}", section.name),
                );
            }
        });
    }

    /// A button that adds an entry, by way of a menu if there are kinds to choose from.
    fn add(&mut self, ui: &mut Ui, section: &Section, label: &str, name: &str) {
        let mut chosen = None;
        let button = if section.kinds.is_empty() {
            let button = ui.button(label);
            chosen = button.clicked().then(|| self.sheet.hints.table(&section.keys));
            button
        } else {
            let kinds = |ui: &mut Ui| {
                let mut kinds: Vec<_> = section.kinds.iter().collect();
                kinds.sort_by_key(|kind| kind.name);
                for kind in kinds {
                    let button = ui.button(kind.name).accessible_name(format!("Add {}", kind.name));
                    if is_chosen(ui, button.on_hover_text(kind.doc.replace('`', ""))) {
                        let keys = self.sheet.hints.table(&kind.keys);
                        let keys = keys.as_table().unwrap_or_default().iter().cloned();
                        let heading = ("kind".to_owned(), kind.name.into());
                        chosen = Some(Value::Table([heading].into_iter().chain(keys).collect()));
                    }
                }
                follow_focus(ui);
            };
            ui.menu_button(label, |ui| ScrollArea::vertical().max_height(420.0).show(ui, kinds))
                .response
        };
        button.accessible_name(name);
        let Some(table) = chosen else { return };
        let count = self
            .sheet
            .sections
            .iter()
            .find(|(known, _)| known.name == section.name)
            .map_or(0, |(_, all)| all.len());
        let path = if section.is_list {
            format!("{}[{count}]", section.name)
        } else {
            section.name.into()
        };
        for (part, name) in [("section", section.name), ("entry", &path)] {
            let id = Id::unique((part, name, &self.sheet.hints.scene));
            let mut state = CollapsingState::load_with_default_open(ui.ctx(), id, true);
            state.set_open(true);
            state.store(ui.ctx());
        }
        self.changes.push(if section.is_list {
            Change::Push(section.name, table)
        } else {
            Change::Set(path, table)
        });
    }
}

/// A heading that opens and closes what is under it. It leaves room for buttons `beside` it.
fn disclosure(ui: &mut Ui, state: &mut CollapsingState, [label, doc]: [&str; 2], beside: f32) {
    let sign = if state.is_open() { "▾" } else { "▸" };
    let width = (ui.available_width() - beside).max(40.0);
    let button =
        Button::new(format!("{sign} {label}")).frame_when_inactive(false).truncate().right_text("");
    let button = ui.add_sized([width, ui.spacing().interact_size.y], button).accessible_name(label);
    ui.ctx().accesskit_node_builder(button.id, |node| node.set_expanded(state.is_open()));
    if button.on_hover_text(doc.replace('`', "")).clicked() {
        state.toggle(ui);
    }
}
