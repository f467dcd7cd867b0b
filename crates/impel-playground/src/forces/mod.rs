//! The force view: which forces to show, and on which body.

mod arrows;
mod field;
mod legend;
mod neighbours;
mod pen;
mod reading;
mod sample;

use std::collections::BTreeSet;
use std::rc::Rc;

pub(crate) use field::Field;
use impel::BodyId;
use impel_stage::Stage;
use legend::Legend;
pub(crate) use pen::Pen;
pub(crate) use reading::{AFTER_CAP, BEFORE_CAP, Reading};
use sample::Sample;

use crate::player::Player;
use crate::world;

pub(crate) struct ForceView {
    pub selected: Option<BodyId>,
    /// The names of the forces and totals whose arrows are drawn on every body.
    pub shown: BTreeSet<String>,
    pub field: Option<Field>,
    pub legend: Legend,
    /// Multiplies the length of arrows.
    pub gain: f32,
    /// The size of a force whose arrow has the usual length. It follows the forces smoothly.
    usual: Option<f32>,
    sample: Sample,
    /// The last reading, with the revision and the selection that it is of.
    cache: Option<(u64, Option<BodyId>, Rc<Reading>)>,
}

impl Default for ForceView {
    fn default() -> Self {
        Self {
            selected: None,
            shown: BTreeSet::new(),
            field: None,
            legend: Legend::default(),
            gain: 1.0,
            usual: None,
            sample: Sample::default(),
            cache: None,
        }
    }
}

impl ForceView {
    /// The forces as the next step will find them. It costs about as much as that step.
    pub fn reading(&mut self, player: &Player) -> Rc<Reading> {
        self.selected.take_if(|body| world::position(player.stage(), *body).is_none());
        let (revision, selected) = (player.revision(), self.selected);
        self.cache.take_if(|(then, body, _)| (*then, *body) != (revision, selected));
        let read =
            || (revision, selected, Reading::of(player.stage(), selected, &mut self.sample).into());
        self.cache.get_or_insert_with(read).2.clone()
    }

    /// One body in this many has arrows.
    pub fn stride(&self) -> usize {
        self.sample.stride()
    }

    /// Shows every force, or hides all that are shown.
    pub fn toggle_all(&mut self, player: &Player) {
        let reading = self.reading(player);
        let names = reading.forces().iter().filter(|_| self.shown.is_empty());
        self.shown = names.cloned().collect();
        self.usual = None;
    }

    pub fn toggle(&mut self, name: &str) {
        if !self.shown.remove(name) {
            self.shown.insert(name.to_owned());
        }
        self.usual = None;
    }

    /// Sentences for the canvas's alt text, each after a space.
    pub fn describe(&self, stage: &Stage) -> String {
        let mut text = String::new();
        if !self.shown.is_empty() {
            let names: Vec<&str> = self.shown.iter().map(String::as_str).collect();
            text += &format!(" Arrows on the bodies show: {}.", names.join(", "));
        }
        if let Some(field) = &self.field {
            text += &format!(" A grid of arrows shows the field of {}.", field.force);
        }
        if let Some(body) = self.selected {
            let name = world::label(stage, body);
            text +=
                &format!(" A ring marks {name}, which is selected; arrows show the forces on it.");
        }
        text
    }
}

fn length([x, y, z]: [f32; 3]) -> f32 {
    impel::Vector::new([x, y, z]).length()
}

/// A size that most of the non-zero `sizes` are within, so that one outlier cannot shrink the rest.
fn usual(sizes: impl Iterator<Item = f32>) -> Option<f32> {
    let mut sizes: Vec<f32> = sizes.filter(|size| size.is_normal()).collect();
    sizes.sort_by(f32::total_cmp);
    sizes.get(sizes.len() * 4 / 5).copied()
}
