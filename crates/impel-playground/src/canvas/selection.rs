//! The selected thing, whose keys the inspector shows.

use eframe::egui::{Context, Painter, Rect, Stroke};

use super::thing::Thing;
use super::{Canvas, outline, tools};
use crate::forces::ForceView;
use crate::player::Player;
use crate::{theme, world};

/// A drawing may have many more lines than this, and marking them all would slow every frame.
const MOST_MARKED: usize = 5000;

/// An entry that has just been selected.
pub(crate) struct Chosen {
    pub path: String,
    /// Whether the user chose it for its own sake, and did not just make or move it.
    pub is_asked_for: bool,
}

impl Canvas {
    /// The path of the selected entry.
    pub fn selection(&self) -> Option<String> {
        self.selected.as_ref().map(Thing::path)
    }

    pub fn take_chosen(&mut self) -> Option<Chosen> {
        self.chosen.take()
    }

    pub(super) fn select(&mut self, thing: Option<Thing>, is_asked_for: bool) {
        self.chosen = thing.as_ref().map(|thing| Chosen { path: thing.path(), is_asked_for });
        self.selected = thing;
    }

    /// Selects an entry that the inspector has added.
    pub fn select_path(&mut self, path: &str, player: &Player) {
        self.selected = Thing::at_path(player.stage(), path);
    }

    pub(super) fn deselect(&mut self, forces: &mut ForceView) {
        self.selected = None;
        forces.selected = None;
    }

    /// Selects the body `by` places on from the selected one, and brings any tool's cursor to it.
    pub fn select_next(&mut self, player: &Player, forces: &mut ForceView, by: isize) {
        let stage = player.stage();
        forces.selected = world::next_body(stage, forces.selected, by);
        let Some(body) = forces.selected.filter(|_| !stage.is_toy()) else { return };
        let is_building = !self.tool().is_select();
        self.select(Thing::of_body(stage, body), !is_building);
        let pixel = world::position(stage, body).and_then(|at| self.lens(player).project(at));
        pixel.filter(|_| is_building).into_iter().for_each(|pixel| self.move_cursor(pixel.into()));
    }

    pub fn erase_selection(&mut self, ctx: &Context, player: &mut Player, forces: &mut ForceView) {
        let Some(thing) = self.selected.clone() else { return };
        self.let_go(player);
        self.hold_still(player);
        self.change(ctx, player, |_, draft| {
            tools::erase(&thing, draft);
            Ok(())
        });
        if !thing.exists(player.stage()) {
            self.deselect(forces);
        }
    }

    pub(super) fn paint_selection(
        &self,
        painter: &Painter,
        rect: Rect,
        player: &Player,
        forces: &ForceView,
    ) {
        // The force view has a ring of its own for its body.
        let Some(thing) = self
            .selected
            .as_ref()
            .filter(|thing| thing.body.is_none() || forces.selected.is_none())
        else {
            return;
        };
        // A spawn's points are only where its bodies start.
        if thing.list == "spawn" && thing.body.is_none() && !player.is_at_start() {
            return;
        }
        let pen = Stroke::new(2.5, theme::color32(player.stage().palette().accent));
        for outline in
            outline::of(thing, player.stage(), &self.lens(player)).into_iter().take(MOST_MARKED)
        {
            outline.paint(painter, rect.min, pen);
        }
    }

    /// A sentence for the alt text, after a space. The force view speaks of a selected body.
    pub(super) fn describe_selection(&self) -> String {
        let thing = self.selected.as_ref().filter(|thing| thing.body.is_none());
        thing.map(|thing| format!(" Selected: {}.", thing.path())).unwrap_or_default()
    }
}
