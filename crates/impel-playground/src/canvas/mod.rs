//! The scene itself: drawn, described, and open to the pointer.

mod hand;
mod toy;

use std::sync::Arc;

use eframe::egui::{
    Context, EventFilter, Id, Rect, Response, Role, Sense, StrokeKind, Ui, Vec2, WidgetInfo,
};
use hand::Grip;
use impel::BodyId;
use impel_picture::Frame;
use impel_stage::{Camera, Lens, Shot, Stage};
use toy::ToyPointer;

use crate::forces::ForceView;
use crate::player::Player;
use crate::{paint, panels, theme, world};

/// The real seconds between two descriptions of a scene that is running.
const DESCRIBE_EVERY: f64 = 0.5;

#[derive(Default)]
pub(crate) struct Canvas {
    size: [u32; 2],
    camera: Camera,
    grip: Option<Grip>,
    toy_pointer: ToyPointer,
    frame: Arc<Frame>,
    /// The scene's alt text, and the time and revision that it is of.
    description: Option<(String, f64, u64)>,
}

fn id() -> Id {
    Id::unique("canvas")
}

impl Canvas {
    /// Keys go to the scene unless some other control has the focus.
    pub fn has_keyboard(ctx: &Context) -> bool {
        ctx.memory(|memory| memory.focused().is_none_or(|focused| focused == id()))
    }

    /// Whether Tab is the toy's. Escape hands it back to the window.
    pub fn takes_tab(&self, ctx: &Context, stage: &Stage) -> bool {
        let uses_tab = stage.keys().iter().any(|(key, _)| key.contains("Tab"));
        uses_tab && ctx.memory(|memory| memory.has_focus(id()))
    }

    pub fn frame(&self) -> &Arc<Frame> {
        &self.frame
    }

    pub fn shot(&self, player: &Player) -> Shot {
        let (between, still) = (player.pace.between(), player.pace.is_still);
        let size = self.size.map(|side| side.max(1));
        Shot { camera: self.camera, between, still, caption: false, ..Shot::new(size) }
    }

    pub fn lens(&self, player: &Player) -> Lens {
        player.stage().lens(&self.shot(player))
    }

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

    pub fn show(&mut self, ui: &mut Ui, player: &mut Player, forces: &mut ForceView) {
        let room = ui.available_rect_before_wrap();
        let rect = Rect::from_min_size(room.min, room.size().floor().max(Vec2::ZERO));
        let response = ui.interact(rect, id(), Sense::click_and_drag());
        ui.advance_cursor_after_rect(room);
        self.take_focus(&response, player.stage());
        self.size = [rect.width() as u32, rect.height() as u32];
        player.resize(self.size.map(|side| side.max(1)));
        if player.stage().is_toy() {
            self.play_toy(&response, player, forces);
        } else {
            self.use_hand(&response, player, forces);
        }

        let shot = self.shot(player);
        // The renderer has let go of the last frame by now, so this does not copy it.
        let frame = Arc::make_mut(&mut self.frame);
        player.stage().draw(&shot, frame);
        forces.draw(player, &shot, frame);
        let painter = ui.painter_at(rect);
        paint::frame(&painter, rect, &self.frame);
        if panels::tabbed_to(ui.ctx()).is_some_and(|control| control.id == id()) {
            painter.rect_stroke(rect, 0, (4.0, theme::WELL), StrokeKind::Inside);
            painter.rect_stroke(rect, 0, (2.0, theme::ACCENT), StrokeKind::Inside);
        }
        let alt_text = self.describe(ui.input(|input| input.time), player, forces);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, &alt_text));
    }

    fn take_focus(&self, response: &Response, stage: &Stage) {
        // A toy is played at once, even if the keyboard chose it in the gallery.
        let wants_keys = stage.is_toy() || Self::has_keyboard(&response.ctx);
        let is_new = self.description.is_none() && wants_keys;
        if (is_new || response.is_pointer_button_down_on()) && !response.has_focus() {
            response.request_focus();
        }
        let tab = self.takes_tab(&response.ctx, stage);
        let filter =
            EventFilter { tab, horizontal_arrows: true, vertical_arrows: true, escape: false };
        response.ctx.memory_mut(|memory| memory.set_focus_lock_filter(id(), filter));
    }

    pub fn describe(&mut self, now: f64, player: &Player, forces: &ForceView) -> String {
        self.description.take_if(|(_, time, revision)| {
            *revision != player.revision()
                && (!player.pace.is_running() || now - *time >= DESCRIBE_EVERY)
        });
        let describe = || (player.stage().describe(), now, player.revision());
        let (scene, ..) = self.description.get_or_insert_with(describe);
        let state = match (player.pace.is_still, player.pace.is_paused) {
            (true, _) => {
                " Motion is reduced: the scene is frozen, and arrows show where things were heading."
            }
            (_, true) => " Paused.",
            _ => "",
        };
        format!("{scene}{state}{}", forces.describe(player.stage()))
    }
}
