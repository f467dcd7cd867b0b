//! The pointer, passed on to a toy.

use eframe::egui::{Event, PointerButton, Pos2, Response};
use impel_stage::{Action, Input};

use super::Canvas;
use crate::forces::ForceView;
use crate::player::Player;

/// How near the pointer must be to a thing to pick it, in points.
const REACH: f32 = 10.0;

/// What the toy has been told.
#[derive(Default)]
pub(super) struct ToyPointer {
    is_down: bool,
    /// Where the pointer is, if it is on the canvas or dragging from it.
    at: Option<Pos2>,
}

impl Canvas {
    /// Goes event by event, so that a quick gesture within one frame loses nothing.
    pub(super) fn play_toy(
        &mut self,
        response: &Response,
        player: &mut Player,
        forces: &mut ForceView,
    ) {
        let (lens, rect, ctx) = (self.lens(player), response.rect, &response.ctx);
        let input = |action, at: Pos2| {
            let [x, y, _] = lens.unproject((at - rect.min).into(), lens.center());
            Input::pointer(action, [x, y], REACH / lens.scale())
        };
        let is_free = !ctx.dragging_something_else(response.id) && !ctx.any_popup_open();
        let is_over = |at: Pos2| {
            let is_covered = ctx.layer_id_at(at).is_some_and(|layer| layer != response.layer_id);
            let is_asking = ctx.memory(|memory| memory.top_modal_layer().is_some());
            is_free && rect.contains(at) && !is_covered && !is_asking
        };
        let pointer = &mut self.toy_pointer;
        for event in ctx.input(|input| input.events.clone()) {
            match event {
                Event::PointerMoved(at) if pointer.is_down || is_over(at) => {
                    pointer.at = Some(at);
                    player.send(input(Action::Move, at));
                }
                Event::PointerMoved(_) | Event::PointerGone if !pointer.is_down => {
                    pointer
                        .at
                        .take()
                        .into_iter()
                        .for_each(|at| player.send(input(Action::Leave, at)));
                }
                Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. }
                    if if pressed { is_over(pos) } else { pointer.is_down } =>
                {
                    (pointer.is_down, pointer.at) = (pressed, Some(pos));
                    player.send(input(if pressed { Action::Press } else { Action::Release }, pos));
                }
                _ => {}
            }
        }
        let Some(at) = response.interact_pointer_pos() else { return };
        if response.double_clicked() {
            player.send(input(Action::DoubleClick, at));
        } else if response.secondary_clicked() {
            forces.selected = player.stage().pick(&self.shot(player), (at - rect.min).into());
        }
    }
}
