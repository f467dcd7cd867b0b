//! Moving the camera and the bodies, by pointer or by keys.

use eframe::egui::{CursorIcon, InputState, Key, PointerButton, Response, Vec2, vec2};
use impel::BodyId;
use impel_stage::{Camera, Input};

use super::Canvas;
use crate::forces::ForceView;
use crate::player::Player;
use crate::world;

/// How fast the arrow keys move things, in points a second.
const KEY_SPEED: f32 = 360.0;
/// How much a point of scrolling magnifies.
const WHEEL_ZOOM: f32 = 0.004;

/// A body in the user's hand.
#[derive(Clone, Copy)]
pub(super) struct Grip {
    body: BodyId,
    by: Holder,
    /// Where it was last sent. Nothing is sent until the hand moves, so a click only selects.
    at: Option<[f32; 3]>,
    /// The camera from before the grip, and the one that holds the view still during it.
    cameras: Option<[Camera; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Button,
    Keys,
    /// The body follows the pointer, with no button down.
    Pointer,
}

impl Canvas {
    /// Takes the selected body for the arrow keys, or lets go.
    pub fn grab(&mut self, player: &mut Player, forces: &mut ForceView) {
        self.toggle_grip(Holder::Keys, player, forces);
    }

    /// Makes the selected body follow the pointer, or lets go.
    pub fn follow(&mut self, player: &mut Player, forces: &mut ForceView) {
        self.toggle_grip(Holder::Pointer, player, forces);
    }

    pub fn let_go(&mut self, player: &mut Player) {
        player.release(|release| matches!(release, Input::LetGo { .. }));
        if let Some([before, held]) = self.grip.take().and_then(|grip| grip.cameras)
            && held == self.camera
        {
            self.camera = before;
        }
    }

    fn toggle_grip(&mut self, by: Holder, player: &mut Player, forces: &mut ForceView) {
        if self.grip.is_some() {
            return self.let_go(player);
        }
        if forces.selected.is_none() {
            forces.select_next(player.stage(), 1);
        }
        self.grip = forces.selected.map(|body| Grip { body, by, at: None, cameras: None });
    }

    pub(super) fn use_hand(
        &mut self,
        response: &Response,
        player: &mut Player,
        forces: &mut ForceView,
    ) {
        let ctx = &response.ctx;
        let corner = response.rect.min;
        let pointer =
            response.interact_pointer_pos().or(response.hover_pos()).map(|at| at - corner);
        let pick = |at: Vec2| player.stage().pick(&self.shot(player), at.into());
        let is_shifted = ctx.input(|input| input.modifiers.shift);
        let is_pressed = response.contains_pointer() && ctx.input(|i| i.pointer.primary_pressed());

        let origin =
            ctx.input(|input| input.pointer.press_origin()).map(|at| at - corner).or(pointer);
        if is_pressed && !is_shifted && self.grip.is_none() {
            self.grip = origin.and_then(pick).map(|body| Grip {
                body,
                by: Holder::Button,
                at: None,
                cameras: None,
            });
            forces.selected = self.grip.map(|grip| grip.body).or(forces.selected);
        }
        // Enter and Space also count as clicks, but have commands of their own.
        let is_clicked = response.clicked_by(PointerButton::Primary);
        let by = self.grip.map(|grip| grip.by);
        if response.double_clicked() && by == Some(Holder::Button) {
            self.grip.iter_mut().for_each(|grip| grip.by = Holder::Pointer);
        } else if response.double_clicked() && by.is_none() {
            self.fit();
        } else if is_clicked && by.is_none() {
            forces.selected = None;
        } else if is_clicked
            || (by == Some(Holder::Button) && !ctx.input(|i| i.pointer.primary_down()))
        {
            self.let_go(player);
        }

        let arrows = if Self::has_keyboard(ctx) && response.enabled() {
            ctx.input(arrows)
        } else {
            Vec2::ZERO
        };
        if arrows != Vec2::ZERO {
            ctx.request_repaint();
        }
        let by = self.grip.map(|grip| grip.by);
        match (by, pointer) {
            (Some(Holder::Keys), _) => self.carry(player, |from| from + arrows),
            (Some(Holder::Button), Some(to)) if response.dragged() => self.carry(player, |_| to),
            (Some(Holder::Pointer), Some(to)) => self.carry(player, |_| to),
            _ => {}
        }
        if by.is_some() && response.hovered() {
            ctx.set_cursor_icon(CursorIcon::Grabbing);
        }

        let is_primary = response.dragged_by(PointerButton::Primary);
        let drag = if is_primary && by.is_some() { Vec2::ZERO } else { response.drag_delta() };
        let keys = if by == Some(Holder::Keys) { Vec2::ZERO } else { -arrows };
        // In 3D the plain gesture turns the scene. Shift, or another button, slides it.
        let orbits = world::dimensions(player.stage()) == 3 && !is_shifted;
        for (shift, orbits) in [(drag, orbits && is_primary), (keys, orbits)] {
            match shift {
                _ if shift == Vec2::ZERO => {}
                _ if orbits => self.camera.orbit(shift.into()),
                _ => self.camera.pan(&self.lens(player), shift.into()),
            }
        }
        let zoom =
            ctx.input(|i| i.zoom_delta() * libm::expf(i.smooth_scroll_delta().y * WHEEL_ZOOM));
        if let Some(about) = pointer.filter(|_| zoom != 1.0) {
            self.camera.zoom(&self.lens(player), zoom, about.into());
        }
    }

    /// Moves the gripped body from its place in the picture to another, at the same depth.
    fn carry(&mut self, player: &mut Player, place: impl FnOnce(Vec2) -> Vec2) {
        let Some(mut grip) = self.grip else { return };
        let Some(position) = world::position(player.stage(), grip.body) else {
            return self.let_go(player);
        };
        let lens = self.lens(player);
        if grip.cameras.is_none() {
            // Automatic framing would chase the body, which would chase the pointer.
            let before = self.camera;
            self.camera.pan(&lens, [0.0, 0.0]);
            grip.cameras = Some([before, self.camera]);
        }
        let from = grip.at.unwrap_or(position);
        let Some(pixel) = lens.project(from).map(Vec2::from) else { return self.let_go(player) };
        let (to, body) = (place(pixel), grip.body);
        let is_held = player.stage().held().any(|held| held == body);
        let has_moved = (to - pixel).length() > 0.01;
        let at = if has_moved { lens.unproject(to.into(), from) } else { from };
        if has_moved && !player.pace.is_running() {
            player.send(Input::Place { body, at });
        }
        if has_moved || !is_held {
            player.send(Input::Hold { body, at });
        }
        self.grip = Some(Grip { at: Some(at), ..grip });
    }
}

/// How far the arrow keys move something in this frame.
fn arrows(input: &InputState) -> Vec2 {
    let held = |key| f32::from(input.key_down(key) || input.key_pressed(key));
    let way = vec2(
        held(Key::ArrowRight) - held(Key::ArrowLeft),
        held(Key::ArrowDown) - held(Key::ArrowUp),
    );
    way * KEY_SPEED * input.stable_dt.min(0.1)
}
