//! The one press that the canvas follows: a tap, a double tap or a drag.

use eframe::egui::{Pos2, Response, Vec2};

use crate::pointing::{self, Contact, Phase, SLOP};

/// The most seconds from one tap to the second of a double tap.
const DOUBLE_TAP: f64 = 0.35;
/// The second finger of a pinch may land this many seconds late, so the first drags nothing yet.
const PINCH_DELAY: f64 = 0.08;

/// Its places are in points from the canvas's corner.
#[derive(Clone, Copy)]
pub(super) struct Press {
    pub from: Vec2,
    pub at: Vec2,
    /// How near it must be to a thing to pick it.
    pub reach: f32,
    pub is_drag: bool,
    /// Whether it came soon after a tap in the same place.
    pub is_second: bool,
    pub is_finger: bool,
    since: f64,
}

#[derive(Clone, Copy)]
pub(super) enum Act {
    Down(Press),
    Drag(Press),
    Up(Press),
    /// A second finger landed, or the system took the first away.
    Cancel,
}

#[derive(Default)]
pub(super) struct Presses {
    press: Option<Press>,
    /// Where and when the last tap ended.
    last_tap: Option<(Vec2, f64)>,
}

/// Whether a press at a point is the canvas's.
pub(super) fn is_over(canvas: &Response, at: Pos2) -> bool {
    let ctx = &canvas.ctx;
    let is_covered = ctx.layer_id_at(at).is_some_and(|layer| layer != canvas.layer_id);
    let is_asking = ctx.memory(|memory| memory.top_modal_layer().is_some());
    let is_busy = ctx.dragging_something_else(canvas.id) || ctx.any_popup_open();
    canvas.rect.contains(at) && !is_covered && !is_asking && !is_busy
}

impl Presses {
    /// Goes contact by contact, so that a quick gesture within one frame loses nothing.
    pub fn acts(&mut self, canvas: &Response) -> Vec<Act> {
        let now = canvas.ctx.input(|input| input.time);
        let contacts = pointing::contacts(&canvas.ctx);
        let is_pinch = contacts.iter().any(|contact| contact.finger > 1);
        let contacts = contacts.into_iter().filter(|contact| contact.finger <= 1 && !is_pinch);
        let mut acts: Vec<Act> =
            contacts.filter_map(|contact| self.follow(contact, canvas, now)).collect();
        acts.extend(self.press.take_if(|_| is_pinch).map(|_| Act::Cancel));
        acts
    }

    /// Ignores the rest of the press that is going on.
    pub fn abandon(&mut self) {
        self.press = None;
    }

    fn follow(&mut self, contact: Contact, canvas: &Response, now: f64) -> Option<Act> {
        let (at, reach) = (contact.at - canvas.rect.min, contact.reach());
        let is_finger = contact.finger > 0;
        if contact.phase == Phase::Down {
            let is_recent =
                |(tap, then): (Vec2, f64)| now - then <= DOUBLE_TAP && (tap - at).length() <= reach;
            let is_second = self.last_tap.take().is_some_and(is_recent);
            let press =
                Press { from: at, at, reach, is_drag: false, is_second, is_finger, since: now };
            let is_alone = pointing::fingers_down(&canvas.ctx) <= 1;
            self.press = (is_alone && is_over(canvas, contact.at)).then_some(press);
            return self.press.map(Act::Down);
        }
        let press = self.press.as_mut()?;
        press.at = at;
        let is_sure = !is_finger || contact.phase == Phase::Up || now - press.since >= PINCH_DELAY;
        press.is_drag |= is_sure && (at - press.from).length() > SLOP;
        let press = *press;
        match contact.phase {
            Phase::Down | Phase::Move => press.is_drag.then_some(Act::Drag(press)),
            Phase::Up => {
                self.press = None;
                self.last_tap = (!press.is_drag && !press.is_second).then_some((at, now));
                Some(Act::Up(press))
            }
            Phase::Gone => self.press.take().map(|_| Act::Cancel),
        }
    }
}
