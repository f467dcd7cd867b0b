//! The bars of a phone. They leave all the room that they can to the canvas, so what is seldom
//! needed is in a menu.

use eframe::egui::{Button, Ui};

use super::bars::{self, Listener, Open};
use crate::command::{Command, Commands};
use crate::player::Player;
use crate::widgets::{self, is_chosen};

/// The width of the button that opens that menu.
const MORE: f32 = 52.0;
/// An upright phone this wide has room for Share beside a toy's buttons.
const USUAL: f32 = 385.0;
/// One bar has room for everything in a window this wide.
const WIDE: f32 = 640.0;

pub(crate) struct Bars<'a> {
    pub player: &'a mut Player,
    pub listener: &'a mut Listener,
    pub commands: &'a mut Commands,
    pub open: Open,
    pub width: f32,
}

impl Bars<'_> {
    /// Whether time has a bar of its own. A toy is played, and seldom rewound.
    pub fn has_transport(&self) -> bool {
        self.width < WIDE && !self.player.stage().is_toy()
    }

    pub fn top(&mut self, ui: &mut Ui) {
        let is_tight = self.width < WIDE && !self.has_transport();
        ui.horizontal_wrapped(|ui| {
            self.commands.toggle(ui, Command::Gallery, self.open.gallery);
            bars::file_menu(ui, self.player, self.commands);
            if crate::host::IS_BROWSER && (!is_tight || self.width >= USUAL) {
                self.commands.button(ui, Command::Share);
            }
            bars::undo_and_redo(ui, self.player, self.commands);
            if is_tight {
                bars::play_or_pause(ui, self.player, self.commands);
                return self.more(ui, &[Command::Reset, Command::Pages]);
            }
            self.commands.toggle(ui, Command::Pages, self.open.pages);
            if !self.has_transport() {
                self.transport(ui);
            }
        });
    }

    pub fn transport(&mut self, ui: &mut Ui) {
        bars::play_or_pause(ui, self.player, self.commands);
        self.commands.button(ui, Command::Reset);
        bars::timeline(ui, self.player, MORE);
        self.more(ui, &[]);
    }

    /// The menu. It starts with the commands that the bars have had no room for.
    fn more(&mut self, ui: &mut Ui, first: &[Command]) {
        use Command::*;
        let can_fit = self.player.stage().may_be_pinched();
        let rest = [Step, Slower, Faster, ReduceMotion, Vectors, Legend, Fit, Keys];
        let rest = rest.into_iter().filter(|command| can_fit || *command != Fit);
        widgets::menu(ui, "More", |ui| {
            for command in first.iter().copied().chain(rest) {
                let name = if command == Keys { "Help" } else { command.binding().name };
                let speed = format!("{}×", self.player.pace.speed);
                let item = Button::new(name)
                    .selected(command == ReduceMotion && self.player.pace.is_still);
                let item = if command == Faster { item.shortcut_text(speed) } else { item };
                let item = ui.add(item).accessible_name(name);
                self.commands.0.extend(is_chosen(ui, item).then_some(command));
            }
            if self.player.stage().has_sound() {
                ui.horizontal(|ui| bars::sound(ui, self.listener, self.commands));
            }
        });
    }
}
