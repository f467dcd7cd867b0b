//! The sheet that lists every key.

use eframe::egui::{Context, Grid, Label, RichText, Ui};
use impel_stage::Stage;

use crate::canvas::tools::{TOOLS, Tool};
use crate::command::{self, Binding};
use crate::{pointing, theme, widgets, world};

/// A key or gesture, and what it does.
pub(super) type Hint = (String, &'static str);

/// What works on this scene's canvas, the most useful first.
pub(super) fn gestures(stage: &Stage, tool: &Tool, is_touch: bool) -> Vec<Hint> {
    let hint = |(how, what): (&str, _)| (how.to_owned(), what);
    if stage.is_toy() {
        let own = stage.hints().iter().filter(|hint| hint.is_touch == is_touch);
        let select = (!is_touch).then_some(("Right-click", "select a body"));
        return own.map(|own| (own.how, own.what)).chain(select).map(hint).collect();
    }
    let mut keys =
        Vec::from_iter(impel_scene::internal::keys_of_rules(stage.scene()).filter(|_| !is_touch));
    impel::internal::sort_by(&mut keys, Ord::cmp);
    keys.dedup();
    let keys = (!keys.is_empty())
        .then(|| (if keys[0].is_empty() { "Any key".into() } else { keys.join(", ") }, "play"));
    if tool.is_select() && world::takes_pointer(stage) {
        let own = [
            (if is_touch { "Touch" } else { "Pointer" }, "play"),
            (if is_touch { "Pinch" } else { "Wheel" }, "zoom"),
        ];
        return keys.into_iter().chain(own.map(hint)).collect();
    }
    let own = [(if is_touch { "Tap" } else { "Click" }, tool.tap), ("Drag", tool.drag)];
    let own = own.into_iter().filter_map(|(how, what)| Some((how, what?)));
    let rest: &[_] = match (is_touch, tool.is_select(), world::dimensions(stage)) {
        (true, ..) => &[("Pinch", "zoom and pan")],
        (_, false, _) => {
            &[("Arrows, Enter", "the same at a cursor"), ("Escape", "put the tool down")]
        }
        (_, _, 2) => &[("Wheel", "zoom"), ("Arrows", "pan"), ("Double-click", "lead a body")],
        _ => &[
            ("Wheel", "zoom"),
            ("Arrows", "orbit"),
            ("Shift", "pan instead"),
            ("Double-click", "lead a body"),
        ],
    };
    keys.into_iter().chain(own.chain(rest.iter().copied()).map(hint)).collect()
}

fn bound(ctx: &Context, bindings: &[Binding]) -> Vec<Hint> {
    bindings.iter().map(|binding| (binding.key(ctx), binding.name)).collect()
}

/// Every key. Returns whether it has been closed.
pub(crate) fn sheet(ui: &mut Ui, stage: &Stage) -> bool {
    let ctx = ui.ctx().clone();
    let is_touch = pointing::is_touch_screen(&ctx);
    let mut groups = Vec::new();
    if is_touch {
        let mut touch = gestures(stage, &TOOLS[0], true);
        touch.push(("Hold".into(), "a row of the inspector, for what it means"));
        groups.push(("By touch", touch));
    }
    let mut scene = gestures(stage, &TOOLS[0], false);
    if !stage.is_toy() {
        scene.extend(bound(&ctx, command::CANVAS));
        scene.push(("Arrows".into(), "move what is grabbed, or a tool's cursor"));
        let tools = TOOLS.iter().filter_map(|tool| {
            Some((format!("{} {}", tool.key.name(), tool.name), tool.tap.or(tool.drag)?))
        });
        groups.push(("Building", tools.collect()));
    }
    let mut window = bound(&ctx, command::WINDOW);
    window.extend([("Tab".into(), "Next control"), ("Escape".into(), "Leave a control or a toy")]);
    groups.extend([
        ("This scene", scene),
        ("Window", window),
        ("Time", bound(&ctx, command::TIME)),
        ("File", bound(&ctx, command::FILE)),
    ]);
    let is_closed = ui.button("Close").clicked();
    let columns = if ui.available_width() < 600.0 { 1 } else { 2 };
    for row in groups.chunks(columns) {
        ui.columns(columns, |columns| {
            for (ui, (name, hints)) in columns.iter_mut().zip(row) {
                widgets::heading(ui, name);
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
    is_closed
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
