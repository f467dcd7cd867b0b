//! The panel beside the canvas, with a tab for each page.

use eframe::egui::{Button, Id, ScrollArea, Ui, UiBuilder};

use super::Playground;
use crate::canvas::Chosen;
use crate::command::{Command, Page};
use crate::panels::{forces, plots};
use crate::widgets;

impl Playground {
    pub(super) fn pages(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for page in [Page::Inspector, Page::Forces, Page::Curves, Page::Plots, Page::Text] {
                let (binding, is_open) = (Command::Show(page).binding(), self.layout.page == page);
                let tab = ui.add(
                    Button::selectable(is_open, binding.name).min_size(ui.spacing().interact_size),
                );
                if is_open && std::mem::take(&mut self.layout.wants_focus) {
                    tab.request_focus();
                }
                if tab.on_hover_text(binding.key(ui.ctx())).clicked() {
                    self.layout.page = page;
                }
            }
        });
        ui.separator();
        let page = self.layout.page;
        self.swipe.judge(ui.ctx());
        let area = ScrollArea::both().id_salt(page).auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(ui.available_width() - 6.0);
            ui.scope_builder(UiBuilder::new().scope_id(Id::unique(page)), |ui| self.page(ui, page));
            widgets::follow_focus(ui);
        });
        self.swipe.watch(&area);
    }

    fn page(&mut self, ui: &mut Ui, page: Page) {
        let player = &mut self.player;
        match page {
            Page::Inspector => self.inspector.show(ui, player, &mut self.canvas),
            Page::Forces => forces::show(ui, player, &mut self.forces, &mut self.commands),
            Page::Curves => {
                let camera = self.canvas.camera;
                self.curve_lab.show(ui, player, &mut self.inspector, &self.forces, camera);
            }
            Page::Plots => plots::show(ui, player),
            Page::Text => self.text_editor.show(ui, player),
        }
    }

    /// Opens the keys of what has been selected on the canvas. Returns whether anything has.
    pub(super) fn follow_selection(&mut self) -> bool {
        let Some(Chosen { path, is_asked_for }) = self.canvas.take_chosen() else { return false };
        self.inspector.reveal(path);
        // These two pages are about the selected body, so it is selected for them.
        let is_for_page = self.forces.selected.is_some()
            && [Page::Forces, Page::Curves].into_iter().any(|page| self.layout.shows(page));
        if is_asked_for && !is_for_page && !self.layout.shows(Page::Inspector) {
            self.layout.toggle(Page::Inspector, false);
        }
        true
    }
}
