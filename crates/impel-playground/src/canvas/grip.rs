//! Something in the user's hand.
//!
//! A body that is under way is held by the stage, so that it can be thrown. Anything else, and a
//! body before the scene has started, is moved by editing the points of its entry.

use std::rc::Rc;

use eframe::egui::Vec2;
use impel::{BodyId, Vector};
use impel_stage::{Camera, Input, Lens};

use super::Canvas;
use super::thing::Thing;
use crate::draft::places::Place;
use crate::draft::{Draft, Sheet};
use crate::player::Player;
use crate::world;

#[derive(Clone)]
pub(super) struct Grip {
    pub by: Holder,
    held: Held,
    /// From the centre of a shape to the point by which it is held.
    arm: Vector<3>,
    /// Where it was before it was moved, and where it is now. Until then a click only selects.
    moved: Option<[[f32; 3]; 2]>,
    /// The camera from before the grip, and the one that holds the view still during it.
    cameras: Option<[Camera; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    Press,
    Keys,
    /// The body follows the pointer, with no button down.
    Pointer,
}

#[derive(Clone)]
enum Held {
    Body(BodyId),
    Entry {
        /// The text from before the grip.
        sheet: Rc<Sheet>,
        path: String,
        places: Vec<Place>,
        /// The point by which it is held.
        handle: [f32; 3],
    },
}

impl Grip {
    pub fn of_body(body: BodyId, by: Holder) -> Self {
        Self { by, held: Held::Body(body), arm: Vector::ZERO, moved: None, cameras: None }
    }
}

/// The places that move when an entry is taken at a pixel: the one that is there, or else all.
fn taken(mut places: Vec<Place>, lens: &Lens, pixel: Vec2, reach: f32) -> Vec<Place> {
    let gap = |place: &Place| {
        lens.project(place.at).map_or(f32::MAX, |at| (Vec2::from(at) - pixel).length())
    };
    let nearest = places.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).cloned();
    let farthest = places.iter().map(gap).fold(0.0, f32::max);
    // The middle of even a short line is left for moving all of it.
    let is_there = |place: &Place| gap(place) <= reach.min(farthest / 2.0);
    if let Some(place) = nearest.filter(is_there) {
        // A region that is drawn round a target goes with it.
        places.retain(|other| other.at == place.at);
    } else if let Some(center) = places.iter().find(|place| place.key.starts_with("region.")) {
        // A force is taken by its region's edge, and a target that is elsewhere stays.
        let center = center.at;
        places.retain(|other| other.key.starts_with("region.") || other.at == center);
    }
    places
}

impl Canvas {
    /// Takes hold of a thing, at a pixel and within a reach if it is by a press.
    pub(super) fn grip_of(
        &self,
        thing: &Thing,
        pointed: Option<(Vec2, f32)>,
        player: &Player,
    ) -> Option<Grip> {
        let (stage, lens) = (player.stage(), self.lens(player));
        let by = if pointed.is_some() { Holder::Press } else { Holder::Keys };
        let places = thing.places(stage);
        let is_editable = player.problem().is_none() && !places.is_empty();
        if !is_editable || (thing.body.is_some() && !player.is_at_start()) {
            let body = thing.body?;
            let center = world::position(stage, body).filter(|_| world::is_shape(stage, body));
            let arm = center.zip(pointed).map(|(center, (pixel, _))| {
                Vector::new(lens.unproject(pixel.into(), center)) - Vector::new(center)
            });
            return Some(Grip { arm: arm.unwrap_or_default(), ..Grip::of_body(body, by) });
        }
        let first = places[0].at;
        let (places, handle) = match pointed {
            Some((pixel, reach)) => {
                (taken(places, &lens, pixel, reach), lens.unproject(pixel.into(), first))
            }
            None => (places, first),
        };
        let sheet = Sheet::of(player, self.camera).into();
        let held = Held::Entry { sheet, path: thing.path(), places, handle };
        Some(Grip { by, held, arm: Vector::ZERO, moved: None, cameras: None })
    }

    pub fn let_go(&mut self, player: &mut Player) {
        player.release(|release| matches!(release, Input::LetGo { .. }));
        if let Some(Grip { held: Held::Body(_), cameras: Some([before, held]), .. }) =
            self.grip.take()
            && held == self.camera
        {
            self.camera = before;
        }
    }

    /// Lets go, and puts what was held back where it was.
    pub(super) fn put_back(&mut self, player: &mut Player) {
        match &self.grip {
            Some(Grip { held: Held::Entry { sheet, .. }, .. }) => player.edit(&sheet.text),
            Some(Grip { held: Held::Body(body), moved: Some([at, _]), arm, .. }) => {
                player.send(Input::Place { body: *body, at: (Vector::new(*at) - *arm).into() });
            }
            _ => {}
        }
        self.let_go(player);
    }

    /// Whether the grip is changing the scene's text, as one step of undo.
    pub fn is_editing(&self) -> bool {
        matches!(self.grip, Some(Grip { held: Held::Entry { .. }, .. }))
    }

    /// Moves what is held from its place in the picture to another, at the same depth.
    pub(super) fn carry(&mut self, player: &mut Player, place: impl FnOnce(Vec2) -> Vec2) {
        let Some(mut grip) = self.grip.clone() else { return };
        let present = match &grip.held {
            Held::Body(body) => world::position(player.stage(), *body)
                .map(|center| (Vector::new(center) + grip.arm).into()),
            Held::Entry { handle, .. } => Some(*handle),
        };
        let Some(present) = present else { return self.let_go(player) };
        if grip.cameras.is_none() {
            let before = self.camera;
            self.hold_still(player);
            grip.cameras = Some([before, self.camera]);
        }
        let ([start, from], lens) = (grip.moved.unwrap_or([present; 2]), self.lens(player));
        let Some(pixel) = lens.project(from).map(Vec2::from) else { return self.let_go(player) };
        let to = place(pixel);
        let has_moved = (to - pixel).length() > 0.01;
        let at = if has_moved { lens.unproject(to.into(), from) } else { from };
        match &grip.held {
            &Held::Body(body) => {
                let at = (Vector::new(at) - grip.arm).into();
                if has_moved && !player.pace.is_running() {
                    player.send(Input::Place { body, at });
                }
                if has_moved || !player.stage().held().any(|held| held == body) {
                    player.send(Input::Hold { body, at });
                }
            }
            Held::Entry { sheet, path, places, .. } if has_moved => {
                let mut draft = Draft::new(sheet);
                for place in places {
                    let moved = [0, 1, 2].map(|axis| place.at[axis] + at[axis] - start[axis]);
                    draft.set(format!("{path}.{}", place.key), sheet.hints.place(moved));
                }
                draft.widen_view(&[at]);
                // Where it cannot go, as when a box is turned inside out, it stays where it was.
                let good = player.text().clone();
                if draft.apply(player).is_err() || player.problem().is_some() {
                    player.edit(&good);
                }
                self.keep_in_view(player, to);
            }
            Held::Entry { .. } => {}
        }
        self.grip = Some(Grip { moved: Some([start, at]), ..grip });
    }
}
