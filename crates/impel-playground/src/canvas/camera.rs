//! Panning, turning and zooming.

use eframe::egui::{InputState, Key, PointerButton, Response, Vec2, vec2};
use impel::BodyId;
use impel_stage::Camera;

use super::Canvas;
use crate::player::Player;
use crate::world;

/// How fast the arrow keys move things, in points a second.
const KEY_SPEED: f32 = 360.0;
/// How much a point of scrolling magnifies.
const WHEEL_ZOOM: f32 = 0.004;

/// The space that is kept round a place that must stay in view, in points.
const ELBOW_ROOM: f32 = 30.0;

impl Canvas {
    pub fn fit(&mut self) {
        self.camera = Camera::default();
    }

    /// Magnifies about the middle, after bringing any selected body there.
    pub fn zoom(&mut self, player: &Player, factor: f32, selected: Option<BodyId>) {
        let (lens, middle) = (self.lens(player), self.size.map(|side| side as f32 / 2.0));
        let body = selected.and_then(|body| lens.project(world::position(player.stage(), body)?));
        if let Some([x, y]) = body {
            self.camera.pan(&lens, [middle[0] - x, middle[1] - y]);
        }
        self.camera.zoom(&self.lens(player), factor, middle);
    }

    /// Stops automatic framing, which would move the picture under the hand that is changing it.
    pub(super) fn hold_still(&mut self, player: &Player) {
        self.camera.pan(&self.lens(player), [0.0, 0.0]);
    }

    /// Keeps a place in view when a panel opens or a phone is turned.
    pub(super) fn keep_in_view(&mut self, player: &Player, pixel: Vec2) {
        for corner in [pixel - Vec2::splat(ELBOW_ROOM), pixel + Vec2::splat(ELBOW_ROOM)] {
            self.camera.keep_in_view(&self.lens(player), corner.into());
        }
    }

    /// Drags the picture. In 3D that turns the scene, unless it `only_slides`.
    pub(super) fn drag_view(&mut self, player: &Player, shift: Vec2, only_slides: bool) {
        if shift == Vec2::ZERO {
            return;
        }
        match world::dimensions(player.stage()) == 3 && !only_slides {
            true => self.camera.orbit(shift.into()),
            false => self.camera.pan(&self.lens(player), shift.into()),
        }
    }

    /// The wheel, two fingers and the mouse's other buttons work whatever the tool.
    pub(super) fn steer_view(&mut self, response: &Response, player: &Player) {
        let ctx = &response.ctx;
        if response.dragged() && !response.dragged_by(PointerButton::Primary) {
            self.drag_view(player, response.drag_delta(), true);
        }
        let pinch = ctx.multi_touch().filter(|pinch| response.rect.contains(pinch.start_pos));
        pinch.iter().for_each(|pinch| self.drag_view(player, pinch.translation_delta, true));
        let zoom =
            ctx.input(|i| i.zoom_delta() * libm::expf(i.smooth_scroll_delta().y * WHEEL_ZOOM));
        let about = pinch.map(|pinch| pinch.center_pos).or(response.hover_pos());
        if let Some(about) = about.filter(|_| zoom != 1.0) {
            self.camera.zoom(&self.lens(player), zoom, (about - response.rect.min).into());
        }
    }
}

/// The way that the arrows point, by how much `each` of them counts.
pub(super) fn arrows(each: impl Fn(Key) -> f32) -> Vec2 {
    vec2(each(Key::ArrowRight) - each(Key::ArrowLeft), each(Key::ArrowDown) - each(Key::ArrowUp))
}

/// How far the arrow keys that are held move something in this frame.
pub(super) fn held_arrows(input: &InputState) -> Vec2 {
    let way = arrows(|key| f32::from(input.key_down(key) || input.key_pressed(key)));
    way * KEY_SPEED * input.stable_dt.min(0.1)
}
