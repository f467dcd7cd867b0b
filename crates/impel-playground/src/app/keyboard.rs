//! Who gets each key: a rule, a command, the toy, or the control that has the focus.

use eframe::egui::{self, Context, Event};
use impel_scene::internal;
use impel_stage::{Input, Key, KeyPress};

use super::Playground;
use crate::canvas::Canvas;
use crate::canvas::tools::TOOLS;
use crate::command::{CANVAS, Command, FILE, TIME, TOY, WINDOW};

impl Playground {
    /// Passes on the commands that were given while the user typed, once the field has taken up
    /// what was typed. A number's field does so in the frame after it loses the keyboard.
    pub(super) fn finish_typing(&mut self, ctx: &Context) {
        if self.waiting.is_empty() {
            return;
        }
        if ctx.text_edit_focused() && !self.text_editor.has_keyboard(ctx) {
            ctx.memory_mut(egui::Memory::stop_text_input);
            ctx.request_repaint();
        } else {
            self.commands.0.append(&mut self.waiting);
        }
    }

    pub(super) fn read_keys(&mut self, ctx: &Context) {
        let is_asking = self.dialog.is_some();
        let is_typing = ctx.text_edit_focused();
        let is_on_canvas = !is_asking && Canvas::has_keyboard(ctx);
        if !is_on_canvas || !ctx.input(|input| input.focused) {
            self.player.release(|release| matches!(release, Input::Key(_)));
        }
        for event in ctx.input(|input| input.events.clone()) {
            let Event::Key { key, pressed, repeat, modifiers, .. } = event else { continue };
            let is_toy = self.player.stage().is_toy();
            let canvas = match (is_on_canvas, is_toy) {
                (true, false) => CANVAS,
                (true, true) => TOY,
                (false, _) => &[],
            };
            let is_plain = !modifiers.command && !modifiers.alt;
            let can_take = !is_toy && is_plain;
            let tool = TOOLS.iter().position(|tool| can_take && tool.key == key).map(Command::Take);
            // A rule that takes any key leaves these, so that the window can still be worked.
            let is_free = |key: Key| {
                internal::keys_of_rules(self.player.stage().scene()).all(|name| !name.is_empty())
                    || !matches!(key, Key::Tab | Key::Escape)
            };
            let rule_key = toy_key(key)
                .filter(|&key| is_on_canvas && self.player.stage().takes_key(key) && is_free(key));
            let toy_key = toy_key(key).filter(|_| is_on_canvas && is_toy).or(rule_key);
            if !pressed {
                self.player.release(|release| Some(*release) == toy_key.map(Input::key_up));
            } else if let Some(key) = rule_key.filter(|_| is_plain) {
                if !repeat {
                    self.player.send(Input::key_down(key));
                }
            } else if let Some(command) =
                Command::of(&[TIME, WINDOW, FILE, canvas], modifiers, key).or(tool)
            {
                // A text field keeps its letters, and its own undo.
                let is_typed =
                    !modifiers.command || matches!(command, Command::Undo | Command::Redo);
                let is_taken = (is_typing && is_typed) || (is_asking && command != Command::Keys);
                match (!is_taken && (!repeat || command.repeats()), is_typing) {
                    (true, true) => self.waiting.push(command),
                    (true, false) => self.perform(command, ctx),
                    (false, _) => {}
                }
            } else if let Some(key) = toy_key.filter(|_| is_plain)
                // A held key that swapped modes again and again would make the scene flicker.
                && (!repeat || matches!(key, Key::Up | Key::Down | Key::Left | Key::Right))
                && (key != Key::Tab || self.canvas.takes_tab(ctx, self.player.stage()))
            {
                let press = KeyPress { key, down: true, shift: modifiers.shift, command: false };
                self.player.send(Input::Key(press));
            }
        }
    }
}

fn toy_key(key: egui::Key) -> Option<Key> {
    Some(match key {
        egui::Key::Space => Key::Space,
        egui::Key::Enter => Key::Enter,
        egui::Key::Tab => Key::Tab,
        egui::Key::Escape => Key::Escape,
        egui::Key::Delete | egui::Key::Backspace => Key::Delete,
        egui::Key::ArrowUp => Key::Up,
        egui::Key::ArrowDown => Key::Down,
        egui::Key::ArrowLeft => Key::Left,
        egui::Key::ArrowRight => Key::Right,
        egui::Key::Minus => Key::Char('-'),
        other => Key::Char(other.symbol_or_name().parse::<char>().ok()?.to_ascii_lowercase()),
    })
}
