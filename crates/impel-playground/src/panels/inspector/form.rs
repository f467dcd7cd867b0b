//! A scene's sections and their entries, as headings with rows of keys under them.

use eframe::egui::collapsing_header::CollapsingState;
use eframe::egui::{Align, Button, Id, RichText, Ui};
use impel::params::{Param, Value};
use impel_scene::internal::Section;

use super::field::{Field, page, turn_to};
use super::{FIRST, rows};
use crate::draft::{Change, Draft, Entry, Sheet, compare, variant};
use crate::widgets::{self, is_chosen, small_button};
use crate::{pointing, theme};

/// Draws a sheet's tables, and gathers what the user changes.
pub(crate) struct Form<'a> {
    sheet: &'a Sheet,
    pub draft: Draft<'a>,
    /// The path of the entry that is selected on the canvas.
    pub(super) selected: Option<String>,
    /// The path of the entry to open and scroll to.
    pub(super) wanted: Option<String>,
}

impl<'a> Form<'a> {
    pub fn new(sheet: &'a Sheet) -> Self {
        Self { sheet, draft: Draft::new(sheet), selected: None, wanted: None }
    }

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
        if let Some(index) =
            entries.iter().position(|entry| Some(&entry.path) == self.wanted.as_ref())
        {
            state.set_open(true);
            turn_to(ui, id, index);
        }
        ui.horizontal(|ui| {
            let label = format!("{} ({})", section.name, entries.len());
            disclosure(ui, &mut state, [&label, section.doc], 46.0, false);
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
        let is_wanted = self.wanted.as_ref() == Some(&entry.path);
        if is_wanted {
            state.set_open(true);
        }
        let heading = ui.horizontal(|ui| {
            let label = match variant.filter(|variant| !entry.label().starts_with(variant.name)) {
                Some(variant) => format!("{} · {}", entry.label(), variant.name),
                None => entry.label().to_owned(),
            };
            let doc = variant.map_or(section.doc, |variant| variant.doc);
            let button = ui.spacing().interact_size.y + ui.spacing().item_spacing.x;
            let beside =
                button + if switch.is_some() { ui.spacing().icon_width + 30.0 } else { 0.0 };
            let is_selected = self.selected.as_ref() == Some(&entry.path);
            disclosure(ui, &mut state, [&label, doc], beside, is_selected);
            if switch.is_some() {
                let mut is_on = entry.table.get("enabled") != Some(&false.into());
                if ui
                    .checkbox(&mut is_on, "On")
                    .accessible_name(format!("{}.enabled", entry.name))
                    .changed()
                {
                    let path = format!("{}.enabled", entry.path);
                    self.draft.changes.push(if is_on {
                        Change::Remove(path)
                    } else {
                        Change::Set(path, false.into())
                    });
                }
            }
            if small_button(ui, "×", format!("Remove {}", entry.name)).clicked() {
                self.draft.changes.push(Change::Remove(entry.path.clone()));
            }
        });
        state.show_body_unindented(ui, |ui| {
            let own = variant.map_or(&[][..], |variant| &variant.keys);
            let common = section.keys.iter().filter(|param| Some(*param) != switch);
            ui.indent(id, |ui| {
                if section.name == "values" {
                    return self.values(ui, entry);
                }
                self.keys(
                    ui,
                    id,
                    section.name,
                    entry,
                    own.iter().chain(common).collect(),
                    own.len(),
                )
            });
        });
        if is_wanted {
            let rect = heading.response.rect.with_max_y(ui.cursor().top());
            // It moves no more than it must, but its heading is never lost.
            let is_tall = rect.height() > ui.clip_rect().height();
            ui.scroll_to_rect(rect, is_tall.then_some(Align::TOP));
        }
        state.store(ui.ctx());
    }

    /// The main keys, those that the text gives, and the first `featured` if they have a value; or
    /// all, on request.
    fn keys(
        &mut self,
        ui: &mut Ui,
        id: Id,
        section: &str,
        entry: &Entry,
        params: Vec<&Param>,
        featured: usize,
    ) {
        let mut shows_all = ui.data(|data| data.get_temp(id.with("all"))).unwrap_or(false);

        let mut hidden = 0;
        for (index, param) in params.into_iter().enumerate() {
            let is_featured = (index < featured || !entry.path.contains('['))
                && param.default.as_ref().is_some_and(|default| default.as_table().is_none());
            let is_shown = is_featured
                || rows::is_main(section, param.name)
                || param.required
                || entry.table.get(param.name).is_some();
            hidden += usize::from(!is_shown);
            if is_shown || shows_all {
                self.key(ui, entry, param);
            }
        }
        let label = if shows_all { "Fewer".to_owned() } else { format!("{hidden} more…") };
        let button = Button::new(RichText::new(label).small().color(theme::MUTED));
        let button = button.frame_when_inactive(false);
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
        let old = entry.table.get(param.name);
        let new = self.field(ui, param, &path, &name, old);
        if new.as_ref() != old && entry.path.starts_with("spring[") {
            let edited = entry.table.clone().with(param.name, new);
            let sound = rows::sound_spring(edited.clone(), param.name);
            compare(&entry.path, Some(&edited), Some(&sound), &mut self.draft.changes);
        }
    }

    pub(super) fn field(
        &mut self,
        ui: &mut Ui,
        param: &Param,
        path: &str,
        name: &str,
        old: Option<&Value>,
    ) -> Option<Value> {
        self.edit(ui, (param, param.name), [path, name], old)
    }

    /// The same, for a key that its declaration does not name.
    pub(super) fn labelled_field(
        &mut self,
        ui: &mut Ui,
        row: (&Param, &str),
        path: &str,
        old: Option<&Value>,
    ) {
        self.edit(ui, row, [path, path], old);
    }

    fn edit(
        &mut self,
        ui: &mut Ui,
        (param, label): (&Param, &str),
        [path, name]: [&str; 2],
        old: Option<&Value>,
    ) -> Option<Value> {
        let mut new = old.cloned();
        Field { param, hints: &self.sheet.hints, name, id: Id::unique(("field", path)) }
            .edit(ui, label, &mut new);
        compare(path, old, new.as_ref(), &mut self.draft.changes);
        new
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
            let button = ui.add(Button::new(label).min_size(ui.spacing().interact_size));
            chosen = button.clicked().then_some(None);
            button
        } else {
            widgets::menu(ui, label, |ui| {
                let mut kinds: Vec<_> = section.kinds.iter().collect();
                kinds.sort_by_key(|kind| kind.name);
                for kind in kinds {
                    let button = ui.button(kind.name).accessible_name(format!("Add {}", kind.name));
                    if is_chosen(ui, button.on_hover_text(kind.doc.replace('`', ""))) {
                        chosen = Some(Some(kind));
                    }
                }
            })
        };
        button.accessible_name(name);
        if let Some(Err(error)) = chosen.map(|kind| self.draft.add(section, kind)) {
            widgets::refuse(ui.ctx(), error.message());
        }
    }
}

/// A heading that opens and closes what is under it. It leaves room for buttons `beside` it.
fn disclosure(
    ui: &mut Ui,
    state: &mut CollapsingState,
    [label, doc]: [&str; 2],
    beside: f32,
    is_selected: bool,
) {
    let sign = if state.is_open() { "▾" } else { "▸" };
    let width = (ui.available_width() - beside).max(40.0);
    let button = Button::new(format!("{sign} {label}"))
        .selected(is_selected)
        .frame_when_inactive(is_selected)
        .truncate()
        .right_text("");
    let button = ui.add_sized([width, ui.spacing().interact_size.y], button).accessible_name(label);
    ui.ctx().accesskit_node_builder(button.id, |node| node.set_expanded(state.is_open()));
    if pointing::is_long_pressed(ui, button.rect) {
        button.show_tooltip_text(doc.replace('`', ""));
    } else if button.on_hover_text(doc.replace('`', "")).clicked() {
        state.toggle(ui);
    }
}
