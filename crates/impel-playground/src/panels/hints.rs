//! The most useful keys and gestures, under the canvas. Those of commands can also be clicked.

use eframe::egui::text::LayoutJob;
use eframe::egui::{FontId, Rect, Role, Sense, StrokeKind, TextFormat, Ui, Vec2, WidgetInfo, vec2};
use impel_stage::Stage;

use super::keys::gestures;
use crate::canvas::tools::Tool;
use crate::command::{Command, Commands};
use crate::{pointing, theme};

const PADDING: Vec2 = vec2(6.0, 3.0);
const GAP: f32 = 4.0;
const ROW: f32 = 21.0;

struct Hint {
    key: String,
    what: &'static str,
    command: Option<Command>,
}

fn hints(ui: &Ui, stage: &Stage, tool: &Tool) -> Vec<Hint> {
    let is_touch = pointing::is_touch_screen(ui.ctx());
    let own = gestures(stage, tool, is_touch).into_iter();
    let mut own: Vec<Hint> = own.map(|(key, what)| Hint { key, what, command: None }).collect();
    if is_touch {
        return own;
    }
    let bound = |(command, what): (Command, _)| Hint {
        key: command.binding().key(ui.ctx()),
        what,
        command: Some(command),
    };
    let common = [
        (Command::Vectors, "show forces"),
        (Command::Pause, "pause or play"),
        (Command::Reset, "reset"),
        (Command::ReduceMotion, "reduce motion"),
        (Command::NextScene, "next scene"),
    ];
    let mut hints = vec![bound((Command::Keys, "all keys"))];
    // A long list of the scene's own must not crowd out the keys that work everywhere.
    let rest = own.split_off(own.len().min(3));
    hints.extend(own.into_iter().chain(common.map(bound)).chain(rest));
    hints.extend((!stage.is_toy()).then(|| bound((Command::Fit, "fit"))));
    hints
}

/// As many as fit in `rows` lines. It is always that high, so that no tool resizes the canvas.
pub(crate) fn show(ui: &mut Ui, stage: &Stage, tool: &Tool, commands: &mut Commands, rows: usize) {
    let room = ui.available_rect_before_wrap();
    let (mut corner, mut row, mut used) = (room.min, 1, Rect::from_min_size(room.min, Vec2::ZERO));
    for Hint { key, what, command } in hints(ui, stage, tool) {
        let format = |color| TextFormat::simple(FontId::proportional(13.0), color);
        let mut job = LayoutJob::single_section(key.clone(), format(theme::ACCENT));
        job.append(what, 5.0, format(theme::MUTED));
        let words = ui.painter().layout_job(job);
        let size = words.size().round() + 2.0 * PADDING;
        if corner.x + size.x > room.right() {
            if row == rows || size.x > room.width() {
                continue;
            }
            (corner, row) = (used.left_bottom() + vec2(0.0, GAP), row + 1);
        }
        let rect = Rect::from_min_size(corner, size);
        (corner.x, used) = (rect.right() + GAP, used.union(rect));

        // Tab passes them by, since each has its key.
        let (sense, role) = match command {
            Some(_) => (Sense::CLICK, Role::Button),
            None => (Sense::hover(), Role::Label),
        };
        let response = ui.interact(rect, ui.make_persistent_id((&key, what)), sense);
        response.widget_info(|| WidgetInfo::labeled(role, true, format!("{key}: {what}")));
        if command.is_some() {
            let edge = if response.hovered() { theme::MUTED } else { theme::RULE };
            ui.painter().rect_stroke(rect, 4, (1.0, edge), StrokeKind::Inside);
        }
        ui.painter().galley(rect.min + PADDING, words, theme::INK);
        commands.0.extend(command.filter(|_| response.clicked()));
    }
    let height = (ROW + GAP) * rows as f32 - GAP;
    ui.advance_cursor_after_rect(Rect::from_min_size(room.min, vec2(used.width(), height)));
}
