//! The strip of large buttons beside the canvas: the tools, or a toy's controls.

use eframe::egui::{
    Align2, Area, Button, Color32, Context, FontId, Id, Rect, Response, Role, Sense, StrokeKind,
    Ui, Vec2, WidgetInfo, vec2,
};
use impel_stage::{Control, Input, Key, KeyPress, LEGIBLE, Stage};

use crate::canvas::Canvas;
use crate::canvas::tools::{Glyph, TOOLS, Tool, offered};
use crate::command::{Command, Commands};
use crate::player::Player;
use crate::theme;

const HEIGHT: f32 = 44.0;
const GAP: f32 = 2.0;

/// Where the buttons go.
pub(crate) struct Strip {
    /// Each button's place, from the strip's corner.
    cells: Vec<Rect>,
    pub size: Vec2,
}

impl Strip {
    /// Lays the buttons out in a column that fits the height of `room`, or in rows that fit its width.
    pub fn new(stage: &Stage, room: Vec2, is_column: bool) -> Self {
        // A button is one unit wide, but a setting has two halves. A unit's least, usual and most width:
        let (spans, [least, usual, most]): (Vec<usize>, _) = match stage.is_toy() {
            true => {
                let span = |control: &Control| if control.value.is_some() { 2 } else { 1 };
                (stage.controls().iter().map(span).collect(), [60.0, 74.0, 100.0])
            }
            false => (vec![1; offered(stage)], [theme::FINGER, 48.0, 64.0]),
        };
        let total = spans.iter().sum::<usize>().max(1);
        let fitting = |room: f32, each: f32| (((room + GAP) / (each + GAP)) as usize).max(1);
        let rows = if is_column {
            fitting(room.y, HEIGHT)
        } else {
            total.div_ceil(fitting(room.x, least))
        };
        let across = total.div_ceil(rows).max(spans.iter().copied().max().unwrap_or(1));
        let pitch =
            if is_column { usual + GAP } else { ((room.x + GAP) / across as f32).min(most) };
        let width = pitch * across as f32 - GAP;
        let indent = if is_column { 0.0 } else { (room.x - width) / 2.0 };

        let (mut column, mut row) = (0, 0);
        let place = |span: usize| {
            if column + span > across {
                (column, row) = (0, row + 1);
            }
            let corner = [indent + pitch * column as f32, (HEIGHT + GAP) * row as f32];
            column += span;
            Rect::from_min_size(corner.into(), vec2(pitch * span as f32 - GAP, HEIGHT))
        };
        let cells: Vec<Rect> = spans.into_iter().map(place).collect();
        Self { size: vec2(width, cells.last().map_or(0.0, Rect::bottom)), cells }
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    pub fn show(&self, ui: &mut Ui, player: &mut Player, canvas: &Canvas, commands: &mut Commands) {
        let corner = ui.max_rect().min.to_vec2();
        let cells = self.cells.iter().map(|cell| cell.translate(corner));
        if player.stage().is_toy() {
            for (cell, control) in cells.zip(player.stage().controls()) {
                let Some(shift) = toy_control(ui, cell, &control) else { continue };
                player.send(Input::Key(KeyPress {
                    key: control.key,
                    down: true,
                    shift,
                    command: false,
                }));
                player.send(Input::key_up(control.key));
            }
        } else {
            for (index, (cell, tool)) in cells.zip(TOOLS).enumerate() {
                if tool_button(ui, cell, tool, tool.name == canvas.tool().name).clicked() {
                    commands.0.push(Command::Take(index));
                }
            }
        }
    }
}

fn sense(ui: &Ui, rect: Rect, name: &str, is_on: Option<bool>) -> Response {
    let response = ui.interact(rect, ui.scope_id().with(name), Sense::click());
    response.widget_info(|| match is_on {
        Some(is_on) => WidgetInfo::selected(Role::Button, true, is_on, name),
        None => WidgetInfo::labeled(Role::Button, true, name),
    });
    response
}

/// Draws the face of a button, and returns the colour for what is on it.
fn face(ui: &Ui, rect: Rect, response: &Response, is_on: bool) -> Color32 {
    let look = ui.style().interact_selectable(response, is_on);
    ui.painter().rect(rect, 4, look.weak_bg_fill, look.bg_stroke, StrokeKind::Inside);
    look.text_color()
}

fn write(ui: &Ui, rect: Rect, down: f32, words: &str, size: f32, color: Color32) {
    let at = rect.center_top() + vec2(0.0, down);
    ui.painter_at(rect).text(at, Align2::CENTER_CENTER, words, FontId::proportional(size), color);
}

fn tool_button(ui: &Ui, rect: Rect, tool: &Tool, is_held: bool) -> Response {
    let response = sense(ui, rect, &format!("{} tool", tool.name), Some(is_held));
    let ink = face(ui, rect, &response, is_held);
    let at = |point: &[f32; 2]| rect.center_top() + vec2(-10.0, 5.0) + Vec2::from(*point);
    for glyph in tool.icon {
        match glyph {
            Glyph::Path(points) => ui.painter().line(points.iter().map(at).collect(), (1.6, ink)),
            Glyph::Disc(center, radius) => ui.painter().circle_filled(at(center), *radius, ink),
            Glyph::Ring(center, radius) => {
                ui.painter().circle_stroke(at(center), *radius, (1.6, ink))
            }
        };
    }
    write(ui, rect, 34.0, tool.name, LEGIBLE, ink);
    response.on_hover_text(format!("{} ({})", tool.name, tool.key.name()))
}

/// Returns whether Shift goes with its key, if it was pressed.
fn toy_control(ui: &Ui, rect: Rect, control: &Control) -> Option<bool> {
    let Control { name, key, value, is_on } = control;
    let tip = match key {
        Key::Char(letter) => format!("{name} ({})", letter.to_ascii_uppercase()),
        _ => name.clone(),
    };
    let Some(value) = value else {
        let button = sense(ui, rect, name, *is_on).on_hover_text(tip);
        let ink = face(ui, rect, &button, *is_on == Some(true));
        write(ui, rect, HEIGHT / 2.0, name, 13.0, ink);
        return button.clicked().then_some(false);
    };
    let (left, right) = rect.split_left_right_at_fraction(0.5);
    let [down, up] = [(left, "down"), (right, "up")].map(|(half, way)| {
        let button = sense(ui, half, &format!("{name} {way}"), None).on_hover_text(&tip);
        ui.ctx().accesskit_node_builder(button.id, |node| node.set_description(value.as_str()));
        button
    });
    let ink = face(ui, rect, &down.union(up.clone()), false);
    write(ui, rect, 12.0, name, LEGIBLE, theme::MUTED);
    write(ui, rect, 30.0, value, 13.0, ink);
    for (sign, x) in [("‹", rect.left() + 9.0), ("›", rect.right() - 9.0)] {
        let at = [x, rect.center().y - 2.0].into();
        ui.painter().text(at, Align2::CENTER_CENTER, sign, FontId::proportional(24.0), ink);
    }
    (down.clicked() || up.clicked()).then_some(down.clicked())
}

/// The kinds that the tool can make. They lie over the canvas, so that they never resize it.
pub(crate) fn kinds(ctx: &Context, room: Rect, canvas: &mut Canvas) {
    let kinds = canvas.tool().kinds;
    if kinds.is_empty() {
        return;
    }
    let at = room.center_bottom() - vec2(0.0, 4.0);
    Area::new(Id::unique("kinds")).pivot(Align2::CENTER_BOTTOM).fixed_pos(at).show(ctx, |ui| {
        ui.set_max_width(room.width());
        ui.horizontal_wrapped(|ui| {
            for (index, kind) in kinds.iter().enumerate() {
                let button = Button::new(*kind).selected(index == canvas.kind);
                if ui.add(button.min_size(ui.spacing().interact_size)).clicked() {
                    canvas.kind = index;
                    Canvas::take_keyboard(ctx);
                }
            }
        });
    });
}
