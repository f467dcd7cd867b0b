//! The bars above and below the canvas.

use eframe::egui::{Align, Button, ComboBox, Label, Layout as Flow, RichText, Slider, Ui, vec2};

use crate::command::{Command, Commands, FILE};

use crate::player::{Player, SPEEDS};
use crate::widgets::{self, choice, is_chosen};
use crate::{pointing, theme};

/// How the user wants to hear scenes.
pub(crate) struct Listener {
    pub volume: f32,
    pub is_muted: bool,
    /// Whether any scene has had sound.
    pub is_in_use: bool,
    /// Why it cannot be heard.
    pub problem: Option<String>,
}

impl Default for Listener {
    fn default() -> Self {
        Self { volume: 0.9, is_muted: false, is_in_use: false, problem: None }
    }
}

/// Which of the panels that the bars open are open.
#[derive(Clone, Copy)]
pub(crate) struct Open {
    pub gallery: bool,
    pub pages: bool,
}

fn is_possible(player: &Player, command: Command) -> bool {
    match command {
        Command::Undo => player.can_undo(),
        Command::Redo => player.can_redo(),
        _ => true,
    }
}

pub(crate) fn toolbar(ui: &mut Ui, player: &Player, open: Open, commands: &mut Commands) {
    let is_wide = ui.available_width() >= 620.0;
    ui.horizontal(|ui| {
        commands.toggle(ui, Command::Gallery, open.gallery);
        file_menu(ui, player, commands);
        if crate::host::IS_BROWSER {
            commands.button(ui, Command::Share);
        }
        if is_wide {
            undo_and_redo(ui, player, commands);
        }

        let title = player.stage().scene().title().unwrap_or(player.source().name());
        let state = match (player.stage().is_replaying(), player.is_unsaved()) {
            (true, _) => " (replay)",
            (_, true) => " (unsaved)",
            _ => "",
        };
        let room = vec2((ui.available_width() - 108.0).max(0.0), ui.available_height());
        if room.x > 40.0 {
            let title = Label::new(RichText::new(format!("{title}{state}")).size(16.0)).truncate();
            ui.add_sized(room, title);
        }
        commands.button(ui, Command::Keys);
        commands.toggle(ui, Command::Pages, open.pages);
    });
}

pub(super) fn file_menu(ui: &mut Ui, player: &Player, commands: &mut Commands) {
    widgets::menu(ui, "File", |ui| {
        for binding in FILE {
            if [Command::SaveReplay, Command::Undo, Command::Quit].contains(&binding.command) {
                ui.separator();
            }
            let key = if pointing::is_touch_screen(ui.ctx()) {
                String::new()
            } else {
                binding.key(ui.ctx())
            };
            let item = Button::new(binding.name).shortcut_text(key);
            let item = ui.add_enabled(is_possible(player, binding.command), item);
            if is_chosen(ui, item.accessible_name(binding.name)) {
                commands.0.push(binding.command);
            }
        }
    });
}

pub(super) fn undo_and_redo(ui: &mut Ui, player: &Player, commands: &mut Commands) {
    for command in [Command::Undo, Command::Redo] {
        ui.add_enabled_ui(is_possible(player, command), |ui| commands.button(ui, command));
    }
}

pub(super) fn play_or_pause(ui: &mut Ui, player: &Player, commands: &mut Commands) {
    let verb = if player.pace.is_running() { "Pause" } else { "Play" };
    commands.add(ui, Command::Pause, Button::new(verb).min_size(vec2(54.0, 0.0)));
}

pub(crate) fn transport(
    ui: &mut Ui,
    player: &mut Player,
    listener: &mut Listener,
    commands: &mut Commands,
) {
    let is_wide = ui.available_width() >= 760.0;
    ui.horizontal_wrapped(|ui| {
        play_or_pause(ui, player, commands);
        commands.button(ui, Command::Step);
        commands.button(ui, Command::Reset);
        commands.toggle(ui, Command::ReduceMotion, player.pace.is_still);
        speed(ui, &mut player.pace.speed);
        if is_wide {
            timeline_and_sound(ui, player, listener, commands);
        }
    });
    if !is_wide {
        ui.horizontal(|ui| timeline_and_sound(ui, player, listener, commands));
    }
    sound_problem(ui, player, listener);
}

pub(crate) fn sound_problem(ui: &mut Ui, player: &Player, listener: &Listener) {
    if let Some(problem) = listener.problem.as_ref().filter(|_| player.stage().has_sound()) {
        ui.add(Label::new(RichText::new(problem).small().color(theme::ACCENT)).truncate());
    }
}

fn speed(ui: &mut Ui, speed: &mut f64) {
    let name = |speed: f64| format!("{speed}×");
    let menu = ComboBox::from_id_salt("speed").width(62.0).selected_text(name(*speed));
    let shown = menu.show_ui(ui, |ui| {
        for offer in SPEEDS {
            if choice(ui, *speed == offer, &name(offer)) {
                *speed = offer;
            }
        }
    });
    shown.response.accessible_name("Speed").on_hover_text("Speed ([ and ])");
}

fn timeline_and_sound(
    ui: &mut Ui,
    player: &mut Player,
    listener: &mut Listener,
    commands: &mut Commands,
) {
    const SOUND: f32 = 126.0;
    let has_sound = player.stage().has_sound();
    timeline(ui, player, if has_sound { SOUND } else { 0.0 });
    if has_sound {
        sound(ui, listener, commands);
    }
}

/// The timeline and the clock, in all the room but so many points `beside` them.
pub(super) fn timeline(ui: &mut Ui, player: &mut Player, beside: f32) {
    const CLOCK: f32 = 62.0;
    let room = ui.available_size_before_wrap().x - CLOCK - 8.0 - beside;
    ui.spacing_mut().slider_width = room.max(20.0);
    let ((first, last), now) = (player.span().into_inner(), player.stage().steps());
    let mut step = now;
    // With no span at all, the handle would sit in the middle.
    let slider = Slider::new(&mut step, first..=last.max(first + 1));
    let slider = ui.add(slider.show_value(false).smart_aim(false));
    let slider = slider.accessible_name("Timeline").on_hover_text("Drag to rewind");
    if step != now || slider.is_pointer_button_down_on() {
        player.seek(step);
    }
    let clock = RichText::new(format!("{:.2} s", player.stage().time())).monospace();
    ui.allocate_ui_with_layout(vec2(CLOCK, 20.0), Flow::right_to_left(Align::Center), |ui| {
        ui.add(Label::new(clock).extend())
            .on_hover_text(format!("Step {}", player.stage().steps()));
    });
}

pub(super) fn sound(ui: &mut Ui, listener: &mut Listener, commands: &mut Commands) {
    commands.toggle(ui, Command::Mute, listener.is_muted);
    ui.spacing_mut().slider_width = 64.0;
    let slider = ui.add(Slider::new(&mut listener.volume, 0.0..=1.0).show_value(false));
    slider.accessible_name("Volume").on_hover_text("Volume");
}
