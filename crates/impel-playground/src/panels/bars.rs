//! The bars above and below the canvas.

use eframe::egui::{Align, Button, ComboBox, Label, Layout as Flow, RichText, Slider, Ui, vec2};

use super::{choice, is_chosen};
use crate::app::command::{Command, Commands, FILE};
use crate::app::layout::Layout;
use crate::player::{Player, SPEEDS};
use crate::theme;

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

pub(crate) fn toolbar(ui: &mut Ui, player: &Player, layout: &mut Layout, commands: &mut Commands) {
    let is_wide = ui.available_width() >= 620.0;
    let is_possible = |command| match command {
        Command::Undo => player.can_undo(),
        Command::Redo => player.can_redo(),
        _ => true,
    };
    ui.horizontal(|ui| {
        commands.toggle(ui, Command::Gallery, layout.has_gallery);
        ui.menu_button("File", |ui| {
            for binding in FILE {
                if [Command::SaveReplay, Command::Undo, Command::Quit].contains(&binding.command) {
                    ui.separator();
                }
                let item = Button::new(binding.name).shortcut_text(binding.key(ui.ctx()));
                let item = ui.add_enabled(is_possible(binding.command), item);
                if is_chosen(ui, item.accessible_name(binding.name)) {
                    commands.0.push(binding.command);
                }
            }
        });
        if crate::host::IS_BROWSER {
            commands.button(ui, Command::Share);
        }
        for command in [Command::Undo, Command::Redo].into_iter().filter(|_| is_wide) {
            ui.add_enabled_ui(is_possible(command), |ui| commands.button(ui, command));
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
        let tools = ui.add(Button::new("Tools").selected(layout.has_tools));
        if tools.on_hover_text("The inspector, forces, curves, plots and text").clicked() {
            layout.toggle(layout.tool, false);
        }
    });
}

pub(crate) fn transport(
    ui: &mut Ui,
    player: &mut Player,
    listener: &mut Listener,
    commands: &mut Commands,
) {
    let is_wide = ui.available_width() >= 760.0;
    let has_sound = player.stage().has_sound();
    ui.horizontal_wrapped(|ui| {
        let verb = if player.pace.is_running() { "Pause" } else { "Play" };
        commands.add(ui, Command::Pause, Button::new(verb).min_size(vec2(54.0, 0.0)));
        commands.button(ui, Command::Step);
        commands.button(ui, Command::Reset);
        commands.toggle(ui, Command::ReduceMotion, player.pace.is_still);
        speed(ui, &mut player.pace.speed);
        if is_wide {
            timeline(ui, player, has_sound.then_some(listener), commands);
        }
    });
    if !is_wide {
        ui.horizontal(|ui| timeline(ui, player, has_sound.then_some(listener), commands));
    }
    if let Some(problem) = listener.problem.as_ref().filter(|_| has_sound) {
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

fn timeline(
    ui: &mut Ui,
    player: &mut Player,
    listener: Option<&mut Listener>,
    commands: &mut Commands,
) {
    const CLOCK: f32 = 62.0;
    const SOUND: f32 = 126.0;
    let taken = CLOCK + 8.0 + if listener.is_some() { SOUND } else { 0.0 };
    ui.spacing_mut().slider_width = (ui.available_size_before_wrap().x - taken).max(20.0);
    let (span, now) = (player.span(), player.stage().steps());
    let mut step = now;
    let slider = ui.add(Slider::new(&mut step, span).show_value(false).smart_aim(false));
    let slider = slider.accessible_name("Timeline").on_hover_text("Drag to rewind");
    if step != now || slider.is_pointer_button_down_on() {
        player.seek(step);
    }
    let clock = RichText::new(format!("{:.2} s", player.stage().time())).monospace();
    ui.allocate_ui_with_layout(vec2(CLOCK, 20.0), Flow::right_to_left(Align::Center), |ui| {
        ui.add(Label::new(clock).extend())
            .on_hover_text(format!("Step {}", player.stage().steps()));
    });
    if let Some(listener) = listener {
        commands.toggle(ui, Command::Mute, listener.is_muted);
        ui.spacing_mut().slider_width = 64.0;
        let slider = ui.add(Slider::new(&mut listener.volume, 0.0..=1.0).show_value(false));
        slider.accessible_name("Volume").on_hover_text("Volume");
    }
}
