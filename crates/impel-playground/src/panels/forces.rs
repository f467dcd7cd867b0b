//! The force view's switches, and the selected body's breakdown.

use eframe::egui::{ComboBox, Grid, Label, RichText, Slider, Ui};
use impel_stage::Stage;

use crate::command::{Command, Commands};
use crate::forces::{AFTER_CAP, BEFORE_CAP, Field, ForceView, Pen, Reading};
use crate::player::Player;
use crate::widgets::{choice, figure, heading};
use crate::{pointing, theme, world};

const PARTS: [&str; 4] = ["size", "x", "y", "z"];

pub(crate) fn show(ui: &mut Ui, player: &Player, view: &mut ForceView, commands: &mut Commands) {
    let (stage, reading) = (player.stage(), view.reading(player));
    if let Some(problem) = &reading.problem {
        ui.colored_label(theme::ERROR, problem);
    }
    ui.horizontal_wrapped(|ui| {
        commands.button(ui, Command::NextBody);
        if !stage.is_toy() && !pointing::is_touch_screen(ui.ctx()) {
            commands.button(ui, Command::Follow);
        }
        ui.add_enabled_ui(view.selected.is_some(), |ui| commands.button(ui, Command::Deselect));
    });
    selection(ui, stage, view, &reading);
    ui.add_space(4.0);
    table(ui, view, &reading, stage);

    ui.add_space(4.0);
    ui.horizontal(|ui| {
        commands.toggle(ui, Command::Vectors, !view.shown.is_empty());
        let slider = Slider::new(&mut view.gain, 0.2..=5.0).logarithmic(true).show_value(false);
        ui.add(slider).accessible_name("Arrow length");
        ui.weak("length");
        commands.toggle(ui, Command::Legend, !view.legend.is_closed);
    });
    if view.stride() > 1 && !view.shown.is_empty() {
        ui.weak(format!("One body in {} has arrows. Zoom in for more.", view.stride()));
    }
    field(ui, stage, &mut view.field);
}

fn selection(ui: &mut Ui, stage: &Stage, view: &ForceView, reading: &Reading) {
    let Some((body, (_, around))) = view.selected.zip(reading.selected.as_ref()) else {
        let gesture = match (pointing::is_touch_screen(ui.ctx()), stage.is_toy()) {
            (true, true) => "Choose the next",
            (true, false) => "Tap a",
            (false, true) => "Right-click a",
            (false, false) => "Click a",
        };
        ui.weak(format!("{gesture} body to see what acts on it."));
        return;
    };
    let mut line = world::label(stage, body);
    if !around.radii.is_empty() {
        line += &format!(", neighbours: {}", around.count);
    }
    if around.springs > 0 {
        line += &format!(", springs: {}", around.springs);
    }
    ui.label(line);
}

/// A row for each force: the switch for its arrows, and its value on the selected body.
fn table(ui: &mut Ui, view: &mut ForceView, reading: &Reading, stage: &Stage) {
    let (dimensions, palette) = (world::dimensions(stage), stage.palette());
    let body = reading.selected.as_ref().map(|(body, _)| body);
    let parts = &PARTS[..if body.is_some() { 1 + dimensions } else { 0 }];
    let column = if dimensions == 2 { 40.0 } else { 34.0 };
    Grid::new("forces").min_col_width(column).spacing([6.0, 2.0]).show(ui, |ui| {
        for title in ["arrows on every body"].iter().chain(parts) {
            ui.weak(*title);
        }
        ui.end_row();
        for (index, name) in reading.names.iter().enumerate() {
            let is_total = [BEFORE_CAP, AFTER_CAP].contains(&name.as_str());
            let color = if is_total { theme::ACCENT } else { theme::INK };
            let words = |text: &str| RichText::new(text).size(13.0).color(color);
            let pen = Pen::of(index, name, &palette);
            let cell = ui.horizontal(|ui| {
                pen.show(ui, palette.background);
                ui.checkbox(&mut view.shown.contains(name), words(name))
            });
            let switch = cell.inner;
            let key = format!("{} arrows", pen.color().word());
            ui.ctx().accesskit_node_builder(switch.id, |node| node.set_description(key));
            if switch.accessible_name(format!("Show {name}")).changed() {
                view.toggle(name);
            }
            let numbers = body.map(|body| [body.size(index)].into_iter().chain(body.forces[index]));
            for (number, part) in numbers.into_iter().flatten().zip(parts) {
                let cell = ui.add(Label::new(words(&figure(number))).extend());
                let meaning = format!("{name}, {part}");
                ui.ctx().accesskit_node_builder(cell.id, |node| node.set_description(meaning));
            }
            ui.end_row();
        }
    });
}

fn field(ui: &mut Ui, stage: &Stage, field: &mut Option<Field>) {
    heading(ui, "Field");
    let chosen = field.as_ref().map(|field| field.force.clone());
    let menu = ComboBox::from_id_salt("field").selected_text(chosen.as_deref().unwrap_or("none"));
    let menu = menu.width(180.0).show_ui(ui, |ui| {
        if choice(ui, chosen.is_none(), "none") {
            *field = None;
        }
        for name in world::force_names(stage) {
            if choice(ui, chosen.as_ref() == Some(&name), &name) {
                *field = Some(Field::of(&name));
            }
        }
    });
    menu.response.accessible_name("Field").on_hover_text("What a body would feel at each place");
    if let Some(problem) = field.as_ref().and_then(|field| field.problem.as_ref()) {
        ui.colored_label(theme::ERROR, problem);
    }
}
