//! Making a stroke with a tool, by a press or with the keyboard's cursor.

use eframe::egui::{Context, CursorIcon, Painter, Rect, Response, Stroke as Pen, Vec2, vec2};
use impel_scene::Error;

use super::Canvas;
use super::camera::arrows;
use super::outline::{self, Outline};
use super::press::Act;
use super::thing::Thing;
use super::tools::{End, Stroke, Trace};
use crate::draft::{Draft, Sheet};
use crate::player::Player;
use crate::pointing::MOUSE_REACH;
use crate::{theme, widgets, world};

/// How far an arrow key moves the cursor, in points. Every body is within reach of some such step.
const STRIDE: f32 = 16.0;
/// The same, with Shift.
const FINE_STRIDE: f32 = 2.0;
const CROSS: f32 = 10.0;

/// A stroke that is being made, in points from the canvas's corner.
#[derive(Clone, Copy)]
pub(super) struct Sketch {
    from: Vec2,
    to: Vec2,
    reach: f32,
}

impl Canvas {
    pub(super) fn use_tool(&mut self, response: &Response, player: &mut Player) {
        let ctx = &response.ctx;
        for act in self.presses.acts(response) {
            self.cursor = None;
            self.sketch = match act {
                Act::Down(press) | Act::Drag(press) | Act::Up(press) => {
                    self.hold_still(player);
                    let to = if press.is_drag { press.at } else { press.from };
                    Some(Sketch { from: press.from, to, reach: press.reach })
                }
                Act::Cancel => None,
            };
            match (act, self.tool().trace) {
                (Act::Cancel, _) => {
                    self.path.clear();
                    self.give_up_pour(player);
                }
                (Act::Drag(_), Trace::Outline) => self.draw_on(player),
                (Act::Up(press), Trace::Outline) if press.is_drag => {
                    self.draw_on(player);
                    self.finish(ctx, player);
                }
                (Act::Up(_), Trace::Outline) => self.add_corner(ctx, player),
                (Act::Up(_), _) => self.finish(ctx, player),
                _ => {}
            }
        }
        if let Some(sketch) = self.sketch.filter(|_| self.tool().trace == Trace::Stream)
            && !self.pour(ctx, self.place(player, sketch.to), player)
        {
            self.sketch = None;
            self.presses.abandon();
        }
        let presses = ctx.input(|input| {
            let stride = if input.modifiers.shift { FINE_STRIDE } else { STRIDE };
            arrows(|key| input.num_presses(key) as f32) * stride
        });
        if presses != Vec2::ZERO && Self::has_keyboard(ctx) && response.enabled() {
            self.move_cursor(self.cursor() + presses);
        }
        if response.hovered() {
            ctx.set_cursor_icon(CursorIcon::Crosshair);
        }
    }

    /// The place under a pixel, as far away as the middle of the view.
    fn place(&self, player: &Player, pixel: Vec2) -> [f32; 3] {
        let lens = self.lens(player);
        lens.unproject(pixel.into(), lens.center())
    }

    /// Carries an outline on to where its stroke now is.
    fn draw_on(&mut self, player: &Player) {
        let Some(sketch) = self.sketch else { return };
        if self.path.is_empty() {
            self.path.push(self.place(player, sketch.from));
        }
        self.path.push(self.place(player, sketch.to));
    }

    /// Adds a corner to an outline, or finishes it if the stroke is on its first or last.
    fn add_corner(&mut self, ctx: &Context, player: &mut Player) {
        let Some(Sketch { to, reach, .. }) = self.sketch else { return };
        let lens = self.lens(player);
        let ends = [self.path.first(), self.path.last()].into_iter().flatten();
        if ends.filter_map(|&at| lens.project(at)).any(|at| (Vec2::from(at) - to).length() <= reach)
        {
            return self.finish(ctx, player);
        }
        self.path.push(self.place(player, to));
        self.sketch = None;
    }

    pub fn show_cursor(&mut self) {
        self.cursor = (!self.tool().is_select()).then(|| self.cursor());
    }

    fn cursor(&self) -> Vec2 {
        self.cursor.unwrap_or(self.extent() / 2.0)
    }

    fn extent(&self) -> Vec2 {
        self.size.map(|side| side as f32).into()
    }

    pub(super) fn move_cursor(&mut self, to: Vec2) {
        let to = to.clamp(Vec2::ZERO, self.extent());
        self.cursor = Some(to);
        self.sketch.iter_mut().for_each(|sketch| sketch.to = to);
    }

    /// Starts a stroke at the cursor, or finishes the one that has been started.
    pub(super) fn press_cursor(&mut self, ctx: &Context, player: &mut Player) {
        let is_last = self.sketch.is_some() || self.tool().trace == Trace::Point;
        let at = self.cursor();
        self.hold_still(player);
        self.cursor = Some(at);
        self.sketch.get_or_insert(Sketch { from: at, to: at, reach: MOUSE_REACH });
        if self.tool().trace == Trace::Outline {
            self.add_corner(ctx, player);
        } else if is_last {
            self.finish(ctx, player);
        }
    }

    fn end(&self, player: &Player, pixel: Vec2, reach: f32, like: [f32; 3]) -> End {
        let (stage, shot) = (player.stage(), self.shot(player));
        let thing = Thing::at(stage, &shot, pixel, reach).filter(|thing| !thing.is_emitted());
        // In 3D a point is as far away as the body that it is on.
        let body = thing.as_ref().and_then(|thing| world::position(stage, thing.body?));
        End { at: stage.lens(&shot).unproject(pixel.into(), body.unwrap_or(like)), thing }
    }

    fn finish(&mut self, ctx: &Context, player: &mut Player) {
        let (Some(sketch), Some(build)) = (self.sketch.take(), self.tool().build) else { return };
        if self.tool().trace == Trace::Stream {
            return self.end_pour(player);
        }
        let path = std::mem::take(&mut self.path);
        let from = self.end(player, sketch.from, sketch.reach, self.lens(player).center());
        let to = self.end(player, sketch.to, sketch.reach, from.at);
        let is_tap = (sketch.to - sketch.from).length() <= sketch.reach;
        let kind = self.kind;
        let places = [&[from.at, to.at], &path[..]].concat();
        self.change(ctx, player, |player, draft| {
            build(&Stroke { stage: player.stage(), from, to, path: &path, is_tap, kind }, draft)?;
            if draft.added.is_some() {
                draft.widen_view(&places);
            }
            Ok(())
        });
        [sketch.from, sketch.to].into_iter().for_each(|end| self.keep_in_view(player, end));
    }

    /// Makes one step of undo, and selects what it adds. If it is refused, the user is told why.
    pub(super) fn change(
        &mut self,
        ctx: &Context,
        player: &mut Player,
        write: impl FnOnce(&Player, &mut Draft<'_>) -> Result<(), Error>,
    ) {
        let Some(added) = self.begin_change(ctx, player, write) else { return };
        player.settle();
        if let Some(added) = &added {
            self.select(Thing::at_path(player.stage(), added), false);
        }
    }

    /// Opens a step of undo with a change. Unless that is refused, it gives the path of what it adds.
    pub(super) fn begin_change(
        &self,
        ctx: &Context,
        player: &mut Player,
        write: impl FnOnce(&Player, &mut Draft<'_>) -> Result<(), Error>,
    ) -> Option<Option<String>> {
        if player.problem().is_some() {
            widgets::refuse(ctx, "Mend the error first, or undo it.");
            return None;
        }
        let sheet = Sheet::of(player, self.camera);
        let mut draft = Draft::new(&sheet);
        player.settle();
        if let Err(error) = write(player, &mut draft).and_then(|()| draft.apply(player)) {
            widgets::refuse(ctx, error.message());
            return None;
        }
        Some(draft.added)
    }

    /// Draws the stroke so far, with a ring on each body that it would take, and the cursor.
    pub(super) fn paint_sketch(&self, painter: &Painter, rect: Rect, player: &Player) {
        let pen = Pen::new(2.0, theme::color32(player.stage().palette().accent));
        let mut outlines = Vec::new();
        if let Some(Sketch { from, to, reach }) = self.sketch {
            let ends: &[Vec2] = match self.tool().trace {
                Trace::Point => &[to],
                Trace::Outline | Trace::Stream => &[],
                Trace::Line => {
                    outlines.push(Outline::Line([from, to]));
                    &[from, to]
                }
                Trace::Circle => {
                    outlines.push(Outline::Circle(from, (to - from).length()));
                    &[from]
                }
            };
            let (stage, shot) = (player.stage(), self.shot(player));
            for &end in ends {
                let body =
                    stage.pick(&shot, end.into(), reach).and_then(|id| Thing::of_body(stage, id));
                match body.filter(|body| !body.is_emitted()) {
                    Some(body) => outlines.extend(outline::of(&body, stage, &stage.lens(&shot))),
                    None => outlines.push(Outline::Circle(end, 3.0)),
                }
            }
        }
        let lens = self.lens(player);
        let drawn = self.path.iter().filter_map(|&at| lens.project(at)).map(Vec2::from);
        let hovered = painter.ctx().pointer_hover_pos().map(|at| at - rect.min);
        let line: Vec<Vec2> = drawn.clone().chain(self.cursor.or(hovered)).collect();
        outlines.extend(line.windows(2).map(|ends| Outline::Line([ends[0], ends[1]])));
        outlines.extend(drawn.take(1).map(Outline::Point));
        if let Some(at) = self.cursor {
            let arms = [vec2(CROSS, 0.0), vec2(0.0, CROSS)];
            outlines.extend(arms.map(|arm| Outline::Line([at - arm, at + arm])));
        }
        outlines.into_iter().for_each(|outline| outline.paint(painter, rect.min, pen));
    }

    /// A sentence for the alt text, after a space.
    pub(super) fn describe_tool(&self) -> String {
        let Some(at) = self.cursor.map(|at| 100.0 * at / self.extent()) else {
            return String::new();
        };
        let state = match (self.sketch.is_some(), self.path.is_empty()) {
            (true, _) => "; Enter finishes",
            (_, false) => "; Enter adds a corner, and a second Enter finishes",
            _ => "",
        };
        format!(" The cursor is {:.0}% across and {:.0}% down{state}.", at.x, at.y)
    }
}
