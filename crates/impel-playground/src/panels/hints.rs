//! The most useful keys, under the canvas. Each can also be tapped, for screens with no keyboard.

use eframe::egui::text::LayoutJob;
use eframe::egui::{FontId, Rect, Role, Sense, StrokeKind, TextFormat, Ui, Vec2, WidgetInfo, vec2};
use impel_stage::{Input, Key, Stage};

use super::keys::gestures;
use crate::app::command::{Command, Commands};
use crate::player::Player;
use crate::theme;

const PADDING: Vec2 = vec2(6.0, 3.0);
const GAP: f32 = 4.0;
/// Narrower than this, what can be tapped comes first.
const PHONE: f32 = 600.0;

enum Press {
    Command(Command),
    Toy(Key),
}

struct Hint {
    key: String,
    what: &'static str,
    press: Option<Press>,
}

fn hints(ui: &Ui, stage: &Stage) -> Vec<Hint> {
    let bound = |(command, what): (Command, _)| Hint {
        key: command.binding().key(ui.ctx()),
        what,
        press: Some(Press::Command(command)),
    };
    let own = gestures(stage).into_iter().map(|(key, what)| {
        let letter = key.to_lowercase().parse().ok().map(Key::Char);
        let press = letter.or((key == "Space").then_some(Key::Space)).map(Press::Toy);
        Hint { key, what, press }
    });
    let common = [
        (Command::Vectors, "show forces"),
        (Command::Pause, "pause"),
        (Command::Reset, "reset"),
        (Command::ReduceMotion, "reduce motion"),
        (Command::NextScene, "next scene"),
    ];
    let mut hints = vec![bound((Command::Keys, "all keys"))];
    // A long list of the scene's own must not crowd out the keys that work everywhere.
    let mut own: Vec<Hint> = own.collect();
    let rest = own.split_off(if own.len() > 7 { 3 } else { own.len() });
    hints.extend(own.into_iter().chain(common.map(bound)).chain(rest));
    hints.extend((!stage.is_toy()).then(|| bound((Command::Fit, "fit"))));
    if ui.available_width() < PHONE {
        hints.rotate_left(1);
        hints[1..].sort_by_key(|hint| hint.press.is_none());
    }
    hints
}

/// As many as fit in `rows` lines.
pub(crate) fn show(ui: &mut Ui, player: &mut Player, commands: &mut Commands, rows: usize) {
    let room = ui.available_rect_before_wrap();
    let (mut corner, mut row, mut used) = (room.min, 1, Rect::from_min_size(room.min, Vec2::ZERO));
    for Hint { key, what, press } in hints(ui, player.stage()) {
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
        let (sense, role) = match press {
            Some(_) => (Sense::CLICK, Role::Button),
            None => (Sense::hover(), Role::Label),
        };
        let response = ui.interact(rect, ui.make_persistent_id((&key, what)), sense);
        response.widget_info(|| WidgetInfo::labeled(role, true, format!("{key}: {what}")));
        if press.is_some() {
            let edge = if response.hovered() { theme::MUTED } else { theme::RULE };
            ui.painter().rect_stroke(rect, 4, (1.0, edge), StrokeKind::Inside);
        }
        ui.painter().galley(rect.min + PADDING, words, theme::INK);
        match press.filter(|_| response.clicked()) {
            Some(Press::Command(command)) => commands.0.push(command),
            Some(Press::Toy(key)) => {
                player.send(Input::key_down(key));
                player.send(Input::key_up(key));
            }
            None => {}
        }
    }
    ui.advance_cursor_after_rect(used);
}
