//! The scene itself: drawn, described, and open to the pointer.

mod build;
mod camera;
mod grip;
mod outline;
mod press;
mod selection;
mod thing;
pub(crate) mod tools;
mod toy;

use std::sync::Arc;

use build::Sketch;
use eframe::egui::{
    Align2, Context, EventFilter, FontId, Id, Painter, Rect, Response, Role, Sense, StrokeKind, Ui,
    Vec2, WidgetInfo,
};
use grip::Grip;
use impel_picture::Frame;
use impel_stage::{Camera, Lens, Shot, Stage};
use press::Presses;
pub(crate) use selection::Chosen;
use thing::Thing;
use tools::pour::Pour;
use tools::{TOOLS, Tool};
use toy::ToyPointers;

use crate::forces::ForceView;
use crate::player::Player;
use crate::{paint, theme, widgets, world};

/// The real seconds between two descriptions of a scene that is running.
const DESCRIBE_EVERY: f64 = 0.5;

#[derive(Default)]
pub(crate) struct Canvas {
    size: [u32; 2],
    pub camera: Camera,
    /// The tool's place in [`TOOLS`].
    tool: usize,
    /// Which of the tool's kinds it makes.
    pub kind: usize,
    presses: Presses,
    /// What the last press came down on.
    pressed: Option<Thing>,
    /// Where that press has been dragged to so far.
    dragged_to: Vec2,
    grip: Option<Grip>,
    sketch: Option<Sketch>,
    /// The places of the outline that is being drawn, in the world.
    path: Vec<[f32; 3]>,
    pour: Option<Pour>,
    /// Where the keyboard builds, once it has been used.
    cursor: Option<Vec2>,
    selected: Option<Thing>,
    /// What has been selected since the inspector was last told.
    chosen: Option<Chosen>,
    toy_pointers: ToyPointers,
    /// Whether a button or a finger came up, anywhere, in the last frame.
    was_released: bool,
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

    pub fn take_keyboard(ctx: &Context) {
        ctx.memory_mut(|memory| memory.request_focus(id()));
    }

    /// Whether Tab is the toy's. Escape hands it back to the window.
    pub fn takes_tab(&self, ctx: &Context, stage: &Stage) -> bool {
        let uses_tab = stage.hints().iter().any(|hint| hint.how == "Tab");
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

    pub fn tool(&self) -> &'static Tool {
        &TOOLS[self.tool]
    }

    /// Takes up the tool at a place in [`TOOLS`].
    pub fn take_tool(&mut self, index: usize, player: &mut Player) {
        self.let_go(player);
        self.end_pour(player);
        self.presses.abandon();
        self.path.clear();
        self.tool = index;
        self.kind = 0;
        self.sketch = None;
        self.cursor.take_if(|_| TOOLS[index].is_select());
    }

    /// Enter: uses the tool at the cursor, or grabs what is selected.
    pub fn enter(&mut self, ctx: &Context, player: &mut Player, forces: &mut ForceView) {
        match self.tool().is_select() {
            true => self.grab(player, forces),
            false => self.press_cursor(ctx, player),
        }
    }

    /// Escape: gives up what is under way, or else the tool and the selection.
    pub fn escape(&mut self, player: &mut Player, forces: &mut ForceView) {
        self.presses.abandon();
        if self.is_editing() {
            self.put_back(player);
        } else if self.sketch.is_some() || !self.path.is_empty() {
            self.sketch = None;
            self.path.clear();
            self.end_pour(player);
        } else {
            self.take_tool(0, player);
            self.deselect(forces);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, player: &mut Player, forces: &mut ForceView) {
        let room = ui.available_rect_before_wrap();
        let rect = Rect::from_min_size(room.min, room.size().floor().max(Vec2::ZERO));
        let response = ui.interact(rect, id(), Sense::click_and_drag());
        ui.advance_cursor_after_rect(room);
        self.take_focus(&response, player.stage());
        self.size = [rect.width() as u32, rect.height() as u32];
        player.resize(self.size.map(|side| side.max(1)));
        self.selected.take_if(|thing| !thing.exists(player.stage()));
        if player.stage().is_toy()
            || self.tool().is_select() && world::takes_pointer(player.stage())
        {
            self.play_toy(&response, player, forces);
            let may_zoom =
                ui.ctx().multi_touch().is_some() || !player.stage().is_toy() && !response.dragged();
            if player.stage().may_be_pinched() && may_zoom {
                self.steer_view(&response, player);
            }
        } else {
            match self.tool().is_select() {
                true => self.use_hand(&response, player, forces),
                false => self.use_tool(&response, player),
            }
            self.steer_view(&response, player);
        }

        let shot = self.shot(player);
        // The renderer has let go of the last frame by now, so this does not copy it.
        let frame = Arc::make_mut(&mut self.frame);
        player.stage().draw(&shot, frame);
        forces.draw(player, &shot, ui.spacing().interact_size.y, frame);
        let painter = ui.painter_at(rect);
        paint::frame(&painter, rect, &self.frame);
        self.paint_selection(&painter, rect, player, forces);
        self.paint_sketch(&painter, rect, player);
        self.invite(&painter, rect, player);
        forces.legend.show_closer(ui, rect);
        if widgets::tabbed_to(ui.ctx()).is_some_and(|control| control.id == id()) {
            painter.rect_stroke(rect, 0, (4.0, theme::WELL), StrokeKind::Inside);
            painter.rect_stroke(rect, 0, (2.0, theme::ACCENT), StrokeKind::Inside);
        }
        let alt_text = self.describe(ui.input(|input| input.time), player, forces);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, &alt_text));
    }

    /// Says how to begin, on a canvas that has nothing on it.
    fn invite(&self, painter: &Painter, rect: Rect, player: &Player) {
        const WORDS: &str = "Choose a tool, and draw here.\nFor a pendulum: Rod, drag, Play.";
        let is_drawing = self.sketch.is_some() || !self.path.is_empty();
        let is_free = !is_drawing && self.cursor.is_none() && !player.is_blank();
        if is_free && world::is_empty(player.stage()) {
            let color = theme::color32(player.stage().palette().muted);
            painter.text(
                rect.center(),
                Align2::CENTER_CENTER,
                WORDS,
                FontId::proportional(18.0),
                color,
            );
        }
    }

    fn take_focus(&mut self, response: &Response, stage: &Stage) {
        let ctx = &response.ctx;
        // A toy is played at once, even if the keyboard chose it in the gallery.
        let is_new = self.description.is_none() && (stage.is_toy() || Self::has_keyboard(ctx));
        // A click on a button takes the focus from the canvas, and Tab and the arrows with it. It
        // would do so all through its own frame, so the canvas takes them back in the next.
        let is_released = ctx.input(|input| input.pointer.any_released());
        let is_left_over = std::mem::replace(&mut self.was_released, is_released)
            && ctx
                .memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
            && !ctx.any_popup_open();
        if (is_new || is_left_over || response.is_pointer_button_down_on()) && !response.has_focus()
        {
            response.request_focus();
        }
        let tab = self.takes_tab(ctx, stage);
        let filter =
            EventFilter { tab, horizontal_arrows: true, vertical_arrows: true, escape: false };
        ctx.memory_mut(|memory| memory.set_focus_lock_filter(id(), filter));
    }

    pub fn describe(&mut self, now: f64, player: &Player, forces: &ForceView) -> String {
        self.description.take_if(|(_, time, revision)| {
            *revision != player.revision()
                && (!player.pace.is_running() || now - *time >= DESCRIBE_EVERY)
        });
        let describe = || (player.stage().describe(), now, player.revision());
        let scene = self.description.get_or_insert_with(describe).0.clone();
        let state = match (player.pace.is_still, player.pace.is_paused) {
            (true, _) => {
                " Motion is reduced: the scene is frozen, and arrows show where things were heading."
            }
            (_, true) => " Paused.",
            _ => "",
        };
        let (forces, selection) = (forces.describe(player.stage()), self.describe_selection());
        format!("{scene}{state}{forces}{selection}{}", self.describe_tool())
    }
}
