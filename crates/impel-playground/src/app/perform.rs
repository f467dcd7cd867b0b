//! What each command does.

use eframe::egui::{Context, Event};

use super::Playground;
use super::dialogs::{Dialog, Purpose};
use super::files::Destination;
use crate::canvas::Canvas;
use crate::command::Command;

impl Playground {
    pub(super) fn perform(&mut self, command: Command, ctx: &Context) {
        self.text_editor.commit(&mut self.player);
        let player = &mut self.player;
        match command {
            Command::Pause => {
                if self.canvas.is_editing() {
                    self.canvas.let_go(player);
                }
                player.pace.is_paused = player.pace.is_running();
                player.pace.is_still = false;
            }
            Command::Step => {
                player.pace.is_paused = true;
                player.step(&*self.host);
            }
            Command::StepBack => player.seek(player.stage().steps().saturating_sub(1)),
            Command::Reset => {
                self.canvas.let_go(player);
                player.reset();
            }
            Command::ReduceMotion => player.pace.is_still ^= true,
            Command::Slower => player.pace.shift(-1),
            Command::Faster => player.pace.shift(1),
            Command::Mute => self.listener.is_muted ^= true,
            Command::Fit => self.canvas.fit(),
            Command::ZoomIn => self.canvas.zoom(player, 1.25, self.forces.selected),
            Command::ZoomOut => self.canvas.zoom(player, 0.8, self.forces.selected),
            Command::NextBody => self.canvas.select_next(player, &mut self.forces, 1),
            Command::PreviousBody => self.canvas.select_next(player, &mut self.forces, -1),
            Command::Grab => self.canvas.enter(ctx, player, &mut self.forces),
            Command::Erase => self.canvas.erase_selection(ctx, player, &mut self.forces),
            Command::Take(tool) => {
                self.canvas.take_tool(tool, player);
                Canvas::take_keyboard(ctx);
                if ctx.input(|input| {
                    input.events.iter().any(|event| matches!(event, Event::Key { .. }))
                }) {
                    self.canvas.show_cursor();
                }
            }
            Command::Legend => self.forces.legend.is_closed ^= true,
            Command::Pages => {
                self.layout.toggle(self.layout.page, false);
                self.canvas.selection().into_iter().for_each(|path| self.inspector.reveal(path));
            }
            Command::New => self.leave(Destination::New, ctx),
            Command::Follow => self.canvas.follow(player, &mut self.forces),
            Command::Deselect => self.canvas.escape(player, &mut self.forces),
            Command::Vectors => self.forces.toggle_all(player),
            Command::Gallery => self.layout.toggle_gallery(),
            Command::NextScene => self.leave(self.neighbour_scene(1), ctx),
            Command::PreviousScene => self.leave(self.neighbour_scene(-1), ctx),
            Command::Show(page) => self.layout.toggle(page, true),
            Command::Keys => match self.dialog {
                None => self.dialog = Some(Dialog::Keys),
                Some(Dialog::Keys) => self.dialog = None,
                Some(_) => {}
            },
            Command::Undo | Command::Redo => {
                self.canvas.let_go(player);
                if command == Command::Undo { player.undo() } else { player.redo() }
            }
            Command::Open => self.ask_path(Purpose::Open),
            Command::Save => self.save(None, ctx),
            Command::SaveAs => self.ask_path(Purpose::Scene(None)),
            Command::SaveMoment => self.ask_path(Purpose::Moment),
            Command::SaveReplay => self.ask_path(Purpose::Replay),
            Command::ExportPicture => self.ask_path(Purpose::Picture),
            Command::ExportGif => self.ask_path(Purpose::Gif),
            Command::Share => self.share(),
            Command::Drafts => self.host.offer_drafts(),
            Command::Quit => self.leave(Destination::Quit, ctx),
        }
        ctx.request_repaint();
    }
}
