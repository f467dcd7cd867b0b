//! The window: it holds the parts, and runs them once a frame.

mod data;
mod dialogs;
mod embedding;
mod export;
mod files;
mod keyboard;
mod layout;
mod messages;
mod opening;
mod pages;
mod perform;

use std::sync::Arc;

use data::Data;
use dialogs::Dialog;
use eframe::egui::{self, Context, Ui, ViewportCommand};
use export::GifExport;
use files::SceneFile;
use impel::BodyId;
use impel_picture::Frame;
use impel_stage::{Lens, Stage};
use layout::Layout;
use messages::Notice;
pub use opening::Opening;

use crate::canvas::Canvas;
use crate::command::{Command, Commands, Page};
use crate::forces::ForceView;
use crate::panels::bars::Listener;
use crate::panels::{CurveLab, Gallery, Inspector, TextEditor};
use crate::player::Player;
use crate::pointing::swipe::Swipe;
use crate::{Host, Sound, paint, pointing, theme, widgets};

/// The playground, as an eframe app.
pub struct Playground {
    host: Box<dyn Host>,
    player: Player,
    file: Option<SceneFile>,
    data: Data,
    canvas: Canvas,
    forces: ForceView,
    layout: Layout,
    swipe: Swipe,
    gallery: Gallery,
    inspector: Inspector,
    curve_lab: CurveLab,
    text_editor: TextEditor,
    listener: Listener,
    commands: Commands,
    /// Those that wait for a field to take up what has been typed in it.
    waiting: Vec<Command>,
    dialog: Option<Dialog>,
    notice: Option<Notice>,
    gif: Option<GifExport>,
    title: String,
    /// Whether the user has agreed to close.
    is_closing: bool,
}

impl Playground {
    /// Sets up the theme and, if there is a GPU, the renderer.
    pub fn new(
        context: &eframe::CreationContext<'_>,
        host: Box<dyn Host>,
        opening: Opening,
    ) -> Self {
        theme::install(&context.egui_ctx);
        pointing::install(&context.egui_ctx);
        context.wgpu_render_state.iter().for_each(paint::install);
        let mut playground = Self {
            host,
            player: opening.player,
            file: opening.file,
            data: Data::default(),
            canvas: Canvas::default(),
            swipe: Swipe::default(),
            forces: ForceView::default(),
            layout: Layout::new(opening.has_gallery),
            gallery: Gallery::default(),
            inspector: Inspector::default(),
            curve_lab: CurveLab::default(),
            text_editor: TextEditor::default(),
            listener: Listener::default(),
            commands: Commands::default(),
            waiting: Vec::new(),
            dialog: None,
            notice: None,
            gif: None,
            title: String::new(),
            is_closing: false,
        };
        playground.watch();
        playground.offer_mending();
        playground
    }

    /// The scene that is running.
    pub fn stage(&self) -> &Stage {
        self.player.stage()
    }

    /// The scene's text as it would be saved.
    pub fn text(&self) -> &str {
        self.player.text()
    }

    /// What the canvas shows.
    pub fn frame(&self) -> &Arc<Frame> {
        self.canvas.frame()
    }

    /// The mapping between the world and the canvas.
    pub fn lens(&self) -> Lens {
        self.canvas.lens(&self.player)
    }

    /// The body whose forces are broken down.
    pub fn selected(&self) -> Option<BodyId> {
        self.forces.selected
    }

    /// Swaps the scene, and keeps how the user likes to watch.
    fn open(&mut self, opening: Opening) {
        let is_still = self.player.pace.is_still;
        self.player = opening.player;
        self.player.pace.is_still = is_still;
        self.file = opening.file;
        self.canvas = Canvas::default();
        let has_closed_legend = self.forces.legend.is_closed;
        self.forces = ForceView::default();
        self.forces.legend.is_closed = has_closed_legend;
        self.inspector = Inspector::default();
        self.curve_lab = CurveLab::default();
        self.notice = None;
        self.layout.make_room();
        self.watch();
        self.offer_mending();
    }

    /// Shows the text of a scene that has opened with an error.
    fn offer_mending(&mut self) {
        let Some(problem) = self.player.problem() else { return };
        self.host.announce(&problem.to_string());
        if !self.layout.shows(Page::Text) {
            self.layout.toggle(Page::Text, false);
        }
    }

    fn play_sound(&mut self) {
        let player = &mut self.player;
        let stage = player.stage();
        // Once the device is open it hears of every frame, so that a silent scene hushes it.
        self.listener.is_in_use |= stage.has_sound();
        if self.listener.is_in_use {
            self.listener.problem = self.host.play(&Sound {
                notes: &player.notes,
                time: stage.time(),
                has_jumped: player.has_jumped,
                speed: player.pace.speed,
                effects: stage.effects(),
                volume: if self.listener.is_muted { 0.0 } else { self.listener.volume },
            });
        }
        self.host.report(stage.scene());
        player.notes.clear();
        player.has_jumped = false;
    }

    fn retitle(&mut self, ctx: &Context) {
        let unsaved = if self.player.is_unsaved() { " (unsaved)" } else { "" };
        let title = format!("{}{unsaved} – impel", self.player.source().name());
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for Playground {
    /// Runs even while the window is hidden, when it can still be asked to close.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.guard_closing(ctx);
        self.reload_if_changed();
        self.finish_gif(ctx);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let ctx = &ui.ctx().clone();
        self.read_keys(ctx);
        self.open_dropped_files(ctx);
        if self.dialog.is_some() {
            // The scene waits, so that what is saved is what was on screen.
            self.player.pace.clear();
        }
        self.player.meters.wants_totals = self.layout.shows(Page::Plots);
        self.player.advance(ctx.input(|input| input.time), &*self.host);
        self.play_sound();

        let revision = self.player.revision();
        let text = self.player.text().clone();
        let canvas = self.panels(ui);
        self.text_editor.commit_if_idle(ctx, &mut self.player);
        self.finish_typing(ctx);
        if !Arc::ptr_eq(&text, self.player.text()) {
            self.notice.take_if(|notice| notice.is_refusal());
        }
        widgets::take_refusal(ctx).into_iter().for_each(|why| self.refuse(why));
        self.show_messages(ctx, canvas);
        self.show_dialog(ctx);
        for command in std::mem::take(&mut self.commands.0) {
            self.perform(command, ctx);
        }
        if self.follow_selection() {
            ctx.request_repaint();
        }
        let is_mid_gesture = ctx.input(|input| input.pointer.any_down() || is_nudging(input));
        if !is_mid_gesture && !self.canvas.is_editing() {
            self.player.settle();
        }
        self.retitle(ctx);
        let is_running = self.player.pace.is_running() && self.dialog.is_none();
        if is_running || self.player.revision() != revision {
            ctx.request_repaint();
        }
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::PANEL.to_normalized_gamma_f32()
    }
}

/// A held arrow key is one gesture, as a drag is.
fn is_nudging(input: &egui::InputState) -> bool {
    use egui::Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp};
    [ArrowDown, ArrowLeft, ArrowRight, ArrowUp].into_iter().any(|key| input.key_down(key))
}
