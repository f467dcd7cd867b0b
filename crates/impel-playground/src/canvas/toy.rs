//! The mouse and each finger, passed on to a toy or to the scene's rules.

use eframe::egui::{PointerButton, Pos2, Response};
use impel_stage::{Action, Input, Pointer};

use super::Canvas;
use super::press::{Act, is_over};
use crate::forces::ForceView;
use crate::player::Player;
use crate::pointing::{self, Contact, Phase};

/// What the toy has been told.
#[derive(Default)]
pub(super) struct ToyPointers {
    /// Those that came down on the canvas, and have not come up.
    down: Vec<u8>,
    is_hovering: bool,
}

impl ToyPointers {
    fn actions(&mut self, contact: Contact, is_over: bool) -> &'static [Action] {
        let is_down = self.down.contains(&contact.finger);
        let is_mouse = contact.finger == 0;
        match contact.phase {
            Phase::Down if is_over => {
                self.down.push(contact.finger);
                &[Action::Press]
            }
            Phase::Move if is_down || (is_mouse && is_over) => {
                self.is_hovering = is_mouse;
                &[Action::Move]
            }
            Phase::Up | Phase::Gone if is_down => {
                self.down.retain(|finger| *finger != contact.finger);
                if is_mouse { &[Action::Release] } else { &[Action::Release, Action::Leave] }
            }
            Phase::Move | Phase::Gone if std::mem::take(&mut self.is_hovering) => &[Action::Leave],
            _ => &[],
        }
    }
}

impl Canvas {
    pub(super) fn play_toy(
        &mut self,
        response: &Response,
        player: &mut Player,
        forces: &mut ForceView,
    ) {
        let (lens, corner) = (self.lens(player), response.rect.min);
        let input = |action, at: Pos2, reach: f32, finger| {
            let [x, y, _] = lens.unproject((at - corner).into(), lens.center());
            Input::Pointer(Pointer { action, at: [x, y], reach: reach / lens.scale(), finger })
        };
        for contact in pointing::contacts(&response.ctx) {
            for &action in self.toy_pointers.actions(contact, is_over(response, contact.at)) {
                player.send(input(action, contact.at, contact.reach(), contact.finger));
            }
        }
        for act in self.presses.acts(response) {
            if let Act::Up(press) = act
                && press.is_second
                && !press.is_drag
            {
                let (at, finger) = (corner + press.at, press.is_finger.into());
                player.send(input(Action::DoubleClick, at, press.reach, finger));
                if press.is_finger {
                    player.send(input(Action::Leave, at, press.reach, finger));
                }
            }
        }
        // A finger that rests on a toy is playing it, so only a mouse selects.
        if response.clicked_by(PointerButton::Secondary)
            && let Some(at) = response.interact_pointer_pos()
        {
            let (shot, pixel) = (self.shot(player), (at - corner).into());
            forces.selected = player.stage().pick(&shot, pixel, pointing::MOUSE_REACH);
        }
    }
}
