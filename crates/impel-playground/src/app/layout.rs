//! Which panels are open, and where they go in a window of each size.

use eframe::egui::{self, CentralPanel, Margin, Panel, Rect, Ui, Vec2};

use super::Playground;
use super::files::Destination;
use crate::command::Page;
use crate::panels::bars::{self, Open};
use crate::panels::strip::{self, Strip};
use crate::panels::{gallery, hints, phone};
use crate::{pointing, theme};

/// In a narrower window the pages and the strip go below the canvas.
const NARROW: f32 = 720.0;
/// In a narrow or a lower one the gallery covers the canvas.
const LOW: f32 = 520.0;
/// The space round the strip's buttons.
const STRIP_MARGIN: i8 = 4;

pub(super) struct Layout {
    pub has_gallery: bool,
    pub has_pages: bool,
    pub page: Page,
    is_cramped: bool,
    /// Whether the open page's tab is to take the keyboard.
    pub wants_focus: bool,
}

impl Layout {
    pub fn new(has_gallery: bool) -> Self {
        let page = Page::Inspector;
        Self { has_gallery, has_pages: true, page, is_cramped: false, wants_focus: false }
    }

    pub fn toggle_gallery(&mut self) {
        self.has_gallery = !self.has_gallery;
        self.has_pages &= !self.is_cramped;
    }

    /// Opens a page, or closes the panel if that page is open.
    pub fn toggle(&mut self, page: Page, takes_keyboard: bool) {
        self.has_pages = !self.shows(page);
        self.page = page;
        self.wants_focus = self.has_pages && takes_keyboard;
        self.show_scene();
    }

    pub fn shows(&self, page: Page) -> bool {
        self.has_pages && self.page == page
    }

    /// Uncovers the canvas.
    pub fn show_scene(&mut self) {
        self.has_gallery &= !self.is_cramped;
    }

    /// Leaves all of a small window to a scene that has just been opened.
    pub fn make_room(&mut self) {
        self.show_scene();
        self.has_pages &= !self.is_cramped;
    }

    /// Closes the panels when the window becomes small.
    fn fit(&mut self, window: Vec2) {
        let is_cramped = window.x < NARROW || window.y < LOW;
        if !std::mem::replace(&mut self.is_cramped, is_cramped) && is_cramped {
            (self.has_gallery, self.has_pages) = (false, false);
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
        // In a sliver of a window, the scene is all that there is room for.
        let has_room = window.x >= 240.0 && window.y >= 180.0;
        if has_room && self.layout.is_cramped && pointing::is_touch_screen(ui.ctx()) {
            self.phone_bars(ui, window);
        } else if has_room {
            self.bars(ui, window);
        }
        let side = panel_frame(Margin::same(8));
        if self.layout.has_gallery && self.layout.is_cramped {
            let gallery = CentralPanel::default().frame(side).show(ui, |ui| self.gallery(ui));
            return gallery.response.rect;
        }
        if self.layout.has_gallery {
            let panel = Panel::top("gallery").exact_size(gallery::STRIP + 8.0);
            let frame = panel_frame(Margin { bottom: 0, ..Margin::same(8) });
            panel.frame(frame).show(ui, |ui| self.gallery(ui));
        }
        let is_upright = window.x < NARROW && window.x < window.y;
        if self.layout.has_pages {
            let panel = match is_upright {
                true => Panel::bottom("pages below")
                    .resizable(false)
                    .exact_size(ui.available_height() * 0.5),
                false => {
                    let most = (window.x / 2.0).max(320.0);
                    // Its edge is too thin for a finger.
                    let panel =
                        Panel::right("pages").resizable(!pointing::is_touch_screen(ui.ctx()));
                    panel.default_size(340.0).size_range(320.0..=most)
                }
            };
            panel.frame(side).show(ui, |ui| self.pages(ui));
        }
        if has_room {
            // A toy is wide, so it gives up height where there is plenty.
            let is_column = !self.player.stage().is_toy() || window.y < LOW;
            self.strip(ui, is_column && !is_upright);
        }
        let canvas = CentralPanel::no_frame().show(ui, |ui| {
            self.canvas.show(ui, &mut self.player, &mut self.forces);
        });
        if !self.player.stage().is_toy() {
            strip::kinds(ui.ctx(), canvas.response.rect, &mut self.canvas);
        }
        canvas.response.rect
    }

    fn open_panels(&self) -> Open {
        Open { gallery: self.layout.has_gallery, pages: self.layout.has_pages }
    }

    fn bars(&mut self, ui: &mut Ui, window: Vec2) {
        let (frame, open) = (panel_frame(Margin::symmetric(8, 6)), self.open_panels());
        Panel::top("toolbar").frame(frame).show(ui, |ui| {
            bars::toolbar(ui, &self.player, open, &mut self.commands);
        });
        Panel::bottom("transport").frame(frame).show(ui, |ui| {
            bars::transport(ui, &mut self.player, &mut self.listener, &mut self.commands);
            let has_many = !pointing::is_touch_screen(ui.ctx()) && window.y >= LOW;
            let rows = if has_many { 2 } else { 1 };
            hints::show(ui, self.player.stage(), self.canvas.tool(), &mut self.commands, rows);
        });
    }

    fn phone_bars(&mut self, ui: &mut Ui, window: Vec2) {
        let open = self.open_panels();
        let mut bars = phone::Bars {
            player: &mut self.player,
            listener: &mut self.listener,
            commands: &mut self.commands,
            open,
            width: window.x,
        };
        Panel::top("phone bar").frame(panel_frame(Margin::same(4))).show(ui, |ui| bars.top(ui));
        let frame = panel_frame(Margin { left: 4, right: 4, top: 2, bottom: 0 });
        Panel::bottom("phone transport").frame(frame).show(ui, |ui| {
            if bars.has_transport() {
                ui.horizontal(|ui| bars.transport(ui));
            }
            bars::sound_problem(ui, bars.player, bars.listener);
            hints::show(ui, bars.player.stage(), self.canvas.tool(), bars.commands, 1);
        });
    }

    fn strip(&mut self, ui: &mut Ui, is_column: bool) {
        let margins = 2.0 * f32::from(STRIP_MARGIN);
        let strip =
            Strip::new(self.player.stage(), ui.available_size() - Vec2::splat(margins), is_column);
        let panel = match is_column {
            _ if strip.is_empty() => return,
            true => Panel::left("strip").exact_size(strip.size.x + margins),
            false => Panel::bottom("strip below").exact_size(strip.size.y + margins),
        };
        let frame = panel_frame(Margin::same(STRIP_MARGIN));
        panel.resizable(false).show_separator_line(false).frame(frame).show(ui, |ui| {
            strip.show(ui, &mut self.player, &self.canvas, &mut self.commands);
        });
    }

    fn gallery(&mut self, ui: &mut Ui) {
        let playing = self.file.is_none().then(|| self.player.source().name());
        match self.gallery.show(ui, playing, !self.layout.is_cramped, &mut *self.host) {
            Some(gallery::NEW) => self.leave(Destination::New, ui.ctx()),
            Some(name) => self.leave(Destination::Builtin(name), ui.ctx()),
            None => {}
        }
    }
}
