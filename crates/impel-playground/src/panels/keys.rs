//! The sheet that lists every key.

use eframe::egui::{Context, Grid, Label, RichText, Ui};
use impel_stage::Stage;

use crate::app::command::{self, Binding};
use crate::{theme, world};

/// A key or gesture, and what it does.
pub(super) type Hint = (String, &'static str);

/// What works on this scene's canvas, the most useful first.
pub(super) fn gestures(stage: &Stage) -> Vec<Hint> {
    const FLAT: &[(&str, &str)] = &[("Drag", "throw a body, or pan"), ("Arrows", "pan")];
    const DEEP: &[(&str, &str)] =
        &[("Drag", "throw a body, or orbit"), ("Arrows", "orbit"), ("Shift", "pan instead")];
    const BOTH: &[(&str, &str)] = &[("Wheel", "zoom"), ("Double-click", "lead a body")];
    let lists = match (stage.is_toy(), world::dimensions(stage)) {
        (true, _) => [stage.keys(), &[("Right-click", "select a body")]],
        (_, 2) => [FLAT, BOTH],
        _ => [DEEP, BOTH],
    };
    lists.into_iter().flatten().map(|&(key, what)| (key.to_owned(), what)).collect()
}

fn bound(ctx: &Context, bindings: &[Binding]) -> Vec<Hint> {
    bindings.iter().map(|binding| (binding.key(ctx), binding.name)).collect()
}

/// Every key. Returns whether it has been closed.
pub(crate) fn sheet(ui: &mut Ui, stage: &Stage) -> bool {
    let ctx = ui.ctx().clone();
    let mut scene = gestures(stage);
    if !stage.is_toy() {
        scene.extend(bound(&ctx, command::CANVAS));
        scene.push(("Arrows".into(), "move a grabbed body"));
    }
    let mut window = bound(&ctx, command::WINDOW);
    window.extend([("Tab".into(), "Next control"), ("Escape".into(), "Leave a control or a toy")]);
    let groups = [
        ("This scene", scene),
        ("Window", window),
        ("Time", bound(&ctx, command::TIME)),
        ("File", bound(&ctx, command::FILE)),
    ];
    let columns = if ui.available_width() < 600.0 { 1 } else { 2 };
    for row in groups.chunks(columns) {
        ui.columns(columns, |columns| {
            for (ui, (name, hints)) in columns.iter_mut().zip(row) {
                super::heading(ui, name);
                Grid::new(name).num_columns(2).min_row_height(16.0).show(ui, |ui| {
                    for (key, what) in hints {
                        ui.label(RichText::new(key).color(theme::ACCENT));
                        ui.add(Label::new(capitalised(what)).wrap());
                        ui.end_row();
                    }
                });
            }
        });
    }
    ui.add_space(8.0);
    ui.button("Close").clicked()
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
