//! Selects things and moves them. On empty space it moves the view.

use eframe::egui::{CursorIcon, Key, Response, Vec2};

use super::{Glyph, Tool, Trace};
use crate::canvas::Canvas;
use crate::canvas::camera::held_arrows;
use crate::canvas::grip::{Grip, Holder};
use crate::canvas::press::{Act, Press};
use crate::canvas::thing::Thing;
use crate::forces::ForceView;
use crate::player::Player;

pub(super) const TOOL: Tool = Tool {
    name: "Select",
    key: Key::Num1,
    icon: &[Glyph::Path(&[
        [5.0, 2.0],
        [5.0, 16.0],
        [8.5, 12.8],
        [11.0, 18.5],
        [13.5, 17.3],
        [11.0, 11.8],
        [15.5, 11.5],
        [5.0, 2.0],
    ])],
    tap: Some("select a thing"),
    drag: Some("move it, throw it, or pan"),
    kinds: &[],
    trace: Trace::Point,
    build: None,
};

impl Canvas {
    /// Takes the selected thing for the arrow keys, or lets go.
    pub(in crate::canvas) fn grab(&mut self, player: &mut Player, forces: &mut ForceView) {
        if self.grip.is_some() {
            return self.let_go(player);
        }
        if self.selected.is_none() && forces.selected.is_none() {
            self.select_next(player, forces, 1);
        }
        let body = forces.selected.map(|body| Grip::of_body(body, Holder::Keys));
        self.grip =
            self.selected.as_ref().and_then(|thing| self.grip_of(thing, None, player)).or(body);
    }

    /// Makes the selected body follow the pointer, or lets go.
    pub fn follow(&mut self, player: &mut Player, forces: &mut ForceView) {
        if self.grip.is_some() {
            return self.let_go(player);
        }
        if forces.selected.is_none() {
            self.select_next(player, forces, 1);
        }
        self.grip = forces.selected.map(|body| Grip::of_body(body, Holder::Pointer));
    }

    pub(in crate::canvas) fn use_hand(
        &mut self,
        response: &Response,
        player: &mut Player,
        forces: &mut ForceView,
    ) {
        let ctx = &response.ctx;
        let is_shifted = ctx.input(|input| input.modifiers.shift);
        for act in self.presses.acts(response) {
            match act {
                Act::Down(press) => self.take_hold(press, is_shifted, player),
                Act::Drag(press) => self.drag(press, is_shifted, player),
                Act::Up(press) if press.is_drag => {
                    self.drag(press, is_shifted, player);
                    if self.grip.is_some() {
                        // Arrows and their legend would be in the way of someone who is arranging things.
                        let body = self.pressed.as_ref().and_then(|thing| thing.body);
                        forces.selected =
                            body.filter(|_| !self.is_editing() || forces.selected == body);
                        self.select(self.pressed.clone(), false);
                    }
                    self.let_go(player);
                }
                Act::Up(press) => self.tap(press, player, forces),
                Act::Cancel => self.put_back(player),
            }
        }

        let has_keys = Self::has_keyboard(ctx) && response.enabled();
        let arrows = if has_keys { ctx.input(held_arrows) } else { Vec2::ZERO };
        if arrows != Vec2::ZERO {
            ctx.request_repaint();
        }
        match (self.grip.as_ref().map(|grip| grip.by), response.hover_pos()) {
            (Some(Holder::Keys), _) => self.carry(player, |from| from + arrows),
            (Some(Holder::Pointer), Some(to)) => self.carry(player, |_| to - response.rect.min),
            _ => self.drag_view(player, -arrows, is_shifted),
        }
        if self.grip.is_some() && response.hovered() {
            ctx.set_cursor_icon(CursorIcon::Grabbing);
        }
    }

    fn take_hold(&mut self, press: Press, is_shifted: bool, player: &mut Player) {
        self.dragged_to = press.from;
        // The first tap may have opened a panel and so moved the picture, so the second picks nothing.
        if !press.is_second {
            self.pressed = Thing::at(player.stage(), &self.shot(player), press.from, press.reach);
        }
        if self.grip.is_some() {
            self.pressed = None;
            return self.let_go(player);
        }
        if let Some(thing) =
            self.pressed.clone().filter(|thing| !is_shifted && thing.exists(player.stage()))
        {
            self.grip = self.grip_of(&thing, Some((press.from, press.reach)), player);
        }
    }

    fn drag(&mut self, press: Press, is_shifted: bool, player: &mut Player) {
        let shift = press.at - std::mem::replace(&mut self.dragged_to, press.at);
        match self.grip {
            Some(_) => self.carry(player, |_| press.at),
            None => self.drag_view(player, shift, is_shifted),
        }
    }

    fn tap(&mut self, press: Press, player: &mut Player, forces: &mut ForceView) {
        self.let_go(player);
        let body = self.pressed.as_ref().and_then(|thing| thing.body);
        match (press.is_second, &self.pressed) {
            (true, None) => self.fit(),
            // A finger that has lifted is nowhere, so nothing can follow it.
            (true, Some(_)) if !press.is_finger => {
                self.grip = body.map(|body| Grip::of_body(body, Holder::Pointer));
            }
            _ => {
                forces.selected = body;
                self.select(self.pressed.clone(), true);
                if self.pressed.is_some() {
                    self.keep_in_view(player, press.at);
                }
            }
        }
    }
}
