//! The mouse and fingers, as one stream of contacts.
//!
//! Each platform makes up a mouse from a finger in its own way, and a browser presses it again for
//! every finger. So while a finger is down, those events are dropped. egui's controls get a mouse
//! that follows the first finger, and the canvas gets each finger as it is.

pub(crate) mod swipe;

use eframe::egui::{
    Context, Event, Modifiers, Plugin, PointerButton, Pos2, RawInput, Rect, TouchId, TouchPhase, Ui,
};

use crate::theme;

/// A press that strays less than this, in points, has not moved.
pub(crate) const SLOP: f32 = 6.0;
/// How near the mouse must be to a thing to pick it, in points.
pub(crate) const MOUSE_REACH: f32 = 12.0;
/// A finger that rests this long, in seconds, asks for help. Phones take about as long.
const LONG_PRESS: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Phase {
    Down,
    /// The mouse also moves while its button is up.
    Move,
    Up,
    /// The system took the finger away, or the mouse left the window.
    Gone,
}

/// One thing that the mouse's main button, or a finger, did.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    /// 0 for the mouse. Fingers count from 1.
    pub finger: u8,
    pub phase: Phase,
    pub at: Pos2,
}

impl Contact {
    /// How near it must be to a thing to pick it, in points.
    pub fn reach(&self) -> f32 {
        if self.finger == 0 { MOUSE_REACH } else { theme::FINGER / 2.0 }
    }
}

#[derive(Default)]
struct Pointing {
    /// This pass's.
    contacts: Vec<Contact>,
    fingers: Vec<(TouchId, u8)>,
    /// The finger that is egui's mouse. Once it lifts, there is none until all have.
    leader: Option<TouchId>,
    mouse: Pos2,
    is_mouse_down: bool,
    /// Where and when a lone finger came down, until it moves or lifts.
    resting: Option<(Pos2, f64)>,
    /// Where the last press was long. It outlasts the finger, which would hide what it asked for.
    long_press: Option<Pos2>,
    is_touch_screen: bool,
}

pub(crate) fn install(ctx: &Context) {
    ctx.add_plugin(Pointing::default());
}

fn read<T>(ctx: &Context, question: impl FnOnce(&mut Pointing) -> T) -> T {
    question(&mut ctx.plugin::<Pointing>().lock())
}

pub(crate) fn contacts(ctx: &Context) -> Vec<Contact> {
    read(ctx, |pointing| pointing.contacts.clone())
}

pub(crate) fn fingers_down(ctx: &Context) -> usize {
    read(ctx, |pointing| pointing.fingers.len())
}

/// Whether the last press was a finger that rested on a part of `ui`.
pub(crate) fn is_long_pressed(ui: &Ui, part: Rect) -> bool {
    let at = read(ui.ctx(), |pointing| pointing.long_press);
    at.is_some_and(|at| part.intersect(ui.clip_rect()).contains(at))
}

pub(crate) fn is_touch_screen(ctx: &Context) -> bool {
    read(ctx, |pointing| pointing.is_touch_screen)
}

/// Lays the window out for fingers. The first finger to lift does this too.
pub(crate) fn expect_fingers(ctx: &Context) {
    read(ctx, |pointing| pointing.suit_fingers(ctx));
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    }
}

impl Plugin for Pointing {
    fn debug_name(&self) -> &'static str {
        "pointing"
    }

    fn input_hook(&mut self, ctx: &Context, input: &mut RawInput) {
        // A pass later than the lift, so that nothing moves from under the tap.
        if self.fingers.is_empty() && self.contacts.iter().any(|contact| contact.finger > 0) {
            self.suit_fingers(ctx);
        }
        self.contacts.clear();
        let now = input.time.unwrap_or_else(|| ctx.input(|input| input.time));
        let events = std::mem::take(&mut input.events);
        let has_fingers = !self.fingers.is_empty()
            || events.iter().any(|event| matches!(event, Event::Touch { .. }));
        for event in events {
            match event {
                Event::Touch { id, phase, pos, .. } => {
                    input.events.push(event);
                    self.touch(id, phase, pos, now, &mut input.events);
                }
                // A browser says this before it ends the touch. Safari lets a page copy, download
                // or pick a file only now, so the click must not wait.
                Event::PointerButton { pos, pressed: false, .. }
                    if self.fingers.len() == 1 && self.leader.take().is_some() =>
                {
                    input.events.push(button(pos, false));
                }
                Event::PointerButton { .. } | Event::PointerMoved(_) | Event::PointerGone
                    if has_fingers => {}
                _ => {
                    self.note_mouse(&event);
                    input.events.push(event);
                }
            }
        }
        if let Some((at, _)) = self.resting.take_if(|(_, since)| now - *since >= LONG_PRESS) {
            self.long_press = Some(at);
        }
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        if self.resting.is_some() || !self.contacts.is_empty() {
            ui.ctx().request_repaint();
        }
    }
}

impl Pointing {
    fn suit_fingers(&mut self, ctx: &Context) {
        if !std::mem::replace(&mut self.is_touch_screen, true) {
            theme::suit_fingers(ctx);
            // A press that has asked for help is no click.
            ctx.options_mut(|options| options.input_options.max_click_duration = LONG_PRESS);
        }
    }

    fn note_mouse(&mut self, event: &Event) {
        let (phase, at) = match *event {
            Event::PointerMoved(at) => (Phase::Move, at),
            Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. }
                if std::mem::replace(&mut self.is_mouse_down, pressed) != pressed =>
            {
                self.long_press = None;
                (if pressed { Phase::Down } else { Phase::Up }, pos)
            }
            // A drag goes on outside the window.
            Event::PointerGone if !self.is_mouse_down => (Phase::Gone, self.mouse),
            _ => return,
        };
        self.mouse = at;
        self.contacts.push(Contact { finger: 0, phase, at });
    }

    /// Takes in what a finger did, and adds what egui's mouse does to `events`.
    fn touch(
        &mut self,
        id: TouchId,
        phase: TouchPhase,
        at: Pos2,
        now: f64,
        events: &mut Vec<Event>,
    ) {
        if phase == TouchPhase::Start {
            self.land(id, at, now, events);
        }
        let Some(&(_, finger)) = self.fingers.iter().find(|(known, _)| *known == id) else {
            return;
        };
        let phase = match phase {
            TouchPhase::Start => Phase::Down,
            TouchPhase::Move => Phase::Move,
            TouchPhase::End => Phase::Up,
            TouchPhase::Cancel => Phase::Gone,
        };
        self.contacts.push(Contact { finger, phase, at });
        if phase == Phase::Move {
            self.resting.take_if(|(from, _)| from.distance(at) > SLOP);
            events.extend((self.leader == Some(id)).then_some(Event::PointerMoved(at)));
        } else if phase != Phase::Down {
            self.resting = None;
            self.fingers.retain(|(known, _)| *known != id);
            events.extend(self.leader.take_if(|leader| *leader == id).map(|_| button(at, false)));
            events.extend(self.leader.is_none().then_some(Event::PointerGone));
        }
    }

    fn land(&mut self, id: TouchId, at: Pos2, now: f64, events: &mut Vec<Event>) {
        self.fingers.retain(|(known, _)| *known != id);
        self.long_press = None;
        self.resting = self.fingers.is_empty().then_some((at, now));
        if self.fingers.is_empty() {
            self.leader = Some(id);
            if std::mem::take(&mut self.is_mouse_down) {
                // A pen presses as a mouse, and then lands as a finger.
                self.contacts.push(Contact { finger: 0, phase: Phase::Gone, at });
            } else {
                events.extend([Event::PointerMoved(at), button(at, true)]);
            }
        }
        let is_free = |number: &u8| self.fingers.iter().all(|(_, taken)| taken != number);
        let number = (1..=u8::MAX).find(is_free);
        self.fingers.extend(number.map(|number| (id, number)));
    }
}
