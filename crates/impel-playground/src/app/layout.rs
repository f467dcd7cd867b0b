//! Which panels are open, and where they go in a window of each size.

use eframe::egui::{self, CentralPanel, Id, Margin, Panel, Rect, ScrollArea, Ui, UiBuilder, Vec2};

use super::Playground;
use super::command::Command;
use crate::panels::{self, bars, hints, plots};
use crate::theme;

/// A page of the tools panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tool {
    Inspector,
    Forces,
    Curves,
    Plots,
    Text,
}

/// In a narrower window the tools go below the canvas.
const NARROW: f32 = 720.0;
/// In a narrow or a lower one the gallery covers the canvas.
const LOW: f32 = 520.0;

pub(crate) struct Layout {
    pub has_gallery: bool,
    pub has_tools: bool,
    pub tool: Tool,
    is_cramped: bool,
    /// Whether the open page's tab is to take the keyboard.
    wants_focus: bool,
}

impl Layout {
    pub fn new(has_gallery: bool) -> Self {
        let tool = Tool::Inspector;
        Self { has_gallery, has_tools: true, tool, is_cramped: false, wants_focus: false }
    }

    pub fn toggle_gallery(&mut self) {
        self.has_gallery = !self.has_gallery;
        self.has_tools &= !self.is_cramped;
    }

    /// Opens a page, or closes the panel if that page is open.
    pub fn toggle(&mut self, tool: Tool, takes_keyboard: bool) {
        self.has_tools = !self.shows(tool);
        self.tool = tool;
        self.wants_focus = self.has_tools && takes_keyboard;
        self.show_scene();
    }

    pub fn shows(&self, tool: Tool) -> bool {
        self.has_tools && self.tool == tool
    }

    /// Uncovers the canvas.
    pub fn show_scene(&mut self) {
        self.has_gallery &= !self.is_cramped;
    }

    /// Closes the panels when the window becomes small.
    fn fit(&mut self, window: Vec2) {
        let is_cramped = window.x < NARROW || window.y < LOW;
        if !std::mem::replace(&mut self.is_cramped, is_cramped) && is_cramped {
            (self.has_gallery, self.has_tools) = (false, false);
        }
    }
}

fn panel_frame(margin: Margin) -> egui::Frame {
    egui::Frame::new().fill(theme::PANEL).inner_margin(margin)
}

impl Playground {
    /// Lays out the window, and returns where the canvas is.
    pub(super) fn panels(&mut self, ui: &mut Ui) -> Rect {
        let window = ui.available_size();
        self.layout.fit(window);
        let (bar, side) = (panel_frame(Margin::symmetric(8, 6)), panel_frame(Margin::same(8)));
        // In a sliver of a window, the scene is all that there is room for.
        if window.x >= 240.0 && window.y >= 180.0 {
            Panel::top("toolbar").frame(bar).show(ui, |ui| {
                bars::toolbar(ui, &self.player, &mut self.layout, &mut self.commands);
            });
            Panel::bottom("transport").frame(bar).show(ui, |ui| {
                bars::transport(ui, &mut self.player, &mut self.listener, &mut self.commands);
                let rows = if window.y < LOW { 1 } else { 2 };
                hints::show(ui, &mut self.player, &mut self.commands, rows);
            });
        }
        if self.layout.has_gallery && self.layout.is_cramped {
            let gallery = CentralPanel::default().frame(side).show(ui, |ui| self.gallery(ui));
            return gallery.response.rect;
        }
        if self.layout.has_gallery {
            let panel = Panel::top("gallery").exact_size(panels::gallery::STRIP + 8.0);
            let frame = panel_frame(Margin { bottom: 0, ..Margin::same(8) });
            panel.frame(frame).show(ui, |ui| self.gallery(ui));
        }
        if self.layout.has_tools {
            let panel = match window.x < NARROW {
                true => Panel::bottom("tools below").exact_size(ui.available_height() * 0.6),
                false => {
                    Panel::right("tools").default_size(340.0).size_range(320.0..=window.x / 2.0)
                }
            };
            panel.frame(side).show(ui, |ui| self.tools(ui));
        }
        let canvas = CentralPanel::no_frame().show(ui, |ui| {
            self.canvas.show(ui, &mut self.player, &mut self.forces);
        });
        canvas.response.rect
    }

    fn gallery(&mut self, ui: &mut Ui) {
        let playing = self.file.is_none().then(|| self.player.source().name());
        if let Some(name) = self.gallery.show(ui, playing, !self.layout.is_cramped, &mut *self.host)
        {
            self.leave(super::files::Destination::Builtin(name), ui.ctx());
        }
    }

    fn tools(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for tool in [Tool::Inspector, Tool::Forces, Tool::Curves, Tool::Plots, Tool::Text] {
                let (binding, is_open) = (Command::Show(tool).binding(), self.layout.tool == tool);
                let tab = ui.selectable_label(is_open, binding.name);
                if is_open && std::mem::take(&mut self.layout.wants_focus) {
                    tab.request_focus();
                }
                if tab.on_hover_text(binding.key(ui.ctx())).clicked() {
                    self.layout.tool = tool;
                }
            }
        });
        ui.separator();
        let tool = self.layout.tool;
        ScrollArea::both().id_salt(tool).auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(ui.available_width() - 6.0);
            ui.scope_builder(UiBuilder::new().scope_id(Id::unique(tool)), |ui| {
                let player = &mut self.player;
                match tool {
                    Tool::Inspector => self.inspector.show(ui, player),
                    Tool::Forces => {
                        panels::forces::show(ui, player, &mut self.forces, &mut self.commands);
                    }
                    Tool::Curves => {
                        self.curve_lab.show(ui, player, &mut self.inspector, &self.forces)
                    }
                    Tool::Plots => plots::show(ui, player),
                    Tool::Text => self.text_editor.show(ui, player),
                }
            });
            panels::follow_focus(ui);
        });
    }
}
